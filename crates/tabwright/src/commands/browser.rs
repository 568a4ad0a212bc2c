use std::process::ExitCode;

use crate::{browser::LaunchOptions, context::Context, platform};

/// Opens a separate browser profile with the extension loaded
///
/// For trials, servers and CI. The profile is kept in the home. The browser closes when this command ends.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    options: LaunchOptions,
    /// More flags for the browser
    #[arg(last = true)]
    flags: Vec<String>,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let flags: Vec<_> = args.flags.iter().map(String::as_str).collect();
    let mut browser = args.options.launch(args.options.find_program(&context)?, &context, &flags).await?;
    println!("{} is ready for agents. Ctrl-C closes it.", browser.program.display());
    let outcome = tokio::select! {
        outcome = browser.reload_extension_until_exit() => outcome,
        () = platform::shutdown_signal() => Ok(()),
    };
    browser.quit().await?;
    outcome.map(|()| ExitCode::SUCCESS)
}
