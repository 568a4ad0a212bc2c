//! The last step of setup: the extension, what to click, and the wait for it to connect.

use std::time::Duration;

use anyhow::{Context as _, bail};
use indicatif::ProgressBar;
use tabwright_hub::link::Link;
use tabwright_protocol::{
    ErrorCode,
    agent::{AgentIdentity, Stay, ToolCall, ToolSet},
};
use tabwright_tools::Caller;

use crate::{Context, unpacked};

const PATIENCE: Duration = Duration::from_secs(600);

pub async fn connect(context: &Context, waits: bool) -> anyhow::Result<()> {
    let folder =
        unpacked::write(&context.home, context.ports.unwrap_or_default()).context("cannot write the extension")?;
    println!(
        "\nLoad the extension, once in each browser profile that agents should use:\n  \
         1. Open chrome://extensions (in Edge, edge://extensions; in Brave, brave://extensions).\n  \
         2. Switch on \"Developer mode\".\n  \
         3. Press \"Load unpacked\" and choose this folder:\n       {}\n     \
         The dialog may hide it. To paste the path there, press {}.\n",
        folder.display(),
        crate::platform::GO_TO_FOLDER_KEYS,
    );
    if !waits {
        println!("Then check it with `tabwright doctor`.");
        return Ok(());
    }
    let spinner = ProgressBar::new_spinner().with_message("Waiting for the browser. Ctrl-C stops; nothing is lost.");
    spinner.enable_steady_tick(Duration::from_millis(120));
    let outcome = tokio::time::timeout(PATIENCE, until_connected(context)).await;
    spinner.finish_and_clear();
    outcome.context("no browser connected; load the extension, then run `tabwright doctor`")??;
    println!("Your browser is connected. Try asking your agent: \"Open example.com and tell me what it says.\"");
    Ok(())
}

/// Each call waits for a browser, and answers the moment that one connects.
async fn until_connected(context: &Context) -> anyhow::Result<()> {
    let id = format!("setup {}", std::process::id());
    let identity =
        AgentIdentity { id, name: "setup".into(), tools: ToolSet::Tabs, profile: None, door: Default::default() };
    let link = Link::new(context.hub_finder(), identity, Stay::WhileConnected);
    loop {
        let call = ToolCall { tool: "tabs_context".into(), arguments: Default::default() };
        let result = link.call(call, Caller::default()).await;
        match result.error {
            None => return Ok(()),
            Some(ErrorCode::NoBrowser | ErrorCode::BrowserReconnecting) => {}
            Some(_) => bail!(result.text),
        }
    }
}
