//! Getting a document ready for input, and learning what the input did.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript, Point, Rect, outline::ElementDescription};
use crate::calls::calls;

calls!(InputCalls for PageScript {
    CheckActionability => Actionability<ActionPoint>,
    CheckFrameActionability => Actionability<ViewportPosition>,
    HitTest => HitTestResult,
    FindDropPoint => DropPoint,
    ReadTargetShift => Point,
    ReadInterceptor => HitTargetResult,
    AwaitMutation => (),
    AwaitFrames => (),
    FocusElement => Actionability<()>,
    ReadFocus => Focus,
    SelectText => Actionability<usize>,
    ScrollIntoView => Actionability<()>,
    BeginScroll => bool,
    EndScroll => Option<ScrollPosition>,
    InspectField => Actionability<Field>,
    SetField => Option<ValueRefusal>,
    ReadField => FieldValue,
    FindOptions => Options,
    ReadViewport => ViewportInfo,
    ReadFramePlacement => FramePlacement,
    MeasureElement => Rect,
});

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Actionability<T> {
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
        by: ElementDescription,
    },
    /// Every point of it belongs to one of several controls inside it.
    Crowded,
    Unfocusable,
    FocusTaken {
        by: ElementDescription,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PointerAction {
    /// The element must be enabled. Arms the guard, which swallows a press that lands anywhere else.
    Press,
    /// Like `Press`, but the release may land anywhere.
    Grab,
    Hover,
}

/// Scrolls the element into the clear if need be, and picks a point that hits it.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CheckActionability {
    pub node: NodeId,
    pub purpose: PointerAction,
    /// Watch it for a frame even if no animation moves it, since a script may.
    pub check_stability: bool,
}

/// Where something is in one document's viewport.
#[derive(Debug, Clone, Copy, Deserialize, TS)]
pub struct ViewportPosition {
    pub point: Point,
    pub bounds: Rect,
    pub scrolled: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ActionPoint {
    pub position: ViewportPosition,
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
    pub element: ElementDescription,
    pub submits: bool,
    pub form_holds_card: bool,
    pub surroundings: Surroundings,
}

/// What a person would see around a control. The hub uses it to decide whether to ask them before the control is
/// pressed, and does not put it in a tool's reply.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Surroundings {
    /// The title of its dialog, or the heading that it stands under.
    pub heading: String,
    /// The text around it, without the names of other controls and the values of fields.
    pub text: String,
    pub in_dialog: bool,
    /// It is red, or its class marks it as dangerous.
    pub has_danger_style: bool,
    /// Its form or dialog has a field that repeats a name or phrase, as in "Type DELETE to confirm".
    pub has_typed_confirmation: bool,
    /// Its form or dialog shows a payment provider's frame.
    pub has_payment_frame: bool,
    /// The page is an OAuth authorization request, and is past signing in.
    pub is_oauth_consent: bool,
}

/// Carries a point in a frame's viewport out to this document, and clears the way to it here.
#[derive(Debug, Serialize, TS)]
pub struct CheckFrameActionability {
    pub frame: NodeId,
    pub point: Point,
    pub bounds: Rect,
}

#[derive(Debug, Serialize, TS)]
pub struct HitTest {
    pub point: Point,
    pub purpose: PointerAction,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum HitTestResult {
    Nothing,
    /// With the point in the frame's own viewport.
    Frame {
        frame: NodeId,
        point: Point,
    },
    Element {
        spot: ActionPoint,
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
pub struct FindDropPoint {
    pub node: NodeId,
    pub side: Option<Side>,
    /// If it is in this document.
    pub dragged: Option<NodeId>,
}

#[derive(Debug, Deserialize, TS)]
pub struct DropPoint {
    pub point: Point,
    /// The list has already put the dragged item on the wrong side of the element.
    pub misplaced: bool,
}

/// How far the pressed element has moved from under the pointer.
#[derive(Debug, Serialize, TS)]
pub struct ReadTargetShift {}

#[derive(Debug, Serialize, TS)]
pub struct ReadInterceptor {
    pub disarm: bool,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HitTargetResult {
    /// Presses that reached the target, or key events that reached the document.
    pub presses: u32,
    /// Nothing came, and the target is not even hovered: Chrome dropped the input.
    pub dropped: bool,
    /// What a press or text would have reached instead, had it not been swallowed.
    pub intercepted: Option<ElementDescription>,
    pub button_down: bool,
    /// The target moved between the press and the release, and got no click.
    pub missed_click: bool,
    pub suppressed_ui: Option<NativeUi>,
    pub paste_refused: bool,
    /// The field that kept its form from being sent, and the message of Chrome's bubble, which no outline shows.
    pub invalid: Option<(ElementDescription, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NativeUi {
    ContextMenu,
    Picker,
}

/// Answers once the document has changed, or after a moment, since not every change gives a signal.
#[derive(Debug, Serialize, TS)]
pub struct AwaitMutation {}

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
pub struct FocusElement {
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
    pub submitter: Option<ElementDescription>,
}

/// Selects the first occurrence of `text`, or all of the element's text. Replies with the number of occurrences.
#[derive(Debug, Serialize, TS)]
pub struct SelectText {
    pub node: Option<NodeId>,
    pub text: Option<String>,
}

/// Scrolls the element to the middle of the viewport.
#[derive(Debug, Serialize, TS)]
pub struct ScrollIntoView {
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
    pub scroller: Option<ElementDescription>,
    pub moved: f64,
    pub at: f64,
    pub max: f64,
}

/// Finds the control that `node` stands for, and says how to fill it.
#[derive(Debug, Serialize, TS)]
pub struct InspectField {
    pub node: NodeId,
    pub reveal: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub element: ElementDescription,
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
#[serde(rename_all = "camelCase")]
pub struct FieldValue {
    /// Shortened, and masked if it is a secret.
    pub shown: String,
    pub masked: bool,
    pub length: usize,
    pub value_match: ValueMatch,
    /// It differs from what it was at `InspectField`.
    pub changed: bool,
    /// Why its form would not accept it.
    pub validation_message: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ValueMatch {
    Same,
    /// It holds the wanted text and more.
    Contains,
    /// The same letters and digits.
    Reformatted,
    /// As much of the start as `maxlength` allows.
    Cut,
    Different,
}

/// The options of a list, or those that have appeared since `InspectField`.
#[derive(Debug, Serialize, TS)]
pub struct FindOptions {
    pub node: NodeId,
    pub wanted: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// For each wanted text, the options that match it best.
    pub matches: Vec<Vec<ListOption>>,
    /// Selected, and not wanted.
    pub extra_selected: Vec<ListOption>,
    pub labels: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ListOption {
    pub element: ElementDescription,
    pub exact: bool,
    pub selected: bool,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadViewport {
    pub with_secrets: bool,
}

/// In CSS pixels.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ViewportInfo {
    /// The part of the page that shows, scrollbars included.
    pub viewport: Rect,
    pub page_width: f64,
    pub page_height: f64,
    pub scrollbar: f64,
    pub pixel_ratio: f64,
    /// Below 1 where a phone shrinks a wide page to fit.
    pub page_scale: f64,
    pub dark: bool,
    /// The fields that show a secret, in the viewport's coordinates.
    pub secrets: Vec<Rect>,
}

#[derive(Debug, Serialize, TS)]
pub struct ReadFramePlacement {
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
