//! The groups that agents' tabs sit in, and their labels. It is all bookkeeping: a failure here fails no call.

use std::{sync::Arc, time::Duration};

use tabwright_browser::Result;
use tabwright_protocol::{
    extension::{
        groups::{AddToGroup, CreateGroup, GetGroup, GroupInfo, ListGroups, UngroupTabs, UpdateGroup},
        tabs::ListTabs,
    },
    status::Activity,
};

use crate::{Agent, Label, Profile, State, TabHandle, directory::ChromeId, label::short_name};

/// How long after its start a hub waits for the agents of the one before it.
const ABSENT_COUNT_AS_IDLE: Duration = Duration::from_secs(600);

async fn put_label(profile: &Profile, group_id: i32, label: Label<'_>) -> Result<()> {
    let (title, color) = (Some(label.to_string()), Some(label.color()));
    profile.browser.request(&UpdateGroup { group_id, title, color, collapsed: None }).await
}

fn best_effort(outcome: Result<()>) {
    if let Err(failure) = outcome {
        tracing::debug!("could not tend a tab group: {failure}");
    }
}

impl State {
    /// Puts a tab that the agent opened into its group in that window.
    pub(crate) async fn gather(&self, agent: &Agent, handle: &TabHandle) {
        let _one_at_a_time = agent.grouping.lock().await;
        let Some(tags) = agent.tags_of(handle.id) else { return };
        let (title, activity) = (tags.group.unwrap_or_else(|| short_name(&agent.name)), agent.activity());
        if activity == Activity::Done {
            agent.remember(|memory| memory.opened.get_mut(&handle.id).map(|opened| opened.retired = true));
            return;
        }
        let (profile, window_id, tab_ids) = (&handle.profile, handle.info.window_id, vec![handle.info.id]);
        let fitting = self.groups_of(agent).await.into_iter().find(|(other, group, own_title)| {
            Arc::ptr_eq(other, profile) && group.window_id == window_id && *own_title == title
        });
        let grouping = async {
            if let Some((_, group, _)) = fitting {
                return profile.browser.request(&AddToGroup { group_id: group.id, tab_ids }).await;
            }
            let group = profile.browser.request(&CreateGroup { window_id, tab_ids }).await?;
            let id = self.group_id(profile, group);
            agent.remember(|memory| memory.groups.insert(id, title.clone()));
            put_label(profile, group, Label { title: &title, activity }).await
        };
        best_effort(grouping.await);
    }

    /// Groups a tab again that its agent has come back to, unless the person has grouped or pinned it meanwhile.
    pub(crate) async fn regather(&self, agent: &Agent, handle: &TabHandle) {
        if handle.info.group_id.is_none() && !handle.info.pinned {
            self.gather(agent, handle).await;
        }
    }

    pub(crate) fn relabel_soon(self: &Arc<Self>, agent: &Arc<Agent>) {
        let (state, agent) = (self.clone(), agent.clone());
        tokio::spawn(async move {
            let _one_at_a_time = agent.grouping.lock().await;
            for (profile, group, title) in state.groups_of(&agent).await {
                let label = Label { title: &title, activity: agent.activity() };
                if label.activity != Activity::Done && Label::of(&group) != Some(label) {
                    best_effort(put_label(&profile, group.id, label).await);
                }
            }
        });
    }

    /// The agent's groups in connected profiles, with their titles. Those that are gone or no longer ours are forgotten.
    async fn groups_of(&self, agent: &Agent) -> Vec<(Arc<Profile>, GroupInfo, String)> {
        let remembered = agent.memory.lock().groups.clone();
        let mut groups = Vec::new();
        for (id, title) in remembered {
            let found = match self.profiles.resolve(id.0, None) {
                Some((key, ChromeId::Group(group_id))) => {
                    let Some(profile) = self.profiles.connected_now(&key) else { continue };
                    let Ok(group) = profile.browser.request(&GetGroup { group_id }).await else { continue };
                    group.filter(|group| Label::of(group).is_some()).map(|group| (profile, group, title))
                }
                _ => None,
            };
            if found.is_none() {
                agent.remember(|memory| memory.groups.shift_remove(&id));
            }
            groups.extend(found);
        }
        groups
    }

    pub(crate) async fn retire_groups_of(&self, agent: &Agent) {
        let _one_at_a_time = agent.grouping.lock().await;
        if !agent.remember(|memory| memory.retire()).is_empty() {
            for profile in self.profiles.all_connected() {
                best_effort(self.dissolve_unclaimed_groups(&profile).await);
            }
        }
    }

    /// Makes the labels true in a profile that has just connected.
    pub(crate) async fn tend_groups(self: &Arc<Self>, profile: &Profile) {
        self.agents().iter().for_each(|agent| self.relabel_soon(agent));
        best_effort(self.dissolve_unclaimed_groups(profile).await);
        tokio::time::sleep_until(self.profiles.started + ABSENT_COUNT_AS_IDLE).await;
        self.give_up_on_absent_agents();
        best_effort(self.dissolve_unclaimed_groups(profile).await);
    }

    /// Ungroups the tabs of each group of ours that no agent claims; none is closed. Chrome saves every group, and
    /// one that is closed, or still there when the browser quits, would stay in the bookmarks bar for good.
    async fn dissolve_unclaimed_groups(&self, profile: &Profile) -> Result<()> {
        let _one_at_a_time = profile.tidying.lock().await;
        let mut groups = profile.browser.request(&ListGroups {}).await?;
        let claimed = self.claimed_groups();
        groups.retain(|group| Label::of(group).is_some() && !claimed.contains(&self.group_id(profile, group.id)));
        if groups.is_empty() {
            return Ok(());
        }
        let tabs = profile.browser.request(&ListTabs {}).await?;
        for group in groups {
            let tab_ids = tabs.iter().filter(|tab| tab.group_id == Some(group.id)).map(|tab| tab.id).collect();
            best_effort(profile.browser.request(&UngroupTabs { tab_ids }).await);
        }
        Ok(())
    }
}
