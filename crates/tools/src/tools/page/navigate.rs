use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Result,
    navigation::{Destination, Navigation, WaitUntil},
};
use tabwright_protocol::agent::ToolSet;

use super::page_tools;
use crate::{
    arguments::{NAVIGATION_TIMEOUT, Shared, history_move, milliseconds, parse_url_or_path},
    dispatch::{ArgumentRole, Arguments, PanelWording, Scope, Tool, ToolContext, argument_words},
    response::Reply,
    tools::data::memory,
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Navigate {
    /// An http or https URL, or `back`, `forward` or `reload`. Without a scheme, `https://` is assumed, or `http://`
    /// for a loopback host. It can also be the full path of an HTML file or PDF in the outputs folder or an upload folder.
    url: String,
    /// By default, the call waits for the page to load and fetch its first data, but not for slow images or long polls.
    wait_until: Option<WaitUntil>,
    /// How many milliseconds to wait, 30,000 by default. A page that has started to load by then is returned as it is.
    timeout_ms: Option<u64>,
    /// Navigate even if the page has unsaved work, shows a dialog or does not respond.
    #[serde(default)]
    force: bool,
}

impl Navigate {
    fn navigation(&self) -> Result<Navigation> {
        let to =
            history_move(&self.url).map_or_else(|| parse_url_or_path("url", &self.url).map(Destination::Url), Ok)?;
        let timeout = milliseconds("timeoutMs", self.timeout_ms, NAVIGATION_TIMEOUT)?;
        Ok(Navigation { to, wait_until: self.wait_until, timeout, force: self.force })
    }
}

impl Tool for Navigate {
    const NAME: &str = "navigate";
    const DESCRIPTION: &str = "Go to a URL or file path, or \"back\", \"forward\" or \"reload\". Opens a background tab if you have none. \
        Returns the page's outline with refs. force discards unsaved work.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId];
    const SCRIPT_RESULT: Option<&str> = Some("Receipt");
    const PANEL_WORDING: PanelWording =
        &[("back", "Go back"), ("forward", "Go forward"), ("reload", "Reload the page"), ("", "Open {path}")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        Ok(Scope::Navigation { url: if let Destination::Url(url) = self.navigation()?.to { Some(url) } else { None } })
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let mut navigation = self.navigation()?;
        if let Destination::Url(url) = &mut navigation.to {
            *url = context.gate.address_to_open(url)?;
        }
        navigate(context, navigation).await
    }

    /// A real URL is left out, since the audit log has a column for it.
    fn audit_detail(arguments: &Arguments) -> String {
        if is_history_move(arguments) { argument_words(arguments, &["url"]) } else { String::new() }
    }

    fn argument_role(path: &[&str], arguments: &Arguments) -> Option<ArgumentRole> {
        match path {
            ["url"] if !is_history_move(arguments) => Some(ArgumentRole::Url),
            _ => None,
        }
    }
}

fn is_history_move(arguments: &Arguments) -> bool {
    arguments.get("url").and_then(|url| history_move(url.as_str()?)).is_some()
}

/// Navigates the call's tab, and describes the page that it arrives at.
pub async fn navigate(context: &ToolContext, navigation: Navigation) -> Result<Reply> {
    let mut reply = context.actions()?.navigate(navigation).await?;
    if let Some(headline) = reply.parts.first_mut() {
        headline.text_mut().insert_str(0, &format!("tab {} ", context.tab()?.id()));
    }
    Ok(page_tools::hint(context).into_iter().chain(memory::hint(context)).fold(reply, Reply::note))
}
