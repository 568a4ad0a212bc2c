//! Polls a page until it has rendered or stopped changing.

use std::time::Duration;

use futures_util::future::join_all;
use tabwright_protocol::page::settle::{ReadStability, Stability};
use tokio::time::{Instant, sleep, timeout};

use super::{
    snapshot,
    stability::{BusyReason, STABILITY_POLL, StartupMonitor, StartupStatus, instability},
};
use crate::{
    error::Result,
    page::Page,
    tab::{Document, DocumentId},
};

const FRAME_TIMEOUT: Duration = Duration::from_millis(500);

/// The last top document whose startup was waited for.
#[derive(Default)]
struct StartedDocument(Option<DocumentId>);

async fn read_stability(page: &Page, document: &Document) -> Result<Stability> {
    page.call(document, &ReadStability { channel: page.tab().tracker_channel.clone() }).await
}

/// Why the page has not been stable for `period`, if it has not.
pub(crate) async fn busy_reason(page: &Page, period: Duration) -> Result<Option<BusyReason>> {
    let top = page.top()?;
    let frames = page.responsive_documents().into_iter().filter(|document| document.parent.is_some());
    let in_frames = join_all(frames.map(async |frame| timeout(FRAME_TIMEOUT, read_stability(page, &frame)).await));
    let (in_top, in_frames) = tokio::join!(read_stability(page, &top), in_frames);
    let all: Vec<_> = std::iter::once(in_top?).chain(in_frames.into_iter().flatten().flatten()).collect();
    Ok(instability(&all, &snapshot(&page.tab().state()), period, Instant::now()))
}

/// Waits for a loaded page to render, and returns why it is not ready if the wait timed out. `on_busy` gets each reason
/// for waiting, for callers that may cancel the wait. A page that is complete in its HTML is ready at once.
pub(super) async fn wait_for_startup(page: &Page, on_busy: impl Fn(BusyReason)) -> Option<BusyReason> {
    let mut monitor = StartupMonitor::new(Instant::now());
    let top = page.top().ok()?;
    page.tab().slot::<StartedDocument>().lock().0 = Some(top.id);
    loop {
        let asked = Instant::now();
        let stability = read_stability(page, &top).await.ok()?;
        let status = monitor.observe(&stability, &snapshot(&page.tab().state()), asked, Instant::now());
        match status {
            StartupStatus::Ready => return None,
            StartupStatus::TimedOut(reason) => return Some(reason),
            StartupStatus::Busy(reason) => on_busy(reason),
        }
        sleep(STABILITY_POLL).await;
    }
}

/// Waits for the startup of a page that no reply has shown yet, as in a tab that a link opened. Call this before
/// reading a page. Returns why the page is not ready, if it is not.
pub async fn wait_for_first_read(page: &Page) -> Option<BusyReason> {
    let top = page.top().ok()?;
    if page.tab().slot::<StartedDocument>().lock().0 == Some(top.id) {
        return None;
    }
    wait_for_startup(page, drop).await
}
