//! Permissions that the person gave an agent for its current session. Unlike site rules, they are never stored.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tabwright_policy::{Access, Grant, Host, Rule, RuleSet, Site, SiteRules, Verdict};
use tabwright_protocol::agent::{AgentIdentity, SEPARATE_PROFILE};
use tabwright_store::Config;
use tokio::time::Instant;

use super::request::PermissionRequest;
use crate::{agents::Agent, audit::AuditLog};

/// How long a one-time approval stays valid. The call that asked may have timed out, and needs time to be repeated.
const APPROVAL_TTL: Duration = Duration::from_mins(5);

pub struct Grants {
    audit: Arc<AuditLog>,
    /// Keyed by agent id.
    sessions: Mutex<HashMap<String, SessionGrants>>,
}

#[derive(Default)]
struct SessionGrants {
    sites: BTreeSet<Site>,
    from_command_line: SiteRules,
    approvals: Vec<(PermissionRequest, Instant)>,
}

impl Grants {
    pub(crate) fn new(audit: &Arc<AuditLog>) -> Self {
        Self { audit: audit.clone(), sessions: Mutex::default() }
    }

    /// What the agent may do on the host. Any site rule overrides a session grant, so a stricter rule applies at once.
    pub fn verdict(&self, agent: &Agent, config: &Config, host: &Host) -> Verdict {
        self.verdict_for(&agent.identity.id, &agent.rule_set(), config, host)
    }

    pub(super) fn verdict_for(&self, agent_id: &str, rule_set: &RuleSet, config: &Config, host: &Host) -> Verdict {
        let (verdict, sessions) = (config.decide(rule_set, host), self.sessions.lock());
        let Some(session) = sessions.get(agent_id).filter(|_| verdict == Verdict::Ask) else { return verdict };
        match session.from_command_line.decide(host, &config.sensitive) {
            Verdict::Ask if session.sites.contains(&host.site_to_grant()) => {
                Verdict::Granted(Grant { acts: true, ..Grant::default() })
            }
            verdict => verdict,
        }
    }

    /// Grants the sites that the agent's command line names. Whoever can start an agent can write that, so it never
    /// opens a site in a profile of the person's own.
    pub(crate) fn start_session(&self, AgentIdentity { id, profile, grants, .. }: &AgentIdentity) {
        if profile.as_deref() != Some(SEPARATE_PROFILE) || grants.sites.is_empty() {
            return;
        }
        let rule = Rule { unattended: grants.unattended, ..Access::Allow.into() };
        let rules = grants.sites.iter().filter_map(|site| Some((site.parse().ok()?, rule))).collect();
        self.sessions.lock().entry(id.clone()).or_default().from_command_line = rules;
        self.audit.record_decision_by("command line", id, &grants.sites.join(", "), rule.to_string());
    }

    pub fn sites(&self, agent_id: &str) -> Vec<Site> {
        self.sessions.lock().get(agent_id).iter().flat_map(|grants| &grants.sites).cloned().collect()
    }

    pub fn grant_site(&self, agent_id: &str, site: Site) {
        self.sessions.lock().entry(agent_id.to_owned()).or_default().sites.insert(site);
    }

    pub fn revoke_site(&self, agent_id: &str, site: &Site) {
        if self.sessions.lock().get_mut(agent_id).is_some_and(|grants| grants.sites.remove(site)) {
            self.audit.record_decision(agent_id, site.as_str(), "ended a session's grant".into());
        }
    }

    pub(super) fn approve_once(&self, agent_id: &str, permission: PermissionRequest) {
        self.sessions.lock().entry(agent_id.to_owned()).or_default().approvals.push((permission, Instant::now()));
    }

    /// Uses up the person's one-time approval of exactly this request. Returns false if there is none.
    pub fn take_approval(&self, agent: &Agent, permission: &PermissionRequest) -> bool {
        self.sessions.lock().get_mut(&agent.identity.id).is_some_and(|grants| {
            grants.approvals.retain(|(_, given_at)| given_at.elapsed() < APPROVAL_TTL);
            grants.approvals.extract_if(.., |(approved, _)| approved == permission).next().is_some()
        })
    }

    pub(crate) fn end_session(&self, agent: &Agent) {
        self.sessions.lock().remove(&agent.identity.id);
    }
}
