//! Whether a call may use a tab at all, whatever site the tab shows.

use tabwright_browser::Result;
use tabwright_policy::{Address, RuleSet};
use tabwright_state::{StateError, TabHandle, TabId};

use super::{Refusal, SiteGate};

impl SiteGate {
    /// Fails for a tab that no grant could open to this call.
    pub fn check_tab(&self, tab: &TabHandle) -> Result<()> {
        self.check_tab_is_visible(tab)?;
        self.check_tab_is_available(tab)
    }

    /// A caller that proves no secret is told that a tab does not exist, unless it opened it or its site is granted.
    pub fn check_tab_is_visible(&self, tab: &TabHandle) -> Result<()> {
        let is_visible =
            self.agent.rule_set() == RuleSet::Agents || self.agent.opened(tab.id) || self.may_list(&tab.info.url);
        if is_visible { Ok(()) } else { Err(StateError::TabNotFound(tab.id).into()) }
    }

    /// Fails for one of the browser's own pages, and for a tab that the person is using.
    pub fn check_tab_is_available(&self, tab: &TabHandle) -> Result<()> {
        let mut audit_info = self.audit_info.lock();
        audit_info.tab = Some(tab.id);
        audit_info.url.clone_from(&tab.info.url);
        Address::of(&tab.info.url).map_err(Refusal::from)?;
        if self.state.takeovers.contains(tab.id) {
            return Err(Refusal::TakenOver.into());
        }
        if self.state.requests.is_waiting_for_help(tab.id) { Err(Refusal::WithPerson.into()) } else { Ok(()) }
    }

    /// Whether the person has the tab to themselves. Not even its title or URL may be shown then.
    pub fn is_with_person(&self, tab: TabId) -> bool {
        self.state.takeovers.contains(tab) || self.state.requests.is_waiting_for_help(tab)
    }

    /// The error to report if the person has taken over the call's tab since the call began.
    pub fn takeover_refusal(&self) -> Option<Refusal> {
        let tab = self.audit_info.lock().tab?;
        self.state
            .takeovers
            .contains(tab)
            .then(|| if self.has_acted() { Refusal::TakenOverMidway } else { Refusal::TakenOver })
    }

    pub fn set_scheduled_tab(&self, tab: &TabHandle) {
        *self.scheduled_tab.lock() = Some(tab.id);
    }

    /// Call before a long wait. The call keeps its tab, but no longer counts against the limit on concurrent calls.
    pub fn release_slot(&self) {
        self.scheduled_tab.lock().inspect(|&tab| self.state.scheduler.release_slot(tab));
    }
}
