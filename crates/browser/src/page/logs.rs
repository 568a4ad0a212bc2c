//! Reads a tab's console, requests and events, without what the gate refuses.

use super::Page;
use crate::{
    cdp::network::{GetRequestPostData, GetResponseBody, Headers},
    dialog::AnsweredDialog,
    network::{Body, Request},
    tab::{COMMAND_TIMEOUT, ConsoleEntry, LogSnapshot, TabEvent},
    text::origin_of,
};

impl Page {
    /// What has happened in the tab that no reply has told yet.
    pub fn take_events(&self) -> Vec<TabEvent> {
        let news = self.tab().state().events.take(self.gate.agent_id());
        let filter_dialog = |news| match news {
            TabEvent::DialogAnswered(answered) => {
                TabEvent::DialogAnswered(AnsweredDialog { dialog: self.filter_dialog(answered.dialog), ..answered })
            }
            other => other,
        };
        news.into_iter().map(filter_dialog).collect()
    }

    pub fn console(&self) -> LogSnapshot<ConsoleEntry> {
        let mut log = self.tab().state().console.snapshot();
        let logged = log.entries.len();
        log.entries.retain(|entry| self.allows_entry(entry));
        log.withheld += logged - log.entries.len();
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
        let ask = GetResponseBody { request_id: request.devtools_id.clone() };
        let got = self.tab().send(&request.session, &ask, COMMAND_TIMEOUT).await.ok()?;
        request.body_from(got)
    }

    pub async fn request_body(&self, request: &Request) -> Option<Body> {
        if request.request_body.is_some() || !request.has_request_body {
            return request.request_body.clone();
        }
        let ask = GetRequestPostData { request_id: request.devtools_id.clone() };
        let got = self.tab().send(&request.session, &ask, COMMAND_TIMEOUT).await.ok()?;
        Some(Body::from_devtools(got.post_data, got.base64_encoded))
    }

    /// The logged requests that `wanted` picks, oldest first.
    pub fn requests(&self, wanted: impl Fn(&Request) -> bool) -> LogSnapshot<Request> {
        let (mut entries, since, resumed, dropped) = {
            let log = &self.tab().state().network;
            let entries: Vec<_> = log.iter().filter(|request| wanted(request)).cloned().collect();
            (entries, log.since.unwrap_or_default(), log.resumed, log.dropped)
        };
        let logged = entries.len();
        entries.retain_mut(|request| self.filter_request(request));
        LogSnapshot { withheld: logged - entries.len(), entries, since, resumed, dropped }
    }

    /// Whether the agent may see the request, which is left with no more than it may see.
    ///
    /// A page's own calls to other sites are open, as they are to the page. But DevTools sees more of an answer than
    /// the page does, so a granted page must not be a window on a denied site.
    pub(crate) fn filter_request(&self, request: &mut Request) -> bool {
        self.redact_denied_redirects(request);
        !request.is_redacted && self.allows_site(&request.site) && !self.gate().denies(&request.exchange.url)
    }

    /// Leaves only the origin and status of each redirect that came from a site closed to the agent.
    fn redact_denied_redirects(&self, request: &mut Request) {
        let is_document = request.is_document();
        for (index, hop) in request.redirects.iter_mut().enumerate() {
            let is_closed =
                if is_document { !self.allows_site(&hop.url.parse().ok()) } else { self.gate().denies(&hop.url) };
            if !is_closed {
                continue;
            }
            hop.url = origin_of(&hop.url);
            let wire = [request.raw_request_headers.get_mut(index), request.raw_response_headers.get_mut(index)];
            let own = [Some(&mut hop.headers), hop.response.as_mut().map(|response| &mut response.headers)];
            wire.into_iter().chain(own).flatten().for_each(Headers::clear);
            if index == 0 {
                (request.has_request_body, request.request_body) = (false, None);
            }
        }
    }

    pub fn clear_requests(&self) {
        self.tab().state().network.clear();
    }
}
