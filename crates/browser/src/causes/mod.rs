//! Telling an action's requests, messages and navigations from the page's own.
//!
//! A request that the tracker traced to the action is the action's. One that it could not trace is inferred to be, if
//! it is unlike the page's background traffic.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use tokio::time::Instant;

use super::{
    background::{Background, ROUNDS_OF_A_POLLER, Rounds, Signature},
    messages::Exchange,
    tracker::Origin,
};
use crate::{
    cdp::{page::FrameId, runtime::StackTrace},
    network::{Attribution, Request},
};

/// After its reply an action still claims new requests for this long, as when a poller drains its queue.
const AFTERMATH: Duration = Duration::from_millis(1500);
/// How long the browser may take to start a navigation that the page asked for.
const NAVIGATION_LAG: Duration = Duration::from_millis(300);
const WINDOW_LAG: Duration = Duration::from_secs(1);
/// A poller or a reloading frame may be this much behind its pace, and still be running.
const POLLER_SLACK: Duration = Duration::from_secs(2);
const TICKER_SLACK: Duration = Duration::from_millis(250);
const ROUNDS_OF_A_LONG_HABIT: u32 = 10;
const MAX_REMEMBERED: usize = 1000;
/// This many documents in a row, each replaced within `QUICK_REDIRECT`, are a loop.
const REDIRECTS_OF_A_LOOP: u32 = 8;
const QUICK_REDIRECT: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(crate) struct Causes {
    pub(super) op: Option<Op>,
    pub(super) background: Background,
    /// When the top document came, and how many before it were each replaced at once by the page itself.
    redirects: Option<(Instant, u32)>,
}

/// The running action, or the last one.
#[derive(Default)]
pub(super) struct Op {
    /// `None` for a navigation, which claims no requests.
    pub id: Option<Arc<str>>,
    /// The trackers have been told of it. Until then, what they trace is the last action's.
    pub is_armed: bool,
    ended: Option<Instant>,
    /// Grows with each thing that the action sets going.
    pub activity: u64,
    /// The page has gone quiet since the last input.
    pub is_proven_quiet: bool,
    /// The frames below the top in which it is followed.
    pub frames: HashSet<FrameId>,
    pub expected_navigations: HashMap<FrameId, Instant>,
    pub navigations: HashMap<FrameId, FrameLoad>,
    was_asked_to_leave: bool,
    /// When the top document was replaced, if it was.
    pub top_committed: Option<Instant>,
    pub expected_window: Option<Instant>,
    pub messages: Exchange,
    /// Requests that look like a poller's but may be the action's. They are waited for, and not listed.
    pub doubtful: HashMap<Signature, u64>,
    /// The kind of each request that it claims.
    pub claimed: HashMap<u64, Signature>,
    claimed_rounds: Rounds,
    inferred: Vec<(Signature, u64)>,
}

/// A frame that the action sent somewhere.
#[derive(Clone, Copy)]
pub(super) struct FrameLoad {
    pub started: Instant,
    pub committed: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct Verdict {
    pub cause: Option<Attribution>,
    pub background: bool,
    /// Earlier requests that turn out to be rounds of a poller.
    pub recurring: Vec<u64>,
}

impl Causes {
    pub(crate) fn begin(&mut self, id: Option<Arc<str>>) {
        if id.is_none() {
            self.redirects = None;
        }
        self.op = Some(Op { is_armed: id.is_none(), id, ..Op::default() });
    }

    pub(crate) fn end(&mut self) {
        if let Some(op) = self.running() {
            op.ended = Some(Instant::now());
            let (kinds, was_answered) = (op.messages.unanswered.clone(), op.messages.received > 0);
            kinds.into_iter().for_each(|kind| self.background.unanswered.learn(kind, was_answered));
        }
    }

    pub(super) fn running(&mut self) -> Option<&mut Op> {
        self.op.as_mut().filter(|op| op.ended.is_none())
    }

    pub fn has_acted(&self) -> bool {
        self.op.is_some()
    }

    pub fn has_acted_within(&self, span: Duration) -> bool {
        self.op.as_ref().is_some_and(|op| op.ended.is_none_or(|ended| ended.elapsed() < span))
    }

    /// Whether an action is running, or has only just ended.
    pub fn is_recent(&self) -> bool {
        self.has_acted_within(AFTERMATH)
    }

    pub fn followed_frames(&self) -> impl Iterator<Item = &FrameId> {
        self.op.iter().flat_map(|op| op.frames.iter().chain(op.navigations.keys()))
    }

    /// Whether the page keeps replacing itself.
    pub fn is_redirect_loop(&self) -> bool {
        self.redirects.is_some_and(|(last, count)| count >= REDIRECTS_OF_A_LOOP && last.elapsed() < QUICK_REDIRECT)
    }

    /// Whether the page has asked to leave, or has left, since the running navigation began.
    pub fn has_page_navigated_itself(&self) -> bool {
        self.op.as_ref().is_some_and(|op| op.was_asked_to_leave || op.top_committed.is_some())
    }

    pub fn input_sent(&mut self) {
        if let Some(op) = self.running() {
            op.is_proven_quiet = false;
        }
    }

    pub fn navigation_requested(&mut self, frame: FrameId, url: &str, is_top: bool) {
        let kind = Signature::loose("", url, None);
        let reloads_anyway = !is_top && self.background.frame_navigations.is_recurring(kind, POLLER_SLACK);
        // What frames do while the page loads is not the doing of an action.
        if reloads_anyway || self.running().is_none_or(|op| op.top_committed.is_some()) {
            self.background.frame_navigations.count(kind);
        }
        if let Some(op) = self.running().filter(|_| !reloads_anyway) {
            op.activity += 1;
            op.was_asked_to_leave |= is_top;
            op.expected_navigations.insert(frame, Instant::now() + NAVIGATION_LAG);
        }
    }

    pub fn navigation_started(&mut self, frame: FrameId, is_top: bool) {
        if let Some(op) = self.running()
            && (op.expected_navigations.remove(&frame).is_some() || is_top)
        {
            op.activity += 1;
            // A frame that loads again and again is timed from its first load, so that the wait for it ends.
            let started = op.navigations.get(&frame).map_or_else(Instant::now, |load| load.started);
            op.navigations.insert(frame, FrameLoad { started, committed: None });
        }
    }

    pub fn navigated_within_document(&mut self, frame: &FrameId) {
        if let Some(op) = self.running() {
            op.expected_navigations.remove(frame);
        }
    }

    pub fn committed(&mut self, frame: &FrameId, is_top: bool) {
        let now = Instant::now();
        if is_top {
            self.background = Background::default();
            let quick = self.redirects.filter(|(last, _)| now - *last < QUICK_REDIRECT);
            // An action's own navigation is no redirect, however soon it comes.
            let is_first_of_action = self.running().is_some_and(|op| op.top_committed.is_none());
            self.redirects = Some((now, quick.map_or(0, |(_, count)| count + u32::from(!is_first_of_action))));
        }
        if let Some(op) = self.running()
            && (op.expected_navigations.remove(frame).is_some() || op.navigations.contains_key(frame) || is_top)
        {
            op.activity += 1;
            op.navigations.entry(frame.clone()).or_insert(FrameLoad { started: now, committed: None }).committed =
                Some(now);
            if is_top {
                op.messages = Exchange::default();
                op.top_committed = Some(now);
            }
        }
    }

    pub fn window_requested(&mut self) {
        if let Some(op) = self.running() {
            op.activity += 1;
            op.expected_window = Some(Instant::now() + WINDOW_LAG);
        }
    }

    pub fn window_opened(&mut self) {
        if let Some(op) = self.running() {
            op.expected_window = None;
        }
    }

    pub fn message_sent(&mut self, kind: Signature) {
        let background = &mut self.background;
        background.has_messages = true;
        // An action may hold the page up, and what it has long been sending by itself is still its own afterwards.
        let slack = if background.messages.of(kind) >= ROUNDS_OF_A_LONG_HABIT { POLLER_SLACK } else { TICKER_SLACK };
        let is_habit = background.messages.is_recurring(kind, slack);
        let is_habit = is_habit || self.op.as_mut().is_some_and(|op| op.ticks_from_start(kind));
        match self.op.as_mut().filter(|op| op.is_armed && op.ended.is_none() && !is_habit) {
            Some(op) => {
                op.activity += 1;
                op.messages.send(kind, background.unanswered.contains(kind));
            }
            None => drop(background.messages.count(kind)),
        }
    }

    pub fn message_received(&mut self, kind: Signature) {
        let is_recent = self.is_recent();
        let background = &mut self.background;
        background.has_messages = true;
        let is_habit = background.messages.is_recurring(kind, TICKER_SLACK);
        let is_habit = is_habit || self.op.as_mut().is_some_and(|op| op.ticks_from_start(kind));
        let has_asked = |op: &&mut Op| op.messages.sent > 0 || !op.claimed.is_empty() || op.top_committed.is_some();
        match self.op.as_mut().filter(|_| is_recent && !is_habit).filter(has_asked) {
            Some(op) if op.ended.is_none() => op.messages.receive(kind),
            late => {
                // The answer came after all, so the next one is worth the wait.
                for asked in late.into_iter().flat_map(|op| op.messages.unanswered.drain(..)) {
                    background.unanswered.learn(asked, true);
                }
                background.messages.count(kind);
            }
        }
    }

    pub(crate) fn judge_request(
        &mut self,
        request: &Request,
        stack: Option<&StackTrace>,
        body: Option<&str>,
        is_in_subframe: bool,
    ) -> Verdict {
        let (method, url) = (&request.exchange.method, &request.exchange.url);
        // The numbers in a script's name tell one chunk of an app from the next.
        let kind = match request.kind.as_str() {
            "Script" | "Stylesheet" => Signature::exact(method, url.split('?').next().unwrap_or_default(), None),
            _ => Signature::loose(method, url, body),
        };
        let (is_recent, origin) = (self.is_recent(), Origin::of(stack));
        let background = &mut self.background;
        let mut unclaimed = Verdict::default();

        if let Some(op) = self.op.as_mut().filter(|op| op.is_armed && (is_recent || origin == Origin::Action)) {
            let is_seen = background.requests.of(kind) > 0;
            let in_new_document = op.top_committed.is_some()
                || op.navigations.get(&request.frame).is_some_and(|load| load.committed.is_some());
            let is_navigation = request.is_document()
                && (op.navigations.contains_key(&request.frame)
                    || op.expected_navigations.contains_key(&request.frame));
            let is_followed = !is_in_subframe || op.frames.contains(&request.frame);
            let claim = match origin {
                _ if is_navigation && is_in_subframe && op.top_committed.is_some() => Claim::None,
                _ if is_navigation && is_followed => Claim::Traced,
                _ if is_navigation => Claim::Inferred,
                _ if in_new_document || request.is_document() => Claim::None,
                // React runs the effects that are waiting, a poller's among them, inside the next input's task.
                Origin::Action if background.requests_by_caller.is_recurring(kind.at(stack), POLLER_SLACK) => {
                    Claim::Doubtful
                }
                Origin::Action => Claim::Traced,
                _ if !is_followed => Claim::None,
                Origin::Unknown if background.requests.is_recurring(kind, POLLER_SLACK) => Claim::Doubtful,
                Origin::Unknown if op.ended.is_none() => Claim::Inferred,
                // A poller may also drain a queue that the action filled. That request is of a new kind.
                Origin::Unknown | Origin::Background if !is_seen => Claim::Inferred,
                Origin::Unknown | Origin::Background => Claim::None,
            };
            match (claim, op.id.clone()) {
                (Claim::Traced | Claim::Inferred, Some(id)) => {
                    let inferred = claim == Claim::Inferred;
                    // A chain vouches for requests that differ only in a number, and for any while the action runs.
                    let series = if origin == Origin::Background || is_navigation {
                        kind
                    } else {
                        Signature::exact(method, url, body)
                    };
                    if (!inferred && op.ended.is_none()) || op.claimed_rounds.count(series) < ROUNDS_OF_A_POLLER {
                        op.claim(request, kind, inferred.then_some(series));
                        return Verdict { cause: Some(Attribution { op: id, inferred }), ..Default::default() };
                    }
                    unclaimed.recurring =
                        op.inferred.extract_if(.., |(other, _)| *other == series).map(|(_, n)| n).collect();
                }
                (Claim::Doubtful, _) if !op.doubtful.contains_key(&kind) && op.doubtful.len() < MAX_REMEMBERED => {
                    op.activity += 1;
                    op.doubtful.insert(kind, request.number);
                }
                _ => {
                    op.activity +=
                        u64::from(in_new_document && !is_in_subframe && !is_seen && holds_up_a_new_page(request))
                }
            }
        }

        background.requests_by_caller.count(kind.at(stack));
        unclaimed.background = background.requests.count(kind) > 1 || !unclaimed.recurring.is_empty();
        unclaimed
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Traced,
    Inferred,
    Doubtful,
    None,
}

impl Op {
    /// What a new page keeps sending or getting is its own traffic, and is known as that to the first action.
    fn ticks_from_start(&mut self, kind: Signature) -> bool {
        self.top_committed.is_some() && self.ended.is_none() && self.messages.is_series(kind)
    }

    fn claim(&mut self, request: &Request, kind: Signature, inferred_series: Option<Signature>) {
        self.activity += 1;
        if self.claimed.len() < MAX_REMEMBERED {
            self.claimed.insert(request.number, kind);
            self.inferred.extend(inferred_series.map(|series| (series, request.number)));
        }
    }
}

/// A page that has loaded often still has its data, or the code that draws it, to fetch.
pub(super) fn holds_up_a_new_page(request: &Request) -> bool {
    request.is_api_call() || request.kind == "Script"
}
