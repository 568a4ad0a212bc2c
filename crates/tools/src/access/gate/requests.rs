//! Asking the person for a site or a confirmation, and waiting a limited time for the answer.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use tabwright_browser::{Failure, Result, error::PartialFailure};
use tabwright_protocol::question::{Choice, ElicitationMode, Question};
use tabwright_state::{Effect, PermissionRequest, TabId};
use url::Url;

use super::{Refusal, SiteGate};
use crate::access::confirmations::Confirmation;

/// After this the call fails, and tells the agent to ask the person. The request stays open.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(20);
/// How much longer a call waits while the MCP client is still showing its form.
const FORM_TIMEOUT: Duration = Duration::from_mins(5);
/// A page can have any number of frames, and nobody would read a longer list before agreeing to it.
const MAX_SITES_PER_REQUEST: usize = 8;

/// Shows a question to the person through the MCP client's elicitation form.
#[derive(Clone)]
pub struct Elicitor {
    pub mode: ElicitationMode,
    pub ask: Arc<dyn Fn(Question) + Send + Sync>,
}

enum Answer {
    /// The person agreed or made a rule, or the request became unnecessary. The caller must check the result.
    Resolved,
    Declined,
    /// Declined in the MCP client, which does not say whether it showed the form to the person.
    DeclinedInClient,
    Unanswered,
}

impl SiteGate {
    /// Succeeds if the agent may have `effect` on the page at `url`. If no rule covers the site, the person is asked.
    pub async fn require_grant(&self, url: &str, effect: Effect) -> Result<()> {
        self.request_grant(url, &[]).await?;
        if effect == Effect::Acts {
            self.is_acting.store(true, Ordering::Relaxed);
            self.check_may_act(url)?;
        }
        Ok(())
    }

    /// Succeeds if the agent may read `needed`. If the person must be asked, the same request also names those of
    /// `others` that no rule covers.
    pub(super) async fn request_grant(&self, needed: &str, others: &[Url]) -> Result<()> {
        needed.clone_into(&mut self.audit_info.lock().url);
        let host = match self.grant(needed) {
            Err(Refusal::Ungranted(host)) => host,
            decided => return Ok(decided.map(drop)?),
        };
        let config = self.config().map_err(Refusal::from)?;
        // Sensitive sites are left out, or a page could get a bank granted by framing it beside something harmless.
        let others = others.iter().filter_map(|other| match self.grant(other.as_str()) {
            Err(Refusal::Ungranted(host)) if config.sensitive.category_of(&host).is_none() => Some(host),
            _ => None,
        });
        let request =
            PermissionRequest::Sites(std::iter::once(host).chain(others).take(MAX_SITES_PER_REQUEST).collect());
        match self.ask(request.clone(), !self.has_acted()).await? {
            Answer::Resolved => Ok(self.grant(needed).map(drop)?),
            Answer::Declined => Err(Refusal::Declined(request.site_list()).into()),
            Answer::DeclinedInClient => Err(Refusal::DeclinedInClient(format!("use {}", request.site_list())).into()),
            Answer::Unanswered => Err(Refusal::Unanswered(request.site_list()).into()),
        }
    }

    /// Succeeds once the person has agreed to this one action.
    pub async fn confirm(&self, tab: TabId, site: &Url, confirmation: Confirmation, can_repeat: bool) -> Result<()> {
        let Confirmation { consequence, action } = confirmation;
        let request = PermissionRequest::Confirmation { tab, url: site.to_string(), action, consequence };
        if !self.state.grants.take_approval(&self.agent, &request) {
            match self.ask(request.clone(), can_repeat).await? {
                Answer::Resolved if self.state.grants.take_approval(&self.agent, &request) => {}
                Answer::Declined => return Err(Refusal::ConfirmationDeclined(consequence).into()),
                Answer::DeclinedInClient => return Err(Refusal::DeclinedInClient(consequence.to_string()).into()),
                Answer::Resolved | Answer::Unanswered => return Err(Refusal::Unconfirmed(consequence).into()),
            }
        }
        self.is_confirmed.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// `can_repeat` says that running the whole call again would do nothing twice.
    async fn ask(&self, request: PermissionRequest, can_repeat: bool) -> Result<Answer> {
        // Without a browser there is no popup to answer in, so the missing browser is the error to report.
        self.state.profiles.usable_by(&self.agent.identity).await?;
        let pending = self.state.requests.ask(&self.agent, request)?;
        match &self.elicitor {
            Some(Elicitor { mode: ElicitationMode::DuringCall, ask }) => ask(pending.question()),
            Some(Elicitor { mode: ElicitationMode::ByRepeating, ask }) if can_repeat => {
                ask(pending.question());
                return Ok(Answer::Unanswered);
            }
            _ => {}
        }
        self.release_slot();
        let timed_out = async {
            tokio::time::sleep(ANSWER_TIMEOUT).await;
            drop(tokio::time::timeout(FORM_TIMEOUT, pending.form_closed()).await);
        };
        let answer = tokio::select! {
            biased;
            choice = pending.answer() => if choice == Some(Choice::Decline) { Answer::Declined } else { Answer::Resolved },
            () = pending.declined_in_client() => Answer::DeclinedInClient,
            () = timed_out => Answer::Unanswered,
        };
        // The answer may have added a rule.
        *self.cached_config.lock() = None;
        Ok(answer)
    }

    /// If the call failed because it met an ungranted site midway, this leaves a request for that site, so that the
    /// person can grant it before the agent tries again.
    pub fn request_missing_site(&self, failure: Failure) -> Failure {
        let Some(Refusal::Ungranted(host)) = PartialFailure::root_cause(&failure).downcast_ref() else {
            return failure;
        };
        let pending = match self.state.requests.ask(&self.agent, PermissionRequest::Sites([host.clone()].into())) {
            Ok(pending) => pending,
            Err(too_many) => return too_many.into(),
        };
        let may_ask = |elicitor: &&Elicitor| elicitor.mode == ElicitationMode::DuringCall || !self.has_acted();
        self.elicitor.iter().filter(may_ask).for_each(|elicitor| (elicitor.ask)(pending.question()));
        failure
    }
}
