//! Attaches again after Chrome has detached the debugger, and leaves a page that no longer responds.

use std::time::Duration;

use tabwright_protocol::extension::{
    debugger::WasDetachedByChrome,
    tabs::{GetTab, NavigateTab},
};
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::Page;
use crate::{
    error::{BrowserError, Result},
    tab::{COMMAND_TIMEOUT, DetachCause, Document, DocumentId, TabState},
};

/// Chrome sends no event when a tab can be attached to again, or when a navigation ends while the debugger is detached,
/// so both are polled.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
const REATTACH_TIMEOUT: Duration = Duration::from_secs(1);
/// After a reattach, each cross-site frame reports its document separately, a little later than the top one.
const FRAME_REPORT_TIMEOUT: Duration = Duration::from_millis(500);
const MAX_RETRIES: u32 = 5;

impl Page {
    /// Attaches again if Chrome has detached the debugger from a tab that is still open, as it does for another
    /// extension's frame, an unknown scheme or a PDF. Returns whether it did. Documents that still exist keep their
    /// refs.
    pub async fn reattach(&self) -> bool {
        let deadline = Instant::now() + REATTACH_TIMEOUT;
        while self.needs_attaching() && Instant::now() < deadline {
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

    fn needs_attaching(&self) -> bool {
        let state = self.tab().state();
        state.attachment.detach_cause.map_or(!state.frames.is_known(), |cause| cause == DetachCause::Detached)
    }

    /// How often the debugger has been attached to the tab. An attachment counts once its frames are known, so that
    /// work which started before that is repeated.
    pub(crate) fn attach_count(&self) -> u32 {
        let state = self.tab().state();
        let is_attaching = state.attachment.detach_cause.is_none() && !state.frames.is_known();
        state.attachment.count - u32::from(is_attaching)
    }

    /// The document with this id, if it is still in the tab.
    pub(crate) async fn find_document(&self, id: DocumentId) -> Result<Option<Document>> {
        let find = |state: &TabState| state.frames.documents().into_iter().find(|document| document.id == id);
        self.retry_if_detached(|| async {
            let reported = self.tab().wait_until(|state| match (state.documents_error(), find(state)) {
                (Some(error), _) => Some(Err(error.into())),
                (None, None) if state.frames.may_resume(id) => None,
                (None, found) => Some(Ok(found)),
            });
            timeout(FRAME_REPORT_TIMEOUT, reported).await.unwrap_or(Ok(None))
        })
        .await
    }

    /// Reattaches if Chrome detached the debugger, and returns whether the attach count has changed from
    /// `attach_count`. It never reattaches after a deliberate detach, as when the person takes over the tab.
    async fn was_reattached(&self, attach_count: u32) -> bool {
        let tab = self.tab();
        if tab.state().documents_error().is_none() && self.attach_count() == attach_count {
            return false;
        }
        Box::pin(async {
            tab.wait_for_attach_lock().await;
            if self.needs_attaching()
                && tab.call_extension(&WasDetachedByChrome { tab_id: tab.id() }).await.unwrap_or(false)
            {
                self.reattach().await;
            }
        })
        .await;
        tab.is_attached() && self.attach_count() != attach_count
    }

    /// Runs `read`, and repeats it if Chrome detaches the debugger meanwhile, so it must be safe to repeat. Another
    /// extension can cause that at any time by adding a frame.
    pub(crate) async fn retry_if_detached<T, F>(&self, read: impl Fn() -> F) -> Result<T>
    where
        F: Future<Output = Result<T>>,
    {
        for _ in 0..MAX_RETRIES {
            let attach_count = self.attach_count();
            let outcome = Box::pin(read()).await;
            // Reattach after a success too, because the caller goes on using the tab.
            if !self.was_reattached(attach_count).await || outcome.is_ok() {
                return outcome;
            }
        }
        Box::pin(read()).await
    }

    /// Leaves an unresponsive page for `about:blank`, and returns the URL that it had. Extensions cannot terminate a
    /// script, and a same-site navigation would wait for it. A blank page does not need the stuck process, so Chrome
    /// ends that process.
    pub(crate) async fn abandon_stuck_page(&self) -> Result<Option<Url>> {
        let (tab, tab_id) = (self.tab(), self.tab().id());
        let info = async || tab.call_extension(&GetTab { tab_id }).await?.ok_or(BrowserError::TabClosed.into());
        let before: Result<_> = info().await;
        let old_url = Url::parse(&before?.url).ok();
        tab.detach_to_recover().await;
        tab.call_extension(&NavigateTab { tab_id, url: "about:blank".to_owned() }).await?;
        let deadline = Instant::now() + COMMAND_TIMEOUT;
        while info().await.map(|now| now.loading || now.url != "about:blank")? {
            if Instant::now() >= deadline {
                return Err(BrowserError::Unresponsive.into());
            }
            sleep(POLL_INTERVAL).await;
        }
        tab.wake().await.map(|()| old_url)
    }
}
