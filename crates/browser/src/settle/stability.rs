//! Decides whether a page has stopped changing. This is used where there is no input to trace work from: after a page
//! load, and when an agent waits for a stable page.

use std::time::Duration;

use tabwright_protocol::page::settle::Stability;
use tokio::time::Instant;

use super::pending::{PAGE_DATA_TIMEOUT, Snapshot};
use crate::{network::Request, time::Deadlines};

/// No event says that a page has stopped changing, so it is polled at this interval.
pub(crate) const STABILITY_POLL: Duration = Duration::from_millis(50);

/// A page that is rendered by script is ready once it has neither changed nor worked for this long.
const STABLE_PERIOD: Duration = Duration::from_millis(300);
/// The longest wait for a page to stop changing, from when it first shows content.
const RENDER_TIMEOUT: Duration = Duration::from_secs(5);
/// The longest wait for a blank page to show content.
const STARTUP_TIMEOUT: Duration = Duration::from_secs(10);
/// A page that is still working this long after its load is starting in several steps, so its timers are waited for.
const SLOW_START: Duration = Duration::from_millis(500);
/// The wait for a blank page or a spinner ends early once the page has shown no sign of work for this long.
const INACTIVITY_TIMEOUT: Duration = Duration::from_millis(1200);

/// Why a page does not seem ready.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum BusyReason {
    #[strum(to_string = "it shows nothing yet")]
    Blank,
    #[strum(to_string = "it shows nothing, and seems to be doing nothing")]
    BlankAndIdle,
    #[strum(to_string = "it shows a spinner")]
    Spinner,
    #[strum(to_string = "it is waiting for its server")]
    Fetching,
    #[strum(to_string = "its content is still changing")]
    Changing,
}

/// Whether the page is waiting for data or code. A request that no action caused counts until it is `max_age` old.
fn is_fetching(snapshot: &Snapshot, max_age: Duration, now: Instant) -> bool {
    let is_needed = |request: &Request| {
        let is_connecting = request.kind == "WebSocket" && request.is_pending() && request.status().is_none();
        let is_loading = request.is_data_or_script() && request.is_in_flight(&mut Deadlines::at(now));
        let is_fresh = request.cause.is_some() || now - request.seen_at < max_age;
        (is_connecting || is_loading) && !request.background && is_fresh
    };
    let awaits_message = snapshot.causes.action.as_ref().and_then(|action| action.messages.awaited_until);
    awaits_message.is_some_and(|latest| latest > now) || snapshot.network.iter().any(is_needed)
}

/// Why a page has not been stable for `period`, if it has not. `documents` starts with the top document's report.
pub(super) fn instability(
    documents: &[Stability],
    snapshot: &Snapshot,
    period: Duration,
    now: Instant,
) -> Option<BusyReason> {
    if documents.first().is_some_and(|top| top.is_blank && (top.has_timers || top.is_working)) {
        Some(BusyReason::Blank)
    } else if documents.iter().any(|document| document.shows_spinner) {
        Some(BusyReason::Spinner)
    } else if is_fetching(snapshot, PAGE_DATA_TIMEOUT, now) {
        Some(BusyReason::Fetching)
    } else {
        documents.iter().any(|document| unchanged_for(document) < period).then_some(BusyReason::Changing)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum StartupStatus {
    Ready,
    Busy(BusyReason),
    /// The page is not ready, and is not worth waiting for any longer.
    TimedOut(BusyReason),
}

/// Decides from a series of reports when a page that has loaded has also rendered.
pub(super) struct StartupMonitor {
    began: Instant,
    last_work: Instant,
    has_waited: bool,
    first_content_at: Option<Instant>,
}

impl StartupMonitor {
    pub fn new(now: Instant) -> Self {
        Self { began: now, last_work: now, has_waited: false, first_content_at: None }
    }

    /// Takes the top document's report, which was asked for at `asked` and arrived at `now`.
    pub fn observe(
        &mut self,
        stability: &Stability,
        snapshot: &Snapshot,
        asked: Instant,
        now: Instant,
    ) -> StartupStatus {
        let is_unready = stability.is_blank || stability.shows_spinner;
        let is_fetching = is_fetching(snapshot, if is_unready { STARTUP_TIMEOUT } else { PAGE_DATA_TIMEOUT }, now);
        // A page that is slow to answer is running its own code.
        let is_running = self.has_waited && now - asked > STABILITY_POLL;
        // Most pages set timers that are unrelated to startup, so timers count only if the page looks unready or has
        // been slow to start.
        let awaits_timer = stability.has_timers && (is_unready || self.last_work > self.began + SLOW_START);
        if is_fetching || stability.is_working || is_running || awaits_timer {
            self.last_work = now;
        }
        // A request may have started and ended between two reports.
        let fetched = snapshot.network.iter().filter(|request| request.blocks_startup());
        self.last_work = fetched.filter_map(|request| request.ended_at).fold(self.last_work, Instant::max);
        let stable_for = (now - self.last_work).min(unchanged_for(stability));
        let reason = match stability {
            Stability { is_blank: true, .. } => BusyReason::Blank,
            Stability { shows_spinner: true, .. } => BusyReason::Spinner,
            _ if is_fetching => BusyReason::Fetching,
            Stability { is_working: true, .. } => BusyReason::Changing,
            _ if (self.has_waited || stability.is_drawn_by_script) && stable_for < STABLE_PERIOD => {
                BusyReason::Changing
            }
            _ => return StartupStatus::Ready,
        };
        let limit = if stability.is_blank { STARTUP_TIMEOUT } else { RENDER_TIMEOUT };
        let since = if stability.is_blank { self.began } else { *self.first_content_at.get_or_insert(now) };
        if stability.is_blank && stable_for > INACTIVITY_TIMEOUT {
            return StartupStatus::TimedOut(BusyReason::BlankAndIdle);
        }
        if now - since > limit || stable_for > INACTIVITY_TIMEOUT {
            return StartupStatus::TimedOut(reason);
        }
        self.has_waited = true;
        StartupStatus::Busy(reason)
    }
}

fn unchanged_for(stability: &Stability) -> Duration {
    Duration::try_from_secs_f64(stability.unchanged_ms / 1000.0).unwrap_or_default()
}
