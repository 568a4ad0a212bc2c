//! A call's turn in a tab.

use std::{sync::Arc, time::Duration};

use tabwright_browser::{BrowserError, Result, Tab};
use tokio_util::task::AbortOnDropHandle;

use crate::{Agent, State, TabHandle, TabId, schedule::Ticket};

/// A call that takes longer is waiting, for a slow server or for the person, and must not hold up other tabs.
const LONGEST_SLOT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Acts,
}

/// A place in the schedule, given up when dropped, so that a cancelled call never runs later.
struct Place(Arc<State>, Ticket);

impl Drop for Place {
    fn drop(&mut self) {
        self.0.schedule.lock().withdraw(self.1);
    }
}

/// The right to run one call in one tab. Take one at a time.
pub struct Turn {
    place: Place,
    agent: Arc<Agent>,
    tab: TabId,
    _slot_timer: AbortOnDropHandle<()>,
}

impl Drop for Turn {
    fn drop(&mut self) {
        let (state, agent, tab) = (self.place.0.clone(), self.agent.clone(), self.tab);
        state.holds.renew(&agent, tab);
        if let (Some(_), Ok(runtime)) = (agent.name_of(tab), tokio::runtime::Handle::try_current()) {
            // Finding a named tab notes where the call has left it.
            runtime.spawn(async move { drop(state.find_tab(&agent, tab).await) });
        }
    }
}

impl State {
    /// Waits until the calls ahead in this tab are done and a slot is free.
    pub async fn take_turn(self: &Arc<Self>, agent: &Arc<Agent>, handle: &TabHandle, effect: Effect) -> Result<Turn> {
        let tab = handle.id;
        if effect == Effect::Acts {
            self.check_hold(agent, tab)?;
        }
        let limits = &self.config.current_or_closed().limits;
        let (ticket, started) = self.schedule.lock().submit(agent.number, tab, limits)?;
        let place = Place(self.clone(), ticket);
        if effect == Effect::Acts {
            self.holds.take(agent, tab);
        }
        agent.used.lock().insert(tab, Arc::downgrade(&handle.tab()));
        self.works_in(agent, handle);

        tokio::select! {
            biased;
            () = handle.browser.disconnected() => return Err(BrowserError::Disconnected.into()),
            started = started => started.map_err(|_| BrowserError::TabClosed)?,
        }
        let state = self.clone();
        let slot_timer = tokio::spawn(async move {
            tokio::time::sleep(LONGEST_SLOT).await;
            state.step_aside(tab);
        });
        Ok(Turn { place, agent: agent.clone(), tab, _slot_timer: AbortOnDropHandle::new(slot_timer) })
    }

    /// For a call that is about to wait: it keeps its tab, and no longer counts against the concurrency limit.
    pub fn step_aside(&self, tab: TabId) {
        self.schedule.lock().step_aside(tab);
    }

    /// Takes the debugger off a tab that `leaver` has let go of, unless another agent uses it.
    pub(crate) async fn detach_if_unused(self: &Arc<Self>, leaver: &Agent, id: TabId, tab: Arc<Tab>) {
        tab.stop_watching_for(&leaver.identity.id);
        let is_used = || self.agents().iter().any(|agent| agent.used.lock().contains_key(&id));
        if is_used() {
            return;
        }
        let (ticket, started) = self.schedule.lock().enqueue(leaver.number, id, false);
        let _place = Place(self.clone(), ticket);
        if started.await.is_ok() && !is_used() {
            tab.detach().await;
        }
    }
}
