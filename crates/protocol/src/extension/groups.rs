//! The relay to `chrome.tabGroups`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Extension, tabs::ChromeTabId};
use crate::calls::calls;

calls!(GroupCalls for Extension {
    ListGroups => Vec<GroupInfo>,
    GetGroup => Option<GroupInfo>,
    CreateGroup => i32,
    AddToGroup => (),
    UpdateGroup => (),
    UngroupTabs => (),
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, schemars::JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum GroupColor {
    Grey,
    Blue,
    Red,
    Yellow,
    Green,
    Pink,
    Purple,
    Cyan,
    Orange,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GroupInfo {
    pub id: i32,
    pub window_id: i32,
    pub title: String,
    pub color: GroupColor,
    pub collapsed: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct ListGroups {}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GetGroup {
    pub group_id: i32,
}

/// Replies with the new group's id. Without `window_id`, Chrome would move the tabs to the focused window.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CreateGroup {
    pub window_id: i32,
    pub tab_ids: Vec<ChromeTabId>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AddToGroup {
    pub group_id: i32,
    pub tab_ids: Vec<ChromeTabId>,
}

/// A field that is `None` is left unchanged.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UpdateGroup {
    pub group_id: i32,
    pub title: Option<String>,
    pub color: Option<GroupColor>,
    pub collapsed: Option<bool>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UngroupTabs {
    pub tab_ids: Vec<ChromeTabId>,
}
