//! An agent's routes in one tab, and what they may do to each request.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use http::StatusCode;
use tabwright_browser::{
    Gate,
    network::{Answer, Decision, Handling, Interceptor, PausedRequest},
    text::{origin_of, quoted},
};

use super::url_pattern;
use crate::{access::SiteGate, secrets::CallSecrets};

/// A response to one of these is only data to the page that asked, so it may stand in for a site that is not granted.
const DATA_KINDS: [&str; 7] = ["XHR", "Fetch", "EventSource", "Ping", "Image", "Font", "Media"];

pub struct Rule {
    pub url_pattern: String,
    pub method: Option<String>,
    pub delay: Duration,
    /// An answer's header names are in lower case.
    pub handling: Handling,
    pub times: Option<u32>,
    pub uses: AtomicU32,
}

impl Rule {
    fn has_uses_left(&self, uses: u32) -> bool {
        self.times.is_none_or(|times| uses < times)
    }

    fn take_use(&self) -> bool {
        let next = |uses| self.has_uses_left(uses).then(|| u32::saturating_add(uses, 1));
        self.uses.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).is_ok()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.method.iter().try_for_each(|method| write!(f, "{method} "))?;
        write!(f, "{} ", quoted(&self.url_pattern, usize::MAX))?;
        match &self.handling {
            Handling::Send => f.write_str("goes to the server"),
            Handling::Fail => f.write_str("fails"),
            Handling::Answer(answer) => write!(f, "gets {}", answer.status.as_u16()),
        }?;
        if !self.delay.is_zero() {
            write!(f, " after {} ms", self.delay.as_millis())?;
        }
        match (self.uses.load(Ordering::Relaxed), self.times) {
            (uses, Some(times)) => write!(f, ", used {uses} of {times}"),
            (uses, None) => write!(f, ", used {uses}"),
        }
    }
}

pub struct Routes {
    /// Oldest first. The newest that matches decides.
    pub rules: Vec<Arc<Rule>>,
    pub gate: Arc<SiteGate>,
    pub secrets: CallSecrets,
}

#[async_trait::async_trait]
impl Interceptor for Routes {
    fn url_parts(&self) -> Vec<String> {
        self.rules.iter().map(|rule| rule.url_pattern.clone()).collect()
    }

    fn is_mock(&self) -> bool {
        true
    }

    async fn decide(&self, request: &PausedRequest) -> Decision {
        let url = request.url.as_str();
        let is_in_reach = request.requester.as_ref().is_some_and(|site| self.may_act(site.as_str()))
            && !self.gate.denies(url)
            && !request.is_for_service_worker();
        // Turning masking off for the site where a route was set must not unmask the URLs of other sites.
        request.requester.iter().chain([&request.url]).for_each(|site| self.gate.record_host(site.as_str()));
        let method = request.preflighted_method().unwrap_or(&request.method);
        let mut matching = self.rules.iter().rev().filter(|rule| {
            is_in_reach
                && rule.method.as_ref().is_none_or(|wanted| wanted.eq_ignore_ascii_case(method))
                && url_pattern::matches(&self.secrets, url, &rule.url_pattern)
        });
        if request.preflighted_method().is_some() {
            return match matching.find(|rule| rule.has_uses_left(rule.uses.load(Ordering::Relaxed))) {
                Some(rule) if !matches!(rule.handling, Handling::Send) => {
                    let withholds_request = !self.may_act(url);
                    let delay = if withholds_request { rule.delay } else { Duration::ZERO };
                    Decision { withholds_request, delay, ..Handling::Answer(preflight_answer(request, method)).into() }
                }
                _ => Decision::default(),
            };
        }
        let Some(rule) = matching.find(|rule| rule.take_use()) else { return Decision::default() };
        let handling = match &rule.handling {
            Handling::Answer(answer) => match self.objection(request, answer) {
                // The agent expects that the server sees nothing, so the request is not sent either.
                Some(objection) => {
                    let notice = format!("a route failed a request instead of answering it, because {objection}");
                    return Decision { notice: Some(notice), ..Handling::Fail.into() };
                }
                None => Handling::Answer(with_default_headers(request, answer)),
            },
            other => other.clone(),
        };
        Decision { delay: rule.delay, ..handling.into() }
    }
}

impl Routes {
    fn may_act(&self, url: &str) -> bool {
        self.gate.check_may_act(url).is_ok()
    }

    /// Why this answer would reach further than the agent may.
    fn objection(&self, request: &PausedRequest, answer: &Answer) -> Option<String> {
        let location = header(answer, "location").filter(|_| answer.status.is_redirection());
        if self.may_act(request.url.as_str()) {
            let is_allowed = request.url.join(location?).is_ok_and(|url| url.has_host() && self.may_act(url.as_str()));
            return (!is_allowed).then(|| "it redirects to a site that this agent may not act on".to_owned());
        }
        let what = match () {
            () if !DATA_KINDS.contains(&request.kind.as_str()) => "stand in for a page, script or style of",
            () if header(answer, "set-cookie").is_some() => "set a cookie for",
            () if location.is_some() => "redirect a request to",
            () => return None,
        };
        Some(format!("it would {what} {}, which this agent may not act on", origin_of(request.url.as_str())))
    }
}

fn header<'a>(answer: &'a Answer, name: &str) -> Option<&'a str> {
    answer.headers.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
}

/// Adds a content type, and lets the page that asked read the answer. Headers that the agent gave are kept.
fn with_default_headers(request: &PausedRequest, answer: &Answer) -> Answer {
    let mut defaults = vec![("content-type", content_type(request, &answer.body).to_owned())];
    if let Some(origin) = request.header("origin") {
        let names: Vec<_> = answer.headers.iter().map(|(name, _)| name.as_str()).collect();
        defaults.extend(cors_headers(origin));
        defaults.extend((!names.is_empty()).then(|| ("access-control-expose-headers", names.join(", "))));
    }
    let missing = defaults.into_iter().filter(|(name, _)| header(answer, name).is_none());
    let headers = answer.headers.iter().cloned().chain(missing.map(|(name, value)| (name.to_owned(), value)));
    Answer { headers: headers.collect(), ..answer.clone() }
}

fn content_type(request: &PausedRequest, body: &[u8]) -> &'static str {
    match request.kind.as_str() {
        "Script" => "text/javascript; charset=utf-8",
        "Stylesheet" => "text/css; charset=utf-8",
        "Image" => "image/svg+xml",
        _ if request.header("accept") == Some("text/event-stream") => "text/event-stream",
        _ if is_json(body) => "application/json",
        "Document" => "text/html; charset=utf-8",
        _ if request.url.path().ends_with("js") => "text/javascript; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    }
}

pub fn is_json(body: &[u8]) -> bool {
    serde_json::from_slice::<serde::de::IgnoredAny>(body).is_ok()
}

fn cors_headers(origin: &str) -> [(&'static str, String); 2] {
    [("access-control-allow-origin", origin.to_owned()), ("access-control-allow-credentials", "true".to_owned())]
}

fn preflight_answer(request: &PausedRequest, method: &str) -> Answer {
    let asked = |name| request.header(name).unwrap_or_default();
    let headers = cors_headers(asked("origin")).into_iter().chain([
        ("access-control-allow-methods", method.to_owned()),
        ("access-control-allow-headers", asked("access-control-request-headers").to_owned()),
        // A remembered permission would later let real requests through that the server never agreed to.
        ("access-control-max-age", "0".to_owned()),
    ]);
    let headers = headers.map(|(name, value)| (name.to_owned(), value)).collect();
    Answer { status: StatusCode::NO_CONTENT, headers, body: Arc::default() }
}
