//! The groups that agents' tabs sit in, and their labels. It is all bookkeeping: a failure here fails no call.

use std::{sync::Arc, time::Duration};

use tabwright_browser::Result;
use tabwright_protocol::{
    extension::{
        groups::{AddToGroup, CreateGroup, GetGroup, GroupColor, GroupInfo, ListGroups, UpdateGroup},
        tabs::ListTabs,
    },
    status::Activity,
};

use crate::{Agent, GroupId, Profile, State, TabHandle, directory::ChromeId};

/// The extension knows it too, to say that no agent is active once the hub has gone.
const SEPARATOR: &str = " · ";
const TITLE_OF_MERGED: &str = "Agents";
/// How long after its start a hub waits for the agents of the one before it.
const ABSENT_COUNT_AS_IDLE: Duration = Duration::from_secs(600);

/// What a group of ours says. One that the person has retitled has no label, and is left alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Label<'a> {
    pub title: &'a str,
    pub activity: Activity,
}

impl<'a> Label<'a> {
    pub fn of(group: &'a GroupInfo) -> Option<Self> {
        let (title, activity) = group.title.rsplit_once(SEPARATOR)?;
        Some(Self { title, activity: activity.parse().ok()? })
    }

    async fn put_on(self, profile: &Profile, group_id: i32) -> Result<()> {
        let color = match self.activity {
            Activity::Active => GroupColor::Orange,
            Activity::Idle => GroupColor::Blue,
            Activity::Done => GroupColor::Grey,
        };
        let title = Some(format!("{}{SEPARATOR}{}", self.title, self.activity));
        profile.browser.request(&UpdateGroup { group_id, title, color: Some(color), collapsed: None }).await
    }
}

fn is_done(group: &GroupInfo) -> bool {
    Label::of(group).is_some_and(|label| label.activity == Activity::Done)
}

fn is_live(group: &GroupInfo) -> bool {
    Label::of(group).is_some() && !is_done(group)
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
        let title = tags.group.as_deref().unwrap_or(&agent.name);
        let (profile, window_id, tab_ids) = (&handle.profile, handle.info.window_id, vec![handle.info.id]);
        let fitting = self.groups_of(agent).await.into_iter().find(|(other, group, own_title)| {
            Arc::ptr_eq(other, profile) && group.window_id == window_id && own_title == title
        });
        let grouping = async {
            if let Some((_, group, _)) = fitting {
                return profile.browser.request(&AddToGroup { group_id: group.id, tab_ids }).await;
            }
            let group = profile.browser.request(&CreateGroup { window_id, tab_ids }).await?;
            let label = Label { title, activity: agent.activity() };
            if label.activity != Activity::Done {
                let id = GroupId(self.profiles.id_of(profile, ChromeId::Group(group)));
                agent.remember(|memory| memory.groups.insert(id, title.to_owned()));
            }
            label.put_on(profile, group).await
        };
        best_effort(grouping.await);
    }

    /// Takes a tab out of a finished group, since its agent is at work in it again.
    pub(crate) async fn regather(&self, agent: &Agent, handle: &TabHandle) {
        let Some(group_id) = handle.info.group_id else { return };
        if handle.browser.request(&GetGroup { group_id }).await.is_ok_and(|group| group.as_ref().is_some_and(is_done)) {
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
                    best_effort(label.put_on(&profile, group.id).await);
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
                    group.filter(is_live).map(|group| (profile, group, title))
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
                best_effort(self.retire_unclaimed_groups(&profile).await);
            }
        }
    }

    /// Makes the labels true in a profile that has just connected.
    pub(crate) async fn tend_groups(self: &Arc<Self>, profile: &Profile) {
        self.agents().iter().for_each(|agent| self.relabel_soon(agent));
        best_effort(self.retire_unclaimed_groups(profile).await);
        tokio::time::sleep_until(self.profiles.started + ABSENT_COUNT_AS_IDLE).await;
        self.give_up_on_absent_agents();
        best_effort(self.retire_unclaimed_groups(profile).await);
    }

    /// Marks done each group of ours that no agent claims. A window keeps one finished group; no tab is closed.
    async fn retire_unclaimed_groups(&self, profile: &Profile) -> Result<()> {
        let _one_at_a_time = profile.tidying.lock().await;
        let (mut finished, mut live): (Vec<_>, Vec<_>) =
            profile.browser.request(&ListGroups {}).await?.into_iter().partition(is_done);
        let claimed = self.claimed_groups();
        live.retain(|group| {
            is_live(group) && !claimed.contains(&GroupId(self.profiles.id_of(profile, ChromeId::Group(group.id))))
        });
        for group in live {
            match finished.iter().find(|earlier| earlier.window_id == group.window_id) {
                Some(earlier) => best_effort(merge(profile, &group, earlier).await),
                None => {
                    best_effort(
                        Label { title: title_of(&group), activity: Activity::Done }.put_on(profile, group.id).await,
                    );
                    finished.push(group);
                }
            }
        }
        Ok(())
    }
}

fn title_of(group: &GroupInfo) -> &str {
    Label::of(group).map_or(&group.title, |label| label.title)
}

async fn merge(profile: &Profile, group: &GroupInfo, into: &GroupInfo) -> Result<()> {
    let mut tabs = profile.browser.request(&ListTabs {}).await?;
    tabs.retain(|tab| tab.group_id == Some(group.id));
    // Chrome would take the person off a tab that goes into a collapsed group.
    if into.collapsed && tabs.iter().any(|tab| tab.active) {
        profile
            .browser
            .request(&UpdateGroup { group_id: into.id, collapsed: Some(false), ..Default::default() })
            .await?;
    }
    profile
        .browser
        .request(&AddToGroup { group_id: into.id, tab_ids: tabs.iter().map(|tab| tab.id).collect() })
        .await?;
    if title_of(group) != title_of(into) {
        Label { title: TITLE_OF_MERGED, activity: Activity::Done }.put_on(profile, into.id).await?;
    }
    Ok(())
}
