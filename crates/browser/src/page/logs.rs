//! Reads a tab's console, requests and events, leaving out what the gate refuses.

use super::Page;
use crate::{
    cdp::{
        inspect::StreamResourceContent,
        network::{GetRequestPostData, GetResponseBody, Headers},
    },
    dialog::AnsweredDialog,
    network::{Body, Request},
    tab::{COMMAND_TIMEOUT, ConsoleEntry, LogSnapshot, TabEvent},
    text::origin_of,
};

impl Page {
    /// Takes the tab's events that no reply has reported yet.
    pub fn take_events(&self) -> Vec<TabEvent> {
        let events = self.tab().state().events.take(self.gate.agent_id());
        let filter_dialog = |event| match event {
            TabEvent::DialogAnswered(answered) => {
                TabEvent::DialogAnswered(AnsweredDialog { dialog: self.filter_dialog(answered.dialog), ..answered })
            }
            other => other,
        };
        events.into_iter().map(filter_dialog).collect()
    }

    pub fn console(&self) -> LogSnapshot<ConsoleEntry> {
        let mut log = self.tab().state().console.snapshot();
        let logged = log.entries.len();
        log.entries.retain(|entry| self.allows_entry(entry));
        log.withheld += logged - log.entries.len();
        let top = self.tab().state().frames.top().map(|top| top.document);
        log.entries.iter_mut().for_each(|entry| entry.earlier_page = entry.document.is_some() && entry.document != top);
        log
    }

    fn allows_entry(&self, entry: &ConsoleEntry) -> bool {
        self.allows_site(&entry.site) && !entry.source.as_ref().is_some_and(|source| self.gate().denies(source))
    }

    /// The errors that no reply has mentioned yet.
    pub fn take_console_errors(&self) -> Vec<ConsoleEntry> {
        let mut errors = self.tab().state().console.take_unreported_errors();
        errors.retain(|error| self.allows_entry(error));
        errors
    }

    /// `None` if there was none, or Chrome no longer has it.
    pub async fn response_body(&self, request: &Request) -> Option<Body> {
        if request.response_body.is_some() || request.is_pending() {
            return request.response_body.clone();
        }
        let command = GetResponseBody { request_id: request.devtools_id.clone() };
        let reply = self.tab().send(&request.session, &command, COMMAND_TIMEOUT).await.ok()?;
        request.body_from(reply)
    }

    /// Like `response_body`, but also gives what has arrived of a response that the page has not read to its end.
    pub async fn response_body_so_far(&self, request: &Request) -> Option<Body> {
        if request.is_pending() {
            let command = StreamResourceContent { request_id: request.devtools_id.clone() };
            if let Ok(reply) = self.tab().send(&request.session, &command, COMMAND_TIMEOUT).await {
                return Some(Body::from_devtools(reply.buffered_data, true));
            }
        }
        let latest = self.tab().state().network.get(&request.devtools_id).cloned()?;
        self.response_body(&latest).await
    }

    pub async fn request_body(&self, request: &Request) -> Option<Body> {
        if request.request_body.is_some() || !request.has_request_body {
            return request.request_body.clone();
        }
        let command = GetRequestPostData { request_id: request.devtools_id.clone() };
        let reply = self.tab().send(&request.session, &command, COMMAND_TIMEOUT).await.ok()?;
        Some(Body::from_devtools(reply.post_data, reply.base64_encoded))
    }

    /// The logged requests that `filter` picks, oldest first.
    pub fn requests(&self, filter: impl Fn(&Request) -> bool) -> LogSnapshot<Request> {
        let (mut entries, since, resumed, dropped) = {
            let log = &self.tab().state().network;
            let entries: Vec<_> = log.iter().filter(|request| filter(request)).cloned().collect();
            (entries, log.since.unwrap_or_default(), log.resumed, log.dropped)
        };
        let logged = entries.len();
        entries.retain_mut(|request| self.filter_request(request));
        LogSnapshot { withheld: logged - entries.len(), entries, since, resumed, dropped }
    }

    /// Removes what the agent may not see from the request, and returns whether it may see the rest.
    ///
    /// A granted page's requests to other sites are visible, as they are to the page. Those to a denied site are not,
    /// because DevTools sees more of a response than the page does.
    pub(crate) fn filter_request(&self, request: &mut Request) -> bool {
        self.redact_denied_redirects(request);
        !request.is_redacted && self.allows_site(&request.site) && !self.gate().denies(&request.exchange.url)
    }

    /// Keeps only the origin and status of each redirect from a site that the agent may not read.
    fn redact_denied_redirects(&self, request: &mut Request) {
        let is_document = request.is_document();
        for (index, redirect) in request.redirects.iter_mut().enumerate() {
            let is_denied = if is_document {
                !self.allows_site(&redirect.url.parse().ok())
            } else {
                self.gate().denies(&redirect.url)
            };
            if !is_denied {
                continue;
            }
            redirect.url = origin_of(&redirect.url);
            let raw = [request.raw_request_headers.get_mut(index), request.raw_response_headers.get_mut(index)];
            let parsed =
                [Some(&mut redirect.headers), redirect.response.as_mut().map(|response| &mut response.headers)];
            raw.into_iter().chain(parsed).flatten().for_each(Headers::clear);
            if index == 0 {
                (request.has_request_body, request.request_body) = (false, None);
            }
        }
    }

    pub fn clear_requests(&self) {
        self.tab().state().network.clear();
    }
}
