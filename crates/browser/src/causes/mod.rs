//! Decides which requests, messages, navigations and new tabs an action caused, so that `settle` can wait for those and
//! ignore the page's background traffic.
//!
//! Each tab has one `Causes`, which receives the tab's DevTools events. It holds an `ActionRecord` for the latest
//! action and a `Background`, which counts what the page does outside actions. Each kind of event has its own rule:
//!
//! - Requests. The tracker script follows timers and promises from the action's input, and marks the stack trace of
//!   each request that they lead to (`origin`). Such a request is *traced* to the action. A request that cannot be
//!   traced, such as a worker's, is *inferred* to be the action's if it is unlike the background traffic. One that
//!   looks like a poller's is *uncertain*: it is waited for briefly, but is not listed in the receipt.
//! - Messages. Once the action has sent a message or a request, incoming messages count as its answer, except for
//!   heartbeats and kinds that were already arriving regularly (`messages`).
//! - Navigations and new tabs. Those that the page asks for while the action runs are the action's, except in a frame
//!   that reloads itself regularly.
//!
//! Two requests or messages are of the same *kind* if they have the same `Signature`. Nothing here touches a tab or
//! reads a clock: callers pass in the time.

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
pub(crate) use origin::{SCRIPT_URL, TRACKER_URL, is_tracker_frame};

/// An action still claims new requests for this long after its reply, because a page may queue work and send it later.
const ATTRIBUTION_GRACE: Duration = Duration::from_millis(1500);
/// How long the browser may take to start a navigation that the page asked for.
const NAVIGATION_START_TIMEOUT: Duration = Duration::from_millis(300);
/// How long the browser may take to open a tab that the page asked for.
const WINDOW_OPEN_TIMEOUT: Duration = Duration::from_secs(1);
/// A poller or a reloading frame still counts as running when it is this late.
const POLLER_SLACK: Duration = Duration::from_secs(2);
/// The same allowance for a ticker, which is a kind of message that is sent or received at regular intervals.
const TICKER_SLACK: Duration = Duration::from_millis(250);
const MIN_LONG_RUNNING_ROUNDS: u32 = 10;
/// The most requests that one action keeps track of.
const MAX_CLAIMS: usize = 1000;
/// A page is in a redirect loop after this many documents in a row, each replaced within `QUICK_REDIRECT`.
const MIN_LOOP_REDIRECTS: u32 = 8;
const QUICK_REDIRECT: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub(crate) struct Causes {
    pub(crate) action: Option<ActionRecord>,
    pub(crate) background: Background,
    /// When the top document was committed, and how many quick redirects in a row led to it.
    redirects: Option<(Instant, u32)>,
}

/// What the running action, or the last one, has caused.
#[derive(Default)]
pub(crate) struct ActionRecord {
    /// `None` for the `navigate` tool, which claims no requests.
    pub id: Option<Arc<str>>,
    /// Whether the tracker scripts know of this action. Until they do, what they trace belongs to the previous one.
    pub is_armed: bool,
    ended: Option<Instant>,
    /// Counts the things that the action has started. Settling compares it before and after asking the page.
    pub activity: u64,
    /// Whether the page was seen to be idle after the last input.
    pub is_idle_confirmed: bool,
    /// The subframes whose tracker scripts are following the action.
    pub frames: HashSet<FrameId>,
    /// The frames that have asked to navigate, each with the time by which its navigation should have started.
    pub expected_navigations: HashMap<FrameId, Instant>,
    pub navigations: HashMap<FrameId, FrameLoad>,
    has_requested_top_navigation: bool,
    /// When the top document was replaced, if it was.
    pub top_committed: Option<Instant>,
    /// The time by which a tab that the page asked for should have opened.
    pub expected_window: Option<Instant>,
    pub messages: MessageExchange,
    /// Requests that look like a poller's but may be the action's. They are waited for, and not listed.
    pub uncertain: HashMap<Signature, u64>,
    /// The kind of each request that the action claims, by request number.
    pub claimed: HashMap<u64, Signature>,
    /// How often each kind of claimed request has repeated, to detect a poller that the action started.
    claimed_rounds: Recurrences,
    /// The inferred claims, which are withdrawn if their kind turns out to be a poller's.
    inferred: Vec<(Signature, u64)>,
}

/// A navigation that the action started in one frame.
#[derive(Clone, Copy)]
pub(crate) struct FrameLoad {
    pub started: Instant,
    pub committed: Option<Instant>,
}

#[derive(Default)]
pub(crate) struct Classification {
    pub cause: Option<Attribution>,
    /// Whether the request repeats one that the page made by itself.
    pub background: bool,
    /// The numbers of earlier claimed requests that this one shows to be a poller's.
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
        if let Some(action) = self.running() {
            action.ended = Some(now);
            let (kinds, was_answered) = (action.messages.unanswered.clone(), action.messages.received > 0);
            kinds.into_iter().for_each(|kind| self.background.unanswered.learn(kind, was_answered));
        }
    }

    pub(crate) fn running(&mut self) -> Option<&mut ActionRecord> {
        self.action.as_mut().filter(|action| action.ended.is_none())
    }

    pub fn has_acted(&self) -> bool {
        self.action.is_some()
    }

    pub fn has_acted_within(&self, span: Duration, now: Instant) -> bool {
        self.action.as_ref().is_some_and(|action| action.ended.is_none_or(|ended| now - ended < span))
    }

    /// Whether an action is running, or has only just ended.
    pub fn is_recent(&self, now: Instant) -> bool {
        self.has_acted_within(ATTRIBUTION_GRACE, now)
    }

    pub fn followed_frames(&self) -> impl Iterator<Item = &FrameId> {
        self.action.iter().flat_map(|action| action.frames.iter().chain(action.navigations.keys()))
    }

    pub fn is_redirect_loop(&self, now: Instant) -> bool {
        self.redirects.is_some_and(|(last, count)| count >= MIN_LOOP_REDIRECTS && now - last < QUICK_REDIRECT)
    }

    /// Whether the page has asked to leave, or has left, since the running navigation began.
    pub fn has_page_navigated_itself(&self) -> bool {
        self.action.as_ref().is_some_and(|action| action.has_requested_top_navigation || action.top_committed.is_some())
    }

    /// Whether the page was seen to be idle after the latest action's input, and the action has caused nothing since.
    pub fn is_idle_confirmed(&self) -> bool {
        self.action.as_ref().is_some_and(|action| action.is_idle_confirmed && action.activity == 0)
    }

    pub fn input_sent(&mut self) {
        if let Some(action) = self.running() {
            action.is_idle_confirmed = false;
        }
    }

    pub fn navigation_requested(&mut self, frame: FrameId, url: &str, is_top: bool, now: Instant) {
        let kind = Signature::loose("", url, None);
        let is_periodic_reload = !is_top && self.background.frame_navigations.is_recurring(kind, POLLER_SLACK, now);
        // Navigations outside an action, or while a new page loads, show which frames reload by themselves.
        if is_periodic_reload || self.running().is_none_or(|action| action.top_committed.is_some()) {
            self.background.frame_navigations.record(kind, now);
        }
        if let Some(action) = self.running().filter(|_| !is_periodic_reload) {
            action.activity += 1;
            action.has_requested_top_navigation |= is_top;
            action.expected_navigations.insert(frame, now + NAVIGATION_START_TIMEOUT);
        }
    }

    pub fn navigation_started(&mut self, frame: FrameId, is_top: bool, now: Instant) {
        if let Some(action) = self.running()
            && (action.expected_navigations.remove(&frame).is_some() || is_top)
        {
            action.activity += 1;
            // A frame that loads again and again is timed from its first load, so that the wait for it ends.
            let started = action.navigations.get(&frame).map_or(now, |load| load.started);
            action.navigations.insert(frame, FrameLoad { started, committed: None });
        }
    }

    pub fn navigated_within_document(&mut self, frame: &FrameId) {
        if let Some(action) = self.running() {
            action.expected_navigations.remove(frame);
        }
    }

    pub fn committed(&mut self, frame: &FrameId, is_top: bool, now: Instant) {
        if is_top {
            self.background = Background::default();
            let quick = self.redirects.filter(|(last, _)| now - *last < QUICK_REDIRECT);
            // The navigation that an action asked for is not a redirect, however soon it follows the last one.
            let is_first_of_action = self.running().is_some_and(|action| action.top_committed.is_none());
            self.redirects = Some((now, quick.map_or(0, |(_, count)| count + u32::from(!is_first_of_action))));
        }
        if let Some(action) = self.running()
            && (action.expected_navigations.remove(frame).is_some() || action.navigations.contains_key(frame) || is_top)
        {
            action.activity += 1;
            action.navigations.entry(frame.clone()).or_insert(FrameLoad { started: now, committed: None }).committed =
                Some(now);
            if is_top {
                action.messages = MessageExchange::default();
                action.top_committed = Some(now);
            }
        }
    }

    pub fn window_requested(&mut self, now: Instant) {
        if let Some(action) = self.running() {
            action.activity += 1;
            action.expected_window = Some(now + WINDOW_OPEN_TIMEOUT);
        }
    }

    pub fn window_opened(&mut self) {
        if let Some(action) = self.running() {
            action.expected_window = None;
        }
    }

    /// Notes that the page exchanges messages, and returns whether it sends or gets this kind without any action.
    fn note_message(&mut self, kind: Signature, slack: Duration, now: Instant) -> bool {
        self.background.has_messages = true;
        self.background.messages.is_recurring(kind, slack, now)
            || self.action.as_mut().is_some_and(|action| action.is_startup_traffic(kind, now))
    }

    pub fn message_sent(&mut self, kind: Signature, now: Instant) {
        // An action may delay the page, so a message that the page has long been sending by itself gets more slack.
        let is_long_running = self.background.messages.rounds(kind) >= MIN_LONG_RUNNING_ROUNDS;
        let is_background = self.note_message(kind, if is_long_running { POLLER_SLACK } else { TICKER_SLACK }, now);
        let background = &mut self.background;
        match self.action.as_mut().filter(|action| action.is_armed && action.ended.is_none() && !is_background) {
            Some(action) => {
                action.activity += 1;
                action.messages.send(kind, background.unanswered.contains(kind), now);
                action.messages.expects_answer &= !background.unanswered.is_one_way();
            }
            None => drop(background.messages.record(kind, now)),
        }
    }

    pub fn message_received(&mut self, kind: Signature, now: Instant) {
        let is_recent = self.is_recent(now);
        let is_background = self.note_message(kind, TICKER_SLACK, now);
        let background = &mut self.background;
        let has_asked = |action: &&mut ActionRecord| {
            action.messages.sent > 0 || !action.claimed.is_empty() || action.top_committed.is_some()
        };
        match self.action.as_mut().filter(|_| is_recent && !is_background).filter(has_asked) {
            Some(action) if action.ended.is_none() => action.messages.receive(kind, now),
            late => {
                // The answer arrived after the reply, so wait in full the next time that this kind is sent.
                for asked in late.into_iter().flat_map(|action| action.messages.unanswered.drain(..)) {
                    background.unanswered.learn(asked, true);
                }
                background.messages.record(kind, now);
            }
        }
    }

    /// Decides whether a new request belongs to the action. If it does not, it is counted as background traffic.
    pub(crate) fn classify_request(
        &mut self,
        request: &Request,
        stack: Option<&StackTrace>,
        body: Option<&str>,
        is_in_subframe: bool,
        now: Instant,
    ) -> Classification {
        let (method, url) = (&request.exchange.method, &request.exchange.url);
        // Digits in a script's name tell an app's chunks apart, so they are part of its signature.
        let kind = match request.kind.as_str() {
            "Script" | "Stylesheet" => Signature::exact(method, url.split('?').next().unwrap_or_default(), None),
            _ => Signature::loose(method, url, body),
        };
        let (is_recent, origin) = (self.is_recent(now), RequestOrigin::of(stack));
        let background = &mut self.background;
        let mut unclaimed = Classification::default();

        if let Some(action) =
            self.action.as_mut().filter(|action| action.is_armed && (is_recent || origin == RequestOrigin::Action))
        {
            let is_seen = background.requests.rounds(kind) > 0;
            let in_new_document = action.top_committed.is_some()
                || action.navigations.get(&request.frame).is_some_and(|load| load.committed.is_some());
            let is_navigation = request.is_document()
                && (action.navigations.contains_key(&request.frame)
                    || action.expected_navigations.contains_key(&request.frame));
            let is_followed = !is_in_subframe || action.frames.contains(&request.frame);
            let claim = match origin {
                // The frames of a new page are part of its load.
                _ if is_navigation && is_in_subframe && action.top_committed.is_some() => Claim::None,
                _ if is_navigation && is_followed => Claim::Traced,
                _ if is_navigation => Claim::Inferred,
                // A new document never received the input, so its requests are its own.
                _ if in_new_document || request.is_document() => Claim::None,
                // React runs pending effects inside the next input's task, so a poller's request can be traced to an
                // action that did not cause it.
                RequestOrigin::Action
                    if background.requests_by_caller.is_recurring(kind.with_caller(stack), POLLER_SLACK, now) =>
                {
                    Claim::Uncertain
                }
                RequestOrigin::Action => Claim::Traced,
                _ if !is_followed => Claim::None,
                RequestOrigin::Unknown if background.requests.is_recurring(kind, POLLER_SLACK, now) => Claim::Uncertain,
                RequestOrigin::Unknown if action.ended.is_none() => Claim::Inferred,
                // A background timer may send work that the action queued. Such a request is of a new kind.
                RequestOrigin::Unknown | RequestOrigin::Background if !is_seen => Claim::Inferred,
                RequestOrigin::Unknown | RequestOrigin::Background => Claim::None,
            };
            match (claim, action.id.clone()) {
                (Claim::Traced | Claim::Inferred, Some(id)) => {
                    let inferred = claim == Claim::Inferred;
                    // A claim is dropped once its request repeats like a poller's, unless it is traced and the action
                    // is still running. Requests that differ only in a number, such as `/items/1` and `/items/2`, are
                    // repeats only if they are navigations or come from a background task.
                    let series = if origin == RequestOrigin::Background || is_navigation {
                        kind
                    } else {
                        Signature::exact(method, url, body)
                    };
                    if (!inferred && action.ended.is_none())
                        || action.claimed_rounds.record(series, now) < MIN_POLLER_ROUNDS
                    {
                        action.claim(request, kind, inferred.then_some(series));
                        return Classification { cause: Some(Attribution { op: id, inferred }), ..Default::default() };
                    }
                    unclaimed.recurring =
                        action.inferred.extract_if(.., |(other, _)| *other == series).map(|(_, n)| n).collect();
                }
                (Claim::Uncertain, _)
                    if !action.uncertain.contains_key(&kind) && action.uncertain.len() < MAX_CLAIMS =>
                {
                    action.activity += 1;
                    action.uncertain.insert(kind, request.number);
                }
                // A new page's first requests are not claimed, but settling must notice that they have started.
                _ => {
                    action.activity +=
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
    /// Whether a newly loaded page has been repeating this kind of message. Counting it as background traffic now keeps
    /// the first action on that page from waiting for it.
    fn is_startup_traffic(&mut self, kind: Signature, now: Instant) -> bool {
        self.top_committed.is_some() && self.ended.is_none() && self.messages.is_series(kind, now)
    }

    fn claim(&mut self, request: &Request, kind: Signature, inferred_series: Option<Signature>) {
        self.activity += 1;
        if self.claimed.len() < MAX_CLAIMS {
            self.claimed.insert(request.number, kind);
            self.inferred.extend(inferred_series.map(|series| (series, request.number)));
        }
    }
}
