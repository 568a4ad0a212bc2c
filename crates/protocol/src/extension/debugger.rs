//! The relay to `chrome.debugger`.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use ts_rs::TS;

use super::{Extension, tabs::ChromeTabId};
use crate::{calls::calls, page::settle::NewTabRequest};

calls!(DebuggerCalls for Extension {
    Attach => (),
    Detach => (),
    SendCommand => CommandResult,
    OpenScriptWorlds => (),
    OpenInBackground => (),
    RemoveForeignFrames => (),
    WasDetachedByChrome => bool,
    RestoreDiscardedTab => (),
    ReadDiscardedTabSize => Option<(u32, u32)>,
});

/// Starts a fresh DevTools session. A session left by an earlier worker or hub is ended first, because Chrome
/// would not report its execution contexts and other state again.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Attach {
    pub tab_id: ChromeTabId,
    /// Only these DevTools events are relayed.
    pub events: Vec<&'static str>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Detach {
    pub tab_id: ChromeTabId,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SendCommand {
    pub tab_id: ChromeTabId,
    pub session_id: Option<String>,
    pub method: &'static str,
    #[ts(type = "Record<string, unknown>")]
    pub params: Box<RawValue>,
}

#[derive(Debug, Deserialize, TS)]
pub struct CommandResult(#[ts(type = "unknown")] pub Box<RawValue>);

/// Opens a page's link or form in a new tab without raising the window. A `TabOpened` event follows.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OpenInBackground {
    pub opener_id: ChromeTabId,
    pub request: NewTabRequest,
}

/// Creates the extension's isolated world in every frame of the tab. Only that world can see into closed shadow roots.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OpenScriptWorlds {
    pub tab_id: ChromeTabId,
}

/// Removes other extensions' frames from the tab for a while, because Chrome refuses to debug a tab that has one.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RemoveForeignFrames {
    pub tab_id: ChromeTabId,
}

/// Whether the last session on the tab was ended by Chrome, rather than by the hub or the person.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WasDetachedByChrome {
    pub tab_id: ChromeTabId,
}

/// Reloads a discarded tab, and makes Chrome render it while it stays hidden. Replies at once for any other tab.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RestoreDiscardedTab {
    pub tab_id: ChromeTabId,
}

/// A discarded tab that `RestoreDiscardedTab` could not move has no size until it is shown. The reply is the size that
/// it would have, or `None` if the tab has a size.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadDiscardedTabSize {
    pub tab_id: ChromeTabId,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DevToolsEvent {
    pub tab_id: ChromeTabId,
    pub session_id: Option<String>,
    pub method: String,
    #[ts(type = "unknown")]
    pub params: Box<RawValue>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DetachReason {
    /// Chrome also gives this reason when the tab is still open, but contains a frame that extensions may not debug.
    TargetClosed,
    CanceledByUser,
}
