use std::{collections::BTreeSet, sync::Arc};

use parking_lot::Mutex;
use tabwright_store::{Database, StoreError};

use crate::{ids::TabId, storage::persist};

const KEY: &str = "taken-tabs/1";

/// The tabs that the person has taken over. No agent can use one until the person hands it back.
pub struct Takeovers {
    database: Arc<Database>,
    tabs: Mutex<BTreeSet<TabId>>,
}

impl Takeovers {
    pub(crate) fn load(database: &Arc<Database>) -> Result<Self, StoreError> {
        Ok(Self { database: database.clone(), tabs: Mutex::new(database.state(KEY)?.unwrap_or_default()) })
    }

    pub fn contains(&self, tab: TabId) -> bool {
        self.tabs.lock().contains(&tab)
    }

    pub fn tabs(&self) -> Vec<TabId> {
        self.tabs.lock().iter().copied().collect()
    }

    pub(crate) fn set(&self, tab: TabId, is_taken: bool) {
        let mut tabs = self.tabs.lock();
        let changed = if is_taken { tabs.insert(tab) } else { tabs.remove(&tab) };
        if changed {
            persist(&self.database, KEY, &*tabs);
        }
    }
}
