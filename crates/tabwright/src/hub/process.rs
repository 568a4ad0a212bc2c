//! Starts the hub as a background process.
//!
//! The hub prints one line to standard output: `READY_LINE` once it is listening, or else why it could not start.

use std::{fs::File, process::Stdio, time::Duration};

use anyhow::{Context as _, bail};
use async_trait::async_trait;
use tabwright_hub::client::HubStarter;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    time::timeout,
};

use crate::{context::Context, platform};

pub const READY_LINE: &str = "ready";
const START_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_LOG_BYTES: u64 = 1 << 20;

pub struct HubProcess(pub Context);

#[async_trait]
impl HubStarter for HubProcess {
    async fn start(&self) -> Result<(), String> {
        match self.spawn_and_read_line().await {
            Ok(line) if line == READY_LINE => Ok(()),
            Ok(reason) => Err(reason),
            Err(error) => Err(format!("The hub could not start: {error:#}. Run `tabwright hub` to see why.")),
        }
    }
}

impl HubProcess {
    async fn spawn_and_read_line(&self) -> anyhow::Result<String> {
        let home = self.0.home.path();
        let log = home.join("hub.log");
        if log.metadata().is_ok_and(|log| log.len() > MAX_LOG_BYTES) {
            std::fs::rename(&log, home.join("hub.old.log"))?;
        }
        let mut command = self.0.command();
        command.args(["hub", "--background"]).current_dir(home).stdin(Stdio::null()).stdout(Stdio::piped());
        command.stderr(File::options().create(true).append(true).open(log)?);
        platform::detach(&mut command);
        let output = command.spawn()?.stdout.take().context("it has no output")?;
        match timeout(START_TIMEOUT, BufReader::new(output).lines().next_line()).await?? {
            Some(line) => Ok(line),
            None => bail!("it ended at once"),
        }
    }
}
