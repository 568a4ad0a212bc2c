//! Saying what an action caused, and what else has happened in a tab since the last reply.

mod faults;
mod fields;
mod lines;
pub mod pointed;

use std::{sync::Arc, time::Duration};

use fields::page_fields;
pub use fields::request_fields;
use futures_util::future::join;
use lines::{DENIED_SITE, comma_list, navigation_line, pending_line, requests_line, side_effects_line, why_unread};
use tabwright_browser::{
    Failure, Fault, Page, Result,
    error::PartialFailure,
    input::InputError,
    navigation::{self, NavigationResult},
    outline::{self, OutlineOptions, Reader},
    settle::{Action, Pending, Settled},
    tab::TabEvent,
    text::origin_of,
};
use tabwright_protocol::{
    ErrorCode,
    page::{
        outline::ChangeTiming,
        settle::{CopyRefusal, SideEffect},
    },
};
use tabwright_state::{Agent, State, TabHandle, tabs};
use tokio::time::{Instant, timeout};

use super::{CallObserver, IfUnchanged};
use crate::{
    response::{Part, Reply},
    secrets::CallSecrets,
};

/// If a change needs more room than this, the agent is better served by reading the page.
const MAX_CHANGE_CHARS: usize = 6000;
/// For changes that the action did not cause.
const MAX_EARLIER_CHARS: usize = 1000;
const MIN_CONTENT_CHARS: usize = 300;
/// Kept free for the lines about requests, dialogs and errors.
const MIN_EFFECT_CHARS: usize = 400;
const MAX_TITLE_CHARS: usize = 100;
const MAX_URL_CHARS: usize = 200;
const MAX_COPIED_CHARS: usize = 4000;
/// How long an error may be delayed by reading the changes that are reported with it.
const FAILURE_READ_TIMEOUT: Duration = Duration::from_secs(1);

/// Writes the receipts of one call. Wherever a method takes `used`, that many characters of the budget are taken.
#[derive(Clone)]
pub(super) struct Receipts {
    pub state: Arc<State>,
    pub agent: Arc<Agent>,
    pub tab: TabHandle,
    pub page: Page,
    pub secrets: CallSecrets,
    pub observer: Arc<dyn CallObserver>,
    /// How many characters the whole reply may have.
    pub budget: usize,
    pub wants_fields: bool,
}

impl Receipts {
    /// Makes the present outline the one that the action's changes are measured from, and gives the changes up to now.
    pub async fn take_baseline(&self) -> Result<String> {
        let timing = match self.observer.defers_receipt() {
            true if self.observer.uses_ref() => ChangeTiming::BeforeStepWithRef,
            true => ChangeTiming::BeforeStep,
            false => ChangeTiming::BeforeAction,
        };
        if self.page.dialog().is_some() {
            Ok(String::new())
        } else {
            outline::changes(&self.page, timing, MAX_EARLIER_CHARS).await
        }
    }

    /// Reports the `changes` from `take_baseline`, and earlier events, apart from what the action causes.
    pub async fn before_action(&self, changes: String) -> Result<Reply> {
        let earlier = Reply::default().page(&self.page.top()?.url, changes).then(self.events().await);
        Ok(if earlier.is_empty() { earlier } else { Reply::saying("before this action:").then(earlier) })
    }

    /// Waits for the action to settle, and says what it caused.
    pub async fn after_action(&self, action: &Action<'_>, if_unchanged: IfUnchanged, used: usize) -> Reply {
        let page = &self.page;
        let deadline = Instant::now() + self.state.config.current_or_closed().limits.settle;
        let (mut settled, mut awaits_timer) = (action.settle_by(deadline).await, false);
        loop {
            page.reattach().await;
            let copied = self.store_copied(action);
            let content = self.content(navigation::take_change(page), &settled, used + copied.chars(), true).await;
            let content = copied.then(content);
            let events = self.events().await;
            let has_effect = !content.is_empty() || !events.is_empty() || page.dialog().is_some();
            let events = faults::failed_answers(page, &self.secrets, &settled.requests).await.then(events);
            if has_effect || if_unchanged == IfUnchanged::KeepSilent || self.observer.defers_receipt() {
                // A moved focus alone would suggest that the action did nothing else.
                let is_only_focus =
                    if_unchanged == IfUnchanged::Watch && events.is_empty() && shows_only_focus(&content);
                let side_effects = if is_only_focus { action.side_effects().await.0 } else { Vec::new() };
                let line = side_effects_line(&side_effects).map(Reply::saying).unwrap_or_default();
                return content.then(line).then(self.effects(&settled, events));
            }

            let (side_effects, later_timer) = action.side_effects().await;
            // The timer may have fired since the page was read, so the page is read once more.
            if std::mem::replace(&mut awaits_timer, later_timer.is_some()) && later_timer.is_none() {
                settled = action.settle_by(deadline).await;
                continue;
            }
            settled.pending.extend(later_timer);
            // Drawing, focusing or scrolling is usually all that the input was for. After any other side effect, such
            // as a changed style, the real result may still be on its way.
            let is_complete =
                side_effects.iter().any(|it| matches!(it, SideEffect::Canvas | SideEffect::Focus | SideEffect::Scroll));
            if if_unchanged == IfUnchanged::Watch
                && !is_complete
                && action.watch_for_effect(&settled.pending, deadline).await
            {
                settled = action.settle_by(deadline).await;
                continue;
            }
            let effects = self.effects(&settled, events);
            let unchanged = match action.has_gap() {
                true => {
                    "no text or control changed, but Chrome detached the debugger, so a request may have been missed"
                }
                false => "nothing changed",
            };
            let line = side_effects_line(&side_effects).or_else(|| effects.is_empty().then(|| unchanged.to_owned()));
            return content.then(line.map(Reply::saying).unwrap_or_default()).then(effects);
        }
    }

    pub async fn after_wait(&self, used: usize) -> Reply {
        self.page.reattach().await;
        self.full(navigation::take_change(&self.page), &Settled::default(), used, true).await
    }

    /// The page's content and the other effects. It cannot fail, because the navigation or wait has already succeeded.
    pub async fn full(
        &self,
        navigation: Option<NavigationResult>,
        settled: &Settled,
        used: usize,
        folds_repeats: bool,
    ) -> Reply {
        let content = self.content(navigation, settled, used, folds_repeats).await;
        let answers = faults::failed_answers(&self.page, &self.secrets, &settled.requests).await;
        content.then(self.effects(settled, answers.then(self.events().await)))
    }

    pub async fn after_failure(&self, with_changes: bool) -> Reply {
        let mut reply = Reply::default();
        if with_changes && !self.observer.defers_receipt() {
            let reading = outline::changes(&self.page, ChangeTiming::Afterwards, MAX_EARLIER_CHARS);
            if let (Ok(Ok(changes)), Ok(top)) = (timeout(FAILURE_READ_TIMEOUT, reading).await, self.page.top()) {
                reply = reply.page(&top.url, changes);
            }
        }
        reply.then(self.events().await)
    }

    /// Takes the navigations, dialogs, downloads, new tabs and console errors that no reply has reported yet.
    pub async fn events(&self) -> Reply {
        let (page, secrets) = (&self.page, &self.secrets);
        let navigation = navigation::take_change(page).map(|navigation| navigation_line(page, secrets, &navigation));
        let events = page.take_events().into_iter().map(|event| match event {
            TabEvent::Line(line) | TabEvent::Private { line, .. } => line,
            TabEvent::DialogAnswered(answered) => answered.to_string(),
            TabEvent::TabOpened(opened) => {
                let address = match url::Url::parse(&opened.url) {
                    _ if page.gate().denies(&opened.url) => DENIED_SITE.to_owned(),
                    Ok(url) if page.gate().permits(&url) => secrets.shortened(url.as_str(), MAX_URL_CHARS),
                    _ => origin_of(&opened.url),
                };
                format!("opened tab {} at {address}", tabs::adopt(&self.state, &self.agent, &self.tab, opened))
            }
        });
        let lines = navigation.into_iter().chain(events).fold(Reply::default(), Reply::note);
        lines.then(pointed::unreported(page)).then(self.console_errors().await)
    }

    /// Takes the console errors that no reply has reported yet.
    pub async fn console_errors(&self) -> Reply {
        faults::console_errors(&self.page, &self.secrets).await
    }

    /// Puts what the action copied on the agent's own clipboard, and shows it.
    fn store_copied(&self, action: &Action<'_>) -> Reply {
        let Some((url, copied)) = action.take_copied() else { return Reply::default() };
        let reply = match (copied.refusal, copied.data.get("text/plain")) {
            (Some(CopyRefusal::Secret), _) => Reply::saying("nothing was copied, since the field holds a secret"),
            (Some(CopyRefusal::TooLarge), _) => {
                Reply::saying("nothing was copied, since it has over 200,000 characters")
            }
            (None, Some(text)) => Reply::saying("copied:").page(&url, self.secrets.shortened(text, MAX_COPIED_CHARS)),
            (None, None) => Reply::saying("copied something that is not plain text"),
        };
        *self.agent.clipboard.lock() = Some(copied);
        reply
    }

    /// The page's part of a receipt, and for a script also its facts as data.
    async fn content(
        &self,
        navigation: Option<NavigationResult>,
        settled: &Settled,
        used: usize,
        folds_repeats: bool,
    ) -> Reply {
        let has_navigated = navigation.is_some();
        let reading = self.page_text(navigation, settled, used, folds_repeats);
        if !self.wants_fields {
            return reading.await;
        }
        // Asked for at the same moment, the title travels in the same command as the changes.
        let title = async {
            self.is_readable(settled).then_some(())?;
            join(navigation::title(&self.page), self.observer.while_reading_changes(&self.page)).await.0.ok()
        };
        let (reply, title) = join(reading, title).await;
        let changed = has_navigated || reply.parts.iter().any(|part| matches!(part, Part::Fenced { .. }));
        reply.then(page_fields(&self.page, self.tab.id, title, changed))
    }

    fn is_readable(&self, settled: &Settled) -> bool {
        let is_leaving = |pending: &Pending| matches!(pending, Pending::Navigation(_) | Pending::RedirectLoop);
        self.page.dialog().is_none()
            && self.page.top().is_ok_and(|top| self.page.allows(&top))
            && !settled.pending.iter().any(is_leaving)
    }

    /// The outline of a new document, or else the changes to the present one.
    async fn page_text(
        &self,
        navigation: Option<NavigationResult>,
        settled: &Settled,
        used: usize,
        folds_repeats: bool,
    ) -> Reply {
        let page = &self.page;
        self.observer.settled(page, navigation.as_ref(), settled);
        let mut headline = navigation.as_ref().map(|navigation| navigation_line(page, &self.secrets, navigation));
        if !self.is_readable(settled) || self.observer.defers_receipt() {
            let lost = page.top().err().map(|failure| format!("afterwards: {}", why_unread(&failure)));
            return headline.or(lost).map(Reply::saying).unwrap_or_default();
        }

        let effect_chars = self.effects(settled, Reply::default()).chars().max(MIN_EFFECT_CHARS);
        let used = used + effect_chars + headline.as_ref().map_or(0, |headline| headline.len() + MAX_TITLE_CHARS);
        let budget = self.budget.saturating_sub(used).max(MIN_CONTENT_CHARS);
        // The agent does not see what its script is told.
        let reader = (!self.wants_fields).then_some(Reader { agent: self.agent.number, folds_repeats });
        let content = match (&mut headline, navigation.is_some_and(|navigation| navigation.is_new_document)) {
            (Some(headline), true) => {
                let options = OutlineOptions { at_fragment: true, reader, ..OutlineOptions::within(budget) };
                let (title, outline) = join(navigation::title(page), outline::read(page, options)).await;
                if let Some(title) = title.ok().filter(|title| !title.is_empty()) {
                    *headline += &format!(" {}", self.secrets.quoted(&title, MAX_TITLE_CHARS));
                }
                outline
            }
            _ => outline::changes_for(page, ChangeTiming::Afterwards, budget.min(MAX_CHANGE_CHARS), reader).await,
        };
        let reply = headline.map(Reply::saying).unwrap_or_default();
        match (content, page.top()) {
            (Ok(content), Ok(top)) => reply.page(&top.url, content),
            (Err(failure), _) | (_, Err(failure)) => {
                reply.note(format!("the page could not be read afterwards: {}", why_unread(&failure)))
            }
        }
    }

    /// Everything in a receipt except the page's content.
    fn effects(&self, settled: &Settled, events: Reply) -> Reply {
        let mut reply = Reply::default();
        let url = navigation::current(&self.page).map(|navigation| navigation.document.url).unwrap_or_default();
        let origin = origin_of(&url);
        if let Some(requests) = requests_line(&self.secrets, &settled.requests, &url) {
            reply = reply.note(format!("requests: {requests}"));
        }
        if self.wants_fields {
            let requests = settled.requests.iter().filter(|request| request.is_document_or_api_call());
            reply = reply.field("requests", Vec::from_iter(requests.map(request_fields)));
        }
        if let (sent @ 1.., received) = settled.messages {
            reply = reply.note(format!("WebSocket messages: {sent} sent, {received} received"));
        }
        reply = reply.then(events);
        if let Some(dialog) = self.page.dialog() {
            reply = reply.note(format!("{dialog} is open; answer it with the dialog tool"));
        }
        let pending: indexmap::IndexSet<_> =
            settled.pending.iter().map(|pending| pending_line(&self.secrets, pending, &origin)).collect();
        if let Some(pending) = comma_list(pending.into_iter(), |line| line) {
            reply = reply.note(format!("still pending: {pending}"));
        }
        reply
    }
}

fn shows_only_focus(content: &Reply) -> bool {
    matches!(&content.parts[..], [Part::Fenced { text, .. }] if text.starts_with("focus: ") && !text.contains('\n'))
}

/// Whether the failure concerns the action's target, value or outcome, so that the page itself can still be read.
pub(super) fn leaves_page_readable(failure: &Failure) -> bool {
    use ErrorCode::*;
    let concerns_target = matches!(
        failure.code(),
        NotFound | Ambiguous | StaleRef | NotVisible | Covered | Disabled | ValueRejected | Timeout | ScriptError
    );
    let cause = PartialFailure::root_cause(failure);
    let is_unconfirmed =
        failure.code() == OutcomeUnknown && !matches!(cause.downcast_ref(), Some(InputError::StuckAfterInput));
    (concerns_target || is_unconfirmed) && cause.browser().is_none_or(|error| error.code() == StaleRef)
}
