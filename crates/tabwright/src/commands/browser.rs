use std::process::ExitCode;

use crate::{Context, browser::launcher::Launch, platform};

/// Opens a separate browser profile with the extension loaded
///
/// For trials, servers and CI. The profile is kept in the home. The browser closes when this command ends.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    launch: Launch,
    /// More flags for the browser
    #[arg(last = true)]
    flags: Vec<String>,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let flags: Vec<_> = args.flags.iter().map(String::as_str).collect();
    let mut browser = args.launch.start(args.launch.find(&context)?, &context, &flags).await?;
    println!("{} is ready for agents. Ctrl-C closes it.", browser.program.display());
    let ended = tokio::select! {
        ended = browser.tend() => ended,
        () = platform::interrupted() => Ok(()),
    };
    browser.quit().await?;
    ended.map(|()| ExitCode::SUCCESS)
}
