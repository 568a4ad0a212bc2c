//! A request as an agent reads it.

use std::fmt::Write;

use tabwright_browser::{
    cdp::network::Headers,
    network::{Body, Exchange, Request},
    text::shortened,
};

use super::log_listing::clock;
use crate::dispatch::ToolContext;

/// The most of one body that a reply holds.
const INLINE_BYTES: usize = 64 << 10;

/// A request with its bodies fetched.
pub struct Loaded {
    pub request: Request,
    pub sent: Option<Body>,
    pub received: Option<Body>,
    /// The call had no room left for its bodies.
    pub is_unread: bool,
}

impl Loaded {
    pub fn without_bodies(request: Request) -> Self {
        Self { request, sent: None, received: None, is_unread: true }
    }
}

pub fn line(context: &ToolContext, request: &Request) -> String {
    let Exchange { method, url, started, milliseconds, .. } = &request.exchange;
    let url = shortened(&context.secrets.mask(url), 300);
    let mut line = format!("{} {} {method} {url} {} {}", request.id(), clock(*started), request.result(), request.kind);
    if let Some(milliseconds) = milliseconds {
        write!(line, " {milliseconds:.0}ms").ok();
    }
    if let Some(first) = request.redirects.first() {
        write!(line, " redirected from {} {}", first.method, shortened(&context.secrets.mask(&first.url), 300)).ok();
    }
    if !request.messages.is_empty() {
        write!(line, " {} messages", request.messages.len() as u64 + request.dropped_messages).ok();
    }
    if let Some(cause) = &request.cause {
        write!(line, " {}{}", cause.op, if cause.inferred { " (inferred)" } else { "" }).ok();
    }
    line
}

/// The request's line, its bodies and its messages, each body within `body_chars`.
pub fn with_bodies(context: &ToolContext, loaded: &Loaded, body_chars: usize) -> String {
    line(context, &loaded.request) + &contents(context, loaded, body_chars)
}

/// Every exchange with its headers and timing, then the contents, in about `budget` characters.
pub fn in_full(context: &ToolContext, loaded: &Loaded, budget: usize) -> String {
    let mut text = line(context, &loaded.request);
    for exchange in loaded.request.exchanges() {
        write!(text, "\n> {} {}{}", exchange.method, exchange.url, headers(context, &exchange.headers)).ok();
        let Some(response) = &exchange.response else { continue };
        write!(text, "\n< {} {}{}", response.status, response.status_text, headers(context, &response.headers)).ok();
        let phases = exchange.phases().into_iter().filter(|(_, milliseconds)| *milliseconds >= 0.0);
        let phases: Vec<_> = phases.map(|(name, milliseconds)| format!("{name} {milliseconds:.1}")).collect();
        write!(text, "\ntiming in ms: {}", phases.join(", ")).ok();
    }
    let room = budget.saturating_sub(text.chars().count() + 300);
    let sent_share = loaded.sent.as_ref().map_or(0, Body::size).min(room / 2);
    text + &contents(context, loaded, room - sent_share)
}

/// Each header and each of its values, masked.
pub fn header_pairs(context: &ToolContext, headers: &Headers) -> Vec<(String, String)> {
    let pairs = headers.iter().flat_map(|(name, values)| values.split('\n').map(move |value| (name, value)));
    pairs.map(|(name, value)| (name.clone(), context.secrets.mask_header(name, value))).collect()
}

fn headers(context: &ToolContext, headers: &Headers) -> String {
    header_pairs(context, headers)
        .iter()
        .map(|(name, value)| format!("\n  {name}: {}", shortened(value, 500)))
        .collect()
}

fn contents(
    context: &ToolContext,
    Loaded { request, sent, received, is_unread }: &Loaded,
    body_chars: usize,
) -> String {
    let mime_type = request.exchange.response.as_ref().map_or("", |response| &response.mime_type);
    let mut text = String::new();
    if let Some(sent) = sent {
        write!(text, "\nsent: {}", body(context, sent, "", body_chars)).ok();
    }
    match received {
        Some(received) => write!(text, "\nreceived: {}", body(context, received, mime_type, body_chars)).ok(),
        None if *is_unread => write!(text, "\nreceived: (not read, past the limit of one call)").ok(),
        None if request.is_pending() || request.is_stream() || request.status().is_none() => None,
        None => write!(text, "\nreceived: (no body, or Chrome no longer has it)").ok(),
    };
    let mut room = body_chars;
    let fitting = request.messages.iter().rev().take_while(|message| {
        room = room.saturating_sub(message.text.len() + 25);
        room > 0
    });
    let fitting: Vec<_> = fitting.collect();
    let left_out = request.dropped_messages + (request.messages.len() - fitting.len()) as u64;
    if left_out > 0 {
        write!(text, "\n({left_out} earlier messages left out)").ok();
    }
    for message in fitting.into_iter().rev() {
        write!(text, "\n{} {}: {}", clock(message.time), if message.sent { "sent" } else { "received" }, message.text)
            .ok();
    }
    text
}

fn body(context: &ToolContext, body: &Body, mime_type: &str, chars: usize) -> String {
    let Body::Text(text) = body else { return format!("(binary {mime_type}, {} bytes)", body.size()) };
    let text = context.secrets.mask(text);
    let limit = if context.shared.output_file.is_some() { chars } else { chars.min(INLINE_BYTES) };
    match text.floor_char_boundary(limit) {
        end if end == text.len() => text,
        end => format!("{}… ({} more bytes; requestId with output_file gives all)", &text[..end], text.len() - end),
    }
}
