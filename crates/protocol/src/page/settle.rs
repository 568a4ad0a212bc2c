//! Calls that watch a document while an action takes effect.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript};
use crate::calls::calls;

calls!(SettleCalls for PageScript {
    DescribeDocument => DocumentInfo,
    BeginAction => (),
    AwaitIdle => IdleReport,
    CheckIdle => bool,
    AwaitEffect => (),
    ReadSideEffects => SideEffects,
    ReadStability => Stability,
    EndAction => (),
    WatchForChange => (),
    AwaitChange => (),
    AnyVisible => Option<usize>,
    BlocksUnload => bool,
    StopWatching => (),
});

#[derive(Debug, Serialize, TS)]
pub struct DescribeDocument {}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DocumentInfo {
    pub title: String,
    pub content_type: String,
}

/// Starts tracking the work that input causes, until `EndAction`.
#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BeginAction {
    /// The event name through which the page script reaches the tracker in the main world.
    pub channel: String,
    /// If false, a navigation that would show "Leave site?" is cancelled.
    pub may_leave: bool,
    /// If false, the action is a script or similar, and any task with no other known cause is attributed to it.
    pub has_input: bool,
    /// What the agent last copied.
    pub clipboard: Option<Clipboard>,
    /// Whether the value of a password, card or code field may be copied.
    pub reveal: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct Clipboard {
    /// By MIME type.
    #[ts(type = "Record<string, string>")]
    pub data: BTreeMap<String, String>,
    /// Why the copy was not kept.
    pub refusal: Option<CopyRefusal>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum CopyRefusal {
    Secret,
    TooLarge,
}

/// A link or form that would have opened a tab, and that the extension is to open in the background.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NewTabRequest {
    pub url: String,
    /// The URL of the document that asked.
    pub from: String,
    pub referrer_policy: String,
    pub form: Option<FormSubmission>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct FormSubmission {
    pub method: String,
    pub encoding: String,
    pub fields: Vec<(String, String)>,
}

/// A kind of asynchronous work that an action can start in a document.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Work {
    Timer,
    Storage,
    Computation,
    /// An answer to a message, from a worker or a frame.
    Answer,
    Spinner,
    /// Content that keeps arriving.
    Stream,
    /// This and the following kinds wait for the person to answer one of Chrome's own prompts.
    Location,
    Notifications,
    Clipboard,
    Camera,
    /// Choosing a screen, a device, a passkey or an app to share with.
    Choice,
}

/// Answers once the document has rendered a frame, run its queued tasks and finished the action's work and transitions.
/// While work continues it answers several times a second, so that the hub always knows what is pending.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AwaitIdle {
    /// The hub has seen nothing but the input, so the frame that followed the input is enough to wait for.
    pub only_input: bool,
    /// Messages that may belong to the action are still arriving, so wait while the content keeps changing.
    pub is_streaming: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct IdleReport {
    /// Work that is still worth waiting for.
    pub awaited: Vec<Work>,
    /// Work that is unfinished, and no longer waited for.
    pub overdue: Vec<Work>,
    /// The action started more work since the last report, and another document may be about to react to it.
    pub has_worked: bool,
    /// Transitions ended during the wait, and the page may react to that with more changes.
    pub was_animating: bool,
    pub held_navigation: bool,
    /// The URLs of links to other programs, which were not followed.
    pub held_app_links: Vec<String>,
    /// A link with `download` was followed. DevTools reports nothing until the file begins to arrive.
    pub asked_for_download: bool,
    pub new_tabs: Vec<NewTabRequest>,
    pub copied: Option<Clipboard>,
}

/// Answers once the document's content has changed or new work has begun, or after a short timeout.
#[derive(Debug, Serialize, TS)]
pub struct AwaitEffect {}

#[derive(Debug, Serialize, TS)]
pub struct ReadSideEffects {}

/// An effect of an action that does not show in the outline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SideEffect {
    Canvas,
    Picture,
    /// A change of styles, sizes, formatting, or markup with no text.
    Style,
    Scroll,
    Title,
    Media,
    Storage,
    Message,
    /// A text field got the focus.
    Focus,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SideEffects {
    pub effects: Vec<SideEffect>,
    /// The time until the first of the action's timers that were too long to wait for.
    pub later_timer_ms: Option<f64>,
}

/// Reports whether the document has stopped changing. The first of a series of these calls starts observing it.
#[derive(Debug, Serialize, TS)]
pub struct ReadStability {
    pub channel: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Stability {
    /// How long the content has been unchanged, ignoring clocks.
    pub unchanged_ms: f64,
    /// The page is waiting for storage, a computation or a worker's answer that it requested while loading.
    pub is_working: bool,
    /// The page has a short pending timer that is not part of a loop.
    pub has_timers: bool,
    /// The page has scripts, but shows nothing to read or use.
    pub is_blank: bool,
    pub shows_spinner: bool,
    /// Scripts added much of the page after its HTML was parsed.
    pub is_drawn_by_script: bool,
}

/// Asks whether `AwaitIdle` would soon answer with nothing to report. It consumes no state, and replies false at once
/// if the interceptor saw a problem, so it can be batched with `ReadInterceptor`. True also means that the field which
/// the action read last still has the value that was read.
#[derive(Debug, Serialize, TS)]
pub struct CheckIdle {}

#[derive(Debug, Serialize, TS)]
pub struct EndAction {}

#[derive(Debug, Serialize, TS)]
pub struct WatchForChange {}

/// Answers once the document may have changed since `WatchForChange`.
#[derive(Debug, Serialize, TS)]
pub struct AwaitChange {}

/// Replies with the index of the first element that a person can see.
#[derive(Debug, Serialize, TS)]
pub struct AnyVisible {
    pub nodes: Vec<NodeId>,
}

/// Asks whether Chrome would show "Leave site?".
#[derive(Debug, Serialize, TS)]
pub struct BlocksUnload {}

/// Removes the page script's observers and listeners, because no agent is using the tab.
#[derive(Debug, Serialize, TS)]
pub struct StopWatching {}
