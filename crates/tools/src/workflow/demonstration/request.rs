//! An agent's request that the person show it a task.

use std::time::Duration;

use tabwright_browser::{Fault, Result, text::quoted};
use tabwright_protocol::{ErrorCode, extension::macros::MacroName};
use tabwright_state::Demonstrated;

use crate::{
    arguments::invalid,
    dispatch::{DemonstrationAnswer, ToolContext},
    response::Reply,
    workflow::format::{Macro, MacroError},
};

const TIMEOUT: Duration = Duration::from_mins(30);

#[derive(Debug, thiserror::Error)]
enum RequestError {
    #[error("The person declined to show the task. Ask them in the conversation how to go on.")]
    Declined,
    #[error("The person discarded the recording, so there is no macro. What they did in the tab stands.")]
    Discarded,
    #[error("The tab was closed or taken over before the person answered. See tabs_context.")]
    TabGone,
    #[error("The person agreed, but the recording could not start: {0}")]
    NotStarted(String),
    #[error("The person saved no recording within 30 minutes. If they save one later, the action `list` shows it.")]
    TimedOut,
    #[error("The request was cancelled. If the person is recording and saves it, the action `list` shows it.")]
    Cancelled,
}

impl Fault for RequestError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Declined | Self::Discarded => ErrorCode::Denied,
            Self::TabGone => ErrorCode::TabClosed,
            Self::NotStarted(_) | Self::TimedOut => ErrorCode::NeedsUser,
            Self::Cancelled => ErrorCode::Cancelled,
        }
    }
}

/// `summarize` gives the line on a macro's steps and inputs.
pub async fn ask_for_demonstration(
    context: &ToolContext,
    name: String,
    summarize: fn(&Macro) -> String,
) -> Result<Reply> {
    let tab = context.tabs().pick(None).await?;
    if !tab.info().url.starts_with("http") {
        return Err(invalid("tabId", "the tab must show the page where the task begins; navigate there first"));
    }
    let asking = tokio::time::timeout(TIMEOUT, context.tabs().ask_for_demonstration(&tab, name));
    let answer = context.caller.cancel.run_until_cancelled(asking).await.ok_or(RequestError::Cancelled)?;
    let (site, name, interruption) = match answer.map_err(|_| RequestError::TimedOut)?? {
        DemonstrationAnswer::Declined => Err(RequestError::Declined)?,
        DemonstrationAnswer::TabGone => Err(RequestError::TabGone)?,
        DemonstrationAnswer::Agreed(Demonstrated::Discarded) => Err(RequestError::Discarded)?,
        DemonstrationAnswer::Agreed(Demonstrated::NotStarted(cause)) => Err(RequestError::NotStarted(cause))?,
        DemonstrationAnswer::Agreed(Demonstrated::Saved { site, name, interruption }) => (site, name, interruption),
    };
    let workflow: Option<Macro> = context.database().load(&site, &name).map_err(MacroError::from)?;
    let workflow = workflow.ok_or_else(|| MacroError::NotSaved(name.clone()))?;
    let headline = format!("the person did the task once, and saved it as {} for {site}", quoted(&name, 60));
    let steps = workflow.overview(MacroName { site: site.to_string(), name }).steps;
    let gaps = steps.iter().filter(|step| step.is_gap).count();
    let notes = [
        Some(summarize(&workflow)),
        interruption.map(|cause| format!("the recording ended early, because {cause}")),
        (gaps > 0).then(|| format!("{gaps} of the steps could not be recorded; a run asks the person to do those")),
    ];
    let lines: Vec<_> = steps.iter().map(|step| format!("{} {}", step.id + 1, step.what)).collect();
    Ok(notes.into_iter().flatten().fold(Reply::saying(headline), Reply::note).fenced("macro", lines.join("\n")))
}
