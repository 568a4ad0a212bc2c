//! Runs a saved macro for the side panel. The panel joins as an agent, so every guard and the log apply to it.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tabwright_protocol::{
    agent::{AgentIdentity, AgentLifetime, Progress, ToolCall, ToolResult},
    extension::macros::{MacroName, RunOverview, RunState},
    handshake::Token,
};
use tabwright_state::Profile;
use tabwright_tools::Caller;
use tokio_util::sync::CancellationToken;

use super::error::CommandError;
use crate::server::hub::Hub;

const AGENT_NAME: &str = "Side panel";

/// The latest run of each profile, by the profile's name.
#[derive(Default)]
pub(in crate::server) struct Runs(Mutex<HashMap<String, Arc<Run>>>);

struct Run {
    shown: Mutex<RunOverview>,
    cancel: CancellationToken,
}

impl Runs {
    pub(super) fn overview(&self, profile: &Profile) -> Option<RunOverview> {
        self.0.lock().get(&profile.name).map(|run| run.shown.lock().clone())
    }

    pub(super) fn cancel(&self, profile: &Profile) {
        self.0.lock().get(&profile.name).inspect(|run| run.cancel.cancel());
    }
}

/// Returns once the run has started.
pub(super) fn start(
    hub: &Arc<Hub>,
    profile: &Arc<Profile>,
    saved: MacroName,
    inputs: Vec<(String, String)>,
) -> Result<(), CommandError> {
    let inputs: serde_json::Map<_, _> = inputs.into_iter().map(|(name, value)| (name, value.into())).collect();
    let arguments = json!({"name": format!("{}/{}", saved.site, saved.name), "inputs": inputs});
    let shown = RunOverview { saved, state: RunState::Running, summary: String::new(), lines: Vec::new(), tab: None };
    let run = Arc::new(Run { shown: shown.into(), cancel: CancellationToken::new() });
    {
        let mut runs = hub.runs.0.lock();
        if runs.get(&profile.name).is_some_and(|last| last.shown.lock().state == RunState::Running) {
            return Err(CommandError::AlreadyRunning);
        }
        runs.insert(profile.name.clone(), run.clone());
    }
    let (hub, profile) = (hub.clone(), profile.clone());
    tokio::spawn(async move {
        let result = Box::pin(call(&hub, &profile, &run, arguments)).await;
        let mut shown = run.shown.lock();
        let mut lines = own_lines(&result.text).into_iter();
        shown.summary = lines.next().filter(|_| result.error.is_some()).map(|line| cause(&line)).unwrap_or_default();
        shown.lines = lines.collect();
        shown.state = match (result.error, result.acted) {
            (None, _) => RunState::Done,
            (Some(_), false) => RunState::Failed,
            (Some(_), true) => RunState::FailedMidway,
        };
    });
    Ok(())
}

async fn call(hub: &Hub, profile: &Profile, run: &Arc<Run>, arguments: Value) -> ToolResult {
    let (id, name) = (Token::random().to_hex(), AGENT_NAME.to_owned());
    let pinned = Some(profile.name.clone());
    let identity = AgentIdentity { id: id.clone(), name, profile: pinned, ..AgentIdentity::default() };
    let session = match hub.sessions.join(identity, AgentLifetime::WhileConnected) {
        Ok(session) => session,
        Err(refusal) => return refusal,
    };
    let reported = run.clone();
    let progress = Arc::new(move |step: Progress| reported.shown.lock().summary = step.message);
    let caller = Caller { cancel: run.cancel.clone(), progress, elicitor: None };
    let send = |tool: &str, arguments: Value| {
        let arguments = arguments.as_object().cloned().unwrap_or_default();
        Box::pin(session.call(ToolCall { tool: tool.into(), arguments }, caller.clone()))
    };
    let mut result = send("workflow", arguments).await;
    while let Some(job) = result.job {
        result = ToolResult { acted: true, ..send("wait_for", json!({"job": job})).await };
    }
    let tab = hub.state.agents.by_id(&id).and_then(|agent| agent.current_tab());
    run.shown.lock().tab = tab.and_then(|tab| hub.state.profiles.chrome_tab_id(profile, tab));
    result
}

/// Takes the code and the ids out of a line such as `[not_found] run_2 failed in tab 5 at step 1 (steps[0]): …`.
fn cause(headline: &str) -> String {
    let text = headline.split_once("] ").map_or(headline, |(_, text)| text);
    let at_step = text.split_once("): ").and_then(|(place, cause)| {
        let (_, step) = place.strip_prefix("run_")?.split_once(" at step ")?;
        Some(format!("Step {}: {cause}", step.split(' ').next()?))
    });
    at_step.unwrap_or_else(|| text.to_owned())
}

/// The reply without the page's text, which the person can see in the tab itself.
fn own_lines(reply: &str) -> Vec<String> {
    let (mut lines, mut own) = (reply.lines(), Vec::new());
    while let Some(line) = lines.next() {
        match line.strip_prefix("<page ").and_then(|mark| mark.split([' ', '>']).next()) {
            Some(nonce) => _ = lines.find(|line| *line == format!("</page {nonce}>")),
            None => own.push(line.to_owned()),
        }
    }
    own
}
