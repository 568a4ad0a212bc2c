//! Calls that enter text into code and rich-text editors, and that prepare for reading it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript};
use crate::calls::calls;

calls!(EditorCalls for PageScript {
    PreparePaste => bool,
    AwaitPaste => PasteOutcome,
    NeedsEditorSearch => bool,
});

/// Makes the next key paste `text` into the focused editor, so that what the paste causes is traced to the action.
/// Replies false if the text is better typed.
#[derive(Debug, Serialize, TS)]
pub struct PreparePaste {
    pub node: NodeId,
    pub text: String,
    /// All of the editor's text has been selected, to be replaced.
    pub replaces: bool,
}

/// Waits for the paste to show in the editor.
#[derive(Debug, Serialize, TS)]
pub struct AwaitPaste {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PasteOutcome {
    Taken,
    Ignored,
    /// The editor ignored it and holds paragraphs, which it may learn of only from the Enter key.
    NeedsEnter,
}

/// Asks whether there is a Monaco editor in or around `node` whose model has yet to be looked for.
#[derive(Debug, Serialize, TS)]
pub struct NeedsEditorSearch {
    pub node: NodeId,
}
