//! Polls a page until it has rendered or stopped changing.

use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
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

/// The last document whose start was waited for.
#[derive(Default)]
struct StartedDocument(Option<DocumentId>);

async fn read_stability(page: &Page, document: &Document) -> Result<Stability> {
    page.call(document, &ReadStability { channel: page.tab().tracker_channel.clone() }).await
}

/// Why the page has not been still for `quiet`, if it has not.
pub(crate) async fn busy_reason(page: &Page, quiet: Duration) -> Result<Option<BusyReason>> {
    let top = page.top()?;
    let frames = page.responsive_documents().into_iter().filter(|document| document.parent.is_some());
    let in_frames = join_all(frames.map(async |frame| timeout(FRAME_TIMEOUT, read_stability(page, &frame)).await));
    let (in_top, in_frames) = tokio::join!(read_stability(page, &top), in_frames);
    let all: Vec<_> = std::iter::once(in_top?).chain(in_frames.into_iter().flatten().flatten()).collect();
    Ok(instability(&all, &snapshot(&page.tab().state()), quiet, Instant::now()))
}

/// Waits for a page that has loaded to draw itself. `report` hears each reason for waiting, and then `None` if
/// the page became ready. A page that came whole in its HTML is ready at once.
pub(super) async fn wait_for_startup(page: &Page, report: impl Fn(Option<BusyReason>)) {
    let mut monitor = StartupMonitor::new(Instant::now());
    let Ok(top) = page.top() else { return };
    page.tab().slot::<StartedDocument>().lock().0 = Some(top.id);
    loop {
        let asked = Instant::now();
        let Ok(stability) = read_stability(page, &top).await else { return report(None) };
        let status = monitor.observe(&stability, &snapshot(&page.tab().state()), asked, Instant::now());
        match status {
            StartupStatus::Ready => return report(None),
            StartupStatus::TimedOut(reason) => return report(Some(reason)),
            StartupStatus::Busy(reason) => report(Some(reason)),
        }
        sleep(STABILITY_POLL).await;
    }
}

/// Call before reading a page. One that no reply has shown yet, as in a tab that a link opened, may still be
/// starting. Says why it is not ready, if it is not.
pub async fn wait_for_first_read(page: &Page) -> Option<BusyReason> {
    let top = page.top().ok()?;
    if page.tab().slot::<StartedDocument>().lock().0 == Some(top.id) {
        return None;
    }
    let reason = Mutex::new(None);
    wait_for_startup(page, |now| *reason.lock() = now).await;
    reason.into_inner()
}
