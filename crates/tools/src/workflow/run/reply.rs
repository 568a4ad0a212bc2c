//! Builds a run's reply: a line for each step, and one receipt for the whole run.

use tabwright_browser::{
    Fault, Result,
    outline::{self, OutlineOptions},
};
use tabwright_policy::Masker;
use tabwright_protocol::{ErrorCode, page::outline::ChangeTiming};

use super::{ExecutedStep, Run};
use crate::{
    dispatch::ToolContext,
    response::{FailureWithReceipt, Part, Reply},
};

/// A long run's reply lists only its first and last steps, and any step whose target was healed.
const FIRST_STEPS: usize = 15;
const LAST_STEPS: usize = 45;
const MIN_RECEIPT_CHARS: usize = 500;
/// The total size of images that MCP clients accept in one reply.
const MAX_IMAGE_BASE64_BYTES: usize = 900_000;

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

impl ExecutedStep {
    pub fn reply_notes(&self) -> Vec<&str> {
        texts(&self.reply, false)
    }

    pub fn page_text(&self) -> String {
        texts(&self.reply, true).join("\n")
    }
}

impl Run {
    /// Masks the values of the run's secret inputs, and whatever its steps typed into credential fields.
    pub fn secrets_masker(&self) -> Masker {
        let inputs = self.workflow.all_inputs();
        let given = inputs.iter().filter(|(_, input)| input.secret).map(|(name, _)| self.inputs.get(name));
        Masker::knowing(given.chain(self.trace.iter().flat_map(|step| &step.record.secrets).map(String::as_str)))
    }

    /// Also writes the `file`, whether or not the run failed.
    /// `saved` tells where the run's output file was written, if it has one. A failed run becomes an error that carries
    /// the same lines.
    pub async fn reply(&mut self, context: &ToolContext, saved: Reply) -> Result<Reply> {
        let mut reply = self.step_lines();
        let receipt = self.receipt(context, reply.chars() + saved.chars()).await.unwrap_or_default();
        reply = reply.then(receipt).then(saved);

        let tab = self.tab.map(|tab| format!(" in tab {tab}")).unwrap_or_default();
        let headline = match &self.failure {
            None => format!("{} finished{tab}", self.id),
            Some((at, cause)) => format!("{} failed{tab} at step {} ({}): {cause}", self.id, at.number, at.path),
        };
        reply = Reply::saying(headline).then(reply);
        if self.workflow.all_inputs().values().any(|input| input.secret) {
            let secrets = self.secrets_masker();
            reply.parts.iter_mut().for_each(|part| *part.text_mut() = secrets.mask(part.text()).text.into_owned());
        }
        let Some((_, cause)) = &self.failure else { return Ok(reply) };
        let listed = cause.page_text();
        reply.parts.extend(cause.downcast_ref::<FailureWithReceipt>().into_iter().flat_map(|it| it.receipt.clone()));
        let page_text = listed.as_deref().into_iter().chain(texts(&reply, true)).collect::<Vec<_>>().join("\n\n");
        Err(RunFailed { code: cause.code(), text: texts(&reply, false).join("\n"), page_text }.into())
    }

    fn step_lines(&mut self) -> Reply {
        let (mut reply, count) = (Reply::default(), self.trace.len());
        let omitted = FIRST_STEPS..count.saturating_sub(LAST_STEPS);
        for (index, step) in self.trace.iter().enumerate() {
            if index == omitted.start && !omitted.is_empty() {
                let how = format!("export {} with output_file NAME.jsonl has them all", self.id);
                reply = reply.note(format!("… {} more steps; {how}", omitted.len()));
            }
            if !omitted.contains(&index) || step.record.was_healed {
                reply = reply.note(format!("{} {}", step.at.number, step.reply_notes().join("; ")).trim_end());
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
        while images.len() > 1 && images.iter().map(|image| image.base64.len()).sum::<usize>() > MAX_IMAGE_BASE64_BYTES
        {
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

    /// Describes what the steps changed, or outlines the whole page if a step loaded a new one.
    async fn receipt(&self, context: &ToolContext, used_chars: usize) -> Option<Reply> {
        let unreported: Vec<_> = self.trace.iter().filter(|step| step.record.receipt_is_deferred).collect();
        if unreported.is_empty() {
            return None;
        }
        let (context, _permit) = self.try_enter_tab(context).await?;
        let (page, budget) = (context.page().ok()?, context.budget().saturating_sub(used_chars).max(MIN_RECEIPT_CHARS));
        let content = match unreported.iter().any(|step| step.record.loaded_a_page) {
            true => outline::read(page, OutlineOptions::within(budget)).await,
            false => outline::changes(page, ChangeTiming::Afterwards, budget).await,
        };
        Some(match content.ok()? {
            content if content.is_empty() => Reply::saying("the page is as it was"),
            content => Reply::default().page(&page.top().ok()?.url, content),
        })
    }
}
