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
        runtime::{AddBinding, BindingCalled, CallFrame, Evaluate, StackTrace},
    },
};

const TRACKER: &str = include_str!("../../../../web/main-world/dist/tracker.js");
const PRINT: &str = include_str!("../../../../web/main-world/dist/print.js");
/// The name that the tracker's frames have in a stack.
const TRACKER_URL: &str = "tabwright-tracker";
/// The name under which an agent's script runs.
pub(crate) const SCRIPT_URL: &str = "tabwright-script";

/// What a tracker tells the hub unasked.
#[derive(serde::Deserialize)]
struct Told {
    channel: String,
    notice: Notice,
    value: String,
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Notice {
    Print,
    Password,
}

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
    [(); 2].map(|()| format!("{:016x}", RandomState::new().hash_one(()))).concat()
}

impl Tab {
    /// Puts the tracker into the session's documents, present and future.
    pub(crate) fn install_tracker(&self, session: &Session) {
        let source = format!("{TRACKER}({:?})", self.tracker_channel);
        // The binding's name gives away only the start of the channel's.
        self.post(session, &AddBinding { name: format!("tabwright{}", &self.tracker_channel[..8]) });
        self.post(session, &AddScriptToEvaluateOnNewDocument { source, run_immediately: true });
    }

    pub(crate) fn tracker_told(self: &Arc<Self>, session: &Session, call: &BindingCalled) {
        let Ok(Told { channel, notice, value }) = serde_json::from_str(&call.payload) else { return };
        match notice {
            _ if channel != self.tracker_channel => {}
            Notice::Print => self.print_skipped(session, call),
            Notice::Password => {
                let live = &mut *self.live();
                live.password_entered(live.frames.site_in(session, Some(call.execution_context_id)), value);
            }
        }
    }

    fn print_skipped(self: &Arc<Self>, session: &Session, call: &BindingCalled) {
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
