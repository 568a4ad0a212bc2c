//! Calls that extract repeated records, such as table rows or cards, from a document.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript, outline::ElementDescription};
use crate::calls::calls;

calls!(ExtractCalls for PageScript {
    ReadRecords => RecordsRead,
    InferRecords => Inference,
    ProbeRecords => RecordProbe,
    ScrollRecords => bool,
    ReadRecordPane => Option<RecordPane>,
    AwaitRecords => (),
});

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RecordSpec {
    /// A CSS selector or an XPath that matches each record.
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
    /// A selector relative to the record. `None` means the record itself.
    pub sel: Option<String>,
    /// The attribute or property to read. `None` means the visible text.
    pub get: Option<String>,
    pub many: bool,
    pub strip: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RecordSelection {
    /// Every record. Use it when the list will not be read again.
    All,
    /// Every record. The page script remembers them for a later `Unseen`.
    AllRemembered,
    /// The records that are new or have changed since the list was last read.
    Unseen,
    /// The records that did not fit in the last batch.
    Remaining,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadRecords {
    pub spec: RecordSpec,
    pub wanted: RecordSelection,
    pub max: usize,
    pub reveal: bool,
    /// The list is being scrolled, so a record that changes in place is reported in `revised` and not as a new row.
    pub tracks_edits: bool,
    /// A grid may be scrolled sideways, to read the columns that it does not draw.
    pub may_scroll: bool,
    /// Count the rows whose fields miss some of the record's text.
    pub checks_fields: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RecordsRead {
    InvalidSelector(String),
    Batch(RecordBatch),
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecordBatch {
    /// One cell for each field: null, a text, or a list of texts.
    #[ts(type = "(string | string[] | null)[][]")]
    pub rows: Vec<Vec<serde_json::Value>>,
    /// Rows from earlier batches, each paired with its new values.
    #[ts(type = "[(string | string[] | null)[], (string | string[] | null)[]][]")]
    pub revised: Vec<(Vec<serde_json::Value>, Vec<serde_json::Value>)>,
    /// The number of visible records in the document, including those already read.
    pub visible: usize,
    pub hidden: usize,
    /// Table rows with text were left out because they span columns and fill no field.
    pub has_spanning_rows: bool,
    pub dropped: usize,
    /// The number of values or lists that were truncated.
    pub cut: usize,
    /// The number of records that show text which no field has read, if `checks_fields` is set.
    pub partial: usize,
    pub remaining: usize,
    pub frames: Vec<NodeId>,
    /// The number of rows that have been read from this list, by earlier calls too.
    pub remembered: usize,
    /// The number of a grid's rows that were left out because they were blank whenever they were drawn.
    pub blank: usize,
    /// Present if the records are the rows of a grid that numbers them.
    pub grid: Option<GridExtent>,
}

/// What a grid says of its size. A count that it does not state is 0.
#[derive(Debug, Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GridExtent {
    pub stated_rows: usize,
    pub stated_columns: usize,
    /// `None` if no row was read.
    pub columns_read: Option<usize>,
}

/// Finds the document's main table or list and proposes its fields. If `record` is given, only the fields are inferred.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InferRecords {
    pub record: Option<String>,
    /// A grid may be scrolled sideways, to find the columns that it does not draw.
    pub may_scroll: bool,
}

#[derive(Debug, Deserialize, TS)]
pub struct Inference {
    pub spec: Option<RecordSpec>,
    /// Higher is better. Scores from different documents can be compared.
    pub score: f64,
    pub frames: Vec<NodeId>,
}

/// Finds out why the `empty` fields have no values, and whether the list seems to be virtualised.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProbeRecords {
    pub spec: RecordSpec,
    pub empty: Vec<String>,
    /// The records were inferred, so the agent may have meant another table.
    pub lists_tables: bool,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecordProbe {
    pub findings: Vec<(String, FieldFinding)>,
    pub seems_virtual: bool,
    /// A grid without row elements has columns that it does not draw.
    pub lacks_columns: bool,
    /// The list's total according to the page, as in "1–100 of 5,000".
    pub stated_rows: Option<usize>,
    /// A control such as "Next" or "Load more" follows the list.
    pub has_pager: bool,
    /// The records are a canvas's fallback content.
    pub is_on_canvas: bool,
    /// Describes the tables that were not read, if `lists_tables` is set.
    pub other_tables: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum FieldFinding {
    /// The selector matches inside records, but the text is not visible.
    Hidden,
    /// The selector matches inside records, but the elements have no such value.
    NoValue,
    RecordItself,
    AfterRecord,
    PageWide(usize),
    Nowhere,
}

/// Scrolls the list of records. Replies whether it moved.
#[derive(Debug, Serialize, TS)]
pub struct ScrollRecords {
    pub record: String,
    pub to: ScrollTarget,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ScrollTarget {
    Top,
    Forward,
    /// Scrolls away from the end and back, which makes an infinite list try to load more again.
    EndAgain,
}

/// Finds the pane without a scrollbar that the records are in, which only the wheel moves.
#[derive(Debug, Serialize, TS)]
pub struct ReadRecordPane {
    pub record: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecordPane {
    pub pane: ElementDescription,
    pub height: f64,
    /// The position and text of the last record, which change when the pane moves.
    pub last_record: String,
    /// No row has more than its number, as in the endless part of a spreadsheet below its data.
    pub is_blank: bool,
}

/// Answers once the document has changed since its records were last read.
#[derive(Debug, Serialize, TS)]
pub struct AwaitRecords {}
