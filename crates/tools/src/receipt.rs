//! Saying what an action caused, and what has happened in a tab since the last reply.

use futures_util::future::{join, join3};
use tabwright_browser::{
    ActionOptions, Arrival, DialogAnswer, News, OutlineOptions, Page, Pending, Result, Settled,
    network::Request,
    text::{origin_of, quoted, shortened, shortened_url},
};

use tabwright_protocol::{ErrorCode, page::seeing::Moment};

use crate::{call::Call, reply::Reply};

const MAX_LISTED: usize = 6;
/// A change that needs more is better read as a page.
const CHANGE_CHARS: usize = 6000;
const EARLIER_CHARS: usize = 1000;
const LEAST_CHARS: usize = 300;
const TITLE_CHARS: usize = 100;
const MAX_ERRORS: usize = 3;
const CLOSED_SITE: &str = "a site that the person has closed to agents";

/// Reads the `dialog` argument of an action: `accept`, `dismiss`, or the text to answer a prompt with.
pub fn action_options(opid: Option<String>, dialog: Option<String>) -> ActionOptions {
    let dialog = dialog.map(|answer| match answer.as_str() {
        "accept" => DialogAnswer::Accept(None),
        "dismiss" => DialogAnswer::Dismiss,
        _ => DialogAnswer::Accept(Some(answer)),
    });
    ActionOptions { opid: opid.map(|opid| shortened(&opid, 60)), dialog }
}

impl Call {
    /// Runs `input`, waits for what it caused, and adds the receipt to its reply, whose first line says what was done.
    pub fn act(
        &self,
        options: ActionOptions,
        input: impl Future<Output = Result<Reply>>,
    ) -> impl Future<Output = Result<Reply>> {
        self.act_after(options, async {}, Box::pin(input))
    }

    /// Like `act`, with a `first_look` at the target that travels with the preparations.
    pub async fn act_after(
        &self,
        options: ActionOptions,
        first_look: impl Future<Output = ()>,
        input: impl Future<Output = Result<Reply>>,
    ) -> Result<Reply> {
        let page = self.page()?;
        // A page that cannot be traced can still be acted on.
        if let Err(failure) = page.start_tracing(&page.top()?).await
            && failure.code() == ErrorCode::PageUnresponsive
        {
            return Err(failure);
        }
        let moment = if self.take.defers_receipt() { Moment::BeforeStep } else { Moment::BeforeAction };
        let earlier = async {
            if page.dialog().is_none() { page.changes(moment, EARLIER_CHARS).await } else { Ok(String::new()) }
        };
        // Reading finds the frames that are to be traced, so only on a page without any can both go at once.
        let preparing = async {
            match page.documents().len() {
                1 => tokio::try_join!(earlier, page.begin_action(options)),
                _ => Ok((earlier.await?, page.begin_action(options).await?)),
            }
        };
        let (earlier, action) = join3(self.portray_found(), preparing, first_look).await.1?;
        let earlier = Reply::default().page(&page.top()?.url, earlier);
        let earlier = earlier.then(self.events(page));
        self.about_to_act();
        let mut reply = input.await?.report();
        let settled = action.settle(self.state().config.current_or_closed().limits.settle).await;
        drop(action);

        if let (Some(op), Some(headline)) = (&settled.op, reply.parts.first_mut()) {
            headline.text_mut().push_str(&format!(" · {op}"));
        }
        let receipt = self.receipt(&settled, reply.chars() + earlier.chars()).await;
        let reply = if receipt.is_empty() && !self.take.defers_receipt() {
            reply.note("nothing changed")
        } else {
            reply.then(receipt)
        };
        Ok(if earlier.is_empty() { reply } else { reply.note("before this action:").then(earlier) })
    }

    /// Never fails: the action has happened, whatever can be learned of it. `spent` characters of the budget are gone.
    pub async fn receipt(&self, settled: &Settled, spent: usize) -> Reply {
        let Ok(page) = self.page() else { return Reply::default() };
        page.regain().await;
        self.receipt_after(page, page.take_arrival(), settled, spent).await
    }

    /// A new document is outlined; in the same one, only changes are told.
    pub(crate) async fn receipt_after(
        &self,
        page: &Page,
        arrival: Option<Arrival>,
        settled: &Settled,
        spent: usize,
    ) -> Reply {
        self.take.settled(page, arrival.as_ref(), settled);
        let effects = self.effects(page, settled);
        let is_readable = page.dialog().is_none()
            && page.top().is_ok_and(|top| page.admits(&top))
            && !settled.pending.iter().any(|pending| matches!(pending, Pending::Navigation(_)));
        let mut headline = arrival.as_ref().map(|arrival| whereabouts(page, arrival));
        if !is_readable || self.take.defers_receipt() {
            let lost = page.top().err().filter(|_| headline.is_none()).map(|failure| format!("afterwards: {failure}"));
            return headline.or(lost).map(Reply::saying).unwrap_or_default().then(effects);
        }

        let spent = spent + effects.chars() + headline.as_ref().map_or(0, |headline| headline.len() + TITLE_CHARS);
        let budget = self.budget().saturating_sub(spent).max(LEAST_CHARS);
        let content = match (&mut headline, arrival.is_some_and(|arrival| arrival.is_new_document)) {
            (Some(headline), true) => {
                let (title, outline) = join(page.title(), page.outline(OutlineOptions::within(budget))).await;
                if let Some(title) = title.ok().filter(|title| !title.is_empty()) {
                    *headline += &format!(" {}", quoted(&title, TITLE_CHARS));
                }
                outline
            }
            _ => page.changes(Moment::Afterwards, budget.min(CHANGE_CHARS)).await,
        };
        let reply = headline.map(Reply::saying).unwrap_or_default();
        let reply = match (content, page.top()) {
            (Ok(content), Ok(top)) => reply.page(&top.url, content),
            (Err(failure), _) | (_, Err(failure)) => {
                reply.note(format!("the page could not be read afterwards: {failure}"))
            }
        };
        reply.then(effects)
    }

    /// All of a receipt but the page's content.
    fn effects(&self, page: &Page, settled: &Settled) -> Reply {
        let mut reply = Reply::default();
        let base = page.arrival().map(|arrival| origin_of(&arrival.document.url)).unwrap_or_default();
        let requests = settled.requests.iter().filter(|request| is_worth_listing(request));
        if let Some(requests) = listed(requests.map(|request| request_line(request, &base))) {
            reply = reply.note(format!("requests: {requests}"));
        }
        reply = reply.then(self.events(page));
        if let Some(dialog) = page.dialog() {
            reply = reply.note(format!("{dialog} is open; answer it with the dialog tool"));
        }
        if let Some(pending) = listed(settled.pending.iter().map(|pending| pending_line(pending, &base))) {
            reply = reply.note(format!("still pending: {pending}"));
        }
        reply
    }

    /// Adds whatever has happened in the call's tab that no reply has told.
    pub(crate) fn with_unreported(&self, reply: Reply) -> Reply {
        match self.page() {
            Ok(page) => reply.then(self.events(page)),
            Err(_) => reply,
        }
    }

    fn events(&self, page: &Page) -> Reply {
        let mut reply = Reply::default();
        if let Some(arrival) = page.take_arrival() {
            reply = reply.note(whereabouts(page, &arrival));
        }
        for news in page.take_news() {
            let line = match news {
                News::Line(line) => line,
                News::DialogAnswered(answered) => answered.to_string(),
                News::TabOpened(opened) => {
                    let Ok(opener) = self.tab() else { continue };
                    let origin =
                        if page.gate().denies(&opened.url) { CLOSED_SITE.to_owned() } else { origin_of(&opened.url) };
                    format!("opened tab {} at {origin}", self.state().adopt_tab(&self.agent, opener, opened))
                }
            };
            reply = reply.note(line);
        }
        let errors = page.take_console_errors();
        for error in errors.iter().take(MAX_ERRORS) {
            reply =
                reply.note(format!("console error: {}", quoted(error.text.lines().next().unwrap_or_default(), 160)));
        }
        if errors.len() > MAX_ERRORS {
            reply = reply.note(format!("{} more console errors", errors.len() - MAX_ERRORS));
        }
        reply
    }
}

fn whereabouts(page: &Page, arrival: &Arrival) -> String {
    let Arrival { document, status, .. } = arrival;
    let origin = origin_of(document.site.as_str());
    match (arrival.trouble(), page.admits(document)) {
        (Some(reason), _) => format!("could not load {origin}: {reason}"),
        (None, false) if page.gate().denies(document.site.as_str()) => format!("now at {CLOSED_SITE}"),
        (None, false) if !document.site.scheme().starts_with("http") => {
            format!("now at {origin}, which is closed to agents")
        }
        (None, false) => {
            format!("now at {origin}, which this agent has not been allowed to read; read_page asks the person")
        }
        (None, true) => {
            let status =
                status.filter(|_| arrival.is_new_document).map(|status| format!(" {status}")).unwrap_or_default();
            format!("now at {}{status}", shortened(&document.url, 300))
        }
    }
}

fn listed(items: impl Iterator<Item = String>) -> Option<String> {
    let mut items: Vec<_> = items.collect();
    if items.len() > MAX_LISTED {
        let more = items.drain(MAX_LISTED..).count();
        items.push(format!("{more} more"));
    }
    (!items.is_empty()).then(|| items.join(", "))
}

/// Images, fonts and the like are in `read_network_requests`.
fn is_worth_listing(request: &Request) -> bool {
    request.is_api_call() || matches!(request.kind.as_str(), "Document" | "WebSocket" | "EventSource" | "Ping")
}

/// The method and URL, without the origin if it is `base`.
fn request_name(request: &Request, base: &str) -> String {
    let first = request.redirects.first().unwrap_or(&request.exchange);
    let url = first.url.strip_prefix(base).filter(|path| path.starts_with('/')).unwrap_or(&first.url);
    format!("{} {}", first.method, shortened_url(url, 120))
}

fn request_line(request: &Request, base: &str) -> String {
    let inferred = if request.cause.as_ref().is_some_and(|cause| cause.inferred) { " (inferred)" } else { "" };
    format!("{} {} {}{inferred}", request_name(request, base), request.result(), request.id())
}

fn pending_line(pending: &Pending, base: &str) -> String {
    match pending {
        Pending::Navigation(origin) => format!("navigation to {origin}"),
        Pending::Loading => "the page's loading".to_owned(),
        Pending::Request(request) => format!("{} {}", request_name(request, base), request.id()),
        Pending::Timer => "a timer".to_owned(),
        Pending::Window => "a new tab".to_owned(),
        Pending::Download => "the start of a download".to_owned(),
        Pending::Rendering => "the page's rendering".to_owned(),
    }
}
