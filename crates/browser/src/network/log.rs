//! A tab's recorded requests, within bounds on their number and size.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use jiff::Timestamp;
use tokio::time::Instant;

use super::{
    interceptor::Interference,
    request::{Message, Outcome, Request},
};
use crate::{
    cdp::{Session, network as cdp},
    text::shortened,
    time::Deadlines,
};

const MAX_REQUESTS: usize = 1000;
/// All tabs share this, so that fifty busy ones do not grow the hub.
const MAX_BYTES_FOR_ALL_TABS: usize = 8 << 20;
const MAX_BYTES_FOR_ONE_TAB: usize = 6 << 20;
const MAX_MESSAGES: usize = 100;
const MAX_MESSAGE_CHARS: usize = 4000;
const MAX_EARLY_HEADERS: usize = 32;
const MAX_EARLY_MARKS: usize = MAX_REQUESTS;

static RECORDING_TABS: AtomicUsize = AtomicUsize::new(0);

#[derive(Default)]
pub(crate) struct NetworkLog {
    requests: BTreeMap<u64, Request>,
    numbers: HashMap<String, u64>,
    /// Raw headers that arrived before the request that they belong to.
    early_headers: VecDeque<cdp::ExtraInfo>,
    /// The same for requests that a mock changed before Chrome had reported them.
    early_marks: VecDeque<(String, Interference)>,
    bytes: usize,
    pub dropped: u64,
    /// When recording began, or the log was last cleared.
    pub since: Option<Timestamp>,
    /// When the debugger was last attached again, if it has been detached since then.
    pub resumed: Option<Timestamp>,
}

impl Drop for NetworkLog {
    fn drop(&mut self) {
        RECORDING_TABS.fetch_sub(usize::from(self.since.is_some()), Ordering::Relaxed);
    }
}

impl NetworkLog {
    pub fn start_recording(&mut self) {
        self.resumed = self.since.map(|_| Timestamp::now());
        if self.since.is_none() {
            self.since = Some(Timestamp::now());
            RECORDING_TABS.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// Keeps pending requests, because actions and waits need to see them end.
    pub fn clear(&mut self) {
        let ended: Vec<_> = self.iter().filter(|request| !request.is_pending()).map(|request| request.number).collect();
        ended.into_iter().for_each(|number| self.remove(number));
        (self.dropped, self.resumed) = (0, None);
        self.since = self.since.map(|_| Timestamp::now());
    }

    /// Redacts every request, so that an agent can read none of them.
    pub fn redact_all(&mut self) {
        let all: Vec<_> = self.iter().map(|request| request.devtools_id.clone()).collect();
        for id in all {
            self.update(&id, |request| {
                (request.redirects, request.messages, request.response_body) = Default::default();
                request.redact();
            });
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Request> {
        self.requests.values()
    }

    pub fn get(&self, devtools_id: &str) -> Option<&Request> {
        self.requests.get(self.numbers.get(devtools_id)?)
    }

    pub(crate) fn get_mut(&mut self, devtools_id: &str) -> Option<&mut Request> {
        self.requests.get_mut(self.numbers.get(devtools_id)?)
    }

    /// Removes the attribution of requests that have turned out to be a poller's.
    pub fn mark_background(&mut self, numbers: &[u64]) {
        for number in numbers {
            if let Some(request) = self.requests.get_mut(number) {
                (request.cause, request.background) = (None, true);
            }
        }
    }

    pub fn awaits_document(&self, frame: &str) -> bool {
        self.iter().any(|request| {
            request.is_document() && *request.frame == *frame && request.is_pending() && request.status().is_none()
        })
    }

    pub fn last_navigation(&self) -> Option<&Request> {
        self.iter().rev().find(|request| request.is_document())
    }

    /// Whether no request is in flight, and none has ended within the last `period`.
    pub fn is_idle(&self, period: Duration, deadlines: &mut Deadlines) -> bool {
        let mut counted = self.iter().filter(|request| request.blocks_network_idle());
        counted.all(|request| {
            !request.is_in_flight(deadlines)
                && !request.ended_at.is_some_and(|ended| deadlines.is_ahead(ended + period))
        })
    }

    pub fn byte_limit() -> usize {
        (MAX_BYTES_FOR_ALL_TABS / RECORDING_TABS.load(Ordering::Relaxed).max(1)).min(MAX_BYTES_FOR_ONE_TAB)
    }

    pub(crate) fn insert(&mut self, mut request: Request) {
        let (matching, others) =
            self.early_headers.drain(..).partition(|extra| extra.request_id == request.devtools_id);
        self.early_headers = others;
        matching.into_iter().for_each(|extra| add_raw_headers(&mut request, extra));
        request.interference =
            self.early_marks.iter().find(|(id, _)| *id == request.devtools_id).map(|(_, mark)| *mark);
        self.bytes += request.bytes();
        self.numbers.insert(request.devtools_id.clone(), request.number);
        self.requests.insert(request.number, request);
        self.trim();
    }

    pub(crate) fn update(&mut self, devtools_id: &str, change: impl FnOnce(&mut Request)) {
        let Some(request) = self.numbers.get(devtools_id).and_then(|number| self.requests.get_mut(number)) else {
            return;
        };
        self.bytes -= request.bytes();
        change(request);
        self.bytes += request.bytes();
        self.trim();
    }

    fn remove(&mut self, number: u64) {
        if let Some(request) = self.requests.remove(&number) {
            self.numbers.remove(&request.devtools_id);
            self.bytes -= request.bytes();
        }
    }

    /// Drops old requests until the log is within its bounds. Those that no action caused go first, so that a poller
    /// cannot push out an action's requests.
    fn trim(&mut self) {
        while self.requests.len() > MAX_REQUESTS || self.bytes > Self::byte_limit() {
            let older_half = || self.iter().take(self.requests.len().div_ceil(2));
            let unattributed = older_half().find(|request| request.cause.is_none() && !request.is_pending());
            let Some(number) = unattributed.or_else(|| older_half().next()).map(|request| request.number) else {
                return;
            };
            self.remove(number);
            self.dropped += 1;
        }
    }

    pub fn add_extra_info(&mut self, extra: cdp::ExtraInfo) {
        if self.numbers.contains_key(&extra.request_id) {
            return self.update(&extra.request_id.clone(), |request| add_raw_headers(request, extra));
        }
        if self.early_headers.len() == MAX_EARLY_HEADERS {
            self.early_headers.pop_front();
        }
        self.early_headers.push_back(extra);
    }

    pub fn mark_interference(&mut self, devtools_id: &str, interference: Interference) {
        if let Some(request) = self.get_mut(devtools_id) {
            // A mocked redirect stays marked as such, even if the request that it leads to is only delayed.
            request.interference = request.interference.filter(|it| *it == Interference::Mocked).or(Some(interference));
            return;
        }
        self.early_marks.truncate(MAX_EARLY_MARKS - 1);
        self.early_marks.push_front((devtools_id.to_owned(), interference));
    }

    pub fn on_response(&mut self, received: cdp::ResponseReceived) {
        self.update(&received.request_id, |request| {
            request.exchange.response = Some(received.response);
            request.expect_more_body(0, Instant::now());
            if request.is_redacted {
                request.exchange.keep_only_origin();
            }
        });
    }

    pub fn on_finished(&mut self, session: &Session, finished: &cdp::LoadingFinished) {
        // Chrome loads its error page under the id of the request that failed, and reports that page's end too.
        if self.get(&finished.request_id).is_some_and(|request| request.is_document() && request.failure().is_some()) {
            return;
        }
        self.end(&finished.request_id, finished.timestamp, Outcome::Finished);
        self.update(&finished.request_id, |request| {
            request.transferred_bytes = finished.encoded_data_length as u64;
            // A cross-site frame's document is requested in the parent's session, but finishes in the frame's own.
            request.session = session.clone();
        });
    }

    pub fn on_failed(&mut self, failed: &cdp::LoadingFailed) -> Option<&Request> {
        self.end(&failed.request_id, failed.timestamp, Outcome::Failed(failed.error_text.clone()));
        self.get(&failed.request_id)
    }

    fn end(&mut self, devtools_id: &str, timestamp: f64, outcome: Outcome) {
        self.update(devtools_id, |request| {
            request.outcome = outcome;
            request.ended_at = Some(Instant::now());
            let milliseconds = (timestamp - request.exchange.started_monotonic) * 1000.0;
            request.exchange.milliseconds = milliseconds.is_finite().then_some(milliseconds.max(0.0));
        });
    }

    /// Marks the matching pending requests as abandoned. Chrome sends no more events for a request once its document
    /// has gone.
    pub fn abandon(&mut self, matches: impl Fn(&Request) -> bool) {
        for request in self.requests.values_mut().filter(|request| request.is_pending() && matches(request)) {
            request.outcome = Outcome::Abandoned;
        }
    }

    pub(crate) fn add_message(&mut self, devtools_id: &str, sent: bool, text: &str) {
        self.update(devtools_id, |request| {
            if request.is_redacted {
                return;
            }
            if request.messages.len() == MAX_MESSAGES {
                request.messages.pop_front();
                request.dropped_messages += 1;
            }
            request.messages.push_back(Message {
                sent,
                time: Timestamp::now(),
                text: shortened(text, MAX_MESSAGE_CHARS),
            });
        });
    }
}

/// Only a response's extra info has a status code, which tells it from a request's.
fn add_raw_headers(request: &mut Request, extra: cdp::ExtraInfo) {
    if request.has_redacted_part {
        return;
    }
    if extra.status_code.is_some() { &mut request.raw_response_headers } else { &mut request.raw_request_headers }
        .push(extra.headers);
}
