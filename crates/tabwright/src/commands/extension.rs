use std::{io::IsTerminal, process::ExitCode};

use anyhow::Context as _;

use crate::{browser::unpacked, context::Context};

/// Writes the paired, unpacked extension and prints its folder
#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, context: Context) -> anyhow::Result<ExitCode> {
    let folder = unpacked::write(&context.home, context.ports()?).context("cannot write the extension")?;
    println!("{}", folder.display());
    if std::io::stdout().is_terminal() {
        eprintln!(
            "Open chrome://extensions, switch on Developer mode, press \"Load unpacked\" and choose this folder."
        );
    }
    Ok(ExitCode::SUCCESS)
}
