use std::{fmt, sync::Arc};

use tabwright_browser::{Browser, Result, Tab};
use tabwright_protocol::extension::tabs::{ChromeTabId, CreateTab, GetTab, ListTabs, TabInfo};
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::{Agent, State, StateError};

/// A tab's id as agents know it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct TabId(pub i64);

impl fmt::Display for TabId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Acts,
}

#[derive(Clone)]
pub struct TabHandle {
    pub id: TabId,
    pub browser: Arc<Browser>,
    /// As it was when the handle was made.
    pub info: TabInfo,
}

impl TabHandle {
    fn new(browser: &Arc<Browser>, info: TabInfo) -> Self {
        Self { id: TabId(info.id.0.into()), browser: browser.clone(), info }
    }

    pub fn tab(&self) -> Arc<Tab> {
        self.browser.tab(self.info.id)
    }
}

/// The right to run one call in one tab.
pub struct Turn {
    _held: OwnedMutexGuard<()>,
}

#[derive(Default)]
struct Queue(Arc<Mutex<()>>);

impl State {
    pub async fn list_tabs(&self, _agent: &Agent) -> Result<Vec<TabHandle>> {
        let browser = self.profiles.browser().await?;
        Ok(browser.request(&ListTabs {}).await?.into_iter().map(|info| TabHandle::new(&browser, info)).collect())
    }

    /// The named tab, or else the agent's current one; never the one that the person is looking at.
    pub async fn pick_tab(&self, agent: &Agent, named: Option<TabId>) -> Result<TabHandle> {
        let id = named.or(agent.current_tab()).ok_or(StateError::NoTab)?;
        let missing = || if named.is_some() { StateError::TabNotFound(id) } else { StateError::CurrentTabClosed(id) };
        let browser = self.profiles.browser().await?;
        let tab_id = ChromeTabId(id.0.try_into().map_err(|_| missing())?);
        Ok(TabHandle::new(&browser, browser.request(&GetTab { tab_id }).await?.ok_or_else(missing)?))
    }

    /// Opens a blank tab, and makes it the agent's current one.
    pub async fn open_tab(&self, agent: &Agent, active: bool) -> Result<TabHandle> {
        let browser = self.profiles.browser().await?;
        let handle = TabHandle::new(&browser, browser.request(&CreateTab { window_id: None, active }).await?);
        let mut tabs = agent.tabs.lock();
        tabs.opened.insert(handle.id);
        tabs.current = Some(handle.id);
        Ok(handle)
    }

    /// Makes a tab that `opener` opened the agent's own.
    pub fn adopt_tab(&self, agent: &Agent, opener: &TabHandle, opened: TabInfo) -> TabId {
        let id = TabHandle::new(&opener.browser, opened).id;
        agent.tabs.lock().opened.insert(id);
        id
    }

    /// Waits until the calls ahead in this tab are done.
    pub async fn take_turn(&self, agent: &Agent, handle: &TabHandle, _effect: Effect) -> Result<Turn> {
        let tab = handle.tab();
        let queue = tab.state::<Queue>().lock().0.clone();
        agent.tabs.lock().used.insert(handle.id, tab);
        Ok(Turn { _held: queue.lock_owned().await })
    }
}
