//! Which agent a tab's downloads belong to.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tabwright_browser::{DownloadOwner, Downloads, Gate};
use tabwright_state::{Agent, TabHandle};
use tokio::time::Instant;

/// In a tab that the agent did not open, a download that begins later than this after its action is the person's.
const AFTER_ACTING: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct AgentDownloads(Mutex<HashMap<String, Arc<Downloads>>>);

impl AgentDownloads {
    pub fn of(&self, agent: &Agent) -> Arc<Downloads> {
        self.0.lock().entry(agent.identity.id.clone()).or_default().clone()
    }

    /// Call before the agent acts in the tab.
    pub fn expect_in(&self, tab: &TabHandle, agent: &Agent, gate: Arc<dyn Gate>) {
        let list = self.of(agent);
        list.send_modify(|list| list.iter_mut().for_each(|download| download.is_old |= download.has_ended()));
        tab.tab().credit_downloads_to(DownloadOwner {
            list: Arc::downgrade(&list),
            profile: tab.profile.name.clone(),
            until: (!agent.opened(tab.id)).then(|| Instant::now() + AFTER_ACTING),
            gate,
        });
    }

    pub fn forget(&self, agent: &Agent) {
        self.0.lock().remove(&agent.identity.id);
    }
}
