//! Remembers when each action ran, so that the page's entries can be matched to it afterwards.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use tabwright_protocol::page::performance::CollectGarbage;
use tokio::time::Instant;

use super::recorder::{Recorder, Subject};
use crate::{page::Page, tab::DocumentId};

const MAX_ACTIONS: usize = 200;
/// An action is not held up for longer than this by another tab's trace.
const TRACE_TURN_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(super) struct PastAction {
    pub opid: Arc<str>,
    pub began: Instant,
    pub ended: Instant,
    /// The top document before the action, and after it.
    pub documents: (Option<DocumentId>, DocumentId),
}

#[derive(Default)]
struct ActionLog {
    past: VecDeque<PastAction>,
    /// The agent and the opid of the one action that is to be traced.
    to_trace: Option<(Option<String>, String)>,
}

/// The latest action with this opid.
pub(super) fn find(page: &Page, opid: &str) -> Option<PastAction> {
    page.tab().slot::<ActionLog>().lock().past.iter().rev().find(|action| *action.opid == *opid).cloned()
}

/// Has this agent's next action with this opid traced. Nothing is switched on until then.
pub fn trace_next(page: &Page, opid: &str) {
    page.tab().slot::<ActionLog>().lock().to_trace = Some((page.gate().agent_id().map(str::to_owned), opid.to_owned()));
}

/// Times an action until this value is dropped.
pub struct ActionTimer<'a> {
    page: &'a Page,
    opid: Option<Arc<str>>,
    began: Instant,
    document: Option<DocumentId>,
    recorder: Option<Recorder>,
}

fn top_document(page: &Page) -> Option<DocumentId> {
    page.tab().state().frames.top().map(|top| top.document)
}

/// V8's profiler cannot see a loop that was optimized before it started, and charges that time to the caller. A garbage
/// collection discards such code.
async fn start_trace(page: &Page) -> Recorder {
    if let Ok(top) = page.top() {
        // If the page cannot answer, the action itself will say so.
        drop(page.call(&top, &CollectGarbage {}).await);
    }
    Recorder::start(page, TRACE_TURN_TIMEOUT).await
}

impl<'a> ActionTimer<'a> {
    /// Sends nothing to the browser, unless `trace_next` has named `requested_opid`.
    pub async fn start(page: &'a Page, requested_opid: Option<&str>) -> Self {
        let is_this = |(agent, opid): &mut (Option<String>, String)| {
            agent.as_deref() == page.gate().agent_id() && requested_opid == Some(opid)
        };
        let is_traced = page.tab().slot::<ActionLog>().lock().to_trace.take_if(is_this).is_some();
        let recorder = if is_traced { Some(Box::pin(start_trace(page)).await) } else { None };
        Self { page, opid: None, began: Instant::now(), document: top_document(page), recorder }
    }

    /// Marks the end of the preparations, whose work is not the page's. An action that never gets here is not
    /// remembered.
    pub fn begin(&mut self, opid: Option<&str>) {
        (self.opid, self.began) = (opid.map(Arc::from), Instant::now());
    }
}

impl Drop for ActionTimer<'_> {
    fn drop(&mut self) {
        let page = self.page;
        let (Some(opid), Some(document)) = (self.opid.take(), top_document(page)) else { return };
        if let Some(recorder) = self.recorder.take() {
            recorder.keep(page, Subject::new(page, Some(opid.clone()), document));
        } else {
            super::recorder::forget_action(page, &opid);
        }
        let slot = page.tab().slot::<ActionLog>();
        let past = &mut slot.lock().past;
        if past.len() == MAX_ACTIONS {
            past.pop_front();
        }
        past.push_back(PastAction {
            opid,
            began: self.began,
            ended: Instant::now(),
            documents: (self.document, document),
        });
    }
}
