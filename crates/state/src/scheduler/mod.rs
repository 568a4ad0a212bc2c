//! Decides which call runs next. Calls in one tab run in order, calls in different tabs run concurrently up to a
//! limited number of slots, and the slots are shared fairly between agents.

mod queue;

use std::sync::Arc;

use parking_lot::Mutex;
use queue::{AgentNumber, Queue, Ticket};
use tabwright_protocol::status::QueueStatus;
use tabwright_store::Limits;
use tokio::sync::oneshot;

use crate::{error::StateError, ids::TabId};

#[derive(Default, Clone)]
pub struct Scheduler(Arc<Mutex<Queue>>);

/// A call's place in the queue, while it waits and while it runs. Dropping it removes the call, so that a cancelled
/// call never runs later.
pub(crate) struct Reservation {
    scheduler: Scheduler,
    ticket: Ticket,
    started: oneshot::Receiver<()>,
}

impl Reservation {
    /// Waits until the call may run. Returns false if its tab closed first.
    pub async fn wait(&mut self) -> bool {
        (&mut self.started).await.is_ok()
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.scheduler.0.lock().remove(self.ticket);
    }
}

impl Scheduler {
    /// Queues a call, or refuses it if it would have to wait in a full queue.
    pub(crate) fn submit(&self, agent: AgentNumber, tab: TabId, limits: &Limits) -> Result<Reservation, StateError> {
        let (ticket, started) = self.0.lock().submit(agent, tab, limits)?;
        Ok(Reservation { scheduler: self.clone(), ticket, started })
    }

    /// Queues cleanup work, which waits only for the earlier calls in its tab. It needs no slot and is never refused.
    pub(crate) fn submit_cleanup(&self, agent: AgentNumber, tab: TabId) -> Reservation {
        let (ticket, started) = self.0.lock().enqueue(agent, tab, false);
        Reservation { scheduler: self.clone(), ticket, started }
    }

    /// Stops counting the tab's running call against the concurrency limit, because it is about to wait for a long
    /// time. Other calls in that tab still wait for it.
    pub fn release_slot(&self, tab: TabId) {
        self.0.lock().release_slot(tab);
    }

    pub(crate) fn cancel_waiting(&self, tab: TabId) {
        self.0.lock().cancel_waiting(tab);
    }

    pub(crate) fn forget_agent(&self, agent: AgentNumber) {
        self.0.lock().forget_agent(agent);
    }

    pub(crate) fn has_call(&self, agent: AgentNumber, tab: TabId) -> bool {
        self.0.lock().has_call(agent, tab)
    }

    pub(crate) fn running_and_waiting(&self, agent: AgentNumber) -> (usize, usize) {
        self.0.lock().running_and_waiting(agent)
    }

    pub(crate) fn status(&self, limits: &Limits) -> QueueStatus {
        self.0.lock().status(limits)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    /// Submits calls to these tabs, with room for only one to run.
    fn submit<const N: usize>(scheduler: &Scheduler, tabs: [i64; N]) -> [Reservation; N] {
        let limits = Limits { concurrent_calls: 1, ..Limits::default() };
        tabs.map(|tab| scheduler.submit(1, TabId(tab), &limits).unwrap())
    }

    /// `None` while the call is still waiting.
    fn poll(call: &mut Reservation) -> Option<bool> {
        call.wait().now_or_never()
    }

    #[test]
    fn calls_in_a_tab_run_in_order_and_a_cancelled_one_is_skipped() {
        let scheduler = Scheduler::default();
        let [mut first, cancelled, mut third, mut fourth] = submit(&scheduler, [1; 4]);
        drop(cancelled);
        assert_eq!([&mut first, &mut third, &mut fourth].map(poll), [Some(true), None, None]);
        drop(first);
        assert_eq!([&mut third, &mut fourth].map(poll), [Some(true), None]);
    }

    #[test]
    fn a_call_that_releases_its_slot_unblocks_other_tabs_but_not_its_own() {
        let scheduler = Scheduler::default();
        let [_running, mut same_tab, mut other_tab] = submit(&scheduler, [1, 1, 2]);
        assert_eq!(poll(&mut other_tab), None);
        scheduler.release_slot(TabId(1));
        assert_eq!([&mut same_tab, &mut other_tab].map(poll), [None, Some(true)]);
    }

    #[test]
    fn closing_a_tab_fails_only_the_calls_that_wait_for_it() {
        let scheduler = Scheduler::default();
        let [mut running, mut same_tab, mut other_tab] = submit(&scheduler, [1, 1, 2]);
        scheduler.cancel_waiting(TabId(1));
        assert_eq!([&mut running, &mut same_tab, &mut other_tab].map(poll), [Some(true), Some(false), None]);
    }

    #[test]
    fn cleanup_waits_for_its_tab_but_needs_no_slot() {
        let scheduler = Scheduler::default();
        let [running] = submit(&scheduler, [1]);
        let [mut busy_tab, mut free_tab] = [1, 2].map(|tab| scheduler.submit_cleanup(1, TabId(tab)));
        assert_eq!([&mut busy_tab, &mut free_tab].map(poll), [None, Some(true)]);
        drop(running);
        assert_eq!(poll(&mut busy_tab), Some(true));
    }
}
