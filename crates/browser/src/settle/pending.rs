//! Decides which of the things that an action started are unfinished, and whether to keep waiting for them.

use std::time::Duration;

use tabwright_protocol::page::settle::{IdleReport, Work};
use tokio::time::Instant;
use url::Url;

use super::stability::BusyReason;
use crate::{
    causes::{ActionRecord, Causes, FrameLoad, Signature},
    network::{NetworkLog, Request},
    tab::{Frame, Frames, LoadState},
    text::origin_of,
    time::Deadlines,
};

/// How long after its commit a parsed page may wait for its `load` event, which images and advertisements can delay.
const LOAD_TIMEOUT: Duration = Duration::from_secs(3);
/// How long to wait for a request that is not known to be the action's. A slower one may be a long poll.
pub(super) const PAGE_DATA_TIMEOUT: Duration = Duration::from_millis(1500);
/// A slow frame must not hold up the page around it.
const FRAME_TIMEOUT: Duration = Duration::from_millis(1500);
/// How long to wait for a pushed result after a response that only acknowledges its request.
const PUSH_TIMEOUT: Duration = Duration::from_millis(700);
/// The same wait after status 202, or after the action has opened a socket. Both suggest that a result will follow.
const PROMISED_PUSH_TIMEOUT: Duration = Duration::from_millis(1500);
/// How long an action that shows no effect is watched, before its receipt says so.
const NO_EFFECT_WATCH: Duration = Duration::from_millis(500);

/// Unfinished work that a receipt names.
#[derive(Debug, Clone)]
pub enum Pending {
    /// The server at this origin has not answered yet.
    Navigation(String),
    /// The page keeps replacing itself.
    RedirectLoop,
    Loading,
    Starting(BusyReason),
    /// A frame from this origin is loading.
    Frame(String),
    Request(Box<Request>),
    /// An answer over a WebSocket or an event stream.
    Push,
    Work(Work),
    /// A timer that is due in this long.
    LaterTimer(Duration),
    Window,
    Download,
    /// Transitions, or scripts that keep the page busy.
    Rendering,
}

/// The unfinished work that the hub can see without asking the page.
#[derive(Default)]
pub(super) struct Outstanding {
    /// What the receipt names. This includes work that is no longer waited for.
    pub pending: Vec<Pending>,
    /// Whether settling must keep waiting.
    pub is_awaited: bool,
    /// The kinds of request for which a pushed result is, or was, expected.
    pub acknowledged: Vec<Signature>,
}

impl Outstanding {
    fn add(&mut self, pending: Pending, is_awaited: bool) {
        self.pending.push(pending);
        self.is_awaited |= is_awaited;
    }
}

/// The parts of a tab's state that settling is decided from.
pub(super) struct Snapshot<'a> {
    pub causes: &'a Causes,
    pub frames: &'a Frames,
    pub network: &'a NetworkLog,
    pub download_expected_until: Option<Instant>,
}

impl Snapshot<'_> {
    /// `allows` says which sites the agent may read. Frames from other sites are neither waited for nor named.
    pub(super) fn outstanding(&self, allows: &dyn Fn(&Url) -> bool, deadlines: &mut Deadlines) -> Outstanding {
        let mut outstanding = Outstanding::default();
        let Some(action) = &self.causes.action else { return outstanding };
        if self.causes.is_redirect_loop(deadlines.now()) {
            outstanding.add(Pending::RedirectLoop, false);
            return outstanding;
        }
        for (id, load) in &action.navigations {
            let Some(frame) = self.frames.get(id) else { continue };
            if frame.parent.is_none() {
                self.add_load(&mut outstanding, frame, load, deadlines);
                continue;
            }
            let site = frame.navigating_to.as_ref().map_or_else(|| self.frames.site_of(id), |url| url.parse().ok());
            let mut of_frame = Outstanding::default();
            self.add_load(&mut of_frame, frame, load, deadlines);
            if let Some(site) = site.filter(|site| of_frame.is_awaited && allows(site)) {
                outstanding
                    .add(Pending::Frame(origin_of(site.as_str())), deadlines.is_ahead(load.started + FRAME_TIMEOUT));
            }
        }
        self.add_requests(&mut outstanding, action, deadlines);

        let awaits_message = action.messages.awaited_until.is_some_and(|deadline| deadlines.is_ahead(deadline));
        // A new page's messages are left to `StartupMonitor`.
        if action.top_committed.is_none() && (awaits_message || action.messages.expects_answer) {
            outstanding.add(Pending::Push, awaits_message);
        }
        if action.expected_navigations.values().max().is_some_and(|&deadline| deadlines.is_ahead(deadline)) {
            outstanding.is_awaited = true;
        }
        if action.expected_window.is_some_and(|deadline| deadlines.is_ahead(deadline)) {
            outstanding.add(Pending::Window, true);
        }
        if self.download_expected_until.is_some_and(|deadline| deadlines.is_ahead(deadline)) {
            outstanding.add(Pending::Download, true);
        }
        outstanding
    }

    fn add_load(&self, outstanding: &mut Outstanding, frame: &Frame, load: &FrameLoad, deadlines: &mut Deadlines) {
        if let Some(url) = &frame.navigating_to {
            return outstanding.add(Pending::Navigation(origin_of(url)), true);
        }
        let Some(committed) = load.committed else { return };
        if frame.loaded < LoadState::Load {
            outstanding.add(
                Pending::Loading,
                frame.loaded < LoadState::DomContentLoaded || deadlines.is_ahead(committed + LOAD_TIMEOUT),
            );
        }
        for request in self.network.iter().filter(|request| request.loader_id == frame.loader_id) {
            if request.is_in_flight(deadlines) && request.blocks_startup() {
                outstanding.add(
                    Pending::Request(Box::new(request.clone())),
                    deadlines.is_ahead(request.seen_at + PAGE_DATA_TIMEOUT),
                );
            }
        }
    }

    fn add_requests(&self, outstanding: &mut Outstanding, action: &ActionRecord, deadlines: &mut Deadlines) {
        if action.claimed.is_empty() && action.uncertain.is_empty() {
            return;
        }
        let is_open_channel = |request: &Request| {
            request.is_long_poll(deadlines.now())
                || (request.is_stream() && request.is_pending() && request.status().is_some())
        };
        let background = &self.causes.background;
        let may_push = action.messages.received == 0
            && action.top_committed.is_none()
            && (background.has_messages || self.network.iter().any(is_open_channel));

        for request in self.network.iter() {
            let Some(&kind) = action.claimed.get(&request.number).filter(|_| request.cause.is_some()) else {
                outstanding.is_awaited |= action.uncertain.values().any(|&number| number == request.number)
                    && request.is_in_flight(deadlines)
                    && deadlines.is_ahead(request.seen_at + PAGE_DATA_TIMEOUT);
                continue;
            };
            if request.is_in_flight(deadlines) && (request.is_data_or_script() || request.kind == "Stylesheet") {
                outstanding.add(Pending::Request(Box::new(request.clone())), true);
            } else if matches!(request.kind.as_str(), "WebSocket" | "EventSource") {
                // An action that opens a socket or an event stream probably expects a message on it.
                outstanding.is_awaited |= request.is_pending()
                    && action.messages.sent + action.messages.received == 0
                    && deadlines.is_ahead(request.seen_at + PROMISED_PUSH_TIMEOUT);
            } else if let Some(acknowledged) = request.acknowledged_at().filter(|_| may_push) {
                outstanding.acknowledged.push(kind);
                match request.status() {
                    _ if background.unanswered.contains(kind) => {}
                    Some(202) => {
                        outstanding.add(Pending::Push, deadlines.is_ahead(acknowledged + PROMISED_PUSH_TIMEOUT))
                    }
                    _ => outstanding.is_awaited |= deadlines.is_ahead(acknowledged + PUSH_TIMEOUT),
                }
            }
        }
    }
}

/// Whether the documents must be asked again. Work in one of several documents may have started more in another.
pub(super) fn has_more_work(reports: &[IdleReport], document_count: usize) -> bool {
    reports
        .iter()
        .any(|report| report.was_animating || !report.awaited.is_empty() || (report.has_worked && document_count > 1))
}

/// When to stop watching an action that has shown no effect: soon, unless something is still expected.
pub(super) fn effect_watch_end(
    pending: &[Pending],
    watched_since: Instant,
    deadline: Instant,
    now: Instant,
) -> Instant {
    let is_expected = |pending: &Pending| match pending {
        Pending::LaterTimer(due_in) => now + *due_in < deadline,
        Pending::Push | Pending::Frame(_) | Pending::Work(Work::Answer) => true,
        _ => false,
    };
    if pending.iter().any(is_expected) { deadline } else { deadline.min(watched_since + NO_EFFECT_WATCH) }
}
