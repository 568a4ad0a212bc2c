//! A door is a way for an agent to reach the hub other than through its own `tabwright` process. Each door is closed
//! until `config.toml` opens it.

pub(super) mod extensions;
pub(super) mod http;
mod mcp_center;

use std::{sync::Arc, time::Duration};

use tabwright_protocol::agent::{AgentIdentity, AgentLifetime, Door, ToolCall, ToolResult, ToolSet};
use tabwright_store::Config;
use tabwright_tools::Caller;
use tokio_util::task::AbortOnDropHandle;

use super::hub::Hub;
use crate::error::HubError;

/// `config.toml` is polled because it is small, and there is no portable way to be told that it changed.
const CONFIG_POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Opens and closes the doors as `config.toml` changes. It never returns.
pub(super) async fn watch_config(hub: &Arc<Hub>) {
    let mut _keep_hub_running = None;
    let mut center: Option<(url::Url, AbortOnDropHandle<()>)> = None;
    loop {
        let config = hub.config();
        // Callers at these two doors cannot start a hub, so this one must not exit when it is idle.
        _keep_hub_running =
            (config.http.enabled || config.mcp_center.url.is_some()).then(|| hub.lifetime.clients.enter());
        for agent in hub.state.agents.all().iter().filter(|agent| !is_open(&config, &agent.identity)) {
            hub.sessions.set_lifetime(&agent.identity.id, AgentLifetime::WhileConnected);
        }
        if center.as_ref().map(|(url, _)| url) != config.mcp_center.url.as_ref() {
            center = config.mcp_center.url.clone().map(|url| {
                let connection = tokio::spawn(mcp_center::stay_connected(hub.clone(), url.clone()));
                (url, AbortOnDropHandle::new(connection))
            });
        }
        tokio::time::sleep(CONFIG_POLL_INTERVAL).await;
    }
}

fn is_open(config: &Config, agent: &AgentIdentity) -> bool {
    match &agent.door {
        Door::Local => true,
        Door::Http => config.http.enabled,
        Door::McpCenter => {
            config.mcp_center.url.as_ref().is_some_and(|url| mcp_center::identity_at(url).id == agent.id)
        }
        Door::Extension(id) => config.extensions.keys().any(|listed| listed.as_str() == id),
    }
}

/// `key` tells this agent apart from the others at the same door.
fn identity(door: Door, key: &str, name: String) -> AgentIdentity {
    AgentIdentity { id: format!("{door} {key}"), name, tools: ToolSet::All, door, ..Default::default() }
}

/// Runs a call that came through a door, and cancels it if the door closes. Such an agent has no connection whose end
/// would show that it has left, so each call keeps its session alive for a while.
async fn call_tool(hub: &Hub, identity: AgentIdentity, call: ToolCall, mut caller: Caller) -> ToolResult {
    if !is_open(&hub.config(), &identity) {
        return HubError::DoorClosed(identity.door).into();
    }
    let session = match hub.sessions.join(identity.clone(), AgentLifetime::after(&call.tool)) {
        Ok(session) => session,
        Err(refusal) => return refusal,
    };
    caller.cancel = caller.cancel.child_token();
    let cancel = caller.cancel.clone();
    let cancel_when_closed = async {
        while is_open(&hub.config(), &identity) {
            tokio::time::sleep(CONFIG_POLL_INTERVAL).await;
        }
        cancel.cancel();
        std::future::pending().await
    };
    tokio::select! {
        result = session.call(call, caller) => result,
        never = cancel_when_closed => never,
    }
}
