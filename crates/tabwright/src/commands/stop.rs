use std::process::ExitCode;

use tabwright_hub::client::stop_hub;

use crate::context::Context;

/// Ends the hub
///
/// An agent that is still running starts another with its next call.
#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, context: Context) -> anyhow::Result<ExitCode> {
    match stop_hub(&context.home).await? {
        Some(hub) => println!("Stopped the hub (process {}).", hub.pid),
        None => println!("No hub is running."),
    }
    Ok(ExitCode::SUCCESS)
}
