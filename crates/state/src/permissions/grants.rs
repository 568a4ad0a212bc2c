//! What an agent may do on a site: the rules, and then what it was granted for its session.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Weak,
    time::Duration,
};

use tabwright_policy::{Grant, Host, RuleSet, Site, Verdict};
use tabwright_protocol::agent::Door;
use tabwright_store::{AuditEntry, Config};
use tokio::time::Instant;

use super::{RunningCall, Wish};
use crate::{Agent, State};

/// A call that gave up waiting can be repeated for this long after the person's "once".
const APPROVAL_LIFE: Duration = Duration::from_mins(5);

#[derive(Default)]
pub(super) struct Session {
    sites: BTreeSet<Site>,
    approvals: Vec<(Wish, Instant)>,
    /// Its latest rows of the record, newest first.
    pub recent: VecDeque<AuditEntry>,
    /// Its calls that are under way, oldest first.
    pub running: Vec<Weak<dyn RunningCall>>,
}

impl Agent {
    pub fn rule_set(&self) -> RuleSet {
        match &self.identity.door {
            Door::Local | Door::Http => RuleSet::Agents,
            Door::McpCenter => RuleSet::McpCenter,
            Door::Extension(id) => RuleSet::Extension(id.clone()),
        }
    }
}

impl State {
    /// Any rule outranks a session's grant, so that tightening one takes effect at once.
    pub fn verdict(&self, agent: &Agent, config: &Config, host: &Host) -> Verdict {
        match config.decide(&agent.rule_set(), host) {
            Verdict::Ask if self.has_session_grant(&agent.identity.id, &host.site_to_grant()) => {
                Verdict::Granted(Grant { acts: true, ..Grant::default() })
            }
            verdict => verdict,
        }
    }

    pub(super) fn has_session_grant(&self, agent_id: &str, site: &Site) -> bool {
        self.person.sessions.lock().get(agent_id).is_some_and(|session| session.sites.contains(site))
    }

    pub fn session_grants(&self, agent_id: &str) -> Vec<Site> {
        self.person.sessions.lock().get(agent_id).iter().flat_map(|session| &session.sites).cloned().collect()
    }

    pub fn grant_for_session(&self, agent_id: &str, site: Site) {
        self.in_session(agent_id, |session| session.sites.insert(site));
    }

    pub fn end_session_grant(&self, agent_id: &str, site: &Site) {
        if self.person.sessions.lock().get_mut(agent_id).is_some_and(|session| session.sites.remove(site)) {
            self.record_decision(agent_id, site.as_str(), "ended a session's grant".into());
        }
    }

    pub(super) fn approve_once(&self, agent_id: &str, wish: Wish) {
        self.in_session(agent_id, |session| session.approvals.push((wish, Instant::now())));
    }

    /// Uses up the person's approval of exactly this, if they gave one.
    pub fn take_approval(&self, agent: &Agent, wish: &Wish) -> bool {
        self.in_session(&agent.identity.id, |session| {
            session.approvals.retain(|(_, given)| given.elapsed() < APPROVAL_LIFE);
            session.approvals.extract_if(.., |(approved, _)| approved == wish).next().is_some()
        })
    }

    pub(super) fn in_session<T>(&self, agent_id: &str, change: impl FnOnce(&mut Session) -> T) -> T {
        change(self.person.sessions.lock().entry(agent_id.to_owned()).or_default())
    }
}
