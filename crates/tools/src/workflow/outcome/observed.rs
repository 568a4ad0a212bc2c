//! Collects what followed from one action: its requests, the errors that it threw, and where the tab is.

use std::{cell::Cell, collections::HashMap};

use tabwright_browser::{Document, Page, dom::notices, network::Request, tab::DocumentId, text::shortened};
use tabwright_policy::Site;
use tabwright_protocol::page::notices::Notice;

const MAX_REQUESTS: usize = 50;
const MAX_ERRORS: usize = 10;
const MAX_URL_CHARS: usize = 1000;

/// The state of a tab just before an action, from which the action's effects are measured.
#[derive(Clone)]
pub struct Watch {
    document: Option<DocumentId>,
    url: String,
    last_request: u64,
    /// How often each uncaught error had been thrown.
    errors: HashMap<String, u64>,
    /// The person's actions are not traced, so every request that follows one is taken to be its effect.
    is_traced: bool,
    /// The documents that were told to watch for new text.
    documents: Vec<Document>,
}

#[derive(Debug, Clone, Default)]
pub struct Observed {
    pub url_before: String,
    pub url: String,
    pub is_new_document: bool,
    pub requests: Vec<SentRequest>,
    /// The uncaught errors. Those of a newly loaded page are left out, since it throws them on every visit.
    pub errors: Vec<String>,
    pub notices: Vec<Notice>,
}

#[derive(Debug, Clone)]
pub struct SentRequest {
    pub method: String,
    /// Without its query.
    pub url: String,
    /// The status before any redirect, if there is an answer yet.
    pub status: Option<u16>,
    /// The status or network error in which it ended, if it failed.
    pub failure: Option<String>,
    pub is_pending: bool,
    pub is_document: bool,
    /// It was attributed to the action. Otherwise it only followed it.
    pub is_caused: bool,
}

impl SentRequest {
    pub fn is_write(&self) -> bool {
        !matches!(&*self.method, "GET" | "HEAD" | "OPTIONS")
    }
}

fn uncaught_errors(page: &Page) -> HashMap<String, u64> {
    let mut counts = HashMap::new();
    for entry in page.console().entries.into_iter().filter(|entry| entry.text.starts_with("Uncaught ")) {
        let line = entry.text.lines().next().unwrap_or_default();
        // Chrome raises this one when layout needs another frame. It is no fault of the page's.
        if !line.contains("ResizeObserver loop") {
            *counts.entry(line.to_owned()).or_default() += entry.count;
        }
    }
    counts
}

impl Watch {
    /// Call just before an agent's action. It asks nothing of the page.
    pub fn begin(page: &Page) -> Self {
        let (last_request, top) = (Cell::new(0), page.top().ok());
        page.requests(|request| {
            last_request.set(request.number.max(last_request.get()));
            false
        });
        Self {
            document: top.as_ref().map(|top| top.id),
            url: top.map(|top| top.url).unwrap_or_default(),
            last_request: last_request.get(),
            errors: uncaught_errors(page),
            is_traced: true,
            documents: Vec::new(),
        }
    }

    /// Call just before an action of the person's.
    pub fn begin_untraced(page: &Page) -> Self {
        Self { is_traced: false, ..Self::begin(page) }
    }

    /// Has the top document, and the frames in which the action takes place, note what appears from now on.
    pub async fn watch_notices(&mut self, page: &Page, frames: Vec<Document>) {
        self.documents = page.top().into_iter().chain(frames.into_iter().filter(|it| it.parent.is_some())).collect();
        futures_util::future::join_all(self.documents.iter().map(|document| notices::watch(page, document))).await;
    }

    pub fn watches_notices(&self) -> bool {
        !self.documents.is_empty()
    }

    pub async fn read_notices(&self, page: &Page) -> Vec<Notice> {
        notices::read(page, &self.documents).await
    }

    /// Whether `error` was thrown between `earlier` and this watch's beginning, and so without this action.
    pub fn saw_error_since(&self, earlier: &Self, error: &str) -> bool {
        self.errors.get(error) > earlier.errors.get(error)
    }

    /// What has happened so far, apart from notices. It asks nothing of the page.
    pub fn observe(&self, page: &Page) -> Observed {
        let top = page.top().ok();
        let is_new_document = top.as_ref().map(|top| top.id) != self.document;
        let mut requests =
            page.requests(|request| request.number > self.last_request && request.is_document_or_api_call()).entries;
        requests.retain(|request| is_part_of_app(request, &self.url));
        // What the next page fetches as it starts says nothing about the action that led there.
        if let Some(load) = requests.iter().position(Request::is_document).filter(|_| is_new_document) {
            requests.truncate(load + 1);
        }
        let mut requests: Vec<_> = requests.iter().map(|request| self.sent(request)).collect();
        requests.retain(|request| request.is_write() || request.failure.is_some() || request.is_document);
        requests.truncate(MAX_REQUESTS);
        let thrown = uncaught_errors(page).into_iter().filter(|(text, count)| Some(count) > self.errors.get(text));
        Observed {
            url_before: self.url.clone(),
            url: top.filter(|top| page.allows(top)).map(|top| top.url).unwrap_or_default(),
            is_new_document,
            requests,
            errors: thrown.filter(|_| !is_new_document).map(|(text, _)| text).take(MAX_ERRORS).collect(),
            notices: Vec::new(),
        }
    }

    fn sent(&self, request: &Request) -> SentRequest {
        let first = request.redirects.first().unwrap_or(&request.exchange);
        let status = first.response.as_ref().map(|response| response.status);
        let failure = match request.status() {
            // A missing page after a redirect is no refusal: a record that has been deleted leads to one.
            Some(404 | 410) if !request.redirects.is_empty() => None,
            Some(status) => (status >= 400).then(|| status.to_string()),
            // The page aborts requests that it no longer needs, and an ad blocker stops those that it dislikes.
            None => request.failure().filter(|it| !it.contains("ABORTED") && !it.contains("BY_CLIENT")).map(Into::into),
        };
        SentRequest {
            method: first.method.clone(),
            url: shortened(first.url.split(['?', '#']).next().unwrap_or_default(), MAX_URL_CHARS),
            status,
            failure,
            is_pending: request.is_pending() && request.status().is_none(),
            is_document: request.is_document(),
            is_caused: request.cause.is_some() || !self.is_traced,
        }
    }
}

/// Tells an app's own requests from its analytics. An API on another site is recognised by the JSON that it is sent.
fn is_part_of_app(request: &Request, page_url: &str) -> bool {
    let first = request.redirects.first().unwrap_or(&request.exchange);
    let site = |url: &str| Site::to_remember(url).map(|site| site.on_port(None));
    let sends_json =
        first.headers.iter().any(|(name, value)| name.eq_ignore_ascii_case("content-type") && value.contains("json"));
    let is_own = |url: &str| site(&first.url) == site(url);
    let is_of_its_frame = request.is_api_call() && request.site.as_ref().is_some_and(|it| is_own(it.as_str()));
    is_own(page_url) || is_of_its_frame || sends_json || (request.is_document() && first.method != "GET")
}

impl Observed {
    pub fn writes(&self) -> impl Iterator<Item = &SentRequest> {
        self.requests.iter().filter(|request| request.is_write() && request.is_caused)
    }

    pub fn wrote(&self) -> bool {
        self.writes().next().is_some()
    }

    /// Whether the page is the server's own answer to a form, and not one that it redirected to.
    pub fn shows_answer(&self) -> bool {
        self.writes().any(|request| request.is_document && request.status.is_some_and(|status| status < 300))
    }

    pub fn has_moved(&self) -> bool {
        self.url != self.url_before
    }

    /// The action's requests that the site refused, unless a second attempt succeeded. A failed read counts only if
    /// nothing was written, and not if it is a 404, which is how a site answers a search for something new.
    pub fn refused(&self) -> Vec<&SentRequest> {
        let is_refused = |(index, request): &(usize, &SentRequest)| {
            let is_retry = |later: &SentRequest| {
                (&later.method, &later.url) == (&request.method, &request.url) && later.failure.is_none()
            };
            let counts = match request.failure.as_deref() {
                None => false,
                Some(_) if request.is_write() => true,
                Some(failure) => !self.wrote() && !matches!(failure, "404" | "410"),
            };
            request.is_caused && counts && !self.requests[index + 1..].iter().any(is_retry)
        };
        self.requests.iter().enumerate().filter(is_refused).map(|(_, request)| request).collect()
    }

    /// Roughly how much memory it takes.
    pub fn bytes(&self) -> usize {
        let requests = self.requests.iter().map(|request| request.url.len() + size_of::<SentRequest>());
        let notices = self.notices.iter().map(|notice| notice.text.len() + size_of::<Notice>());
        requests.chain(notices).chain(self.errors.iter().map(String::len)).sum()
    }
}
