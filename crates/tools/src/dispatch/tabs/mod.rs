//! How tools reach the browser's tabs. A tool only sees a `TabView`; each method that changes a tab checks first.

mod ask_demonstration;
mod ask_person;
mod ask_to_point;
mod close;

use std::{collections::HashMap, sync::Arc};

use tabwright_browser::{
    Gate, Result,
    navigation::{self, Destination, Navigation},
    tab::TabEvent,
    text::quoted,
};
use tabwright_protocol::{
    ErrorCode,
    extension::{
        groups::GroupInfo,
        tabs::{ShowTab, TabInfo},
    },
};
use tabwright_state::{Agent, GroupId, NewTab, Profile, State, TabHandle, TabId, WindowId, calls, tabs};
use url::Url;

use super::{Scope, ToolContext};
use crate::arguments::{MAX_LABEL_CHARS, NAVIGATION_TIMEOUT, parse_url};

pub use ask_demonstration::DemonstrationAnswer;
pub use close::tab_list;

/// A tab as it was when it was looked up. It gives no access to the browser.
#[derive(Clone)]
pub struct TabView {
    pub(super) handle: TabHandle,
}

impl From<TabHandle> for TabView {
    fn from(handle: TabHandle) -> Self {
        Self { handle }
    }
}

impl TabView {
    pub fn id(&self) -> TabId {
        self.handle.id
    }

    pub fn info(&self) -> &TabInfo {
        &self.handle.info
    }

    pub fn window(&self) -> WindowId {
        self.handle.window
    }

    pub fn group(&self) -> Option<GroupId> {
        self.handle.group
    }

    pub fn profile(&self) -> &str {
        &self.handle.profile.name
    }
}

#[derive(Clone, Copy)]
pub struct Tabs<'a> {
    context: &'a ToolContext,
    state: &'a Arc<State>,
    agent: &'a Arc<Agent>,
}

impl<'a> Tabs<'a> {
    pub(super) fn new(context: &'a ToolContext) -> Self {
        Self { context, state: &context.dispatcher.state, agent: &context.agent }
    }

    /// Every tab of the profiles that the agent may use. Ask `SiteGate::may_list` before showing a title or URL.
    pub async fn list(self) -> Result<Vec<TabView>> {
        Ok(tabs::list(self.state, self.agent).await?.into_iter().map(TabView::from).collect())
    }

    /// The tab with that id, or without one the agent's current tab. Unlike `pick`, it never opens a tab.
    pub async fn get(self, id: Option<TabId>) -> Result<TabView> {
        Ok(tabs::get_or_current(self.state, self.agent, id).await?.into())
    }

    /// Like `get`, but gives `None` if the tab has been closed.
    pub async fn find(self, id: TabId) -> Result<Option<TabView>> {
        Ok(tabs::find(self.state, self.agent, id).await?.map(TabView::from))
    }

    /// The tab that the call's `tabId` names, or else the agent's current one, which is reopened if it has a name.
    /// If the agent has no tab and the call has a `destination`, a tab is opened.
    pub async fn pick(self, destination: Option<&Url>) -> Result<TabView> {
        let (given, name) = (self.context.shared.tab_id.map(TabId), self.agent.current_name());
        if let (None, None, None, Some(_)) = (given, self.agent.current_tab(), &name, destination) {
            return self.open(NewTab::default()).await;
        }
        match (self.get(given).await, name) {
            (Err(failure), Some(name)) if failure.code() == ErrorCode::TabClosed => {
                self.named(&name, destination.is_none()).await
            }
            (picked, _) => picked,
        }
    }

    /// The agent's tab of that name. If it was closed, it is reopened: at its last URL with `restore`, or else blank.
    pub async fn named(self, name: &str, restore: bool) -> Result<TabView> {
        // Two calls at once must not both reopen it.
        let _reopening = self.agent.reopen_lock.lock().await;
        let named = self.agent.named(name)?;
        if let Some(tab) = self.find(named.tab).await? {
            return Ok(tab);
        }
        let url = parse_url("url", &named.url).ok().filter(|url| restore && url.has_host());
        self.context.gate.request(url.as_slice()).await?;
        let handle = tabs::reopen(self.state, self.agent, name, named).await?;
        if let Some(url) = url {
            let scope = Scope::Navigation { url: Some(url.clone()) };
            let (context, _permit) = self.context.in_tab(handle.clone().into(), &scope).await?;
            navigation::navigate(context.page()?, Navigation::new(Destination::Url(url), NAVIGATION_TIMEOUT)).await?;
        }
        let line = format!("{} had been closed, and was reopened as tab {}", quoted(name, MAX_LABEL_CHARS), handle.id);
        handle.tab().report(TabEvent::Line(line));
        self.get(Some(handle.id)).await
    }

    /// Opens a blank tab, which becomes the agent's current one.
    pub async fn open(self, options: NewTab) -> Result<TabView> {
        Ok(tabs::open(self.state, self.agent, options).await?.into())
    }

    /// Makes a tab that the call's page has opened the agent's own.
    pub fn adopt(self, opened: TabInfo) -> Result<TabId> {
        Ok(tabs::adopt(self.state, self.agent, self.context.actions()?.tab(), opened))
    }

    /// Makes it the agent's current tab, and gives it the `name`, under which it would be reopened at `url`.
    pub fn select(self, tab: &TabView, name: Option<&str>, url: &str) -> Result<()> {
        self.context.gate.check_tab(&tab.handle)?;
        if let Some(name) = name {
            self.agent.check_name_limit(name)?;
            self.agent.name_tab(&tab.handle, name, url);
        }
        self.agent.select_tab(&tab.handle);
        Ok(())
    }

    /// Brings the tab and its window to the front.
    pub async fn show(self, tab: &TabView) -> Result<()> {
        self.context.gate.check_tab(&tab.handle)?;
        tab.handle.browser.request(&ShowTab { tab_id: tab.info().id }).await
    }

    /// Lets go of all of the agent's tabs, and leaves them open.
    pub async fn release_all(self) {
        calls::finish(self.state, self.agent).await;
    }

    pub fn is_open(self, id: TabId) -> bool {
        self.state.profiles.is_tab_open(id)
    }

    /// The name of the agent that opened each tab.
    pub fn openers(self) -> HashMap<TabId, String> {
        let opened_by = |agent: Arc<Agent>| agent.opened_tabs().into_iter().map(move |tab| (tab, agent.name.clone()));
        self.state.agents.all().into_iter().flat_map(opened_by).collect()
    }

    /// The names of profiles that were connected a moment ago, and whose tabs are missing from `list`.
    pub fn disconnected_profiles(self) -> Vec<String> {
        let profiles = self.state.profiles.status().into_iter().filter(|_| self.agent.identity.profile.is_none());
        profiles.filter(|profile| !profile.connected).map(|profile| profile.name).collect()
    }

    pub async fn groups(self) -> Result<HashMap<GroupId, GroupInfo>> {
        tabs::list_groups(self.state, self.agent).await
    }

    /// A group, and the name of its profile.
    pub async fn group(self, id: GroupId) -> Result<(String, GroupInfo)> {
        tabs::get_group(self.state, self.agent, id).await.map(|(profile, group)| (profile.name.clone(), group))
    }

    /// The id by which agents know a group that Chrome has just made.
    pub fn group_id(self, profile: &Profile, chrome_id: i32) -> GroupId {
        self.state.profiles.group_id(profile, chrome_id)
    }

    /// Gives access to the tabs' browsers, in order to change their groups. That shows nothing of a page, so it needs
    /// no grant, but the caller must be allowed to know of each tab and no other agent may be acting in it.
    pub fn for_grouping(self, tabs: Vec<TabView>) -> Result<Vec<TabHandle>> {
        let check = |TabView { handle }| {
            self.context.gate.check_tab_is_visible(&handle)?;
            self.state.locks.check(self.agent, handle.id)?;
            Ok(handle)
        };
        tabs.into_iter().map(check).collect()
    }
}
