//! Launches a browser with a separate profile in the home, and loads the extension into it.
//!
//! Google Chrome ignores `--load-extension`, so the extension is loaded with the DevTools command
//! `Extensions.loadUnpacked`. That works in every Chromium browser, provided it is sent over a pipe.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write},
    path::PathBuf,
    time::Duration,
};

use anyhow::{Context as _, bail};
use serde::Deserialize;
use tabwright_store::ConfigFile;
use tokio::{process::Child, time::timeout};

use super::unpacked;
use crate::{context::Context, platform};

const START_TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const QUIT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct LaunchOptions {
    /// Show no window [default where there is no display]
    #[arg(long)]
    headless: bool,
    /// The browser to run [default: the first found of Chrome, Chromium, Edge and Brave]
    #[arg(long, env = "TABWRIGHT_BROWSER", value_name = "PROGRAM")]
    browser: Option<PathBuf>,
}

/// A running browser. Dropping this closes the DevTools pipe, which makes the browser quit.
pub struct BrowserProcess {
    pub program: PathBuf,
    process: Child,
    extension: PathBuf,
    pipe: Option<DevToolsPipe>,
}

impl LaunchOptions {
    pub fn is_headless(&self) -> bool {
        self.headless || !platform::has_display()
    }

    pub fn find_program(&self, context: &Context) -> anyhow::Result<PathBuf> {
        match self.browser.as_ref().or(ConfigFile::new(&context.home).current_or_closed().browser.as_ref()) {
            Some(chosen) => which::which(chosen).with_context(|| format!("cannot run {}", chosen.display())),
            None => platform::browser_candidates().iter().find_map(|candidate| which::which(candidate).ok()).context(
                "found no Chrome, Chromium, Edge or Brave. Install one, or name yours with --browser or TABWRIGHT_BROWSER",
            ),
        }
    }

    pub async fn launch(&self, program: PathBuf, context: &Context, flags: &[&str]) -> anyhow::Result<BrowserProcess> {
        let extension = unpacked::write(&context.home, context.ports()?)?;
        let log = context.home.path().join("browser.log");
        let ((input, commands), (replies, output)) = (io::pipe()?, io::pipe()?);
        let process = platform::browser_with_pipes(&program, &input, &output)?
            .arg(format!("--user-data-dir={}", context.home.path().join("profile").display()))
            .args(["--remote-debugging-pipe", "--enable-unsafe-extension-debugging"])
            .args(["--no-first-run", "--no-default-browser-check"])
            .args(self.is_headless().then_some(["--headless", "--window-size=1280,900"]).into_iter().flatten())
            // Chrome will not start as root with its sandbox on.
            .args(platform::is_root().then_some("--no-sandbox"))
            .args(flags)
            .arg("about:blank")
            .stderr(File::create(&log)?)
            .spawn()?;
        // With our copies of the browser's ends closed, a read sees end-of-file if the browser exits.
        drop((input, output));

        let pipe = DevToolsPipe { commands, replies: BufReader::new(replies) }
            .load_extension(unpacked::copy_without_stamp(&extension)?)
            .await;
        let pipe = pipe.with_context(|| {
            let stderr = std::fs::read_to_string(&log).unwrap_or_default();
            format!("{} did not load the extension. {}", program.display(), stderr.lines().last().unwrap_or_default())
        })?;
        Ok(BrowserProcess { program, process, extension, pipe: Some(pipe) })
    }
}

impl BrowserProcess {
    /// Reloads the extension whenever its build or its pairing changes on disk. Returns when the browser exits.
    pub async fn reload_extension_until_exit(&mut self) -> anyhow::Result<()> {
        let read_version = || {
            [unpacked::BUILD_STAMP_FILE, unpacked::PAIRING_FILE]
                .map(|name| std::fs::read(self.extension.join(name)).ok())
        };
        let mut loaded = read_version();
        while timeout(POLL_INTERVAL, self.process.wait()).await.is_err() {
            let on_disk = read_version();
            if let Some(pipe) = self.pipe.take_if(|_| !on_disk.contains(&None) && on_disk != loaded) {
                self.pipe = Some(pipe.load_extension(unpacked::copy_without_stamp(&self.extension)?).await?);
                loaded = on_disk;
            }
        }
        Ok(())
    }

    pub async fn quit(mut self) -> io::Result<()> {
        drop(self.pipe);
        match timeout(QUIT_TIMEOUT, self.process.wait()).await {
            Ok(status) => status.map(drop),
            Err(_) => self.process.kill().await,
        }
    }
}

struct DevToolsPipe {
    commands: PipeWriter,
    replies: BufReader<PipeReader>,
}

#[derive(Deserialize)]
struct CdpResponse {
    error: Option<CdpError>,
}

#[derive(Deserialize)]
struct CdpError {
    message: String,
}

impl DevToolsPipe {
    async fn load_extension(mut self, folder: PathBuf) -> anyhow::Result<Self> {
        let exchange = tokio::task::spawn_blocking(move || {
            let command = serde_json::json!({"id": 1, "method": "Extensions.loadUnpacked", "params": {"path": folder}});
            write!(self.commands, "{command}\0")?;
            let reply = (&mut self.replies).split(0).next().context("It ended; is this profile open already?")??;
            match serde_json::from_slice::<CdpResponse>(&reply)?.error {
                Some(error) => bail!(error.message),
                None => Ok(self),
            }
        });
        timeout(START_TIMEOUT, exchange).await??
    }
}
