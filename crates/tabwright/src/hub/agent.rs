//! An agent with no model behind it. `setup`, `doctor` and `run` use it, so they take the same path as real agents.

use serde_json::{Value, json};
use tabwright_hub::client::HubClient;
use tabwright_protocol::{
    agent::{AgentIdentity, AgentLifetime, ToolCall, ToolResult},
    handshake::Token,
};
use tabwright_tools::Caller;

use crate::context::Context;

/// The identity of a new local agent that may use every tool.
pub fn identity(name: &str, profile: Option<&str>) -> AgentIdentity {
    let (id, profile) = (Token::random().to_hex(), profile.map(Into::into));
    AgentIdentity { id, name: name.into(), profile, ..AgentIdentity::default() }
}

/// Joins the hub with its first call, and leaves when it is dropped.
pub struct Agent(HubClient);

impl Agent {
    pub fn new(context: &Context, name: &str, profile: Option<&str>) -> Self {
        Self(HubClient::new(super::finder(context), identity(name, profile), AgentLifetime::WhileConnected))
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> ToolResult {
        self.send(tool, arguments, Caller::default()).await
    }

    /// Like `call`, but if the call takes so long that it becomes a job, this waits for the job to end.
    pub async fn call_to_completion(&self, tool: &str, arguments: Value, caller: Caller) -> ToolResult {
        let mut result = self.send(tool, arguments, caller.clone()).await;
        while let Some(job) = result.job {
            // The job has been running, so it may have had an effect even if the wait for it fails.
            result = ToolResult { acted: true, ..self.send("wait_for", json!({"job": job}), caller.clone()).await };
        }
        result
    }

    /// Returns as soon as a browser is connected, or with an error when the hub's wait for one times out.
    pub async fn wait_for_browser(&self) -> ToolResult {
        self.call("tabs_context", json!({})).await
    }

    async fn send(&self, tool: &str, arguments: Value, caller: Caller) -> ToolResult {
        let Value::Object(arguments) = arguments else { unreachable!("every caller passes a JSON object") };
        self.0.call(ToolCall { tool: tool.into(), arguments }, caller).await
    }
}
