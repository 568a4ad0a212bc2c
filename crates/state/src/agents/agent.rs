//! One agent, and what it must find again after the hub's death.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use indexmap::IndexMap;
use jiff::Timestamp;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tabwright_browser::{Result, Tab, text::shortened};
use tabwright_protocol::agent::AgentIdentity;
use tabwright_protocol::page::settle::Clipboard;
use tabwright_store::Database;

use crate::{GroupId, StateError, TabHandle, TabId, WindowId, activity::Pulse, keep};

pub(crate) const KEY_PREFIX: &str = "agents/1/";
const MAX_NAMES: usize = 200;

pub struct Agent {
    pub identity: AgentIdentity,
    /// What the person and other agents know it by: its own name, numbered if another has that.
    pub name: String,
    /// Stands for the agent while this hub runs.
    pub number: u64,
    /// Marks its rows in the record, and no other agent's.
    pub session: i64,
    pub(crate) memory: Mutex<Memory>,
    /// Where the memory is kept, until the agent leaves.
    pub(crate) database: Mutex<Option<Arc<Database>>>,
    pub(crate) pulse: Mutex<Pulse>,
    /// The tabs that it keeps the debugger on.
    pub(crate) used: Mutex<HashMap<TabId, Weak<Tab>>>,
    /// Held while its groups are made or labelled.
    pub(crate) grouping: tokio::sync::Mutex<()>,
    /// Held while a named tab is reopened, so that calls side by side reopen it once.
    pub reopening: tokio::sync::Mutex<()>,
    /// What it last copied. The person's clipboard is never read or written.
    pub clipboard: Mutex<Option<Clipboard>>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub name: String,
    pub current: Option<TabId>,
    /// The agent closed its current tab, or has been told that it is closed.
    pub knows_current_is_closed: bool,
    /// The key of the profile that its current tab is in.
    pub profile: Option<String>,
    /// Where it last worked.
    pub window: Option<WindowId>,
    pub names: IndexMap<String, NamedTab>,
    pub opened: IndexMap<TabId, Opened>,
    /// Its groups, and their titles without the activity.
    pub groups: IndexMap<GroupId, String>,
    /// The person has stopped it.
    #[serde(default)]
    pub is_stopped: bool,
    /// When a hub first found this with no agent to go with it.
    pub absent_since: Option<Timestamp>,
}

/// What an agent said of a tab when it opened it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tags {
    /// The title of the tab's group, in place of the agent's name.
    pub group: Option<String>,
    /// A task's label, by which its tabs can be closed together.
    pub owner: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Opened {
    pub tags: Tags,
    /// Its agent was done with it, so it has no group, and gets one again if the agent comes back to it.
    pub retired: bool,
}

/// Enough to open the tab again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NamedTab {
    pub tab: TabId,
    pub url: String,
    pub tags: Tags,
    pub(crate) profile: String,
}

impl Agent {
    pub(crate) fn new(identity: AgentIdentity, number: u64, memory: Memory, database: Arc<Database>) -> Self {
        Self {
            identity,
            name: memory.name.clone(),
            number,
            session: new_session_number(),
            memory: memory.into(),
            database: Some(database).into(),
            pulse: Mutex::default(),
            used: Mutex::default(),
            grouping: Default::default(),
            reopening: Default::default(),
            clipboard: Mutex::default(),
        }
    }

    /// `None` also once the agent knows that it is closed.
    pub fn current_tab(&self) -> Option<TabId> {
        let memory = self.memory.lock();
        memory.current.filter(|_| !memory.knows_current_is_closed)
    }

    pub fn is_stopped(&self) -> bool {
        self.memory.lock().is_stopped
    }

    pub fn opened(&self, tab: TabId) -> bool {
        self.memory.lock().opened.contains_key(&tab)
    }

    pub fn opened_tabs(&self) -> Vec<TabId> {
        self.memory.lock().opened.keys().copied().collect()
    }

    /// `None` for a tab that the agent did not open.
    pub fn tags_of(&self, tab: TabId) -> Option<Tags> {
        self.memory.lock().opened.get(&tab).map(|opened| opened.tags.clone())
    }

    pub fn name_of(&self, tab: TabId) -> Option<String> {
        self.memory.lock().names.iter().find(|(_, named)| named.tab == tab).map(|(name, _)| name.clone())
    }

    /// The current tab's name, even if the tab is closed.
    pub fn current_name(&self) -> Option<String> {
        let current = self.memory.lock().current;
        self.name_of(current?)
    }

    pub fn names(&self) -> IndexMap<String, NamedTab> {
        self.memory.lock().names.clone()
    }

    pub fn named(&self, name: &str) -> Result<NamedTab> {
        let names = &self.memory.lock().names;
        let unknown = || StateError::UnknownName { name: shortened(name, 60), known: names.keys().cloned().collect() };
        Ok(names.get(name).cloned().ok_or_else(unknown)?)
    }

    pub fn check_room_for(&self, name: &str) -> Result<()> {
        let names = &self.memory.lock().names;
        if names.len() < MAX_NAMES || names.contains_key(name) {
            return Ok(());
        }
        Err(StateError::TooManyNames(MAX_NAMES).into())
    }

    /// A tab has one name, and a name one tab. `url` is where it would be reopened.
    pub fn give_name(&self, handle: &TabHandle, name: &str, url: &str) {
        let tags = self.tags_of(handle.id).unwrap_or_default();
        let named = NamedTab { tab: handle.id, url: url.to_owned(), tags, profile: handle.profile.key.clone() };
        self.remember(|memory| {
            memory.names.retain(|other, named| other == name || named.tab != handle.id);
            memory.names.insert(name.to_owned(), named);
        });
    }

    pub fn forget_name(&self, name: &str) {
        self.remember(|memory| memory.names.shift_remove(name));
    }

    /// Keeps a named tab's last URL. A tab is blank for a moment when it is opened.
    pub(crate) fn saw(&self, tab: TabId, url: &str) {
        if url.starts_with("http") && self.name_of(tab).is_some() {
            self.remember(|memory| {
                memory
                    .names
                    .values_mut()
                    .filter(|named| named.tab == tab)
                    .for_each(|named| url.clone_into(&mut named.url));
            });
        }
    }

    pub(crate) fn forget_tab(&self, tab: TabId) {
        self.used.lock().remove(&tab);
        if self.opened(tab) {
            self.remember(|memory| memory.opened.shift_remove(&tab));
        }
    }

    /// Changes the memory, and stores it if that made a difference.
    pub(crate) fn remember<T>(&self, change: impl FnOnce(&mut Memory) -> T) -> T {
        let mut memory = self.memory.lock();
        let before = memory.clone();
        let result = change(&mut memory);
        if *memory != before
            && let Some(database) = &*self.database.lock()
        {
            keep(database, &key_of(&self.identity.id), &*memory);
        }
        result
    }
}

impl Memory {
    /// Gives up the groups, for them to be dissolved.
    pub fn retire(&mut self) -> Vec<GroupId> {
        self.opened.values_mut().for_each(|opened| opened.retired = true);
        self.groups.drain(..).map(|(group, _)| group).collect()
    }
}

/// The time in microseconds, so that no earlier hub has used it. JavaScript can still hold it exactly.
fn new_session_number() -> i64 {
    static LAST: Mutex<i64> = Mutex::new(0);
    let mut last = LAST.lock();
    *last = Timestamp::now().as_microsecond().max(*last + 1);
    *last
}

pub(crate) fn key_of(agent_id: &str) -> String {
    format!("{KEY_PREFIX}{agent_id}")
}
