//! Telling an action's timers, requests and navigations from the page's own.
//!
//! Work begun inside the task of an input event is the action's, and the handler's function is remembered.
//! Later work is the action's if its call chain starts in such a function. Where the chain is broken, a request that is
//! unlike the page's background traffic is inferred to be.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use tokio::time::Instant;

use super::{
    background::{Background, ROUNDS_OF_A_POLLER, Rounds, Signature},
    handlers::Handlers,
    probes::{Probe, TimerId, Work},
};
use crate::{
    cdp::{
        Session,
        network::Initiator,
        page::FrameId,
        runtime::{CallFrame, StackTrace},
    },
    network::{Attribution, Request},
};

/// The name under which an agent's script runs, and by which its chains are known.
pub(crate) const SCRIPT_URL: &str = "tabwright-script";

/// Timers up to this long are waited for. It also bounds the wait for a loop that the action starts.
const SHORT: Duration = Duration::from_millis(1050);
/// After its reply an action still claims new requests for this long, as when a poller drains its queue.
const AFTERMATH: Duration = Duration::from_millis(1500);
/// How long the browser may take to start a navigation, or open a window, that the page asked for.
const BROWSER_LAG: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(crate) struct Causes {
    pub(super) op: Option<Op>,
    background: Background,
    pub probed_sessions: HashSet<Session>,
    /// Those whose probes are switched on.
    pub listening_sessions: HashSet<Session>,
    /// Those whose call chains are switched on.
    pub chained_sessions: HashSet<Session>,
    /// A timer, frame or request has been asked for since chains were last switched off.
    pub(super) has_chains: bool,
}

/// The running action, or the last one.
pub(super) struct Op {
    /// `None` for a navigation, which claims no requests.
    pub id: Option<Arc<str>>,
    ended: Option<Instant>,
    /// Grows with each thing that the action sets going.
    pub activity: u64,
    /// The page has gone quiet since the last input.
    pub is_proven_quiet: bool,
    pub timers: HashMap<Option<TimerId>, Instant>,
    pub expected_navigations: HashMap<FrameId, Instant>,
    /// Frames that the action sent somewhere, with the time at which they got there.
    pub navigations: HashMap<FrameId, Option<Instant>>,
    pub expected_window: Option<Instant>,
    long_timers: Vec<Instant>,
    in_input: HashSet<Session>,
    pub handlers: Handlers,
    /// When each place in the code first scheduled work.
    loops: HashMap<CallFrame, Instant>,
    inferred_rounds: Rounds,
    inferred: Vec<(Signature, u64)>,
    probes: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Action,
    Background,
    /// A chain that began during the action, in a place that we have not seen.
    Unknown,
    /// No chain: a task that was scheduled before the action, or through a link that V8 does not follow.
    Unchained,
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
        self.op = Some(Op {
            id,
            ended: None,
            activity: 0,
            is_proven_quiet: false,
            timers: HashMap::new(),
            expected_navigations: HashMap::new(),
            navigations: HashMap::new(),
            expected_window: None,
            long_timers: Vec::new(),
            in_input: HashSet::new(),
            handlers: Handlers::default(),
            loops: HashMap::new(),
            inferred_rounds: Rounds::default(),
            inferred: Vec::new(),
            probes: 0,
        });
    }

    pub(crate) fn end(&mut self) {
        if let Some(op) = self.running() {
            op.ended = Some(Instant::now());
            op.in_input.clear();
            op.long_timers.extend(op.timers.drain().map(|(_, due)| due));
        }
    }

    fn running(&mut self) -> Option<&mut Op> {
        self.op.as_mut().filter(|op| op.ended.is_none())
    }

    pub fn has_acted(&self) -> bool {
        self.op.is_some()
    }

    pub fn has_acted_within(&self, span: Duration) -> bool {
        self.op.as_ref().is_some_and(|op| op.ended.is_none_or(|ended| ended.elapsed() < span))
    }

    /// Whether an action is running, has only just ended, or has a timer going off about now.
    pub fn is_recent(&self) -> bool {
        let now = Instant::now();
        self.op.as_ref().is_some_and(|op| {
            op.ended.is_none_or(|ended| now < ended + AFTERMATH)
                || op.long_timers.iter().any(|&due| now + BROWSER_LAG > due && now < due + BROWSER_LAG)
        })
    }

    pub fn sessions_ended(&mut self) {
        self.probed_sessions.clear();
        self.listening_sessions.clear();
        self.chained_sessions.clear();
    }

    pub fn input_sent(&mut self) {
        if let Some(op) = self.running() {
            op.is_proven_quiet = false;
        }
    }

    pub fn navigation_requested(&mut self, frame: FrameId) {
        if let Some(op) = self.running() {
            op.activity += 1;
            op.expected_navigations.insert(frame, Instant::now() + BROWSER_LAG);
        }
    }

    pub fn navigation_started(&mut self, frame: FrameId, is_top: bool) {
        if let Some(op) = self.running()
            && (op.expected_navigations.remove(&frame).is_some() || is_top)
        {
            op.activity += 1;
            op.navigations.insert(frame, None);
        }
    }

    pub fn navigated_within_document(&mut self, frame: &FrameId) {
        if let Some(op) = self.running() {
            op.expected_navigations.remove(frame);
        }
    }

    pub fn committed(&mut self, frame: &FrameId, is_top: bool) {
        if is_top {
            self.background = Background::default();
        }
        if let Some(op) = self.running()
            && (op.expected_navigations.remove(frame).is_some() || op.navigations.contains_key(frame) || is_top)
        {
            op.activity += 1;
            op.navigations.insert(frame.clone(), Some(Instant::now()));
            if is_top {
                op.timers.clear();
                op.in_input.clear();
            }
        }
    }

    pub fn window_requested(&mut self) {
        if let Some(op) = self.running() {
            op.activity += 1;
            op.expected_window = Some(Instant::now() + SHORT);
        }
    }

    pub fn window_opened(&mut self) {
        if let Some(op) = self.running() {
            op.expected_window = None;
        }
    }

    /// Returns how many probes the action has had.
    pub(super) fn probed(&mut self, session: &Session, probe: Probe, stack: Option<&StackTrace>) -> u32 {
        let Some(op) = self.op.as_mut().filter(|op| op.ended.is_none()) else { return 0 };
        op.probes += 1;
        match probe {
            Probe::InputBegan => drop(op.in_input.insert(session.clone())),
            Probe::InputEnded => drop(op.in_input.remove(session)),
            Probe::Cleared(timer) => drop(op.timers.remove(&Some(timer))),
            Probe::Scheduled { work, in_input_handler } => {
                self.has_chains = true;
                let in_input = in_input_handler || op.in_input.contains(session);
                match (op.origin(&self.background, stack, in_input), work) {
                    (Origin::Action, _) | (Origin::Unknown, Work::Timeout(..)) => op.schedule(work, stack, in_input),
                    (Origin::Unchained, _) => {
                        root_of(stack).into_iter().for_each(|root| self.background.roots.learn(root))
                    }
                    _ => {}
                }
            }
        }
        op.probes
    }

    pub(crate) fn judge_request(&mut self, request: &Request, initiator: &Initiator, body: Option<&str>) -> Verdict {
        self.has_chains = true;
        let stack = initiator.stack.as_ref();
        let (method, url) = (&request.exchange.method, &request.exchange.url);
        let signature = Signature::loose(method, url, body);
        let is_recent = self.is_recent();
        let background = &mut self.background;
        let mut unclaimed = Verdict::default();

        if let Some(op) = self.op.as_mut().filter(|_| is_recent) {
            let in_new_document = op.navigations.get(&request.frame).is_some_and(Option::is_some);
            let is_navigation = request.is_document()
                && (op.navigations.contains_key(&request.frame)
                    || op.expected_navigations.contains_key(&request.frame));
            let origin = match is_navigation {
                true => Origin::Action,
                false if in_new_document => Origin::Background,
                // React runs the effects that are waiting, a poller's among them, inside the next input's task.
                false if background.requests_by_place.is_due(signature.at(stack)) => Origin::Background,
                false => op.origin(background, stack, op.in_input.contains(&request.session)),
            };
            let seen_anyway = background.requests.of(signature);
            let inferred = match origin {
                Origin::Action => Some(false),
                Origin::Unknown if seen_anyway < 2 => Some(true),
                // A poller may also drain a queue that the action filled; that request is a new kind.
                Origin::Unchained | Origin::Background if seen_anyway == 0 && !in_new_document => Some(true),
                _ => None,
            };
            if let (Some(id), Some(inferred)) = (op.id.clone(), inferred) {
                // Without a chain to vouch for them, rounds that differ only in a number are a poller's too.
                let kind = if origin == Origin::Unknown { Signature::exact(method, url, body) } else { signature };
                if !inferred || op.inferred_rounds.count(kind) < ROUNDS_OF_A_POLLER {
                    op.activity += 1;
                    if inferred && op.inferred.len() < 1000 {
                        op.inferred.push((kind, request.number));
                    }
                    return Verdict { cause: Some(Attribution { op: id, inferred }), ..Default::default() };
                }
                unclaimed.recurring = op.inferred.extract_if(.., |(other, _)| *other == kind).map(|(_, n)| n).collect();
            }
            op.activity += u64::from(in_new_document && seen_anyway == 0 && holds_up_a_new_page(request));
        }

        background.requests_by_place.count(signature.at(stack));
        unclaimed.background = background.requests.count(signature) > 1 || !unclaimed.recurring.is_empty();
        if unclaimed.background
            && let Some(root) = root_of(stack)
        {
            background.roots.learn(root);
        }
        unclaimed
    }
}

/// A page that has loaded often still has its data, or the code that draws it, to fetch.
pub(super) fn holds_up_a_new_page(request: &Request) -> bool {
    request.is_api_call() || request.kind == "Script"
}

impl Op {
    pub fn has_ended(&self) -> bool {
        self.ended.is_some()
    }

    fn origin(&mut self, background: &Background, stack: Option<&StackTrace>, in_input: bool) -> Origin {
        let root = root_of(stack);
        if in_input || root.is_some_and(|root| root.url == SCRIPT_URL) {
            root.filter(|_| in_input).into_iter().for_each(|root| self.handlers.learn(root));
            return Origin::Action;
        }
        let (Some(stack), Some(root)) = (stack, root) else { return Origin::Unchained };
        if first_task(stack).parent_id.is_some() {
            return Origin::Unknown;
        }
        // After an `await` in the handler itself there is no chain, only the handler's own frame.
        match (self.handlers.contain(root), background.roots.contains(root), stack.parent.is_some()) {
            (Some(true), false, _) => Origin::Action,
            (Some(false), true, true) => Origin::Background,
            (None, false, _) | (_, _, true) => Origin::Unknown,
            (_, _, false) => Origin::Unchained,
        }
    }

    fn schedule(&mut self, work: Work, stack: Option<&StackTrace>, in_input: bool) {
        let now = Instant::now();
        let (timer, delay) = match work {
            Work::Timeout(timer, delay) => (Some(timer), delay),
            // An interval is waited on until it is cleared, or has run for as long as a loop may.
            Work::Interval(timer, delay) => (Some(timer), delay.max(SHORT)),
            Work::Frame => (None, Duration::ZERO),
        };
        if delay > SHORT {
            self.long_timers.extend(now.checked_add(delay));
            return;
        }
        // A debounce is set anew by each key, for as long as the typing lasts; that is no loop.
        if let Some(place) = stack.filter(|_| !in_input).and_then(caller_of_probe)
            && now + delay > *self.loops.entry(place.clone()).or_insert(now) + SHORT
        {
            return;
        }
        self.activity += 1;
        self.timers.insert(timer, now + delay);
    }
}

fn first_task(mut stack: &StackTrace) -> &StackTrace {
    while let Some(parent) = &stack.parent {
        stack = parent;
    }
    stack
}

/// The outermost call of the task that began the chain.
fn root_of(stack: Option<&StackTrace>) -> Option<&CallFrame> {
    first_task(stack?).call_frames.last()
}

/// The page's own call, below the frames of the breakpoint's condition.
fn caller_of_probe(stack: &StackTrace) -> Option<&CallFrame> {
    let condition = &stack.call_frames.first()?.script_id;
    stack.call_frames.iter().find(|frame| frame.script_id != *condition)
}
