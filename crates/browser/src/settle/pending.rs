//! Decides what an action has started that has not ended, and whether to keep waiting for it.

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

/// A parsed page is not held up for longer by images and advertisements.
const LOAD_TIMEOUT: Duration = Duration::from_secs(3);
/// A request that no action made, and that takes longer, may well be a long poll.
pub(super) const PAGE_DATA_TIMEOUT: Duration = Duration::from_millis(1500);
/// A slow frame must not hold up the page around it.
const FRAME_TIMEOUT: Duration = Duration::from_millis(1500);
/// After a bare acknowledgement, how long a pushed result is waited for. With status 202 the server has promised one.
const PUSH_TIMEOUT: Duration = Duration::from_millis(700);
const PROMISED_PUSH_TIMEOUT: Duration = Duration::from_millis(1500);
/// How long an action that shows no effect is watched, before its receipt says so.
const NO_EFFECT_WATCH: Duration = Duration::from_millis(500);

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

/// What the hub knows to be unfinished.
#[derive(Default)]
pub(super) struct Outstanding {
    /// What a receipt should name.
    pub pending: Vec<Pending>,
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
    /// `allows` says which sites the agent may read. The frames of others are not waited for.
    pub(super) fn outstanding(&self, allows: &dyn Fn(&Url) -> bool, deadlines: &mut Deadlines) -> Outstanding {
        let mut all = Outstanding::default();
        let Some(op) = &self.causes.action else { return all };
        if self.causes.is_redirect_loop(deadlines.now()) {
            all.add(Pending::RedirectLoop, false);
            return all;
        }
        for (id, load) in &op.navigations {
            let Some(frame) = self.frames.get(id) else { continue };
            if frame.parent.is_none() {
                self.add_load(&mut all, frame, load, deadlines);
                continue;
            }
            let site = frame.navigating_to.as_ref().map_or_else(|| self.frames.site_of(id), |url| url.parse().ok());
            let mut own = Outstanding::default();
            self.add_load(&mut own, frame, load, deadlines);
            if let Some(site) = site.filter(|site| own.is_awaited && allows(site)) {
                all.add(Pending::Frame(origin_of(site.as_str())), deadlines.is_ahead(load.started + FRAME_TIMEOUT));
            }
        }
        self.add_requests(&mut all, op, deadlines);

        let awaits_message = op.messages.awaited_until.is_some_and(|latest| deadlines.is_ahead(latest));
        // What a new page sends to its server is followed only as a part of its start.
        if op.top_committed.is_none() && (awaits_message || op.messages.expects_answer) {
            all.add(Pending::Push, awaits_message);
        }
        if op.expected_navigations.values().max().is_some_and(|&latest| deadlines.is_ahead(latest)) {
            all.is_awaited = true;
        }
        if op.expected_window.is_some_and(|latest| deadlines.is_ahead(latest)) {
            all.add(Pending::Window, true);
        }
        if self.download_expected_until.is_some_and(|latest| deadlines.is_ahead(latest)) {
            all.add(Pending::Download, true);
        }
        all
    }

    fn add_load(&self, all: &mut Outstanding, frame: &Frame, load: &FrameLoad, deadlines: &mut Deadlines) {
        if let Some(url) = &frame.navigating_to {
            return all.add(Pending::Navigation(origin_of(url)), true);
        }
        let Some(committed) = load.committed else { return };
        if frame.loaded < LoadState::Load {
            all.add(
                Pending::Loading,
                frame.loaded < LoadState::DomContentLoaded || deadlines.is_ahead(committed + LOAD_TIMEOUT),
            );
        }
        for request in self.network.iter().filter(|request| request.loader_id == frame.loader_id) {
            if request.is_in_flight(deadlines) && request.blocks_startup() {
                all.add(
                    Pending::Request(Box::new(request.clone())),
                    deadlines.is_ahead(request.seen_at + PAGE_DATA_TIMEOUT),
                );
            }
        }
    }

    fn add_requests(&self, all: &mut Outstanding, op: &ActionRecord, deadlines: &mut Deadlines) {
        if op.claimed.is_empty() && op.uncertain.is_empty() {
            return;
        }
        let is_open_channel = |request: &Request| {
            request.is_long_poll(deadlines.now())
                || (request.is_stream() && request.is_pending() && request.status().is_some())
        };
        let background = &self.causes.background;
        let may_push = op.messages.received == 0
            && op.top_committed.is_none()
            && (background.has_messages || self.network.iter().any(is_open_channel));

        for request in self.network.iter() {
            let Some(&kind) = op.claimed.get(&request.number).filter(|_| request.cause.is_some()) else {
                all.is_awaited |= op.uncertain.values().any(|&number| number == request.number)
                    && request.is_in_flight(deadlines)
                    && deadlines.is_ahead(request.seen_at + PAGE_DATA_TIMEOUT);
                continue;
            };
            if request.is_in_flight(deadlines) && (request.is_data_or_script() || request.kind == "Stylesheet") {
                all.add(Pending::Request(Box::new(request.clone())), true);
            } else if matches!(request.kind.as_str(), "WebSocket" | "EventSource") {
                // A channel that the action opens is opened for something that is to come over it.
                all.is_awaited |= request.is_pending()
                    && op.messages.sent + op.messages.received == 0
                    && deadlines.is_ahead(request.seen_at + PROMISED_PUSH_TIMEOUT);
            } else if let Some(acknowledged) = request.acknowledged_at().filter(|_| may_push) {
                all.acknowledged.push(kind);
                match request.status() {
                    _ if background.unanswered.contains(kind) => {}
                    Some(202) => all.add(Pending::Push, deadlines.is_ahead(acknowledged + PROMISED_PUSH_TIMEOUT)),
                    _ => all.is_awaited |= deadlines.is_ahead(acknowledged + PUSH_TIMEOUT),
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
