use std::{process::ExitCode, time::Duration};

use anyhow::{Context as _, ensure};
use tabwright_hub::Lock;

use crate::{browser::LaunchOptions, context::Context, hub, platform};

/// Another process may hold the lock for a moment, to see whether it is free.
const LOCK_TIMEOUT: Duration = Duration::from_millis(500);

/// Opens a separate browser profile with the extension loaded
///
/// For trials, servers and CI. The profile is kept in the home. The browser closes when this command ends.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: LaunchOptions,
    /// Report the start to the agent that is waiting for it, and close after the last agent with --launch
    #[arg(long, hide = true)]
    background: bool,
    /// More flags for the browser
    #[arg(last = true)]
    flags: Vec<String>,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let Some(lock) = Lock::Browser.acquire(&context.home, LOCK_TIMEOUT).await? else {
        ensure!(args.background, "the separate profile is open already");
        // Another agent was quicker, and its browser will do.
        hub::report_start(&Ok(()));
        return Ok(ExitCode::SUCCESS);
    };
    let flags: Vec<_> = args.flags.iter().map(String::as_str).collect();
    let launched = async { args.options.launch(args.options.find_program(&context)?, &context, &flags).await }.await;
    match &launched {
        _ if args.background => hub::report_start(&launched),
        Ok(browser) => println!("{} is ready for agents. Ctrl-C closes it.", browser.program.display()),
        Err(_) => {}
    }
    let mut browser = launched?;
    let outcome = tokio::select! {
        outcome = browser.reload_extension_until_exit() => outcome.map(|()| None),
        () = platform::shutdown_signal() => Ok(None),
        no_users = Lock::BrowserUsers.acquire(&context.home, Duration::MAX), if args.background => {
            no_users.context("cannot wait for the agents")
        }
    };
    browser.quit().await?;
    // A new agent is kept waiting by `outcome`'s lock, and must then find that no browser is open.
    drop(lock);
    outcome.map(|_| ExitCode::SUCCESS)
}
