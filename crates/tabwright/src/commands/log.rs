use std::process::ExitCode;

use tabwright_store::{AuditQuery, Database};

use crate::{context::Context, terminal};

/// Shows who did what, where and when, refusals included
#[derive(clap::Args)]
pub struct Args {
    /// How many of the newest entries
    #[arg(long, short = 'n', default_value_t = 50)]
    limit: u32,
    /// Only agents whose name contains this
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Only pages whose URL contains this
    #[arg(long)]
    site: Option<String>,
    /// Only calls that failed or were refused
    #[arg(long)]
    failures: bool,
    /// One JSON object a line
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let database = Database::open(&context.home)?;
    if let Some(backup) = database.damaged_copy() {
        eprintln!("The database was damaged. It is kept as {}, and the log starts anew.", backup.display());
    }
    let Args { limit, agent, site, failures, json } = args;
    let query = AuditQuery { agent, url: site, only_failures: failures, session: None, limit };
    let entries = database.audit(&query)?;
    if json {
        terminal::print_lines(entries.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?)?;
    } else if entries.is_empty() {
        eprintln!("Nothing is on record.");
    } else {
        terminal::print_table(entries.into_iter().map(|entry| {
            let outcome = entry.failure.unwrap_or_else(|| "ok".into());
            [terminal::local_time(entry.at), entry.agent, entry.tool, outcome, entry.url, entry.detail]
        }))?;
    }
    Ok(ExitCode::SUCCESS)
}
