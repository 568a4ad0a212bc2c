use serde::{Deserialize, Serialize};

/// The code in brackets at the start of a failed reply. Programs match on these names, so they must not change.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumIter, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ErrorCode {
    BadArguments,
    NoHub,
    NoBrowser,
    BrowserReconnecting,
    BrowserError,
    NoTab,
    TabNotFound,
    TabClosed,
    TabBusy,
    TabCrashed,
    PageUnresponsive,
    RestrictedPage,
    NotFound,
    Ambiguous,
    StaleRef,
    Covered,
    NotVisible,
    Disabled,
    ValueRejected,
    DialogOpen,
    UnsavedChanges,
    NavigationFailed,
    ScriptError,
    Timeout,
    Cancelled,
    OutcomeUnknown,
    NeedsPermission,
    NeedsUser,
    Denied,
    Paused,
    QueueFull,
    TooLarge,
    StorageError,
    DownloadFailed,
    Incomplete,
    UnexpectedOutcome,
}
