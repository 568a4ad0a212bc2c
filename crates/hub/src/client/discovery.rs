//! Finding, starting, querying and stopping the hub of a home.

use std::time::Duration;

use async_trait::async_trait;
use semver::Version;
use tabwright_protocol::{agent::AgentHello, status::HubStatus};
use tabwright_store::Home;

use super::socket::{SocketError, connect, receive_reply};
use crate::{
    election::{HubRecord, Lock, running_hub, wait_for_hub_exit},
    error::HubError,
    ports::Ports,
};

const START_LOCK_TIMEOUT: Duration = Duration::from_secs(10);

#[async_trait]
pub trait HubStarter: Send + Sync {
    /// Returns once a new hub is listening, or with the reason why it is not.
    async fn start(&self) -> Result<(), String>;
}

pub struct HubFinder {
    pub home: Home,
    /// Set if this process was told which ports to use. A hub on any other port is then an error.
    pub ports: Option<Ports>,
    pub version: Version,
    pub starter: Box<dyn HubStarter>,
}

impl HubFinder {
    pub async fn find_or_start(&self) -> Result<HubRecord, HubError> {
        let hub = match running_hub(&self.home)? {
            Some(hub) => hub,
            None => self.start().await?,
        };
        match self.ports {
            Some(wanted) if !wanted.range().contains(&hub.port) => {
                Err(HubError::OtherPort { running: hub.port, wanted })
            }
            _ => Ok(hub),
        }
    }

    async fn start(&self) -> Result<HubRecord, HubError> {
        let _lock = Lock::Start.acquire(&self.home, START_LOCK_TIMEOUT).await?;
        if let Some(hub) = running_hub(&self.home)? {
            return Ok(hub);
        }
        let failure = self.starter.start().await.err();
        running_hub(&self.home)?.ok_or_else(|| {
            HubError::NotStarted(failure.unwrap_or_else(|| "Tabwright's hub ended as it started. Try again.".into()))
        })
    }
}

/// Stops the running hub and waits for it to exit. `None` if no hub was running.
pub async fn stop_hub(home: &Home) -> Result<Option<HubRecord>, HubError> {
    let Some(hub) = running_hub(home)? else { return Ok(None) };
    let (mut socket, _) = connect(home, &hub, &AgentHello::Stop).await?;
    // The hub answers by closing the socket, so only a timeout is an error.
    if let Err(timeout @ SocketError::Timeout(_)) = receive_reply::<()>(&mut socket).await {
        return Err(timeout.into_unreachable(&hub));
    }
    wait_for_hub_exit(home).await?;
    Ok(Some(hub))
}

/// `None` if no hub is running. This never starts one.
pub async fn hub_status(home: &Home) -> Result<Option<HubStatus>, HubError> {
    let Some(hub) = running_hub(home)? else { return Ok(None) };
    let (mut socket, _) = connect(home, &hub, &AgentHello::Status).await?;
    receive_reply(&mut socket).await.map(Some).map_err(|error| error.into_unreachable(&hub))
}
