use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tabwright_browser::{
    Fault, Page, Result,
    network::{Body, Request},
    tab::LogSnapshot,
    text::shortened,
};
use tabwright_protocol::{ErrorCode, agent::ToolSet};
use tabwright_state::Effect;

use super::{
    har,
    log_listing::{self, listing},
    request_text::{self, LoadedRequest},
    url_pattern,
};
use crate::{
    action::request_fields,
    arguments::{Format, Shared, invalid},
    dispatch::{ArgumentRole, Arguments, PanelWording, Scope, Tool, ToolContext},
    response::{Data, Reply},
};

/// All bodies that one call reads are held in memory together, so their total size is limited.
const MAX_BODY_BYTES: usize = 64 << 20;
const MIN_BODY_CHARS: usize = 400;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadNetworkRequests {
    /// Only the requests that this action caused.
    opid: Option<String>,
    /// Show one request in full. With `output_file`, its response body is saved, unless the name ends in `.har`.
    request_id: Option<String>,
    /// Part of the URL, or of a URL that redirected to it.
    url_pattern: Option<String>,
    method: Option<String>,
    /// Such as `Fetch`, `XHR`, `Document`, `Script`, `Image`, `WebSocket` or `EventSource`.
    #[serde(default)]
    resource_types: Vec<String>,
    /// A code such as `404`, a class such as `4xx`, `failed` or `pending`.
    status: Option<String>,
    /// Only requests that started at or after this time: a time as the list shows it, an ISO 8601 time, or milliseconds
    /// since 1970.
    since: Option<String>,
    /// Only requests that started at or before this time, in the same forms as `since`.
    until: Option<String>,
    /// Show each request's bodies, WebSocket frames and server-sent events.
    #[serde(default)]
    bodies: bool,
    /// How many of the newest matches to list: 100 by default, or all of them with `output_file`.
    limit: Option<usize>,
    /// Empty the log after reading it.
    #[serde(default)]
    clear: bool,
}

#[derive(Debug, thiserror::Error)]
enum RequestError {
    #[error("This tab's log has no request {0:?}; it may have been dropped. List the requests to see what is there.")]
    Unknown(String),
    #[error(
        "Chrome has no body for {0}: it had none, is still arriving, or belongs to an earlier page. Request it again."
    )]
    NoBody(String),
}

impl Fault for RequestError {
    fn code(&self) -> ErrorCode {
        ErrorCode::NotFound
    }
}

impl Tool for ReadNetworkRequests {
    const NAME: &str = "read_network_requests";
    const DESCRIPTION: &str = "List the tab's requests; with opid, those an action caused; with requestId, one in full. \
        bodies shows the JSON behind a page. urlPattern is a substring; status is like 404, 4xx or failed. \
        output_file may be .har.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const READ_ONLY: bool = true;
    const SHOWS_LOGS: bool = true;
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars, Shared::OutputFile];
    const SCRIPT_RESULT: Option<&str> = Some("Reply & { requests: (NetworkRequest & { body?: string | null })[] }");
    const PANEL_WORDING: PanelWording = &[("", "Read the page's network requests")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        self.filter().map(|_| Scope::Tab(Effect::Reads))
    }

    fn formats(&self) -> &'static [Format] {
        if self.request_id.is_some() { &[Format::Other] } else { &[Format::Har, Format::Text, Format::Markdown] }
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let page = context.page()?;
        let mut log = page.requests(self.filter()?);
        if let Some(part) = &self.url_pattern {
            log.entries.retain(|request| {
                request.exchanges().iter().any(|exchange| url_pattern::matches(&context.secrets, &exchange.url, part))
            });
        }
        // Turning masking off for this site must not reveal the cookies that its requests send to other sites, so every
        // host is recorded as a source of the reply.
        log.entries.iter().flat_map(Request::exchanges).for_each(|exchange| context.gate.record_host(&exchange.url));
        let fields = if context.wants_fields { self.fields(page, &log.entries).await } else { Reply::default() };
        let reply = match (&self.request_id, context.shared.output_file.as_ref().map(|name| name.extension())) {
            (Some(id), _) if log.entries.is_empty() => return Err(RequestError::Unknown(shortened(id, 40)).into()),
            (_, Some("har")) => {
                log_listing::keep_newest(context, &mut log.entries, self.limit);
                let requests = with_bodies(page, log.entries).await;
                let summary = format!("requests: {}{}", requests.len(), log_listing::gaps(log.dropped, log.withheld));
                Reply::saying(summary)
                    .then(skipped_bodies_note(&requests))
                    .data(Data::Bytes(har::archive(context, &requests)))
            }
            (Some(_), to_file) => {
                one_in_full(context, with_bodies(page, log.entries).await.remove(0), to_file.is_some())?
            }
            (None, _) if self.bodies => self.list_with_bodies(context, log).await?,
            (None, _) => {
                listing(context, log, "requests", self.limit, |request| request_text::line(context, request)).0
            }
        };
        if self.clear {
            page.clear_requests();
        }
        Ok(reply.then(fields))
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        match path {
            ["requestId"] => Some(ArgumentRole::VisitOnly),
            ["opid"] => Some(ArgumentRole::CallOnly),
            _ => None,
        }
    }
}

impl ReadNetworkRequests {
    fn filter(&self) -> Result<impl Fn(&Request) -> bool> {
        let since = self.since.as_deref().map(|text| parse_time("since", text)).transpose()?;
        let until = self.until.as_deref().map(|text| parse_time("until", text)).transpose()?;
        let status = self.status.as_deref().map(status_filter).transpose()?;
        Ok(move |request: &Request| {
            let began = request.exchange.started.as_millisecond();
            let first = request.redirects.first().unwrap_or(&request.exchange);
            self.request_id.as_ref().is_none_or(|id| *id == request.id())
                && self.opid.as_ref().is_none_or(|op| request.cause.as_ref().is_some_and(|cause| *cause.op == **op))
                && self.method.as_ref().is_none_or(|method| method.eq_ignore_ascii_case(&first.method))
                && (self.resource_types.is_empty()
                    || self.resource_types.iter().any(|kind| kind.eq_ignore_ascii_case(&request.kind)))
                && status.as_ref().is_none_or(|matches| matches(request))
                && since.is_none_or(|since| began >= since.as_millisecond())
                && until.is_none_or(|until| began <= until.as_millisecond())
        })
    }

    /// All matches unless the call has a `limit`, with their response bodies if the reply shows those.
    async fn fields(&self, page: &Page, matches: &[Request]) -> Reply {
        let newest = &matches[matches.len().saturating_sub(self.limit.unwrap_or(usize::MAX))..];
        let mut requests: Vec<_> = newest.iter().map(request_fields).collect();
        if self.bodies || self.request_id.is_some() {
            for (fields, loaded) in requests.iter_mut().zip(with_bodies(page, newest.to_vec()).await) {
                fields["body"] =
                    if let Some(Body::Text(text)) = &loaded.received { (**text).into() } else { Value::Null };
            }
        }
        Reply::default().field("requests", requests)
    }

    async fn list_with_bodies(&self, context: &ToolContext, log: LogSnapshot<Request>) -> Result<Reply> {
        let LogSnapshot { mut entries, since, resumed, dropped, withheld } = log;
        let limit =
            self.limit.or(context.shared.output_file.is_none().then(|| (context.budget() / MIN_BODY_CHARS).max(1)));
        let wanted = entries.split_off(entries.len().saturating_sub(limit.unwrap_or(usize::MAX)));
        let body_chars = (context.budget() / wanted.len().max(1)).saturating_sub(MIN_BODY_CHARS).max(MIN_BODY_CHARS);
        let unloaded = entries.into_iter().map(LoadedRequest::without_bodies);
        let entries = unloaded.chain(with_bodies(context.page()?, wanted).await).collect();
        let log = LogSnapshot { entries, since, resumed, dropped, withheld };
        Ok(listing(context, log, "requests", limit, |loaded| request_text::with_bodies(context, loaded, body_chars)).0)
    }
}

async fn with_bodies(page: &Page, requests: Vec<Request>) -> Vec<LoadedRequest> {
    let (mut loaded, mut bytes) = (Vec::new(), 0);
    for request in requests {
        if bytes >= MAX_BODY_BYTES {
            loaded.push(LoadedRequest::without_bodies(request));
            continue;
        }
        let (sent, received) = (page.request_body(&request).await, page.response_body(&request).await);
        bytes += sent.iter().chain(&received).map(Body::size).sum::<usize>();
        loaded.push(LoadedRequest { request, sent, received, bodies_skipped: false });
    }
    loaded
}

fn skipped_bodies_note(requests: &[LoadedRequest]) -> Reply {
    match requests.iter().filter(|loaded| loaded.bodies_skipped).count() {
        0 => Reply::default(),
        count => Reply::saying(format!(
            "the last {count} have no bodies, since one call reads {} MB; narrow the filter",
            MAX_BODY_BYTES >> 20
        )),
    }
}

fn one_in_full(context: &ToolContext, loaded: LoadedRequest, to_file: bool) -> Result<Reply> {
    let text = request_text::in_full(context, &loaded, context.budget());
    let reply = Reply::default().page(&loaded.request.exchange.url, text);
    Ok(match loaded.received {
        _ if !to_file || loaded.request.is_stream() => reply,
        Some(Body::Text(text)) => reply.data(Data::Bytes(context.secrets.mask(&text).into_bytes())),
        Some(Body::Binary(bytes)) => reply.data(Data::Bytes(bytes.to_vec())),
        None => return Err(RequestError::NoBody(loaded.request.id()).into()),
    })
}

fn parse_time(argument: &str, text: &str) -> Result<Timestamp> {
    let today = || format!("{}T{text}Z", Timestamp::now().strftime("%F")).parse().ok();
    let from_number = || Timestamp::from_millisecond(text.parse().ok()?).ok();
    let time = text.parse().ok().or_else(from_number).or_else(today);
    time.ok_or_else(|| {
        invalid(argument, "give a time such as 14:03:07.250, 2026-01-31T14:03:07Z or milliseconds since 1970")
    })
}

fn status_filter(text: &str) -> Result<impl Fn(&Request) -> bool + use<>> {
    let wanted = text.to_lowercase();
    let code = wanted.strip_suffix("xx").map_or_else(|| wanted.clone(), |class| format!("{class}00"));
    if !matches!(wanted.as_str(), "failed" | "pending")
        && !code.parse().is_ok_and(|code: u16| (100..600).contains(&code))
    {
        return Err(invalid("status", "give a code such as 404, a class such as 4xx, failed or pending"));
    }
    Ok(move |request: &Request| match wanted.as_str() {
        "failed" => request.failure().is_some() || request.status().is_some_and(|status| status >= 400),
        "pending" => request.is_pending(),
        _ => request.status().is_some_and(|status| status.to_string().starts_with(wanted.trim_end_matches('x'))),
    })
}
