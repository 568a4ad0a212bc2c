//! Calls that read what a page says about an action: its messages, and the text that the action made appear.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::PageScript;
use crate::calls::calls;

calls!(NoticeCalls for PageScript {
    WatchNotices => (),
    ReadNotices => Vec<Notice>,
});

/// From now on, only text that appears counts as new. Until the first such call, all of a document's text does.
#[derive(Debug, Serialize, TS)]
pub struct WatchNotices {}

#[derive(Debug, Serialize, TS)]
pub struct ReadNotices {}

/// A short text that a person can see.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    pub text: String,
    pub kind: NoticeKind,
    pub is_new: bool,
}

/// What the page's markup says that a text is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NoticeKind {
    Error,
    Success,
    /// A live region or a toast, which may tell of either.
    Status,
    Heading,
    /// New text that is marked as none of the above.
    Plain,
    /// New text in a table's row or a list's item, which is data and not a message.
    Item,
}
