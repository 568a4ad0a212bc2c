//! Getting a document ready for input, and learning what the input did.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript, Point, Rect, outline::Described};
use crate::calls::calls;

calls!(ActingCalls for PageScript {
    Aim => Readiness<Spot>,
    AimThroughFrame => Readiness<Sighting>,
    AimAtPoint => AtPoint,
    AimDrop => DropSpot,
    FollowPress => Point,
    ReadGuard => Witnessed,
    AwaitStir => (),
    AwaitFrames => (),
    TakeFocus => Readiness<()>,
    ReadFocus => Focus,
    SelectText => Readiness<usize>,
    Reveal => Readiness<()>,
    BeginScroll => bool,
    EndScroll => Option<ScrollPosition>,
    OpenField => Readiness<Field>,
    SetField => Option<ValueRefusal>,
    ReadField => FieldValue,
    FindOptions => Options,
    SurveyView => View,
    PlaceFrame => FramePlacement,
    MeasureElement => Rect,
});

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Readiness<T> {
    Ready(T),
    Blocked(Obstruction),
}

/// Why an element cannot take input now.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "why", rename_all = "camelCase")]
pub enum Obstruction {
    Hidden,
    /// It shows only while the pointer is over `over`.
    NeedsHover {
        over: NodeId,
    },
    Disabled,
    Moving,
    /// No scrolling brings it into the viewport.
    OutOfReach,
    IgnoresPointer,
    Covered {
        by: Described,
    },
    /// Every point of it belongs to one of several controls inside it.
    Crowded,
    Unfocusable,
    FocusTaken {
        by: Described,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Purpose {
    /// The element must be enabled. Arms the guard, which swallows a press that lands anywhere else.
    Press,
    /// Like `Press`, but the release may land anywhere.
    Grab,
    Hover,
}

/// Scrolls the element into the clear if need be, and picks a point that hits it.
#[derive(Debug, Serialize, TS)]
pub struct Aim {
    pub node: NodeId,
    pub purpose: Purpose,
    /// Watch it for a frame even if no animation moves it, since a script may.
    pub wary: bool,
}

/// Where something is in one document's viewport.
#[derive(Debug, Clone, Copy, Deserialize, TS)]
pub struct Sighting {
    pub point: Point,
    pub bounds: Rect,
    pub scrolled: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Spot {
    pub sighting: Sighting,
    pub control: Control,
    /// The point is over a frame, whose own document gets the input.
    pub in_frame: bool,
    /// A press takes the focus from a field, and pages answer that with messages that move things.
    pub leaves_field: bool,
}

/// What a click or a key would set off.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Control {
    pub element: Described,
    pub submits: bool,
    pub form_holds_card: bool,
    pub surroundings: Surroundings,
}

/// What a person would read before pressing a control. It decides whether they are asked, and no agent is told it.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Surroundings {
    /// The title of its dialog, or the heading that it stands under.
    pub heading: String,
    /// Without the names of other controls and the values of fields.
    pub text: String,
    pub in_dialog: bool,
}

/// Carries a point in a frame's viewport out to this document, and clears the way to it here.
#[derive(Debug, Serialize, TS)]
pub struct AimThroughFrame {
    pub frame: NodeId,
    pub point: Point,
    pub bounds: Rect,
}

#[derive(Debug, Serialize, TS)]
pub struct AimAtPoint {
    pub point: Point,
    pub purpose: Purpose,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum AtPoint {
    Nothing,
    /// With the point in the frame's own viewport.
    Frame {
        frame: NodeId,
        point: Point,
    },
    Element {
        spot: Spot,
        disabled: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Before,
    After,
}

/// Where to let go of what is being dragged. It makes no hit test, since the dragged thing is in the way.
#[derive(Debug, Serialize, TS)]
pub struct AimDrop {
    pub node: NodeId,
    pub side: Option<Side>,
    /// If it is in this document.
    pub dragged: Option<NodeId>,
}

#[derive(Debug, Deserialize, TS)]
pub struct DropSpot {
    pub point: Point,
    /// The list has already put the dragged item on the wrong side of the element.
    pub misplaced: bool,
}

/// How far the pressed element has moved from under the pointer.
#[derive(Debug, Serialize, TS)]
pub struct FollowPress {}

#[derive(Debug, Serialize, TS)]
pub struct ReadGuard {
    pub disarm: bool,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Witnessed {
    /// Presses that reached the target, or key events that reached the document.
    pub presses: u32,
    /// Nothing came, and the target is not even hovered: Chrome dropped the input.
    pub dropped: bool,
    /// What a press or text would have reached instead, had it not been swallowed.
    pub stray: Option<Described>,
    pub button_down: bool,
    /// The target moved between the press and the release, and got no click.
    pub slipped: bool,
    pub kept_closed: Option<NativeUi>,
    pub paste_refused: bool,
    /// The field that kept its form from being sent, and the message of Chrome's bubble, which no outline shows.
    pub invalid: Option<(Described, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NativeUi {
    ContextMenu,
    Picker,
}

/// Answers once the document has changed, or after a moment, since not every change gives a signal.
#[derive(Debug, Serialize, TS)]
pub struct AwaitStir {}

#[derive(Debug, Serialize, TS)]
pub struct AwaitFrames {
    pub count: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Caret {
    /// Where it is if the element has the focus already, else at the end.
    Kept,
    End,
    /// Around all of the text.
    Around,
}

#[derive(Debug, Serialize, TS)]
pub struct TakeFocus {
    pub node: NodeId,
    pub caret: Caret,
    /// Arms the guard, which swallows text that would go to any other field.
    pub exclusive: bool,
}

/// Arms the guard against native pickers.
#[derive(Debug, Serialize, TS)]
pub struct ReadFocus {
    pub reveal: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Focus {
    Frame(NodeId),
    Here(Box<Focused>),
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Focused {
    /// Absent while the focus is on the page itself.
    pub field: Option<Field>,
    pub on_enter: Option<Control>,
    pub on_space: Option<Control>,
    /// The first submit button of its form.
    pub submitter: Option<Described>,
}

/// Selects the first occurrence of `text`, or all of the element's text. Replies with the number of occurrences.
#[derive(Debug, Serialize, TS)]
pub struct SelectText {
    pub node: Option<NodeId>,
    pub text: Option<String>,
}

/// Scrolls the element to the middle of the viewport.
#[derive(Debug, Serialize, TS)]
pub struct Reveal {
    pub node: NodeId,
}

/// Notes where the boxes around `node` are scrolled to. With `by`, it scrolls the nearest that can, or without a node
/// the page's main one, and replies whether there was one.
#[derive(Debug, Serialize, TS)]
pub struct BeginScroll {
    pub node: Option<NodeId>,
    pub vertical: bool,
    pub by: Option<f64>,
}

#[derive(Debug, Serialize, TS)]
pub struct EndScroll {}

#[derive(Debug, Deserialize, TS)]
pub struct ScrollPosition {
    /// Absent for the page itself.
    pub scroller: Option<Described>,
    pub moved: f64,
    pub at: f64,
    pub most: f64,
}

/// Finds the control that `node` stands for, and says how to fill it.
#[derive(Debug, Serialize, TS)]
pub struct OpenField {
    pub node: NodeId,
    pub reveal: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub element: Described,
    pub kind: FieldKind,
    pub secret: Option<SecretKind>,
    pub read_only: bool,
    pub value: FieldValue,
    pub bounds: Rect,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum FieldKind {
    Line,
    Number,
    Lines,
    Editor,
    /// One box for each character.
    Boxes {
        boxes: Vec<NodeId>,
    },
    /// A select, date, time, colour or range, whose own interface is Chrome's.
    Native,
    Toggle {
        radio: bool,
    },
    /// Its options are on the page.
    List {
        multiple: bool,
    },
    /// Its options appear when it is clicked.
    Dropdown,
    Slider {
        min: Option<f64>,
        max: Option<f64>,
    },
    File,
    /// A button or a link, which typed keys could set off.
    Pressable,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum SecretKind {
    Password,
    Card,
    Code,
}

/// Sets a `Native` field.
#[derive(Debug, Serialize, TS)]
pub struct SetField {
    pub node: NodeId,
    pub values: Vec<String>,
    pub append: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "why", rename_all = "camelCase")]
pub enum ValueRefusal {
    Format { example: String },
    OneValueOnly,
    NoSuchOption { wanted: String, options: Vec<String> },
    SeveralOptions { wanted: String, options: Vec<String> },
    OptionDisabled { wanted: String },
}

/// The comparisons are made in the page, so that a secret value need not leave it.
#[derive(Debug, Serialize, TS)]
pub struct ReadField {
    pub node: NodeId,
    /// Without it, the value that `SetField` gave the field.
    pub wanted: Option<String>,
    pub commit: Commit,
    pub reveal: bool,
}

/// Whether to fire `change` first, as leaving the field would.
#[derive(Debug, Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Commit {
    No,
    Yes,
    /// A value that differs from the wanted one is left for another try.
    UnlessDifferent,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
pub struct FieldValue {
    /// Shortened, and masked if it is a secret.
    pub shown: String,
    pub masked: bool,
    pub length: usize,
    pub likeness: Likeness,
    /// It differs from what it was at `OpenField`.
    pub changed: bool,
    /// Why its form would not accept it.
    pub complaint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Likeness {
    Same,
    /// It holds the wanted text and more.
    Contains,
    /// The same letters and digits.
    Reformatted,
    /// As much of the start as `maxlength` allows.
    Cut,
    Different,
}

/// The options of a list, or those that have appeared since `OpenField`.
#[derive(Debug, Serialize, TS)]
pub struct FindOptions {
    pub node: NodeId,
    pub wanted: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct Options {
    /// For each wanted text, the options that match it best.
    pub matches: Vec<Vec<ListOption>>,
    /// Selected, and not wanted.
    pub surplus: Vec<ListOption>,
    pub labels: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ListOption {
    pub element: Described,
    pub exact: bool,
    pub selected: bool,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SurveyView {
    pub with_secrets: bool,
}

/// In CSS pixels.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// The part of the page that shows, scrollbars included.
    pub viewport: Rect,
    pub page_width: f64,
    pub page_height: f64,
    pub scrollbar: f64,
    pub pixel_ratio: f64,
    /// Below 1 where a phone shrinks a wide page to fit.
    pub pinch: f64,
    pub dark: bool,
    /// The fields that show a secret, in the viewport's coordinates.
    pub secrets: Vec<Rect>,
}

#[derive(Debug, Serialize, TS)]
pub struct PlaceFrame {
    pub frame: NodeId,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct FramePlacement {
    /// From the frame's viewport to this document's, in the order of CSS's `matrix()`.
    pub matrix: [f64; 6],
    pub bounds: Rect,
    pub drawn: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct MeasureElement {
    pub node: NodeId,
}
