use std::{
    io::{self, IsTerminal},
    process::ExitCode,
};

use anyhow::ensure;
use tabwright_policy::SitePattern;
use tabwright_store::{SecretInfo, Secrets};

use crate::{context::Context, terminal};

/// Stores passwords that agents can type but never see
///
/// An agent types {{secret:NAME}}. That works only in credential fields of the secret's site, over https or loopback.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Shows each secret's name and site
    List,
    /// Asks for a value, or reads it from standard input, and stores it
    Set {
        name: String,
        /// The domain, or the one host, where it may be typed. With a port (localhost:3000), only on that port
        #[arg(long)]
        site: SitePattern,
    },
    /// Deletes a secret
    Remove { name: String },
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let secrets = Secrets::new(&context.home);
    // The system keyring blocks.
    tokio::task::spawn_blocking(move || run_action(args.action.unwrap_or(Action::List), &secrets)).await??;
    Ok(ExitCode::SUCCESS)
}

fn run_action(action: Action, secrets: &Secrets) -> anyhow::Result<()> {
    match action {
        Action::List => {
            let stored = secrets.list()?;
            if stored.is_empty() {
                eprintln!("No secrets yet. `tabwright secrets set NAME --site SITE` stores one.");
            }
            terminal::print_table(
                stored.iter().map(|secret| [secret.name.clone(), secret.site.to_string(), storage_name(secret).into()]),
            )?;
        }
        Action::Set { name, site } => {
            let secret = secrets.set(&name, site, &read_value(&name)?)?;
            println!("Stored in {}. On {}, an agent types {{{{secret:{name}}}}}.", storage_name(&secret), secret.site);
        }
        Action::Remove { name } => {
            ensure!(secrets.remove(&name)?, "there is no secret {name:?}; `tabwright secrets list` shows them");
            println!("Removed {name}.");
        }
    }
    Ok(())
}

/// The value is never taken from an argument, which would show in the shell's history and in other users' `ps`.
fn read_value(name: &str) -> anyhow::Result<String> {
    if io::stdin().is_terminal() {
        return Ok(dialoguer::Password::new().with_prompt(format!("Value of {name}")).interact()?);
    }
    let input = io::read_to_string(io::stdin())?;
    let value = input.trim_end_matches(['\r', '\n']);
    ensure!(!value.is_empty(), "standard input held no value, so nothing was stored");
    Ok(value.into())
}

fn storage_name(secret: &SecretInfo) -> &'static str {
    if secret.in_keyring { "the system keyring" } else { "secrets.json" }
}
