//! The messages between the hub and the extension after the handshake.

pub mod debugger;
pub mod downloads;
pub mod external;
pub mod groups;
pub mod inspect;
pub mod macros;
pub mod person;
pub mod tabs;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use ts_rs::TS;

use debugger::{DebuggerCalls, DetachReason, DevToolsEvent};
use downloads::DownloadCalls;
use tabs::{ChromeTabId, TabCalls, TabInfo};

/// The marker type for the calls that the extension answers.
pub struct Extension;

#[derive(TS)]
pub struct ExtensionCalls {
    #[ts(flatten)]
    pub debugger: DebuggerCalls,
    #[ts(flatten)]
    pub downloads: DownloadCalls,
    #[ts(flatten)]
    pub tabs: TabCalls,
    #[ts(flatten)]
    pub groups: groups::GroupCalls,
    #[ts(flatten)]
    pub inspect: inspect::InspectCalls,
    #[ts(flatten)]
    pub external: external::ExternalCalls,
    #[ts(flatten)]
    pub person: person::PersonCalls,
}

#[derive(Debug, Serialize, TS)]
pub struct ToExtension<Params> {
    pub id: u64,
    pub method: &'static str,
    pub params: Params,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FromExtension {
    Reply {
        id: u64,
        #[ts(type = "unknown")]
        result: Box<RawValue>,
    },
    /// The call threw; `message` is Chrome's own text.
    Failure {
        id: u64,
        message: String,
    },
    DevTools(DevToolsEvent),
    Event(ExtensionEvent),
    /// Sent regularly, because Chrome stops a service worker whose socket is silent.
    Ping,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ExtensionEvent {
    Detached {
        tab_id: ChromeTabId,
        reason: DetachReason,
    },
    TabRemoved {
        tab_id: ChromeTabId,
    },
    /// Chrome gave a tab a new id, as it may when it discards one. `TabRemoved` follows for the old id.
    TabReplaced {
        old_id: ChromeTabId,
        new_id: ChromeTabId,
    },
    /// Some tab was shown, moved, grouped or otherwise changed.
    TabsChanged,
    /// A tab that a page opened has been sent to another URL before it had any page.
    OpenedTabRedirected {
        opener_id: ChromeTabId,
        tab_id: ChromeTabId,
        url: String,
    },
    /// A page opened a tab or a window.
    TabOpened {
        opener_id: ChromeTabId,
        tab: TabInfo,
    },
    /// The person used one of the extension's own pages or notifications. `AnswerPerson` replies with the same ticket.
    Person {
        ticket: u64,
        command: person::PersonCommand,
    },
    /// Another extension sent ours a message. `request` is its JSON text, and `sender` is the id that Chrome verified.
    ExternalRequest {
        ticket: u64,
        sender: String,
        request: String,
    },
}

/// Which browser profile an extension runs in.
#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BrowserIdentity {
    /// Stays the same for as long as the extension is installed in the profile.
    pub id: String,
    /// Changes when the browser restarts, after which Chrome reuses tab ids for other tabs.
    pub run: String,
    /// What the person has named the profile.
    pub name: Option<String>,
    /// It is the profile that `tabwright browser` opens.
    #[serde(default)]
    pub is_separate: bool,
    pub brand: String,
    pub version: String,
}
