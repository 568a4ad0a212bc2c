//! The record of what agents did and what the person decided.

use jiff::Timestamp;
use tabwright_policy::Host;
use tabwright_protocol::{ErrorCode, agent::Door, extension::person::RecentAction};
use tabwright_store::AuditEntry;

use crate::{Agent, State};

const RECENT_ACTIONS: usize = 3;
/// The names on the record that are no agent's.
const PERSON: &str = "person";
pub(super) const MCP_CLIENT: &str = "MCP client";
pub(super) const SETTINGS_FILE: &str = "config.toml";

impl State {
    /// `detail` never holds text that was typed.
    pub fn record_call(&self, agent: &Agent, tool: &str, url: String, detail: String, failure: Option<ErrorCode>) {
        let (at, failure) = (Timestamp::now(), failure.map(|code| code.to_string()));
        let action = RecentAction {
            at: at.as_millisecond(),
            what: format!("{tool} {detail}").trim_end().to_owned(),
            host: Host::of_url(&url).map(|host| host.to_string()).unwrap_or_default(),
            failure: failure.clone(),
        };
        // A call that ends after its agent has left must not bring the session back.
        if let Some(session) = self.person.sessions.lock().get_mut(&agent.identity.id) {
            session.actions.push_front(action);
            session.actions.truncate(RECENT_ACTIONS);
        }
        self.database.record(AuditEntry { at, agent: agent.label(), tool: tool.to_owned(), url, detail, failure });
    }

    /// Newest first.
    pub fn recent_actions(&self, agent_id: &str) -> Vec<RecentAction> {
        self.person.sessions.lock().get(agent_id).iter().flat_map(|session| &session.actions).cloned().collect()
    }

    pub fn record_person(&self, kind: &str, place: &str, detail: String) {
        self.record_by(PERSON, kind, place, detail);
    }

    pub(super) fn record_by(&self, who: &str, kind: &str, place: &str, detail: String) {
        let (agent, tool, url) = (who.to_owned(), kind.to_owned(), place.to_owned());
        self.database.record(AuditEntry { at: Timestamp::now(), agent, tool, url, detail, failure: None });
    }
}

impl Agent {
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
