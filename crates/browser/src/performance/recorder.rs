//! Records a trace of a tab. Tracing slows the page, so it runs for one reload or one action only.

use std::{sync::Arc, time::Duration};

use futures_util::future::{BoxFuture, FutureExt, Shared};
use tokio::sync::{Mutex, oneshot};

use crate::{
    cdp::{
        DevTools,
        print::{CloseStream, ReadStream},
        tracing::{End, Start, TraceConfig},
    },
    page::Page,
    tab::{COMMAND_TIMEOUT, Document, DocumentId, Tab},
    time,
};

const CATEGORIES: &[&str] = &[
    "blink.user_timing",
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-v8.cpu_profiler",
    "loading",
    "v8.execute",
];
const BUFFER_KB: usize = 16 << 10;
const MAX_JSON_BYTES: usize = 48 << 20;
const CHUNK_BYTES: usize = 1 << 20;
const MAX_DURATION: Duration = Duration::from_secs(60);
/// How long a tab's last trace stays in memory.
const KEEP_TIME: Duration = Duration::from_secs(300);

/// Tabs can share a process, which has only one profiler, so traces take turns.
static TURN: Mutex<()> = Mutex::const_new(());

/// Why there is no trace.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum TraceError {
    #[error("another tab is being traced; try again")]
    Busy,
    #[error("Chrome refused to trace; stop any recording in DevTools, and try again")]
    Refused,
    #[error("Chrome did not deliver the trace; try again")]
    Lost,
    #[error("the tab passed through a site that this agent may not read")]
    NotGranted,
}

/// A trace as Chrome gives it, which may hold other tabs' events.
pub(super) struct RawTrace {
    pub json: String,
    /// It reached a limit, and lacks its end.
    pub is_cut: bool,
    /// The tab's documents when it began.
    pub documents: Vec<Document>,
}

pub(super) type PendingTrace = Shared<BoxFuture<'static, Result<Arc<RawTrace>, TraceError>>>;

/// What a trace is of.
#[derive(Clone, PartialEq)]
pub(super) struct Subject {
    pub agent: Option<String>,
    /// `None` for a reload.
    pub opid: Option<Arc<str>>,
    /// The top document when the trace ended.
    pub document: DocumentId,
}

impl Subject {
    pub fn new(page: &Page, opid: Option<Arc<str>>, document: DocumentId) -> Self {
        Self { agent: page.gate().agent_id().map(str::to_owned), opid, document }
    }
}

#[derive(Default)]
struct LastTrace(Option<(Subject, PendingTrace)>);

/// Dropping this ends the trace, so that a cancelled call leaves none running.
pub(super) struct Recorder {
    _running: oneshot::Sender<()>,
    trace: PendingTrace,
}

impl Recorder {
    /// Returns once the trace has begun or failed. It waits for another tab's trace for at most `patience`.
    pub async fn start(page: &Page, patience: Duration) -> Self {
        let ((running, stopped), (starting, started)) = (oneshot::channel(), oneshot::channel());
        let task = tokio::spawn(record(page.tab().clone(), page.documents(), patience, starting, stopped));
        let trace = task.map(|outcome| outcome.unwrap_or(Err(TraceError::Lost))).boxed().shared();
        let _ = started.await;
        Self { _running: running, trace }
    }

    /// Ends the trace, which replaces the tab's last one. It is read from Chrome in the background.
    pub fn keep(self, page: &Page, subject: Subject) {
        let slot = page.tab().slot::<LastTrace>();
        let identity = self.trace.downgrade();
        slot.lock().0 = Some((subject, self.trace));
        let slot = Arc::downgrade(&slot);
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return };
        runtime.spawn(async move {
            time::sleep(KEEP_TIME).await;
            if let (Some(slot), Some(expired)) = (slot.upgrade(), identity.and_then(|weak| weak.upgrade())) {
                slot.lock().0.take_if(|(_, trace)| trace.ptr_eq(&expired));
            }
        });
    }
}

pub(super) fn kept_trace(page: &Page, subject: &Subject) -> Option<PendingTrace> {
    let slot = page.tab().slot::<LastTrace>();
    let last = slot.lock();
    last.0.as_ref().filter(|(of, _)| of == subject).map(|(_, trace)| trace.clone())
}

/// Drops the trace of an earlier action with this opid, which would be mistaken for that of the latest.
pub(super) fn forget_action(page: &Page, opid: &str) {
    page.tab().slot::<LastTrace>().lock().0.take_if(|(subject, _)| subject.opid.as_deref() == Some(opid));
}

/// The browser answers these commands itself, even while the page is busy or shows a dialog.
async fn send<C: tabwright_protocol::Call<DevTools>>(tab: &Tab, command: C) -> Option<C::Reply> {
    time::timeout(COMMAND_TIMEOUT, tab.send_unchecked(&None, &command)).await?.ok()
}

async fn record(
    tab: Arc<Tab>,
    documents: Vec<Document>,
    patience: Duration,
    starting: oneshot::Sender<()>,
    stopped: oneshot::Receiver<()>,
) -> Result<Arc<RawTrace>, TraceError> {
    let turn = time::timeout(patience, TURN.lock()).await.ok_or(TraceError::Busy)?;
    let trace_config = TraceConfig {
        record_mode: "recordUntilFull",
        trace_buffer_size_in_kb: BUFFER_KB,
        included_categories: CATEGORIES,
        excluded_categories: &["*"],
    };
    if send(&tab, Start { transfer_mode: "ReturnAsStream", trace_config }).await.is_none() {
        // A start that only timed out may still take effect.
        tab.send_and_forget(&None, &End {});
        return Err(TraceError::Refused);
    }
    drop(starting);
    let is_overdue = time::timeout(MAX_DURATION, stopped).await.is_none();

    tab.state().completed_trace = None;
    send(&tab, End {}).await.ok_or(TraceError::Lost)?;
    let completing = tab.wait_until(|state| match state.completed_trace.take() {
        // A tab that has closed must not hold up the next trace.
        None if state.attachment.error().is_some() => Some(None),
        completed => completed.map(Some),
    });
    let completed = time::timeout(COMMAND_TIMEOUT, completing).await.flatten().ok_or(TraceError::Lost)?;
    drop(turn);

    let read = read_json(&tab, &completed.stream).await;
    tab.send_and_forget(&None, &CloseStream { handle: completed.stream });
    let (json, is_whole) = read.ok_or(TraceError::Lost)?;
    Ok(Arc::new(RawTrace { json, is_cut: !is_whole || is_overdue || completed.data_loss_occurred, documents }))
}

/// Also says whether that is all of it.
async fn read_json(tab: &Tab, stream: &str) -> Option<(String, bool)> {
    let mut json = String::new();
    while json.len() < MAX_JSON_BYTES {
        let chunk = send(tab, ReadStream { handle: stream.to_owned(), size: CHUNK_BYTES }).await?;
        json += &chunk.data;
        if chunk.eof {
            return Some((json, true));
        }
    }
    // Chrome writes one event on each line.
    json.truncate(json.rfind(",\n")?);
    Some((json + "]}", false))
}
