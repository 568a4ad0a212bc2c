//! The audit log: what agents did, and what the person decided.

use std::{
    collections::{HashMap, VecDeque},
    sync::{Arc, Weak},
};

use jiff::Timestamp;
use parking_lot::Mutex;
use tabwright_protocol::ErrorCode;
use tabwright_store::{AuditEntry, Database};

use crate::{
    agents::{Agent, Agents},
    ids::TabId,
    names::PERSON,
};

const MAX_RECENT_ENTRIES: usize = 30;

/// A call in progress, which the person can watch and stop.
pub trait RunningCall: Send + Sync {
    /// The audit entry that the call would get if it ended now.
    fn entry(&self) -> AuditEntry;
    fn tab(&self) -> Option<TabId>;
    fn cancel(&self);
}

pub struct AuditLog {
    database: Arc<Database>,
    agents: Arc<Agents>,
    /// Keyed by agent number. Only connected agents are here, so a call that ends after its agent has left is
    /// written to the database alone.
    sessions: Mutex<HashMap<u64, SessionLog>>,
}

/// What the side panel shows of one agent. It is held in memory so that showing it needs no query.
#[derive(Default)]
struct SessionLog {
    recent: VecDeque<AuditEntry>,
    running: Vec<Weak<dyn RunningCall>>,
}

impl AuditLog {
    pub(crate) fn new(database: &Arc<Database>, agents: &Arc<Agents>) -> Self {
        Self { database: database.clone(), agents: agents.clone(), sessions: Mutex::default() }
    }

    pub(crate) fn start_session(&self, agent: &Agent) {
        self.sessions.lock().insert(agent.number, SessionLog::default());
    }

    pub(crate) fn end_session(&self, agent: &Agent) {
        self.sessions.lock().remove(&agent.number);
    }

    /// Lists the call as running until it is dropped.
    pub fn track_call(&self, agent: &Agent, call: Weak<dyn RunningCall>) {
        if let Some(log) = self.sessions.lock().get_mut(&agent.number) {
            log.running.retain(|other| other.strong_count() > 0);
            log.running.push(call);
        }
    }

    /// The agent's calls in progress, oldest first.
    pub fn running_calls(&self, agent: &Agent) -> Vec<Arc<dyn RunningCall>> {
        self.sessions.lock().get(&agent.number).iter().flat_map(|log| &log.running).filter_map(Weak::upgrade).collect()
    }

    /// The agent's latest calls and the decisions about it, newest first.
    pub fn recent_entries(&self, agent: &Agent) -> Vec<AuditEntry> {
        self.sessions.lock().get(&agent.number).iter().flat_map(|log| &log.recent).cloned().collect()
    }

    /// `detail` must never contain text that the agent typed, which could be a password.
    pub fn record_call(&self, agent: &Agent, tool: &str, url: String, detail: String, failure: Option<ErrorCode>) {
        let failure = failure.map(|code| code.to_string());
        self.record_in_session(agent, AuditEntry { failure, ..agent.audit_entry(tool, url, detail) });
    }

    /// Records a decision that the person made about one agent. `sites` is a URL, a list of sites, or empty.
    pub fn record_decision(&self, agent_id: &str, sites: &str, detail: String) {
        self.record_decision_by(PERSON, agent_id, sites, detail);
    }

    pub(crate) fn record_decision_by(&self, author: &str, agent_id: &str, sites: &str, detail: String) {
        let Some(agent) = self.agents.by_id(agent_id) else { return self.record_by(author, "decision", sites, detail) };
        let entry = AuditEntry { agent: author.to_owned(), ..agent.audit_entry("decision", sites.to_owned(), detail) };
        self.record_in_session(&agent, entry);
    }

    /// Records something that the person did that concerns no single agent. `kind` fills the entry's tool column.
    pub fn record_person_action(&self, kind: &str, sites: &str, detail: String) {
        self.record_by(PERSON, kind, sites, detail);
    }

    pub(crate) fn record_by(&self, author: &str, kind: &str, sites: &str, detail: String) {
        let (at, agent, tool, url) = (Timestamp::now(), author.to_owned(), kind.to_owned(), sites.to_owned());
        self.database.record(AuditEntry { at, agent, tool, url, detail, failure: None, session: None });
    }

    fn record_in_session(&self, agent: &Agent, entry: AuditEntry) {
        if let Some(log) = self.sessions.lock().get_mut(&agent.number) {
            log.recent.push_front(entry.clone());
            log.recent.truncate(MAX_RECENT_ENTRIES);
        }
        self.database.record(entry);
    }
}
