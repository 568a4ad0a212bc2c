//! The relay to `chrome.downloads`, which is the only source of a download's path. No call lists downloads, so the hub
//! never sees the person's own.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Extension, tabs::ChromeTabId};
use crate::calls::calls;

calls!(DownloadCalls for Extension {
    ClaimDownload => Option<DownloadItem>,
    WatchDownload => Option<DownloadItem>,
    CancelDownload => (),
});

/// Finds the download of `url` that has just started and that no earlier call has claimed.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ClaimDownload {
    pub url: String,
    /// A tab that has just been opened at `url`. If it loads a page, there is no download.
    pub in_new_tab: Option<ChromeTabId>,
}

/// Replies when the download has ended or needs the person, or else after `wait_ms`. The reply is `None` if Chrome no
/// longer has a record of it.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WatchDownload {
    pub id: u32,
    pub wait_ms: u32,
}

#[derive(Debug, Serialize, TS)]
pub struct CancelDownload {
    pub id: u32,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DownloadItem {
    pub id: u32,
    /// Empty until Chrome or the person has chosen it.
    pub path: String,
    pub state: DownloadState,
    pub received_bytes: u64,
    pub total_bytes: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum DownloadState {
    Running,
    /// Chrome considers the file dangerous, and waits for the person to keep or discard it.
    Held,
    Complete,
    Cancelled,
    /// Holds Chrome's name for the error.
    Failed(String),
}
