//! Watching a document while an action takes effect.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript};
use crate::calls::calls;

calls!(SettlingCalls for PageScript {
    DescribeDocument => DocumentFacts,
    BeginAction => (),
    AwaitQuiet => Quiet,
    ProveQuiet => bool,
    EndAction => (),
    WatchForChange => (),
    AwaitChange => (),
    AnyVisible => Option<usize>,
    ObjectsToLeaving => bool,
    StopWatching => (),
});

#[derive(Debug, Serialize, TS)]
pub struct DescribeDocument {}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DocumentFacts {
    pub title: String,
    pub content_type: String,
}

/// From now until `EndAction`, the tasks of input events are marked in the DevTools event stream.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BeginAction {
    /// Otherwise a navigation that would open "Leave site?" is held back.
    pub may_leave: bool,
}

/// Answers once the document has drawn a frame, run its queued tasks and finished the action's transitions.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AwaitQuiet {
    /// The input has set nothing else going, so the frame that followed it is the one that counts.
    pub only_input: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Quiet {
    /// Transitions ended during the wait, and the page may answer their end with more.
    pub was_animating: bool,
    pub held_navigation: bool,
    /// A link with `download` was followed, of which DevTools says nothing until the file begins to arrive.
    pub asked_for_download: bool,
    /// A link to a new tab waits for a key event with Ctrl and Command down, which makes it open in the background.
    pub held_link: bool,
}

/// Whether `AwaitQuiet` would soon answer with nothing to tell. It consumes nothing, and says no at once if the guard
/// has seen something amiss, so that it can travel with `ReadGuard`. A yes also says that the field which the action
/// read last still holds what was read.
#[derive(Debug, Serialize, TS)]
pub struct ProveQuiet {}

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
pub struct ObjectsToLeaving {}

/// The tab is going idle: every observer and listener of ours is to go.
#[derive(Debug, Serialize, TS)]
pub struct StopWatching {}
