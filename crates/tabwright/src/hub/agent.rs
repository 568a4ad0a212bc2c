//! A short-lived agent, by which `setup` and `doctor` try the path that real agents take.

use tabwright_hub::link::Link;
use tabwright_protocol::agent::{AgentIdentity, AgentLifetime, ToolCall, ToolResult, ToolSet};
use tabwright_tools::Caller;

use crate::Context;

pub struct Probe(Link);

impl Probe {
    pub fn new(context: &Context, name: &str, profile: Option<&str>) -> Self {
        let id = format!("{name} {} {profile:?}", std::process::id());
        let profile = profile.map(Into::into);
        let identity = AgentIdentity { id, name: name.into(), tools: ToolSet::All, profile, door: Default::default() };
        Self(Link::new(context.hub_finder(), identity, AgentLifetime::WhileConnected))
    }

    pub async fn call(&self, tool: &str, arguments: &[(&str, &str)]) -> ToolResult {
        let arguments = arguments.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        self.0.call(ToolCall { tool: tool.into(), arguments }, Caller::default()).await
    }

    /// Answers the moment that a browser is connected, or with an error once a call has waited as long as it may.
    pub async fn wait_for_browser(&self) -> ToolResult {
        self.call("tabs_context", &[]).await
    }
}
