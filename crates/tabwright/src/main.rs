//! The command line. Each command is one file in `commands`.

mod browser;
mod clients;
mod commands;
mod context;
mod hub;
mod platform;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tabwright_hub::Ports;

use context::Context;

/// Lets any AI agent work in the browser you are already signed into.
///
/// With no command, runs the MCP server on standard input and output. TABWRIGHT_HOME moves all state.
#[derive(Parser)]
#[command(name = "tabwright", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    server: commands::serve::Args,
    /// The hub's port, or a range to take the first free one from [default: 18742-18746]
    #[arg(long, global = true, env = "TABWRIGHT_PORT")]
    port: Option<Ports>,
}

/// Makes each module a command. Its `Args` carry the help text, and its `run` does the work.
macro_rules! commands {
    ($($name:ident => $module:ident,)+) => {
        #[derive(Subcommand)]
        enum Command {
            $($name(commands::$module::Args),)+
        }

        impl Command {
            async fn run(self, context: Context) -> anyhow::Result<ExitCode> {
                match self {
                    $(Self::$name(args) => commands::$module::run(args, context).await,)+
                }
            }
        }
    };
}

commands! {
    Setup => setup,
    Doctor => doctor,
    Extension => extension,
    Browser => browser,
    Demo => demo,
    Call => call,
    Run => run,
    Sites => sites,
    Uploads => uploads,
    Secrets => secrets,
    Log => log,
    Doors => doors,
    Pair => pair,
    Status => status,
    Hub => hub,
    Stop => stop,
    Completions => completions,
}

fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        eprintln!("tabwright: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    // Clients' deny rules know a command by the word that follows the program's name.
    let leads_with_option =
        std::env::args_os().nth(1).is_some_and(|word| word != "--port" && word.as_encoded_bytes().starts_with(b"-"));
    anyhow::ensure!(
        cli.command.is_none() || (cli.server == Default::default() && !leads_with_option),
        "options go after the command that they apply to"
    );
    let context = Context::locate(cli.port)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        match cli.command {
            Some(command) => command.run(context).await,
            None => commands::serve::run(cli.server, context).await,
        }
    });
    // A read of standard input cannot be interrupted, so it is not waited for.
    runtime.shutdown_background();
    outcome
}
