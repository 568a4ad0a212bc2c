//! One module for each command, with an `Args` struct and a `run` function.
//!
//! clap turns the doc comments on `Args` and on its fields into the help text.

mod browser;
mod call;
mod completions;
mod demo;
mod doctor;
mod doors;
mod extension;
mod hub;
mod log;
mod pair;
mod run;
mod secrets;
mod serve;
mod setup;
mod sites;
mod status;
mod stop;
mod types;
mod uploads;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tabwright_hub::Ports;

use crate::context::Context;

/// Lets any AI agent work in the browser you are already signed into.
///
/// With no command, runs the MCP server on standard input and output. TABWRIGHT_HOME moves all state.
#[derive(Parser)]
#[command(name = "tabwright", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    server: serve::Args,
    /// The hub's port, or a range to take the first free one from [default: 18742-18746]
    #[arg(long, global = true, env = "TABWRIGHT_PORT")]
    port: Option<Ports>,
}

impl Cli {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        // MCP clients' deny rules match the word after the program's name, so an option in that place could hide a
        // command from them. `--port VALUE` is allowed there because it has a deny rule of its own.
        let starts_with_option = std::env::args_os()
            .nth(1)
            .is_some_and(|word| word != "--port" && word.as_encoded_bytes().starts_with(b"-"));
        anyhow::ensure!(
            self.command.is_none() || (self.server == Default::default() && !starts_with_option),
            "options go after the command that they apply to"
        );
        let context = Context::locate(self.port)?;
        match self.command {
            Some(command) => command.run(context).await,
            None => serve::run(self.server, context).await,
        }
    }
}

/// Builds the `Command` enum and its dispatch. The order of the entries is the order in `--help`.
macro_rules! commands {
    ($($name:ident => $module:ident,)+) => {
        #[derive(Subcommand)]
        enum Command {
            $($name($module::Args),)+
        }

        impl Command {
            async fn run(self, context: Context) -> anyhow::Result<ExitCode> {
                match self {
                    $(Self::$name(args) => $module::run(args, context).await,)+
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
    Types => types,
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

fn exit_code(succeeded: bool) -> ExitCode {
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
