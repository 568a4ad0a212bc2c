//! The record of what agents did and what the person decided.

use std::sync::{Arc, Weak};

use jiff::Timestamp;
use tabwright_protocol::{ErrorCode, agent::Door};
use tabwright_store::AuditEntry;

use crate::{Agent, State, TabId};

const MAX_RECENT_ENTRIES: usize = 30;
/// The names on the record that are no agent's.
const PERSON: &str = "person";
pub(super) const MCP_CLIENT: &str = "MCP client";
pub(super) const SETTINGS_FILE: &str = "config.toml";

/// A call that is under way, which the person can watch and stop.
pub trait RunningCall: Send + Sync {
    /// What would go on the record if it ended now.
    fn entry(&self) -> AuditEntry;
    fn tab(&self) -> Option<TabId>;
    fn cancel(&self);
}

impl State {
    /// It counts as running for as long as it lives.
    pub fn note_running(&self, agent: &Agent, call: Weak<dyn RunningCall>) {
        if let Some(session) = self.person.sessions.lock().get_mut(&agent.identity.id) {
            session.running.retain(|other| other.strong_count() > 0);
            session.running.push(call);
        }
    }

    /// Oldest first.
    pub fn running_calls(&self, agent_id: &str) -> Vec<Arc<dyn RunningCall>> {
        let sessions = self.person.sessions.lock();
        sessions.get(agent_id).iter().flat_map(|session| &session.running).filter_map(Weak::upgrade).collect()
    }

    /// `detail` never holds text that was typed.
    pub fn record_call(&self, agent: &Agent, tool: &str, url: String, detail: String, failure: Option<ErrorCode>) {
        let failure = failure.map(|code| code.to_string());
        self.record_in_session(agent, AuditEntry { failure, ..agent.entry(tool, url, detail) });
    }

    /// The agent's latest calls and the decisions about it, newest first.
    pub fn recent_entries(&self, agent_id: &str) -> Vec<AuditEntry> {
        self.person.sessions.lock().get(agent_id).iter().flat_map(|session| &session.recent).cloned().collect()
    }

    /// A decision of the person's about one agent.
    pub fn record_decision(&self, agent_id: &str, place: &str, detail: String) {
        self.record_decision_by(PERSON, agent_id, place, detail);
    }

    pub(super) fn record_decision_by(&self, who: &str, agent_id: &str, place: &str, detail: String) {
        let Some(agent) = self.agent_by_id(agent_id) else { return self.record_by(who, "decision", place, detail) };
        let entry = AuditEntry { agent: who.to_owned(), ..agent.entry("decision", place.to_owned(), detail) };
        self.record_in_session(&agent, entry);
    }

    pub fn record_person(&self, kind: &str, place: &str, detail: String) {
        self.record_by(PERSON, kind, place, detail);
    }

    pub(super) fn record_by(&self, who: &str, kind: &str, place: &str, detail: String) {
        let (at, agent, tool, url) = (Timestamp::now(), who.to_owned(), kind.to_owned(), place.to_owned());
        self.database.record(AuditEntry { at, agent, tool, url, detail, failure: None, session: None });
    }

    fn record_in_session(&self, agent: &Agent, entry: AuditEntry) {
        // A call that ends after its agent has left must not bring the session back.
        if let Some(session) = self.person.sessions.lock().get_mut(&agent.identity.id) {
            session.recent.push_front(entry.clone());
            session.recent.truncate(MAX_RECENT_ENTRIES);
        }
        self.database.record(entry);
    }
}

impl Agent {
    /// A row of the record for a call of this agent's, as of now.
    pub fn entry(&self, tool: &str, url: String, detail: String) -> AuditEntry {
        let (at, session) = (Timestamp::now(), Some(self.session));
        AuditEntry { at, agent: self.label(), tool: tool.to_owned(), url, detail, failure: None, session }
    }

    /// Its name, which it chose itself, with the door that it came through, which it could not.
    pub fn label(&self) -> String {
        // These could turn the text after the name, and so a site's, back to front.
        let name = self.name.replace(|letter| matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'), "");
        match &self.identity.door {
            Door::Local if ![PERSON, MCP_CLIENT, SETTINGS_FILE].contains(&name.as_str()) => name,
            door => format!("{name} ({door})"),
        }
    }
}
