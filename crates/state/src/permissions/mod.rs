//! Requests that wait for the person. They outlive the calls that made them, so that a late answer still counts.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use tabwright_browser::Fault;
use tabwright_policy::{Access, RuleSet, Verdict};
use tabwright_protocol::{
    ErrorCode,
    handshake::Token,
    question::{Choice, Decision, Question},
};
use tabwright_store::{Config, StoreError};
use tokio::sync::{Notify, watch};

use super::{Wish, record::MCP_CLIENT};
use crate::{Agent, State, TabId};

const MAX_PER_AGENT: usize = 8;
const MAX_REQUESTS: usize = 50;
/// About as much of a notification's title as a desktop shows before it cuts the rest.
const MAX_UNCUT_TITLE_CHARS: usize = 44;

#[derive(Debug, thiserror::Error)]
#[error("Too many requests are waiting for the person already. Ask them to answer those in the Tabwright popup.")]
pub struct TooManyRequests;

impl Fault for TooManyRequests {
    fn code(&self) -> ErrorCode {
        ErrorCode::NeedsPermission
    }
}

/// Where the person gave an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Via {
    Extension,
    Client,
}

pub struct Request {
    pub id: String,
    pub wish: Wish,
    pub title: String,
    pub detail: String,
    agent_id: String,
    agent_label: String,
    names_sensitive_site: bool,
    rule_set: RuleSet,
    /// Its agent has left. The person can still make a rule, for the next one.
    is_orphan: AtomicBool,
    /// Set when the request ends, to the person's choice if they made one.
    ended: watch::Sender<Option<Option<Choice>>>,
    declined_in_client: Notify,
    is_form_open: watch::Sender<bool>,
}

impl Request {
    pub fn choices(&self) -> Vec<Choice> {
        let applies = |choice: &Choice| *choice != Choice::Session || !self.is_orphan();
        self.wish.choices().iter().copied().filter(applies).collect()
    }

    pub fn question(&self) -> Question {
        Question { id: self.id.clone(), message: format!("{}. {}", self.title, self.detail), choices: self.choices() }
    }

    /// `None` if it ended some other way, as when a rule came to cover it.
    pub async fn answer(&self) -> Option<Choice> {
        self.ended.subscribe().wait_for(Option::is_some).await.ok()?.flatten()
    }

    /// The request stays open after this, since some clients decline every form without showing it.
    pub async fn declined_in_client(&self) {
        self.declined_in_client.notified().await;
    }

    /// Ends once the agent's MCP client shows no form for this.
    pub async fn form_closed(&self) {
        drop(self.is_form_open.subscribe().wait_for(|is_open| !is_open).await);
    }

    /// The answer that is safe to offer in a notification, which may cut its text short. Nothing is granted there
    /// unless the title alone says all that is being granted.
    pub fn quick_choice(&self) -> Option<Choice> {
        let is_plain = self.title.chars().count() <= MAX_UNCUT_TITLE_CHARS && !self.names_sensitive_site;
        match &self.wish {
            Wish::Sites(_) if is_plain && self.wish.sites().len() == 1 && !self.is_orphan() => Some(Choice::Session),
            Wish::Help { .. } => Some(Choice::HandBack),
            _ => None,
        }
    }

    pub fn is_orphan(&self) -> bool {
        self.is_orphan.load(Ordering::Relaxed)
    }

    fn is_for_sites(&self) -> bool {
        matches!(self.wish, Wish::Sites(_))
    }

    fn asks_for(&self, wish: &Wish) -> bool {
        self.wish == *wish
            || (self.is_for_sites() && matches!(wish, Wish::Sites(_)) && self.wish.sites() == wish.sites())
    }
}

impl State {
    /// Puts a wish before the person, unless it is there already.
    pub fn ask(&self, agent: &Agent, wish: Wish) -> Result<Arc<Request>, TooManyRequests> {
        let sensitive = &self.config.current_or_closed().sensitive;
        let new = Arc::new(Request {
            id: Token::random().to_hex(),
            title: wish.title(&agent.label()),
            detail: wish.detail(sensitive),
            names_sensitive_site: wish.sensitive_host(sensitive).is_some(),
            wish,
            agent_id: agent.identity.id.clone(),
            agent_label: agent.label(),
            rule_set: agent.rule_set(),
            is_orphan: AtomicBool::new(false),
            ended: watch::Sender::default(),
            declined_in_client: Notify::new(),
            is_form_open: watch::Sender::default(),
        });
        let mut outcome = Err(TooManyRequests);
        self.person.requests.send_if_modified(|requests| {
            let own = || requests.iter().filter(|request| request.agent_id == new.agent_id && !request.is_orphan());
            if let Some(same) = own().find(|request| request.asks_for(&new.wish)) {
                outcome = Ok(same.clone());
                return false;
            }
            let has_room = own().count() < MAX_PER_AGENT;
            let is_full = requests.len() >= MAX_REQUESTS;
            requests.retain(|request| !(request.is_orphan() && (is_full || request.asks_for(&new.wish))));
            if has_room && requests.len() < MAX_REQUESTS {
                requests.push(new.clone());
                outcome = Ok(new.clone());
            }
            true
        });
        outcome
    }

    pub fn watch_requests(&self) -> watch::Receiver<Vec<Arc<Request>>> {
        self.person.requests.subscribe()
    }

    pub fn note_form(&self, question: &str, is_open: bool) {
        if let Some(request) = self.person.requests.borrow().iter().find(|request| request.id == question) {
            request.is_form_open.send_replace(is_open);
        }
    }

    /// Whether an agent has handed this tab to the person, and not got it back.
    pub fn is_with_person(&self, tab: TabId) -> bool {
        let is_help = |request: &Arc<Request>| matches!(request.wish, Wish::Help { tab: given, .. } if given == tab);
        self.person.requests.borrow().iter().any(is_help)
    }

    /// A decision on a request that has ended, or that it did not offer, changes nothing.
    pub fn decide(&self, Decision { question, choice }: Decision, via: Via) -> Result<(), StoreError> {
        let is_answered = |request: &&Arc<Request>| request.id == question && request.choices().contains(&choice);
        let Some(request) = self.person.requests.borrow().iter().find(is_answered).cloned() else { return Ok(()) };
        if (choice, via) == (Choice::Decline, Via::Client) {
            let detail = format!("the client of {} declined its form: {}", request.agent_label, request.title);
            self.record_decision_by(MCP_CLIENT, &request.agent_id, &request.wish.place(), detail);
            request.declined_in_client.notify_waiters();
            return Ok(());
        }
        let sites = request.wish.sites();
        let make_rules = |access: Access| {
            let set = || {
                sites
                    .iter()
                    .try_for_each(|site| self.config.set_rule(&request.rule_set, &site.clone().into(), access.into()))
            };
            // Only the extension is known to be the person, so a rule from elsewhere is announced there.
            if via == Via::Extension { self.edit_settings(set) } else { set() }
        };
        match choice {
            Choice::Session => sites.iter().for_each(|site| self.grant_for_session(&request.agent_id, site.clone())),
            Choice::Always => make_rules(Access::Allow)?,
            Choice::ReadOnly => make_rules(Access::ReadOnly)?,
            Choice::Never => make_rules(Access::Deny)?,
            Choice::Once => self.approve_once(&request.agent_id, request.wish.clone()),
            Choice::HandBack | Choice::Decline => {}
        }
        let source = if via == Via::Extension { "the extension" } else { "the MCP client" };
        self.record_decision(
            &request.agent_id,
            &request.wish.place(),
            format!("{}, in {source}: {}", choice.label(), request.title),
        );
        self.end_requests(Some(choice), |other| other.id == request.id);
        self.end_settled_requests();
        Ok(())
    }

    pub fn withdraw(&self, request: &Request) {
        self.end_requests(None, |other| other.id == request.id);
    }

    /// Ends the requests for sites that no longer need an answer.
    pub fn end_settled_requests(&self) {
        if self.person.requests.borrow().is_empty() {
            return;
        }
        let Ok(config) = self.config.current() else { return };
        self.end_requests(None, |request| self.is_settled(request, &config));
    }

    fn is_settled(&self, request: &Request, config: &Config) -> bool {
        let Wish::Sites(hosts) = &request.wish else { return false };
        hosts.iter().all(|host| {
            config.decide(&request.rule_set, host) != Verdict::Ask
                || self.has_session_grant(&request.agent_id, &host.site_to_grant())
        })
    }

    pub(super) fn withdraw_requests_of(&self, agent: &Agent) {
        self.end_requests(None, |request| request.agent_id == agent.identity.id);
    }

    pub(super) fn withdraw_requests_in(&self, tab: TabId) {
        self.end_requests(None, |request| request.wish.tab() == Some(tab));
    }

    pub(super) fn orphan_requests(&self, agent: &Agent) {
        let is_own = |request: &Request| request.agent_id == agent.identity.id;
        self.end_requests(None, |request| is_own(request) && !request.is_for_sites());
        self.person.requests.send_if_modified(|requests| {
            let own = requests.iter().filter(|request| is_own(request));
            own.inspect(|request| request.is_orphan.store(true, Ordering::Relaxed)).count() > 0
        });
    }

    fn end_requests(&self, choice: Option<Choice>, ends: impl Fn(&Request) -> bool) {
        self.person.requests.send_if_modified(|requests| {
            let ended = requests.extract_if(.., |request| ends(request));
            ended.inspect(|request| _ = request.ended.send_replace(Some(choice))).count() > 0
        });
    }
}
