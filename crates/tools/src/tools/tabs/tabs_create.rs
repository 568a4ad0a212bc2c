use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Gate, Result};
use tabwright_protocol::{agent::ToolSet, extension::tabs::ShowTab};
use tabwright_state::{NewTab, TabHandle, Tags};
use url::Url;

use crate::{
    arguments::{mismatched, web_address},
    dispatch::{
        context::Call,
        tabs::{check_label, plain_visit},
        tool::{Scope, Tool},
    },
    response::reply::Reply,
};

#[derive(Deserialize, JsonSchema)]
pub struct TabsCreate {
    /// Where to go. Without it the tab is blank.
    url: Option<String>,
    /// Bring the tab to the front. Only for when the person asks to see it.
    #[serde(default)]
    active: bool,
    /// A browser profile's name, from `tabs_context`. By default, the profile of the current tab.
    profile: Option<String>,
    /// A name for `tabs_select`. A named tab that was closed is reopened on its next use. If the name is in use,
    /// that tab is used instead of a new one.
    name: Option<String>,
    /// The title of the tab's group, instead of the agent's name.
    group: Option<String>,
    /// A task's label, by which `tabs_close` closes its tabs together.
    owner: Option<String>,
}

impl TabsCreate {
    fn url(&self) -> Result<Option<Url>> {
        self.url.as_ref().map(|url| web_address("url", url)).transpose()
    }

    async fn open(self, call: &Call, url: Option<&Url>) -> Result<TabHandle> {
        let Self { active, profile, name, group, owner, .. } = self;
        name.iter().try_for_each(|name| call.agent.check_room_for(name))?;
        let handle =
            call.state().open_tab(&call.agent, NewTab { active, profile, tags: Tags { group, owner } }).await?;
        name.inspect(|name| call.agent.give_name(&handle, name, url.map_or("about:blank", Url::as_str)));
        Ok(handle)
    }

    async fn reuse(&self, call: &Call, name: &str) -> Result<TabHandle> {
        let handle = call.named_tab(name, self.url.is_none()).await?;
        if self.profile.as_ref().is_some_and(|profile| profile.to_lowercase() != handle.profile.name.to_lowercase()) {
            return Err(mismatched(format!(
                "That name is in use in the profile {:?}. Choose another.",
                handle.profile.name
            )));
        }
        call.state().select_tab(&call.agent, &handle);
        if self.active {
            handle.browser.request(&ShowTab { tab_id: handle.info.id }).await?;
        }
        Ok(handle)
    }
}

impl Tool for TabsCreate {
    const NAME: &str = "tabs_create";
    const DESCRIPTION: &str = "Open a background tab and make it current. A tab with a name reopens if closed. \
        group and owner are labels for tabs_close. active shows it to the person.";
    const SETS: &[ToolSet] = &[ToolSet::Core];

    fn scope(&self) -> Result<Scope> {
        check_label("name", self.name.as_deref())?;
        check_label("group", self.group.as_deref())?;
        check_label("owner", self.owner.as_deref())?;
        self.url().map(|_| Scope::Hub)
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let url = self.url()?;
        call.gate.request(url.as_slice()).await?;
        let handle = match self.name.as_ref().filter(|name| call.agent.named(name).is_ok()) {
            Some(name) => self.reuse(call, name).await?,
            None => self.open(call, url.as_ref()).await?,
        };
        let Some(url) = url else { return Ok(Reply::saying(format!("tab {}", handle.id))) };
        let mut call = call.clone();
        let _turn = call.enter_tab(handle, &Scope::Leaving { for_url: Some(url.clone()) }).await?;
        call.navigate(plain_visit(url)).await
    }
}
