mod client;
mod site;

use std::{process::ExitCode, time::Duration};

use anyhow::{Context as _, ensure};
use serde_json::json;
use tabwright_hub::{Ports, client::stop_hub};
use tabwright_store::Home;

use self::{client::Client, site::SampleSite};
use crate::{browser::LaunchOptions, context::Context, platform};

/// The pause after each step in a visible browser, so that a viewer can follow.
const STEP_DELAY: Duration = Duration::from_millis(1500);
/// These stop the browser's background requests and its prompts for the system keyring.
const QUIET_FLAGS: &[&str] = &[
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--password-store=basic",
    "--use-mock-keychain",
];

/// Shows an agent booking a table on a sample site
///
/// Uses a throwaway profile and home, and prints each MCP call and its reply.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: LaunchOptions,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let program = args.options.find_program(&context)?;
    let folder = tempfile::Builder::new().prefix("tabwright-demo-").tempdir()?;
    let free_port = std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
    let context = Context { home: Home::at(folder.path())?, port_override: Some(Ports::only(free_port)), ..context };
    let allowed = context.command().args(["sites", "allow", "127.0.0.1"]).output().await?;
    ensure!(allowed.status.success(), "{}", String::from_utf8_lossy(&allowed.stderr));

    let browser = args.options.launch(program, &context, QUIET_FLAGS).await?;
    println!("Opened {} with a throwaway profile.", browser.program.display());
    let outcome = tokio::select! {
        outcome = book_a_table(&context, !args.options.is_headless()) => outcome.map(|()| ExitCode::SUCCESS),
        () = platform::shutdown_signal() => Ok(ExitCode::FAILURE),
    };
    let profile = browser.profile.clone();
    browser.quit().await?;
    // A snap's profile is outside the throwaway home.
    std::fs::remove_dir_all(profile).ok();
    stop_hub(&context.home).await?;
    outcome
}

async fn book_a_table(context: &Context, is_headed: bool) -> anyhow::Result<()> {
    let site = SampleSite::start().await?;
    let mut agent = Client::start(context, if is_headed { STEP_DELAY } else { Duration::ZERO }).await?;

    if is_headed {
        agent.call("tabs_create", json!({"active": true})).await?;
    }
    agent.call("navigate", json!({"url": site.url})).await?;
    let fields = json!([
        {"ref": "Name on the booking", "value": "Demo guest"},
        {"ref": "Guests", "value": "4 people"},
        {"ref": "Outside, if it is dry", "value": true},
    ]);
    agent.call("form_input", json!({"fields": fields})).await?;
    agent.call("computer", json!({"action": "left_click", "ref": "Book the table"})).await?;

    let booking = site.booking().context("the sample site received no booking")?;
    println!("\nThe site's server received: {booking}");
    println!("Run `tabwright setup` to let your own agent work in your own browser.");
    Ok(())
}
