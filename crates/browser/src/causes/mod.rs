//! Decides which requests, messages and navigations belong to an action, and which are the page's background traffic.
//!
//! A request that the tracker script traced to the action belongs to it. One that it could not trace is inferred to,
//! if it is unlike the background traffic. Nothing here touches a tab or reads a clock: callers pass in the time.

mod background;
mod messages;
mod origin;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use tokio::time::Instant;

use crate::{
    cdp::{page::FrameId, runtime::StackTrace},
    network::{Attribution, Request},
};
pub(crate) use background::Signature;
use background::{Background, MIN_POLLER_ROUNDS, Recurrences};
use messages::MessageExchange;
pub(crate) use messages::is_heartbeat;
use origin::RequestOrigin;
pub(crate) use origin::{SCRIPT_URL, is_tracker_frame};

/// After its reply an action still claims new requests for this long, as when a poller drains its queue.
const ATTRIBUTION_GRACE: Duration = Duration::from_millis(1500);
/// How long the browser may take to start a navigation that the page asked for.
const NAVIGATION_LAG: Duration = Duration::from_millis(300);
const WINDOW_LAG: Duration = Duration::from_secs(1);
/// A poller or a reloading frame may be this much behind its pace, and still be running.
const POLLER_SLACK: Duration = Duration::from_secs(2);
const TICKER_SLACK: Duration = Duration::from_millis(250);
const MIN_LONG_RUNNING_ROUNDS: u32 = 10;
const MAX_REMEMBERED: usize = 1000;
/// This many documents in a row, each replaced within `QUICK_REDIRECT`, are a loop.
const MIN_LOOP_REDIRECTS: u32 = 8;
const QUICK_REDIRECT: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(crate) struct Causes {
    pub(crate) action: Option<ActionRecord>,
    pub(crate) background: Background,
    /// When the top document came, and how many before it were each replaced at once by the page itself.
    redirects: Option<(Instant, u32)>,
}

/// The running action, or the last one.
#[derive(Default)]
pub(crate) struct ActionRecord {
    /// `None` for a navigation, which claims no requests.
    pub id: Option<Arc<str>>,
    /// The trackers have been told of it. Until then, what they trace is the last action's.
    pub is_armed: bool,
    ended: Option<Instant>,
    /// Grows with each thing that the action sets going.
    pub activity: u64,
    /// The page has gone quiet since the last input.
    pub is_idle_confirmed: bool,
    /// The frames below the top in which it is followed.
    pub frames: HashSet<FrameId>,
    pub expected_navigations: HashMap<FrameId, Instant>,
    pub navigations: HashMap<FrameId, FrameLoad>,
    was_asked_to_leave: bool,
    /// When the top document was replaced, if it was.
    pub top_committed: Option<Instant>,
    pub expected_window: Option<Instant>,
    pub messages: MessageExchange,
    /// Requests that look like a poller's but may be the action's. They are waited for, and not listed.
    pub uncertain: HashMap<Signature, u64>,
    /// The kind of each request that it claims.
    pub claimed: HashMap<u64, Signature>,
    claimed_rounds: Recurrences,
    inferred: Vec<(Signature, u64)>,
}

/// A frame that the action sent somewhere.
#[derive(Clone, Copy)]
pub(crate) struct FrameLoad {
    pub started: Instant,
    pub committed: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct Classification {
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
        self.action = Some(ActionRecord { is_armed: id.is_none(), id, ..ActionRecord::default() });
    }

    pub(crate) fn end(&mut self, now: Instant) {
        if let Some(op) = self.running() {
            op.ended = Some(now);
            let (kinds, was_answered) = (op.messages.unanswered.clone(), op.messages.received > 0);
            kinds.into_iter().for_each(|kind| self.background.unanswered.learn(kind, was_answered));
        }
    }

    pub(crate) fn running(&mut self) -> Option<&mut ActionRecord> {
        self.action.as_mut().filter(|op| op.ended.is_none())
    }

    pub fn has_acted(&self) -> bool {
        self.action.is_some()
    }

    pub fn has_acted_within(&self, span: Duration, now: Instant) -> bool {
        self.action.as_ref().is_some_and(|op| op.ended.is_none_or(|ended| now - ended < span))
    }

    /// Whether an action is running, or has only just ended.
    pub fn is_recent(&self, now: Instant) -> bool {
        self.has_acted_within(ATTRIBUTION_GRACE, now)
    }

    pub fn followed_frames(&self) -> impl Iterator<Item = &FrameId> {
        self.action.iter().flat_map(|op| op.frames.iter().chain(op.navigations.keys()))
    }

    /// Whether the page keeps replacing itself.
    pub fn is_redirect_loop(&self, now: Instant) -> bool {
        self.redirects.is_some_and(|(last, count)| count >= MIN_LOOP_REDIRECTS && now - last < QUICK_REDIRECT)
    }

    /// Whether the page has asked to leave, or has left, since the running navigation began.
    pub fn has_page_navigated_itself(&self) -> bool {
        self.action.as_ref().is_some_and(|op| op.was_asked_to_leave || op.top_committed.is_some())
    }

    /// Whether the page was seen to be idle after the latest action's input, and the action has caused nothing since.
    pub fn is_idle_confirmed(&self) -> bool {
        self.action.as_ref().is_some_and(|op| op.is_idle_confirmed && op.activity == 0)
    }

    pub fn input_sent(&mut self) {
        if let Some(op) = self.running() {
            op.is_idle_confirmed = false;
        }
    }

    pub fn navigation_requested(&mut self, frame: FrameId, url: &str, is_top: bool, now: Instant) {
        let kind = Signature::loose("", url, None);
        let reloads_anyway = !is_top && self.background.frame_navigations.is_recurring(kind, POLLER_SLACK, now);
        // What frames do while the page loads is not the doing of an action.
        if reloads_anyway || self.running().is_none_or(|op| op.top_committed.is_some()) {
            self.background.frame_navigations.record(kind, now);
        }
        if let Some(op) = self.running().filter(|_| !reloads_anyway) {
            op.activity += 1;
            op.was_asked_to_leave |= is_top;
            op.expected_navigations.insert(frame, now + NAVIGATION_LAG);
        }
    }

    pub fn navigation_started(&mut self, frame: FrameId, is_top: bool, now: Instant) {
        if let Some(op) = self.running()
            && (op.expected_navigations.remove(&frame).is_some() || is_top)
        {
            op.activity += 1;
            // A frame that loads again and again is timed from its first load, so that the wait for it ends.
            let started = op.navigations.get(&frame).map_or(now, |load| load.started);
            op.navigations.insert(frame, FrameLoad { started, committed: None });
        }
    }

    pub fn navigated_within_document(&mut self, frame: &FrameId) {
        if let Some(op) = self.running() {
            op.expected_navigations.remove(frame);
        }
    }

    pub fn committed(&mut self, frame: &FrameId, is_top: bool, now: Instant) {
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
                op.messages = MessageExchange::default();
                op.top_committed = Some(now);
            }
        }
    }

    pub fn window_requested(&mut self, now: Instant) {
        if let Some(op) = self.running() {
            op.activity += 1;
            op.expected_window = Some(now + WINDOW_LAG);
        }
    }

    pub fn window_opened(&mut self) {
        if let Some(op) = self.running() {
            op.expected_window = None;
        }
    }

    /// Notes that the page exchanges messages, and returns whether it sends or gets this kind without any action.
    fn note_message(&mut self, kind: Signature, slack: Duration, now: Instant) -> bool {
        self.background.has_messages = true;
        self.background.messages.is_recurring(kind, slack, now)
            || self.action.as_mut().is_some_and(|op| op.is_startup_traffic(kind, now))
    }

    pub fn message_sent(&mut self, kind: Signature, now: Instant) {
        // An action may delay the page, so a message that the page has long been sending by itself gets more slack.
        let is_long_running = self.background.messages.rounds(kind) >= MIN_LONG_RUNNING_ROUNDS;
        let is_background = self.note_message(kind, if is_long_running { POLLER_SLACK } else { TICKER_SLACK }, now);
        let background = &mut self.background;
        match self.action.as_mut().filter(|op| op.is_armed && op.ended.is_none() && !is_background) {
            Some(op) => {
                op.activity += 1;
                op.messages.send(kind, background.unanswered.contains(kind), now);
            }
            None => drop(background.messages.record(kind, now)),
        }
    }

    pub fn message_received(&mut self, kind: Signature, now: Instant) {
        let is_recent = self.is_recent(now);
        let is_background = self.note_message(kind, TICKER_SLACK, now);
        let background = &mut self.background;
        let has_asked =
            |op: &&mut ActionRecord| op.messages.sent > 0 || !op.claimed.is_empty() || op.top_committed.is_some();
        match self.action.as_mut().filter(|_| is_recent && !is_background).filter(has_asked) {
            Some(op) if op.ended.is_none() => op.messages.receive(kind, now),
            late => {
                // The answer came after all, so the next one is worth the wait.
                for asked in late.into_iter().flat_map(|op| op.messages.unanswered.drain(..)) {
                    background.unanswered.learn(asked, true);
                }
                background.messages.record(kind, now);
            }
        }
    }

    pub(crate) fn classify_request(
        &mut self,
        request: &Request,
        stack: Option<&StackTrace>,
        body: Option<&str>,
        is_in_subframe: bool,
        now: Instant,
    ) -> Classification {
        let (method, url) = (&request.exchange.method, &request.exchange.url);
        // The numbers in a script's name tell one chunk of an app from the next.
        let kind = match request.kind.as_str() {
            "Script" | "Stylesheet" => Signature::exact(method, url.split('?').next().unwrap_or_default(), None),
            _ => Signature::loose(method, url, body),
        };
        let (is_recent, origin) = (self.is_recent(now), RequestOrigin::of(stack));
        let background = &mut self.background;
        let mut unclaimed = Classification::default();

        if let Some(op) =
            self.action.as_mut().filter(|op| op.is_armed && (is_recent || origin == RequestOrigin::Action))
        {
            let is_seen = background.requests.rounds(kind) > 0;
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
                RequestOrigin::Action
                    if background.requests_by_caller.is_recurring(kind.with_caller(stack), POLLER_SLACK, now) =>
                {
                    Claim::Uncertain
                }
                RequestOrigin::Action => Claim::Traced,
                _ if !is_followed => Claim::None,
                RequestOrigin::Unknown if background.requests.is_recurring(kind, POLLER_SLACK, now) => Claim::Uncertain,
                RequestOrigin::Unknown if op.ended.is_none() => Claim::Inferred,
                // A poller may also drain a queue that the action filled. That request is of a new kind.
                RequestOrigin::Unknown | RequestOrigin::Background if !is_seen => Claim::Inferred,
                RequestOrigin::Unknown | RequestOrigin::Background => Claim::None,
            };
            match (claim, op.id.clone()) {
                (Claim::Traced | Claim::Inferred, Some(id)) => {
                    let inferred = claim == Claim::Inferred;
                    // A chain vouches for requests that differ only in a number, and for any while the action runs.
                    let series = if origin == RequestOrigin::Background || is_navigation {
                        kind
                    } else {
                        Signature::exact(method, url, body)
                    };
                    if (!inferred && op.ended.is_none()) || op.claimed_rounds.record(series, now) < MIN_POLLER_ROUNDS {
                        op.claim(request, kind, inferred.then_some(series));
                        return Classification { cause: Some(Attribution { op: id, inferred }), ..Default::default() };
                    }
                    unclaimed.recurring =
                        op.inferred.extract_if(.., |(other, _)| *other == series).map(|(_, n)| n).collect();
                }
                (Claim::Uncertain, _) if !op.uncertain.contains_key(&kind) && op.uncertain.len() < MAX_REMEMBERED => {
                    op.activity += 1;
                    op.uncertain.insert(kind, request.number);
                }
                _ => {
                    op.activity +=
                        u64::from(in_new_document && !is_in_subframe && !is_seen && request.is_data_or_script())
                }
            }
        }

        background.requests_by_caller.record(kind.with_caller(stack), now);
        unclaimed.background = background.requests.record(kind, now) > 1 || !unclaimed.recurring.is_empty();
        unclaimed
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Traced,
    Inferred,
    Uncertain,
    None,
}

impl ActionRecord {
    /// What a new page keeps sending or getting is its own traffic, and is known as that to the first action.
    fn is_startup_traffic(&mut self, kind: Signature, now: Instant) -> bool {
        self.top_committed.is_some() && self.ended.is_none() && self.messages.is_series(kind, now)
    }

    fn claim(&mut self, request: &Request, kind: Signature, inferred_series: Option<Signature>) {
        self.activity += 1;
        if self.claimed.len() < MAX_REMEMBERED {
            self.claimed.insert(request.number, kind);
            self.inferred.extend(inferred_series.map(|series| (series, request.number)));
        }
    }
}
