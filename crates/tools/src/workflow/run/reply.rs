//! A run as a reply: a line for each step, and one receipt for the whole.

use serde_json::{Value, json};
use tabwright_browser::{
    Failure, Fault, Result,
    outline::{self, OutlineOptions},
};
use tabwright_policy::Masker;
use tabwright_protocol::{ErrorCode, page::outline::ChangeTiming};

use super::Executed;
use crate::{
    arguments::{Format, OutputName},
    dispatch::ToolContext,
    response::{Data, FailureWithReceipt, Part, Reply},
    workflow::Run,
};

const FIRST_STEPS: usize = 15;
const LAST_STEPS: usize = 45;
const LEAST_RECEIPT_CHARS: usize = 500;
/// What clients accept in one reply.
const MOST_IMAGE_BASE64: usize = 900_000;

#[derive(Debug, thiserror::Error)]
#[error("{text}")]
struct RunFailed {
    code: ErrorCode,
    text: String,
    page_text: String,
}

impl Fault for RunFailed {
    fn code(&self) -> ErrorCode {
        self.code
    }

    fn page_text(&self) -> Option<String> {
        Some(self.page_text.clone())
    }
}

fn texts(reply: &Reply, fenced: bool) -> Vec<&str> {
    reply.parts.iter().filter(|part| matches!(part, Part::Fenced { .. }) == fenced).map(Part::text).collect()
}

impl Executed {
    pub fn notes_said(&self) -> Vec<&str> {
        texts(&self.reply, false)
    }

    pub fn page_text(&self) -> String {
        texts(&self.reply, true).join("\n")
    }
}

/// Masks what the agent has met and a run's own secrets, also where the person has lifted masking.
pub struct Censor([Masker; 2]);

impl Censor {
    pub fn mask(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, masker| masker.mask(&text).text.into_owned())
    }
}

impl Run {
    fn own_secrets(&self) -> Masker {
        let inputs = self.workflow.all_inputs();
        let given = inputs.iter().filter(|(_, input)| input.secret).map(|(name, _)| self.inputs.get(name));
        Masker::knowing(given.chain(self.trace.iter().flat_map(|step| &step.notes.secrets).map(String::as_str)))
    }

    pub fn censor(&self, context: &ToolContext) -> Censor {
        Censor([self.own_secrets(), context.secrets.strict_masker()])
    }

    /// Also writes the `file`, whether or not the run failed.
    pub async fn answer(&mut self, context: &ToolContext, file: Option<&OutputName>) -> Result<Reply> {
        let mut reply = self.lines();
        let saved = match file {
            Some(name) => self.save(context, name).await.unwrap_or_else(|failure| Reply::saying(failure.to_string())),
            None => Reply::default(),
        };
        let receipt = self.receipt(context, reply.chars() + saved.chars()).await.unwrap_or_default();
        reply = reply.then(receipt).then(saved);

        let tab = self.tab.map(|tab| format!(" in tab {tab}")).unwrap_or_default();
        let headline = match &self.failure {
            None => format!("{} finished{tab}", self.id),
            Some((at, cause)) => format!("{} failed{tab} at step {} ({}): {cause}", self.id, at.number, at.path),
        };
        reply = Reply::saying(headline).then(reply);
        if self.workflow.all_inputs().values().any(|input| input.secret) {
            let secrets = self.own_secrets();
            reply.parts.iter_mut().for_each(|part| *part.text_mut() = secrets.mask(part.text()).text.into_owned());
        }
        let Some((_, cause)) = &self.failure else { return Ok(reply) };
        let listed = cause.page_text();
        reply.parts.extend(cause.downcast_ref::<FailureWithReceipt>().into_iter().flat_map(|it| it.receipt.clone()));
        let page_text = listed.as_deref().into_iter().chain(texts(&reply, true)).collect::<Vec<_>>().join("\n\n");
        Err(RunFailed { code: cause.code(), text: texts(&reply, false).join("\n"), page_text }.into())
    }

    fn lines(&mut self) -> Reply {
        let (mut reply, count) = (Reply::default(), self.trace.len());
        let left_out = FIRST_STEPS..count.saturating_sub(LAST_STEPS);
        for (index, step) in self.trace.iter().enumerate() {
            if index == left_out.start && !left_out.is_empty() {
                let how = format!("export {} with output_file NAME.jsonl has them all", self.id);
                reply = reply.note(format!("… {} more steps; {how}", left_out.len()));
            }
            if !left_out.contains(&index) || step.notes.was_healed {
                reply = reply.note(format!("{} {}", step.at.number, step.notes_said().join("; ")).trim_end());
                for part in &step.reply.parts {
                    if let Part::Fenced { source, text } = part {
                        reply = reply.fenced(source, text);
                    }
                }
            }
        }
        let mut images: Vec<_> =
            self.trace.iter_mut().flat_map(|step| std::mem::take(&mut step.reply.images)).collect();
        let taken = images.len();
        while images.len() > 1 && images.iter().map(|image| image.base64.len()).sum::<usize>() > MOST_IMAGE_BASE64 {
            images.remove(0);
        }
        if images.len() < taken {
            reply = reply.note(format!(
                "only the last {} of {taken} screenshots fit; give the others an output_file",
                images.len()
            ));
        }
        images.into_iter().fold(reply, Reply::image)
    }

    /// What the steps changed, or the page that they ended on if that is new.
    async fn receipt(&self, context: &ToolContext, spent: usize) -> Option<Reply> {
        let untold: Vec<_> = self.trace.iter().filter(|step| step.notes.receipt_is_deferred).collect();
        if untold.is_empty() {
            return None;
        }
        let (context, _permit) = self.glance(context).await?;
        let (page, budget) = (context.page().ok()?, context.budget().saturating_sub(spent).max(LEAST_RECEIPT_CHARS));
        let content = match untold.iter().any(|step| step.notes.loaded_a_page) {
            true => outline::read(page, OutlineOptions::within(budget)).await,
            false => outline::changes(page, ChangeTiming::Afterwards, budget).await,
        };
        Some(match content.ok()? {
            content if content.is_empty() => Reply::saying("the page is as it was"),
            content => Reply::default().page(&page.top().ok()?.url, content),
        })
    }

    /// Writes the run as a report, a film or a line of JSON for each step.
    pub async fn save(&self, context: &ToolContext, name: &OutputName) -> Result<Reply> {
        let censor = self.censor(context);
        let data = match name.format() {
            Format::Html => Data::Bytes(self.report(&censor).into_bytes()),
            Format::Gif => Data::Bytes(self.gif().await?),
            _ => Data::Json(self.trace_as_json(&censor)),
        };
        Ok(context.save_output(Reply::default().data(data), name, None).await?.notes_only())
    }

    fn trace_as_json(&self, censor: &Censor) -> Value {
        let step = |step: &Executed| {
            json!({
                "step": step.at.number,
                "path": step.at.path,
                "ms": step.took.as_millis(),
                "result": censor.mask(&step.notes_said().join("\n")),
                "page": censor.mask(&step.page_text()),
                "target": step.notes.spot,
                "requests": step.notes.requests.iter().map(|line| censor.mask(line)).collect::<Vec<_>>(),
            })
        };
        let failure = |(at, cause): &(super::Position, Failure)| json!({"step": at.number, "path": at.path, "error": cause.code(), "result": censor.mask(&cause.to_string())});
        self.trace.iter().map(step).chain(self.failure.iter().map(failure)).collect()
    }
}
