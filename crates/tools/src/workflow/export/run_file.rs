//! Writes a run to a file: an HTML report, an animation, or a trace with a line of JSON for each step.

use serde_json::{Value, json};
use tabwright_browser::Result;

use super::{gif, report};
use crate::{
    arguments::{Format, OutputName},
    dispatch::ToolContext,
    response::{Data, Reply},
    workflow::run::Run,
};

/// These files are meant to be shared, so their text is masked even if the person has turned masking off.
pub async fn save_run(run: &Run, context: &ToolContext, name: &OutputName) -> Result<Reply> {
    let (run_secrets, agent_secrets) = (run.secrets_masker(), context.secrets.strict_masker());
    let mask = |text: &str| agent_secrets.mask(&run_secrets.mask(text).text).text.into_owned();
    let data = match name.format() {
        Format::Html => Data::Bytes(report::render(run, &mask).into_bytes()),
        Format::Gif => Data::Bytes(gif::render(run).await?),
        _ => Data::Json(trace(run, mask)),
    };
    Ok(context.save_output(Reply::default().data(data), name, None).await?.notes_only())
}

fn trace(run: &Run, mask: impl Fn(&str) -> String) -> Value {
    let steps = run.trace.iter().map(|step| {
        json!({
            "step": step.at.number,
            "path": step.at.path,
            "ms": step.duration.as_millis(),
            "result": mask(&step.reply_notes().join("\n")),
            "page": mask(&step.page_text()),
            "target": step.record.target,
            "requests": step.record.requests.iter().map(|line| mask(line)).collect::<Vec<_>>(),
        })
    });
    let failure = run.failure.iter().map(|(at, cause)| {
        json!({"step": at.number, "path": at.path, "error": cause.code(), "result": mask(&cause.to_string())})
    });
    steps.chain(failure).collect()
}
