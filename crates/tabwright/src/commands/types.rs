use std::{
    io::{self, Write},
    process::ExitCode,
};

use crate::context::Context;

/// Prints TypeScript declarations of the functions that a script can call, for your editor
#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, _: Context) -> anyhow::Result<ExitCode> {
    write!(io::stdout(), "{}", tabwright_tools::type_declarations(&tabwright_tools::REGISTRY))?;
    Ok(ExitCode::SUCCESS)
}
