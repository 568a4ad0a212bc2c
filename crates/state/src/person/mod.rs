//! The person's say: what they have been asked, what they have granted, and whether they have stopped everything.

mod grants;
mod pause;
mod record;
mod requests;
mod settings;
mod stopping;
#[cfg(test)]
mod tests;
mod wish;

use std::collections::{BTreeSet, HashMap};

use parking_lot::Mutex;
pub use record::RunningCall;
pub use requests::{Request, Via};
use tabwright_protocol::extension::{person::Pause, tabs::ChromeTabId};
use tabwright_store::{ConfigFile, Database, StoreError};
use tokio::sync::{broadcast, watch};
pub use wish::Wish;

use crate::{Agent, Profile, State, TabId, directory::ChromeId};

const NOTICE_BACKLOG: usize = 16;

pub(crate) struct Person {
    requests: watch::Sender<Vec<std::sync::Arc<Request>>>,
    pause: watch::Sender<Pause>,
    /// The tabs that the person has taken over.
    taken_tabs: Mutex<BTreeSet<TabId>>,
    /// By agent id.
    sessions: Mutex<HashMap<String, grants::Session>>,
    /// The text of `config.toml` as the person last knew it.
    known_settings: Mutex<String>,
    notices: broadcast::Sender<Vec<String>>,
}

impl Person {
    pub fn restore(database: &Database, config: &ConfigFile) -> Result<Self, StoreError> {
        Ok(Self {
            requests: watch::Sender::default(),
            pause: watch::Sender::new(database.state(pause::KEY)?.unwrap_or_default()),
            taken_tabs: Mutex::new(database.state(stopping::TAKEN_TABS_KEY)?.unwrap_or_default()),
            sessions: Mutex::default(),
            known_settings: Mutex::new(settings::known(database, config)?),
            notices: broadcast::Sender::new(NOTICE_BACKLOG),
        })
    }
}

impl State {
    pub fn begin_session(&self, agent: &Agent) {
        self.in_session(&agent.identity.id, |_| ());
    }

    /// Ends what the agent was granted for its session.
    pub fn end_session(&self, agent: &Agent) {
        self.person.sessions.lock().remove(&agent.identity.id);
        self.orphan_requests(agent);
    }

    /// What that profile's extension knows the tab as, if the tab is there.
    pub fn chrome_id(&self, profile: &Profile, tab: TabId) -> Option<ChromeTabId> {
        match self.profiles.resolve(tab.0, None)? {
            (key, ChromeId::Tab(id)) if key == profile.key => Some(id),
            _ => None,
        }
    }
}
