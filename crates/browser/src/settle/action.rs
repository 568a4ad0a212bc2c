//! The span of one action, from just before its input until the page has settled.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use futures_util::future::{join_all, select_all};
use parking_lot::Mutex;
use tabwright_protocol::{
    extension::debugger::OpenInBackground,
    page::settle::{
        AwaitEffect, AwaitIdle, BeginAction, CheckIdle, Clipboard, EndAction, IdleReport, ReadSideEffects, SideEffect,
    },
};
use tokio::{
    runtime::Handle,
    time::{Instant, sleep, timeout, timeout_at},
};

use super::{
    pending::{Outstanding, Pending, effect_watch_end, has_more_work},
    snapshot,
    stability::BusyReason,
    startup,
};
use crate::{
    beforeunload,
    causes::ActionRecord,
    dialog::DialogAnswer,
    error::Result,
    network::Request,
    page::Page,
    tab::{Document, DocumentId, TabEvent, TabState},
    text::quoted,
    time::Deadlines,
};

/// A stuck advertisement must not hold up the page around it.
const FRAME_TIMEOUT: Duration = Duration::from_millis(600);
const END_DELAY: Duration = Duration::from_millis(20);
const FINAL_CHECK_TIMEOUT: Duration = Duration::from_millis(200);
/// A timer that is due later than this is housekeeping, such as the end of an idle session.
const MAX_NAMED_TIMER: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Default)]
pub struct ActionOptions {
    /// The caller's own name for the action, instead of `op_N`.
    pub opid: Option<String>,
    /// The answer to a confirm or prompt. Accepting also lets the action leave a page with unsaved work.
    pub dialog: Option<DialogAnswer>,
    /// The action is a script or the like, which no input event announces to the page.
    pub is_without_input: bool,
    /// What the agent last copied, which is all that a paste can give.
    pub clipboard: Option<Clipboard>,
}

/// The page's work is followed until this is dropped, settled or not.
pub struct Action<'a> {
    page: &'a Page,
    op: Option<Arc<str>>,
    began: Instant,
    begin: BeginAction,
    /// What the documents last said is unfinished.
    in_documents: Mutex<Vec<Pending>>,
    copied: Mutex<Option<(String, Clipboard)>>,
    startup: Mutex<Option<(DocumentId, Option<BusyReason>)>>,
    /// When the action was first seen to have settled with no effect.
    watched_since: Mutex<Option<Instant>>,
}

#[derive(Debug, Default)]
pub struct Settled {
    pub requests: Vec<Request>,
    /// How many messages it sent over WebSockets, and how many came back.
    pub messages: (u32, u32),
    pub pending: Vec<Pending>,
}

/// Call just before sending input.
pub async fn begin_action(page: &Page, options: ActionOptions) -> Result<Action<'_>> {
    static LAST_OP: AtomicU64 = AtomicU64::new(0);
    let op = options.opid.unwrap_or_else(|| format!("op_{}", LAST_OP.fetch_add(1, Ordering::Relaxed) + 1));
    let may_leave = matches!(options.dialog, Some(DialogAnswer::Accept(_)));
    let mut action = start_action(page, Some(op.into()), options.dialog);
    (action.begin.may_leave, action.begin.has_input) = (may_leave, !options.is_without_input);
    action.begin.clipboard = options.clipboard;

    let top = page.top()?;
    // Only a dialog's answer can follow it, and the page takes no command before that.
    if page.dialog().is_none() {
        tokio::join!(action.begin_in(&top), action.follow_new_frames()).0?;
        if may_leave {
            beforeunload::suppress_prompts(page).await;
        }
    }
    page.tab().state().causes.running().into_iter().for_each(|op| op.is_armed = true);
    Ok(action)
}

pub(crate) fn start_action(page: &Page, op: Option<Arc<str>>, dialog: Option<DialogAnswer>) -> Action<'_> {
    page.tab().update(|state| {
        state.causes.begin(op.clone());
        state.dialogs.planned = dialog.map(|answer| (answer, page.gate.clone()));
        state.events.last_popup = None;
    });
    Action {
        page,
        op,
        began: Instant::now(),
        begin: BeginAction { channel: page.tab().tracker_channel.clone(), ..BeginAction::default() },
        in_documents: Mutex::default(),
        copied: Mutex::default(),
        startup: Mutex::default(),
        watched_since: Mutex::default(),
    }
}

/// For after an action's last input. Sent along with the calls that check the input, it spares `settle` its own.
pub(crate) async fn confirm_idle(page: &Page, document: &Document) {
    let is_only_input = || page.tab().state().causes.action.as_ref().is_some_and(|op| op.activity == 0);
    let is_alone = page.responsive_documents().len() == 1;
    if is_alone && is_only_input() && page.call(document, &CheckIdle {}).await.unwrap_or(false) {
        page.tab().state().causes.action.iter_mut().for_each(|op| op.is_idle_confirmed = true);
    }
}

impl Action<'_> {
    pub fn op(&self) -> Option<&str> {
        self.op.as_deref()
    }

    /// What the action has copied since this was last asked, with the URL of the document that it came from.
    pub fn take_copied(&self) -> Option<(String, Clipboard)> {
        self.copied.lock().take()
    }

    async fn begin_in(&self, document: &Document) -> Result<()> {
        self.page
            .call(document, &BeginAction { reveal: self.page.reveals_secrets(document), ..self.begin.clone() })
            .await
    }

    /// Begins the action in the frames that have been read since it began.
    pub async fn follow_new_frames(&self) {
        let page = self.page;
        let is_new = |document: &Document| {
            document.parent.is_some()
                && page.tab().state().causes.running().is_some_and(|op| op.frames.insert(document.frame.clone()))
        };
        let frames: Vec<_> = page.responsive_documents().into_iter().filter(is_new).collect();
        join_all(frames.iter().map(|frame| timeout(FRAME_TIMEOUT, self.begin_in(frame)))).await;
    }

    /// Waits until nothing that the action caused is outstanding, or until the deadline. It never fails: the action
    /// has happened, whatever becomes of the page.
    pub async fn settle_by(&self, deadline: Instant) -> Settled {
        // A last look that begins just before the deadline is given time to finish.
        let settled = timeout_at(deadline.max(Instant::now() + FINAL_CHECK_TIMEOUT), self.wait()).await.is_ok();
        self.outcome(settled)
    }

    fn outstanding(&self, state: &TabState, deadlines: &mut Deadlines) -> Outstanding {
        snapshot(state).outstanding(&|site| self.page.gate().check(site).is_ok(), deadlines)
    }

    /// What the action has caused so far, and what is outstanding.
    pub(crate) fn outcome(&self, settled: bool) -> Settled {
        let mut state = self.page.tab().state();
        let blocked = state.blocking_error().is_some();
        let Outstanding { mut pending, acknowledged, .. } =
            self.outstanding(&state, &mut Deadlines::at(Instant::now()));
        let messages = state.causes.running().map_or((0, 0), |op| {
            op.messages.unanswered.extend(acknowledged);
            if op.top_committed.is_some() { (0, 0) } else { (op.messages.sent, op.messages.received) }
        });
        drop(state);
        pending.extend(self.in_documents.lock().iter().cloned());
        pending.extend(self.startup.lock().and_then(|(_, reason)| reason).map(Pending::Starting));
        pending.retain_mut(|pending| match pending {
            Pending::Request(request) => self.page.filter_request(request),
            _ => !blocked,
        });
        if !settled && pending.is_empty() {
            pending.push(Pending::Rendering);
        }
        let caused = |request: &Request| {
            request.seen_at >= self.began
                && request.cause.as_ref().is_some_and(|cause| Some(&cause.op) == self.op.as_ref())
        };
        Settled { requests: self.page.requests(caused).entries, messages, pending }
    }

    /// Goes round until the page has drawn a frame and run its tasks without starting anything more.
    pub(crate) async fn wait(&self) {
        let tab = self.page.tab();
        let activity = |state: &TabState| state.causes.action.as_ref().map(|op| op.activity);
        loop {
            let before = tab
                .wait_until_timed(|state, deadlines| {
                    match state.blocking_error().is_some() || state.causes.is_redirect_loop(Instant::now()) {
                        true => Some(None),
                        false => (!self.outstanding(state, deadlines).is_awaited).then(|| activity(state)),
                    }
                })
                .await;
            if before.is_none() || self.page.tab().state().causes.is_idle_confirmed() {
                return;
            }
            // Commands are held back from here until the new document arrives.
            let leaving = tab.wait_until(|state| {
                state.frames.top()?.navigating_to.as_ref().filter(|_| activity(state) != before).map(drop)
            });
            let is_busy = tokio::select! {
                is_busy = self.wait_for_documents(before == Some(0)) => is_busy,
                () = leaving => {
                    self.in_documents.lock().clear();
                    continue;
                }
            };
            let state = tab.state();
            if !is_busy
                && activity(&state) == before
                && !self.outstanding(&state, &mut Deadlines::at(Instant::now())).is_awaited
            {
                return;
            }
        }
    }

    /// Returns whether any document has more to come.
    async fn wait_for_documents(&self, only_input: bool) -> bool {
        let (is_new_page, is_streaming) = self
            .page
            .tab()
            .state()
            .causes
            .action
            .as_ref()
            .map_or((false, false), |op| (op.top_committed.is_some(), op.messages.is_streaming(Instant::now())));
        if is_new_page && self.await_startup().await {
            return false;
        }
        let (documents, call) = (self.page.responsive_documents(), AwaitIdle { only_input, is_streaming });
        let asking = join_all(documents.iter().map(async |document| {
            let quiet = self.with_frame_timeout(document, self.page.call(document, &call)).await?;
            self.handle_report(document, &quiet).await;
            Some(quiet)
        }));
        let answers: Vec<_> = asking.await.into_iter().flatten().collect();
        let unfinished = answers.iter().flat_map(|quiet| quiet.awaited.iter().chain(&quiet.overdue));
        let distinct: indexmap::IndexSet<_> = unfinished.copied().collect();
        *self.in_documents.lock() = distinct.into_iter().map(Pending::Work).collect();
        has_more_work(&answers, documents.len())
    }

    /// Returns false if the top document's start has been waited for already.
    async fn await_startup(&self) -> bool {
        let Ok(top) = self.page.top() else { return false };
        let is_due = self.startup.lock().is_none_or(|(awaited, _)| awaited != top.id);
        if is_due {
            self.in_documents.lock().clear();
            startup::wait_for_startup(self.page, |reason| *self.startup.lock() = Some((top.id, reason))).await;
        }
        is_due
    }

    /// `None` if the document failed, or is a frame that is slow to answer.
    async fn with_frame_timeout<T>(&self, document: &Document, call: impl Future<Output = Result<T>>) -> Option<T> {
        match document.parent {
            None => call.await.ok(),
            Some(_) => timeout(FRAME_TIMEOUT * 2, call).await.ok()?.ok(),
        }
    }

    /// Deals with what a document held back, or asked for.
    async fn handle_report(&self, document: &Document, quiet: &IdleReport) {
        let tab = self.page.tab();
        if quiet.held_navigation {
            let line = "the page has unsaved work, so it was not left; to leave anyway, repeat with dialog: \"accept\"";
            tab.report(TabEvent::Line(line.to_owned()));
        }
        for url in &quiet.held_app_links {
            tab.report(TabEvent::Line(format!(
                "the link is for another program, which was not opened: {}",
                quoted(url, 300)
            )));
        }
        if let Some(copied) = &quiet.copied {
            *self.copied.lock() = Some((document.url.clone(), copied.clone()));
        }
        for request in &quiet.new_tabs {
            tab.update(|state| state.causes.window_requested(Instant::now()));
            let opening = OpenInBackground { opener_id: tab.id(), request: request.clone() };
            if let Err(failure) = tab.call_extension(&opening).await {
                tab.report(TabEvent::Line(format!(
                    "the page asked for a new tab, which could not be opened: {failure}"
                )));
            }
        }
        if quiet.asked_for_download {
            tab.state().downloads.expect_unless_begun(self.began);
        }
    }

    /// The effects that no outline shows, and the first of the timers that were too long to wait for.
    pub async fn side_effects(&self) -> (Vec<SideEffect>, Option<Pending>) {
        let documents = self.page.responsive_documents();
        let asking = documents
            .iter()
            .map(|document| self.with_frame_timeout(document, self.page.call(document, &ReadSideEffects {})));
        let answers: Vec<_> = join_all(asking).await.into_iter().flatten().collect();
        let timers =
            answers.iter().filter_map(|answer| Duration::try_from_secs_f64(answer.later_timer_ms? / 1000.0).ok());
        let timer = timers.min().filter(|due_in| *due_in <= MAX_NAMED_TIMER).map(Pending::LaterTimer);
        let effects: std::collections::BTreeSet<_> = answers.into_iter().flat_map(|answer| answer.effects).collect();
        (effects.into_iter().collect(), timer)
    }

    /// For an action that has settled with nothing to show. Waits for a sign of an effect, and returns whether to
    /// settle and look again. That goes on for a short time, or until `deadline` while something is still to come.
    pub async fn watch_for_effect(&self, pending: &[Pending], deadline: Instant) -> bool {
        let now = Instant::now();
        let watched_since = *self.watched_since.lock().get_or_insert(now);
        let end = effect_watch_end(pending, watched_since, deadline, now);
        let documents = self.page.responsive_documents();
        if now >= end || documents.is_empty() {
            return false;
        }
        let signs = documents.iter().map(|document| Box::pin(self.page.call(document, &AwaitEffect {})));
        drop(timeout_at(end, select_all(signs)).await);
        self.page.tab().state().causes.input_sent();
        true
    }
}

impl Drop for Action<'_> {
    fn drop(&mut self) {
        let tab = self.page.tab();
        tab.update(|state| {
            state.causes.end(Instant::now());
            state.dialogs.planned = None;
        });
        // A handler that waits for a dialog goes on when that is answered, and its work is then still to be followed.
        if let (Some(op), None, Ok(runtime)) = (self.op.clone(), self.page.dialog(), Handle::try_current()) {
            let tab = tab.clone();
            // The beginning of the next action also ends this one, so a run of actions is spared a command each.
            runtime.spawn(async move {
                sleep(END_DELAY).await;
                let is_over = |latest: &ActionRecord| latest.id.as_ref().is_none_or(|id| Arc::ptr_eq(id, &op));
                if tab.state().causes.action.as_ref().is_some_and(is_over) {
                    tab.notify_scripts(&EndAction {});
                }
            });
        }
        beforeunload::restore_prompts(tab);
    }
}
