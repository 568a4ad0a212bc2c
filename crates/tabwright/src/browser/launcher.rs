//! Opens a browser in a profile of Tabwright's own, with the extension loaded.
//!
//! Branded Chrome ignores `--load-extension`. Every Chromium loads one by DevTools over a pipe, so that is the one way.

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

use crate::{Context, browser::unpacked, platform};

const START_LIMIT: Duration = Duration::from_secs(60);
const STAMP_POLL: Duration = Duration::from_millis(500);
const QUIT_LIMIT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Launch {
    /// Show no window [default where there is no display]
    #[arg(long)]
    headless: bool,
    /// The browser to run [default: the first found of Chrome, Chromium, Edge and Brave]
    #[arg(long, env = "TABWRIGHT_BROWSER", value_name = "PROGRAM")]
    browser: Option<PathBuf>,
}

/// The browser quits when this is dropped, since its pipe closes.
pub struct Launched {
    pub program: PathBuf,
    process: Child,
    extension: PathBuf,
    pipe: Option<Pipe>,
}

impl Launch {
    pub fn is_headless(&self) -> bool {
        self.headless || !platform::has_display()
    }

    pub fn find(&self, context: &Context) -> anyhow::Result<PathBuf> {
        match self.browser.as_ref().or(ConfigFile::new(&context.home).current_or_closed().browser.as_ref()) {
            Some(chosen) => which::which(chosen).with_context(|| format!("cannot run {}", chosen.display())),
            None => platform::browser_candidates().iter().find_map(|candidate| which::which(candidate).ok()).context(
                "found no Chrome, Chromium, Edge or Brave. Install one, or name yours with --browser or TABWRIGHT_BROWSER",
            ),
        }
    }

    pub async fn start(&self, program: PathBuf, context: &Context, flags: &[&str]) -> anyhow::Result<Launched> {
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
        drop((input, output));

        let pipe =
            Pipe { commands, replies: BufReader::new(replies) }.load(unpacked::copy_without_stamp(&extension)?).await;
        let pipe = pipe.with_context(|| {
            let said = std::fs::read_to_string(&log).unwrap_or_default();
            format!("{} did not load the extension. {}", program.display(), said.lines().last().unwrap_or_default())
        })?;
        Ok(Launched { program, process, extension, pipe: Some(pipe) })
    }
}

impl Launched {
    /// Loads the extension again whenever it is upgraded or paired anew, until the browser closes.
    pub async fn tend(&mut self) -> anyhow::Result<()> {
        let stamp = || [unpacked::STAMP, "pairing.json"].map(|name| std::fs::read(self.extension.join(name)).ok());
        let mut loaded = stamp();
        while timeout(STAMP_POLL, self.process.wait()).await.is_err() {
            let on_disk = stamp();
            if let Some(pipe) = self.pipe.take_if(|_| !on_disk.contains(&None) && on_disk != loaded) {
                self.pipe = Some(pipe.load(unpacked::copy_without_stamp(&self.extension)?).await?);
                loaded = on_disk;
            }
        }
        Ok(())
    }

    pub async fn quit(mut self) -> io::Result<()> {
        drop(self.pipe);
        match timeout(QUIT_LIMIT, self.process.wait()).await {
            Ok(ended) => ended.map(drop),
            Err(_) => self.process.kill().await,
        }
    }
}

struct Pipe {
    commands: PipeWriter,
    replies: BufReader<PipeReader>,
}

#[derive(Deserialize)]
struct Reply {
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

impl Pipe {
    async fn load(mut self, folder: PathBuf) -> anyhow::Result<Self> {
        let exchange = tokio::task::spawn_blocking(move || {
            let command = serde_json::json!({"id": 1, "method": "Extensions.loadUnpacked", "params": {"path": folder}});
            write!(self.commands, "{command}\0")?;
            let reply = (&mut self.replies).split(0).next().context("It ended; is this profile open already?")??;
            match serde_json::from_slice::<Reply>(&reply)?.error {
                Some(refusal) => bail!(refusal.message),
                None => Ok(self),
            }
        });
        timeout(START_LIMIT, exchange).await??
    }
}
