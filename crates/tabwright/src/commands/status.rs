use std::{io, iter::once, process::ExitCode};

use tabwright_hub::client::hub_status;
use tabwright_protocol::status::{AgentStatus, HubStatus, ProfileStatus, QueueStatus};

use crate::{context::Context, terminal};

/// Shows the hub's agents, profiles and queue
///
/// Starts no hub, and exits with 1 if none is running.
#[derive(clap::Args)]
pub struct Args {
    /// Print JSON, which is `null` if no hub is running
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let status = hub_status(&context.home).await?;
    match &status {
        _ if args.json => terminal::print_lines([serde_json::to_string_pretty(&status)?])?,
        Some(status) => print(status)?,
        None => println!("No hub is running. The next agent starts one."),
    }
    Ok(super::exit_code(status.is_some()))
}

fn print(status: &HubStatus) -> io::Result<()> {
    let HubStatus { pid, port, version, extension_versions, work } = status;
    let own_version = tabwright_hub::version();
    let version_note = if own_version == *version { String::new() } else { format!(" This program is {own_version}.") };
    terminal::print_lines(work.paused.then(|| "Agents are paused. Resume them in the extension's popup.".into()))?;
    terminal::print_lines([
        format!("Hub {version}, process {pid}, port {port}.{version_note}"),
        queue_line(&work.queue),
        "".into(),
    ])?;

    let profile_row = |profile: &ProfileStatus| {
        let extension = match extension_versions.get(&profile.name) {
            Some(extension) if extension == version => extension.to_string(),
            Some(extension) => format!("{extension} (not the hub's version)"),
            None => "disconnected".into(),
        };
        [profile.name.clone(), profile.browser.clone(), extension]
    };
    print_section(
        ["PROFILE", "BROWSER", "EXTENSION"],
        work.profiles.iter().map(profile_row),
        "No browser is connected.",
    )?;
    terminal::print_lines([String::new()])?;
    let heading = ["AGENT", "STATE", "TABS", "CALLS", "RUNNING", "QUEUED", "LAST TOOL"];
    print_section(heading, work.agents.iter().map(agent_row), "No agent is connected.")
}

fn print_section<const COLUMNS: usize>(
    heading: [&str; COLUMNS],
    rows: impl ExactSizeIterator<Item = [String; COLUMNS]>,
    if_empty: &str,
) -> io::Result<()> {
    match rows.len() {
        0 => terminal::print_lines([if_empty.into()]),
        _ => terminal::print_table(once(heading.map(String::from)).chain(rows)),
    }
}

fn queue_line(
    QueueStatus { running, concurrency_limit, queued, queue_limit, refused, wait_ms }: &QueueStatus,
) -> String {
    let calls = format!(
        "Calls: {running} of {concurrency_limit} running, {queued} of {queue_limit} queued, {refused} refused."
    );
    match wait_ms.samples {
        0 => calls,
        samples => format!(
            "{calls}\nWaits of the last {samples}: p50 {:.1} ms, p95 {:.1} ms, p99 {:.1} ms.",
            wait_ms.p50, wait_ms.p95, wait_ms.p99
        ),
    }
}

fn agent_row(agent: &AgentStatus) -> [String; 7] {
    [
        agent.name.clone(),
        if agent.stopped { "stopped".into() } else { agent.activity.to_string() },
        agent.tabs.len().to_string(),
        agent.calls.to_string(),
        agent.running.to_string(),
        agent.queued.to_string(),
        agent.last_tool.clone().unwrap_or_default(),
    ]
}
