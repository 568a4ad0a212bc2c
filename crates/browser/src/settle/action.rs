//! The span of one action, from just before its input until the page has settled.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use futures_util::future::join_all;
use tabwright_protocol::page::settling::{AwaitQuiet, BeginAction, EndAction, ProveQuiet};
use tokio::runtime::Handle;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::Pending;
use crate::{
    DialogAnswer, Document, News, Page, Result,
    cdp::input::DispatchKeyEvent,
    network::Request,
    tab::{Alarm, LINGER, Live},
};

/// A stuck advertisement must not hold up the page around it.
const FRAME_PATIENCE: Duration = Duration::from_millis(1500);

#[derive(Debug, Clone, Default)]
pub struct ActionOptions {
    /// The caller's own name for the action, instead of `op_N`.
    pub opid: Option<String>,
    /// The answer to a confirm or prompt. Accepting also lets the action leave a page with unsaved work.
    pub dialog: Option<DialogAnswer>,
}

/// Tracing ends when this is dropped, settled or not.
pub struct Action<'a> {
    page: &'a Page,
    op: Option<Arc<str>>,
    began: Instant,
}

#[derive(Debug, Default)]
pub struct Settled {
    pub op: Option<Arc<str>>,
    pub requests: Vec<Request>,
    pub pending: Vec<Pending>,
}

impl Page {
    /// Call just before sending input.
    pub async fn begin_action(&self, options: ActionOptions) -> Result<Action<'_>> {
        static LAST_OP: AtomicU64 = AtomicU64::new(0);
        let op = options.opid.unwrap_or_else(|| format!("op_{}", LAST_OP.fetch_add(1, Ordering::Relaxed) + 1));
        let may_leave = matches!(options.dialog, Some(DialogAnswer::Accept(_)));
        let action = self.begin(Some(op.into()), options.dialog);

        let top = self.top()?;
        if self.dialog().is_some() {
            // Only its answer can follow, and the page takes no command before that.
            return Ok(action);
        }
        let mut traced_sessions = Vec::new();
        let arming = self.open_documents().into_iter().map(|document| {
            let first_of_session = !traced_sessions.contains(&document.session);
            traced_sessions.push(document.session.clone());
            async move {
                let arm = async {
                    // A page that cannot be traced can still be acted on.
                    if first_of_session {
                        drop(self.start_tracing(&document).await);
                    }
                    self.call(&document, &BeginAction { may_leave }).await
                };
                if document.id == top.id {
                    return arm.await;
                }
                drop(timeout(FRAME_PATIENCE, arm).await);
                Ok(())
            }
        });
        join_all(arming).await.into_iter().collect::<Result<()>>()?;
        if may_leave {
            self.silence_leave_prompts().await;
        }
        Ok(action)
    }

    pub(crate) fn begin(&self, op: Option<Arc<str>>, dialog: Option<DialogAnswer>) -> Action<'_> {
        self.tab().update(|live| {
            live.causes.begin(op.clone());
            live.dialogs.planned = dialog.map(|answer| (answer, self.gate.clone()));
            live.news.last_popup = None;
        });
        Action { page: self, op, began: Instant::now() }
    }

    /// For after an action's last input. Sent along with the calls that check the input, it spares `settle` its own.
    pub(crate) async fn prove_quiet(&self, document: &Document) {
        let is_only_input = || self.tab().live().causes.op.as_ref().is_some_and(|op| op.activity == 0);
        if self.documents().len() == 1 && is_only_input() && self.call(document, &ProveQuiet {}).await.unwrap_or(false)
        {
            self.tab().live().causes.op.iter_mut().for_each(|op| op.is_proven_quiet = true);
        }
    }

    /// Whether the latest action was proven quiet, and has caused nothing since.
    pub(crate) fn is_proven_quiet(&self) -> bool {
        self.tab().live().causes.op.as_ref().is_some_and(|op| op.is_proven_quiet && op.activity == 0)
    }

    /// The top document and the admitted frames that the agent has seen into, parents first.
    pub(crate) fn open_documents(&self) -> Vec<Document> {
        let mut documents = self.documents();
        documents.retain(|document| self.admits(document) && (document.parent.is_none() || self.has_script(document)));
        documents
    }
}

impl Action<'_> {
    /// Waits, at most for `cap`, until nothing that the action caused is outstanding. It never fails: the action has
    /// happened, whatever becomes of the page.
    pub async fn settle(&self, cap: Duration) -> Settled {
        let settled = timeout_at(Instant::now() + cap, self.wait()).await.is_ok();
        self.outcome(settled)
    }

    /// Ends the action, and says what is outstanding.
    pub(crate) fn outcome(&self, settled: bool) -> Settled {
        let live = self.page.tab().live();
        let blocked = live.obstacle().is_some();
        let mut pending: Vec<_> = live.pending(&mut Alarm::default()).into_iter().map(|(pending, _)| pending).collect();
        drop(live);
        pending.retain_mut(|pending| match pending {
            Pending::Request(request) => self.page.admit_request(request),
            _ => !blocked,
        });
        if !settled && pending.is_empty() {
            pending.push(Pending::Rendering);
        }
        let caused = |request: &Request| {
            request.seen_at >= self.began
                && request.cause.as_ref().is_some_and(|cause| Some(&cause.op) == self.op.as_ref())
        };
        let requests = self.page.requests(caused).entries;
        self.end();
        Settled { op: self.op.clone(), requests, pending }
    }

    fn end(&self) {
        self.page.tab().update(|live| {
            live.causes.end();
            live.dialogs.planned = None;
        });
    }

    /// Goes round until the page has drawn a frame and run its tasks without starting anything more.
    pub(crate) async fn wait(&self) {
        let tab = self.page.tab();
        let activity = |live: &Live| live.causes.op.as_ref().map(|op| op.activity);
        loop {
            let before = tab
                .until_timed(|live, alarm| match live.obstacle() {
                    Some(_) => Some(None),
                    None => live.pending(alarm).iter().all(|(_, awaited)| !awaited).then(|| activity(live)),
                })
                .await;
            if before.is_none() || self.page.is_proven_quiet() {
                return;
            }
            let busy = tokio::select! {
                busy = join_all(self.page.open_documents().into_iter().map(|document| self.is_busy(document, before == Some(0)))) => busy,
                // Commands are held back from here until the new document arrives.
                () = tab.until(|live| live.frames.top()?.navigating_to.as_ref().filter(|_| activity(live) != before).map(drop)) => continue,
            };
            let awaits_download = tab.live().downloads.is_starting(&mut Alarm::default());
            if !busy.contains(&true) && !awaits_download && activity(&tab.live()) == before {
                return;
            }
        }
    }

    async fn is_busy(&self, document: Document, only_input: bool) -> bool {
        let call = AwaitQuiet { only_input };
        let quiet = self.page.call(&document, &call);
        let answer = if document.parent.is_none() { Ok(quiet.await) } else { timeout(FRAME_PATIENCE, quiet).await };
        let Ok(Ok(quiet)) = answer else { return false };
        if quiet.held_navigation {
            self.page.tab().report(News::Line(
                "the page has unsaved work, so it was not left; to leave anyway, repeat with dialog: \"accept\""
                    .to_owned(),
            ));
        }
        if quiet.held_link {
            const CTRL_AND_COMMAND: u8 = 2 | 4;
            self.page.tab().update(|live| live.causes.window_requested());
            let release = DispatchKeyEvent { r#type: "keyUp", modifiers: CTRL_AND_COMMAND, ..Default::default() };
            drop(self.page.send(&document, &release).await);
        }
        if quiet.asked_for_download {
            self.page.tab().live().downloads.expect_unless_begun(self.began);
        }
        quiet.was_animating
    }
}

impl Drop for Action<'_> {
    fn drop(&mut self) {
        let tab = self.page.tab();
        self.end();
        if self.op.is_some() {
            tab.cut_chains();
            tab.tell_scripts(&EndAction {});
            let tab = tab.clone();
            drop(Handle::try_current().map(|runtime| {
                runtime.spawn(async move {
                    sleep(LINGER).await;
                    if !tab.live().causes.has_acted_within(LINGER) {
                        tab.stop_tracing();
                    }
                })
            }));
        }
        tab.restore_leave_prompts();
    }
}
