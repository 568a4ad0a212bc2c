//! Exports requests as HAR 1.2, with the same masking as a reply.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use tabwright_browser::{
    cdp::network::{Headers, Response},
    network::{Body, Exchange},
};
use tabwright_protocol::VERSION;
use url::Url;

use super::request_text::{LoadedRequest, header_pairs};
use crate::dispatch::ToolContext;

pub fn archive(context: &ToolContext, requests: &[LoadedRequest]) -> Vec<u8> {
    let entries: Vec<_> = requests.iter().flat_map(|loaded| entries(context, loaded)).collect();
    let log = json!({ "version": "1.2", "creator": { "name": "Tabwright", "version": VERSION }, "entries": entries });
    format!("{:#}\n", json!({ "log": log })).into_bytes()
}

/// Returns one entry for each redirect, and one for the final response.
fn entries(context: &ToolContext, loaded: &LoadedRequest) -> Vec<Value> {
    let LoadedRequest { request, sent, received, .. } = loaded;
    let exchanges = request.exchanges();
    let entry = |(index, exchange): (usize, &Exchange)| {
        let next = exchanges.get(index + 1);
        let phases = exchange.phases();
        // In HAR, the `connect` time already includes `ssl`.
        let time: f64 = phases.iter().filter(|(name, _)| *name != "ssl").map(|(_, taken)| taken.max(0.0)).sum();
        let mut entry = json!({
            "startedDateTime": format!("{:.3}", exchange.started),
            "time": time,
            "request": har_request(context, exchange, sent.as_ref().filter(|_| exchange.method != "GET")),
            "response": har_response(context, exchange, received.as_ref().filter(|_| next.is_none()), next),
            "cache": {},
            "timings": Value::from_iter(phases),
            "_id": request.id(),
            "_resourceType": request.kind.to_lowercase(),
        });
        if let Some(cause) = &request.cause {
            entry["_action"] = json!({ "opid": cause.op, "inferred": cause.inferred });
        }
        if let Some(interference) = request.interference {
            entry["_route"] = interference.to_string().into();
        }
        if let Some(failure) = request.failure().filter(|_| next.is_none()) {
            entry["response"]["_error"] = failure.into();
        }
        if !request.messages.is_empty() {
            entry["_webSocketMessages"] = Value::from_iter(request.messages.iter().map(|message| {
                let (kind, time) = (if message.sent { "send" } else { "receive" }, message.time.as_millisecond());
                json!({ "type": kind, "time": time as f64 / 1000.0, "opcode": 1, "data": context.secrets.mask(&message.text) })
            }));
        }
        entry
    };
    exchanges.iter().enumerate().map(entry).collect()
}

fn har_request(context: &ToolContext, exchange: &Exchange, body: Option<&Body>) -> Value {
    let url = masked_url(context, &exchange.url);
    let query = Url::parse(&url).map(|url| named_values(url.query_pairs().into_owned())).unwrap_or_default();
    let mut request = json!({
        "method": exchange.method,
        "url": url,
        "httpVersion": http_version(exchange),
        "cookies": [],
        "headers": named_values(header_pairs(context, &exchange.headers)),
        "queryString": query,
        "headersSize": -1,
        "bodySize": body.map_or(0, Body::size),
    });
    if let Some(Body::Text(text)) = body {
        request["postData"] =
            json!({ "mimeType": content_type(&exchange.headers), "text": context.secrets.mask(text) });
    }
    request
}

fn har_response(
    context: &ToolContext,
    exchange: &Exchange,
    body: Option<&Body>,
    redirected_to: Option<&Exchange>,
) -> Value {
    let unanswered = Response::default();
    let response = exchange.response.as_ref().unwrap_or(&unanswered);
    let mut content = json!({ "size": body.map_or(0, Body::size), "mimeType": response.mime_type });
    match body {
        Some(Body::Text(text)) => content["text"] = context.secrets.mask(text).into(),
        Some(Body::Binary(bytes)) => {
            content["text"] = BASE64_STANDARD.encode(bytes).into();
            content["encoding"] = "base64".into();
        }
        None => {}
    }
    json!({
        "status": response.status,
        "statusText": response.status_text,
        "httpVersion": http_version(exchange),
        "cookies": [],
        "headers": named_values(header_pairs(context, &response.headers)),
        "content": content,
        "redirectURL": redirected_to.map(|next| masked_url(context, &next.url)).unwrap_or_default(),
        "headersSize": -1,
        "bodySize": -1,
    })
}

/// Masks the URL, and escapes the characters that are invalid in a URI. Browsers allow them in a query, and the
/// `[masked]` marker has brackets.
fn masked_url(context: &ToolContext, url: &str) -> String {
    let url = context.secrets.mask(url);
    let (origin, rest) = url.split_at(url.match_indices('/').nth(2).map_or(0, |(at, _)| at));
    const STRICT: &percent_encoding::AsciiSet =
        &percent_encoding::CONTROLS.add(b'[').add(b']').add(b'|').add(b'{').add(b'}').add(b'^').add(b'`').add(b'\\');
    format!("{origin}{}", percent_encoding::utf8_percent_encode(rest, STRICT))
}

fn named_values(pairs: impl IntoIterator<Item = (String, String)>) -> Vec<Value> {
    pairs.into_iter().map(|(name, value)| json!({ "name": name, "value": value })).collect()
}

fn http_version(exchange: &Exchange) -> &str {
    exchange.response.as_ref().map_or("", |response| &response.protocol)
}

fn content_type(headers: &Headers) -> &str {
    headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type")).map_or("", |(_, value)| value)
}
