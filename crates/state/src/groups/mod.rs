//! The Chrome tab groups that show the person which tabs belong to which agent, and whether it is active.
//!
//! Groups are only a visual aid, so a failure here is logged and never fails a call.

mod label;

use std::{sync::Arc, time::Duration};

pub use label::GroupLabel;
use label::short_name;
use tabwright_browser::Result;
use tabwright_protocol::{
    extension::{
        groups::{AddToGroup, CreateGroup, GetGroup, GroupInfo, ListGroups, UngroupTabs, UpdateGroup},
        tabs::ListTabs,
    },
    status::Activity,
};

use crate::{
    agents::{Agent, Agents},
    profiles::{ChromeId, Profile, Profiles, TabHandle},
};

/// How long a new hub waits for the previous hub's agents to reconnect before it dissolves their groups.
const ABSENT_AGENT_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(Clone)]
pub(crate) struct Groups {
    profiles: Arc<Profiles>,
    agents: Arc<Agents>,
}

impl Groups {
    pub fn new(profiles: &Arc<Profiles>, agents: &Arc<Agents>) -> Self {
        Self { profiles: profiles.clone(), agents: agents.clone() }
    }

    /// Puts a tab that the agent opened into the agent's group in that window, and creates the group if there is none.
    pub async fn add_tab(&self, agent: &Agent, handle: &TabHandle) {
        let _lock = agent.group_lock.lock().await;
        let Some(tags) = agent.tags_of(handle.id) else { return };
        let (title, activity) = (tags.group.unwrap_or_else(|| short_name(&agent.name)), agent.activity());
        if activity == Activity::Done {
            agent.update(|record| record.opened.get_mut(&handle.id).map(|opened| opened.is_ungrouped = true));
            return;
        }
        let (profile, window_id, tab_ids) = (&handle.profile, handle.info.window_id, vec![handle.info.id]);
        let existing = self.groups_of(agent).await.into_iter().find(|(group_profile, group, group_title)| {
            Arc::ptr_eq(group_profile, profile) && group.window_id == window_id && *group_title == title
        });
        let grouping = async {
            if let Some((_, group, _)) = existing {
                return profile.browser.request(&AddToGroup { group_id: group.id, tab_ids }).await;
            }
            let group = profile.browser.request(&CreateGroup { window_id, tab_ids }).await?;
            let id = self.profiles.group_id(profile, group);
            agent.update(|record| record.groups.insert(id, title.clone()));
            set_label(profile, group, GroupLabel { title: &title, activity }).await
        };
        log_failure(grouping.await);
    }

    pub fn spawn_add_tab(&self, agent: &Arc<Agent>, handle: TabHandle) {
        let (groups, agent) = (self.clone(), agent.clone());
        tokio::spawn(async move { groups.add_tab(&agent, &handle).await });
    }

    /// Groups a tab again when its agent returns to it after finishing, unless the person has grouped or pinned it.
    pub fn regroup_if_needed(&self, agent: &Arc<Agent>, handle: &TabHandle) {
        let was_ungrouped = agent.update(|record| {
            record.opened.get_mut(&handle.id).is_some_and(|opened| std::mem::take(&mut opened.is_ungrouped))
        });
        if was_ungrouped && handle.info.group_id.is_none() && !handle.info.pinned {
            self.spawn_add_tab(agent, handle.clone());
        }
    }

    /// Makes the labels of the agent's groups show its current activity.
    pub fn spawn_relabel(&self, agent: &Arc<Agent>) {
        let (groups, agent) = (self.clone(), agent.clone());
        tokio::spawn(async move {
            let _lock = agent.group_lock.lock().await;
            for (profile, group, title) in groups.groups_of(&agent).await {
                let label = GroupLabel { title: &title, activity: agent.activity() };
                if label.activity != Activity::Done && GroupLabel::of(&group) != Some(label) {
                    log_failure(set_label(&profile, group.id, label).await);
                }
            }
        });
    }

    /// The agent's groups in connected profiles, with their titles. Forgets any that were closed or renamed.
    async fn groups_of(&self, agent: &Agent) -> Vec<(Arc<Profile>, GroupInfo, String)> {
        let mut groups = Vec::new();
        for (id, title) in agent.read(|record| record.groups.clone()) {
            let found = match self.profiles.resolve(id.0, None) {
                Some((key, ChromeId::Group(group_id))) => {
                    let Some(profile) = self.profiles.by_key(&key) else { continue };
                    let Ok(group) = profile.browser.request(&GetGroup { group_id }).await else { continue };
                    group.filter(|group| GroupLabel::of(group).is_some()).map(|group| (profile, group, title))
                }
                _ => None,
            };
            if found.is_none() {
                agent.update(|record| record.groups.shift_remove(&id));
            }
            groups.extend(found);
        }
        groups
    }

    pub async fn dissolve_groups_of(&self, agent: &Agent) {
        let _lock = agent.group_lock.lock().await;
        if agent.update(|record| record.release_groups()) {
            for profile in self.profiles.connected() {
                log_failure(self.dissolve_unowned(&profile).await);
            }
        }
    }

    /// Brings the groups of a newly connected profile up to date, and later dissolves those of agents that stay absent.
    pub async fn reconcile(&self, profile: &Profile) {
        self.agents.all().iter().for_each(|agent| self.spawn_relabel(agent));
        log_failure(self.dissolve_unowned(profile).await);
        tokio::time::sleep_until(self.profiles.hub_started + ABSENT_AGENT_TIMEOUT).await;
        self.agents.release_groups_of_absent();
        log_failure(self.dissolve_unowned(profile).await);
    }

    /// Ungroups the tabs of every labelled group that no agent owns, without closing any tab. Chrome saves all groups,
    /// so one that was closed, or still existed when the browser quit, would stay in the bookmarks bar forever.
    async fn dissolve_unowned(&self, profile: &Profile) -> Result<()> {
        let _lock = profile.group_cleanup_lock.lock().await;
        let mut groups = profile.browser.request(&ListGroups {}).await?;
        let owned = self.agents.owned_groups();
        groups.retain(|group| {
            GroupLabel::of(group).is_some() && !owned.contains(&self.profiles.group_id(profile, group.id))
        });
        if groups.is_empty() {
            return Ok(());
        }
        let tabs = profile.browser.request(&ListTabs {}).await?;
        for group in groups {
            let tab_ids = tabs.iter().filter(|tab| tab.group_id == Some(group.id)).map(|tab| tab.id).collect();
            log_failure(profile.browser.request(&UngroupTabs { tab_ids }).await);
        }
        Ok(())
    }
}

async fn set_label(profile: &Profile, group_id: i32, label: GroupLabel<'_>) -> Result<()> {
    let (title, color) = (Some(label.to_string()), Some(label.color()));
    profile.browser.request(&UpdateGroup { group_id, title, color, collapsed: None }).await
}

fn log_failure(result: Result<()>) {
    if let Err(failure) = result {
        tracing::debug!("could not update a tab group: {failure}");
    }
}
