use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use parking_lot::Mutex;
use tabwright_browser::Tab;
use tabwright_protocol::agent::AgentIdentity;

use crate::TabId;

pub struct Agent {
    pub identity: AgentIdentity,
    pub(crate) tabs: Mutex<AgentTabs>,
}

#[derive(Default)]
pub(crate) struct AgentTabs {
    pub current: Option<TabId>,
    pub opened: HashSet<TabId>,
    pub used: HashMap<TabId, Arc<Tab>>,
}

impl Agent {
    pub(crate) fn new(identity: AgentIdentity) -> Self {
        Self { identity, tabs: Mutex::default() }
    }

    pub fn current_tab(&self) -> Option<TabId> {
        self.tabs.lock().current
    }

    pub fn opened(&self, tab: TabId) -> bool {
        self.tabs.lock().opened.contains(&tab)
    }

    pub(crate) fn take_used_tabs(&self) -> Vec<Arc<Tab>> {
        self.tabs.lock().used.drain().map(|(_, tab)| tab).collect()
    }
}
