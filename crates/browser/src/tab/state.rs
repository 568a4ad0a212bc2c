//! The state of a tab, all behind one lock.

use std::collections::HashSet;

use super::{
    attach::Attachment,
    console::ConsoleLog,
    dialogs::Dialogs,
    downloads::TabDownloads,
    event_queue::EventQueue,
    frames::{DocumentId, Frames},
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

/// All that events change.
#[derive(Default)]
pub(crate) struct TabState {
    pub attachment: Attachment,
    pub frames: Frames,
    pub dialogs: Dialogs,
    pub network: NetworkLog,
    pub console: ConsoleLog,
    pub causes: Causes,
    pub downloads: TabDownloads,
    pub events: EventQueue,
    pub rate_limit: RateLimit,
    pub recording: Recording,
    /// The top document and URL that the last reply for this tab spoke of.
    pub last_reported: Option<(DocumentId, String)>,
    /// Sessions that hold DevTools handles made for the current call.
    pub sessions_with_handles: HashSet<Session>,
}

/// What a log holds, and what it does not.
#[derive(Debug)]
pub struct LogSnapshot<T> {
    pub entries: Vec<T>,
    pub since: jiff::Timestamp,
    /// When recording began again, if the debugger has been off the tab meanwhile.
    pub resumed: Option<jiff::Timestamp>,
    /// Pushed out by the log's bounds.
    pub dropped: u64,
    /// Made by documents that the gate keeps closed.
    pub withheld: usize,
}

impl TabState {
    /// Why the tab shows Chrome's error page, if it does.
    pub(crate) fn load_failure(&self) -> Option<String> {
        let url = self.frames.top()?.unreachable_url.as_deref()?;
        let is_its = |request: &&Request| request.exchange.url == url || request.exchange.url == origin_of(url);
        let request = self.network.iter().rev().filter(|request| request.is_document()).find(is_its);
        Some(
            match request.map(|request| (request.status(), request.failure())) {
                Some((Some(401 | 407), _)) => SIGN_IN_PROMPT,
                Some((_, Some(reason))) => reason,
                // A certificate warning throws the debugger out before Chrome gives its reason.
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

    /// Chrome holds commands back while the tab waits for a new document.
    pub(super) fn timeout_error(&self) -> BrowserError {
        match self.frames.top().and_then(|top| top.navigating_to.as_deref()) {
            Some(url) => BrowserError::StillLoading { url: origin_of(url) },
            None => BrowserError::Unresponsive,
        }
    }
}
