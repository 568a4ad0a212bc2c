//! Calls that upload files to a document, and that read and write its web storage.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript};
use crate::calls::calls;

calls!(FileCalls for PageScript {
    FindFileInput => Option<FileInput>,
    StageFile => (),
    StageBytes => (),
    UnstageFiles => (),
    ChooseFiles => (),
    DropFiles => bool,
    ReadStorage => Option<Vec<(String, String)>>,
    WriteStorage => StorageOutcome,
});

/// Finds the file input that an element is or labels. The input may be detached, as when a script created it only to
/// click it.
#[derive(Debug, Serialize, TS)]
pub struct FindFileInput {
    pub node: NodeId,
}

#[derive(Debug, Deserialize, TS)]
pub struct FileInput {
    pub node: NodeId,
    pub multiple: bool,
    pub disabled: bool,
    pub folder: bool,
    pub accept: String,
}

/// Starts a file. The page cannot see it until `ChooseFiles` or `DropFiles`.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StageFile {
    pub name: String,
    pub mime_type: String,
    pub modified_ms: i64,
}

/// Appends bytes to the file that was staged last.
#[derive(Debug, Serialize, TS)]
pub struct StageBytes {
    pub base64: String,
}

#[derive(Debug, Serialize, TS)]
pub struct UnstageFiles {}

#[derive(Debug, Serialize, TS)]
pub struct ChooseFiles {
    pub input: NodeId,
}

/// Drops the staged files on an element. Replies whether the page accepted them.
#[derive(Debug, Serialize, TS)]
pub struct DropFiles {
    pub node: NodeId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum WebStorage {
    Local,
    Session,
}

/// Replies with `None` if the document has no access to storage.
#[derive(Debug, Serialize, TS)]
pub struct ReadStorage {
    pub storage: WebStorage,
    pub key: Option<String>,
}

/// Sets a key. Without a value it removes the key, and without a key it clears the storage.
#[derive(Debug, Serialize, TS)]
pub struct WriteStorage {
    pub storage: WebStorage,
    pub key: Option<String>,
    pub value: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StorageOutcome {
    /// The number of keys that were set or removed.
    Changed(usize),
    Full,
    Unavailable,
}
