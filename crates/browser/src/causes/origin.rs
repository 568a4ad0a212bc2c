//! Reads from a request's stack trace whether the tracker script traced it to an action.

use crate::cdp::runtime::{CallFrame, StackTrace};

/// The URL of the tracker script's frames in a stack trace.
pub(crate) const TRACKER_URL: &str = "tabwright-tracker";
/// The URL of the frames of an agent's own script.
pub(crate) const SCRIPT_URL: &str = "tabwright-script";

/// The cause of a request, according to its stack trace.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum RequestOrigin {
    Action,
    Background,
    /// It came from a worker, an element, or a task that the tracker could not trace.
    Unknown,
}

impl RequestOrigin {
    /// The tracker makes each request from inside a function whose name gives the cause. The innermost one decides.
    pub fn of(stack: Option<&StackTrace>) -> Self {
        let marked = |frame: &CallFrame| match (frame.url.as_str(), frame.function_name.as_str()) {
            (SCRIPT_URL, _) | (TRACKER_URL, "withinAction") => Some(Self::Action),
            (TRACKER_URL, "withinBackground") => Some(Self::Background),
            _ => None,
        };
        stack.and_then(|stack| stack.call_frames.iter().find_map(marked)).unwrap_or(Self::Unknown)
    }
}

pub(crate) fn is_tracker_frame(frame: &CallFrame) -> bool {
    frame.url == TRACKER_URL
}
