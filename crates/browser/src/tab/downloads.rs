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

use crate::{
    Gate, News, Tab,
    network::Request,
    tab::{Alarm, watching::ACTIVATION_LASTS},
    text::quoted,
};

const MOST_KEPT: usize = 200;
/// A small file is complete by then, so the receipt can give its path.
const QUICK_DOWNLOAD_MS: u32 = 400;
/// How long an action waits for a download that the page asked for.
const START_PATIENCE: Duration = Duration::from_millis(1500);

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
    owner: Option<DownloadOwner>,
    /// Set from the first sign of a download until it has been reported.
    expected_until: Option<Instant>,
    last_began: Option<Instant>,
    claims: usize,
}

impl TabDownloads {
    /// For a download that the page asked for at some time after `moment`.
    pub fn expect_unless_begun(&mut self, moment: Instant) {
        if self.last_began.is_none_or(|began| began < moment) {
            self.expected_until = Some(Instant::now() + START_PATIENCE);
        }
    }

    /// A page load that is answered and then given up has become a download, which may be announced a little later.
    pub fn load_cancelled(&mut self, request: &Request) {
        if request.is_document() && request.status() == Some(200) && !is_html(request) {
            self.expect_unless_begun(request.seen_at);
        }
    }

    pub fn disown(&mut self) {
        self.owner = None;
    }

    pub fn is_starting(&self, alarm: &mut Alarm) -> bool {
        self.expected_until.is_some_and(|latest| alarm.before(latest))
    }
}

impl Tab {
    pub fn credit_downloads_to(&self, owner: DownloadOwner) {
        self.live().downloads.owner = Some(owner);
    }

    /// Whether a tab that this one opens now comes of an agent's work, and not of the person's.
    pub(crate) fn is_agents_doing(&self) -> bool {
        let live = self.live();
        let is_agents_own = live.downloads.owner.as_ref().is_some_and(|owner| owner.until.is_none());
        live.attachment.loss.is_none() && (is_agents_own || live.causes.has_acted_within(ACTIVATION_LASTS))
    }

    /// `in_new_tab` is a tab that this one opened at `url`, which may yet turn out to be a page.
    pub(crate) fn download_began(self: &Arc<Self>, url: String, frame: Option<&str>, in_new_tab: Option<ChromeTabId>) {
        let (site, owner) = {
            let live = self.live();
            (frame.and_then(|frame| live.frames.site_of(frame)), live.downloads.owner.clone())
        };
        if owner.is_some_and(|DownloadOwner { gate, .. }| {
            gate.denies(&url) || site.is_some_and(|site| gate.check(&site).is_err())
        }) {
            if in_new_tab.is_none() {
                self.report(News::Line("a site that is closed to this agent started a download".to_owned()));
            }
            return;
        }
        let owner = self.update(|live| {
            let downloads = &mut live.downloads;
            let owner = downloads.owner.clone().filter(|owner| owner.until.is_none_or(|end| Instant::now() < end));
            let owner = owner.filter(|_| downloads.claims < MOST_KEPT)?;
            downloads.claims += 1;
            downloads.last_began = Some(Instant::now());
            downloads.expected_until = Some(Instant::now() + START_PATIENCE);
            Some(owner)
        });
        let Some(owner) = owner else { return };
        let tab = self.clone();
        let agent_id = owner.gate.agent_id().unwrap_or_default().to_owned();
        tokio::spawn(async move {
            if let Some(download) = tab.claim(ClaimDownload { url, in_new_tab }, owner).await {
                let advice = if download.has_ended() { "" } else { "; the downloads tool waits for it" };
                tab.report(News::Private { agent_id, line: format!("{download}{advice}") });
            }
            tab.update(|live| {
                live.downloads.claims -= 1;
                live.downloads.expected_until.take_if(|_| live.downloads.claims == 0);
            });
        });
    }

    async fn claim(&self, claim: ClaimDownload, owner: DownloadOwner) -> Option<Download> {
        let item: Option<DownloadItem> = self.link.request("ClaimDownload", &claim).await.ok()?;
        let item = item?;
        let soon = self.ask_extension(&WatchDownload { id: item.id, wait_ms: QUICK_DOWNLOAD_MS }).await;
        let item = soon.ok().flatten().unwrap_or(item);
        let mut download = Download { number: 0, profile: owner.profile, item, is_old: false };
        owner.list.upgrade()?.send_modify(|list| {
            download.number = list.back().map_or(1, |last| last.number + 1);
            if list.len() == MOST_KEPT {
                list.pop_front();
            }
            list.push_back(download.clone());
        });
        Some(download)
    }
}

fn is_html(request: &Request) -> bool {
    request.exchange.response.as_ref().is_some_and(|response| response.mime_type == "text/html")
}
