//! Attaches again after Chrome has detached the debugger, and leaves a page that no longer responds.

use std::time::Duration;

use tabwright_protocol::extension::{
    debugger::WasDetachedByChrome,
    tabs::{GetTab, NavigateTab},
};
use tokio::time::{Instant, sleep};
use url::Url;

use super::Page;
use crate::{
    error::{BrowserError, Result},
    tab::{COMMAND_TIMEOUT, DetachCause},
};

/// Chrome gives no word when a tab may be attached to again, nor, without the debugger, when it has left a page.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
const REATTACH_TIMEOUT: Duration = Duration::from_secs(1);
pub(super) const MAX_RETRIES: u32 = 5;

impl Page {
    /// Attaches again if Chrome has dropped the debugger from a tab that lives on, as it does for another extension's
    /// frame, an unknown scheme or a PDF. Returns whether it did. Documents that are still there keep their refs.
    pub async fn reattach(&self) -> bool {
        let deadline = Instant::now() + REATTACH_TIMEOUT;
        while self.tab().state().attachment.detach_cause == Some(DetachCause::Detached) && Instant::now() < deadline {
            match self.tab().wake().await {
                Ok(()) => return true,
                Err(failure) => {
                    self.tab().state().attachment.is_restricted =
                        matches!(failure.browser(), Some(BrowserError::Unattachable))
                }
            }
            sleep(POLL_INTERVAL).await;
        }
        false
    }

    /// How often the debugger has been attached to the tab.
    pub(crate) fn attach_count(&self) -> u32 {
        self.tab().state().attachment.count
    }

    /// Whether the debugger has been attached again since `attachments` was read. If Chrome has dropped it, that is
    /// done now. It is never put back on a tab that was left on purpose, as when the person takes it over.
    pub(super) async fn was_reattached(&self, attachments: u32) -> bool {
        let tab = self.tab();
        if tab.is_attached() && self.attach_count() == attachments {
            return false;
        }
        Box::pin(async {
            tab.wait_for_attach_lock().await;
            let is_detached = tab.state().attachment.detach_cause == Some(DetachCause::Detached);
            if is_detached && tab.call_extension(&WasDetachedByChrome { tab_id: tab.id() }).await.unwrap_or(false) {
                self.reattach().await;
            }
        })
        .await;
        tab.is_attached() && self.attach_count() != attachments
    }

    /// Runs `read`, which changes nothing, and again if Chrome drops the debugger meanwhile. Another extension can add
    /// its frame at any moment.
    pub(crate) async fn retry_if_detached<T, F>(&self, read: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        for _ in 0..MAX_RETRIES {
            let attachments = self.attach_count();
            let outcome = Box::pin(read()).await;
            // Also after a success, since the caller goes on to ask where the page is.
            if !self.was_reattached(attachments).await || outcome.is_ok() {
                return outcome;
            }
        }
        Box::pin(read()).await
    }

    /// Extensions may not end a script, and a same-site navigation would wait for it. A blank page needs nothing of
    /// the stuck process, which Chrome then ends. Returns the URL that the tab had.
    pub(crate) async fn abandon_stuck_page(&self) -> Result<Option<Url>> {
        let (tab, tab_id) = (self.tab(), self.tab().id());
        let info = async || tab.call_extension(&GetTab { tab_id }).await?.ok_or(BrowserError::TabClosed.into());
        let before: Result<_> = info().await;
        let left = Url::parse(&before?.url).ok();
        tab.detach().await;
        tab.call_extension(&NavigateTab { tab_id, url: "about:blank".to_owned() }).await?;
        let deadline = Instant::now() + COMMAND_TIMEOUT;
        while info().await.map(|now| now.loading || now.url != "about:blank")? {
            if Instant::now() >= deadline {
                return Err(BrowserError::Unresponsive.into());
            }
            sleep(POLL_INTERVAL).await;
        }
        tab.wake().await.map(|()| left)
    }
}
