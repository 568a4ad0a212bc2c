//! The ways in besides an agent's own process. Each is shut until `config.toml` opens it.

pub(super) mod center;
pub(super) mod extensions;
pub(super) mod http;

use std::{sync::Arc, time::Duration};

use tabwright_protocol::agent::{AgentIdentity, AgentLifetime, Door, ToolCall, ToolResult, ToolSet};
use tabwright_store::Config;
use tabwright_tools::Caller;
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{Hub, roster::Seat};

/// The file is small, and no portable signal says that it changed.
const CONFIG_POLL: Duration = Duration::from_millis(500);

/// Follows the settings for as long as the hub runs.
pub(super) async fn keep(hub: &Arc<Hub>) {
    let mut _needed = None;
    let mut center: Option<(url::Url, DropGuard)> = None;
    loop {
        let config = hub.config();
        // Nothing that comes by these two doors can start a hub, so this one stays.
        _needed = (config.http.enabled || config.mcp_center.url.is_some()).then(|| hub.lifetime.clients.enter());
        for agent in hub.state.agents().iter().filter(|agent| !is_open(&config, &agent.identity)) {
            hub.roster.set_stay(&agent.identity.id, AgentLifetime::WhileConnected);
        }
        if center.as_ref().map(|(url, _)| url) != config.mcp_center.url.as_ref() {
            center = config.mcp_center.url.clone().map(|url| {
                let shut = CancellationToken::new();
                tokio::spawn(shut.clone().run_until_cancelled_owned(center::stay_connected(hub.clone(), url.clone())));
                (url, shut.drop_guard())
            });
        }
        tokio::time::sleep(CONFIG_POLL).await;
    }
}

impl Hub {
    fn config(&self) -> Arc<Config> {
        self.state.config.current_or_closed()
    }
}

fn is_open(config: &Config, agent: &AgentIdentity) -> bool {
    match &agent.door {
        Door::Local => true,
        Door::Http => config.http.enabled,
        Door::McpCenter => config.mcp_center.url.as_ref().is_some_and(|url| center::identity_at(url).id == agent.id),
        Door::Extension(id) => config.extensions.keys().any(|listed| listed.as_str() == id),
    }
}

fn identity(door: Door, key: &str, name: String) -> AgentIdentity {
    AgentIdentity { id: format!("{door} {key}"), name, tools: ToolSet::All, profile: None, door }
}

/// Runs a call for an agent that has no connection of its own to say that it is still there.
async fn visit(hub: &Arc<Hub>, identity: AgentIdentity, call: ToolCall, mut caller: Caller) -> ToolResult {
    if !is_open(&hub.config(), &identity) {
        return crate::link::LinkFault::DoorShut(identity.door).into();
    }
    caller.cancel = caller.cancel.child_token();
    let (cancel, visitor) = (caller.cancel.clone(), identity.clone());
    let cancel_once_shut = async {
        while is_open(&hub.config(), &visitor) {
            tokio::time::sleep(CONFIG_POLL).await;
        }
        cancel.cancel();
        std::future::pending().await
    };
    match Seat::take(hub, identity) {
        Ok(seat) => {
            seat.stay(AgentLifetime::after(&call.tool));
            tokio::select! {
                result = seat.call(call, caller) => result,
                never = cancel_once_shut => never,
            }
        }
        Err(refusal) => refusal,
    }
}
