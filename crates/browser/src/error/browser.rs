//! Errors between the hub and a document, and how Chrome's error texts map to them.

use tabwright_protocol::{ErrorCode, page::NodeId};

use super::{
    Fault,
    page_load::{SIGN_IN_PROMPT, load_error_advice},
};
use crate::{dialog::Dialog, text::quoted};

#[derive(Debug, thiserror::Error)]
pub enum BrowserError {
    #[error("The browser's extension disconnected. It reconnects by itself; try again in a moment.")]
    Disconnected,
    #[error("The browser is not keeping up with its commands. Try again in a moment.")]
    Backlog,
    #[error("The tab was closed. Open another with tabs_create, or pick one from tabs_context.")]
    TabClosed,
    #[error("The tab crashed. Call navigate with url \"reload\" to revive it.")]
    Crashed,
    #[error("Chrome dropped the debugger from the tab. Try again; it is attached anew.")]
    Detached,
    #[error("The person cancelled Chrome's debugging bar. Ask them to resume agents in the Tabwright popup.")]
    CancelledByPerson,
    #[error(
        "Chrome lets no extension into this page (a certificate warning, its store, or one closed by policy). \
         Navigate elsewhere, or ask the person to deal with it."
    )]
    Unattachable,
    #[error(
        "The browser's administrator has a policy that keeps extensions from using the debugger ({}), so no page can \
         be used. Do not retry. Tell the person; only the administrator can change that.",
        quoted(.0, 100)
    )]
    BlockedByPolicy(String),
    #[error("Another extension has put a frame in this page, which keeps the debugger out. Reload the page.")]
    ForeignFrame,
    #[error(
        "Chrome discarded this tab, and where it is now draws it again only once it has been shown. It can be read, but \
         takes no input and gives no picture. Open its URL with tabs_create, or show it with tabs_select."
    )]
    NotRendered,
    #[error("The tab shows Chrome's error page for {url}: {reason}. {}", load_error_advice(reason))]
    ErrorPage { url: String, reason: String },
    #[error("The page was replaced during the call. Read it again.")]
    DocumentGone,
    #[error("The element has left the page. Read the page again for a fresh ref.")]
    NodeGone(NodeId),
    #[error("{0} is open and blocks the page. Answer it with the dialog tool.")]
    DialogOpen(Dialog),
    #[error(
        "The page does not answer: a script is stuck, or paused in DevTools. Ask the person to resume it, \
         or call navigate with \"reload\" and force."
    )]
    Unresponsive,
    #[error("The tab is still waiting for {url}. Use wait_for, or navigate elsewhere.")]
    StillLoading { url: String },
    #[error("The answer is too large to pass on. Ask for a smaller part.")]
    TooLarge,
    #[error("The page script failed: {}. Reload the page and try again.", quoted(.0, 300))]
    ScriptFailed(String),
    #[error("Chrome's answer to {method} was unreadable ({cause}). Run `tabwright doctor` to check versions.")]
    Unreadable { method: &'static str, cause: serde_json::Error },
    #[error("Chrome refused {method}: {}. Try again, or reload the page.", quoted(.message, 300))]
    Refused { method: &'static str, message: String },
}

impl BrowserError {
    /// The one place where Chrome's error texts are read.
    pub(crate) fn from_chrome(method: &'static str, message: String) -> Self {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
        if says(&["No tab with", "No target with given id"]) {
            Self::TabClosed
        } else if says(&["Debugger is not attached", "Detached while handling"]) {
            Self::Detached
        } else if says(&["chrome-extension:// URL of different extension"]) {
            Self::ForeignFrame
        } else if says(&["restricted by policy"]) {
            Self::BlockedByPolicy(message)
        } else if says(&["Cannot attach to this target", "Cannot access", "cannot be scripted"]) {
            Self::Unattachable
        } else if says(&["No SW"]) {
            Self::Disconnected
        } else if says(&["Target crashed"]) {
            Self::Crashed
        } else if says(&[
            "Cannot find context",
            "uniqueContextId not found",
            "Execution context was destroyed",
            "Inspected target navigated or closed",
            "Could not find object with given id",
            "Session with given id not found",
            "No frame for given id",
            "Frame with the given id was not found",
            "Not attached to an active page",
        ]) {
            Self::DocumentGone
        } else if says(&["Message too large"]) {
            Self::TooLarge
        } else {
            Self::Refused { method, message }
        }
    }
}

impl Fault for BrowserError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Disconnected => ErrorCode::BrowserReconnecting,
            Self::Backlog => ErrorCode::QueueFull,
            Self::TabClosed => ErrorCode::TabClosed,
            Self::Crashed => ErrorCode::TabCrashed,
            Self::CancelledByPerson => ErrorCode::Paused,
            Self::Unattachable | Self::BlockedByPolicy(_) | Self::ForeignFrame => ErrorCode::RestrictedPage,
            Self::ErrorPage { reason, .. } if reason == SIGN_IN_PROMPT => ErrorCode::NeedsUser,
            Self::ErrorPage { .. } => ErrorCode::NavigationFailed,
            Self::DocumentGone | Self::NodeGone(_) => ErrorCode::StaleRef,
            Self::DialogOpen(_) => ErrorCode::DialogOpen,
            Self::Unresponsive => ErrorCode::PageUnresponsive,
            Self::StillLoading { .. } => ErrorCode::Timeout,
            Self::TooLarge => ErrorCode::TooLarge,
            Self::NotRendered => ErrorCode::NotVisible,
            Self::Detached | Self::ScriptFailed(_) | Self::Unreadable { .. } | Self::Refused { .. } => {
                ErrorCode::BrowserError
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_managed_browsers_refusal_is_not_worth_retrying() {
        for text in ["Host access is restricted by policy.", "Screenshot capture is restricted by policy."] {
            let error = BrowserError::from_chrome("attach", text.into());
            assert_eq!(error.code(), ErrorCode::RestrictedPage);
            assert!(error.to_string().contains(text) && error.to_string().contains("administrator"));
        }
    }
}
