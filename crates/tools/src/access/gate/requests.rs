//! Putting a question to the person, and waiting a while for the answer.

use std::{
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use tabwright_browser::{Failure, Result, input::Partway};
use tabwright_policy::Consequence;
use tabwright_protocol::question::{Choice, ElicitationMode, Question};
use tabwright_state::Wish;
use url::Url;

use super::{CallGate, Refusal};

/// After this the agent is told to fetch the person. The request stays open.
const PATIENCE: Duration = Duration::from_secs(20);
/// How much longer a call waits while the MCP client still shows its form.
const FORM_TIMEOUT: Duration = Duration::from_mins(5);
/// A page can hold any number of frames, and nobody reads a longer list before agreeing to it.
const MAX_SITES_AT_ONCE: usize = 8;

/// An MCP client's own way to the person.
#[derive(Clone)]
pub struct Asker {
    pub asking: ElicitationMode,
    pub ask: Arc<dyn Fn(Question) + Send + Sync>,
}

enum Answer {
    /// The person agreed or made a rule, or the question no longer arises.
    Settled,
    Declined,
    /// By the person or by the client itself; there is no telling which.
    DeclinedInClient,
    Outstanding,
}

impl CallGate {
    /// Succeeds if the agent may read `needed`. If that takes a question, it covers the `others` that no rule does.
    pub(super) async fn obtain(&self, needed: &str, others: &[Url]) -> Result<()> {
        needed.clone_into(&mut self.trail.lock().url);
        let host = match self.grant(needed) {
            Err(Refusal::Ungranted(host)) => host,
            decided => return Ok(decided.map(drop)?),
        };
        let settings = self.settings().map_err(Refusal::from)?;
        // A page must not get a bank allowed by framing it beside something harmless.
        let others = others.iter().filter_map(|other| match self.grant(other.as_str()) {
            Err(Refusal::Ungranted(host)) if settings.sensitive.category_of(&host).is_none() => Some(host),
            _ => None,
        });
        let wish = Wish::Sites(std::iter::once(host).chain(others).take(MAX_SITES_AT_ONCE).collect());
        match self.ask(wish.clone(), !self.has_acted()).await? {
            Answer::Settled => Ok(self.grant(needed).map(drop)?),
            Answer::Declined => Err(Refusal::Declined(wish.place()).into()),
            Answer::DeclinedInClient => Err(Refusal::DeclinedInClient(format!("use {}", wish.place())).into()),
            Answer::Outstanding => Err(Refusal::Unanswered(wish.place()).into()),
        }
    }

    /// Succeeds once the person has agreed to this one deed.
    pub(crate) async fn confirm(&self, wish: Wish, consequence: Consequence, can_be_repeated: bool) -> Result<()> {
        if !self.state.take_approval(&self.agent, &wish) {
            match self.ask(wish.clone(), can_be_repeated).await? {
                Answer::Settled if self.state.take_approval(&self.agent, &wish) => {}
                Answer::Declined => return Err(Refusal::ConfirmationDeclined(consequence).into()),
                Answer::DeclinedInClient => return Err(Refusal::DeclinedInClient(consequence.to_string()).into()),
                Answer::Settled | Answer::Outstanding => return Err(Refusal::Unconfirmed(consequence).into()),
            }
        }
        self.is_confirmed.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// `can_be_repeated`: running the whole call again would do nothing twice.
    async fn ask(&self, wish: Wish, can_be_repeated: bool) -> Result<Answer> {
        // With no browser there is no popup to answer in, and that is the thing to say.
        self.state.profiles_for(&self.agent).await?;
        let request = self.state.ask(&self.agent, wish)?;
        match &self.asker {
            Some(Asker { asking: ElicitationMode::DuringCall, ask }) => ask(request.question()),
            Some(Asker { asking: ElicitationMode::ByRepeating, ask }) if can_be_repeated => {
                ask(request.question());
                return Ok(Answer::Outstanding);
            }
            _ => {}
        }
        self.turn.lock().inspect(|&tab| self.state.step_aside(tab));
        let give_up = async {
            tokio::time::sleep(PATIENCE).await;
            drop(tokio::time::timeout(FORM_TIMEOUT, request.form_closed()).await);
        };
        let answer = tokio::select! {
            biased;
            choice = request.answer() => if choice == Some(Choice::Decline) { Answer::Declined } else { Answer::Settled },
            () = request.declined_in_client() => Answer::DeclinedInClient,
            () = give_up => Answer::Outstanding,
        };
        *self.snapshot.lock() = None;
        Ok(answer)
    }

    /// A call that ran into an ungranted site midway cannot go on, but leaves a request for it.
    pub(crate) fn with_request(&self, failure: Failure) -> Failure {
        let Some(Refusal::Ungranted(host)) = Partway::cause_of(&failure).downcast_ref() else { return failure };
        let request = match self.state.ask(&self.agent, Wish::Sites([host.clone()].into())) {
            Ok(request) => request,
            Err(too_many) => return too_many.into(),
        };
        let may_ask = |asker: &&Asker| asker.asking == ElicitationMode::DuringCall || !self.has_acted();
        self.asker.iter().filter(may_ask).for_each(|asker| (asker.ask)(request.question()));
        failure
    }
}
