//! The facts of a receipt as data, for a script.

use serde_json::{Value, json};
use tabwright_browser::{Page, navigation, network::Request, text::origin_of};
use tabwright_state::TabId;

use crate::response::Reply;

pub fn page_fields(page: &Page, tab: TabId, title: Option<String>, changed: bool) -> Reply {
    let (url, status) = match navigation::current(page) {
        Some(now) if page.allows(&now.document) => (now.document.url, now.status),
        Some(now) if !page.gate().denies(now.document.site.as_str()) => (origin_of(now.document.site.as_str()), None),
        _ => (String::new(), None),
    };
    let reply = Reply::default().field("tabId", tab).field("url", url).field("title", title).field("status", status);
    reply.field("changed", changed || page.dialog().is_some())
}

/// The method and URL are those of the first request, and the status is that of the last redirect.
pub fn request_fields(request: &Request) -> Value {
    let first = request.redirects.first().unwrap_or(&request.exchange);
    json!({
        "id": request.id(),
        "method": first.method,
        "url": first.url,
        "status": request.status(),
        "failure": request.failure(),
        "type": request.kind,
    })
}
