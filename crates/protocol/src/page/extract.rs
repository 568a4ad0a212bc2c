//! Reading a document's repeated records.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript};
use crate::calls::calls;

calls!(ExtractCalls for PageScript {
    ReadRecords => RecordsRead,
    InferRecords => Inference,
    ProbeRecords => RecordProbe,
    ScrollRecords => bool,
    AwaitRecords => (),
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RecordSpec {
    /// CSS or XPath.
    pub record: String,
    #[ts(as = "Vec<(String, FieldSpec)>")]
    #[serde(with = "indexmap::map::serde_seq")]
    pub fields: IndexMap<String, FieldSpec>,
    /// Records in which this field is empty are dropped.
    pub anchor: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, deny_unknown_fields)]
pub struct FieldSpec {
    /// Absent for the record itself.
    pub sel: Option<String>,
    /// Absent for the visible text.
    pub get: Option<String>,
    pub many: bool,
    pub strip: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RecordSelection {
    /// Every record, for a reading that will not come back to this list.
    All,
    /// Every record, remembering which were read.
    AllRemembered,
    /// Those that were not there, or not the same, when the list was last read.
    Unseen,
    /// Those that the last batch had no room for.
    Remaining,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ReadRecords {
    pub spec: RecordSpec,
    pub wanted: RecordSelection,
    pub max: usize,
    pub reveal: bool,
    /// The list is being scrolled, so a record that changes where it stands is the same record.
    pub revises: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RecordsRead {
    InvalidSelector(String),
    Batch(RecordBatch),
}

#[derive(Debug, Default, Deserialize, TS)]
pub struct RecordBatch {
    /// One cell for each field: null, a text, or a list of texts.
    #[ts(type = "(string | string[] | null)[][]")]
    pub rows: Vec<Vec<serde_json::Value>>,
    /// Rows that were given before, each with what it has become.
    #[ts(type = "[(string | string[] | null)[], (string | string[] | null)[]][]")]
    pub revised: Vec<(Vec<serde_json::Value>, Vec<serde_json::Value>)>,
    /// Visible records in the document, read before or not.
    pub visible: usize,
    pub hidden: usize,
    pub dropped: usize,
    /// Values that were longer than a cell may be.
    pub cut: usize,
    pub remaining: usize,
    pub frames: Vec<NodeId>,
}

/// Finds the document's main table or repeated structure, or with `record` only its fields.
#[derive(Debug, Clone, Serialize, TS)]
pub struct InferRecords {
    pub record: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct Inference {
    pub spec: Option<RecordSpec>,
    /// Comparable between documents.
    pub score: f64,
    pub frames: Vec<NodeId>,
}

/// Looks for why `empty` fields are, and for signs that the list goes on.
#[derive(Debug, Serialize, TS)]
pub struct ProbeRecords {
    pub spec: RecordSpec,
    pub empty: Vec<String>,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecordProbe {
    pub findings: Vec<(String, FieldFinding)>,
    pub seems_virtual: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FieldFinding {
    /// It matches inside records, but their text is not visible.
    Hidden,
    /// It matches inside records, but they have no such value.
    Valueless,
    RecordItself,
    AfterRecord,
    PageWide(usize),
    Nowhere,
}

/// Scrolls the list on to its last record, or back to its top. Replies whether it moved.
#[derive(Debug, Serialize, TS)]
pub struct ScrollRecords {
    pub record: String,
    pub to: ScrollTarget,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ScrollTarget {
    Top,
    Onward,
    /// Away from the end and back, which asks a list for more once again.
    EndAgain,
}

/// Answers once the document has changed since its records were last read.
#[derive(Debug, Serialize, TS)]
pub struct AwaitRecords {}
