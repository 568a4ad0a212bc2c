use std::{sync::Arc, time::Duration};

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Fault, Gate, Page, Result};
use tabwright_protocol::{
    ErrorCode,
    agent::{Progress, ToolSet},
    question::Choice,
};
use tabwright_state::{Effect, Request, State, TabHandle, Wish};

use crate::{
    access::gate::Refusal,
    arguments::{Shared, invalid, milliseconds},
    dispatch::{
        context::Call,
        tool::{Scope, Tool},
    },
    response::reply::Reply,
};

const DEFAULT_TIMEOUT: Duration = Duration::from_mins(5);
const MAX_MESSAGE_CHARS: usize = 300;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AskUser {
    /// What the person should do in the tab, in up to 300 characters.
    message: String,
    /// How long to wait for them; five minutes by default.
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

/// The tab is the person's for as long as this lives.
struct Handover(Arc<State>, Arc<Request>);

impl Drop for Handover {
    fn drop(&mut self) {
        self.0.withdraw(&self.1);
    }
}

impl Tool for AskUser {
    const NAME: &str = "ask_user";
    const DESCRIPTION: &str =
        "Hand the tab to the person for a sign-in, code or CAPTCHA, and wait until they hand it back.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId];

    /// It needs no grant, since a sign-in page often belongs to a site that the agent will never read.
    fn scope(&self) -> Result<Scope> {
        if self.message.trim().is_empty() || self.message.chars().count() > MAX_MESSAGE_CHARS {
            return Err(invalid("message", format!("it must have 1 to {MAX_MESSAGE_CHARS} characters")));
        }
        milliseconds("timeoutMs", self.timeout_ms, DEFAULT_TIMEOUT).map(|_| Scope::Hub)
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let timeout = milliseconds("timeoutMs", self.timeout_ms, DEFAULT_TIMEOUT)?;
        let handle = call.pick_tab(None).await?;
        let handover = hand_over(call, &handle, &self.message).await?;
        (call.caller.progress)(Progress { done: 0, total: None, message: "waiting for the person".into() });

        let mut closures = call.state().tab_closures();
        let answered = async {
            tokio::select! {
                choice = handover.1.answer() => choice,
                _ = closures.wait_for(|()| !call.state().is_open(handle.id)) => None,
            }
        };
        match tokio::time::timeout(timeout, answered).await.map_err(|_| HelpError::NoAnswer(timeout))? {
            Some(Choice::HandBack) => take_back(call, &handle).await,
            Some(_) => Err(HelpError::Declined.into()),
            None => Err(HelpError::TabClosed.into()),
        }
    }
}

/// Takes the debugger off the tab, so that nothing of what the person does there reaches the hub.
async fn hand_over(call: &Call, handle: &TabHandle, message: &str) -> Result<Handover> {
    call.gate.approach(handle)?;
    if call.gate.denies(&handle.info.url) {
        return Err(Refusal::Denied.into());
    }
    let _turn = call.state().take_turn(&call.agent, handle, Effect::Acts).await?;
    let message = message.split_whitespace().collect::<Vec<_>>().join(" ");
    let request =
        call.state().ask(&call.agent, Wish::Help { tab: handle.id, url: handle.info.url.clone(), message })?;
    let handover = Handover(call.state().clone(), request);
    if !handle.tab().is_attached() {
        // On a first attachment Chrome would replay the console, the person's part included.
        Page::unattached(handle.tab(), call.gate.clone()).clear_console();
    }
    handle.tab().detach().await;
    Ok(handover)
}

async fn take_back(call: &Call, handle: &TabHandle) -> Result<Reply> {
    let reply = Reply::saying(format!("the person handed tab {} back", handle.id));
    let handle = call.state().pick_tab(&call.agent, Some(handle.id)).await?;
    if !call.gate.may_read(&handle.info.url) {
        return Ok(reply.note("it shows a site that this agent has not been allowed to read"));
    }
    let mut call = call.clone();
    let Ok(_turn) = call.enter_tab(handle, &Scope::Page(Effect::Reads)).await else { return Ok(reply) };
    call.learn_credentials().await;
    let receipt = call.receipt_of_wait(reply.chars()).await;
    Ok(reply.then(receipt))
}
