//! Waiting for a page to stop changing, where no action says what to wait for.

use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use tabwright_protocol::page::settle::{ReadStability, Stability};
use tokio::time::{Instant, sleep, timeout};

use super::{causes::holds_up_a_new_page, pending::PAGE_DATA_TIMEOUT};
use crate::{
    Document, DocumentId, Page, Result,
    network::Request,
    tab::{Alarm, Live},
};

/// Stability is the passing of time with no signal, so it is asked for at intervals.
pub(crate) const STABILITY_POLL: Duration = Duration::from_millis(50);
const FRAME_TIMEOUT: Duration = Duration::from_millis(500);

/// An app that has drawn itself is complete once it has been still for this long.
const STILL_FOR: Duration = Duration::from_millis(300);
/// A page that shows something is given this long to become still.
const DRAWING_TIMEOUT: Duration = Duration::from_secs(5);
/// A blank one is given longer. Neither is waited for once it has shown no sign of work for a while.
const STARTUP_TIMEOUT: Duration = Duration::from_secs(10);
/// A page that is still at work this long after its load starts in several steps.
const SLOW_START: Duration = Duration::from_millis(500);
const NO_SIGN_OF_WORK: Duration = Duration::from_millis(1200);

/// Why a page does not seem ready.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Startup {
    #[strum(to_string = "it shows nothing yet")]
    Blank,
    #[strum(to_string = "it shows a spinner")]
    Spinner,
    #[strum(to_string = "it is waiting for its server")]
    Fetching,
    #[strum(to_string = "its content is still changing")]
    Changing,
}

/// The last document whose start was waited for.
#[derive(Default)]
struct Started(Option<DocumentId>);

impl Live {
    /// Whether data or code that the page needs is on its way.
    fn is_fetching(&self, patience: Duration) -> bool {
        let is_needed = |request: &Request| {
            let is_connecting = request.kind == "WebSocket" && request.is_pending() && request.status().is_none();
            let is_loading = holds_up_a_new_page(request) && request.is_under_way(&mut Alarm::default());
            let is_fresh = request.cause.is_some() || request.seen_at.elapsed() < patience;
            (is_connecting || is_loading) && !request.background && is_fresh
        };
        let awaits_message = self.causes.op.as_ref().and_then(|op| op.messages.awaited_until);
        awaits_message.is_some_and(|latest| latest > Instant::now()) || self.network.iter().any(is_needed)
    }

    /// When the last such request ended. It may have come and gone between two looks.
    fn last_fetched(&self) -> Option<Instant> {
        let needed = self.network.iter().filter(|request| holds_up_a_new_page(request) && !request.background);
        needed.filter_map(|request| request.ended_at).max()
    }
}

fn unchanged_for(stability: &Stability) -> Duration {
    Duration::try_from_secs_f64(stability.unchanged_ms / 1000.0).unwrap_or_default()
}

impl Page {
    async fn stability(&self, document: &Document) -> Result<Stability> {
        self.call(document, &ReadStability { channel: self.tab().tracker_channel.clone() }).await
    }

    /// Why the page has not been still for `quiet`, if it has not.
    pub(crate) async fn instability(&self, quiet: Duration) -> Result<Option<Startup>> {
        let top = self.top()?;
        let frames = self.followed_documents().into_iter().filter(|document| document.parent.is_some());
        let in_frames = join_all(frames.map(async |frame| timeout(FRAME_TIMEOUT, self.stability(&frame)).await));
        let (in_top, in_frames) = tokio::join!(self.stability(&top), in_frames);
        let in_top = in_top?;
        let is_unshown = in_top.is_blank && (in_top.has_timers || in_top.is_working);
        let all: Vec<_> = std::iter::once(in_top).chain(in_frames.into_iter().flatten().flatten()).collect();
        Ok(if is_unshown {
            Some(Startup::Blank)
        } else if all.iter().any(|document| document.shows_spinner) {
            Some(Startup::Spinner)
        } else if self.tab().live().is_fetching(PAGE_DATA_TIMEOUT) {
            Some(Startup::Fetching)
        } else {
            all.iter().any(|document| unchanged_for(document) < quiet).then_some(Startup::Changing)
        })
    }

    /// Waits for a page that has loaded to draw itself. `report` hears each reason for waiting, and then `None` if
    /// the page became ready. A page that came whole in its HTML is ready at once.
    pub(crate) async fn await_startup(&self, report: impl Fn(Option<Startup>)) {
        let (began, mut last_work) = (Instant::now(), Instant::now());
        let (mut has_waited, mut drawn_at) = (false, None);
        let Ok(top) = self.top() else { return };
        self.tab().state::<Started>().lock().0 = Some(top.id);
        loop {
            let asked = Instant::now();
            let Ok(stability) = self.stability(&top).await else { return report(None) };
            let is_unready = stability.is_blank || stability.shows_spinner;
            let patience = if is_unready { STARTUP_TIMEOUT } else { PAGE_DATA_TIMEOUT };
            let is_fetching = self.tab().live().is_fetching(patience);
            // A page that is slow to answer is running its own code.
            let is_running = has_waited && asked.elapsed() > STABILITY_POLL;
            // Most pages set timers that have nothing to do with their start, so these count only in a slow one.
            let awaits_timer = stability.has_timers && (is_unready || last_work > began + SLOW_START);
            if is_fetching || stability.is_working || is_running || awaits_timer {
                last_work = Instant::now();
            }
            last_work = self.tab().live().last_fetched().map_or(last_work, |fetched| fetched.max(last_work));
            let still_for = last_work.elapsed().min(unchanged_for(&stability));
            let reason = match &stability {
                Stability { is_blank: true, .. } => Startup::Blank,
                Stability { shows_spinner: true, .. } => Startup::Spinner,
                _ if is_fetching => Startup::Fetching,
                Stability { is_working: true, .. } => Startup::Changing,
                _ if (has_waited || stability.is_drawn_by_script) && still_for < STILL_FOR => Startup::Changing,
                _ => return report(None),
            };
            report(Some(reason));
            let limit = if stability.is_blank { STARTUP_TIMEOUT } else { DRAWING_TIMEOUT };
            let since = if stability.is_blank { began } else { *drawn_at.get_or_insert_with(Instant::now) };
            if since.elapsed() > limit || still_for > NO_SIGN_OF_WORK {
                return;
            }
            has_waited = true;
            sleep(STABILITY_POLL).await;
        }
    }

    /// Call before reading a page. One that no reply has shown yet, as in a tab that a link opened, may still be
    /// starting. Says why it is not ready, if it is not.
    pub async fn await_first_look(&self) -> Option<Startup> {
        let top = self.top().ok()?;
        if self.tab().state::<Started>().lock().0 == Some(top.id) {
            return None;
        }
        let reason = Mutex::new(None);
        self.await_startup(|now| *reason.lock() = now).await;
        reason.into_inner()
    }
}
