//! Reading a document: its outline, its changes, its text, and the elements that a selector names.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript};
use crate::calls::calls;

calls!(OutlineCalls for PageScript {
    DescribeElement => ElementDescription,
    TagNativeControls => bool,
    ReadOutline => ReadResult<Vec<OutlineLine>>,
    ReadChanges => ReadResult<Changes>,
    SelectElements => SelectorMatches,
    FindElements => ReadResult<FindResults>,
    FindSuccessors => Vec<Candidate>,
    ListLocators => Vec<String>,
    ReadText => PageText,
});

/// Stands in a text for the ref of the next of its marks, or for the next of its frames. Page text never contains it.
pub const SLOT: char = '\x7f';

#[derive(Debug, Serialize, TS)]
pub struct DescribeElement {
    pub node: NodeId,
}

/// An element with the words that a reply uses for it.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
pub struct ElementDescription {
    pub node: NodeId,
    pub role: String,
    pub name: String,
    /// The element has no name, and `name` is a hint from its id, class or image.
    pub guessed: bool,
}

/// The reply to a call that needs to know which elements have listeners, which only DevTools can see.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ReadResult<T> {
    /// Look for listeners under these elements, or with none in the whole document. Pass what has them to the export
    /// `noteListeners`, and call again with `probed`.
    Probe(Vec<NodeId>),
    Done(T),
}

/// Has every native control listen for `flag`, or with none, stop. Refused if looking up `candidates` elements is cheaper.
#[derive(Debug, Serialize, TS)]
pub struct TagNativeControls {
    pub flag: Option<&'static str>,
    pub candidates: usize,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadSettings {
    /// The values of sensitive fields may leave the page.
    pub reveal: bool,
    pub probed: bool,
    /// Stays the same until Chrome next works out the document's styles or layout. It comes with `probed`.
    pub layout_stamp: Option<String>,
}

/// Without a `scope`, what it reads becomes the baseline for `ReadChanges`.
#[derive(Debug, Serialize, TS)]
pub struct ReadOutline {
    pub settings: ReadSettings,
    pub scope: Option<NodeId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum LineKind {
    Text,
    Heading,
    Control,
    Group,
    Dialog,
    Frame,
    /// Says that a limit was reached.
    Note,
}

/// Node, role and name. This and `OutlineLine` are tuples since a page has tens of thousands.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
pub struct LineElement(pub NodeId, pub String, pub String);

/// Kind, depth, whether it is in the viewport, text and marks. A heading's own mark comes last, and has no slot.
#[derive(Debug, Clone, Deserialize, TS)]
pub struct OutlineLine(pub LineKind, pub usize, pub bool, pub String, pub Vec<LineElement>);

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadChanges {
    pub settings: ReadSettings,
    /// With no baseline, everything counts as added rather than nothing.
    pub all_if_new: bool,
    pub moment: ChangeTiming,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChangeTiming {
    /// An action follows. A baseline is made if there is none, and changes from here on may be the action's.
    BeforeAction,
    /// Like `BeforeAction`, but the changes so far are kept for later.
    BeforeStep,
    Afterwards,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    /// The document had not been read before.
    pub is_first: bool,
    pub lines: Vec<ChangeLine>,
    /// Lines past the most that are sent.
    pub unsent: usize,
    pub frames: Vec<NodeId>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ChangeLine {
    pub text: String,
    pub marks: Vec<LineElement>,
    pub weight: ChangeWeight,
}

/// Which changes a receipt keeps when they do not all fit, in that order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChangeWeight {
    Urgent,
    InView,
    OutOfView,
    Minor,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SelectElements {
    pub selector: String,
    pub limit: usize,
    pub with_frames: bool,
    /// Say where each match is, for a person or agent who must choose.
    pub with_context: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SelectorMatches {
    /// What is wrong with the selector.
    Invalid(String),
    Matches {
        matches: Vec<Candidate>,
        total: usize,
        frames: Vec<NodeId>,
    },
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct Candidate {
    pub element: ElementDescription,
    pub visible: bool,
    /// The row, heading or landmark that it is in.
    pub context: String,
}

#[derive(Debug, Serialize, TS)]
pub struct FindElements {
    pub settings: ReadSettings,
    pub query: String,
    pub scope: Option<NodeId>,
    pub limit: usize,
}

#[derive(Debug, Deserialize, TS)]
pub struct FindResults {
    pub found: Vec<FindResult>,
    pub total: usize,
    pub frames: Vec<NodeId>,
}

#[derive(Debug, Deserialize, TS)]
pub struct FindResult {
    pub score: f64,
    /// With one slot, for the ref of `mark`.
    pub text: String,
    pub mark: LineElement,
    pub context: String,
    pub href: Option<String>,
    pub locator: Option<String>,
}

/// Elements that may have taken the place of one that has gone.
#[derive(Debug, Serialize, TS)]
pub struct FindSuccessors {
    /// Absent if it was in an earlier document.
    pub node: Option<NodeId>,
    pub role: String,
    pub name: String,
}

/// Selectors that match only this element in its document, the most portable first.
#[derive(Debug, Serialize, TS)]
pub struct ListLocators {
    pub node: NodeId,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum TextFormat {
    #[default]
    Markdown,
    Text,
    Html,
    Metadata,
}

#[derive(Debug, Serialize, TS)]
pub struct ReadText {
    pub format: TextFormat,
    pub scope: Option<NodeId>,
    /// Without a scope, read only the main content.
    pub main: bool,
    pub reveal: bool,
}

#[derive(Debug, Deserialize, TS)]
pub struct PageText {
    /// With a slot for each of `frames`.
    pub text: String,
    pub frames: Vec<NodeId>,
    /// The page has more than its main content.
    pub partial: bool,
}
