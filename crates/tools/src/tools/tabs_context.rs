use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Result, text::quoted};
use tabwright_protocol::agent::ToolSet;

use crate::{
    call::Call,
    reply::Reply,
    tool::{Scope, Tool},
};

#[derive(Deserialize, JsonSchema)]
pub struct TabsContext {}

impl Tool for TabsContext {
    const NAME: &str = "tabs_context";
    const DESCRIPTION: &str = "List the open tabs.";
    const SETS: &[ToolSet] = &[ToolSet::Tabs, ToolSet::Core];
    const READ_ONLY: bool = true;

    fn scope(&self) -> Result<Scope> {
        Ok(Scope::Hub)
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let tabs = call.state().list_tabs(&call.agent).await?;
        let lines: Vec<_> =
            tabs.iter().map(|tab| format!("{} {} {}", tab.id, quoted(&tab.info.title, 80), tab.info.url)).collect();
        Ok(Reply::default().fenced("tabs", lines.join("\n")))
    }
}
