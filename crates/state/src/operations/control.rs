//! Stopping less than everything: one agent, or all work in one tab.

use std::sync::Arc;

use futures_util::future::join_all;

use crate::{Agent, State, TabHandle, TabId, keep};

pub(super) const TAKEN_TABS_KEY: &str = "taken-tabs/1";

impl State {
    /// Ends the agent's calls and questions, and takes the debugger off its tabs. Its calls fail until it is resumed.
    pub async fn stop_agent(self: &Arc<Self>, agent: &Agent) {
        agent.remember(|memory| memory.is_stopped = true);
        self.record_decision(&agent.identity.id, "", format!("stopped {}", agent.label()));
        self.running_calls(&agent.identity.id).iter().for_each(|call| call.cancel());
        self.withdraw_requests_of(agent);
        self.holds.release_all(agent);
        let used = std::mem::take(&mut *agent.used.lock());
        join_all(used.into_iter().filter_map(|(id, tab)| Some(self.detach_if_unused(agent, id, tab.upgrade()?)))).await;
    }

    pub fn resume_agent(&self, agent: &Agent) {
        agent.remember(|memory| memory.is_stopped = false);
        self.record_decision(&agent.identity.id, "", format!("resumed {}", agent.label()));
    }

    /// Ends every call in the tab and takes the debugger off it. No agent can use it until it is handed back.
    pub async fn take_over(self: &Arc<Self>, handle: &TabHandle) {
        let id = handle.id;
        self.set_taken(id, true);
        self.record_tab_decision(handle, format!("took over tab {id}"));
        let agents = self.agents();
        for agent in &agents {
            let calls = self.running_calls(&agent.identity.id);
            calls.iter().filter(|call| call.tab() == Some(id)).for_each(|call| call.cancel());
            agent.used.lock().remove(&id);
        }
        self.withdraw_requests_in(id);
        handle.tab().detach().await;
        // A call that is winding down may attach again, so this is repeated once the tab's queue is empty.
        if let Some(agent) = agents.first() {
            self.detach_if_unused(agent, id, handle.tab()).await;
        }
    }

    pub fn hand_back(&self, handle: &TabHandle) {
        self.set_taken(handle.id, false);
        self.record_tab_decision(handle, format!("handed tab {} back", handle.id));
    }

    pub fn is_taken_over(&self, tab: TabId) -> bool {
        self.person.taken_tabs.lock().contains(&tab)
    }

    pub fn taken_tabs(&self) -> Vec<TabId> {
        self.person.taken_tabs.lock().iter().copied().collect()
    }

    pub(crate) fn set_taken(&self, tab: TabId, is_taken: bool) {
        let mut taken = self.person.taken_tabs.lock();
        let is_change = if is_taken { taken.insert(tab) } else { taken.remove(&tab) };
        if is_change {
            keep(&self.database, TAKEN_TABS_KEY, &*taken);
        }
    }

    /// Where the person has taken the tab since is their own business, so no URL is recorded.
    fn record_tab_decision(&self, handle: &TabHandle, detail: String) {
        let agents = self.agents();
        let owner = agents.iter().find(|agent| agent.opened(handle.id) || agent.current_tab() == Some(handle.id));
        match owner {
            Some(agent) => self.record_decision(&agent.identity.id, "", detail),
            None => self.record_person("decision", "", detail),
        }
    }
}
