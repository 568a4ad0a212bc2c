//! Launches a browser with a separate profile in the home, and loads the extension into it.
//!
//! Google Chrome ignores `--load-extension`, so the extension is loaded with the DevTools command
//! `Extensions.loadUnpacked`. That works in every Chromium browser, provided it is sent over a pipe.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, PipeReader, PipeWriter, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context as _, bail};
use serde::Deserialize;
use sha2::{Digest, Sha256};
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
    pub profile: PathBuf,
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
            None => platform::find_browser().with_context(|| match platform::flatpak_browser() {
                Some(name) => format!("{name} is a Flatpak, which cannot be launched this way. Load the extension into it with `tabwright setup`"),
                None => "found no Chrome, Chromium, Edge or Brave. Install one, or name yours with --browser or TABWRIGHT_BROWSER".into(),
            }),
        }
    }

    pub async fn launch(&self, program: PathBuf, context: &Context, flags: &[&str]) -> anyhow::Result<BrowserProcess> {
        let extension = unpacked::write(&context.home, context.ports()?)?;
        let log = context.home.path().join("browser.log");
        let profile = profile_folder(&program, context);
        let ((input, commands), (replies, output)) = (io::pipe()?, io::pipe()?);
        let process = platform::browser_with_pipes(&program, &input, &output)?
            .arg(format!("--user-data-dir={}", profile.display()))
            .args(["--remote-debugging-pipe", "--enable-unsafe-extension-debugging"])
            .args(["--no-first-run", "--no-default-browser-check"])
            // A debugging pipe would otherwise set `navigator.webdriver`, and many sites then refuse a sign-in.
            .arg("--disable-blink-features=AutomationControlled")
            // From an elevated shell, Chrome would otherwise start itself again without the pipes.
            .args(cfg!(windows).then_some("--do-not-de-elevate"))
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
            .load_extension(unpacked::copy_into_profile(&extension, &profile)?)
            .await;
        let pipe = pipe.with_context(|| {
            let stderr = std::fs::read_to_string(&log).unwrap_or_default();
            format!("{} did not load the extension. {}", program.display(), stderr.lines().last().unwrap_or_default())
        })?;
        Ok(BrowserProcess { program, profile, process, extension, pipe: Some(pipe) })
    }
}

/// A snap sees neither hidden folders nor `/tmp`, so its profile goes into the folder that it has for itself.
fn profile_folder(program: &Path, context: &Context) -> PathBuf {
    let home = context.home.path();
    match platform::snap_folder(program) {
        Some(folder) => {
            folder.join("tabwright").join(hex::encode(&Sha256::digest(home.as_os_str().as_encoded_bytes())[..8]))
        }
        None => home.join("profile"),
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
                let copy = unpacked::copy_into_profile(&self.extension, &self.profile)?;
                self.pipe = Some(pipe.load_extension(copy).await?);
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
