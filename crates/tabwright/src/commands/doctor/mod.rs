//! The checks of `tabwright doctor`, one a file. None changes a setting.

mod clients;
mod config;
mod database;
mod extension;
mod finding;
mod home;
mod hub;
mod pause;
mod permissions;
mod port;
mod profiles;
mod round_trip;

use std::process::ExitCode;

use self::finding::Finding;
use crate::{Context, terminal::inert};

/// Checks every link from the MCP clients to the browser, and says how to mend what is broken
///
/// Starts the hub if none runs, and briefly opens a blank background tab in each profile. Exits with 1 on a failure.
#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, context: Context) -> anyhow::Result<ExitCode> {
    let mut report = Report::default();
    report.add("home", [home::check(&context)]);
    report.add("permissions", [permissions::check(&context)]);
    report.add("config", config::check(&context));
    report.add("database", database::check(&context));
    report.add("clients", clients::check(&context).await);
    report.add("port", [port::check(&context)]);
    let (finding, hub) = hub::check(&context).await;
    report.add("hub", [finding]);
    report.add("extension", [extension::check(&context, hub.as_ref())]);
    if hub.is_some() {
        let (findings, profiles) = profiles::check(&context).await;
        report.add("browser", findings);
        if let Some(paused) = pause::check(&context).await {
            report.add("pause", [paused]);
        } else {
            for profile in profiles {
                report.add("round trip", [round_trip::check(&context, &profile).await]);
            }
        }
    }
    match report.failures {
        0 => println!("\nEverything works."),
        1 => println!("\n1 check failed."),
        failures => println!("\n{failures} checks failed. Start with the first."),
    }
    Ok(if report.failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[derive(Default)]
struct Report {
    failures: usize,
}

impl Report {
    fn add(&mut self, subject: &str, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            self.failures += usize::from(matches!(finding, Finding::Failure { .. }));
            let (level, fact, fix) = match finding {
                Finding::Fine(fact) => ("ok", fact, None),
                Finding::Note { fact, fix } => ("note", fact, Some(fix)),
                Finding::Failure { fact, fix } => ("FAIL", fact, Some(fix)),
            };
            println!("{level:<6}{subject:<13}{}", inert(&fact));
            if let Some(fix) = fix {
                println!("{:<19}→ {}", "", inert(&fix));
            }
        }
    }
}
