//! What the hub knows of profiles, agents, their tabs and their queues.

mod agent;
mod error;
mod person;
mod profiles;
mod tabs;

use std::sync::Arc;

pub use agent::Agent;
pub use error::StateError;
pub use person::{Request, Via, Wish};
pub use tabs::{Effect, TabHandle, TabId, Turn};
use tabwright_browser::{Browser, RefCounter};
use tabwright_protocol::{agent::AgentIdentity, extension::BrowserIdentity};
use tabwright_store::{ConfigFile, Database, Home, StoreError};

const REF_MARK_KEY: &str = "refs";

pub struct State {
    pub home: Home,
    pub config: ConfigFile,
    pub database: Arc<Database>,
    person: person::Person,
    profiles: profiles::Profiles,
}

impl State {
    pub fn open(home: Home) -> Result<Arc<Self>, StoreError> {
        let database = Arc::new(Database::open(&home)?);
        let marks = Arc::downgrade(&database);
        RefCounter::resume(database.state(REF_MARK_KEY)?.unwrap_or_default(), move |mark| {
            if let Some(Err(error)) = marks.upgrade().map(|database| database.put_state(REF_MARK_KEY, &mark)) {
                tracing::warn!("could not store the ref mark: {error}");
            }
        });
        let config = ConfigFile::new(&home);
        let person = person::Person::restore(&database, &config)?;
        Ok(Arc::new(Self { config, person, home, database, profiles: Default::default() }))
    }

    pub fn browser_connected(&self, identity: BrowserIdentity, browser: Arc<Browser>) {
        self.profiles.connected(identity, browser);
    }

    pub fn join(&self, identity: AgentIdentity) -> Arc<Agent> {
        Arc::new(Agent::new(identity))
    }

    /// Takes the debugger off the tabs that the agent used.
    pub async fn leave(&self, agent: &Agent) {
        for tab in agent.take_used_tabs() {
            tab.detach().await;
        }
    }
}
