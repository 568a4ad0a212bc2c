//! An agent's link to the hub. It starts a hub when none runs, and outlives any that dies.

mod dial;
mod fault;
mod session;
#[cfg(test)]
mod tests;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use parking_lot::Mutex;
use semver::Version;
use tabwright_protocol::agent::{AgentHello, AgentIdentity, AgentLifetime, JoinResult, ToolCall, ToolResult};
use tabwright_protocol::status::HubStatus;
use tabwright_store::Home;
use tabwright_tools::{Caller, catalog};
use tokio::time::Instant;

use crate::{
    HubRecord, Ports,
    election::{Lock, await_hub_gone, running_hub},
};
use dial::{dial, in_time, receive};
pub use fault::LinkFault;
use session::Session;

/// The hub answers every call within 55 s, and some clients give up at 60 s.
const ANSWER_LIMIT: Duration = Duration::from_secs(58);
const LOCK_PATIENCE: Duration = Duration::from_secs(10);
/// Time for a hub that dropped a connection to finish dying.
const DYING_PATIENCE: Duration = Duration::from_millis(500);
const MAX_ATTEMPTS: usize = 3;

#[async_trait]
pub trait HubStarter: Send + Sync {
    /// Returns once a new hub listens, or with the reason that it does not.
    async fn start(&self) -> Result<(), String>;
}

/// How to find this home's hub, or start it.
pub struct HubFinder {
    pub home: Home,
    /// Set if this process was given them. A hub on any other port is then an error.
    pub ports: Option<Ports>,
    pub version: Version,
    pub starter: Box<dyn HubStarter>,
}

impl HubFinder {
    pub async fn find_or_start(&self) -> Result<HubRecord, LinkFault> {
        let hub = match running_hub(&self.home)? {
            Some(hub) => hub,
            None => self.start().await?,
        };
        match self.ports {
            Some(wanted) if !wanted.range().contains(&hub.port) => {
                Err(LinkFault::OtherPort { running: hub.port, wanted })
            }
            _ => Ok(hub),
        }
    }

    async fn start(&self) -> Result<HubRecord, LinkFault> {
        let _turn = Lock::Start.take(&self.home, LOCK_PATIENCE).await?;
        if let Some(hub) = running_hub(&self.home)? {
            return Ok(hub);
        }
        let failure = self.starter.start().await.err();
        running_hub(&self.home)?.ok_or_else(|| {
            LinkFault::NotStarted(failure.unwrap_or_else(|| "Tabwright's hub ended as it started. Try again.".into()))
        })
    }
}

/// Ends the running hub, if there is one, and waits until it has gone.
pub async fn stop_hub(home: &Home) -> Result<Option<HubRecord>, LinkFault> {
    let Some(hub) = running_hub(home)? else { return Ok(None) };
    let (mut socket, _) = dial(home, &hub, &AgentHello::Stop).await?;
    // The hub answers by closing the socket.
    if let Err(silent @ dial::Broken::Silent(_)) = in_time(receive::<()>(&mut socket)).await {
        return Err(silent.at(&hub));
    }
    await_hub_gone(home, DYING_PATIENCE).await?;
    Ok(Some(hub))
}

/// What the running hub, if there is one, is doing.
pub async fn hub_status(home: &Home) -> Result<Option<HubStatus>, LinkFault> {
    let Some(hub) = running_hub(home)? else { return Ok(None) };
    let (mut socket, _) = dial(home, &hub, &AgentHello::Status).await?;
    in_time(receive(&mut socket)).await.map(Some).map_err(|broken| broken.at(&hub))
}

pub struct Link {
    finder: HubFinder,
    identity: AgentIdentity,
    stay: AgentLifetime,
    session: tokio::sync::Mutex<Option<Arc<Session>>>,
    skew: Mutex<Skew>,
}

#[derive(Default)]
struct Skew {
    hub: Option<Version>,
    said: Option<Version>,
}

impl Link {
    pub fn new(finder: HubFinder, identity: AgentIdentity, stay: AgentLifetime) -> Self {
        Self { finder, identity, stay, session: Default::default(), skew: Default::default() }
    }

    /// Connects ahead of the first call, which reports any failure.
    pub async fn warm_up(&self) {
        self.session().await.ok();
    }

    pub async fn call(&self, call: ToolCall, caller: Caller) -> ToolResult {
        let deadline = Instant::now() + ANSWER_LIMIT;
        let result = match self.send(call.clone(), &caller, deadline).await {
            Err(LinkFault::Lost) if !self.is_open().await && self.only_reads(&call.tool) => {
                self.send(call, &caller, deadline).await
            }
            result => result,
        };
        let mut result = result.unwrap_or_else(ToolResult::from);
        result.text.extend(self.unsaid_skew());
        result
    }

    /// Reaches the hub before any call that is made after it.
    pub async fn report_form(&self, event: tabwright_protocol::question::FormEvent) {
        if let Ok(session) = self.session().await {
            session.report_form(event).await;
        }
    }

    async fn send(&self, call: ToolCall, caller: &Caller, deadline: Instant) -> Result<ToolResult, LinkFault> {
        let session = caller.cancel.run_until_cancelled(self.session()).await.ok_or(LinkFault::Cancelled)??;
        session.call(call, caller, deadline).await
    }

    fn only_reads(&self, tool: &str) -> bool {
        catalog(self.identity.tools).iter().any(|spec| spec.name == tool && spec.read_only)
    }

    async fn is_open(&self) -> bool {
        self.session.lock().await.as_ref().is_some_and(|session| session.is_open())
    }

    async fn session(&self) -> Result<Arc<Session>, LinkFault> {
        let mut current = self.session.lock().await;
        if let Some(session) = current.as_ref().filter(|session| session.is_open()) {
            return Ok(session.clone());
        }
        let mut attempts = 1;
        loop {
            match self.join().await {
                Ok(session) => return Ok(current.insert(Arc::new(session)).clone()),
                Err(LinkFault::Unreachable { .. }) if attempts < MAX_ATTEMPTS => {
                    attempts += 1;
                    await_hub_gone(&self.finder.home, DYING_PATIENCE).await?;
                }
                Err(fault) => return Err(fault),
            }
        }
    }

    async fn join(&self) -> Result<Session, LinkFault> {
        let hub = self.finder.find_or_start().await?;
        let version = self.finder.version.clone();
        let hello = AgentHello::Join { version, identity: self.identity.clone(), stay: self.stay };
        let (mut socket, hub_version) = dial(&self.finder.home, &hub, &hello).await?;
        match in_time(receive(&mut socket)).await.map_err(|broken| broken.at(&hub))? {
            JoinResult::Joined => {
                self.skew.lock().hub = Some(hub_version).filter(|version| *version != self.finder.version);
                Ok(Session::start(socket))
            }
            JoinResult::Retiring => Err(dial::Broken::Closed.at(&hub)),
            JoinResult::Refused(result) => Err(LinkFault::Refused(result)),
        }
    }

    fn unsaid_skew(&self) -> Option<String> {
        let mut skew = self.skew.lock();
        let hub = skew.hub.clone().filter(|hub| skew.said.as_ref() != Some(hub))?;
        let own = &self.finder.version;
        let remedy = if hub < *own {
            "The hub will be replaced once it is idle."
        } else {
            "Ask the person to restart this MCP server."
        };
        let note = format!("\nnote: this is Tabwright {own}, but its hub is {hub}. {remedy}");
        skew.said = Some(hub);
        Some(note)
    }
}
