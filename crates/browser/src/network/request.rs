//! One recorded request, with its redirects, headers and messages.

use std::{
    collections::VecDeque,
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use jiff::Timestamp;
use tokio::time::Instant;
use url::Url;

use super::{body::Body, interceptor::Interference};
use crate::{
    cdp::{
        Session,
        network::{Headers, Response, ResponseBody},
        page::FrameId,
    },
    text::origin_of,
    time::Deadlines,
};

/// How long after its whole body has arrived a `no-store` response counts as ended. See `expect_more_body`.
const COMPLETE_BODY_TIMEOUT: Duration = Duration::from_millis(30);
/// An API call that no action made, and that has been open for this long, is taken for a long poll.
const LONG_POLL_AGE: Duration = Duration::from_secs(1);
/// A response body of at most this size is taken for an acknowledgement, with no result in it.
const MAX_ACKNOWLEDGEMENT_BYTES: u64 = 64;
/// How long a `no-store` response of unknown or unreached length may stall before it counts as ended.
const STALLED_BODY_TIMEOUT: Duration = Duration::from_secs(1);
const PHASES: [&str; 7] = ["blocked", "dns", "connect", "ssl", "send", "wait", "receive"];

/// The action that caused a request.
#[derive(Debug, Clone)]
pub struct Attribution {
    pub op: Arc<str>,
    /// The request could not be traced to the action. It was attributed because it is unlike the page's background
    /// traffic.
    pub inferred: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Pending,
    Finished,
    Failed(String),
    /// Its document or the DevTools session ended before it did.
    Abandoned,
}

/// One HTTP request and its response. A `Request` has an additional exchange for each redirect.
#[derive(Debug, Clone, Default)]
pub struct Exchange {
    pub method: String,
    pub url: String,
    pub started: Timestamp,
    pub milliseconds: Option<f64>,
    pub headers: Headers,
    pub response: Option<Response>,
    /// Seconds on Chrome's monotonic clock.
    pub(crate) started_monotonic: f64,
}

impl Exchange {
    pub(crate) fn keep_only_origin(&mut self) {
        self.url = origin_of(&self.url);
        self.headers.clear();
        self.response.iter_mut().for_each(|response| response.headers.clear());
    }

    /// Milliseconds by phase, named as in HAR. A phase that did not happen is -1, except for the last three, which HAR
    /// requires.
    pub fn phases(&self) -> [(&'static str, f64); 7] {
        let named = |times: [f64; 7]| std::array::from_fn(|index| (PHASES[index], times[index]));
        let total = self.milliseconds.unwrap_or_default();
        let Some(timing) = self.response.as_ref().and_then(|response| response.timing.as_ref()) else {
            return named([-1.0, -1.0, -1.0, -1.0, 0.0, total, 0.0]);
        };
        let span = |start: f64, end: f64| if start < 0.0 { -1.0 } else { (end - start).max(0.0) };
        let queued = ((timing.request_time - self.started_monotonic) * 1000.0).max(0.0);
        let first_step =
            [timing.dns_start, timing.connect_start, timing.send_start].into_iter().find(|start| *start >= 0.0);
        named([
            queued + first_step.unwrap_or_default(),
            span(timing.dns_start, timing.dns_end),
            span(timing.connect_start, timing.connect_end),
            span(timing.ssl_start, timing.ssl_end),
            span(timing.send_start, timing.send_end).max(0.0),
            span(timing.send_end, timing.receive_headers_end).max(0.0),
            (total - queued - timing.receive_headers_end).max(0.0),
        ])
    }
}

/// A WebSocket frame or a server-sent event.
#[derive(Debug, Clone)]
pub struct Message {
    pub sent: bool,
    pub time: Timestamp,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub number: u64,
    /// Chrome's resource type: `Document`, `Fetch`, `XHR`, `Script`, `WebSocket` and so on.
    pub kind: String,
    pub redirects: Vec<Exchange>,
    pub exchange: Exchange,
    pub outcome: Outcome,
    pub transferred_bytes: u64,
    pub messages: VecDeque<Message>,
    pub dropped_messages: u64,
    pub cause: Option<Attribution>,
    pub interference: Option<Interference>,
    /// The site of the document that made it; for a navigation, the site that it leads to.
    pub site: Option<Url>,
    pub(crate) has_request_body: bool,
    pub(crate) request_body: Option<Body>,
    pub(crate) response_body: Option<Body>,
    /// The headers that were actually sent, including cookies, for each exchange in order.
    pub(crate) raw_request_headers: Vec<Headers>,
    pub(crate) raw_response_headers: Vec<Headers>,
    pub(crate) devtools_id: String,
    pub(crate) session: Session,
    pub(crate) frame: FrameId,
    pub(crate) loader_id: String,
    pub(crate) seen_at: Instant,
    pub(crate) ended_at: Option<Instant>,
    pub(crate) body_bytes: u64,
    /// When to stop waiting for a request whose end Chrome may never report. More data moves this time forward.
    pub(crate) body_ignored_at: Option<Instant>,
    /// No agent in the tab could read its site at the time. Only its origin and progress are kept, so that it can be
    /// awaited.
    pub(crate) is_redacted: bool,
    /// One of its exchanges is redacted. Raw headers do not say which exchange they belong to, so none are kept.
    pub(crate) has_redacted_part: bool,
    /// The page makes this kind of request repeatedly by itself, so nothing waits for it.
    pub(crate) background: bool,
}

impl Request {
    pub(crate) fn new(devtools_id: String, session: &Session, kind: String, exchange: Exchange, now: Instant) -> Self {
        static LAST_NUMBER: AtomicU64 = AtomicU64::new(0);
        Self {
            number: LAST_NUMBER.fetch_add(1, Ordering::Relaxed) + 1,
            kind,
            redirects: Vec::new(),
            exchange,
            outcome: Outcome::Pending,
            transferred_bytes: 0,
            messages: VecDeque::new(),
            dropped_messages: 0,
            cause: None,
            interference: None,
            site: None,
            has_request_body: false,
            request_body: None,
            response_body: None,
            raw_request_headers: Vec::new(),
            raw_response_headers: Vec::new(),
            devtools_id,
            session: session.clone(),
            frame: Default::default(),
            loader_id: String::new(),
            seen_at: now,
            ended_at: None,
            body_bytes: 0,
            body_ignored_at: None,
            is_redacted: false,
            has_redacted_part: false,
            background: false,
        }
    }

    /// Keeps only the origin and the progress of a request that no agent may read.
    pub(crate) fn redact(&mut self) {
        (self.is_redacted, self.has_redacted_part) = (true, true);
        self.exchange.keep_only_origin();
        self.site = self.site.as_ref().and_then(|site| Url::parse(&origin_of(site.as_str())).ok());
        (self.raw_request_headers, self.raw_response_headers) = Default::default();
        if self.redirects.is_empty() {
            (self.has_request_body, self.request_body) = (false, None);
        }
    }

    pub fn id(&self) -> String {
        format!("req_{}", self.number)
    }

    pub fn status(&self) -> Option<u16> {
        self.exchange.response.as_ref().map(|response| response.status)
    }

    pub fn failure(&self) -> Option<&str> {
        match &self.outcome {
            // Chrome also reports a response as aborted when the page does not read its body.
            Outcome::Failed(reason) if self.status().is_none() || reason != "net::ERR_ABORTED" => Some(reason),
            _ => None,
        }
    }

    pub fn is_document(&self) -> bool {
        self.kind == "Document"
    }

    pub fn is_api_call(&self) -> bool {
        matches!(self.kind.as_str(), "Fetch" | "XHR")
    }

    pub fn is_document_or_api_call(&self) -> bool {
        self.is_document() || self.is_api_call()
    }

    /// A page that has loaded often still has to fetch its data, or the code that renders it.
    pub(crate) fn is_data_or_script(&self) -> bool {
        self.is_api_call() || self.kind == "Script"
    }

    pub(crate) fn blocks_startup(&self) -> bool {
        self.is_data_or_script() && !self.background
    }

    /// Streams and pollers never stop, so they do not count.
    pub(crate) fn blocks_network_idle(&self) -> bool {
        !self.is_stream() && !self.background
    }

    /// Sockets and event streams stay open for as long as the page does.
    pub fn is_stream(&self) -> bool {
        matches!(self.kind.as_str(), "WebSocket" | "EventSource" | "Media")
    }

    pub fn is_pending(&self) -> bool {
        self.outcome == Outcome::Pending
    }

    pub(crate) fn is_long_poll(&self, now: Instant) -> bool {
        self.is_api_call() && self.is_pending() && self.cause.is_none() && now - self.seen_at > LONG_POLL_AGE
    }

    /// When the response ended, if it only acknowledged the request. The result may then be pushed later.
    pub(crate) fn acknowledged_at(&self) -> Option<Instant> {
        let is_acknowledgement = match self.status()? {
            202 => true,
            200..300 => self.body_bytes <= MAX_ACKNOWLEDGEMENT_BYTES,
            _ => false,
        };
        self.ended_at.or(self.body_ignored_at).filter(|_| is_acknowledgement && self.is_api_call())
    }

    /// Counts received body bytes, and renews `body_ignored_at`. Chrome reports the end of a `no-store` response only
    /// once the page reads it, which the page may never do.
    pub(crate) fn expect_more_body(&mut self, just_received: u64, now: Instant) {
        self.body_bytes += just_received;
        let has = |name, word| self.response_header(name).is_some_and(|value| value.contains(word));
        if self.is_api_call() && has("cache-control", "no-store") && !has("content-type", "stream") {
            let length = self.response_header("content-length").and_then(|length| length.parse().ok());
            let is_whole = length.is_some_and(|length: u64| self.body_bytes >= length);
            self.body_ignored_at = Some(now + if is_whole { COMPLETE_BODY_TIMEOUT } else { STALLED_BODY_TIMEOUT });
        }
    }

    /// Whether the page may still be waiting for it.
    pub(crate) fn is_in_flight(&self, deadlines: &mut Deadlines) -> bool {
        self.is_pending() && self.body_ignored_at.is_none_or(|deadline| deadlines.is_ahead(deadline))
    }

    pub(crate) fn response_header(&self, name: &str) -> Option<&str> {
        let mut headers = self.exchange.response.as_ref()?.headers.iter();
        headers.find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Every exchange in order, with its raw headers where Chrome reported them.
    pub fn exchanges(&self) -> Vec<Exchange> {
        let mut exchanges: Vec<_> = self.redirects.iter().chain([&self.exchange]).cloned().collect();
        // A cached or internal redirect has no raw headers, and the rest can then not be matched to their exchanges.
        if self.raw_request_headers.len() == exchanges.len() {
            for (exchange, sent) in exchanges.iter_mut().zip(&self.raw_request_headers) {
                exchange.headers = sent.clone();
            }
        }
        if self.raw_response_headers.len() == exchanges.len() {
            for (exchange, received) in exchanges.iter_mut().zip(&self.raw_response_headers) {
                if let Some(response) = &mut exchange.response {
                    response.headers = received.clone();
                }
            }
        }
        exchanges
    }

    /// Roughly how much memory this entry takes.
    pub(crate) fn bytes(&self) -> usize {
        let of_headers =
            |headers: &Headers| headers.iter().map(|(name, value)| name.len() + value.len() + 80).sum::<usize>();
        let of_exchange = |exchange: &Exchange| {
            let received = exchange.response.as_ref().map_or(0, |response| of_headers(&response.headers));
            exchange.url.len() + of_headers(&exchange.headers) + received
        };
        size_of::<Self>()
            + self.redirects.iter().chain([&self.exchange]).map(of_exchange).sum::<usize>()
            + self.raw_request_headers.iter().chain(&self.raw_response_headers).map(of_headers).sum::<usize>()
            + self.request_body.iter().chain(&self.response_body).map(Body::size).sum::<usize>()
            + self.messages.iter().map(|message| message.text.len() + size_of::<Message>()).sum::<usize>()
    }

    /// The status, or what happened instead, and whether a mock had a hand in it.
    pub fn result(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            match (&self.outcome, self.status()) {
                (Outcome::Failed(reason), None) => write!(f, "failed ({reason})"),
                (Outcome::Pending, None) => f.write_str("pending"),
                (Outcome::Pending, Some(status)) if self.body_ignored_at.is_none() => write!(f, "{status} (open)"),
                (_, Some(status)) => write!(f, "{status}"),
                (_, None) => f.write_str("unanswered"),
            }?;
            self.interference.map_or(Ok(()), |interference| write!(f, " ({interference})"))
        })
    }

    /// Chrome gives an empty body for one that it did not see, as when the page read it into a `Blob`.
    pub(crate) fn body_from(&self, reply: ResponseBody) -> Option<Body> {
        let was_captured = !reply.body.is_empty() || self.response_header("content-length") == Some("0");
        was_captured.then(|| Body::from_devtools(reply.body, reply.base64_encoded))
    }
}
