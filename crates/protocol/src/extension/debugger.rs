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

/// Starts a fresh DevTools session. One left by an earlier worker or hub is dropped first, since it would replay
/// none of its state.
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

/// Opens a page's link or form in a new tab without raising the window. `TabOpened` follows.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OpenInBackground {
    pub opener_id: ChromeTabId,
    pub request: NewTabRequest,
}

/// Makes the extension's isolated world exist in every frame of the tab. Only that world sees into closed shadow roots.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OpenScriptWorlds {
    pub tab_id: ChromeTabId,
}

/// Takes other extensions' frames out of the tab for a while, since Chrome lets no debugger in beside them.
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

/// Loads a discarded tab again, and makes Chrome draw it while it stays hidden. Answers at once for any other tab.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RestoreDiscardedTab {
    pub tab_id: ChromeTabId,
}

/// A discarded tab that `RestoreDiscardedTab` could not move has no size until it is shown. This gives the size that it would have.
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
    /// Also given when the tab lives on, but holds a frame that extensions may not debug.
    TargetClosed,
    CanceledByUser,
}
