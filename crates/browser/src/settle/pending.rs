//! What an action has set going that has not ended.

use std::time::Duration;

use tabwright_protocol::page::settle::Work;
use url::Url;

use super::{
    Signature, Startup,
    causes::{FrameLoad, Op, holds_up_a_new_page},
};
use crate::{
    network::Request,
    tab::{Alarm, Frame, Live, Loaded},
    text::origin_of,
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

#[derive(Debug, Clone)]
pub enum Pending {
    /// The server at this origin has not answered yet.
    Navigation(String),
    /// The page keeps replacing itself.
    RedirectLoop,
    Loading,
    Starting(Startup),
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
    pub named: Vec<Pending>,
    pub is_awaited: bool,
    /// The kinds of request for which a pushed result is, or was, expected.
    pub acknowledged: Vec<Signature>,
}

impl Outstanding {
    fn add(&mut self, pending: Pending, is_awaited: bool) {
        self.named.push(pending);
        self.is_awaited |= is_awaited;
    }
}

impl Live {
    /// `admits` says which sites the agent may read. The frames of others are not waited for.
    pub(super) fn outstanding(&self, admits: &dyn Fn(&Url) -> bool, alarm: &mut Alarm) -> Outstanding {
        let mut all = Outstanding::default();
        let Some(op) = &self.causes.op else { return all };
        if self.causes.is_redirect_loop() {
            all.add(Pending::RedirectLoop, false);
            return all;
        }
        for (id, load) in &op.navigations {
            let Some(frame) = self.frames.get(id) else { continue };
            if frame.parent.is_none() {
                self.add_load(&mut all, frame, load, alarm);
                continue;
            }
            let site = frame.navigating_to.as_ref().map_or_else(|| self.frames.site_of(id), |url| url.parse().ok());
            let mut own = Outstanding::default();
            self.add_load(&mut own, frame, load, alarm);
            if let Some(site) = site.filter(|site| own.is_awaited && admits(site)) {
                all.add(Pending::Frame(origin_of(site.as_str())), alarm.before(load.started + FRAME_TIMEOUT));
            }
        }
        self.add_requests(&mut all, op, alarm);

        let awaits_message = op.messages.awaited_until.is_some_and(|latest| alarm.before(latest));
        // What a new page sends to its server is followed only as a part of its start.
        if op.top_committed.is_none() && (awaits_message || op.messages.is_owed) {
            all.add(Pending::Push, awaits_message);
        }
        if op.expected_navigations.values().max().is_some_and(|&latest| alarm.before(latest)) {
            all.is_awaited = true;
        }
        if op.expected_window.is_some_and(|latest| alarm.before(latest)) {
            all.add(Pending::Window, true);
        }
        if self.downloads.is_starting(alarm) {
            all.add(Pending::Download, true);
        }
        all
    }

    fn add_load(&self, all: &mut Outstanding, frame: &Frame, load: &FrameLoad, alarm: &mut Alarm) {
        if let Some(url) = &frame.navigating_to {
            return all.add(Pending::Navigation(origin_of(url)), true);
        }
        let Some(committed) = load.committed else { return };
        if frame.loaded < Loaded::Fully {
            all.add(Pending::Loading, frame.loaded < Loaded::Parsed || alarm.before(committed + LOAD_TIMEOUT));
        }
        for request in self.network.iter().filter(|request| request.loader_id == frame.loader_id) {
            if request.is_under_way(alarm) && !request.background && holds_up_a_new_page(request) {
                all.add(Pending::Request(Box::new(request.clone())), alarm.before(request.seen_at + PAGE_DATA_TIMEOUT));
            }
        }
    }

    fn add_requests(&self, all: &mut Outstanding, op: &Op, alarm: &mut Alarm) {
        if op.claimed.is_empty() && op.doubtful.is_empty() {
            return;
        }
        let is_open_channel = |request: &Request| {
            request.is_long_poll() || (request.is_stream() && request.is_pending() && request.status().is_some())
        };
        let background = &self.causes.background;
        let may_push = op.messages.received == 0
            && op.top_committed.is_none()
            && (background.has_messages || self.network.iter().any(is_open_channel));

        for request in self.network.iter() {
            let Some(&kind) = op.claimed.get(&request.number).filter(|_| request.cause.is_some()) else {
                all.is_awaited |= op.doubtful.values().any(|&number| number == request.number)
                    && request.is_under_way(alarm)
                    && alarm.before(request.seen_at + PAGE_DATA_TIMEOUT);
                continue;
            };
            if request.is_under_way(alarm) && (holds_up_a_new_page(request) || request.kind == "Stylesheet") {
                all.add(Pending::Request(Box::new(request.clone())), true);
            } else if matches!(request.kind.as_str(), "WebSocket" | "EventSource") {
                // A channel that the action opens is opened for something that is to come over it.
                all.is_awaited |= request.is_pending()
                    && op.messages.sent + op.messages.received == 0
                    && alarm.before(request.seen_at + PROMISED_PUSH_TIMEOUT);
            } else if let Some(acknowledged) = request.acknowledged_at().filter(|_| may_push) {
                all.acknowledged.push(kind);
                match request.status() {
                    _ if background.unanswered.contains(kind) => {}
                    Some(202) => all.add(Pending::Push, alarm.before(acknowledged + PROMISED_PUSH_TIMEOUT)),
                    _ => all.is_awaited |= alarm.before(acknowledged + PUSH_TIMEOUT),
                }
            }
        }
    }
}
