use std::process::ExitCode;

use tabwright_hub::{client::stop_hub, pairing};

use crate::{context::Context, hub};

/// Prints the code that pairs an extension from a store
///
/// The unpacked extension from `tabwright extension` needs no code.
#[derive(clap::Args)]
pub struct Args {
    /// First replace every secret, and disconnect everything that holds an old one
    #[arg(long)]
    reset: bool,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let ports = context.ports()?;
    if args.reset {
        pairing::reset(&context.home, ports)?;
        stop_hub(&context.home).await?;
        eprintln!("Every secret is new. The unpacked extension and agents on this computer reconnect by themselves.");
    }
    let code = pairing::start(&context.home, ports)?;
    // A new extension is accepted only for a limited time, so a hub must be running during that time.
    hub::finder(&context).find_or_start().await?;
    eprintln!(
        "Paste this into Tabwright's options page within {} minutes. Keep it secret.",
        pairing::PAIRING_TIMEOUT.as_mins()
    );
    println!("{code}");
    Ok(ExitCode::SUCCESS)
}
