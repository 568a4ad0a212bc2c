//! Recording requests from DevTools events, within bounds.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::atomic::{AtomicU64, AtomicUsize, Ordering},
    time::Duration,
};

use jiff::Timestamp;
use tokio::time::Instant;
use url::Url;

use super::{Body, Exchange, Message, Outcome, Request};
use crate::{
    cdp::{Session, network as cdp, page::FrameId},
    settle::{Signature, is_heartbeat},
    tab::{Alarm, Live},
    text::{origin_of, shortened},
};

const MAX_REQUESTS: usize = 1000;
/// All tabs share this, so that fifty busy ones do not grow the hub.
const BYTES_FOR_ALL_TABS: usize = 8 << 20;
const MAX_BYTES_FOR_ONE_TAB: usize = 6 << 20;
const MAX_URL_CHARS: usize = 8000;
const MAX_MESSAGES: usize = 100;
const MAX_MESSAGE_CHARS: usize = 4000;
const MAX_EARLY_HEADERS: usize = 32;
const WORKER_SCRIPT_TIMEOUT: Duration = Duration::from_millis(300);

static RECORDING_TABS: AtomicUsize = AtomicUsize::new(0);

#[derive(Default)]
pub(crate) struct NetworkLog {
    requests: BTreeMap<u64, Request>,
    numbers: HashMap<String, u64>,
    /// Wire headers can come before the request that they belong to.
    early_headers: VecDeque<cdp::ExtraInfo>,
    bytes: usize,
    pub dropped: u64,
    pub since: Option<Timestamp>,
    pub resumed: Option<Timestamp>,
}

impl Drop for NetworkLog {
    fn drop(&mut self) {
        RECORDING_TABS.fetch_sub(usize::from(self.since.is_some()), Ordering::Relaxed);
    }
}

impl Live {
    pub(crate) fn request_sent(&mut self, session: &Session, sent: cdp::RequestWillBeSent) {
        let Some(url) = Url::parse(&sent.request.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
        else {
            return;
        };
        let exchange = Exchange {
            method: sent.request.method,
            url: shortened(&sent.request.url, MAX_URL_CHARS),
            started: Timestamp::from_microsecond((sent.wall_time * 1e6) as i64).unwrap_or_default(),
            milliseconds: None,
            headers: sent.request.headers,
            response: None,
            started_tick: sent.timestamp,
        };
        if let Some(redirect) = sent.redirect_response {
            let Some(known) = self.network.get(&sent.request_id) else { return };
            let site = if known.is_document() { Some(url) } else { known.site.clone() };
            let is_open = self.watching.permits_request(site.as_ref(), &exchange.url)
                && (known.is_document() || !known.is_unrecorded);
            self.network.change(&sent.request_id, |request| {
                let mut earlier = std::mem::replace(&mut request.exchange, exchange);
                earlier.milliseconds = Some((sent.timestamp - earlier.started_tick) * 1000.0);
                earlier.response = Some(redirect);
                if request.is_unrecorded {
                    earlier.keep_only_origin();
                    // The next exchange names the page that it came from.
                    request.exchange.headers.clear();
                }
                request.redirects.push(earlier);
                (request.site, request.is_unrecorded) = (site, false);
                if !is_open {
                    leave_unrecorded(request);
                }
            });
            return;
        }
        if sent.r#type == "Document" && self.frames.get(&sent.frame_id).is_some_and(|frame| frame.parent.is_none()) {
            self.watching.navigation.has_user_gesture = sent.has_user_gesture;
        }
        let mut request = new_request(sent.request_id, session, sent.r#type, exchange);
        request.site = match request.is_document() {
            true => Some(url),
            false if self.frames.is_worker(session) => self.frames.site_in(session, None),
            false => self.frames.site_of(&sent.frame_id),
        };
        // A worker's own script has no loader. A shared worker's ends in a session that we do not have.
        if sent.loader_id.is_empty() && request.kind == "Script" && !self.frames.is_worker(session) {
            request.unread_from = Some(Instant::now() + WORKER_SCRIPT_TIMEOUT);
        }
        request.frame = sent.frame_id;
        request.loader_id = sent.loader_id;
        request.has_sent_body = sent.request.has_post_data;
        request.sent_body = sent.request.post_data.as_deref().map(|text| Body::Text(text.into()));
        self.record(request, &sent.initiator, sent.request.post_data.as_deref());
    }

    pub(crate) fn socket_created(&mut self, session: &Session, socket: cdp::WebSocketCreated) {
        let exchange = Exchange {
            method: "GET".to_owned(),
            url: shortened(&socket.url, MAX_URL_CHARS),
            started: Timestamp::now(),
            milliseconds: None,
            headers: Default::default(),
            response: None,
            started_tick: f64::NAN,
        };
        let mut request = new_request(socket.request_id, session, "WebSocket".to_owned(), exchange);
        request.site = self.frames.site_in(session, None);
        self.record(request, &socket.initiator, None);
    }

    pub(crate) fn server_event(&mut self, session: &Session, event: cdp::EventSourceMessage) {
        let text = format!("{}: {}", event.event_name, event.data);
        if self.is_in_action(session) {
            self.causes.message_received(Signature::of_text(&text));
        }
        self.log_message(&event.request_id, false, &text);
    }

    /// Chrome also reports the frames of a socket that was opened before we listened, which is in no log.
    pub(crate) fn socket_frame(&mut self, session: &Session, frame: cdp::WebSocketFrameEvent, sent: bool) {
        const TEXT: u8 = 1;
        let payload = frame.response.payload_data;
        let (signature, text) = match frame.response.opcode {
            TEXT => (Signature::of_text(&payload), payload),
            _ => {
                let bytes = payload.trim_end_matches('=').len() * 3 / 4;
                (Signature::of_binary(&payload), format!("(binary, {bytes} bytes)"))
            }
        };
        match sent {
            _ if !self.is_in_action(session) || is_heartbeat(&text) => {}
            true => self.causes.message_sent(signature),
            false => self.causes.message_received(signature),
        }
        self.log_message(&frame.request_id, sent, &text);
    }

    /// A connection can outlast its site's grant.
    fn log_message(&mut self, devtools_id: &str, sent: bool, text: &str) {
        if self.network.get(devtools_id).is_some_and(|request| self.watching.permits(request.site.as_ref())) {
            self.network.message(devtools_id, sent, text);
        }
    }

    pub(crate) fn data_received(&mut self, data: &cdp::DataReceived) {
        let Some(request) = self.network.get_mut(&data.request_id) else { return };
        request.expect_more_body(data.data_length);
        if request.is_long_poll() {
            self.causes.message_received(Signature::loose("", &request.exchange.url, None));
        }
    }

    /// Whether the session is the top document's, a worker's, or that of a frame in which the action is followed.
    fn is_in_action(&self, session: &Session) -> bool {
        let is_of_session = |frame: &FrameId| self.frames.get(frame).is_some_and(|frame| frame.session == *session);
        session.is_none() || self.frames.is_worker(session) || self.causes.followed_frames().any(is_of_session)
    }

    fn record(&mut self, mut request: Request, initiator: &cdp::Initiator, body: Option<&str>) {
        let is_in_subframe = self.frames.get(&request.frame).is_some_and(|frame| frame.parent.is_some())
            && !self.frames.is_worker(&request.session);
        let verdict = self.causes.judge_request(&request, initiator.stack.as_ref(), body, is_in_subframe);
        if !self.watching.permits_request(request.site.as_ref(), &request.exchange.url) {
            leave_unrecorded(&mut request);
        } else if request.is_document() && !self.watching.permits(self.frames.site_of(&request.frame).as_ref()) {
            // Its body and its referrer come from the closed page that is being left.
            request.exchange.headers.clear();
            (request.has_unrecorded_part, request.has_sent_body, request.sent_body) = (true, false, None);
        }
        request.cause = verdict.cause;
        request.background = verdict.background;
        for number in verdict.recurring {
            if let Some(earlier) = self.network.requests.get_mut(&number) {
                earlier.cause = None;
                earlier.background = true;
            }
        }
        self.network.insert(request);
    }
}

fn leave_unrecorded(request: &mut Request) {
    (request.is_unrecorded, request.has_unrecorded_part) = (true, true);
    request.exchange.keep_only_origin();
    request.site = request.site.as_ref().and_then(|site| Url::parse(&origin_of(site.as_str())).ok());
    (request.wire_sent, request.wire_received) = Default::default();
    if request.redirects.is_empty() {
        (request.has_sent_body, request.sent_body) = (false, None);
    }
}

fn new_request(devtools_id: String, session: &Session, kind: String, exchange: Exchange) -> Request {
    static LAST_NUMBER: AtomicU64 = AtomicU64::new(0);
    Request {
        number: LAST_NUMBER.fetch_add(1, Ordering::Relaxed) + 1,
        kind,
        redirects: Vec::new(),
        exchange,
        outcome: Outcome::Pending,
        transferred_bytes: 0,
        messages: VecDeque::new(),
        dropped_messages: 0,
        cause: None,
        site: None,
        has_sent_body: false,
        sent_body: None,
        received_body: None,
        wire_sent: Vec::new(),
        wire_received: Vec::new(),
        devtools_id,
        session: session.clone(),
        frame: Default::default(),
        loader_id: String::new(),
        seen_at: Instant::now(),
        ended_at: None,
        body_bytes: 0,
        unread_from: None,
        is_unrecorded: false,
        has_unrecorded_part: false,
        background: false,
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

    /// Requests under way stay, since actions and waits depend on seeing them end.
    pub fn clear(&mut self) {
        let over: Vec<_> = self.iter().filter(|request| !request.is_pending()).map(|request| request.number).collect();
        over.into_iter().for_each(|number| self.remove(number));
        (self.dropped, self.resumed) = (0, None);
        self.since = self.since.map(|_| Timestamp::now());
    }

    /// Leaves nothing of any request that an agent could read.
    pub fn drop_all(&mut self) {
        let all: Vec<_> = self.iter().map(|request| request.devtools_id.clone()).collect();
        for id in all {
            self.change(&id, |request| {
                (request.redirects, request.messages, request.received_body) = Default::default();
                leave_unrecorded(request);
            });
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Request> {
        self.requests.values()
    }

    pub fn get(&self, devtools_id: &str) -> Option<&Request> {
        self.requests.get(self.numbers.get(devtools_id)?)
    }

    fn get_mut(&mut self, devtools_id: &str) -> Option<&mut Request> {
        self.requests.get_mut(self.numbers.get(devtools_id)?)
    }

    pub fn awaits_document(&self, frame: &str) -> bool {
        self.iter().any(|request| {
            request.is_document() && *request.frame == *frame && request.is_pending() && request.status().is_none()
        })
    }

    pub fn last_navigation(&self) -> Option<&Request> {
        self.iter().rev().find(|request| request.is_document())
    }

    /// Whether nothing has begun, ended or been under way for `quiet`. Streams and pollers never stop, so they do not count.
    pub fn is_idle(&self, quiet: Duration, alarm: &mut Alarm) -> bool {
        let mut counted = self.iter().filter(|request| !request.is_stream() && !request.background);
        counted.all(|request| {
            !request.is_under_way(alarm) && !request.ended_at.is_some_and(|ended| alarm.before(ended + quiet))
        })
    }

    pub fn byte_limit() -> usize {
        (BYTES_FOR_ALL_TABS / RECORDING_TABS.load(Ordering::Relaxed).max(1)).min(MAX_BYTES_FOR_ONE_TAB)
    }

    fn insert(&mut self, mut request: Request) {
        let (own, others) = self.early_headers.drain(..).partition(|extra| extra.request_id == request.devtools_id);
        self.early_headers = others;
        own.into_iter().for_each(|extra| add_wire_headers(&mut request, extra));
        self.bytes += request.bytes();
        self.numbers.insert(request.devtools_id.clone(), request.number);
        self.requests.insert(request.number, request);
        self.trim();
    }

    pub(super) fn change(&mut self, devtools_id: &str, change: impl FnOnce(&mut Request)) {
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

    /// What no action caused goes first, so that a poller cannot push an action's requests out.
    fn trim(&mut self) {
        while self.requests.len() > MAX_REQUESTS || self.bytes > Self::byte_limit() {
            let older_half = || self.iter().take(self.requests.len().div_ceil(2));
            let spare = older_half().find(|request| request.cause.is_none() && !request.is_pending());
            let Some(number) = spare.or_else(|| older_half().next()).map(|request| request.number) else { return };
            self.remove(number);
            self.dropped += 1;
        }
    }

    pub fn wire_headers(&mut self, extra: cdp::ExtraInfo) {
        if self.numbers.contains_key(&extra.request_id) {
            return self.change(&extra.request_id.clone(), |request| add_wire_headers(request, extra));
        }
        if self.early_headers.len() == MAX_EARLY_HEADERS {
            self.early_headers.pop_front();
        }
        self.early_headers.push_back(extra);
    }

    pub fn responded(&mut self, received: cdp::ResponseReceived) {
        self.change(&received.request_id, |request| {
            request.exchange.response = Some(received.response);
            request.expect_more_body(0);
            if request.is_unrecorded {
                request.exchange.keep_only_origin();
            }
        });
    }

    pub fn finished(&mut self, session: &Session, finished: &cdp::LoadingFinished) {
        self.end(&finished.request_id, finished.timestamp, Outcome::Finished);
        self.change(&finished.request_id, |request| {
            request.transferred_bytes = finished.encoded_data_length as u64;
            // A cross-site frame's document is asked for in the parent's session and arrives in its own.
            request.session = session.clone();
        });
    }

    pub fn failed(&mut self, failed: &cdp::LoadingFailed) -> Option<&Request> {
        self.end(&failed.request_id, failed.timestamp, Outcome::Failed(failed.error_text.clone()));
        self.get(&failed.request_id)
    }

    fn end(&mut self, devtools_id: &str, tick: f64, outcome: Outcome) {
        self.change(devtools_id, |request| {
            request.outcome = outcome;
            request.ended_at = Some(Instant::now());
            let milliseconds = (tick - request.exchange.started_tick) * 1000.0;
            request.exchange.milliseconds = milliseconds.is_finite().then_some(milliseconds.max(0.0));
        });
    }

    /// Chrome says no more of requests whose document has gone.
    pub fn abandon(&mut self, matches: impl Fn(&Request) -> bool) {
        for request in self.requests.values_mut().filter(|request| request.is_pending() && matches(request)) {
            request.outcome = Outcome::Abandoned;
        }
    }

    fn message(&mut self, devtools_id: &str, sent: bool, text: &str) {
        self.change(devtools_id, |request| {
            if request.is_unrecorded {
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

/// Only a response's extra info has a status.
fn add_wire_headers(request: &mut Request, extra: cdp::ExtraInfo) {
    if request.has_unrecorded_part {
        return;
    }
    if extra.status_code.is_some() { &mut request.wire_received } else { &mut request.wire_sent }.push(extra.headers);
}
