//! Saying what an action caused, and what has happened in a tab since the last reply.

mod lines;

use std::time::Duration;

use futures_util::future::{join, join3, try_join};
use lines::{CLOSED_SITE, is_worth_listing, listed, pending_line, request_line, side_effects_line, whereabouts};
use tabwright_browser::{
    Action, ActionOptions, Arrival, DialogAnswer, Failure, Fault, News, OutlineOptions, Page, Pending, Result, Settled,
    input::Partway,
    text::{origin_of, quoted, shortened},
};
use tabwright_protocol::{
    ErrorCode,
    page::{
        outline::ChangeTiming,
        settle::{CopyRefusal, SideEffect},
    },
};
use tokio::time::{Instant, timeout};

use crate::{dispatch::context::Call, response::reply::Reply};

/// A change that needs more is better read as a page.
const CHANGE_CHARS: usize = 6000;
const EARLIER_CHARS: usize = 1000;
const LEAST_CHARS: usize = 300;
const TITLE_CHARS: usize = 100;
/// Room for the lines on requests, dialogs and errors.
const EFFECT_CHARS: usize = 400;
const MAX_URL_CHARS: usize = 200;
const MAX_COPY_SHOWN: usize = 4000;
const MAX_ERRORS: usize = 3;
/// A failure is not held up for longer by reading the changes that go with it.
const FAILURE_READ_TIMEOUT: Duration = Duration::from_secs(1);

/// Reads the `dialog` argument of an action: `accept`, `dismiss`, or the text to answer a prompt with.
pub fn action_options(opid: Option<String>, dialog: Option<String>) -> ActionOptions {
    let dialog = dialog.map(|answer| match answer.as_str() {
        "accept" => DialogAnswer::Accept(None),
        "dismiss" => DialogAnswer::Dismiss,
        _ => DialogAnswer::Accept(Some(answer)),
    });
    ActionOptions { opid: opid.map(|opid| shortened(&opid, 60)), dialog, ..ActionOptions::default() }
}

/// What a receipt says when the action changed nothing in the outline.
#[derive(Clone, Copy, PartialEq)]
pub enum IfUnchanged {
    /// The action was meant to have an effect, so the page is watched a little longer before "nothing changed".
    Watch,
    /// The action was itself a wait.
    Say,
    /// The action's first line tells its effect, as for a scroll or a script, so nothing is claimed.
    KeepSilent,
}

impl Call {
    /// Runs `input`, waits for what it caused, and adds the receipt to its reply, whose first line says what was done.
    pub fn act(
        &self,
        if_unchanged: IfUnchanged,
        input: impl Future<Output = Result<Reply>>,
    ) -> impl Future<Output = Result<Reply>> {
        let options = ActionOptions { is_without_input: true, ..ActionOptions::default() };
        Box::pin(self.act_after(options, if_unchanged, async { Ok(()) }, |()| input))
    }

    /// Like `act`, with a `first_look` at the target that travels with the preparations. `input` gets what it found.
    pub async fn act_after<Found, Input: Future<Output = Result<Reply>>>(
        &self,
        options: ActionOptions,
        if_unchanged: IfUnchanged,
        first_look: impl Future<Output = Result<Found>>,
        input: impl FnOnce(Found) -> Input,
    ) -> Result<Reply> {
        let page = self.page()?;
        let moment = if self.take.defers_receipt() { ChangeTiming::BeforeStep } else { ChangeTiming::BeforeAction };
        let earlier = async {
            if page.dialog().is_none() { page.changes(moment, EARLIER_CHARS).await } else { Ok(String::new()) }
        };
        let clipboard = self.agent.clipboard.lock().clone();
        let preparing = try_join(earlier, page.begin_action(ActionOptions { clipboard, ..options }));
        let ((), prepared, found) = join3(self.portray_found(), preparing, first_look).await;
        let (earlier, action) = prepared?;
        let earlier = Reply::default().page(&page.top()?.url, earlier).then(self.events(page));
        let earlier = if earlier.is_empty() { earlier } else { Reply::saying("before this action:").then(earlier) };
        let outcome = async {
            let found = found?;
            action.follow_new_frames().await;
            self.about_to_act();
            input(found).await
        };
        let mut reply = match outcome.await {
            Ok(reply) => reply.report(),
            Err(cause) => {
                let delivered = page.delivered_input();
                let receipt = match delivered.is_some() && leaves_page_readable(&cause) {
                    true => Box::pin(self.receipt_of(&action, IfUnchanged::KeepSilent, earlier.chars())).await,
                    false => Reply::default(),
                };
                *self.failure_receipt.lock() = receipt.then(earlier);
                let is_told = cause.downcast_ref::<Partway>().is_some() || cause.code() == ErrorCode::OutcomeUnknown;
                return Err(Partway::after(delivered.filter(|_| !is_told), cause));
            }
        };
        if let (Some(op), Some(headline)) = (action.op(), reply.parts.first_mut()) {
            headline.text_mut().push_str(&format!(" · {op}"));
        }
        let receipt = self.receipt_of(&action, if_unchanged, reply.chars() + earlier.chars()).await;
        Ok(reply.then(receipt).then(earlier))
    }

    /// Settles the action, and says what came of it. `spent` characters of the budget are gone.
    async fn receipt_of(&self, action: &Action<'_>, if_unchanged: IfUnchanged, spent: usize) -> Reply {
        let Ok(page) = self.page() else { return Reply::default() };
        let deadline = Instant::now() + self.state().config.current_or_closed().limits.settle;
        let mut settled = action.settle_by(deadline).await;
        loop {
            page.regain().await;
            let copied = self.keep_copied(action);
            let content = self.content(page, page.take_arrival(), &settled, spent + copied.chars()).await;
            let content = copied.then(content);
            let events = self.events(page);
            let has_effect = !content.is_empty() || !events.is_empty() || page.dialog().is_some();
            if has_effect || if_unchanged == IfUnchanged::KeepSilent || self.take.defers_receipt() {
                return content.then(effects(page, &settled, events));
            }

            let (side_effects, later_timer) = action.side_effects().await;
            settled.pending.extend(later_timer);
            // These are the whole point of the input. After the others, a result may well be on its way.
            let is_complete =
                side_effects.iter().any(|it| matches!(it, SideEffect::Canvas | SideEffect::Focus | SideEffect::Scroll));
            if if_unchanged == IfUnchanged::Watch
                && !is_complete
                && action.watch_for_effect(&settled.pending, deadline).await
            {
                settled = action.settle_by(deadline).await;
                continue;
            }
            let effects = effects(page, &settled, events);
            let line =
                side_effects_line(&side_effects).or_else(|| effects.is_empty().then(|| "nothing changed".to_owned()));
            return line.map(Reply::saying).unwrap_or_default().then(effects);
        }
    }

    /// Puts what the action copied on the agent's clipboard, and shows it.
    fn keep_copied(&self, action: &Action<'_>) -> Reply {
        let Some((url, copied)) = action.take_copied() else { return Reply::default() };
        let reply = match (copied.refusal, copied.data.get("text/plain")) {
            (Some(CopyRefusal::Secret), _) => Reply::saying("nothing was copied, since the field holds a secret"),
            (Some(CopyRefusal::TooLarge), _) => {
                Reply::saying("nothing was copied, since it has over 200,000 characters")
            }
            (None, Some(text)) => Reply::saying("copied:").page(&url, shortened(&self.masked(text), MAX_COPY_SHOWN)),
            (None, None) => Reply::saying("copied something that is not plain text"),
        };
        *self.agent.clipboard.lock() = Some(copied);
        reply
    }

    /// What has happened in the tab during a wait. `spent` characters of the budget are gone.
    pub(crate) async fn receipt_of_wait(&self, spent: usize) -> Reply {
        let Ok(page) = self.page() else { return Reply::default() };
        page.regain().await;
        self.receipt(page, page.take_arrival(), &Settled::default(), spent).await
    }

    /// Never fails: the page has been left or waited for, whatever can be learned of it.
    pub(crate) async fn receipt(
        &self,
        page: &Page,
        arrival: Option<Arrival>,
        settled: &Settled,
        spent: usize,
    ) -> Reply {
        let content = self.content(page, arrival, settled, spent).await;
        content.then(effects(page, settled, self.events(page)))
    }

    /// A new document is outlined; in the same one, only changes are told.
    async fn content(&self, page: &Page, arrival: Option<Arrival>, settled: &Settled, spent: usize) -> Reply {
        self.take.settled(page, arrival.as_ref(), settled);
        let is_leaving = |pending: &Pending| matches!(pending, Pending::Navigation(_) | Pending::RedirectLoop);
        let is_readable = page.dialog().is_none()
            && page.top().is_ok_and(|top| page.admits(&top))
            && !settled.pending.iter().any(is_leaving);
        let mut headline = arrival.as_ref().map(|arrival| whereabouts(page, arrival));
        if !is_readable || self.take.defers_receipt() {
            let lost = page.top().err().filter(|_| headline.is_none()).map(|failure| format!("afterwards: {failure}"));
            return headline.or(lost).map(Reply::saying).unwrap_or_default();
        }

        let effect_chars = effects(page, settled, Reply::default()).chars().max(EFFECT_CHARS);
        let spent = spent + effect_chars + headline.as_ref().map_or(0, |headline| headline.len() + TITLE_CHARS);
        let budget = self.budget().saturating_sub(spent).max(LEAST_CHARS);
        let content = match (&mut headline, arrival.is_some_and(|arrival| arrival.is_new_document)) {
            (Some(headline), true) => {
                let (title, outline) = join(page.title(), page.outline(OutlineOptions::within(budget))).await;
                if let Some(title) = title.ok().filter(|title| !title.is_empty()) {
                    *headline += &format!(" {}", quoted(&title, TITLE_CHARS));
                }
                outline
            }
            _ => page.changes(ChangeTiming::Afterwards, budget.min(CHANGE_CHARS)).await,
        };
        let reply = headline.map(Reply::saying).unwrap_or_default();
        match (content, page.top()) {
            (Ok(content), Ok(top)) => reply.page(&top.url, content),
            (Err(failure), _) | (_, Err(failure)) => {
                reply.note(format!("the page could not be read afterwards: {failure}"))
            }
        }
    }

    /// Keeps whatever has happened in the call's tab that no reply has told, to go with the call's failure.
    pub(crate) async fn note_unreported(&self, failure: &Failure, with_changes: bool) {
        let Ok(page) = self.page() else { return };
        let mut unreported = Reply::default();
        if with_changes && leaves_page_readable(failure) && !self.take.defers_receipt() {
            let changes = timeout(FAILURE_READ_TIMEOUT, page.changes(ChangeTiming::Afterwards, EARLIER_CHARS)).await;
            if let (Ok(Ok(changes)), Ok(top)) = (changes, page.top()) {
                unreported = unreported.page(&top.url, changes);
            }
        }
        let unreported = unreported.then(self.events(page));
        if !unreported.is_empty() {
            let receipt = &mut *self.failure_receipt.lock();
            *receipt = std::mem::take(receipt).note("meanwhile:").then(unreported);
        }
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
                News::Line(line) | News::Private { line, .. } => line,
                News::DialogAnswered(answered) => answered.to_string(),
                News::TabOpened(opened) => {
                    let Ok(opener) = self.tab() else { continue };
                    let place = match url::Url::parse(&opened.url) {
                        _ if page.gate().denies(&opened.url) => CLOSED_SITE.to_owned(),
                        Ok(url) if page.gate().permits(&url) => shortened(&self.masked(url.as_str()), MAX_URL_CHARS),
                        _ => origin_of(&opened.url),
                    };
                    format!("opened tab {} at {place}", self.state().adopt_tab(&self.agent, opener, opened))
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

/// Whether the failure is about the action's target or value, and not about the page or the browser.
fn leaves_page_readable(failure: &Failure) -> bool {
    use ErrorCode::*;
    let is_of_target = matches!(
        failure.code(),
        NotFound | Ambiguous | StaleRef | NotVisible | Covered | Disabled | ValueRejected | Timeout | ScriptError
    );
    is_of_target && Partway::cause_of(failure).browser().is_none_or(|error| error.code() == StaleRef)
}

/// All of a receipt but the page's content.
fn effects(page: &Page, settled: &Settled, events: Reply) -> Reply {
    let mut reply = Reply::default();
    let base = page.arrival().map(|arrival| origin_of(&arrival.document.url)).unwrap_or_default();
    let requests = settled.requests.iter().filter(|request| is_worth_listing(request));
    if let Some(requests) = listed(requests.map(|request| request_line(request, &base))) {
        reply = reply.note(format!("requests: {requests}"));
    }
    if let (sent @ 1.., received) = settled.messages {
        reply = reply.note(format!("WebSocket messages: {sent} sent, {received} received"));
    }
    reply = reply.then(events);
    if let Some(dialog) = page.dialog() {
        reply = reply.note(format!("{dialog} is open; answer it with the dialog tool"));
    }
    let pending: indexmap::IndexSet<_> = settled.pending.iter().map(|pending| pending_line(pending, &base)).collect();
    if let Some(pending) = listed(pending.into_iter()) {
        reply = reply.note(format!("still pending: {pending}"));
    }
    reply
}
