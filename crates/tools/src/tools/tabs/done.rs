use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::Result;
use tabwright_protocol::agent::ToolSet;

use crate::{
    dispatch::{PanelWording, Scope, Tool, ToolContext, tab_list},
    response::Reply,
};

#[derive(Deserialize, JsonSchema)]
pub struct Done {
    /// Also close the tabs that this agent opened, except any with unsaved work.
    #[serde(default)]
    close: bool,
}

impl Tool for Done {
    const NAME: &str = "done";
    const DESCRIPTION: &str =
        "Call when the task is finished, to let go of your tabs. close also closes those you opened.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const CHANGES_CURRENT_TAB: bool = true;
    const PANEL_WORDING: PanelWording = &[("", "Finish")];

    fn scope(&self) -> Result<Scope> {
        Ok(Scope::Hub)
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        // Jobs end first, since a running job would keep its tab from being closed.
        let jobs = context.end_task().await;
        let closed = if self.close { close_opened(context).await } else { Ok(Reply::default()) };
        context.tabs().release_all().await;
        let headline = match context.agent.opened_tabs().as_slice() {
            [] => "done".to_owned(),
            open => format!("done, leaving {} open", tab_list(open)),
        };
        Ok(Reply::saying(headline).then(jobs).then(closed?))
    }
}

async fn close_opened(context: &ToolContext) -> Result<Reply> {
    if context.agent.opened_tabs().is_empty() {
        return Ok(Reply::saying("no tab was closed, since none that is open belongs to this agent"));
    }
    let mut tabs = context.tabs().list().await?;
    tabs.retain(|tab| context.agent.opened(tab.id()));
    let reply = context.tabs().close(tabs, false).await?;
    let names = context.agent.names();
    for (name, _) in names.iter().filter(|(_, named)| !context.tabs().is_open(named.tab)) {
        context.agent.forget_name(name);
    }
    Ok(reply)
}
