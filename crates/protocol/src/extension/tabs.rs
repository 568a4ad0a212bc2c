//! The relay to `chrome.tabs`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Extension;
use crate::calls::calls;

calls!(TabCalls for Extension {
    ListTabs => Vec<TabInfo>,
    GetTab => Option<TabInfo>,
    CreateTab => TabInfo,
    ShowTab => (),
    AllowDiscarding => (),
    CloseTabs => (),
    ReloadTab => (),
    NavigateTab => (),
});

/// Unique only within one run of one browser.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct ChromeTabId(pub i32);

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TabInfo {
    pub id: ChromeTabId,
    pub window_id: i32,
    pub index: u32,
    pub group_id: Option<i32>,
    pub title: String,
    /// The committed URL, or the pending one while nothing has committed.
    pub url: String,
    pub active: bool,
    pub pinned: bool,
    pub audible: bool,
    pub discarded: bool,
    pub loading: bool,
    pub incognito: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct ListTabs {}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GetTab {
    pub tab_id: ChromeTabId,
}

/// Opens `about:blank` in a tab that Chrome will not discard. The hub navigates it after attaching the debugger.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CreateTab {
    /// Used if it still exists; otherwise the last focused normal window is.
    pub window_id: Option<i32>,
    pub active: bool,
}

/// Brings the tab and its window to the front.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ShowTab {
    pub tab_id: ChromeTabId,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AllowDiscarding {
    pub tab_id: ChromeTabId,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CloseTabs {
    pub tab_ids: Vec<ChromeTabId>,
}

/// Reloads a crashed tab. Replies when the tab has a document again.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReloadTab {
    pub tab_id: ChromeTabId,
}

/// Navigates a tab that the debugger cannot attach to. Replies when the new document has committed.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NavigateTab {
    pub tab_id: ChromeTabId,
    pub url: String,
}
