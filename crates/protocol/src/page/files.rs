//! Handing files to a document, and its web storage.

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

/// The file input that an element is or labels. It need not be in the document, as when a script made it to click it.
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

/// Begins a file, out of the page's sight until it is chosen or dropped.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StageFile {
    pub name: String,
    pub mime_type: String,
    pub modified_ms: i64,
}

/// Appends to the file begun last.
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

/// Replies whether the page took them.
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

/// Replies with nothing where the document may have no storage.
#[derive(Debug, Serialize, TS)]
pub struct ReadStorage {
    pub storage: WebStorage,
    pub key: Option<String>,
}

/// Without a value it removes the key, and without a key every key.
#[derive(Debug, Serialize, TS)]
pub struct WriteStorage {
    pub storage: WebStorage,
    pub key: Option<String>,
    pub value: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StorageOutcome {
    /// This many keys.
    Changed(usize),
    Full,
    Unavailable,
}
