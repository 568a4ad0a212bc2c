use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::Result;
use tabwright_protocol::agent::ToolSet;

use crate::{
    dispatch::{
        close_tabs::tabs,
        context::Call,
        tool::{Scope, Tool},
    },
    response::reply::Reply,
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

    fn scope(&self) -> Result<Scope> {
        Ok(Scope::Hub)
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        // First, since a job holds its tab's turn.
        let jobs = call.dispatcher.jobs.end_all(&call.agent).await;
        call.dispatcher.history.forget_actions(&call.agent);
        let closed = if self.close { close_opened(call).await } else { Ok(Reply::default()) };
        call.state().finish(&call.agent).await;
        let headline = match call.agent.opened_tabs().as_slice() {
            [] => "done".to_owned(),
            open => format!("done, leaving {} open", tabs(open)),
        };
        Ok(Reply::saying(headline).then(jobs).then(closed?))
    }
}

async fn close_opened(call: &Call) -> Result<Reply> {
    if call.agent.opened_tabs().is_empty() {
        return Ok(Reply::default());
    }
    let mut handles = call.state().list_tabs(&call.agent).await?;
    handles.retain(|handle| call.agent.opened(handle.id));
    let reply = call.close_tabs(handles, false).await?;
    let names = call.agent.names();
    for (name, _) in names.iter().filter(|(_, named)| !call.state().is_open(named.tab)) {
        call.agent.forget_name(name);
    }
    Ok(reply)
}
