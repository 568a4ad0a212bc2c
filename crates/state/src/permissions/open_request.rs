use std::sync::atomic::{AtomicBool, Ordering};

use tabwright_policy::{RuleSet, SensitiveSites};
use tabwright_protocol::{
    handshake::Token,
    question::{Choice, Question},
};
use tokio::sync::{Notify, watch};

use super::request::{Demonstrated, PermissionRequest};
use crate::agents::Agent;

/// Roughly how much of a notification's title a desktop shows before it truncates the rest.
const MAX_NOTIFICATION_TITLE_CHARS: usize = 44;

/// A permission request that has been shown to the person and is waiting for their answer.
pub struct OpenRequest {
    pub id: String,
    pub permission: PermissionRequest,
    pub title: String,
    pub detail: String,
    pub(super) agent_id: String,
    pub(super) agent_label: String,
    pub(super) rule_set: RuleSet,
    has_sensitive_site: bool,
    pub(super) is_orphan: AtomicBool,
    /// `Some` once the request is closed. The inner value is the person's choice, if they made one.
    pub(super) outcome: watch::Sender<Option<Option<Choice>>>,
    pub(super) declined_in_client: Notify,
    pub(super) is_form_open: watch::Sender<bool>,
    demonstrated: watch::Sender<Option<Demonstrated>>,
}

impl OpenRequest {
    pub(super) fn new(agent: &Agent, permission: PermissionRequest, sensitive: &SensitiveSites) -> Self {
        Self {
            id: Token::random().to_hex(),
            title: permission.title(&agent.label()),
            detail: permission.detail(sensitive),
            has_sensitive_site: permission.sensitive_host(sensitive).is_some(),
            permission,
            agent_id: agent.identity.id.clone(),
            agent_label: agent.label(),
            rule_set: agent.rule_set(),
            is_orphan: AtomicBool::new(false),
            outcome: watch::Sender::default(),
            declined_in_client: Notify::new(),
            is_form_open: watch::Sender::default(),
            demonstrated: watch::Sender::default(),
        }
    }

    pub fn agent_id(&self) -> &str {
        &self.agent_id
    }

    pub fn agent_label(&self) -> &str {
        &self.agent_label
    }

    /// Tells the agent what came of the demonstration that it asked for.
    pub fn report(&self, result: Demonstrated) {
        self.demonstrated.send_replace(Some(result));
    }

    pub async fn demonstrated(&self) -> Demonstrated {
        let reported = self.demonstrated.subscribe().wait_for(Option::is_some).await.ok().and_then(|it| it.clone());
        reported.unwrap_or(Demonstrated::Discarded)
    }

    /// Whether the agent's call is still waiting for `report`.
    pub fn awaits_report(&self) -> bool {
        self.demonstrated.receiver_count() > 0
    }

    pub fn choices(&self) -> Vec<Choice> {
        let applies = |choice: &Choice| *choice != Choice::Session || !self.is_orphan();
        self.permission.choices().iter().copied().filter(applies).collect()
    }

    /// The one choice that is safe to offer in a desktop notification. A notification may truncate its text, so it
    /// can grant access only if the title alone says everything that is being granted.
    pub fn quick_choice(&self) -> Option<Choice> {
        let title_says_all = self.title.chars().count() <= MAX_NOTIFICATION_TITLE_CHARS
            && !self.has_sensitive_site
            && self.permission.sites().len() == 1;
        match &self.permission {
            PermissionRequest::Sites(_) if title_says_all && !self.is_orphan() => Some(Choice::Session),
            PermissionRequest::Help { .. } => Some(Choice::HandBack),
            _ => None,
        }
    }

    pub fn question(&self) -> Question {
        Question { id: self.id.clone(), message: format!("{}. {}", self.title, self.detail), choices: self.choices() }
    }

    /// Whether the agent that asked has left. The person can still answer with a rule, which applies to later agents.
    pub fn is_orphan(&self) -> bool {
        self.is_orphan.load(Ordering::Relaxed)
    }

    /// Waits for the person's choice. `None` if the request closes without one, for example because a rule covers it.
    pub async fn answer(&self) -> Option<Choice> {
        self.outcome.subscribe().wait_for(Option::is_some).await.ok()?.flatten()
    }

    /// Waits until the MCP client declines the form. The request then stays open, because some clients decline every
    /// form without showing it.
    pub async fn declined_in_client(&self) {
        self.declined_in_client.notified().await;
    }

    /// Waits until the agent's MCP client is not showing a form for this request.
    pub async fn form_closed(&self) {
        drop(self.is_form_open.subscribe().wait_for(|is_open| !is_open).await);
    }
}
