//! The last step of `setup`: writes the extension, explains how to load it, and waits for it to connect.

use std::time::Duration;

use anyhow::{Context as _, bail};
use indicatif::ProgressBar;
use tabwright_hub::client::{hub_status, stop_hub};
use tabwright_protocol::ErrorCode;

use crate::{
    browser::unpacked,
    context::Context,
    hub::{self, Agent},
    platform,
    terminal::sanitize,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(600);

pub async fn connect(context: &Context, should_wait: bool) -> anyhow::Result<()> {
    let is_update = unpacked::folder(&context.home).exists() && !unpacked::is_current(&context.home);
    let folder = unpacked::write(&context.home, context.ports()?).context("cannot write the extension")?;
    let profiles = connected_profiles(context).await;
    // The extension checks for a new build when it connects, so restarting the hub makes it reload.
    if is_update && stop_hub(&context.home).await?.is_some() {
        hub::finder(context).find_or_start().await?;
    }
    if let Some(profiles) = profiles {
        println!("\nYour browser is connected ({profiles}). To add a profile, load {} in it.", folder.display());
        return Ok(());
    }
    // Under X11, what was copied stays on the clipboard only while this value lives.
    let mut clipboard = should_wait.then(arboard::Clipboard::new).and_then(Result::ok);
    let is_copied = clipboard.as_mut().is_some_and(|it| it.set_text(folder.display().to_string()).is_ok());
    let open = match should_wait && platform::open_extensions_page() {
        true => "Go to the Extensions page that has just opened",
        false => "Open chrome://extensions (in Edge, edge://extensions; in Brave, brave://extensions)",
    };
    println!(
        "\nLoad the extension, once in each browser profile that agents should use:\n  \
         1. {open}.\n  \
         2. Switch on \"Developer mode\", and leave it on.\n  \
         3. Press \"Load unpacked\", press {} and paste this folder{}:\n       {}\n",
        platform::GO_TO_FOLDER_KEYS,
        if is_copied { ", which is on your clipboard" } else { "" },
        folder.display(),
    );
    if !should_wait {
        println!("Then check it with `tabwright doctor`.");
        return Ok(());
    }
    let spinner = ProgressBar::new_spinner().with_message("Waiting for the browser. Ctrl-C stops; nothing is lost.");
    spinner.enable_steady_tick(Duration::from_millis(120));
    let outcome = tokio::time::timeout(CONNECT_TIMEOUT, wait_until_connected(context)).await;
    spinner.finish_and_clear();
    let profiles = outcome.context("no browser connected; load the extension, then run `tabwright doctor`")??;
    println!(
        "Your browser is connected ({profiles}).\n\
         Pin Tabwright from its puzzle-piece menu: the popup is where you allow sites.\n\
         Then ask your agent: \"Open example.com and tell me what it says.\""
    );
    Ok(())
}

async fn wait_until_connected(context: &Context) -> anyhow::Result<String> {
    let agent = Agent::new(context, "setup", None);
    loop {
        let reply = agent.wait_for_browser().await;
        match (connected_profiles(context).await, reply.error) {
            (Some(profiles), _) => return Ok(profiles),
            (None, None | Some(ErrorCode::NoBrowser | ErrorCode::BrowserReconnecting)) => {}
            (None, Some(_)) => bail!(reply.text),
        }
    }
}

async fn connected_profiles(context: &Context) -> Option<String> {
    let names: Vec<_> = hub_status(&context.home).await.ok()??.extension_versions.into_keys().collect();
    (!names.is_empty()).then(|| sanitize(&names.join(", ")))
}
