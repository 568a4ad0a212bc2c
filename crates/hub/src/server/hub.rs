use std::{net::SocketAddr, sync::Arc};

use semver::Version;
use tabwright_protocol::status::HubStatus;
use tabwright_state::State;
use tabwright_store::Config;
use tabwright_tools::Dispatcher;

use super::{
    lifetime::Lifetime,
    person::{Recordings, Runs},
    sessions::Sessions,
    versions::ExtensionVersions,
};
use crate::ports::Ports;

/// Everything that the server's connections share.
pub(super) struct Hub {
    pub address: SocketAddr,
    pub ports: Ports,
    pub version: Version,
    pub state: Arc<State>,
    pub dispatcher: Dispatcher,
    pub sessions: Arc<Sessions>,
    pub extension_versions: Arc<ExtensionVersions>,
    pub lifetime: Arc<Lifetime>,
    pub recordings: Recordings,
    pub runs: Runs,
}

impl Hub {
    pub fn new(state: Arc<State>, address: SocketAddr, ports: Ports, version: Version, lifetime: Lifetime) -> Self {
        let (dispatcher, lifetime) = (tabwright_tools::dispatcher(state.clone()), Arc::new(lifetime));
        let extension_versions = Arc::new(ExtensionVersions::new(version.clone()));
        let sessions = Arc::new(Sessions::new(dispatcher.clone(), lifetime.clone(), extension_versions.clone()));
        let (recordings, runs) = Default::default();
        Self { address, ports, version, state, dispatcher, sessions, extension_versions, lifetime, recordings, runs }
    }

    /// The current settings. While `config.toml` is invalid, every door is closed.
    pub fn config(&self) -> Arc<Config> {
        self.state.config.current_or_closed()
    }

    /// Whether anything is running in a tab. This includes jobs, which keep running after their call has returned.
    pub fn has_work(&self) -> bool {
        self.state.status().queue.running > 0
    }

    pub fn status(&self) -> HubStatus {
        HubStatus {
            pid: std::process::id(),
            port: self.address.port(),
            version: self.version.clone(),
            extension_versions: self.extension_versions.by_profile(),
            work: self.state.status(),
        }
    }
}
