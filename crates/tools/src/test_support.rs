//! A hub's state in a temporary home, for tests that need no browser.

use std::sync::Arc;

use tabwright_protocol::agent::{AgentIdentity, Door, ToolSet};
use tabwright_state::{Agent, State};
use tabwright_store::Home;

use crate::access::SiteGate;

pub struct TestHub {
    pub state: Arc<State>,
    _home: tempfile::TempDir,
}

impl TestHub {
    /// `config` is the text of `config.toml`.
    pub fn new(config: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join("config.toml"), config).unwrap();
        Self { state: State::open(Home::at(home.path()).unwrap()).unwrap(), _home: home }
    }

    pub fn agent(&self, name: &str) -> Arc<Agent> {
        self.agent_at(name, Door::Local)
    }

    pub fn agent_at(&self, name: &str, door: Door) -> Arc<Agent> {
        let identity =
            AgentIdentity { id: name.into(), name: name.into(), tools: ToolSet::All, door, ..Default::default() };
        self.state.join(identity).unwrap()
    }

    /// The gate for a new call by `agent`.
    pub fn gate(&self, agent: &Arc<Agent>) -> Arc<SiteGate> {
        SiteGate::new(&self.state, agent, None)
    }
}
