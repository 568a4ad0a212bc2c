//! The hub's side of the tracker: the script in each page's own world that knows which task an action caused.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use crate::{
    News, Tab,
    cdp::{
        Session,
        page::AddScriptToEvaluateOnNewDocument,
        runtime::{CallFrame, ConsoleApiCalled, Evaluate, StackTrace},
    },
};

const TRACKER: &str = include_str!("../../../../web/injected/dist/tracker.js");
const PRINT: &str = include_str!("../../../../web/injected/dist/print.js");
/// The name that the tracker's frames have in a stack.
const TRACKER_URL: &str = "tabwright-tracker";
/// The name under which an agent's script runs.
pub(crate) const SCRIPT_URL: &str = "tabwright-script";

/// What the stack of a request says of its cause.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Origin {
    Action,
    Background,
    /// It came from a worker, an element, or a task that the tracker could not trace.
    Unknown,
}

impl Origin {
    /// The tracker sends a request through a function that is named for its cause.
    pub fn of(stack: Option<&StackTrace>) -> Self {
        let marked = |frame: &CallFrame| match (frame.url.as_str(), frame.function_name.as_str()) {
            (SCRIPT_URL, _) | (TRACKER_URL, "withinAction") => Some(Self::Action),
            (TRACKER_URL, "withinBackground") => Some(Self::Background),
            _ => None,
        };
        stack.and_then(|stack| stack.call_frames.iter().find_map(marked)).unwrap_or(Self::Unknown)
    }
}

pub(crate) fn is_trackers(frame: &CallFrame) -> bool {
    frame.url == TRACKER_URL
}

pub(crate) fn new_tracker_channel() -> String {
    format!("{:016x}", RandomState::new().hash_one(()))
}

impl Tab {
    /// Puts the tracker into the session's documents, present and future.
    pub(crate) fn install_tracker(&self, session: &Session) {
        let source = format!("{TRACKER}({:?})", self.tracker_channel);
        self.post(session, &AddScriptToEvaluateOnNewDocument { source, run_immediately: true });
    }

    pub(crate) fn is_from_tracker(&self, call: &ConsoleApiCalled) -> bool {
        call.context.as_ref().is_some_and(|context| context.starts_with("tabwright#"))
    }

    /// The one thing that a tracker tells the hub unasked.
    pub(crate) fn print_skipped(self: &Arc<Self>, session: &Session, call: &ConsoleApiCalled) {
        let channel = call.args.first().and_then(|argument| argument.value.as_ref()?.as_str());
        // Chrome repeats old messages to each new session.
        let is_fresh = jiff::Timestamp::now().as_millisecond() as f64 - call.timestamp < 2000.0;
        if channel != Some(&self.tracker_channel) || !is_fresh {
            return;
        }
        if self.is_agents_doing() {
            let line = "the page asked to print; Chrome's print dialog was kept closed, and nothing was printed";
            return self.report(News::Line(line.to_owned()));
        }
        // The person opened a page that prints as it loads.
        let context = self.live().frames.unique_context_id(session, call.execution_context_id);
        if let Some(unique_context_id) = context {
            self.post(session, &Evaluate { expression: PRINT.to_owned(), unique_context_id, ..Default::default() });
        }
    }
}
