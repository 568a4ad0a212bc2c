//! Turns DevTools network events into entries of the network log, attributed to their cause and redacted where no
//! agent may read them.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use tokio::time::Instant;
use url::Url;

use super::{Tab, state::TabState};
use crate::{
    causes::{Signature, is_heartbeat},
    cdp::{Session, network as cdp, network::GetResponseBody, page::FrameId},
    network::{Body, Exchange, NetworkLog, Request},
    text::shortened,
};

const MAX_URL_CHARS: usize = 8000;
const WORKER_SCRIPT_TIMEOUT: Duration = Duration::from_millis(300);

pub(super) fn cache_response_body(tab: &Arc<Tab>, request_id: &str) {
    let fits = |bytes: usize| bytes <= NetworkLog::byte_limit() / 4;
    let session = match tab.state().network.get(request_id) {
        Some(request) if request.is_api_call() && !request.is_redacted && fits(request.transferred_bytes as usize) => {
            request.session.clone()
        }
        _ => return,
    };
    let request_id = request_id.to_owned();
    tab.send_and_apply(&session, &GetResponseBody { request_id: request_id.clone() }, move |state, got| {
        if fits(got.body.len()) {
            state.network.update(&request_id, |request| request.response_body = request.body_from(got));
        }
    });
}

impl TabState {
    pub(super) fn request_sent(&mut self, session: &Session, sent: cdp::RequestWillBeSent) {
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
            started_monotonic: sent.timestamp,
        };
        if let Some(redirect) = sent.redirect_response {
            let Some(known) = self.network.get(&sent.request_id) else { return };
            let site = if known.is_document() { Some(url) } else { known.site.clone() };
            let is_open = self.recording.permits_request(site.as_ref(), &exchange.url)
                && (known.is_document() || !known.is_redacted);
            self.network.update(&sent.request_id, |request| {
                let mut earlier = std::mem::replace(&mut request.exchange, exchange);
                earlier.milliseconds = Some((sent.timestamp - earlier.started_monotonic) * 1000.0);
                earlier.response = Some(redirect);
                if request.is_redacted {
                    earlier.keep_only_origin();
                    // The next exchange names the page that it came from.
                    request.exchange.headers.clear();
                }
                request.redirects.push(earlier);
                (request.site, request.is_redacted) = (site, false);
                if !is_open {
                    request.redact();
                }
            });
            return;
        }
        if sent.r#type == "Document" && self.frames.get(&sent.frame_id).is_some_and(|frame| frame.parent.is_none()) {
            self.recording.navigation.has_user_gesture = sent.has_user_gesture;
        }
        let mut request = Request::new(sent.request_id, session, sent.r#type, exchange, Instant::now());
        request.site = match request.is_document() {
            true => Some(url),
            false if self.frames.is_worker(session) => self.frames.site_of_context(session, None),
            false => self.frames.site_of(&sent.frame_id),
        };
        // A worker's own script has no loader. A shared worker's ends in a session that we do not have.
        if sent.loader_id.is_empty() && request.kind == "Script" && !self.frames.is_worker(session) {
            request.body_ignored_at = Some(Instant::now() + WORKER_SCRIPT_TIMEOUT);
        }
        request.frame = sent.frame_id;
        request.loader_id = sent.loader_id;
        request.has_request_body = sent.request.has_post_data;
        request.request_body = sent.request.post_data.as_deref().map(|text| Body::Text(text.into()));
        self.record(request, &sent.initiator, sent.request.post_data.as_deref());
    }

    pub(super) fn socket_created(&mut self, session: &Session, socket: cdp::WebSocketCreated) {
        let exchange = Exchange {
            method: "GET".to_owned(),
            url: shortened(&socket.url, MAX_URL_CHARS),
            started: Timestamp::now(),
            milliseconds: None,
            headers: Default::default(),
            response: None,
            started_monotonic: f64::NAN,
        };
        let mut request = Request::new(socket.request_id, session, "WebSocket".to_owned(), exchange, Instant::now());
        request.site = self.frames.site_of_context(session, None);
        self.record(request, &socket.initiator, None);
    }

    pub(super) fn server_event(&mut self, session: &Session, event: cdp::EventSourceMessage) {
        let text = format!("{}: {}", event.event_name, event.data);
        if self.is_in_action(session) {
            self.causes.message_received(Signature::of_text(&text), Instant::now());
        }
        self.log_message(&event.request_id, false, &text);
    }

    /// Chrome also reports the frames of a socket that was opened before we listened, which is in no log.
    pub(super) fn socket_frame(&mut self, session: &Session, frame: cdp::WebSocketFrameEvent, sent: bool) {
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
            true => self.causes.message_sent(signature, Instant::now()),
            false => self.causes.message_received(signature, Instant::now()),
        }
        self.log_message(&frame.request_id, sent, &text);
    }

    /// A connection can outlast its site's grant.
    fn log_message(&mut self, devtools_id: &str, sent: bool, text: &str) {
        if self.network.get(devtools_id).is_some_and(|request| self.recording.permits(request.site.as_ref())) {
            self.network.add_message(devtools_id, sent, text);
        }
    }

    pub(super) fn data_received(&mut self, data: &cdp::DataReceived) {
        let Some(request) = self.network.get_mut(&data.request_id) else { return };
        request.expect_more_body(data.data_length, Instant::now());
        if request.is_long_poll(Instant::now()) {
            self.causes.message_received(Signature::loose("", &request.exchange.url, None), Instant::now());
        }
    }

    /// Whether the session is the top document's, a worker's, or that of a frame in which the action is followed.
    fn is_in_action(&self, session: &Session) -> bool {
        let is_of_session = |frame: &FrameId| self.frames.get(frame).is_some_and(|frame| frame.session == *session);
        session.is_none() || self.frames.is_worker(session) || self.causes.followed_frames().any(is_of_session)
    }

    pub(crate) fn record(&mut self, mut request: Request, initiator: &cdp::Initiator, body: Option<&str>) {
        let is_in_subframe = self.frames.get(&request.frame).is_some_and(|frame| frame.parent.is_some())
            && !self.frames.is_worker(&request.session);
        let verdict =
            self.causes.classify_request(&request, initiator.stack.as_ref(), body, is_in_subframe, Instant::now());
        if !self.recording.permits_request(request.site.as_ref(), &request.exchange.url) {
            request.redact();
        } else if request.is_document() && !self.recording.permits(self.frames.site_of(&request.frame).as_ref()) {
            // Its body and its referrer come from the closed page that is being left.
            request.exchange.headers.clear();
            (request.has_redacted_part, request.has_request_body, request.request_body) = (true, false, None);
        }
        request.cause = verdict.cause;
        request.background = verdict.background;
        self.network.mark_background(&verdict.recurring);
        self.network.insert(request);
    }
}
