use std::{collections::VecDeque, fmt, sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::time::Instant;
use url::Url;

use super::Body;
use crate::cdp::{
    Session,
    network::{Headers, Response},
    page::FrameId,
};
use crate::{tab::Alarm, text::origin_of};

const WHOLE_BODY_PATIENCE: Duration = Duration::from_millis(30);
/// A request that has been open for this long, and that no action made, is how the server pushes its news.
const LONG_POLL_AGE: Duration = Duration::from_secs(1);
/// An answer of no more than this only acknowledges the request.
const MAX_ACKNOWLEDGEMENT_BYTES: u64 = 64;
const SILENT_BODY_PATIENCE: Duration = Duration::from_secs(1);

/// The action that caused a request.
#[derive(Debug, Clone)]
pub struct Attribution {
    pub op: Arc<str>,
    /// No chain of tasks leads back to the action: the request was only new, and unlike the page's background traffic.
    pub inferred: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Pending,
    Finished,
    Failed(String),
    /// Its document or our session ended first.
    Abandoned,
}

/// One trip to a server. A request has one more for each redirect.
#[derive(Debug, Clone)]
pub struct Exchange {
    pub method: String,
    pub url: String,
    pub started: Timestamp,
    pub milliseconds: Option<f64>,
    pub headers: Headers,
    pub response: Option<Response>,
    /// Seconds on Chrome's monotonic clock.
    pub(super) started_tick: f64,
}

impl Exchange {
    pub(super) fn keep_only_origin(&mut self) {
        self.url = origin_of(&self.url);
        self.headers.clear();
        self.response.iter_mut().for_each(|response| response.headers.clear());
    }

    /// Milliseconds by phase, named as in HAR. A phase that did not happen has -1, except the last three.
    pub fn phases(&self) -> [(&'static str, f64); 7] {
        let total = self.milliseconds.unwrap_or_default();
        let Some(timing) = self.response.as_ref().and_then(|response| response.timing.as_ref()) else {
            return [
                ("blocked", -1.0),
                ("dns", -1.0),
                ("connect", -1.0),
                ("ssl", -1.0),
                ("send", 0.0),
                ("wait", total),
                ("receive", 0.0),
            ];
        };
        let span = |start: f64, end: f64| if start < 0.0 { -1.0 } else { (end - start).max(0.0) };
        let queued = ((timing.request_time - self.started_tick) * 1000.0).max(0.0);
        let first_step =
            [timing.dns_start, timing.connect_start, timing.send_start].into_iter().find(|start| *start >= 0.0);
        [
            ("blocked", queued + first_step.unwrap_or_default()),
            ("dns", span(timing.dns_start, timing.dns_end)),
            ("connect", span(timing.connect_start, timing.connect_end)),
            ("ssl", span(timing.ssl_start, timing.ssl_end)),
            ("send", span(timing.send_start, timing.send_end).max(0.0)),
            ("wait", span(timing.send_end, timing.receive_headers_end).max(0.0)),
            ("receive", (total - queued - timing.receive_headers_end).max(0.0)),
        ]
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
    /// The site of the document that made it; for a navigation, the site that it leads to.
    pub site: Option<Url>,
    pub(super) has_sent_body: bool,
    pub(super) sent_body: Option<Body>,
    pub(super) received_body: Option<Body>,
    /// The headers as they crossed the wire, cookies included, for each exchange in turn.
    pub(super) wire_sent: Vec<Headers>,
    pub(super) wire_received: Vec<Headers>,
    pub(super) devtools_id: String,
    pub(crate) session: Session,
    pub(crate) frame: FrameId,
    pub(crate) loader_id: String,
    pub(crate) seen_at: Instant,
    pub(crate) ended_at: Option<Instant>,
    pub(super) body_bytes: u64,
    /// If nothing more has come by then, the page is taken not to want the body.
    pub(super) unread_from: Option<Instant>,
    /// No agent in the tab could read its site at the time. Its origin and progress are kept, for waiting on it.
    pub(super) is_unrecorded: bool,
    /// One of its exchanges is unrecorded. Wire headers do not say which exchange they belong to, so none are kept.
    pub(super) has_unrecorded_part: bool,
    /// It recurs, or was there anyway, so nothing waits for it.
    pub(crate) background: bool,
}

impl Request {
    pub fn id(&self) -> String {
        format!("req_{}", self.number)
    }

    pub fn status(&self) -> Option<u16> {
        self.exchange.response.as_ref().map(|response| response.status)
    }

    pub fn failure(&self) -> Option<&str> {
        match &self.outcome {
            // Chrome also reports an answer as aborted when the page does not read its body.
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

    /// Sockets and event streams stay open for as long as the page does.
    pub fn is_stream(&self) -> bool {
        matches!(self.kind.as_str(), "WebSocket" | "EventSource" | "Media")
    }

    pub fn is_pending(&self) -> bool {
        self.outcome == Outcome::Pending
    }

    pub(crate) fn is_long_poll(&self) -> bool {
        self.is_api_call() && self.is_pending() && self.cause.is_none() && self.seen_at.elapsed() > LONG_POLL_AGE
    }

    /// When the server said that it has the request, if its answer holds no result.
    pub(crate) fn acknowledged_at(&self) -> Option<Instant> {
        let is_bare = match self.status()? {
            202 => true,
            200..300 => self.body_bytes <= MAX_ACKNOWLEDGEMENT_BYTES,
            _ => false,
        };
        self.ended_at.or(self.unread_from).filter(|_| is_bare && self.is_api_call())
    }

    /// Chrome says that a `no-store` answer has ended only once the page reads it, which the page may never do.
    pub(super) fn expect_more_body(&mut self, just_received: u64) {
        self.body_bytes += just_received;
        let has = |name, word| self.response_header(name).is_some_and(|value| value.contains(word));
        if self.is_api_call() && has("cache-control", "no-store") && !has("content-type", "stream") {
            let length = self.response_header("content-length").and_then(|length| length.parse().ok());
            let is_whole = length.is_some_and(|length: u64| self.body_bytes >= length);
            self.unread_from = Some(Instant::now() + if is_whole { WHOLE_BODY_PATIENCE } else { SILENT_BODY_PATIENCE });
        }
    }

    /// Whether the page may still be waiting for it.
    pub(crate) fn is_under_way(&self, alarm: &mut Alarm) -> bool {
        self.is_pending() && self.unread_from.is_none_or(|moment| alarm.before(moment))
    }

    pub(super) fn response_header(&self, name: &str) -> Option<&str> {
        let mut headers = self.exchange.response.as_ref()?.headers.iter();
        headers.find(|(other, _)| other.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Every exchange in order, with the headers that really crossed the wire where Chrome told them.
    pub fn exchanges(&self) -> Vec<Exchange> {
        let mut exchanges: Vec<_> = self.redirects.iter().chain([&self.exchange]).cloned().collect();
        // A cached or internal redirect has no wire headers, and then we cannot tell whose the others are.
        if self.wire_sent.len() == exchanges.len() {
            exchanges.iter_mut().zip(&self.wire_sent).for_each(|(exchange, sent)| exchange.headers = sent.clone());
        }
        if self.wire_received.len() == exchanges.len() {
            for (exchange, received) in exchanges.iter_mut().zip(&self.wire_received) {
                if let Some(response) = &mut exchange.response {
                    response.headers = received.clone();
                }
            }
        }
        exchanges
    }

    /// Roughly what the record holds in memory.
    pub(super) fn bytes(&self) -> usize {
        let of_headers =
            |headers: &Headers| headers.iter().map(|(name, value)| name.len() + value.len() + 80).sum::<usize>();
        let of_exchange = |exchange: &Exchange| {
            let received = exchange.response.as_ref().map_or(0, |response| of_headers(&response.headers));
            exchange.url.len() + of_headers(&exchange.headers) + received
        };
        size_of::<Self>()
            + self.redirects.iter().chain([&self.exchange]).map(of_exchange).sum::<usize>()
            + self.wire_sent.iter().chain(&self.wire_received).map(of_headers).sum::<usize>()
            + self.sent_body.iter().chain(&self.received_body).map(Body::size).sum::<usize>()
            + self.messages.iter().map(|message| message.text.len() + size_of::<Message>()).sum::<usize>()
    }

    /// The status, or what happened instead.
    pub fn result(&self) -> impl fmt::Display {
        fmt::from_fn(|f| match (&self.outcome, self.status()) {
            (Outcome::Failed(reason), None) => write!(f, "failed ({reason})"),
            (Outcome::Pending, None) => f.write_str("pending"),
            (Outcome::Pending, Some(status)) if self.unread_from.is_none() => write!(f, "{status} (open)"),
            (_, Some(status)) => write!(f, "{status}"),
            (_, None) => f.write_str("unanswered"),
        })
    }
}
