//! Follows one action, from just before its input until the page has settled.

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
/// How long after an action the page scripts are told that it has ended, unless another has begun by then.
const END_DELAY: Duration = Duration::from_millis(20);
const FINAL_CHECK_TIMEOUT: Duration = Duration::from_millis(200);
/// A receipt does not mention timers that are due later than this. They are housekeeping, such as a session timeout.
const MAX_NAMED_TIMER: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Default)]
pub struct ActionOptions {
    /// The caller's own name for the action, instead of `op_N`.
    pub opid: Option<String>,
    /// The answer to a confirm or prompt. Accepting also lets the action leave a page with unsaved work.
    pub dialog: Option<DialogAnswer>,
    /// Set for an action that sends no input event to the page, such as running a script.
    pub is_without_input: bool,
    /// What the agent last copied. A paste gets this, and never the person's clipboard.
    pub clipboard: Option<Clipboard>,
}

/// A running action. The work that it causes is followed until this value is dropped.
pub struct Action<'a> {
    page: &'a Page,
    id: Option<Arc<str>>,
    began: Instant,
    /// The tab's attach count when the action began.
    attach_count: u32,
    begin: BeginAction,
    /// The unfinished work that the documents last reported.
    in_documents: Mutex<Vec<Pending>>,
    copied: Mutex<Option<(String, Clipboard)>>,
    /// The new top document whose startup has been waited for, and why it is not ready, if it is not.
    startup: Mutex<Option<(DocumentId, Option<BusyReason>)>>,
    /// When the action was first seen to have settled with no effect.
    watched_since: Mutex<Option<Instant>>,
    /// This value only waits for an action that another one owns, so dropping it ends nothing.
    is_borrowed: bool,
    /// This is a navigation that the top document's script has been told to follow.
    is_followed_navigation: bool,
}

#[derive(Debug, Default)]
pub struct Settled {
    pub requests: Vec<Request>,
    /// How many WebSocket messages the action sent, and how many messages came back.
    pub messages: (u32, u32),
    pub pending: Vec<Pending>,
}

/// Starts following an action. Call this just before sending its input.
pub async fn begin_action(page: &Page, options: ActionOptions) -> Result<Action<'_>> {
    static LAST_ID: AtomicU64 = AtomicU64::new(0);
    let id = options.opid.unwrap_or_else(|| format!("op_{}", LAST_ID.fetch_add(1, Ordering::Relaxed) + 1));
    let may_leave = matches!(options.dialog, Some(DialogAnswer::Accept(_)));
    let mut action = start_action(page, Some(id.into()), options.dialog);
    (action.begin.may_leave, action.begin.has_input) = (may_leave, !options.is_without_input);
    action.begin.clipboard = options.clipboard;

    let top = page.top()?;
    // An open dialog blocks all commands to the page. The action can then only be the answer to that dialog.
    if page.dialog().is_none() {
        tokio::join!(action.begin_in(&top), action.follow_new_frames()).0?;
        if may_leave {
            beforeunload::suppress_prompts(page).await;
        }
    }
    page.tab().state().causes.running().into_iter().for_each(|action| action.is_armed = true);
    Ok(action)
}

pub(crate) fn start_action(page: &Page, id: Option<Arc<str>>, dialog: Option<DialogAnswer>) -> Action<'_> {
    page.tab().update(|state| {
        state.causes.begin(id.clone());
        state.dialogs.planned = dialog.map(|answer| (answer, page.gate.clone()));
        state.events.last_popup = None;
    });
    new_action(page, id, false)
}

/// Waits, in the middle of the running action, for what its input has caused so far.
pub(crate) async fn settle_so_far(page: &Page, limit: Duration) {
    drop(timeout(limit, new_action(page, None, true).wait()).await);
}

fn new_action(page: &Page, id: Option<Arc<str>>, is_borrowed: bool) -> Action<'_> {
    Action {
        page,
        id,
        began: Instant::now(),
        attach_count: page.attach_count(),
        begin: BeginAction { channel: page.tab().tracker_channel.clone(), ..BeginAction::default() },
        in_documents: Mutex::default(),
        copied: Mutex::default(),
        startup: Mutex::default(),
        watched_since: Mutex::default(),
        is_borrowed,
        is_followed_navigation: false,
    }
}

/// Checks that the page is idle after an action's last input. The check shares a command with the calls that verify the
/// input, and if it passes, settling needs no round trip of its own.
pub(crate) async fn confirm_idle(page: &Page, document: &Document) {
    let is_only_input = || page.tab().state().causes.action.as_ref().is_some_and(|action| action.activity == 0);
    let is_only_document = page.responsive_documents().len() == 1;
    if is_only_document && is_only_input() && page.call(document, &CheckIdle {}).await.unwrap_or(false) {
        page.tab().state().causes.action.iter_mut().for_each(|action| action.is_idle_confirmed = true);
    }
}

impl Action<'_> {
    pub fn op(&self) -> Option<&str> {
        self.id.as_deref()
    }

    /// Whether the debugger was detached for part of the action, so that some of its events may have been missed.
    pub fn has_gap(&self) -> bool {
        self.page.attach_count() != self.attach_count || !self.page.tab().is_attached()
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

    /// Follows the timers and transitions with which the page answers a navigation that keeps its document.
    pub(crate) async fn follow_in_same_document(&mut self) {
        let (Ok(top), None) = (self.page.top(), self.page.dialog()) else { return };
        (self.begin.may_leave, self.is_followed_navigation) = (true, true);
        // A stuck page must not keep the agent from leaving it.
        drop(timeout(FRAME_TIMEOUT, self.begin_in(&top)).await);
    }

    /// Begins the action in the frames that have been read since it began.
    pub async fn follow_new_frames(&self) {
        let page = self.page;
        let is_new = |document: &Document| {
            document.parent.is_some()
                && page
                    .tab()
                    .state()
                    .causes
                    .running()
                    .is_some_and(|action| action.frames.insert(document.frame.clone()))
        };
        let frames: Vec<_> = page.responsive_documents().into_iter().filter(is_new).collect();
        join_all(frames.iter().map(|frame| timeout(FRAME_TIMEOUT, self.begin_in(frame)))).await;
    }

    /// Waits until nothing that the action caused is outstanding, or until the deadline. It never fails: the action
    /// has happened, whatever becomes of the page.
    pub async fn settle_by(&self, deadline: Instant) -> Settled {
        // Even when the deadline is near or past, allow time for one check of the page.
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
        let messages = state.causes.running().map_or((0, 0), |action| {
            action.messages.unanswered.extend(acknowledged);
            if action.top_committed.is_some() { (0, 0) } else { (action.messages.sent, action.messages.received) }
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
                && request.cause.as_ref().is_some_and(|cause| Some(&cause.op) == self.id.as_ref())
        };
        Settled { requests: self.page.requests(caused).entries, messages, pending }
    }

    /// Waits until nothing is outstanding, and the page has drawn a frame and run its tasks without starting more work.
    pub(crate) async fn wait(&self) {
        let tab = self.page.tab();
        let activity = |state: &TabState| state.causes.action.as_ref().map(|action| action.activity);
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
            // Once the top frame starts to navigate, Chrome holds commands until the new document arrives, so stop
            // waiting for the old one's answer.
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

    /// Waits for each document to be idle, and returns whether they must be asked again.
    async fn wait_for_documents(&self, only_input: bool) -> bool {
        let (is_new_page, is_streaming) = match &self.page.tab().state().causes.action {
            Some(action) => (action.top_committed.is_some(), action.messages.is_streaming(Instant::now())),
            None => (false, false),
        };
        if is_new_page && self.await_startup().await {
            return false;
        }
        let (documents, call) = (self.page.responsive_documents(), AwaitIdle { only_input, is_streaming });
        let calls = join_all(documents.iter().map(async |document| {
            let report = self.with_frame_timeout(document, self.page.call(document, &call)).await?;
            self.handle_report(document, &report).await;
            Some(report)
        }));
        let answers: Vec<_> = calls.await.into_iter().flatten().collect();
        let unfinished = answers.iter().flat_map(|report| report.awaited.iter().chain(&report.overdue));
        let distinct: indexmap::IndexSet<_> = unfinished.copied().collect();
        *self.in_documents.lock() = distinct.into_iter().map(Pending::Work).collect();
        has_more_work(&answers, documents.len())
    }

    /// Waits for a new top document to render. Returns false if that has been done already.
    async fn await_startup(&self) -> bool {
        let Ok(top) = self.page.top() else { return false };
        let is_new = self.startup.lock().is_none_or(|(awaited, _)| awaited != top.id);
        if is_new {
            self.in_documents.lock().clear();
            let remember = |reason| *self.startup.lock() = Some((top.id, reason));
            remember(startup::wait_for_startup(self.page, |reason| remember(Some(reason))).await);
        }
        is_new
    }

    /// Returns `None` if the call fails, or if the document is a subframe that is slow to answer.
    async fn with_frame_timeout<T>(&self, document: &Document, call: impl Future<Output = Result<T>>) -> Option<T> {
        match document.parent {
            None => call.await.ok(),
            Some(_) => timeout(FRAME_TIMEOUT * 2, call).await.ok()?.ok(),
        }
    }

    /// Reports what a document's script blocked, and carries out what it asked the hub to do.
    async fn handle_report(&self, document: &Document, report: &IdleReport) {
        let tab = self.page.tab();
        if report.held_navigation {
            let line = "the page has unsaved work, so it was not left; to leave anyway, repeat with dialog: \"accept\"";
            tab.report(TabEvent::Line(line.to_owned()));
        }
        for url in &report.held_app_links {
            tab.report(TabEvent::Line(format!(
                "the link is for another program, which was not opened: {}",
                quoted(url, 300)
            )));
        }
        if let Some(copied) = &report.copied {
            *self.copied.lock() = Some((document.url.clone(), copied.clone()));
        }
        for request in &report.new_tabs {
            tab.update(|state| state.causes.window_requested(Instant::now()));
            let opening = OpenInBackground { opener_id: tab.id(), request: request.clone() };
            if let Err(failure) = tab.call_extension(&opening).await {
                tab.report(TabEvent::Line(format!(
                    "the page asked for a new tab, which could not be opened: {failure}"
                )));
            }
        }
        if report.asked_for_download {
            tab.state().downloads.expect_unless_begun(self.began);
        }
    }

    /// Returns the effects that an outline does not show, and the earliest timer that was too long to wait for.
    pub async fn side_effects(&self) -> (Vec<SideEffect>, Option<Pending>) {
        let documents = self.page.responsive_documents();
        let calls = documents
            .iter()
            .map(|document| self.with_frame_timeout(document, self.page.call(document, &ReadSideEffects {})));
        let answers: Vec<_> = join_all(calls).await.into_iter().flatten().collect();
        let timers =
            answers.iter().filter_map(|answer| Duration::try_from_secs_f64(answer.later_timer_ms? / 1000.0).ok());
        let timer = timers.min().filter(|due_in| *due_in <= MAX_NAMED_TIMER).map(Pending::LaterTimer);
        let effects: std::collections::BTreeSet<_> = answers.into_iter().flat_map(|answer| answer.effects).collect();
        (effects.into_iter().collect(), timer)
    }

    /// Waits for a late effect of an action that has settled without any. Returns whether the caller should settle and
    /// read the page again. It returns false after a short time, or at `deadline` if something is still expected.
    pub async fn watch_for_effect(&self, pending: &[Pending], deadline: Instant) -> bool {
        let now = Instant::now();
        let watched_since = *self.watched_since.lock().get_or_insert(now);
        let end = effect_watch_end(pending, watched_since, deadline, now);
        let documents = self.page.responsive_documents();
        if now >= end || documents.is_empty() {
            return false;
        }
        let effects = documents.iter().map(|document| Box::pin(self.page.call(document, &AwaitEffect {})));
        drop(timeout_at(end, select_all(effects)).await);
        self.page.tab().state().causes.input_sent();
        true
    }
}

impl Drop for Action<'_> {
    fn drop(&mut self) {
        if self.is_borrowed {
            return;
        }
        let tab = self.page.tab();
        tab.update(|state| {
            state.causes.end(Instant::now());
            state.dialogs.planned = None;
        });
        // An event handler that is blocked by a dialog resumes when the dialog is answered. Its work must still be
        // followed then, so the page is not told that the action has ended.
        if let (Some(id), None, Ok(runtime)) = (self.id.clone(), self.page.dialog(), Handle::try_current()) {
            let tab = tab.clone();
            // Beginning the next action also ends this one, so the delay saves a command between consecutive actions.
            runtime.spawn(async move {
                sleep(END_DELAY).await;
                let is_over = |latest: &ActionRecord| latest.id.as_ref().is_none_or(|other| Arc::ptr_eq(other, &id));
                if tab.state().causes.action.as_ref().is_some_and(is_over) {
                    tab.notify_scripts(&EndAction {});
                }
            });
        }
        if self.is_followed_navigation {
            tab.notify_scripts(&EndAction {});
        }
        beforeunload::restore_prompts(tab);
    }
}
