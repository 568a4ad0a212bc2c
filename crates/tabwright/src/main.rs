//! The `tabwright` binary: the command line, the MCP server on standard input and output, and the hub's process.
//!
//! `commands` has one module for each command. The other modules hold what several commands share.

mod browser;
mod clients;
mod commands;
mod context;
mod hub;
mod installed;
mod platform;
mod terminal;

use std::{process::ExitCode, time::Duration};

use clap::Parser;
use tabwright_hub::server::Allocator;

use commands::Cli;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> ExitCode {
    // The hub starts these workers. They are not commands for people, and need neither a home nor a runtime.
    let work = |worker: fn() -> std::io::Result<()>| worker().map(|()| ExitCode::SUCCESS).map_err(Into::into);
    let outcome = match std::env::args_os().nth(1) {
        Some(word) if word == tabwright_pdf::WORKER_COMMAND => work(tabwright_pdf::run_worker),
        Some(word) if word == tabwright_script::WORKER_COMMAND => work(tabwright_script::run_worker),
        _ => run(Cli::parse()),
    };
    outcome.unwrap_or_else(|error| {
        terminal::print_error(&error);
        ExitCode::FAILURE
    })
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    // A worker thread keeps the memory that it has freed until it ends.
    let keep_alive = Duration::from_secs(1);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().thread_keep_alive(keep_alive).build()?;
    let outcome = runtime.block_on(cli.run());
    // Dropping the runtime would wait for a pending read of standard input, which cannot be cancelled.
    runtime.shutdown_background();
    outcome
}
