use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Fault, Result, text::shortened};
use tabwright_protocol::{ErrorCode, agent::ToolSet};
use tabwright_state::{GroupLabel, TabId};

use crate::{
    arguments::{Shared, bad_combination},
    dispatch::{Arguments, PanelWording, Scope, TabView, Tool, ToolContext, argument_words},
    response::Reply,
};

#[derive(Deserialize, JsonSchema)]
pub struct TabsClose {
    /// Close the tab that has this name, and free the name.
    #[schemars(extend("narrowsWith" = []))]
    name: Option<String>,
    /// Close every tab in the groups that have this title.
    #[schemars(extend("narrowsWith" = []))]
    group: Option<String>,
    /// Close every tab that this agent opened with this `owner`.
    #[schemars(extend("narrowsWith" = []))]
    owner: Option<String>,
    /// Close even a tab that this agent did not open, or a page with unsaved work.
    #[serde(default)]
    force: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("No open tab has the {0} {1:?}. List the tabs with tabs_context.")]
struct NoMatchingTab(&'static str, String);

impl Fault for NoMatchingTab {
    fn code(&self) -> ErrorCode {
        ErrorCode::TabNotFound
    }
}

impl Tool for TabsClose {
    const NAME: &str = "tabs_close";
    const DESCRIPTION: &str = "Close the current tab, or by tabId, name, group title or owner. \
        Tabs you did not open, and unsaved work, need force.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId];
    const CHANGES_CURRENT_TAB: bool = true;
    const PANEL_WORDING: PanelWording = &[("", "Close tabs")];

    fn scope(&self) -> Result<Scope> {
        Ok(Scope::Hub)
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let agent = &context.agent;
        let tabs = match (context.shared.tab_id, &self.name, &self.group, &self.owner) {
            (given, None, None, None) => vec![context.tabs().get(given.map(TabId)).await?],
            (None, Some(name), None, None) => context.tabs().find(agent.named(name)?.tab).await?.into_iter().collect(),
            (None, None, Some(title), None) => at_least_one(in_groups_titled(context, title).await?, "group", title)?,
            (None, None, None, Some(owner)) => {
                let mut tabs = context.tabs().list().await?;
                tabs.retain(|tab| agent.tags_of(tab.id()).is_some_and(|tags| tags.owner.as_ref() == Some(owner)));
                at_least_one(tabs, "owner", owner)?
            }
            _ => return Err(bad_combination("Give only one of tabId, name, group and owner.")),
        };
        let reply = context.tabs().close(tabs, self.force).await?;
        self.name.inspect(|name| agent.forget_name(name));
        Ok(reply)
    }

    fn audit_detail(arguments: &Arguments) -> String {
        argument_words(arguments, &["name"])
    }
}

fn at_least_one(tabs: Vec<TabView>, what: &'static str, label: &str) -> Result<Vec<TabView>> {
    if tabs.is_empty() { Err(NoMatchingTab(what, shortened(label, 60)).into()) } else { Ok(tabs) }
}

/// An agent's group matches with or without the activity that is shown in its title. The agent's own tabs also match by
/// the group that they were opened in, even if that group no longer exists.
async fn in_groups_titled(context: &ToolContext, title: &str) -> Result<Vec<TabView>> {
    let mut groups = context.tabs().groups().await?;
    groups.retain(|_, group| group.title == title || GroupLabel::of(group).is_some_and(|label| label.title == title));
    let groups: HashSet<_> = groups.into_keys().collect();
    let mut tabs = context.tabs().list().await?;
    tabs.retain(|tab| {
        let is_tagged = context
            .agent
            .tags_of(tab.id())
            .is_some_and(|tags| tags.group.as_ref().unwrap_or(&context.agent.name) == title);
        is_tagged || tab.group().is_some_and(|group| groups.contains(&group))
    });
    Ok(tabs)
}
