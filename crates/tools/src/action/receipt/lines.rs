//! The lines of a receipt.

use indexmap::IndexMap;
use tabwright_browser::{
    BrowserError::{Backlog, Detached, Disconnected, Refused, ScriptFailed},
    Failure, Page,
    navigation::NavigationResult,
    network::Request,
    settle::Pending,
    text::{origin_of, shortened_url},
};
use tabwright_protocol::page::settle::{SideEffect, Work};

use crate::secrets::CallSecrets;

const MAX_LISTED: usize = 6;
/// A longer query is mostly tokens and timestamps. `read_network_requests` shows it.
const MAX_QUERY_CHARS: usize = 24;
pub const DENIED_SITE: &str = "a site that the person has closed to agents";

pub fn navigation_line(page: &Page, secrets: &CallSecrets, arrival: &NavigationResult) -> String {
    let NavigationResult { document, status, .. } = arrival;
    let origin = origin_of(document.site.as_str());
    match (arrival.error_message(), page.allows(document)) {
        (Some(reason), _) => format!("could not load {origin}: {reason}"),
        (None, false) if page.gate().denies(document.site.as_str()) => format!("now at {DENIED_SITE}"),
        (None, false) if !document.site.scheme().starts_with("http") => {
            format!("now at {origin}, which is closed to agents")
        }
        (None, false) => {
            format!("now at {origin}, which this agent has not been allowed to read; read_page asks the person")
        }
        (None, true) => {
            let status =
                status.filter(|_| arrival.is_new_document).map(|status| format!(" {status}")).unwrap_or_default();
            format!("now at {}{status}", secrets.shortened(&document.url, 300))
        }
    }
}

/// Describes the first few items, and counts the rest.
pub fn comma_list<T>(mut items: impl Iterator<Item = T>, describe: impl Fn(T) -> String) -> Option<String> {
    let mut listed: Vec<_> = items.by_ref().take(MAX_LISTED).map(describe).collect();
    if let more @ 1.. = items.count() {
        listed.push(format!("{more} more"));
    }
    (!listed.is_empty()).then(|| listed.join(", "))
}

/// A receipt leaves out images, fonts and the like. `read_network_requests` shows them.
fn is_worth_listing(request: &Request) -> bool {
    request.interference.is_some()
        || request.is_api_call()
        || matches!(request.kind.as_str(), "Document" | "WebSocket" | "EventSource" | "Ping")
}

/// The method and URL, without the origin if it is `base`.
fn request_name(secrets: &CallSecrets, request: &Request, base: &str) -> String {
    let first = request.redirects.first().unwrap_or(&request.exchange);
    let url = first.url.strip_prefix(base).filter(|path| path.starts_with('/')).unwrap_or(&first.url);
    let url = secrets.mask(url);
    let url = match url.split_once('?') {
        Some((path, query)) if query.len() > MAX_QUERY_CHARS => format!("{path}?…"),
        _ => url,
    };
    format!("{} {}", first.method, shortened_url(&url, 120))
}

/// Whether the request just fetched the page at `url`, which the line about the navigation has reported.
fn is_plain_load(request: &Request, url: &str) -> bool {
    request.kind == "Document"
        && request.redirects.is_empty()
        && request.exchange.method == "GET"
        && request.result().to_string() == "200"
        && url.split('#').next() == request.exchange.url.split('#').next()
}

/// Lists the requests of the page at `url`. Those that read the same are named once, with all their ids.
pub fn requests_line(secrets: &CallSecrets, requests: &[Request], url: &str) -> Option<String> {
    let base = origin_of(url);
    let mut alike: IndexMap<_, Vec<_>> = IndexMap::new();
    for request in requests.iter().filter(|request| is_worth_listing(request) && !is_plain_load(request, url)) {
        let is_inferred = request.cause.as_ref().is_some_and(|cause| cause.inferred);
        // The method and URL are those of the first request, and the status is that of the last.
        let remark = match (is_inferred, request.redirects.is_empty()) {
            (false, true) => "",
            (false, false) => " (redirected)",
            (true, true) => " (inferred)",
            (true, false) => " (inferred, redirected)",
        };
        let name = format!("{} {}", request_name(secrets, request, &base), request.result());
        alike.entry((name, remark)).or_default().push(request.id());
    }
    comma_list(alike.into_iter(), |((name, remark), ids)| match &ids[..] {
        [first, _, _, _, ..] => format!("{name} {first} and {} like it{remark}", ids.len() - 1),
        _ => format!("{name} {}{remark}", ids.join(" ")),
    })
}

pub fn pending_line(secrets: &CallSecrets, pending: &Pending, base: &str) -> String {
    let prompt =
        |what| format!("Chrome's prompt {what}, which only the person can answer; hand the tab over with ask_user");
    match pending {
        Pending::Navigation(origin) => format!("navigation to {origin}"),
        Pending::RedirectLoop => "the page keeps redirecting itself".to_owned(),
        Pending::Loading => "the page's loading".to_owned(),
        Pending::Starting(reason) => format!("the page's start ({reason})"),
        Pending::Frame(origin) => format!("a frame from {origin}"),
        Pending::Request(request) => format!("{} {}", request_name(secrets, request, base), request.id()),
        Pending::Push => "an answer over the page's open connection".to_owned(),
        Pending::LaterTimer(due_in) => format!("a timer, due in {:.0} s", due_in.as_secs_f32().ceil()),
        Pending::Window => "a new tab".to_owned(),
        Pending::Download => "the start of a download".to_owned(),
        Pending::Rendering => "the page's rendering".to_owned(),
        Pending::Work(Work::Timer) => "a timer".to_owned(),
        Pending::Work(Work::Storage) => "the browser's storage".to_owned(),
        Pending::Work(Work::Computation) => "work that the page gave the browser".to_owned(),
        Pending::Work(Work::Answer) => "an answer from a worker or frame".to_owned(),
        Pending::Work(Work::Spinner) => "a spinner".to_owned(),
        Pending::Work(Work::Stream) => "content that keeps arriving".to_owned(),
        Pending::Work(Work::Location) => prompt("for the location"),
        Pending::Work(Work::Notifications) => prompt("for notifications"),
        Pending::Work(Work::Clipboard) => prompt("to read the clipboard"),
        Pending::Work(Work::Camera) => prompt("for the camera or microphone"),
        Pending::Work(Work::Choice) => prompt("to choose a screen, device or passkey"),
    }
}

pub fn side_effects_line(effects: &[SideEffect]) -> Option<String> {
    let word = |effect: &SideEffect| match effect {
        SideEffect::Canvas => "drew on a canvas",
        SideEffect::Picture => "replaced a picture",
        SideEffect::Style => "changed styles, sizes or formatting",
        SideEffect::Scroll => "scrolled",
        SideEffect::Title => "changed its title",
        SideEffect::Media => "started or stopped playing",
        SideEffect::Storage => "stored something in the browser",
        SideEffect::Message => "sent a message to a worker or tab",
        SideEffect::Focus => "put the caret there",
    };
    let words: Vec<_> = effects.iter().map(word).collect();
    (!words.is_empty()).then(|| format!("no text or control changed, but the page {}", words.join(", ")))
}

/// Why the page could not be read after an action. A passing fault's own advice is to try again, which here would
/// repeat the action.
pub fn why_unread(failure: &Failure) -> String {
    match failure.browser() {
        Some(Backlog | Detached | Disconnected | Refused { .. } | ScriptFailed(_)) => {
            format!("{}. Do not repeat the action; call read_page for its result.", failure.code())
        }
        _ => failure.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use tabwright_browser::BrowserError::Crashed;

    use super::*;

    #[test]
    fn a_receipt_never_advises_trying_again() {
        let refused = Refused { method: "Runtime.callFunctionOn", message: "Internal error".into() };
        for error in [Backlog, Detached, Disconnected, refused, ScriptFailed("out of memory".into())] {
            let line = why_unread(&error.into());
            assert!(line.contains("Do not repeat") && !line.to_lowercase().contains("try again"), "{line}");
        }
        assert!(why_unread(&Crashed.into()).contains("reload"));
    }
}
