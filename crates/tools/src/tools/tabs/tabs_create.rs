use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Gate, Result,
    navigation::{Destination, Navigation},
};
use tabwright_protocol::agent::ToolSet;
use tabwright_state::{NewTab, Tags};
use url::Url;

use crate::{
    arguments::{NAVIGATION_TIMEOUT, bad_combination, check_label, parse_url_or_path},
    dispatch::{Arguments, PanelWording, RecordAs, Scope, TabView, Tool, ToolContext, argument_words},
    response::Reply,
    tools::page::navigate::navigate,
};

#[derive(Deserialize, JsonSchema)]
pub struct TabsCreate {
    /// The URL to open. Without it, the tab is blank.
    url: Option<String>,
    /// Bring the tab to the front. Use this only when the person asks to see it.
    #[serde(default)]
    active: bool,
    /// A browser profile's name, from `tabs_context`. By default, the profile of the current tab.
    profile: Option<String>,
    /// A name for `tabs_select`. A named tab that was closed is reopened on its next use. If the name is in use,
    /// that tab is used instead of a new one.
    name: Option<String>,
    /// The title of the tab's group, instead of the agent's name.
    group: Option<String>,
    /// A label for the task. `tabs_close` can close all tabs that have the same label.
    owner: Option<String>,
}

impl TabsCreate {
    fn url(&self) -> Result<Option<Url>> {
        self.url.as_ref().map(|url| parse_url_or_path("url", url)).transpose()
    }

    async fn open(self, context: &ToolContext, url: Option<&Url>) -> Result<TabView> {
        let Self { active, profile, name, group, owner, .. } = self;
        name.iter().try_for_each(|name| context.agent.check_name_limit(name))?;
        let tab = context.tabs().open(NewTab { active, profile, tags: Tags { group, owner } }).await?;
        if name.is_some() {
            context.tabs().select(&tab, name.as_deref(), url.map_or("about:blank", Url::as_str))?;
        }
        Ok(tab)
    }

    async fn reuse(&self, context: &ToolContext, name: &str) -> Result<TabView> {
        let tab = context.tabs().named(name, self.url.is_none()).await?;
        if self.profile.as_ref().is_some_and(|profile| profile.to_lowercase() != tab.profile().to_lowercase()) {
            return Err(bad_combination(format!(
                "That name is in use in the profile {:?}. Choose another.",
                tab.profile()
            )));
        }
        context.tabs().select(&tab, None, &tab.info().url)?;
        if self.active {
            context.tabs().show(&tab).await?;
        }
        Ok(tab)
    }
}

impl Tool for TabsCreate {
    const NAME: &str = "tabs_create";
    const DESTRUCTIVE: bool = false;
    const DESCRIPTION: &str = "Open a background tab and make it current. A tab with a name reopens if closed. \
        group and owner are labels for tabs_close. active shows it to the person.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const CHANGES_CURRENT_TAB: bool = true;
    const SCRIPT_RESULT: Option<&str> = Some("Receipt");
    const PANEL_WORDING: PanelWording = &[("", "Open {path} in a new tab")];

    fn scope(&self) -> Result<Scope> {
        check_label("name", self.name.as_deref())?;
        check_label("group", self.group.as_deref())?;
        check_label("owner", self.owner.as_deref())?;
        self.url().map(|_| Scope::Hub)
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let url = self.url()?.map(|url| context.gate.address_to_open(&url)).transpose()?;
        context.gate.request(url.as_slice()).await?;
        let tab = match self.name.as_ref().filter(|name| context.agent.named(name).is_ok()) {
            Some(name) => self.reuse(context, name).await?,
            None => self.open(context, url.as_ref()).await?,
        };
        let Some(url) = url else { return Ok(Reply::saying(format!("tab {}", tab.id())).field("tabId", tab.id())) };
        let (context, _permit) = context.in_tab(tab, &Scope::Navigation { url: Some(url.clone()) }).await?;
        navigate(&context, Navigation::new(Destination::Url(url), NAVIGATION_TIMEOUT)).await
    }

    fn audit_detail(arguments: &Arguments) -> String {
        argument_words(arguments, &["name"])
    }

    fn record_as(&self) -> RecordAs {
        self.url.clone().map_or(RecordAs::Nothing, RecordAs::Visit)
    }
}
