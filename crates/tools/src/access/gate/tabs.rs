//! What a call needs of the site that a tab shows before it may have the tab.

use std::sync::atomic::Ordering;

use tabwright_browser::Result;
use tabwright_policy::{Address, RuleSet};
use tabwright_state::{Effect, StateError, TabHandle};

use super::{CallGate, Refusal};

impl CallGate {
    /// To a caller that proves no secret, a tab of a site that it has not been granted does not exist.
    pub(crate) fn check_known(&self, tab: &TabHandle) -> Result<()> {
        let is_known =
            self.agent.rule_set() == RuleSet::Agents || self.agent.opened(tab.id) || self.may_list(&tab.info.url);
        if is_known { Ok(()) } else { Err(StateError::TabNotFound(tab.id).into()) }
    }

    /// Fails for a tab that no grant opens.
    pub(crate) fn approach(&self, tab: &TabHandle) -> Result<()> {
        self.check_known(tab)?;
        self.check_reachable(tab)
    }

    pub(crate) fn check_reachable(&self, tab: &TabHandle) -> Result<()> {
        let mut trail = self.trail.lock();
        trail.tab = Some(tab.id);
        trail.url.clone_from(&tab.info.url);
        Address::of(&tab.info.url).map_err(Refusal::from)?;
        if self.state.is_taken_over(tab.id) {
            return Err(Refusal::TakenOver.into());
        }
        if self.state.is_with_person(tab.id) { Err(Refusal::WithPerson.into()) } else { Ok(()) }
    }

    /// Why the call failed, if the person has taken over its tab.
    pub(crate) fn takeover(&self) -> Option<Refusal> {
        let tab = self.trail.lock().tab?;
        self.state
            .is_taken_over(tab)
            .then(|| if self.has_acted() { Refusal::TakenOverMidway } else { Refusal::TakenOver })
    }

    pub(crate) fn note_turn(&self, tab: &TabHandle) {
        *self.turn.lock() = Some(tab.id);
    }

    /// Succeeds if the agent may have that effect on the page at `url`, asking the person if no rule says.
    pub(crate) async fn admit(&self, url: &str, effect: Effect) -> Result<()> {
        self.obtain(url, &[]).await?;
        if effect == Effect::Acts {
            self.acts.store(true, Ordering::Relaxed);
            self.check_acting(url)?;
        }
        Ok(())
    }
}
