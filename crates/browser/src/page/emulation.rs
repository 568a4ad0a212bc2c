//! Sets what a tab emulates, and asks a document what it sees of that.

use tabwright_protocol::page::input::AwaitFrames;

use super::Page;
use crate::{
    cdp::runtime::Evaluate,
    error::{BrowserError, Result},
    tab::{Document, Emulation, World, result_of},
};

const ENVIRONMENT: &str = include_str!("../../../../web/main-world/dist/environment.js");

/// What a document can tell of its browser.
#[derive(Debug, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Environment {
    pub user_agent: String,
    pub language: String,
    pub time_zone: String,
    pub is_online: bool,
    pub reduces_motion: bool,
    pub is_secure_context: bool,
    pub has_web_mcp: bool,
}

impl Page {
    /// Whether the tab shows Chrome's error page, in which there is nothing to read.
    pub fn shows_error_page(&self) -> bool {
        self.top().is_err_and(|failure| matches!(failure.browser(), Some(BrowserError::ErrorPage { .. })))
    }

    /// Applies the overrides, and returns once the page has rendered with them. It also works on an error page, to
    /// which an emulated network can lead.
    pub async fn emulate(&self, emulation: Emulation) -> Result<()> {
        let (tab, agent_id) = (self.tab(), self.gate.agent_id());
        if self.shows_error_page() {
            return tab.set_emulation(agent_id, emulation).await;
        }
        let top = self.top()?;
        self.check(&top)?;
        if emulation.device.is_some() && tab.emulation().device.is_none() {
            tab.learn_chrome_version(&self.environment(&top).await?.user_agent);
        }
        let count = match (emulation.looks_different_from(&tab.emulation()), emulation.width.and(emulation.height)) {
            (false, _) => 0,
            (true, Some(_)) => 1,
            // The window's own size reaches the page some frames after the command.
            (true, None) => 3,
        };
        tab.set_emulation(agent_id, emulation).await?;
        self.call(&top, &AwaitFrames { count }).await
    }

    pub async fn environment(&self, document: &Document) -> Result<Environment> {
        let unique_context_id = self.context(document, World::Isolated).await?.unique_id;
        let evaluate = Evaluate { expression: ENVIRONMENT.to_owned(), unique_context_id, ..Default::default() };
        let json = result_of(self.send(document, &evaluate).await?)?.value.unwrap_or_default();
        serde_json::from_str(json.as_str().unwrap_or_default())
            .map_err(|cause| BrowserError::Unreadable { method: "describeEnvironment", cause }.into())
    }
}
