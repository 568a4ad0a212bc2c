//! Asking the person for permission, and applying their answers.

mod grants;
mod open_request;
mod request;

use std::sync::{Arc, atomic::Ordering};

pub use grants::Grants;
pub use open_request::OpenRequest;
pub use request::{Demonstrated, PermissionRequest};
use tabwright_browser::Fault;
use tabwright_policy::{Access, Site, Verdict};
use tabwright_protocol::{
    ErrorCode,
    question::{Choice, Decision},
};
use tabwright_store::{ConfigFile, StoreError};
use tokio::sync::watch;

use crate::{agents::Agent, audit::AuditLog, ids::TabId, names::MCP_CLIENT, settings::Settings};

const MAX_REQUESTS_PER_AGENT: usize = 8;
const MAX_REQUESTS: usize = 50;

#[derive(Debug, thiserror::Error)]
#[error("Too many requests are waiting for the person already. Ask them to answer those in the Tabwright popup.")]
pub struct TooManyRequests;

impl Fault for TooManyRequests {
    fn code(&self) -> ErrorCode {
        ErrorCode::NeedsPermission
    }
}

/// Where an answer came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecisionSource {
    Extension,
    McpClient,
}

/// The requests that are waiting for the person. A request outlives the call that made it, so a late answer counts.
pub struct Requests {
    config: Arc<ConfigFile>,
    settings: Arc<Settings>,
    grants: Arc<Grants>,
    audit: Arc<AuditLog>,
    open: watch::Sender<Vec<Arc<OpenRequest>>>,
}

impl Requests {
    pub(crate) fn new(
        config: &Arc<ConfigFile>,
        settings: &Arc<Settings>,
        grants: &Arc<Grants>,
        audit: &Arc<AuditLog>,
    ) -> Self {
        let (config, settings, grants, audit) = (config.clone(), settings.clone(), grants.clone(), audit.clone());
        Self { config, settings, grants, audit, open: watch::Sender::default() }
    }

    /// Opens a request. If the agent has already asked for the same thing, returns that request instead.
    pub fn ask(&self, agent: &Agent, permission: PermissionRequest) -> Result<Arc<OpenRequest>, TooManyRequests> {
        let new = Arc::new(OpenRequest::new(agent, permission, &self.config.current_or_closed().sensitive));
        let is_duplicate = |request: &OpenRequest| request.permission.is_equivalent(&new.permission);
        let mut result = Err(TooManyRequests);
        self.open.send_if_modified(|requests| {
            let own = || requests.iter().filter(|request| request.agent_id == new.agent_id && !request.is_orphan());
            if let Some(existing) = own().find(|request| is_duplicate(request)) {
                result = Ok(existing.clone());
                return false;
            }
            let agent_has_room = own().count() < MAX_REQUESTS_PER_AGENT;
            let is_full = requests.len() >= MAX_REQUESTS;
            // Requests from agents that have left make room for those of connected agents.
            requests.retain(|request| !(request.is_orphan() && (is_full || is_duplicate(request))));
            if agent_has_room && requests.len() < MAX_REQUESTS {
                requests.push(new.clone());
                result = Ok(new.clone());
            }
            true
        });
        result
    }

    pub fn all(&self) -> Vec<Arc<OpenRequest>> {
        self.open.borrow().clone()
    }

    pub fn subscribe(&self) -> watch::Receiver<Vec<Arc<OpenRequest>>> {
        self.open.subscribe()
    }

    fn by_id(&self, id: &str) -> Option<Arc<OpenRequest>> {
        self.open.borrow().iter().find(|request| request.id == id).cloned()
    }

    /// Notes whether the agent's MCP client is showing a form for the request.
    pub fn set_form_open(&self, id: &str, is_open: bool) {
        self.by_id(id).inspect(|request| _ = request.is_form_open.send_replace(is_open));
    }

    /// Whether an agent has asked the person for help in this tab, and the person has not yet handed it back.
    pub fn is_waiting_for_help(&self, tab: TabId) -> bool {
        let mut requests = self.all().into_iter();
        requests.any(|request| matches!(request.permission, PermissionRequest::Help { tab: asked, .. } if asked == tab))
    }

    /// Applies an answer. It is ignored if the request is already closed, or did not offer that choice.
    pub fn decide(&self, Decision { question, choice }: Decision, source: DecisionSource) -> Result<(), StoreError> {
        let Some(request) = self.by_id(&question).filter(|request| request.choices().contains(&choice)) else {
            return Ok(());
        };
        let OpenRequest { agent_id, permission, title, .. } = &*request;
        if (choice, source) == (Choice::Decline, DecisionSource::McpClient) {
            let detail = format!("the client of {} declined its form: {title}", request.agent_label);
            self.audit.record_decision_by(MCP_CLIENT, agent_id, &permission.site_list(), detail);
            request.declined_in_client.notify_waiters();
            return Ok(());
        }
        match choice {
            Choice::Session => permission.sites().into_iter().for_each(|site| self.grants.grant_site(agent_id, site)),
            Choice::Always => self.set_rules(&request, Access::Allow, source)?,
            Choice::ReadOnly => self.set_rules(&request, Access::ReadOnly, source)?,
            Choice::Never => self.set_rules(&request, Access::Deny, source)?,
            Choice::Once => self.grants.approve_once(agent_id, permission.clone()),
            Choice::HandBack | Choice::Record | Choice::Decline => {}
        }
        let source = if source == DecisionSource::Extension { "the extension" } else { "the MCP client" };
        let detail = format!("{}, in {source}: {title}", choice.label());
        self.audit.record_decision(agent_id, &permission.site_list(), detail);
        self.close_where(Some(choice), |other| other.id == request.id);
        self.close_covered();
        Ok(())
    }

    fn set_rules(&self, request: &OpenRequest, access: Access, source: DecisionSource) -> Result<(), StoreError> {
        let set_rule = |site: Site| self.config.set_rule(&request.rule_set, &site.into(), access.into());
        let set_all = || request.permission.sites().into_iter().try_for_each(set_rule);
        // Only an answer in the extension is certain to come from the person. A rule from an MCP client is therefore
        // written like any outside edit, of which the person is notified.
        if source == DecisionSource::Extension { self.settings.edit(set_all) } else { set_all() }
    }

    /// Closes the requests for sites that a rule or a session grant now covers.
    pub fn close_covered(&self) {
        if self.open.borrow().is_empty() {
            return;
        }
        let Ok(config) = self.config.current() else { return };
        self.close_where(None, |OpenRequest { permission, agent_id, rule_set, .. }| {
            let PermissionRequest::Sites(hosts) = permission else { return false };
            hosts.iter().all(|host| self.grants.verdict_for(agent_id, rule_set, &config, host) != Verdict::Ask)
        });
    }

    pub fn withdraw(&self, request: &OpenRequest) {
        self.close_where(None, |other| other.id == request.id);
    }

    pub(crate) fn withdraw_for_agent(&self, agent: &Agent) {
        self.close_where(None, |request| request.agent_id == agent.identity.id);
    }

    pub(crate) fn withdraw_for_tab(&self, tab: TabId) {
        self.close_where(None, |request| request.permission.tab() == Some(tab));
    }

    /// Closes the requests of an agent that has left, except those for sites, which can still be answered with a rule.
    pub(crate) fn end_session(&self, agent: &Agent) {
        let is_own = |request: &OpenRequest| request.agent_id == agent.identity.id;
        self.close_where(None, |request| is_own(request) && !matches!(request.permission, PermissionRequest::Sites(_)));
        self.open.send_if_modified(|requests| {
            let own = requests.iter().filter(|request| is_own(request));
            own.inspect(|request| request.is_orphan.store(true, Ordering::Relaxed)).count() > 0
        });
    }

    fn close_where(&self, choice: Option<Choice>, predicate: impl Fn(&OpenRequest) -> bool) {
        self.open.send_if_modified(|requests| {
            let closed = requests.extract_if(.., |request| predicate(request));
            closed.inspect(|request| _ = request.outcome.send_replace(Some(choice))).count() > 0
        });
    }
}
