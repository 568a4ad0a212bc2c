//! Downloads, each tied to the tab that started it and so to one agent.
//!
//! DevTools says which tab began a download, but not where it goes. Chrome's download list says where, but not which
//! tab. The two are paired by URL and time at the moment that the download begins.

use std::{
    collections::VecDeque,
    fmt,
    sync::{Arc, Weak},
    time::Duration,
};

use tabwright_protocol::extension::{
    downloads::{ClaimDownload, DownloadItem, DownloadState, WatchDownload},
    tabs::ChromeTabId,
};
use tokio::{sync::watch, time::Instant};

use super::{Tab, event_queue::TabEvent};
use crate::{gate::Gate, network::Request, text::quoted};

const MAX_DOWNLOADS: usize = 200;
/// A small file is complete by then, so the receipt can give its path.
const QUICK_DOWNLOAD_MS: u32 = 400;
/// How long an action waits for a download that the page asked for.
const START_TIMEOUT: Duration = Duration::from_millis(1500);

#[derive(Debug, Clone)]
pub struct Download {
    /// What its agent knows it by.
    pub number: u32,
    pub profile: String,
    /// As it was last seen.
    pub item: DownloadItem,
    /// The agent has been told how it ended, and has gone on to other things.
    pub is_old: bool,
}

impl Download {
    pub fn has_ended(&self) -> bool {
        !matches!(self.item.state, DownloadState::Running | DownloadState::Held)
    }
}

impl fmt::Display for Download {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let DownloadItem { path, state, received_bytes, total_bytes, .. } = &self.item;
        let name = quoted(path.rsplit(['/', '\\']).next().unwrap_or_default(), 120);
        write!(f, "download {} ", self.number)?;
        match state {
            DownloadState::Complete => write!(f, "complete: {}, {received_bytes} bytes", quoted(path, 1000)),
            DownloadState::Running if path.is_empty() => write!(f, "started; Chrome may be asking where to save it"),
            DownloadState::Running => {
                let total = total_bytes.map(|total| format!(" of {total}")).unwrap_or_default();
                write!(f, "running: {name}, {received_bytes}{total} bytes")
            }
            DownloadState::Held => write!(f, "held: Chrome warns of {name}, and only the person can keep it"),
            DownloadState::Cancelled => write!(f, "cancelled: {name}"),
            DownloadState::Failed(reason) => write!(f, "failed ({reason}): {name}"),
        }
    }
}

/// One agent's newest downloads, oldest first.
pub type Downloads = watch::Sender<VecDeque<Download>>;

/// Whose downloads a tab's are.
#[derive(Clone)]
pub struct DownloadOwner {
    pub list: Weak<Downloads>,
    pub profile: String,
    /// For a tab that is really the person's.
    pub until: Option<Instant>,
    pub gate: Arc<dyn Gate>,
}

#[derive(Default)]
pub(crate) struct TabDownloads {
    pub owner: Option<DownloadOwner>,
    /// Set from the first sign of a download until it has been reported.
    pub expected_until: Option<Instant>,
    last_began: Option<Instant>,
    claims: usize,
}

impl TabDownloads {
    /// For a download that the page asked for at some time after `moment`.
    pub fn expect_unless_begun(&mut self, moment: Instant) {
        if self.last_began.is_none_or(|began| began < moment) {
            self.expected_until = Some(Instant::now() + START_TIMEOUT);
        }
    }

    /// A page load that is answered and then given up has become a download, which may be announced a little later.
    pub fn load_cancelled(&mut self, request: &Request) {
        if request.is_document() && request.status() == Some(200) && !is_html(request) {
            self.expect_unless_begun(request.seen_at);
        }
    }

    pub fn clear_owner(&mut self) {
        self.owner = None;
    }
}

/// `in_new_tab` is a tab that this one opened at `url`, which may yet turn out to be a page.
pub(crate) fn on_download_began(tab: &Arc<Tab>, url: String, frame: Option<&str>, in_new_tab: Option<ChromeTabId>) {
    let (site, owner) = {
        let state = tab.state();
        (frame.and_then(|frame| state.frames.site_of(frame)), state.downloads.owner.clone())
    };
    if owner.is_some_and(|DownloadOwner { gate, .. }| {
        gate.denies(&url) || site.is_some_and(|site| gate.check(&site).is_err())
    }) {
        if in_new_tab.is_none() {
            tab.report(TabEvent::Line("a site that is closed to this agent started a download".to_owned()));
        }
        return;
    }
    let owner = tab.update(|state| {
        let downloads = &mut state.downloads;
        let owner = downloads.owner.clone().filter(|owner| owner.until.is_none_or(|end| Instant::now() < end));
        let owner = owner.filter(|_| downloads.claims < MAX_DOWNLOADS)?;
        downloads.claims += 1;
        downloads.last_began = Some(Instant::now());
        downloads.expected_until = Some(Instant::now() + START_TIMEOUT);
        Some(owner)
    });
    let Some(owner) = owner else { return };
    let tab = tab.clone();
    let agent_id = owner.gate.agent_id().unwrap_or_default().to_owned();
    tokio::spawn(async move {
        if let Some(download) = claim_download(&tab, ClaimDownload { url, in_new_tab }, owner).await {
            let advice = if download.has_ended() { "" } else { "; the downloads tool waits for it" };
            tab.report(TabEvent::Private { agent_id, line: format!("{download}{advice}") });
        }
        tab.update(|state| {
            state.downloads.claims -= 1;
            state.downloads.expected_until.take_if(|_| state.downloads.claims == 0);
        });
    });
}

async fn claim_download(tab: &Tab, claim: ClaimDownload, owner: DownloadOwner) -> Option<Download> {
    let item: Option<DownloadItem> = tab.connection.request("ClaimDownload", &claim).await.ok()?;
    let item = item?;
    let soon = tab.call_extension(&WatchDownload { id: item.id, wait_ms: QUICK_DOWNLOAD_MS }).await;
    let item = soon.ok().flatten().unwrap_or(item);
    let mut download = Download { number: 0, profile: owner.profile, item, is_old: false };
    owner.list.upgrade()?.send_modify(|list| {
        download.number = list.back().map_or(1, |last| last.number + 1);
        if list.len() == MAX_DOWNLOADS {
            list.pop_front();
        }
        list.push_back(download.clone());
    });
    Some(download)
}

fn is_html(request: &Request) -> bool {
    request.exchange.response.as_ref().is_some_and(|response| response.mime_type == "text/html")
}
