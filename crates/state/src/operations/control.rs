//! The person's controls over a single agent or a single tab.

use tabwright_browser::Result;

use super::calls;
use crate::{agents::Agent, error::StateError, profiles::TabHandle, state::State};

/// Cancels the agent's calls and requests, and releases its tabs. Its calls fail until it is resumed.
pub async fn stop_agent(state: &State, agent: &Agent) {
    agent.update(|record| record.is_stopped = true);
    state.audit.record_decision(&agent.identity.id, "", format!("stopped {}", agent.label()));
    state.audit.running_calls(agent).iter().for_each(|call| call.cancel());
    state.requests.withdraw_for_agent(agent);
    calls::release_tabs(state, agent).await;
}

pub fn resume_agent(state: &State, agent: &Agent) {
    agent.update(|record| record.is_stopped = false);
    state.audit.record_decision(&agent.identity.id, "", format!("resumed {}", agent.label()));
}

/// Makes a tab the agent's current one, even if another agent was working in it. The debugger may stay attached to
/// it until the agent is done.
pub fn give_tab(state: &State, agent: &Agent, handle: &TabHandle) -> Result<()> {
    if state.profiles.resolve(handle.id.0, agent.identity.profile.as_deref()).is_none() {
        return Err(StateError::Pinned(agent.identity.profile.clone().unwrap_or_default()).into());
    }
    state.locks.release(handle.id);
    agent.keep_attached(handle);
    agent.select_tab(handle);
    Ok(())
}

/// Cancels every call in the tab and detaches the debugger. No agent can use the tab until it is handed back.
pub async fn take_over_tab(state: &State, handle: &TabHandle) {
    let id = handle.id;
    state.takeovers.set(id, true);
    record_tab_decision(state, handle, format!("took over tab {id}"));
    let agents = state.agents.all();
    for agent in &agents {
        state.audit.running_calls(agent).iter().filter(|call| call.tab() == Some(id)).for_each(|call| call.cancel());
        agent.attached_tabs.lock().remove(&id);
    }
    state.requests.withdraw_for_tab(id);
    handle.tab().detach().await;
    // A cancelled call may attach again while it cleans up, so detach once more when the tab's queue is empty.
    if let Some(agent) = agents.first() {
        calls::detach_if_unused(state, agent, id, handle.tab()).await;
    }
}

pub fn hand_back_tab(state: &State, handle: &TabHandle) {
    state.takeovers.set(handle.id, false);
    record_tab_decision(state, handle, format!("handed tab {} back", handle.id));
}

/// The entry has no URL, because where the person browses in a tab that they took over is private.
fn record_tab_decision(state: &State, handle: &TabHandle, detail: String) {
    let agents = state.agents.all();
    match agents.iter().find(|agent| agent.opened(handle.id) || agent.current_tab() == Some(handle.id)) {
        Some(owner) => state.audit.record_decision(&owner.identity.id, "", detail),
        None => state.audit.record_person_action("decision", "", detail),
    }
}
