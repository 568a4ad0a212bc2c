//! The checks of `tabwright doctor`, grouped by what they look at. No check changes a setting.

mod browser;
mod clients;
mod home;
mod hub;
mod report;

use std::process::ExitCode;

use self::report::{Finding, Report};
use crate::context::Context;

/// Checks every link from the MCP clients to the browser, and says how to mend what is broken
///
/// Starts the hub if none runs, and briefly opens a blank background tab in each profile. Exits with 1 on a failure.
#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_: Args, context: Context) -> anyhow::Result<ExitCode> {
    let mut report = Report::default();
    report.add("home", [home::check_writable(&context)]);
    report.add("permissions", [home::check_permissions(&context)]);
    report.add("config", home::check_config(&context));
    report.add("database", home::check_database(&context));
    report.add("clients", clients::check(&context).await);
    report.add("port", [hub::check_port(&context)]);
    let (finding, hub) = hub::check_process(&context).await;
    report.add("hub", [finding]);
    report.add("extension", [browser::check_extension(&context, hub.as_ref())]);
    if hub.is_some() {
        let (findings, profiles) = browser::check_profiles(&context).await;
        report.add("browser", findings);
        if let Some(paused) = hub::check_pause(&context).await {
            report.add("pause", [paused]);
        } else {
            for profile in profiles {
                report.add("round trip", [browser::check_round_trip(&context, &profile).await]);
            }
        }
    }
    match report.failures {
        0 => println!("\nEverything works."),
        1 => println!("\n1 check failed."),
        failures => println!("\n{failures} checks failed. Start with the first."),
    }
    Ok(super::exit_code(report.failures == 0))
}
