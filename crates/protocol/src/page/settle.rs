//! Watching a document while an action takes effect.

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

/// From now until `EndAction`, the work that input starts is followed.
#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BeginAction {
    /// The name of the events by which the tracker in the page's own world is reached.
    pub channel: String,
    /// Otherwise a navigation that would open "Leave site?" is held back.
    pub may_leave: bool,
    /// Otherwise the action is a script or the like, and any task with no other known cause is taken for its own.
    pub has_input: bool,
    /// What the agent last copied.
    pub clipboard: Option<Clipboard>,
    /// Whether the value of a password, card or code field may be copied.
    pub reveal: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, TS)]
pub struct Clipboard {
    /// The copied content, keyed by MIME type.
    #[ts(type = "Record<string, string>")]
    pub data: BTreeMap<String, String>,
    /// If set, the content was not kept and `data` is empty.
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
    /// The URL of the document that holds the link or form.
    pub from: String,
    pub referrer_policy: String,
    /// The new tab's `window.name`.
    pub window_name: String,
    /// Set if the page script must navigate the new tab itself, because the tab keeps its opener or the form cannot be
    /// submitted from elsewhere. The extension uses it to refer to this request.
    pub token: Option<String>,
    pub form: Option<FormSubmission>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct FormSubmission {
    pub method: String,
    /// The form's `enctype`.
    pub encoding: String,
    /// The name and value of each text entry. Files stay in the page.
    pub fields: Vec<(String, String)>,
}

/// Something that an action has started in a document, and that ends later.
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
    /// The rest wait for the person, in a prompt of Chrome's own.
    Location,
    Notifications,
    Clipboard,
    Camera,
    /// Of a screen, a device, a passkey or an app to share with.
    Choice,
}

/// Answers once the document has drawn a frame, run its queued tasks and finished the action's work and transitions.
/// While work goes on it answers several times a second, so that the hub always knows what is outstanding.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AwaitIdle {
    /// The input has set nothing else going, so the frame that followed it is the one that counts.
    pub only_input: bool,
    /// Messages that may belong to the action are still arriving, so changing content is waited for.
    pub is_streaming: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct IdleReport {
    /// Work that is still worth waiting for.
    pub awaited: Vec<Work>,
    /// Work that is unfinished, and no longer waited for.
    pub overdue: Vec<Work>,
    /// Work ended during the wait, and another document may be about to answer it.
    pub has_worked: bool,
    /// Transitions ended during the wait, and the page may answer their end with more.
    pub was_animating: bool,
    pub held_navigation: bool,
    /// The URLs of links to other programs, which were not followed.
    pub held_app_links: Vec<String>,
    /// A link with `download` was followed, of which DevTools says nothing until the file begins to arrive.
    pub asked_for_download: bool,
    pub new_tabs: Vec<NewTabRequest>,
    pub copied: Option<Clipboard>,
}

/// Answers once the document's content has changed or new work has begun, and after a short time at the latest.
#[derive(Debug, Serialize, TS)]
pub struct AwaitEffect {}

#[derive(Debug, Serialize, TS)]
pub struct ReadSideEffects {}

/// An effect that no outline shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SideEffect {
    Canvas,
    Picture,
    /// Styles, sizes, formatting, or markup with no text.
    Look,
    Scroll,
    Title,
    Media,
    Storage,
    Message,
    /// A field that takes text got the focus.
    Focus,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SideEffects {
    pub effects: Vec<SideEffect>,
    /// Time until the first of the action's timers that were too long to wait for.
    pub later_timer_ms: Option<f64>,
}

/// The first of a run of these calls starts to watch the document.
#[derive(Debug, Serialize, TS)]
pub struct ReadStability {
    pub channel: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Stability {
    /// How long no content has been seen to change, clocks aside.
    pub unchanged_ms: f64,
    /// It waits for storage, a computation or a worker's answer that it asked for as it started.
    pub is_working: bool,
    /// It has set a short timer that is still to fire, and that is no part of a loop.
    pub has_timers: bool,
    /// It has scripts, and shows nothing to read or use.
    pub is_blank: bool,
    pub shows_spinner: bool,
    /// Most of it was not in its HTML.
    pub is_drawn_by_script: bool,
}

/// Whether `AwaitIdle` would soon answer with nothing to tell. It consumes nothing, and says no at once if the guard
/// has seen something amiss, so that it can travel with `ReadInterceptor`. A yes also says that the field which the action
/// read last still holds what was read.
#[derive(Debug, Serialize, TS)]
pub struct CheckIdle {}

#[derive(Debug, Serialize, TS)]
pub struct EndAction {}

#[derive(Debug, Serialize, TS)]
pub struct WatchForChange {}

/// Answers once the document may have changed since `WatchForChange`.
#[derive(Debug, Serialize, TS)]
pub struct AwaitChange {}

/// The index of the first that a person can see.
#[derive(Debug, Serialize, TS)]
pub struct AnyVisible {
    pub nodes: Vec<NodeId>,
}

/// Whether Chrome would ask "Leave site?".
#[derive(Debug, Serialize, TS)]
pub struct BlocksUnload {}

/// The tab is going idle: every observer and listener of ours is to go.
#[derive(Debug, Serialize, TS)]
pub struct StopWatching {}
