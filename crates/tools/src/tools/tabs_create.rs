use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Destination, Gate, Navigation, Result};
use tabwright_protocol::agent::ToolSet;

use super::navigate::DEFAULT_TIMEOUT;
use crate::{
    arguments::web_address,
    call::Call,
    reply::Reply,
    tool::{Scope, Tool},
};

#[derive(Deserialize, JsonSchema)]
pub struct TabsCreate {
    /// Where to go. Without it the tab is blank.
    url: Option<String>,
    /// Bring the tab to the front. Only for when the person asks to see it.
    #[serde(default)]
    active: bool,
}

impl Tool for TabsCreate {
    const NAME: &str = "tabs_create";
    const DESCRIPTION: &str = "Open a background tab and make it current.";
    const SETS: &[ToolSet] = &[ToolSet::Core];

    fn scope(&self) -> Result<Scope> {
        Ok(Scope::Hub)
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let url = self.url.map(|url| web_address("url", &url)).transpose()?;
        call.gate.request(url.as_slice()).await?;
        let handle = call.state().open_tab(&call.agent, self.active).await?;
        let Some(url) = url else { return Ok(Reply::saying(format!("tab {}", handle.id))) };
        let mut call = call.clone();
        let _turn = call.enter_tab(handle, &Scope::Hub).await?;
        call.navigate(Navigation {
            to: Destination::Url(url),
            wait_until: None,
            timeout: DEFAULT_TIMEOUT,
            force: false,
        })
        .await
    }
}
