//! The agent's side of the connection to the hub. It starts a hub when none is running, and reconnects if one dies.

mod backend;
mod connection;
mod discovery;
mod socket;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

use connection::Connection;
use parking_lot::Mutex;
use semver::Version;
use socket::SocketError;
use tabwright_protocol::{
    agent::{AgentHello, AgentIdentity, AgentLifetime, JoinResult, ToolCall, ToolResult},
    question::FormEvent,
};
use tabwright_tools::{Caller, REGISTRY};
use tokio::time::Instant;

use crate::{election::wait_for_hub_exit, error::HubError};

pub use backend::HubBackend;
pub use discovery::{HubFinder, HubStarter, hub_status, stop_hub};

/// The hub answers every call within 55 s, and some MCP clients give up at 60 s.
const CALL_TIMEOUT: Duration = Duration::from_secs(58);
const MAX_CONNECT_ATTEMPTS: usize = 3;

pub struct HubClient {
    finder: HubFinder,
    identity: AgentIdentity,
    lifetime: AgentLifetime,
    connection: tokio::sync::Mutex<Option<Arc<Connection>>>,
    mismatch: Mutex<VersionMismatch>,
}

#[derive(Default)]
struct VersionMismatch {
    /// The hub's version, if it differs from this process's.
    hub: Option<Version>,
    /// The hub version that the agent was last told about.
    reported: Option<Version>,
}

impl HubClient {
    pub fn new(finder: HubFinder, identity: AgentIdentity, lifetime: AgentLifetime) -> Self {
        Self { finder, identity, lifetime, connection: Default::default(), mismatch: Default::default() }
    }

    /// Connects ahead of the first call. A failure is ignored here, since that call will meet it again and report it.
    pub async fn warm_up(&self) {
        self.connection().await.ok();
    }

    pub async fn call(&self, call: ToolCall, caller: Caller) -> ToolResult {
        let deadline = Instant::now() + CALL_TIMEOUT;
        let result = match self.send(call.clone(), &caller, deadline).await {
            // The hub died during the call. Only a read is safe to send again, since an action may have taken effect.
            Err(HubError::NoReply) if !self.is_connected().await && self.is_read_only(&call.tool) => {
                self.send(call, &caller, deadline).await
            }
            result => result,
        };
        let mut result = result.unwrap_or_else(ToolResult::from);
        result.text.extend(self.take_version_note());
        result
    }

    /// The event reaches the hub before any call that is made after this returns.
    async fn report_form(&self, event: FormEvent) {
        if let Ok(connection) = self.connection().await {
            connection.report_form(event).await;
        }
    }

    async fn send(&self, call: ToolCall, caller: &Caller, deadline: Instant) -> Result<ToolResult, HubError> {
        let connection = caller.cancel.run_until_cancelled(self.connection()).await.ok_or(HubError::Cancelled)??;
        connection.call(call, caller, deadline).await
    }

    fn is_read_only(&self, tool: &str) -> bool {
        REGISTRY.get(tool).is_some_and(|tool| tool.read_only)
    }

    async fn is_connected(&self) -> bool {
        self.connection.lock().await.as_ref().is_some_and(|connection| connection.is_open())
    }

    /// Returns the open connection, or makes a new one.
    async fn connection(&self) -> Result<Arc<Connection>, HubError> {
        let mut current = self.connection.lock().await;
        if let Some(connection) = current.as_ref().filter(|connection| connection.is_open()) {
            return Ok(connection.clone());
        }
        let mut attempts = 1;
        loop {
            match self.join().await {
                Ok(connection) => return Ok(current.insert(Arc::new(connection)).clone()),
                // The hub may be shutting down. Once it has exited, the next attempt starts a new one.
                Err(HubError::Unreachable { .. }) if attempts < MAX_CONNECT_ATTEMPTS => {
                    attempts += 1;
                    wait_for_hub_exit(&self.finder.home).await?;
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn join(&self) -> Result<Connection, HubError> {
        let hub = self.finder.find_or_start().await?;
        let version = self.finder.version.clone();
        let hello = AgentHello::Join { version, identity: self.identity.clone(), stay: self.lifetime };
        let (mut socket, hub_version) = socket::connect(&self.finder.home, &hub, &hello).await?;
        match socket::receive_reply(&mut socket).await.map_err(|error| error.into_unreachable(&hub))? {
            JoinResult::Joined => {
                self.mismatch.lock().hub = Some(hub_version).filter(|version| *version != self.finder.version);
                Ok(Connection::start(socket))
            }
            JoinResult::Retiring => Err(SocketError::Closed.into_unreachable(&hub)),
            JoinResult::Refused(result) => Err(HubError::Refused(result)),
        }
    }

    /// A note for the agent if the hub's version differs from this process's. Each difference is reported once.
    fn take_version_note(&self) -> Option<String> {
        let mut mismatch = self.mismatch.lock();
        let hub = mismatch.hub.clone().filter(|hub| mismatch.reported.as_ref() != Some(hub))?;
        let own = &self.finder.version;
        let remedy = if hub < *own {
            "The hub will be replaced once it is idle."
        } else {
            "Ask the person to restart this MCP server."
        };
        let note = format!("\nnote: this is Tabwright {own}, but its hub is {hub}. {remedy}");
        mismatch.reported = Some(hub);
        Some(note)
    }
}
