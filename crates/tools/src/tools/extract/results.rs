//! What an extraction has found so far. It outlives the work, so that a cancelled call can still report its rows.

use tabwright_browser::Document;
use tabwright_protocol::page::extract::{RecordProbe, RecordSpec};

use super::{
    extent::Extent,
    rows::{FillCounts, Rows},
};

#[derive(Default)]
pub struct Results {
    /// `None` until a spec has been inferred, if the call gave none.
    pub spec: Option<RecordSpec>,
    pub rows: Rows,
    pub diagnostics: Diagnostics,
    pub extent: Extent,
    /// The page that is being loaded or read. Each scroll counts as a page.
    pub page_number: u32,
    pub this_page: PageCounts,
    pub pages_with_rows: u32,
    /// The fill rates of the first page that had enough rows. Later pages are compared with them.
    pub baseline: Option<Vec<f64>>,
    /// The documents that were last searched for records.
    pub documents: Vec<Document>,
    /// The one among them that has the most records.
    pub list: Option<Document>,
}

/// The records of one page.
#[derive(Default)]
pub struct PageCounts {
    pub visible: usize,
    pub added: usize,
    pub dropped: usize,
    pub fill: FillCounts,
}

/// What the reply's counts and warnings are made from.
#[derive(Default)]
pub struct Diagnostics {
    pub dropped: usize,
    pub hidden: usize,
    pub has_spanning_rows: bool,
    /// The number of values that were truncated.
    pub cut: usize,
    /// The inferred fields leave out some text of the rows that they were inferred from, as they do on purpose.
    pub omits_text: bool,
    /// The number of later rows that show text which no inferred field reads.
    pub partial: usize,
    pub backoffs: usize,
    pub denied_origins: Vec<String>,
    pub unavailable_frames: usize,
    pub probe: RecordProbe,
}
