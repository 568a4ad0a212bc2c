//! Running one macro through the hub, as an agent with no model.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};
use tabwright_hub::link::Link;
use tabwright_protocol::{
    ErrorCode,
    agent::{AgentIdentity, AgentLifetime, Progress, ToolCall, ToolResult, ToolSet},
    handshake::Token,
};
use tabwright_tools::{Caller, Macro};

use crate::Context;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    Mistake = 2,
    NeedsPerson = 3,
    NoBrowser = 4,
    Unknown = 5,
    Interrupted = 130,
}

impl Exit {
    pub fn of(error: Option<ErrorCode>) -> Self {
        use ErrorCode::*;
        match error {
            None => Self::Done,
            Some(BadArguments) => Self::Mistake,
            Some(NeedsUser | NeedsPermission | Denied | Paused) => Self::NeedsPerson,
            Some(NoHub | NoBrowser | BrowserReconnecting) => Self::NoBrowser,
            Some(OutcomeUnknown) => Self::Unknown,
            Some(_) => Self::Failed,
        }
    }
}

pub struct Replay {
    pub workflow: Macro,
    link: Link,
}

impl Replay {
    pub fn new(context: &Context, name: &str, workflow: Macro, profile: Option<String>) -> Self {
        let (id, name) = (Token::random().to_hex(), format!("run {name}"));
        let identity = AgentIdentity { id, name, tools: ToolSet::All, profile, door: Default::default() };
        Self { workflow, link: Link::new(context.hub_finder(), identity, AgentLifetime::WhileConnected) }
    }

    pub async fn run(&self, inputs: &IndexMap<String, String>, file: Option<&str>, shows_steps: bool) -> ToolResult {
        let spinner =
            if shows_steps { indicatif::ProgressBar::new_spinner() } else { indicatif::ProgressBar::hidden() };
        let shown = spinner.clone();
        let caller =
            Caller { progress: Arc::new(move |step: Progress| shown.set_message(step.message)), ..Caller::default() };
        let result =
            self.call("workflow", json!({"macro": self.workflow, "inputs": inputs, "output_file": file}), caller).await;
        spinner.finish_and_clear();
        result
    }

    pub async fn save_last_run(&self, file: &str) -> ToolResult {
        self.call("workflow", json!({"action": "export", "runId": "last", "output_file": file}), Caller::default())
            .await
    }

    /// By force: a form that a run has left half filled is nobody's work.
    pub async fn close_tabs(&self) {
        self.call("tabs_close", json!({"force": true}), Caller::default()).await;
        self.call("done", json!({"close": true}), Caller::default()).await;
    }

    pub async fn finish(&self) {
        self.call("done", json!({}), Caller::default()).await;
    }

    /// Follows a call that becomes a job to its end.
    async fn call(&self, tool: &str, arguments: Value, caller: Caller) -> ToolResult {
        let send = |tool: &str, arguments: Value| {
            let Value::Object(arguments) = arguments else { unreachable!("callers write an object") };
            self.link.call(ToolCall { tool: tool.into(), arguments }, caller.clone())
        };
        let mut result = send(tool, arguments).await;
        while let Some(job) = result.job {
            result = ToolResult { acted: true, ..send("wait_for", json!({"job": job})).await };
        }
        result
    }
}
