use std::process::ExitCode;

use crate::{
    Context,
    doctor::{self, Finding},
    table::inert,
};

/// Checks every link from the MCP clients to the browser, and says how to mend what is broken
///
/// Starts the hub if none runs, and briefly opens a blank background tab in each profile. Exits with 1 on a failure.
#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, context: Context) -> anyhow::Result<ExitCode> {
    let mut report = Report::default();
    report.add("home", [doctor::home::check(&context)]);
    report.add("permissions", [doctor::permissions::check(&context)]);
    report.add("config", doctor::config::check(&context));
    report.add("database", doctor::database::check(&context));
    report.add("clients", doctor::clients::check(&context).await);
    report.add("port", [doctor::port::check(&context)]);
    let (finding, hub) = doctor::hub::check(&context).await;
    report.add("hub", [finding]);
    report.add("extension", [doctor::extension::check(&context, hub.as_ref())]);
    if hub.is_some() {
        let (findings, profiles) = doctor::profiles::check(&context).await;
        report.add("browser", findings);
        if let Some(paused) = doctor::pause::check(&context).await {
            report.add("pause", [paused]);
        } else {
            for profile in profiles {
                report.add("round trip", [doctor::round_trip::check(&context, &profile).await]);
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
