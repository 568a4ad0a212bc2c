//! Each agent's own downloads. An agent can reach no others.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tabwright_browser::{
    Browser, BrowserError, Gate, Result,
    tab::{Download, DownloadOwner, Downloads as DownloadList},
};
use tabwright_protocol::extension::downloads::{CancelDownload, DownloadState, WatchDownload};
use tabwright_state::{Agent, TabHandle};
use tokio::time::Instant;

use super::ToolContext;

/// In a tab that the agent did not open, a download that starts later than this after an action is the person's.
const ATTRIBUTION_WINDOW: Duration = Duration::from_secs(30);

/// By agent id.
#[derive(Default)]
pub(super) struct DownloadLists(Mutex<HashMap<String, Arc<DownloadList>>>);

impl DownloadLists {
    fn of(&self, agent: &Agent) -> Arc<DownloadList> {
        self.0.lock().entry(agent.identity.id.clone()).or_default().clone()
    }

    /// Call before the agent acts in the tab, so that the downloads that it causes go on its list.
    pub fn expect_in(&self, tab: &TabHandle, agent: &Agent, gate: Arc<dyn Gate>) {
        let list = self.of(agent);
        list.send_modify(|list| list.iter_mut().for_each(|download| download.is_old |= download.has_ended()));
        tab.tab().set_download_owner(DownloadOwner {
            list: Arc::downgrade(&list),
            profile: tab.profile.name.clone(),
            until: (!agent.opened(tab.id)).then(|| Instant::now() + ATTRIBUTION_WINDOW),
            gate,
        });
    }

    pub fn forget(&self, agent: &Agent) {
        self.0.lock().remove(&agent.identity.id);
    }
}

pub struct Downloads<'a>(&'a ToolContext);

impl<'a> Downloads<'a> {
    pub(super) fn new(context: &'a ToolContext) -> Self {
        Self(context)
    }

    pub fn list(&self) -> Arc<DownloadList> {
        self.0.dispatcher.downloads.of(&self.0.agent)
    }

    pub async fn cancel(&self, download: &Download) -> Result<()> {
        self.browser_of(download).await?.request(&CancelDownload { id: download.item.id }).await
    }

    /// Reads the download's state from Chrome, after waiting up to `wait_ms` for it to end.
    pub async fn refresh(&self, download: &mut Download, wait_ms: u32) -> Result<()> {
        if download.item.state != DownloadState::Complete {
            match self.browser_of(download).await?.request(&WatchDownload { id: download.item.id, wait_ms }).await? {
                Some(item) => download.item = item,
                None => download.item.state = DownloadState::Failed("removed from Chrome's list".to_owned()),
            }
        }
        Ok(())
    }

    async fn browser_of(&self, download: &Download) -> Result<Arc<Browser>> {
        let profiles = self.0.dispatcher.state.profiles.usable_by(&self.0.agent.identity).await?;
        let profile = profiles.iter().find(|profile| profile.name == download.profile);
        Ok(profile.ok_or(BrowserError::Disconnected)?.browser.clone())
    }
}
