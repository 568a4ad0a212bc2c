use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::Result;
use tabwright_protocol::agent::ToolSet;

use super::listing::title_and_url;
use crate::{
    arguments::{Shared, bad_combination, check_label},
    dispatch::{Arguments, PanelWording, Scope, Tool, ToolContext, argument_words},
    response::Reply,
};

#[derive(Deserialize, JsonSchema)]
pub struct TabsSelect {
    /// Without `tabId`, the name of the tab to select, which is reopened if it was closed. With `tabId`, the name to
    /// give that tab.
    name: Option<String>,
    /// Bring the tab and its window to the front. Use this only when the person asks to see it.
    #[serde(default)]
    show: bool,
}

impl Tool for TabsSelect {
    const NAME: &str = "tabs_select";
    const DESTRUCTIVE: bool = false;
    const DESCRIPTION: &str =
        "Make a tab current, by tabId or name; both together name it. show brings it in front of the person.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId];
    const CHANGES_CURRENT_TAB: bool = true;
    const SCRIPT_RESULT: Option<&str> = Some("Reply & { tabId: number }");
    const PANEL_WORDING: PanelWording = &[("", "Switch to another tab")];

    fn scope(&self) -> Result<Scope> {
        check_label("name", self.name.as_deref()).map(|()| Scope::Hub)
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let was = self.name.as_ref().and_then(|name| context.agent.named(name).ok()).map(|named| named.tab);
        let tabs = context.tabs();
        let tab = match (context.shared.tab_id, &self.name) {
            (None, Some(name)) => tabs.named(name, true).await?,
            (None, None) if !self.show => return Err(bad_combination("Give a tabId from tabs_context, or a name.")),
            _ => tabs.pick(None).await?,
        };
        tabs.select(&tab, self.name.as_deref(), &tab.info().url)?;
        if self.show {
            tabs.show(&tab).await?;
        }
        let is_reopened = context.shared.tab_id.is_none() && was.is_some_and(|was| was != tab.id());
        let reopened = if is_reopened { ", reopened" } else { "" };
        let shown = if self.show { ", and shown" } else { "" };
        let headline = format!("tab {} is current{reopened}{shown}", tab.id());
        Ok(Reply::saying(headline).fenced("tabs", title_and_url(context, &tab).to_string()).field("tabId", tab.id()))
    }

    fn audit_detail(arguments: &Arguments) -> String {
        argument_words(arguments, &["name"])
    }
}
