//! A snapshot of the hub.

use std::collections::{BTreeSet, HashMap};

use tabwright_protocol::{
    extension::tabs::ChromeTabId,
    status::{AgentStatus, AgentTabStatus, ProfileStatus, Status},
};

use crate::{Agent, State, TabId};

impl State {
    pub fn status(&self) -> Status {
        let places = self.profiles.tab_places();
        let agents = self.agents().iter().map(|agent| self.status_of(agent, &places)).collect();
        let queue = self.schedule.lock().status(&self.config.current_or_closed().limits);
        Status { paused: self.pause_cause().is_some(), agents, profiles: self.profile_status(), queue }
    }

    /// The profiles that are connected, and those that were a moment ago.
    pub fn profile_status(&self) -> Vec<ProfileStatus> {
        self.profiles.status()
    }

    fn status_of(&self, agent: &Agent, places: &HashMap<TabId, (String, ChromeTabId)>) -> AgentStatus {
        let current = agent.current_tab();
        let mut ids: BTreeSet<_> = agent.opened_tabs().into_iter().chain(current).collect();
        ids.extend(agent.used.lock().keys());
        let tabs = ids.into_iter().filter_map(|id| {
            let (profile, chrome_id) = places.get(&id)?.clone();
            let (name, current, opened) = (agent.name_of(id), current == Some(id), agent.opened(id));
            Some(AgentTabStatus { id: id.0, profile, chrome_id, name, current, opened })
        });
        let tabs = tabs.collect();
        let (running, queued) = self.schedule.lock().calls_of(agent.number);
        let stopped = agent.is_stopped();
        let pulse = agent.pulse.lock();
        AgentStatus {
            number: agent.number,
            name: agent.name.clone(),
            stopped,
            activity: pulse.activity,
            profile: agent.identity.profile.clone(),
            last_tool: pulse.last_tool.map(str::to_owned),
            calls: pulse.calls,
            running,
            queued,
            tabs,
        }
    }
}
