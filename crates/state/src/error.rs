use tabwright_browser::Fault;
use tabwright_protocol::ErrorCode;
use tabwright_store::StoreError;

use crate::TabId;

#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error(
        "No browser is connected. Ask the person to open the browser that has the Tabwright extension, \
         or to install it with `tabwright setup`."
    )]
    NoBrowser,
    #[error("This agent has no current tab. Call navigate with a URL, or pass a tabId from tabs_context.")]
    NoTab,
    #[error("There is no tab {0}. List the open ones with tabs_context.")]
    TabNotFound(TabId),
    #[error("The current tab, {0}, was closed. Open another with tabs_create, or pick one from tabs_context.")]
    CurrentTabClosed(TabId),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Fault for StateError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NoBrowser => ErrorCode::NoBrowser,
            Self::NoTab => ErrorCode::NoTab,
            Self::TabNotFound(_) => ErrorCode::TabNotFound,
            Self::CurrentTabClosed(_) => ErrorCode::TabClosed,
            Self::Store(_) => ErrorCode::StorageError,
        }
    }
}
