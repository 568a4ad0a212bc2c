use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;

use super::Cli;
use crate::{context::Context, terminal};

/// Prints a shell's completion script
///
/// For bash, add `source <(tabwright completions bash)` to ~/.bashrc.
#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub async fn run(args: Args, _: Context) -> anyhow::Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tabwright", &mut script);
    terminal::print_lines([String::from_utf8(script)?])?;
    Ok(ExitCode::SUCCESS)
}
