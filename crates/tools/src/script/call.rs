//! Runs one call of a script, and turns its reply into the object or the error that the script receives.

use serde_json::{Map, Value, json};
use tabwright_browser::{Failure, Result};
use tabwright_policy::Masker;
use tabwright_protocol::{ErrorCode, agent::Image};
use tabwright_script::Answer;
use tokio_util::sync::CancellationToken;

use crate::{
    dispatch::{ParsedCall, StepOutcome, ToolContext},
    response::{FailureWithReceipt, Part, Reply, output::DataMasker, render},
    workflow::{History, blame_error_page, check_lone_call},
};

/// What one call came to. All text in it is masked.
pub struct Outcome {
    pub answer: Answer,
    pub error: Option<ErrorCode>,
    /// The reply's notes, or for a failure all of the reply.
    pub parts: Vec<Part>,
    /// The fields that say how an action went, for the account.
    pub summary: Map<String, Value>,
    pub images: Vec<Image>,
    pub has_acted: bool,
    pub masked: usize,
}

/// `abandoned` cancels the call unless it has acted by then. `entered` gives the values that were typed lately.
pub async fn perform(
    context: &ToolContext,
    id: u32,
    call: ParsedCall,
    abandoned: &CancellationToken,
    entered: impl FnOnce() -> Vec<String>,
) -> Outcome {
    let (max_chars, recorder) = (call.reply_chars(), History::of(context).recorder_for(&context.agent, &call));
    let StepOutcome { reply, has_acted, masker } = context.steps().run_until(call, recorder.clone(), abandoned).await;
    if has_acted {
        context.gate.mark_acted();
    }
    let record = recorder.record();
    let (reply, doubt) = match (reply, record.tab) {
        (Ok(done), _) => (Ok(done), check_lone_call(context, record, entered).await.err()),
        (Err(failure), Some(tab)) => (Err(Box::pin(blame_error_page(context, tab, failure)).await), None),
        (Err(failure), None) => (Err(failure), None),
    };
    // A reply can hold megabytes of rows, and masking them on the hub's own thread would hold up other agents.
    let converting = move || Outcome { has_acted, ..convert(id, reply, doubt, max_chars, masker.as_ref()) };
    tokio::task::spawn_blocking(converting).await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

/// For a call that was not run.
pub fn refuse(context: &ToolContext, id: u32, failure: Failure) -> Outcome {
    convert(id, Err(failure), None, usize::MAX - 1, Some(&context.secrets.strict_masker()))
}

/// `doubt` is why the script must not go on as if all were well, although the call did its work.
fn convert(
    id: u32,
    mut reply: Result<Reply>,
    doubt: Option<Failure>,
    max_chars: usize,
    masker: Option<&Masker>,
) -> Outcome {
    let mut fields = reply.as_mut().map(|reply| std::mem::take(&mut reply.fields)).unwrap_or_default();
    if let (Ok(done), Some(doubt)) = (&mut reply, doubt) {
        reply = Err(FailureWithReceipt { cause: doubt, receipt: std::mem::take(done).notes_only().parts }.into());
    }
    let mut data_masker = DataMasker::new(masker);
    let mut parts = match &reply {
        Ok(reply) => reply.parts.iter().filter(|part| matches!(part, Part::Note(_))).cloned().collect(),
        Err(failure) => Reply::of_failure(failure).parts,
    };
    parts.iter_mut().for_each(|part| DataMasker::new(masker).text(part.text_mut()));
    fields.values_mut().for_each(|field| data_masker.json("", field));

    let is_summary = |(name, _): &(&String, &Value)| match name.as_str() {
        "tabId" | "changed" | "status" => true,
        "requests" => fields.contains_key("changed"),
        _ => false,
    };
    let summary = fields.iter().filter(is_summary).map(|(name, field)| (name.clone(), field.clone())).collect();
    let result = render(reply, max_chars, masker);
    let masked = data_masker.count.max(result.text.matches(tabwright_policy::MARK).count());
    match result.error {
        None => fields.shift_insert(0, "text".into(), result.text.into()),
        Some(code) => {
            fields.insert("code".into(), json!(code));
            fields.insert("message".into(), result.text.into())
        }
    };
    let properties = serde_json::value::to_raw_value(&fields).expect("fields are plain data");
    let answer = Answer { id, is_error: result.error.is_some(), properties };
    Outcome { answer, error: result.error, parts, summary, images: result.images, has_acted: false, masked }
}
