//! Has Chrome hold back the requests that a tab's interceptors ask for, and carries out their decisions.
//!
//! A tab without interceptors sends no command for this. Chrome lets every held request go when the debugger detaches,
//! as it does when the hub dies.

use std::{any::Any, collections::VecDeque, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::future::{BoxFuture, join_all};
use indexmap::IndexMap;
use tabwright_protocol::extension::debugger::{Detach, RemoveForeignFrames};
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::{COMMAND_TIMEOUT, DetachCause, Tab, event_queue::TabEvent, state::TabState};
use crate::{
    cdp::{Done, Session, fetch},
    error::{BrowserError, Result},
    network::{Answer, Decision, Handling, Interceptor, Interference, PausedRequest},
    time,
};

/// Chrome may hold a request back before the page has reported it, or the document that made it.
const REPORT_TIMEOUT: Duration = Duration::from_millis(500);
/// How long after its preflight a request is still expected. It never comes if the page has cancelled it.
const PREFLIGHT_TIMEOUT: Duration = Duration::from_secs(2);
const BACKLOG_DELAY: Duration = Duration::from_millis(20);
/// Far more pages than the back-forward cache holds.
const MAX_MOCKED_PAGES: usize = 100;

/// A session, and the id of a request that is held back in it.
type Paused = (Session, String);

#[derive(Default)]
pub(crate) struct Interception {
    /// Each with the id of its agent. Mocks come first.
    interceptors: Vec<(String, Arc<dyn Interceptor>)>,
    /// The requests that are waiting out a delay, and what becomes of each if the mocks end first.
    delayed: IndexMap<Paused, Handling>,
    /// The method and URL of each request that must not reach its server, and until when it is expected.
    withheld: Vec<(String, Url, Instant)>,
    /// The loaders of the top documents in which a mock has answered a request.
    mocked_pages: VecDeque<String>,
    /// The tab's attach count when Chrome was last told what to hold back.
    attach_count: u32,
}

impl Interception {
    fn has_mocks(&self) -> bool {
        self.interceptors.iter().any(|(_, interceptor)| interceptor.is_mock())
    }

    fn take_withheld(&mut self, request: &PausedRequest) -> bool {
        self.withheld.retain(|(.., until)| *until > Instant::now());
        let index = self.withheld.iter().position(|(method, url, _)| *method == request.method && *url == request.url);
        index.map(|index| self.withheld.remove(index)).is_some()
    }
}

fn downcast<T: Interceptor>(interceptor: &Arc<dyn Interceptor>) -> Option<Arc<T>> {
    let any: Arc<dyn Any + Send + Sync> = interceptor.clone();
    any.downcast().ok()
}

impl Tab {
    /// The agent's interceptor of this type.
    pub fn interceptor<T: Interceptor>(&self, agent_id: &str) -> Option<Arc<T>> {
        let state = self.state();
        state.interception.interceptors.iter().filter(|(id, _)| id == agent_id).find_map(|(_, it)| downcast(it))
    }

    /// Sets, replaces or removes the agent's interceptor of this type. It lasts until the agent leaves the tab.
    pub async fn set_interceptor<T: Interceptor>(self: &Arc<Self>, agent_id: &str, new: Option<T>) -> Result<()> {
        {
            let interceptors = &mut self.state().interception.interceptors;
            interceptors.retain(|(id, old)| id != agent_id || downcast::<T>(old).is_none());
            if let Some(new) = new {
                let index = if new.is_mock() { 0 } else { interceptors.len() };
                interceptors.insert(index, (agent_id.to_owned(), Arc::new(new)));
            }
        }
        apply(self).await
    }

    pub(crate) fn is_intercepting(&self) -> bool {
        !self.state().interception.interceptors.is_empty()
    }

    /// Whether a mock's content is in the page, or could still get there.
    pub fn is_mocked(&self) -> bool {
        let state = self.state();
        state.interception.has_mocks()
            || state.frames.top().is_some_and(|top| state.interception.mocked_pages.contains(&top.loader_id))
    }
}

/// Ends the interceptors of an agent that leaves the tab.
pub(super) fn end_for(tab: &Arc<Tab>, agent_id: &str) {
    let ended = tab.state().interception.interceptors.extract_if(.., |(id, _)| id == agent_id).count();
    if ended > 0 {
        let tab = tab.clone();
        tokio::spawn(async move { apply(&tab).await });
    }
}

/// Ends every interceptor. Call this before detaching the debugger.
pub(super) async fn end_all(tab: &Arc<Tab>) {
    tab.state().interception.interceptors.clear();
    finish_held_requests(tab).await;
}

/// Tells a new DevTools session what to hold back.
pub(super) fn restore(tab: &Tab, session: &Session) {
    if !tab.is_intercepting() {
        return;
    }
    drop(configure(tab, session));
    tab.update(|state| {
        let count = state.attachment.count;
        if std::mem::replace(&mut state.interception.attach_count, count) != count && state.interception.has_mocks() {
            let line = "the routes did not apply while the debugger was detached; they apply again now";
            state.events.push(TabEvent::Line(line.to_owned()));
        }
    });
}

async fn apply(tab: &Arc<Tab>) -> Result<()> {
    finish_held_requests(tab).await;
    if !tab.is_attached() {
        return Ok(());
    }
    let children = tab.update(|state| {
        state.interception.attach_count = state.attachment.count;
        state.frames.sessions().into_iter().filter(Option::is_some).collect::<Vec<_>>()
    });
    // A frame or worker may end meanwhile, so only the answer of the tab's own session counts.
    children.iter().for_each(|session| drop(configure(tab, session)));
    time::timeout(COMMAND_TIMEOUT, configure(tab, &None)).await.ok_or(BrowserError::Unresponsive)?.map(drop)
}

/// Sends its commands immediately.
fn configure(tab: &Tab, session: &Session) -> BoxFuture<'static, Result<Done>> {
    let (parts, has_mocks) = {
        let interception = &tab.state().interception;
        let parts: Vec<_> = interception.interceptors.iter().flat_map(|(_, it)| it.url_parts()).collect();
        (parts, interception.has_mocks())
    };
    tab.send_and_forget(session, &fetch::SetCacheDisabled { cache_disabled: has_mocks });
    tab.send_and_forget(session, &fetch::SetBypassServiceWorker { bypass: has_mocks });
    let patterns: Vec<_> = parts.iter().map(|part| fetch::RequestPattern::containing(part)).collect();
    match patterns.is_empty() {
        true => Box::pin(tab.send_unchecked(session, &fetch::Disable {})),
        false => Box::pin(tab.send_unchecked(session, &fetch::Enable { patterns })),
    }
}

/// Once Chrome stops holding requests back, it sends them to their servers. So the withheld ones are awaited first, and
/// the delayed ones get their answers early.
async fn finish_held_requests(tab: &Arc<Tab>) {
    let now = Instant::now();
    tab.wait_until_timed(|state, deadlines| {
        let mut expected = state.interception.withheld.iter().map(|(.., until)| *until);
        (!expected.any(|until| until <= now + PREFLIGHT_TIMEOUT && deadlines.is_ahead(until))).then_some(())
    })
    .await;
    let delayed = {
        let interception = &mut tab.state().interception;
        if interception.has_mocks() { IndexMap::new() } else { std::mem::take(&mut interception.delayed) }
    };
    let finishing = join_all(delayed.iter().map(|(paused, handling)| carry_out(tab, paused, handling)));
    time::timeout(COMMAND_TIMEOUT, finishing).await;
}

pub(super) fn on_request_paused(tab: &Arc<Tab>, session: &Session, event: fetch::RequestPaused) {
    let (tab, paused) = (tab.clone(), (session.clone(), event.request_id.clone()));
    tokio::spawn(async move {
        let Some(request) = describe(&tab, &event).await else {
            return carry_out(&tab, &paused, &Handling::Send).await;
        };
        let Decision { delay, mut handling, withholds_request, .. } = decide(&tab, &event, &request).await;
        let is_withheld = tab.state().interception.take_withheld(&request);
        if is_withheld && matches!(handling, Handling::Send) {
            handling = Handling::Fail;
            tab.state().note_interference(&event, &handling);
        }
        // Chrome sends a held request if the debugger detaches, so a withheld one is delayed at its preflight instead.
        if !delay.is_zero() && !is_withheld {
            let if_cut_short = if withholds_request { Handling::Fail } else { handling.clone() };
            tab.update(|state| state.interception.delayed.insert(paused.clone(), if_cut_short));
            sleep(delay).await;
            if tab.state().interception.delayed.swap_remove(&paused).is_none() {
                return;
            }
        }
        carry_out(&tab, &paused, &handling).await;
        // `finish_held_requests` may be waiting for this request.
        tab.update(|_| {});
    });
}

async fn describe(tab: &Tab, event: &fetch::RequestPaused) -> Option<PausedRequest> {
    let mut request = PausedRequest {
        method: event.request.method.clone(),
        url: Url::parse(&event.request.url).ok()?,
        headers: event.request.headers.clone(),
        kind: event.resource_type.clone(),
        requester: None,
        is_in_top_frame: false,
        is_from_pdf: false,
    };
    if request.preflighted_method().is_some() {
        request.requester = request.header("origin").and_then(|origin| Url::parse(origin).ok());
        return Some(request);
    }
    let is_document = request.kind == "Document";
    let reported = tab.wait_until(|state| match &event.network_id {
        _ if is_document => Some(match &state.frames.get(&event.frame_id)?.parent {
            Some(parent) => state.frames.site_of(parent),
            None => Some(request.url.clone()),
        }),
        Some(id) => Some(state.network.get(id)?.site.clone()),
        None => Some(None),
    });
    let site = timeout(REPORT_TIMEOUT, reported).await.ok().flatten();
    let document = tab.state().frames.document(&event.frame_id);
    request.is_in_top_frame = document.as_ref().is_some_and(|document| document.parent.is_none());
    request.is_from_pdf = document.as_ref().is_some_and(|document| document.is_pdf);
    request.requester = site.or(document.filter(|_| !is_document).map(|document| document.site));
    Some(request)
}

/// Asks each interceptor until one answers or fails the request. Their delays add up.
async fn decide(tab: &Tab, event: &fetch::RequestPaused, request: &PausedRequest) -> Decision {
    let interceptors = tab.state().interception.interceptors.clone();
    let mut delay = Duration::ZERO;
    for (agent_id, interceptor) in interceptors {
        let mut decision = interceptor.decide(request).await;
        let is_sent = matches!(decision.handling, Handling::Send);
        delay += decision.delay;
        tab.update(|state| {
            if let Some(line) = decision.notice.take() {
                state.events.push(TabEvent::Private { agent_id, line });
            }
            if let Some(method) = request.preflighted_method().filter(|_| decision.withholds_request) {
                let expected = (method.to_owned(), request.url.clone(), Instant::now() + delay + PREFLIGHT_TIMEOUT);
                state.interception.withheld.push(expected);
            }
            if interceptor.is_mock() && !(is_sent && decision.delay.is_zero()) {
                state.note_interference(event, &decision.handling);
            }
        });
        if !is_sent {
            return Decision { delay, ..decision };
        }
    }
    Decision { delay, ..Decision::default() }
}

impl TabState {
    fn note_interference(&mut self, event: &fetch::RequestPaused, handling: &Handling) {
        if let Some(id) = &event.network_id {
            let is_sent = matches!(handling, Handling::Send);
            self.network.mark_interference(id, if is_sent { Interference::Delayed } else { Interference::Mocked });
        }
        let is_top_document = event.resource_type == "Document"
            && self.frames.get(&event.frame_id).is_some_and(|frame| frame.parent.is_none());
        // A document's request has the id of its loader.
        let loader = match is_top_document {
            true => event.network_id.clone(),
            false => self.frames.top().map(|top| top.loader_id.clone()),
        };
        let pages = &mut self.interception.mocked_pages;
        match (handling, loader) {
            (Handling::Answer(_), Some(loader)) if !pages.contains(&loader) => {
                pages.truncate(MAX_MOCKED_PAGES - 1);
                pages.push_front(loader);
            }
            (Handling::Fail, _) if is_top_document => {
                self.events.push(TabEvent::Line("a route failed the page's load".to_owned()));
            }
            _ => {}
        }
    }
}

/// Never leaves the request hanging, whatever keeps Chrome from taking the command.
async fn carry_out(tab: &Arc<Tab>, (session, id): &Paused, handling: &Handling) {
    let fail = fetch::FailRequest { request_id: id.clone(), error_reason: "Failed" };
    let mut has_removed_frames = false;
    loop {
        let sent: BoxFuture<Result<Done>> = match handling {
            Handling::Send => Box::pin(tab.send_unchecked(session, &fetch::ContinueRequest { request_id: id.clone() })),
            Handling::Fail => Box::pin(tab.send_unchecked(session, &fail)),
            Handling::Answer(answer) => Box::pin(tab.send_unchecked(session, &fulfilment(id, answer))),
        };
        let Err(failure) = sent.await else { return };
        match failure.browser() {
            Some(BrowserError::Backlog) => sleep(BACKLOG_DELAY).await,
            // Chrome may keep a session, and go on holding its requests, while it refuses all commands.
            Some(BrowserError::ForeignFrame) if !has_removed_frames => {
                has_removed_frames = true;
                drop(tab.call_extension(&RemoveForeignFrames { tab_id: tab.id() }).await);
            }
            _ if failure.is_restricted_page() => {
                tab.mark_detached(DetachCause::Detached);
                drop(tab.call_extension(&Detach { tab_id: tab.id() }).await);
                return tab.reattach_if_intercepting();
            }
            _ => return tab.send_and_forget(session, &fail),
        }
    }
}

fn fulfilment(id: &str, Answer { status, headers, body }: &Answer) -> fetch::FulfillRequest {
    // Chrome's memory cache would otherwise keep the answer after its interceptor has ended.
    let fixed = [("cache-control", "no-store".to_owned()), ("content-length", body.len().to_string())];
    let given = headers.iter().filter(|(name, _)| !fixed.iter().any(|(other, _)| name.eq_ignore_ascii_case(other)));
    let all = given.cloned().chain(fixed.iter().map(|(name, value)| (name.to_string(), value.clone())));
    fetch::FulfillRequest {
        request_id: id.to_owned(),
        response_code: status.as_u16(),
        response_phrase: status.canonical_reason().unwrap_or("Unknown"),
        response_headers: all.map(|(name, value)| fetch::HeaderEntry { name, value }).collect(),
        body: BASE64_STANDARD.encode(body),
    }
}
