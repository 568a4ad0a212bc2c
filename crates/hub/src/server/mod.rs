//! The hub's process: it wins the election, listens on loopback, and ends when nobody needs it.

mod agents;
mod browsers;
mod doors;
mod gate;
mod lifetime;
mod person;
mod roster;
mod socket;
mod status;

use std::{
    fs::File,
    io::{self, ErrorKind},
    net::{Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::{
    Router, middleware,
    routing::{get, post},
    serve::ListenerExt,
};
use semver::Version;
use tabwright_state::State;
use tabwright_store::Home;
use tabwright_tools::Dispatcher;
use tokio::{net::TcpListener, sync::Semaphore};

use crate::{
    HubRecord, Ports,
    election::{Lock, running_hub},
};
use lifetime::Lifetime;
use roster::Roster;

/// Long enough for a hub that is ending to let go of the lock.
const ELECTION_PATIENCE: Duration = Duration::from_secs(2);
const MAX_OPEN_HANDSHAKES: usize = 256;

#[derive(Debug, Clone)]
pub struct Options {
    pub ports: Ports,
    pub version: Version,
    /// The hub ends after this long with no agent and no browser.
    pub idle_exit: Duration,
}

impl Options {
    pub fn new(ports: Ports) -> Self {
        Self { ports, version: crate::version(), idle_exit: Duration::from_secs(600) }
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

/// What every connection shares.
struct Hub {
    home: Home,
    address: SocketAddr,
    ports: Ports,
    version: Version,
    state: Arc<State>,
    dispatcher: Dispatcher,
    roster: Roster,
    extensions: status::Extensions,
    lifetime: Lifetime,
    handshakes: Arc<Semaphore>,
}

impl Hub {
    /// A job goes on in its tab with no call in flight.
    fn has_work(&self) -> bool {
        self.state.status().queue.running > 0
    }
}

/// A hub that has won the election and holds its port.
pub struct Server {
    hub: Arc<Hub>,
    listener: TcpListener,
    lock: File,
}

impl Server {
    pub async fn bind(home: Home, options: Options) -> Result<Self, StartError> {
        let Some(lock) = Lock::Hub.take(&home, ELECTION_PATIENCE).await? else {
            return Err(StartError::AlreadyRunning(running_hub(&home)?));
        };
        HubRecord::withdraw(&home)?;
        let listener = first_free(options.ports).await?;
        let address = listener.local_addr()?;
        let state = State::open(home.clone()).map_err(|error| StartError::State(error.to_string()))?;
        HubRecord::publish(&home, address.port(), options.version.clone())?;
        let hub = Hub {
            home,
            address,
            ports: options.ports,
            version: options.version,
            dispatcher: Dispatcher::new(state.clone()),
            state,
            roster: Roster::default(),
            extensions: Default::default(),
            lifetime: Lifetime::new(options.idle_exit),
            handshakes: Arc::new(Semaphore::new(MAX_OPEN_HANDSHAKES)),
        };
        Ok(Self { hub: Arc::new(hub), listener, lock })
    }

    pub fn address(&self) -> SocketAddr {
        self.hub.address
    }

    /// Serves until stopped, replaced or idle, or until `interrupt` resolves.
    pub async fn run(self, interrupt: impl Future<Output = ()>) -> io::Result<()> {
        let Self { hub, listener, lock } = self;
        let routes = Router::new()
            .route("/knock", post(gate::knock))
            .route("/ws", get(socket::upgrade))
            .route("/status", get(status::route))
            .route("/mcp", doors::http::route(&hub))
            .layer(middleware::from_fn_with_state(hub.clone(), gate::check))
            .with_state(hub.clone());
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::select! {
            served = axum::serve(listener, routes) => served?,
            () = hub.lifetime.run_out(|| hub.has_work()) => {}
            () = doors::keep(&hub) => {}
            () = interrupt => {}
        }
        hub.lifetime.end();
        HubRecord::withdraw(&hub.home)?;
        drop(lock);
        Ok(())
    }
}

async fn first_free(ports: Ports) -> Result<TcpListener, StartError> {
    for port in ports.range() {
        match TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await {
            // Windows answers "permission denied" for a port that it has reserved.
            Err(error) if matches!(error.kind(), ErrorKind::AddrInUse | ErrorKind::PermissionDenied) => {}
            bound => return Ok(bound?),
        }
    }
    Err(StartError::PortsTaken(ports))
}
