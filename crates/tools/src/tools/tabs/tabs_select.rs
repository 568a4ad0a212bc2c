use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::Result;
use tabwright_protocol::{agent::ToolSet, extension::tabs::ShowTab};

use crate::{
    arguments::{Shared, mismatched},
    dispatch::{
        context::Call,
        tabs::check_label,
        tool::{Scope, Tool},
    },
    response::reply::Reply,
};

#[derive(Deserialize, JsonSchema)]
pub struct TabsSelect {
    /// Alone, the name of the tab to select, which is reopened if it was closed. With `tabId`, the name to give it.
    name: Option<String>,
    /// Bring the tab and its window to the front. Only for when the person asks to see it.
    #[serde(default)]
    show: bool,
}

impl Tool for TabsSelect {
    const NAME: &str = "tabs_select";
    const DESCRIPTION: &str =
        "Make a tab current, by tabId or name; both together name it. show brings it in front of the person.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId];

    fn scope(&self) -> Result<Scope> {
        check_label("name", self.name.as_deref()).map(|()| Scope::Hub)
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let was = self.name.as_ref().and_then(|name| call.agent.named(name).ok()).map(|named| named.tab);
        let handle = match (call.shared.tab_id, &self.name) {
            (None, Some(name)) => call.named_tab(name, true).await?,
            (None, None) if !self.show => return Err(mismatched("Give a tabId from tabs_context, or a name.")),
            _ => call.pick_tab(None).await?,
        };
        call.gate.approach(&handle)?;
        if let Some(name) = &self.name {
            call.agent.check_room_for(name)?;
            call.agent.give_name(&handle, name, &handle.info.url);
        }
        call.state().select_tab(&call.agent, &handle);
        if self.show {
            handle.browser.request(&ShowTab { tab_id: handle.info.id }).await?;
        }
        let is_reopened = call.shared.tab_id.is_none() && was.is_some_and(|was| was != handle.id);
        let headline = format!(
            "tab {} is current{}{}",
            handle.id,
            if is_reopened { ", reopened" } else { "" },
            if self.show { ", and shown" } else { "" }
        );
        Ok(Reply::saying(headline).fenced("tabs", call.title_and_url(&handle).to_string()))
    }
}
