//! Putting a question to the person, and waiting a while for the answer.

use std::{
    collections::BTreeSet,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use tabwright_browser::{Document, Failure, Result};
use tabwright_policy::{Consequence, Host};
use tabwright_protocol::question::{Asking, Choice, Question};
use tabwright_state::{TabId, Wish};

use super::{CallGate, Refusal};

/// After this the agent is told to fetch the person. The request stays open.
const PATIENCE: Duration = Duration::from_secs(20);
/// A page can hold any number of frames, and nobody reads a longer list before agreeing to it.
const MAX_SITES_AT_ONCE: usize = 8;

/// An MCP client's own way to the person.
#[derive(Clone)]
pub struct Asker {
    pub asking: Asking,
    pub ask: Arc<dyn Fn(Question) + Send + Sync>,
}

enum Answer {
    /// The person agreed or made a rule, or the question no longer arises.
    Settled,
    Declined,
    Outstanding,
}

impl CallGate {
    /// Succeeds if the agent may read all of these, asking together for those that no rule covers.
    pub(super) async fn obtain(&self, urls: &[&str]) -> Result<()> {
        if let [url] = urls {
            (*url).clone_into(&mut self.trail.lock().url);
        }
        let mut ungranted = BTreeSet::new();
        for url in urls {
            match self.grant(url) {
                Err(Refusal::Ungranted(host)) => drop(ungranted.insert(host)),
                Err(refusal) if urls.len() == 1 => return Err(refusal.into()),
                _ => {}
            }
        }
        if !ungranted.is_empty() {
            let wish = Wish::Sites(ungranted.into_iter().take(MAX_SITES_AT_ONCE).collect());
            match self.ask(wish.clone(), !self.has_acted()).await? {
                Answer::Settled => {}
                Answer::Declined => return Err(Refusal::Declined(wish.place()).into()),
                Answer::Outstanding => return Err(Refusal::Unanswered(wish.place()).into()),
            }
        }
        Ok(urls.iter().try_for_each(|url| self.grant(url).map(drop))?)
    }

    /// Succeeds once the person has agreed to this one deed. `deed` completes "wants to".
    pub(crate) async fn confirm(
        &self,
        tab: TabId,
        document: &Document,
        consequence: Consequence,
        deed: String,
    ) -> Result<()> {
        let wish = Wish::Confirmation { tab, url: document.site.to_string(), deed, consequence };
        if self.state.take_approval(&self.agent, &wish) {
            return Ok(());
        }
        match self.ask(wish.clone(), !self.has_sent_input.load(Ordering::Relaxed)).await? {
            Answer::Settled if self.state.take_approval(&self.agent, &wish) => Ok(()),
            Answer::Declined => Err(Refusal::ConfirmationDeclined(consequence).into()),
            Answer::Settled | Answer::Outstanding => Err(Refusal::Unconfirmed(consequence).into()),
        }
    }

    /// `can_be_repeated`: running the whole call again would do nothing twice.
    async fn ask(&self, wish: Wish, can_be_repeated: bool) -> Result<Answer> {
        // With no browser there is no popup to answer in, and that is the thing to say.
        self.state.profiles_for(&self.agent).await?;
        let request = self.state.ask(&self.agent, wish)?;
        match &self.asker {
            Some(Asker { asking: Asking::Meanwhile, ask }) => ask(request.question()),
            Some(Asker { asking: Asking::ByRepeating, ask }) if can_be_repeated => {
                ask(request.question());
                return Ok(Answer::Outstanding);
            }
            _ => {}
        }
        self.turn.lock().inspect(|&tab| self.state.step_aside(tab));
        let answer = tokio::time::timeout(PATIENCE, request.answer()).await;
        *self.snapshot.lock() = None;
        Ok(match answer {
            Ok(Some(Choice::Decline)) => Answer::Declined,
            Ok(_) => Answer::Settled,
            Err(_) => Answer::Outstanding,
        })
    }

    /// A call that ran into an ungranted site midway cannot go on, but leaves a request for it.
    pub(crate) fn with_request(&self, failure: Failure) -> Failure {
        let Some(Refusal::Ungranted(host)) = failure.downcast_ref() else { return failure };
        self.leave_request(host.clone()).unwrap_or_else(|failure| failure)
    }

    fn leave_request(&self, host: Host) -> Result<Failure> {
        let request = self.state.ask(&self.agent, Wish::Sites([host].into()))?;
        if let Some(asker) = self.asker.as_ref().filter(|asker| asker.asking == Asking::Meanwhile || !self.has_acted())
        {
            (asker.ask)(request.question());
        }
        Ok(Refusal::Unanswered(request.wish.place()).into())
    }
}
