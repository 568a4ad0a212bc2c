use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use indexmap::IndexMap;
use jiff::Timestamp;
use parking_lot::Mutex;
use tabwright_browser::{Result, Tab, text::shortened};
use tabwright_policy::RuleSet;
use tabwright_protocol::{
    agent::{AgentIdentity, Door},
    page::settle::Clipboard,
    status::Activity,
};
use tabwright_store::{AuditEntry, Database};

use super::{
    activity::ActivityTracker,
    record::{AgentRecord, NamedTab, OpenedTab, Tags, record_key},
};
use crate::{error::StateError, ids::TabId, names, profiles::TabHandle, storage::persist};

const MAX_TAB_NAMES: usize = 200;

/// One connected agent.
pub struct Agent {
    pub identity: AgentIdentity,
    /// The name that the person and other agents see. It gets a number if another agent already has that name.
    pub name: String,
    /// Identifies the agent for as long as this hub runs.
    pub number: u64,
    /// Identifies the agent's entries in the audit log. It is unique across restarts of the hub.
    pub session_id: i64,
    /// What the agent last copied. The person's clipboard is never read or written.
    pub clipboard: Mutex<Option<Clipboard>>,
    /// Held while a named tab is reopened, so that concurrent calls reopen it only once.
    pub reopen_lock: tokio::sync::Mutex<()>,
    /// Held while the agent's groups are created, labelled or dissolved.
    pub(crate) group_lock: tokio::sync::Mutex<()>,
    pub(crate) activity_tracker: Mutex<ActivityTracker>,
    /// The tabs that the debugger stays attached to on this agent's behalf.
    pub(crate) attached_tabs: Mutex<HashMap<TabId, Weak<Tab>>>,
    record: Mutex<AgentRecord>,
    /// `None` once the agent has left, so that the cleanup after it does not store its deleted record again.
    database: Mutex<Option<Arc<Database>>>,
}

impl Agent {
    pub(super) fn new(identity: AgentIdentity, number: u64, record: AgentRecord, database: Arc<Database>) -> Self {
        Self {
            identity,
            name: record.name.clone(),
            number,
            session_id: new_session_id(),
            clipboard: Mutex::default(),
            reopen_lock: Default::default(),
            group_lock: Default::default(),
            activity_tracker: Mutex::default(),
            attached_tabs: Mutex::default(),
            record: record.into(),
            database: Some(database).into(),
        }
    }

    /// The name to show in requests and in the audit log. An agent chooses its own name, so unless it is local, the
    /// label also shows its door, which it cannot forge.
    pub fn label(&self) -> String {
        // Bidirectional control characters could reverse the text after the name, which may be the name of a site.
        let name = self.name.replace(|c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), "");
        match &self.identity.door {
            Door::Local if !names::RESERVED.contains(&name.as_str()) => name,
            door => format!("{name} ({door})"),
        }
    }

    pub fn rule_set(&self) -> RuleSet {
        match &self.identity.door {
            Door::Local | Door::Http => RuleSet::Agents,
            Door::McpCenter => RuleSet::McpCenter,
            Door::Extension(id) => RuleSet::Extension(id.clone()),
        }
    }

    /// Builds an audit entry for a successful call by this agent, dated now.
    pub fn audit_entry(&self, tool: &str, url: String, detail: String) -> AuditEntry {
        let (at, session) = (Timestamp::now(), Some(self.session_id));
        AuditEntry { at, agent: self.label(), tool: tool.to_owned(), url, detail, failure: None, session }
    }

    pub fn activity(&self) -> Activity {
        self.activity_tracker.lock().activity
    }

    pub fn is_stopped(&self) -> bool {
        self.record.lock().is_stopped
    }

    /// `None` if the agent has no current tab, or knows that it is closed.
    pub fn current_tab(&self) -> Option<TabId> {
        self.read(|record| record.current.filter(|_| !record.knows_current_is_closed))
    }

    pub fn select_tab(&self, handle: &TabHandle) {
        self.update(|record| {
            (record.current, record.knows_current_is_closed) = (Some(handle.id), false);
            (record.profile, record.window) = (Some(handle.profile.key.clone()), Some(handle.window));
        });
    }

    pub fn opened(&self, tab: TabId) -> bool {
        self.record.lock().opened.contains_key(&tab)
    }

    pub fn opened_tabs(&self) -> Vec<TabId> {
        self.record.lock().opened.keys().copied().collect()
    }

    /// `None` for a tab that the agent did not open.
    pub fn tags_of(&self, tab: TabId) -> Option<Tags> {
        self.record.lock().opened.get(&tab).map(|opened| opened.tags.clone())
    }

    pub fn name_of(&self, tab: TabId) -> Option<String> {
        self.record.lock().names.iter().find(|(_, named)| named.tab == tab).map(|(name, _)| name.clone())
    }

    /// The current tab's name, even if the tab is closed.
    pub fn current_name(&self) -> Option<String> {
        self.name_of(self.read(|record| record.current)?)
    }

    pub fn names(&self) -> IndexMap<String, NamedTab> {
        self.record.lock().names.clone()
    }

    pub fn named(&self, name: &str) -> Result<NamedTab> {
        let names = &self.record.lock().names;
        let unknown = || StateError::UnknownName { name: shortened(name, 60), known: names.keys().cloned().collect() };
        Ok(names.get(name).cloned().ok_or_else(unknown)?)
    }

    /// Fails if `name` is new and the agent already has as many tab names as it may.
    pub fn check_name_limit(&self, name: &str) -> Result<()> {
        let names = &self.record.lock().names;
        if names.len() < MAX_TAB_NAMES || names.contains_key(name) {
            return Ok(());
        }
        Err(StateError::TooManyNames(MAX_TAB_NAMES).into())
    }

    /// Replaces the tab's earlier name, and takes the name from any other tab. `url` is where the tab would reopen.
    pub fn name_tab(&self, handle: &TabHandle, name: &str, url: &str) {
        let tags = self.tags_of(handle.id).unwrap_or_default();
        let named = NamedTab { tab: handle.id, url: url.to_owned(), tags, profile: handle.profile.key.clone() };
        self.update(|record| {
            record.names.retain(|other, named| other == name || named.tab != handle.id);
            record.names.insert(name.to_owned(), named);
        });
    }

    pub fn forget_name(&self, name: &str) {
        self.update(|record| record.names.shift_remove(name));
    }

    /// Updates the URL at which a named tab would reopen. Only web URLs count, since a new tab is briefly blank.
    pub(crate) fn note_url(&self, tab: TabId, url: &str) {
        if url.starts_with("http") && self.name_of(tab).is_some() {
            self.update(|record| {
                record.names.values_mut().find(|named| named.tab == tab).map(|named| url.clone_into(&mut named.url))
            });
        }
    }

    pub(crate) fn note_opened(&self, tab: TabId, tags: Tags) {
        self.update(|record| record.opened.insert(tab, OpenedTab { tags, is_ungrouped: false }));
    }

    /// Notes that the agent itself has learned that the tab is closed.
    pub(crate) fn note_known_closed(&self, tab: TabId) {
        self.update(|record| record.knows_current_is_closed |= record.current == Some(tab));
    }

    pub(crate) fn keep_attached(&self, handle: &TabHandle) {
        self.attached_tabs.lock().insert(handle.id, Arc::downgrade(&handle.tab()));
    }

    /// Forgets a closed tab, except for its name, under which it can be reopened.
    pub(crate) fn forget_tab(&self, tab: TabId) {
        self.attached_tabs.lock().remove(&tab);
        if self.opened(tab) {
            self.update(|record| record.opened.shift_remove(&tab));
        }
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&AgentRecord) -> T) -> T {
        read(&self.record.lock())
    }

    /// Changes the record, and stores it if the change made a difference.
    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut AgentRecord) -> T) -> T {
        let mut record = self.record.lock();
        let before = record.clone();
        let result = change(&mut record);
        if *record != before
            && let Some(database) = &*self.database.lock()
        {
            persist(database, &record_key(&self.identity.id), &*record);
        }
        result
    }

    pub(super) fn stop_persisting(&self) {
        self.database.lock().take();
    }
}

/// The id is the time in microseconds, so that no earlier hub has used it and a JavaScript number holds it exactly.
fn new_session_id() -> i64 {
    static LAST: Mutex<i64> = Mutex::new(0);
    let mut last = LAST.lock();
    *last = Timestamp::now().as_microsecond().max(*last + 1);
    *last
}
