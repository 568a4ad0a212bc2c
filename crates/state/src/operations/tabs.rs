//! Finding, opening and closing tabs on an agent's behalf.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use futures_util::future::{join_all, try_join_all};
use tabwright_browser::{Browser, Result, Tab};
use tabwright_protocol::extension::{
    groups::{GetGroup, GroupInfo, ListGroups, UngroupTabs},
    tabs::{AllowDiscarding, CloseTabs, CreateTab, ListTabs, TabInfo},
};

use crate::{
    Agent, GroupId, Label, NamedTab, Profile, State, StateError, TabId, Tags, WindowId,
    agent::Opened,
    directory::{ChromeId, Directory},
    profiles::Wanted,
};

#[derive(Clone)]
pub struct TabHandle {
    pub id: TabId,
    pub window: WindowId,
    pub group: Option<GroupId>,
    pub profile: Arc<Profile>,
    pub browser: Arc<Browser>,
    /// As it was when the handle was made.
    pub info: TabInfo,
}

impl TabHandle {
    fn new(directory: &mut Directory, profile: &Arc<Profile>, info: TabInfo) -> Self {
        let mut id_of = |chrome| directory.id_of(&profile.key, &profile.run, chrome);
        Self {
            id: TabId(id_of(ChromeId::Tab(info.id))),
            window: WindowId(id_of(ChromeId::Window(info.window_id))),
            group: info.group_id.map(|group| GroupId(id_of(ChromeId::Group(group)))),
            profile: profile.clone(),
            browser: profile.browser.clone(),
            info,
        }
    }

    pub fn tab(&self) -> Arc<Tab> {
        self.browser.tab(self.info.id)
    }
}

#[derive(Debug, Clone, Default)]
pub struct NewTab {
    pub active: bool,
    /// A profile's name. By default, where the agent's current tab is.
    pub profile: Option<String>,
    pub tags: Tags,
}

impl State {
    /// The profiles that are connected now, in a stable order.
    pub fn connected_profiles(&self) -> Vec<Arc<Profile>> {
        self.profiles.all_connected()
    }

    /// The profiles that the agent may use. It waits for at least one.
    pub async fn profiles_for(&self, agent: &Agent) -> Result<Vec<Arc<Profile>>> {
        match &agent.identity.profile {
            Some(pin) => Ok(vec![self.profiles.wait_for(Wanted::Name(pin)).await?]),
            None => self.profiles.everyone().await,
        }
    }

    /// Every tab of those profiles, by profile, window and position. None is woken.
    pub async fn list_tabs(&self, agent: &Agent) -> Result<Vec<TabHandle>> {
        let profiles = self.profiles_for(agent).await?;
        let tabs = try_join_all(profiles.iter().map(|profile| self.survey(profile))).await?.concat();
        tabs.iter().for_each(|tab| agent.saw(tab.id, &tab.info.url));
        Ok(tabs)
    }

    /// Lists a profile's tabs, and forgets the ids of whatever is gone.
    pub(crate) async fn survey(&self, profile: &Arc<Profile>) -> Result<Vec<TabHandle>> {
        let known_before = self.profiles.with_directory(|directory| directory.last_id);
        let mut infos = profile.browser.request(&ListTabs {}).await?;
        infos.sort_by_key(|tab| (tab.window_id, tab.index));
        let (tabs, gone) = self.profiles.with_directory(|directory| {
            let tabs: Vec<_> = infos.into_iter().map(|info| TabHandle::new(directory, profile, info)).collect();
            let seen: HashSet<_> = tabs
                .iter()
                .flat_map(|tab| [tab.id.0, tab.window.0].into_iter().chain(tab.group.map(|id| id.0)))
                .collect();
            let ids = directory.ids_mut(&profile.key, &profile.run).into_iter();
            let gone = ids.flat_map(|ids| ids.extract_if(.., |_, id| *id <= known_before && !seen.contains(id)));
            (tabs, gone.map(|(_, id)| TabId(id)).collect::<Vec<_>>())
        });
        gone.into_iter().for_each(|tab| self.tab_closed(tab));
        Ok(tabs)
    }

    pub fn handle_of(&self, profile: &Arc<Profile>, info: TabInfo) -> TabHandle {
        self.profiles.with_directory(|directory| TabHandle::new(directory, profile, info))
    }

    /// Waits for the profile that an id belongs to. `None` if the id means nothing, or nothing to this agent.
    async fn locate(&self, agent: &Agent, id: i64) -> Result<Option<(Arc<Profile>, ChromeId)>> {
        let resolve = || self.profiles.resolve(id, agent.identity.profile.as_deref());
        let Some((key, _)) = resolve() else { return Ok(None) };
        let profile = self.profiles.wait_for(Wanted::Key(&key)).await?;
        // The browser that was waited for may have restarted.
        Ok(resolve().map(|(_, chrome)| (profile, chrome)))
    }

    /// `None` if there is no such tab, or no longer.
    pub async fn find_tab(&self, agent: &Agent, id: TabId) -> Result<Option<TabHandle>> {
        let Some((profile, ChromeId::Tab(tab_id))) = self.locate(agent, id.0).await? else { return Ok(None) };
        let Some(info) = profile.browser.tab_info(tab_id).await? else { return Ok(None) };
        agent.saw(id, &info.url);
        Ok(Some(self.handle_of(&profile, info)))
    }

    pub async fn pick_group(&self, agent: &Agent, id: GroupId) -> Result<(Arc<Profile>, GroupInfo)> {
        let missing = StateError::GroupNotFound(id);
        let Some((profile, ChromeId::Group(group_id))) = self.locate(agent, id.0).await? else { Err(missing)? };
        let group = profile.browser.request(&GetGroup { group_id }).await?.ok_or(missing)?;
        Ok((profile, group))
    }

    pub async fn list_groups(&self, agent: &Agent) -> Result<HashMap<GroupId, GroupInfo>> {
        let mut groups = HashMap::new();
        for profile in self.profiles_for(agent).await? {
            let listed = profile.browser.request(&ListGroups {}).await?;
            groups.extend(listed.into_iter().map(|group| (self.group_id(&profile, group.id), group)));
        }
        Ok(groups)
    }

    /// As far as the hub has heard.
    pub fn is_open(&self, tab: TabId) -> bool {
        self.profiles.resolve(tab.0, None).is_some()
    }

    pub fn group_id(&self, profile: &Profile, chrome_id: i32) -> GroupId {
        GroupId(self.profiles.id_of(profile, ChromeId::Group(chrome_id)))
    }

    /// The given tab, or else the agent's current one; never the one that the person is looking at.
    pub async fn pick_tab(&self, agent: &Agent, given: Option<TabId>) -> Result<TabHandle> {
        let id = given.or(agent.memory.lock().current).ok_or(StateError::NoTab)?;
        match (self.find_tab(agent, id).await?, given) {
            (Some(handle), _) => Ok(handle),
            (None, Some(_)) => Err(StateError::TabNotFound(id).into()),
            (None, None) => {
                agent.remember(|memory| memory.knows_current_is_closed |= memory.current == Some(id));
                Err(StateError::CurrentTabClosed(id).into())
            }
        }
    }

    pub fn select_tab(&self, agent: &Agent, handle: &TabHandle) {
        agent.remember(|memory| {
            (memory.current, memory.knows_current_is_closed) = (Some(handle.id), false);
            (memory.profile, memory.window) = (Some(handle.profile.key.clone()), Some(handle.window));
        });
    }

    /// The person gives a tab to an agent, whoever was working in it. The debugger may stay on it until the agent is done.
    pub fn hand_over(&self, agent: &Agent, handle: &TabHandle) -> Result<()> {
        if self.profiles.resolve(handle.id.0, agent.identity.profile.as_deref()).is_none() {
            return Err(StateError::Pinned(agent.identity.profile.clone().unwrap_or_default()).into());
        }
        self.holds.release(handle.id);
        agent.used.lock().insert(handle.id, Arc::downgrade(&handle.tab()));
        self.select_tab(agent, handle);
        Ok(())
    }

    /// Opens a blank tab in the agent's group, and makes it current.
    pub async fn open_tab(self: &Arc<Self>, agent: &Arc<Agent>, new: NewTab) -> Result<TabHandle> {
        let last_profile = agent.memory.lock().profile.clone();
        let wanted = match (&agent.identity.profile, &new.profile, &last_profile) {
            (Some(pin), Some(asked), _) if pin.to_lowercase() != asked.to_lowercase() => {
                return Err(StateError::Pinned(pin.clone()).into());
            }
            (Some(name), ..) | (None, Some(name), _) => Wanted::Name(name),
            // Another profile is signed in as someone else, so it never stands in for one that is away.
            (None, None, Some(key)) => Wanted::Key(key),
            (None, None, None) => Wanted::Any,
        };
        self.open_in(agent, self.profiles.wait_for(wanted).await?, new).await
    }

    /// Opens a blank tab in the place of a named one that was closed.
    pub async fn reopen_tab(self: &Arc<Self>, agent: &Arc<Agent>, name: &str, closed: NamedTab) -> Result<TabHandle> {
        let profile = self.profiles.wait_for(Wanted::Key(&closed.profile)).await?;
        let handle = self.open_in(agent, profile, NewTab { tags: closed.tags, ..NewTab::default() }).await?;
        agent.give_name(&handle, name, &closed.url);
        Ok(handle)
    }

    async fn open_in(self: &Arc<Self>, agent: &Arc<Agent>, profile: Arc<Profile>, new: NewTab) -> Result<TabHandle> {
        let last_window = agent.memory.lock().window;
        let window_id = match last_window.and_then(|window| self.profiles.resolve(window.0, None)) {
            Some((key, ChromeId::Window(window))) if key == profile.key => Some(window),
            _ => None,
        };
        let (state, agent) = (self.clone(), agent.clone());
        // A task of its own, so that a cancelled call leaves no tab that nobody owns.
        let opening = tokio::spawn(async move {
            let info = profile.browser.request(&CreateTab { window_id, active: new.active }).await?;
            let handle = state.handle_of(&profile, info);
            agent.remember(|memory| memory.opened.insert(handle.id, Opened { tags: new.tags, retired: false }));
            state.holds.take(&agent, handle.id);
            state.select_tab(&agent, &handle);
            state.gather(&agent, &handle).await;
            Ok(handle)
        });
        opening.await.unwrap_or_else(|error| std::panic::resume_unwind(error.into_panic()))
    }

    /// Makes a tab that `opener` opened the agent's own.
    pub fn adopt_tab(self: &Arc<Self>, agent: &Arc<Agent>, opener: &TabHandle, opened: TabInfo) -> TabId {
        let handle = self.handle_of(&opener.profile, opened);
        let (id, tags) = (handle.id, agent.tags_of(opener.id).unwrap_or_default());
        agent.remember(|memory| memory.opened.insert(id, Opened { tags, retired: false }));
        let (state, agent) = (self.clone(), agent.clone());
        tokio::spawn(async move { state.gather(&agent, &handle).await });
        id
    }

    pub(crate) fn works_in(self: &Arc<Self>, agent: &Arc<Agent>, handle: &TabHandle) {
        let is_back = agent.remember(|memory| {
            memory.window = Some(handle.window);
            memory.opened.get_mut(&handle.id).is_some_and(|opened| std::mem::take(&mut opened.retired))
        });
        if is_back {
            let (state, agent, handle) = (self.clone(), agent.clone(), handle.clone());
            tokio::spawn(async move { state.regather(&agent, &handle).await });
        }
    }

    /// Closes the tab without asking its page.
    pub async fn close_tab(&self, agent: &Agent, handle: &TabHandle) -> Result<()> {
        let tab_ids = vec![handle.info.id];
        // Chrome saves a group whose last tab is closed, but not one that was emptied first.
        if let Some(group_id) = handle.info.group_id
            && handle.browser.request(&GetGroup { group_id }).await?.is_some_and(|group| Label::of(&group).is_some())
        {
            drop(handle.browser.request(&UngroupTabs { tab_ids: tab_ids.clone() }).await);
        }
        handle.browser.request(&CloseTabs { tab_ids }).await?;
        agent.remember(|memory| memory.knows_current_is_closed |= memory.current == Some(handle.id));
        self.unlist(&handle.profile, handle.info.id);
        self.tab_closed(handle.id);
        Ok(())
    }

    /// Lets Chrome free the memory of the tabs that a finished agent leaves open.
    pub(crate) async fn let_chrome_discard(&self, agent: &Agent) {
        let requests = agent.opened_tabs().into_iter().filter_map(|tab| match self.profiles.resolve(tab.0, None)? {
            (key, ChromeId::Tab(tab_id)) => {
                Some(self.profiles.connected_now(&key)?.browser.request(&AllowDiscarding { tab_id }))
            }
            _ => None,
        });
        join_all(requests).await;
    }
}
