use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Fault, Result};
use tabwright_protocol::{ErrorCode, agent::ToolSet, question::Choice};
use tabwright_state::{Effect, TabId};

use crate::{
    arguments::{Shared, invalid, milliseconds},
    dispatch::{PanelWording, Scope, Tool, ToolContext},
    response::Reply,
};

const DEFAULT_TIMEOUT: Duration = Duration::from_mins(5);
const MAX_MESSAGE_CHARS: usize = 300;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AskUser {
    /// What the person should do in the tab, in up to 300 characters.
    message: String,
    /// How many milliseconds to wait for the person. The default is five minutes.
    timeout_ms: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
enum HelpError {
    #[error("The person did not hand the tab back in {} s. Tell them in the conversation what you need.", .0.as_secs())]
    NoAnswer(Duration),
    #[error("The person declined to help. Ask them in the conversation how to go on.")]
    Declined,
    #[error("The tab was closed while the person had it. See tabs_context.")]
    TabClosed,
}

impl Fault for HelpError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NoAnswer(_) => ErrorCode::NeedsUser,
            Self::Declined => ErrorCode::Denied,
            Self::TabClosed => ErrorCode::TabClosed,
        }
    }
}

impl Tool for AskUser {
    const NAME: &str = "ask_user";
    const DESTRUCTIVE: bool = false;
    const OPEN_WORLD: bool = false;
    const DESCRIPTION: &str =
        "Hand the tab to the person for a sign-in, code or CAPTCHA, and wait until they hand it back.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId];
    const PANEL_WORDING: PanelWording = &[("", "Ask for your help")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        if self.message.trim().is_empty() || self.message.chars().count() > MAX_MESSAGE_CHARS {
            return Err(invalid("message", format!("it must have 1 to {MAX_MESSAGE_CHARS} characters")));
        }
        milliseconds("timeoutMs", self.timeout_ms, DEFAULT_TIMEOUT).map(|_| Scope::Hub)
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let timeout = milliseconds("timeoutMs", self.timeout_ms, DEFAULT_TIMEOUT)?;
        let tab = context.tabs().pick(None).await?;
        let request =
            context.tabs().ask_person(&tab, self.message.split_whitespace().collect::<Vec<_>>().join(" ")).await?;
        context.report_progress(0, None, "waiting for the person".into());
        match tokio::time::timeout(timeout, request.answer()).await.map_err(|_| HelpError::NoAnswer(timeout))? {
            Some(Choice::HandBack) => describe_returned_tab(context, tab.id()).await,
            Some(_) => Err(HelpError::Declined.into()),
            None => Err(HelpError::TabClosed.into()),
        }
    }
}

async fn describe_returned_tab(context: &ToolContext, id: TabId) -> Result<Reply> {
    let reply = Reply::saying(format!("the person handed tab {id} back"));
    let tab = context.tabs().get(Some(id)).await?;
    if !context.gate.may_read(&tab.info().url) {
        return Ok(reply.note("it shows a site that this agent has not been allowed to read"));
    }
    let Ok((context, _permit)) = context.in_tab(tab, &Scope::Page(Effect::Reads)).await else { return Ok(reply) };
    context.secrets.scan(context.page()?, id).run().await;
    Ok(context.actions()?.with_changes(reply).await)
}
