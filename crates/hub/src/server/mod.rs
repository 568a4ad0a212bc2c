//! The hub process. It takes the hub lock, listens on loopback, and exits when nobody needs it.

mod auth;
mod doors;
mod hub;
mod lifetime;
mod memory;
mod person;
mod routes;
mod sessions;
mod versions;
mod websocket;

use std::{
    fs::File,
    io::{self, ErrorKind},
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::serve::ListenerExt;
use hub::Hub;
use lifetime::Lifetime;
pub use memory::Allocator;
use semver::Version;
use tabwright_state::State;
use tabwright_store::Home;
use tokio::net::TcpListener;

use crate::{
    election::{HubRecord, Lock, running_hub},
    ports::Ports,
    wire,
};

/// How long a starting hub waits for one that is shutting down to release the lock.
const ELECTION_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, Clone)]
pub struct Options {
    pub ports: Ports,
    pub version: Version,
    /// The hub exits after this long with no agent and no browser.
    pub idle_timeout: Duration,
}

impl Options {
    pub fn new(ports: Ports) -> Self {
        Self { ports, version: wire::version(), idle_timeout: Duration::from_secs(600) }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("A hub is already running{}. `tabwright stop` ends it.", .0.as_ref().map(|hub| format!(" (process {}, port {})", hub.pid, hub.port)).unwrap_or_default())]
    AlreadyRunning(Option<HubRecord>),
    #[error(
        "Another program holds port {0}. Set TABWRIGHT_PORT to a free port, for the agent and for `tabwright extension`."
    )]
    PortsTaken(Ports),
    #[error("The hub could not open its state: {0}")]
    State(String),
    #[error("The hub could not start: {0}.")]
    Io(#[from] io::Error),
}

/// A hub that holds the lock and its port, and is ready to serve.
pub struct Server {
    hub: Arc<Hub>,
    listener: TcpListener,
    lock: File,
}

impl Server {
    pub async fn bind(home: Home, options: Options) -> Result<Self, StartError> {
        let Some(lock) = Lock::Hub.acquire(&home, ELECTION_TIMEOUT).await? else {
            return Err(StartError::AlreadyRunning(running_hub(&home)?));
        };
        HubRecord::remove(&home)?;
        let listener = bind_first_free(options.ports).await?;
        let address = listener.local_addr()?;
        let state = State::open(home.clone()).map_err(|error| StartError::State(error.to_string()))?;
        HubRecord::write(&home, address.port(), options.version.clone())?;
        let hub = Hub::new(state, address, options.ports, options.version, Lifetime::new(options.idle_timeout));
        Ok(Self { hub: Arc::new(hub), listener, lock })
    }

    pub fn address(&self) -> SocketAddr {
        self.hub.address
    }

    /// Serves until the hub is stopped, upgraded or idle, or until `interrupt` resolves.
    pub async fn run(self, interrupt: impl Future<Output = ()>) -> io::Result<()> {
        let Self { hub, listener, lock } = self;
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::select! {
            served = axum::serve(listener, routes::router(&hub)) => served?,
            () = hub.lifetime.wait_for_exit(|| hub.has_work()) => {}
            () = doors::watch_config(&hub) => {}
            () = memory::release_unused(&hub.state) => {}
            () = interrupt => {}
        }
        hub.lifetime.shut_down();
        HubRecord::remove(&hub.state.home)?;
        drop(lock);
        Ok(())
    }
}

async fn bind_first_free(ports: Ports) -> Result<TcpListener, StartError> {
    for port in ports.range() {
        match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
            // Windows answers "permission denied" for a port that it has reserved.
            Err(error) if matches!(error.kind(), ErrorKind::AddrInUse | ErrorKind::PermissionDenied) => {}
            bound => return Ok(bound?),
        }
    }
    Err(StartError::PortsTaken(ports))
}
