//! Calls that read a document: its outline, its changes, its text, and the elements that a selector matches.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript};
use crate::calls::calls;

calls!(OutlineCalls for PageScript {
    DescribeElement => ElementDescription,
    TagNativeControls => bool,
    ReadOutline => ReadResult<Outline>,
    LocateFragment => Option<(usize, usize)>,
    ReadChanges => ReadResult<Changes>,
    SelectElements => SelectorMatches,
    FindElements => ReadResult<FindResults>,
    FindReplacements => Vec<Candidate>,
    FindRedrawnField => Option<ElementDescription>,
    ListLocators => Vec<String>,
    ReadText => PageText,
});

/// A placeholder in a text. The nth one stands for the ref of the nth mark, or for the nth frame. Page text never
/// contains it.
pub const SLOT: char = '\x7f';

#[derive(Debug, Serialize, TS)]
pub struct DescribeElement {
    pub node: NodeId,
}

/// An element with the role and name by which replies refer to it.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
pub struct ElementDescription {
    pub node: NodeId,
    pub role: String,
    pub name: String,
    /// The element has no name, and `name` is a hint from its id, class or image.
    pub guessed: bool,
}

/// The reply to a call that needs to know which elements have event listeners. Only DevTools can see those.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ReadResult<T> {
    /// The hub must search for listeners under these elements, or in the whole document if the list is empty. It then
    /// passes the elements that it found to the `noteListeners` export, and calls again with `probed` set.
    Probe(Vec<NodeId>),
    Done(T),
}

/// Adds a listener of type `flag` to every native control, so that the hub can skip them in DevTools' list of
/// listeners. `None` removes those listeners. Replies false if resolving `candidates` elements would be cheaper.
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
    /// A value that changes whenever Chrome recalculates the document's styles or layout. It is sent together with
    /// `probed`.
    pub layout_stamp: Option<String>,
}

/// Reads the outline. Without a `scope`, the result becomes the baseline for `ReadChanges`.
#[derive(Debug, Serialize, TS)]
pub struct ReadOutline {
    pub settings: ReadSettings,
    pub scope: Option<NodeId>,
    /// The outline is for a receipt: the hub is going to remember its passages, and side panes are folded.
    pub remembers: bool,
    /// Only an overview of this many characters will be shown, so parts of a large page may be left unread.
    pub budget: Option<usize>,
    /// The element of a cursor, to be located in [`Outline::anchors`].
    pub anchor: Option<NodeId>,
}

#[derive(Debug, Deserialize, TS)]
pub struct Outline {
    pub lines: Vec<OutlineLine>,
    pub news: PassageNews,
    /// One for each line of kind `Unread`.
    pub unread: Vec<UnreadPart>,
    /// The indexes of lines, each with an element by which a cursor can find that line in the whole outline.
    pub anchors: Vec<(usize, NodeId)>,
}

#[derive(Debug, Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UnreadPart {
    /// Its height, in viewports.
    pub screens: f64,
    /// The level of the highest heading in it.
    pub heading_level: Option<usize>,
}

/// What the hub needs in order to fold the passages that an agent has already seen. A passage is a line with a mark, and
/// the lines up to the next one.
#[derive(Debug, Default, Deserialize, TS)]
pub struct PassageNews {
    /// Present if the reply is a whole outline to remember. Two marks with the same key are certain to mean the same.
    pub keys: Option<Vec<(NodeId, Option<String>)>>,
    /// The marks whose passages have changed since the last reply.
    pub outdated: Vec<NodeId>,
}

/// Asks at which lines of the last whole outline the target of the URL's fragment starts and ends.
#[derive(Debug, Serialize, TS)]
pub struct LocateFragment {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum LineKind {
    Text,
    Heading,
    Control,
    Group,
    Dialog,
    Frame,
    /// A line which says that a limit was reached.
    Note,
    /// Stands for a part of a large page that was not read.
    Unread,
}

/// A mark: the node, role and name of an element that gets a ref. This and [`OutlineLine`] are tuples to keep the JSON
/// small, since a page has tens of thousands.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
pub struct LineElement(pub NodeId, pub String, pub String);

/// A line's kind, depth, whether it is in the viewport, text and marks. A heading's own mark comes last and has no
/// slot.
#[derive(Debug, Clone, Deserialize, TS)]
pub struct OutlineLine(pub LineKind, pub usize, pub bool, pub String, pub Vec<LineElement>);

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadChanges {
    pub settings: ReadSettings,
    /// If there is no baseline, report the whole outline as added instead of reporting nothing.
    pub all_if_new: bool,
    pub timing: ChangeTiming,
    /// If the changes are given as a whole outline, the hub is going to remember its passages.
    pub remembers: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ChangeTiming {
    /// An action follows, so later changes may be its effects. Makes a baseline if there is none.
    BeforeAction,
    /// Like `BeforeAction`, but the changes so far are kept for a later report.
    BeforeStep,
    /// Like `BeforeStep`, for a step that uses a ref. Refs first follow the rows that earlier steps have rewritten.
    BeforeStepWithRef,
    Afterwards,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Changes {
    /// The document had not been read before.
    pub is_first: bool,
    pub lines: Vec<ChangeLine>,
    /// The number of lines that were left out because of the limit on lines.
    pub unsent: usize,
    pub frames: Vec<NodeId>,
    pub news: PassageNews,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ChangeLine {
    pub text: String,
    pub marks: Vec<LineElement>,
    pub weight: ChangeWeight,
}

/// A change's priority when a receipt has no room for all of them, highest first.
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
    /// Describe where each match is, so that a person or an agent can choose between them.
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
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    pub element: ElementDescription,
    pub visible: bool,
    /// The element is visible, appears on hover, or is operated through something visible.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub usable: bool,
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub is_control: bool,
    /// The row, heading or landmark that the element is in.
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
#[serde(rename_all = "camelCase")]
pub struct FindResults {
    pub found: Vec<FindResult>,
    pub total: usize,
    /// The document is larger or deeper than is read at once.
    pub is_cut: bool,
    /// A list draws only the rows near its view.
    pub is_partly_drawn: bool,
    pub frames: Vec<NodeId>,
}

#[derive(Debug, Deserialize, TS)]
pub struct FindResult {
    pub score: f64,
    /// The words of the query that are neither in the match nor near it.
    pub missing: Vec<String>,
    /// Contains one slot, for the ref of `mark`.
    pub text: String,
    pub mark: LineElement,
    pub context: String,
    /// The link's target, shortened for a reply.
    pub href: Option<String>,
    pub locator: Option<String>,
    /// The whole passage, or the whole text of a control's row.
    pub words: String,
    /// The link's whole address.
    pub url: Option<String>,
}

/// Finds elements that may have replaced one that has left the document.
#[derive(Debug, Serialize, TS)]
pub struct FindReplacements {
    /// `None` if the element was in an earlier document.
    pub node: Option<NodeId>,
    pub role: String,
    pub name: String,
}

/// Finds the field that has taken the place of `node` since the running action began, if that is certain.
#[derive(Debug, Serialize, TS)]
pub struct FindRedrawnField {
    pub node: NodeId,
}

/// Lists selectors that match only this element in its document, the most portable first.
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
    /// Contains one slot for each of `frames`.
    pub text: String,
    pub frames: Vec<NodeId>,
    pub omitted: OmittedText,
}

/// What the page has outside the main content, if only that was read.
#[derive(Debug, Clone, Copy, Default, Deserialize, TS)]
pub struct OmittedText {
    pub characters: usize,
    pub frames: usize,
}
