//! Starts this program again as a background process: the hub, or the owner of the separate browser.
//!
//! That process prints one line to standard output: `READY_LINE` once it has started, or else why it could not.

use std::{fs::File, io::Write, process::Stdio, time::Duration};

use anyhow::{Context as _, bail};
use async_trait::async_trait;
use tabwright_hub::client::HubStarter;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
    time::timeout,
};

use crate::{context::Context, platform};

const READY_LINE: &str = "ready";
const START_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_LOG_BYTES: u64 = 1 << 20;

pub struct HubProcess(pub Context);

#[async_trait]
impl HubStarter for HubProcess {
    async fn start(&self) -> Result<(), String> {
        let mut command = self.0.command();
        command.args(["hub", "--background"]).current_dir(self.0.home.path());
        match spawn_and_read_line(command, &self.0, "hub", START_TIMEOUT).await {
            Ok(line) if line == READY_LINE => Ok(()),
            Ok(reason) => Err(reason),
            Err(error) => Err(format!("The hub could not start: {error:#}. Run `tabwright hub` to see why.")),
        }
    }
}

/// Returns once the process has started. Its errors go to `LOG_NAME.log` in the home.
pub async fn start_in_background(
    command: Command,
    context: &Context,
    log_name: &str,
    max_wait: Duration,
) -> anyhow::Result<()> {
    match spawn_and_read_line(command, context, log_name, max_wait).await? {
        line if line == READY_LINE => Ok(()),
        reason => bail!(reason.trim_end_matches(['.', ' ']).to_owned()),
    }
}

/// Called by the background process.
pub fn report_start<T>(outcome: &anyhow::Result<T>) {
    let line = outcome.as_ref().map_or_else(|error| format!("{error:#}").replace('\n', " "), |_| READY_LINE.into());
    // The process that started this one may have exited and closed the pipe.
    writeln!(std::io::stdout(), "{line}").ok();
}

async fn spawn_and_read_line(
    mut command: Command,
    context: &Context,
    log_name: &str,
    max_wait: Duration,
) -> anyhow::Result<String> {
    let log = context.home.path().join(format!("{log_name}.log"));
    if log.metadata().is_ok_and(|log| log.len() > MAX_LOG_BYTES) {
        std::fs::rename(&log, log.with_extension("old.log"))?;
    }
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(File::options().create(true).append(true).open(log)?);
    let output = platform::spawn_detached(&mut command)?.stdout.take().context("it has no output")?;
    timeout(max_wait, BufReader::new(output).lines().next_line()).await??.context("it ended at once")
}
