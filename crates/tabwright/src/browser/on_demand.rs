//! `--launch`: opens the separate profile when an agent needs it, and closes it after the last such agent.
//!
//! A background `tabwright browser` process owns the browser, so that it outlives the agent that started it. Each agent
//! holds a shared file lock, and that process waits for the exclusive one. The system releases the lock of an agent
//! that crashes.

use std::{fs::File, time::Duration};

use anyhow::{Context as _, ensure};
use async_trait::async_trait;
use tabwright_hub::{
    Lock,
    client::hub_status,
    mcp::{Backend, ClientInfo},
};
use tabwright_protocol::{
    ErrorCode,
    agent::{ToolCall, ToolResult},
    question::FormEvent,
};
use tabwright_tools::Caller;
use tokio::sync::Mutex;

use crate::{context::Context, hub};

/// With the call's own 50 s, this may pass a client's patience, but only on a machine that is far too slow.
const START_TIMEOUT: Duration = Duration::from_secs(40);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Window {
    Headed,
    Headless,
}

/// Makes sure that the browser is open before it passes a call on.
pub struct Launching<B> {
    inner: B,
    context: Context,
    window: Window,
    /// This agent's claim on the browser, from its first call on.
    claim: Mutex<Option<File>>,
}

impl<B> Launching<B> {
    pub fn new(inner: B, context: Context, window: Window) -> Self {
        Self { inner, context, window, claim: Mutex::default() }
    }

    async fn open_browser(&self) -> anyhow::Result<()> {
        let (home, mut claim) = (&self.context.home, self.claim.lock().await);
        if claim.is_some() && Lock::Browser.is_held(home)? {
            return Ok(());
        }
        // This waits for a browser that is closing because its last agent has just left.
        let new_claim = Lock::BrowserUsers.acquire_shared(home, START_TIMEOUT).await?.context("it did not close")?;
        hub::finder(&self.context).find_or_start().await?;
        if !Lock::Browser.is_held(home)? {
            let mut command = self.context.command();
            command.args(["browser", "--background"]).args((self.window == Window::Headless).then_some("--headless"));
            hub::start_in_background(command, &self.context, "launch", START_TIMEOUT).await?;
        }
        let connecting = async {
            let is_connected = async || {
                let profiles = hub_status(home).await?.map(|status| status.work.profiles).unwrap_or_default();
                anyhow::Ok(profiles.iter().any(|profile| profile.is_separate && profile.connected))
            };
            while !is_connected().await? {
                ensure!(Lock::Browser.is_held(home)?, "it closed at once; `tabwright browser` shows why");
                tokio::time::sleep(POLL_INTERVAL).await;
            }
            Ok(())
        };
        tokio::time::timeout(START_TIMEOUT, connecting).await.context("its extension did not connect")??;
        *claim = Some(new_claim);
        Ok(())
    }
}

#[async_trait]
impl<B: Backend> Backend for Launching<B> {
    async fn call(&self, client: &ClientInfo<'_>, call: ToolCall, caller: Caller) -> ToolResult {
        // Agents also call `done` after a task in which they opened no page.
        if call.tool != "done"
            && let Some(Err(error)) = caller.cancel.run_until_cancelled(Box::pin(self.open_browser())).await
        {
            let error_code = ErrorCode::NoBrowser;
            let text = format!("[{error_code}] The browser could not be opened: {error:#}. Tell the person.");
            return ToolResult { text, images: Vec::new(), error: Some(error_code), acted: false, job: None };
        }
        let mut result = self.inner.call(client, call, caller).await;
        if result.error == Some(ErrorCode::NeedsPermission) {
            result.text += "\nnote: if nobody can answer there, the person can start this server with `--allow SITE`, \
                and with `--unattended` to skip confirmations.";
        }
        result
    }

    fn warm_up(&self, client: &ClientInfo) {
        self.inner.warm_up(client);
    }

    async fn report_form(&self, event: FormEvent) {
        self.inner.report_form(event).await;
    }
}
