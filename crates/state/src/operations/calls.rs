//! What an agent holds while it makes calls, and how that is released when it has finished.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use tabwright_browser::{BrowserError, Result, Tab};
use tokio_util::task::AbortOnDropHandle;

use super::tabs;
use crate::{agents::Agent, ids::TabId, profiles::TabHandle, scheduler::Reservation, state::State};

/// A call that runs for longer is waiting, for a slow server or for the person, so its slot goes to another tab.
const SLOT_TIMEOUT: Duration = Duration::from_secs(10);

/// Whether a call only reads a tab, or may change it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Acts,
}

/// Keeps an agent marked as active while one of its calls is running.
pub struct ActivityGuard(Arc<Agent>);

impl Drop for ActivityGuard {
    fn drop(&mut self) {
        self.0.activity_tracker.lock().end_call();
    }
}

pub fn begin(state: &Arc<State>, agent: &Arc<Agent>, tool: &'static str) -> ActivityGuard {
    let mut tracker = agent.activity_tracker.lock();
    if tracker.begin_call(tool) {
        tracker.idle_timer = Some(AbortOnDropHandle::new(tokio::spawn(run_idle_timer(state.clone(), agent.clone()))));
        state.groups.spawn_relabel(agent);
    }
    ActivityGuard(agent.clone())
}

async fn run_idle_timer(state: Arc<State>, agent: Arc<Agent>) {
    loop {
        let timeout = state.config.current_or_closed().limits.active;
        let Some(next_check) = agent.activity_tracker.lock().check_idle(timeout) else { break };
        tokio::time::sleep_until(next_check).await;
    }
    state.locks.release_all(&agent);
    state.groups.spawn_relabel(&agent);
}

/// The right to run one call in one tab. Do not hold one while waiting for another, which could deadlock.
pub struct TabPermit {
    state: Arc<State>,
    agent: Arc<Agent>,
    tab: TabId,
    _reservation: Reservation,
    _slot_timer: AbortOnDropHandle<()>,
}

impl Drop for TabPermit {
    fn drop(&mut self) {
        let (state, agent, tab) = (self.state.clone(), self.agent.clone(), self.tab);
        state.locks.renew(&agent, tab);
        if let (Some(_), Ok(runtime)) = (agent.name_of(tab), tokio::runtime::Handle::try_current()) {
            // The call may have navigated. Looking a named tab up stores its URL, at which it would be reopened.
            runtime.spawn(async move { drop(tabs::find(&state, &agent, tab).await) });
        }
    }
}

/// Waits until the earlier calls in this tab have ended and the scheduler has a free slot.
pub async fn acquire_tab(
    state: &Arc<State>,
    agent: &Arc<Agent>,
    handle: &TabHandle,
    effect: Effect,
) -> Result<TabPermit> {
    let tab = handle.id;
    if effect == Effect::Acts {
        state.locks.check(agent, tab)?;
    }
    let mut reservation = state.scheduler.submit(agent.number, tab, &state.config.current_or_closed().limits)?;
    if effect == Effect::Acts {
        state.locks.acquire(agent, tab);
    }
    agent.keep_attached(handle);
    agent.update(|record| record.window = Some(handle.window));
    state.groups.regroup_if_needed(agent, handle);

    tokio::select! {
        biased;
        () = handle.browser.disconnected() => return Err(BrowserError::Disconnected.into()),
        started = reservation.wait() => started.then_some(()).ok_or(BrowserError::TabClosed)?,
    }
    let scheduler = state.scheduler.clone();
    let _slot_timer = AbortOnDropHandle::new(tokio::spawn(async move {
        tokio::time::sleep(SLOT_TIMEOUT).await;
        scheduler.release_slot(tab);
    }));
    Ok(TabPermit { state: state.clone(), agent: agent.clone(), tab, _reservation: reservation, _slot_timer })
}

/// Marks the agent as done, dissolves its groups and releases its tabs. It may still make more calls afterwards.
pub async fn finish(state: &State, agent: &Agent) {
    agent.activity_tracker.lock().mark_done();
    tokio::join!(
        release_tabs(state, agent),
        state.groups.dissolve_groups_of(agent),
        tabs::allow_discarding(state, agent)
    );
}

/// Unlocks the agent's tabs, and detaches the debugger from those that no other agent uses.
pub(super) async fn release_tabs(state: &State, agent: &Agent) {
    state.locks.release_all(agent);
    let attached = std::mem::take(&mut *agent.attached_tabs.lock());
    join_all(attached.into_iter().filter_map(|(id, tab)| Some(detach_if_unused(state, agent, id, tab.upgrade()?))))
        .await;
}

/// Detaches the debugger from a tab that `agent` has released, after the calls that are queued for it have ended.
pub(super) async fn detach_if_unused(state: &State, agent: &Agent, id: TabId, tab: Arc<Tab>) {
    tab.stop_recording_for(&agent.identity.id);
    let is_used = || state.agents.all().iter().any(|agent| agent.attached_tabs.lock().contains_key(&id));
    if is_used() {
        return;
    }
    let mut reservation = state.scheduler.submit_cleanup(agent.number, id);
    if reservation.wait().await && !is_used() {
        tab.detach().await;
    }
}
