//! Chrome's record of a download, which alone has its path. No call lists downloads: each names one.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Extension, tabs::ChromeTabId};
use crate::calls::calls;

calls!(DownloadCalls for Extension {
    ClaimDownload => Option<DownloadItem>,
    WatchDownload => Option<DownloadItem>,
    CancelDownload => (),
});

/// Finds the download of `url` that is starting just now and has not been claimed.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ClaimDownload {
    pub url: String,
    /// A tab that has just been opened at `url`. If it gets a page, there is no download.
    pub in_new_tab: Option<ChromeTabId>,
}

/// Answers when the download has ended or needs the person, or else after `wait_ms`. Nothing if Chrome has forgotten it.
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
    /// Chrome holds it back as dangerous until the person decides.
    Held,
    Complete,
    Cancelled,
    /// With Chrome's reason.
    Failed(String),
}
