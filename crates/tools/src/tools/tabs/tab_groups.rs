use std::sync::Arc;

use futures_util::future::try_join_all;
use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::Result;
use tabwright_protocol::{
    agent::ToolSet,
    extension::{
        groups::{AddToGroup, CreateGroup, GroupColor, UngroupTabs, UpdateGroup},
        tabs::ChromeTabId,
    },
};
use tabwright_state::{GroupId, StateError, TabHandle, TabId};

use crate::{
    arguments::{bad_combination, invalid},
    dispatch::{Arguments, PanelWording, Scope, Tool, ToolContext, argument_words, tab_list},
    response::Reply,
};

const MAX_TABS: usize = 500;
const MAX_TITLE_CHARS: usize = 200;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Create,
    Update,
    Add,
    Ungroup,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TabGroups {
    /// `create` makes a group of `tabIds`, `add` moves them into `groupId`, and `update` changes `groupId`. `ungroup`
    /// removes `tabIds`, or every tab of `groupId`, from their group.
    action: Action,
    /// Up to 500 tabs. To be grouped, they must be in one window and not pinned.
    #[serde(default)]
    tab_ids: Vec<i64>,
    /// A group's id, from `tabs_context`.
    group_id: Option<i64>,
    /// The group's title, for `create` and `update`. A property that is left out stays as it is.
    title: Option<String>,
    /// For `create` and `update`.
    #[schemars(extend("onlyWith" = ["action=create", "action=update"]))]
    color: Option<GroupColor>,
    /// For `create` and `update`. The group of a window's active tab cannot be collapsed.
    collapsed: Option<bool>,
}

impl Tool for TabGroups {
    const NAME: &str = "tab_groups";
    const DESTRUCTIVE: bool = false;
    const OPEN_WORLD: bool = false;
    const DESCRIPTION: &str = "\
        Organise tabs of one window into groups. create takes tabIds, add takes groupId and tabIds, update takes \
        groupId, and ungroup takes either. One bad id changes nothing.";
    const SETS: &[ToolSet] = &[ToolSet::Tabs];
    const PANEL_WORDING: PanelWording = &[("", "Arrange tab groups")];

    fn scope(&self) -> Result<Scope> {
        if self.tab_ids.len() > MAX_TABS {
            return Err(invalid("tabIds", format!("it can hold {MAX_TABS} tabs at most")));
        }
        if self.title.as_ref().is_some_and(|title| title.chars().count() > MAX_TITLE_CHARS) {
            return Err(invalid("title", format!("it can have {MAX_TITLE_CHARS} characters at most")));
        }
        let has_properties = self.title.is_some() || self.color.is_some() || self.collapsed.is_some();
        match (self.action, !self.tab_ids.is_empty(), self.group_id.is_some(), has_properties) {
            (Action::Create, true, false, _)
            | (Action::Update, false, true, true)
            | (Action::Add, true, true, false) => Ok(Scope::Hub),
            (Action::Ungroup, has_tabs, has_group, false) if has_tabs != has_group => Ok(Scope::Hub),
            (Action::Create, ..) => {
                Err(bad_combination("create takes tabIds, and may take title, color and collapsed."))
            }
            (Action::Update, ..) => Err(bad_combination("update takes groupId, and title, color or collapsed.")),
            (Action::Add, ..) => Err(bad_combination("add takes groupId and tabIds, and nothing else.")),
            (Action::Ungroup, ..) => Err(bad_combination("ungroup takes either tabIds or groupId, and nothing else.")),
        }
    }

    /// Everything is looked up and checked before the first change.
    async fn run(mut self, context: &ToolContext) -> Result<Reply> {
        let tabs = context.tabs();
        self.tab_ids.sort_unstable();
        self.tab_ids.dedup();
        let given = try_join_all(self.tab_ids.iter().map(|id| tabs.get(Some(TabId(*id))))).await?;
        let mut given = tabs.for_grouping(given)?;
        given.sort_by_key(|tab| tab.info.index);

        let Some(id) = self.group_id.map(GroupId) else {
            return if self.action == Action::Create {
                self.create(context, &given).await
            } else {
                ungroup(context, &given).await
            };
        };
        let (profile, group) = tabs.group(id).await?;
        if self.action == Action::Add {
            check_groupable(&given, &profile, group.window_id)?;
            check_collapsible(&given, group.collapsed)?;
            context.gate.mark_acted();
            given[0].browser.request(&AddToGroup { group_id: group.id, tab_ids: chrome_ids(&given) }).await?;
            return Ok(Reply::saying(format!("added {} to group {id}", listed(&given))));
        }
        let mut members = tabs.list().await?;
        members.retain(|tab| tab.group() == Some(id));
        let members = tabs.for_grouping(members)?;
        if self.action == Action::Ungroup {
            return ungroup(context, &members).await;
        }
        check_collapsible(&members, self.collapsed == Some(true))?;
        let browser = &members.first().ok_or(StateError::GroupNotFound(id))?.browser;
        context.gate.mark_acted();
        browser.request(&self.into_update(group.id)).await?;
        Ok(Reply::saying(format!("updated group {id}")))
    }

    fn audit_detail(arguments: &Arguments) -> String {
        argument_words(arguments, &["action"])
    }
}

impl TabGroups {
    fn into_update(self, group_id: i32) -> UpdateGroup {
        UpdateGroup { group_id, title: self.title, color: self.color, collapsed: self.collapsed }
    }

    async fn create(self, context: &ToolContext, given: &[TabHandle]) -> Result<Reply> {
        let (profile, window_id) = (&given[0].profile, given[0].info.window_id);
        check_groupable(given, &profile.name, window_id)?;
        check_collapsible(given, self.collapsed == Some(true))?;
        context.gate.mark_acted();
        let group = profile.browser.request(&CreateGroup { window_id, tab_ids: chrome_ids(given) }).await?;
        profile.browser.request(&self.into_update(group)).await?;
        Ok(Reply::saying(format!("created group {} of {}", context.tabs().group_id(profile, group), listed(given))))
    }
}

async fn ungroup(context: &ToolContext, given: &[TabHandle]) -> Result<Reply> {
    context.gate.mark_acted();
    for in_profile in given.chunk_by(|one, next| Arc::ptr_eq(&one.profile, &next.profile)) {
        in_profile[0].browser.request(&UngroupTabs { tab_ids: chrome_ids(in_profile) }).await?;
    }
    Ok(Reply::saying(format!("ungrouped {}", listed(given))))
}

/// Refuses tabs that Chrome would have to unpin, or move to another window, in order to group them.
fn check_groupable(given: &[TabHandle], profile: &str, window_id: i32) -> Result<()> {
    for tab in given {
        if tab.profile.name != profile || tab.info.window_id != window_id {
            return Err(bad_combination(format!(
                "Tab {} is in another window, so nothing changed. A group has one window.",
                tab.id
            )));
        }
        if tab.info.pinned {
            return Err(bad_combination(format!("Tab {} is pinned, so nothing changed. Leave it out.", tab.id)));
        }
    }
    Ok(())
}

/// Refuses to collapse the active tab, because Chrome would switch the person to another tab.
fn check_collapsible(members: &[TabHandle], collapsed: bool) -> Result<()> {
    match members.iter().find(|tab| collapsed && tab.info.active) {
        Some(tab) => Err(bad_combination(format!(
            "Tab {} is its window's active tab and cannot be in a collapsed group, so nothing changed. Keep the group open.",
            tab.id
        ))),
        None => Ok(()),
    }
}

fn chrome_ids(given: &[TabHandle]) -> Vec<ChromeTabId> {
    given.iter().map(|tab| tab.info.id).collect()
}

fn listed(given: &[TabHandle]) -> String {
    tab_list(&given.iter().map(|tab| tab.id).collect::<Vec<_>>())
}
