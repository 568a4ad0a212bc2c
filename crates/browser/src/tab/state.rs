//! The state of a tab, all behind one lock.

use std::collections::HashSet;

use super::{
    attach::Attachment,
    console::ConsoleLog,
    dialogs::Dialogs,
    downloads::TabDownloads,
    event_queue::EventQueue,
    frame_churn::FrameChurn,
    frames::{DocumentId, Frames},
    interception::Interception,
    page_tools::PageTools,
    rate_limit::RateLimit,
    recording::Recording,
};
use crate::{
    causes::Causes,
    cdp::Session,
    error::{BrowserError, SIGN_IN_PROMPT, UNKNOWN_HTTPS_ERROR},
    network::{NetworkLog, Request},
    text::origin_of,
};

/// Everything that DevTools events change.
#[derive(Default)]
pub(crate) struct TabState {
    pub attachment: Attachment,
    pub frames: Frames,
    pub frame_churn: FrameChurn,
    pub dialogs: Dialogs,
    pub network: NetworkLog,
    pub interception: Interception,
    pub page_tools: PageTools,
    pub console: ConsoleLog,
    pub causes: Causes,
    pub downloads: TabDownloads,
    pub events: EventQueue,
    pub rate_limit: RateLimit,
    pub recording: Recording,
    /// Where to read a trace that has just ended.
    pub completed_trace: Option<crate::cdp::tracing::TracingComplete>,
    /// The top document and URL that the last reply for this tab reported.
    pub last_reported: Option<(DocumentId, String)>,
    /// Sessions that hold DevTools handles made for the current call.
    pub sessions_with_handles: HashSet<Session>,
}

/// A log's entries, and an account of what is missing from it.
#[derive(Debug)]
pub struct LogSnapshot<T> {
    pub entries: Vec<T>,
    pub since: jiff::Timestamp,
    /// When recording resumed, if the debugger was detached in between.
    pub resumed: Option<jiff::Timestamp>,
    /// How many entries were dropped to keep the log within its bounds.
    pub dropped: u64,
    /// How many entries are left out because they come from sites that are not granted.
    pub withheld: usize,
}

impl TabState {
    /// Why the tab shows Chrome's error page, if it does.
    pub(crate) fn load_failure(&self) -> Option<String> {
        // A request's URL has no fragment.
        let url = self.frames.top()?.unreachable_url.as_deref()?.split('#').next()?;
        let is_for_url = |request: &&Request| request.exchange.url == url || request.exchange.url == origin_of(url);
        let request = self.network.iter().rev().filter(|request| request.is_document()).find(is_for_url);
        Some(
            match request.map(|request| (request.status(), request.failure())) {
                Some((Some(401 | 407), _)) => SIGN_IN_PROMPT,
                Some((_, Some(reason))) => reason,
                // On a certificate warning the debugger detaches before Chrome gives its reason.
                _ if url.starts_with("https:") => UNKNOWN_HTTPS_ERROR,
                _ => "it failed to load",
            }
            .to_owned(),
        )
    }

    /// Why the page cannot answer now, if it cannot.
    pub(crate) fn blocking_error(&self) -> Option<BrowserError> {
        self.attachment.error().or_else(|| self.dialogs.unanswered().cloned().map(BrowserError::DialogOpen))
    }

    /// Why the tab's documents cannot be looked up. A tab counts as detached until a new session has reported them.
    pub(crate) fn documents_error(&self) -> Option<BrowserError> {
        self.attachment.error().or_else(|| (!self.frames.is_known()).then_some(BrowserError::Detached))
    }

    /// The error for a command that timed out. Chrome holds commands while the tab waits for a new document, so the
    /// page may only be loading.
    pub(super) fn timeout_error(&self) -> BrowserError {
        match self.frames.top().and_then(|top| top.navigating_to.as_deref()) {
            Some(url) => BrowserError::StillLoading { url: origin_of(url) },
            None => BrowserError::Unresponsive,
        }
    }
}
