//! Finding, opening and closing tabs on an agent's behalf.

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::future::{join_all, try_join_all};
use tabwright_browser::Result;
use tabwright_protocol::extension::{
    groups::{GetGroup, GroupInfo, ListGroups, UngroupTabs},
    tabs::{AllowDiscarding, CloseTabs, CreateTab, TabInfo},
};
use tokio::time::{Instant, sleep};

use crate::{
    agents::{Agent, NamedTab, Tags},
    error::StateError,
    groups::GroupLabel,
    ids::{GroupId, TabId},
    profiles::{ChromeId, Profile, ProfileSelector, TabHandle},
    state::State,
};

const TAB_EVENT_TIMEOUT: Duration = Duration::from_millis(500);
const TAB_EVENT_POLL: Duration = Duration::from_millis(10);

#[derive(Debug, Clone, Default)]
pub struct NewTab {
    pub active: bool,
    /// The name of the profile to open the tab in. It defaults to the profile of the agent's current tab.
    pub profile: Option<String>,
    pub tags: Tags,
}

/// Lists the tabs of every profile that the agent may use, by profile, window and position. No discarded tab is woken.
pub async fn list(state: &State, agent: &Agent) -> Result<Vec<TabHandle>> {
    let profiles = state.profiles.usable_by(&agent.identity).await?;
    let tabs = try_join_all(profiles.iter().map(|profile| sync(state, profile))).await?.concat();
    tabs.iter().for_each(|tab| agent.note_url(tab.id, &tab.info.url));
    Ok(tabs)
}

/// Lists one profile's tabs, and cleans up after any that closed without the hub noticing.
pub(super) async fn sync(state: &State, profile: &Arc<Profile>) -> Result<Vec<TabHandle>> {
    let (tabs, gone) = state.profiles.sync_tabs(profile).await?;
    // The ids of windows and groups are among these. That is harmless, because they never equal a tab's id.
    gone.into_iter().for_each(|id| state.on_tab_closed(TabId(id)));
    Ok(tabs)
}

/// `None` if the tab does not exist, or is in a profile that the agent may not use.
pub async fn find(state: &State, agent: &Agent, id: TabId) -> Result<Option<TabHandle>> {
    let deadline = Instant::now() + TAB_EVENT_TIMEOUT;
    while let Some((profile, ChromeId::Tab(tab))) = state.profiles.locate(&agent.identity, id.0).await? {
        if let Some(info) = profile.browser.tab_info(tab).await? {
            agent.note_url(id, &info.url);
            return Ok(Some(state.profiles.tab_handle(&profile, info)));
        }
        // An event is on its way, which says whether the tab was closed or only got a new id by being discarded.
        if Instant::now() >= deadline {
            break;
        }
        sleep(TAB_EVENT_POLL).await;
    }
    Ok(None)
}

/// Returns the given tab, or else the agent's current one. It never falls back on the tab that the person is viewing.
pub async fn get_or_current(state: &State, agent: &Agent, given: Option<TabId>) -> Result<TabHandle> {
    let id = given.or(agent.read(|record| record.current)).ok_or(StateError::NoTab)?;
    match (find(state, agent, id).await?, given) {
        (Some(handle), _) => Ok(handle),
        (None, Some(_)) => Err(StateError::TabNotFound(id).into()),
        (None, None) => {
            agent.note_known_closed(id);
            Err(StateError::CurrentTabClosed(id).into())
        }
    }
}

pub async fn get_group(state: &State, agent: &Agent, id: GroupId) -> Result<(Arc<Profile>, GroupInfo)> {
    let missing = StateError::GroupNotFound(id);
    let located = state.profiles.locate(&agent.identity, id.0).await?;
    let Some((profile, ChromeId::Group(group_id))) = located else { Err(missing)? };
    let group = profile.browser.request(&GetGroup { group_id }).await?.ok_or(missing)?;
    Ok((profile, group))
}

pub async fn list_groups(state: &State, agent: &Agent) -> Result<HashMap<GroupId, GroupInfo>> {
    let mut groups = HashMap::new();
    for profile in state.profiles.usable_by(&agent.identity).await? {
        let listed = profile.browser.request(&ListGroups {}).await?;
        groups.extend(listed.into_iter().map(|group| (state.profiles.group_id(&profile, group.id), group)));
    }
    Ok(groups)
}

/// Opens a blank tab in the agent's group, and makes it the agent's current tab.
pub async fn open(state: &Arc<State>, agent: &Arc<Agent>, new: NewTab) -> Result<TabHandle> {
    let last_profile = agent.read(|record| record.profile.clone());
    let selector = match (&agent.identity.profile, &new.profile, &last_profile) {
        (Some(pinned), Some(asked), _) if pinned.to_lowercase() != asked.to_lowercase() => {
            return Err(StateError::Pinned(pinned.clone()).into());
        }
        (Some(name), ..) | (None, Some(name), _) => ProfileSelector::Name(name),
        // If this profile is disconnected, do not fall back on another, which may be signed in as someone else.
        (None, None, Some(key)) => ProfileSelector::Key(key),
        (None, None, None) => ProfileSelector::Any,
    };
    open_in(state, agent, state.profiles.wait_for(selector).await?, new).await
}

/// Opens a blank tab to replace a named tab that was closed.
pub async fn reopen(state: &Arc<State>, agent: &Arc<Agent>, name: &str, closed: NamedTab) -> Result<TabHandle> {
    let profile = state.profiles.wait_for(ProfileSelector::Key(&closed.profile)).await?;
    let handle = open_in(state, agent, profile, NewTab { tags: closed.tags, ..NewTab::default() }).await?;
    agent.name_tab(&handle, name, &closed.url);
    Ok(handle)
}

async fn open_in(state: &Arc<State>, agent: &Arc<Agent>, profile: Arc<Profile>, new: NewTab) -> Result<TabHandle> {
    let last_window = agent.read(|record| record.window);
    let window_id = match last_window.and_then(|window| state.profiles.chrome_id(&profile, window.0)) {
        Some(ChromeId::Window(window)) => Some(window),
        _ => None,
    };
    let (state, agent) = (state.clone(), agent.clone());
    // A separate task finishes even if the call is cancelled, so that no tab is left without an owner.
    let opening = tokio::spawn(async move {
        let info = profile.browser.request(&CreateTab { window_id, active: new.active }).await?;
        let handle = state.profiles.tab_handle(&profile, info);
        agent.note_opened(handle.id, new.tags);
        state.locks.acquire(&agent, handle.id);
        agent.select_tab(&handle);
        state.groups.add_tab(&agent, &handle).await;
        Ok(handle)
    });
    opening.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
}

/// Treats a tab that the page in `opener` opened as one that the agent opened itself.
pub fn adopt(state: &State, agent: &Arc<Agent>, opener: &TabHandle, opened: TabInfo) -> TabId {
    let handle = state.profiles.tab_handle(&opener.profile, opened);
    let id = handle.id;
    agent.note_opened(id, agent.tags_of(opener.id).unwrap_or_default());
    state.groups.spawn_add_tab(agent, handle);
    id
}

/// Closes the tab without giving its page a chance to object.
pub async fn close(state: &State, agent: &Agent, handle: &TabHandle) -> Result<()> {
    let (browser, tab_ids) = (&handle.browser, vec![handle.info.id]);
    // Chrome saves a group to the bookmarks bar when its last tab closes, but not if the tab is ungrouped first.
    if let Some(group_id) = handle.info.group_id
        && browser.request(&GetGroup { group_id }).await?.is_some_and(|group| GroupLabel::of(&group).is_some())
    {
        drop(browser.request(&UngroupTabs { tab_ids: tab_ids.clone() }).await);
    }
    browser.request(&CloseTabs { tab_ids }).await?;
    agent.note_known_closed(handle.id);
    state.profiles.remove_tab(&handle.profile, handle.info.id);
    state.on_tab_closed(handle.id);
    Ok(())
}

/// Lets Chrome free the memory of the tabs that a finished agent leaves open.
pub(super) async fn allow_discarding(state: &State, agent: &Agent) {
    let requests = agent.opened_tabs().into_iter().filter_map(|tab| {
        let (key, chrome) = state.profiles.resolve(tab.0, None)?;
        Some(state.profiles.by_key(&key)?.browser.request(&AllowDiscarding { tab_id: chrome.tab()? }))
    });
    join_all(requests).await;
}
