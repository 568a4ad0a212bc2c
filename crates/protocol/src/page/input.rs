//! Calls that prepare a document for input, and that report what the input did.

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
    PlanWidget => Option<WidgetPlan>,
    CommitField => (),
    ReadWidget => WidgetValue,
    FindDay => CalendarStep,
    ApproachValue => Option<i32>,
    NameOption => Option<String>,
    FindSubmitter => Option<ElementDescription>,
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
    /// The element is shown only while the pointer is over `over`.
    NeedsHover {
        over: NodeId,
    },
    Disabled,
    Moving,
    /// The element cannot be scrolled into the viewport.
    OutsideViewport,
    IgnoresPointer,
    Covered {
        by: ElementDescription,
    },
    /// Every point of the element hits one of several controls inside it.
    OnlyChildControls,
    Unfocusable,
    FocusTaken {
        by: ElementDescription,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PointerAction {
    /// The element must be enabled. Installs the hit-target interceptor, which swallows a press that lands anywhere
    /// else.
    Press,
    /// Like `Press`, but the release may land anywhere.
    StartDrag,
    Hover,
}

/// Checks that the element can take pointer input, scrolls it into view if necessary, and picks a point that hits it.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CheckActionability {
    pub node: NodeId,
    pub pointer_action: PointerAction,
    /// Also compare its position across frames, since a script can move it without any animation.
    pub check_stability: bool,
}

/// A position in one document's viewport.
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
    /// The point is over a frame, so the frame's document will receive the input.
    pub in_frame: bool,
    /// The press will take the focus from a text field. Pages often react with a validation message that shifts the
    /// layout.
    pub leaves_field: bool,
}

/// The control that a click or a key would activate.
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

/// Converts a point in a frame's viewport to this document's, and scrolls until the point hits the frame.
#[derive(Debug, Serialize, TS)]
pub struct CheckFrameActionability {
    pub frame: NodeId,
    pub point: Point,
    pub bounds: Rect,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HitTest {
    pub point: Point,
    pub pointer_action: PointerAction,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[serde(rename_all_fields = "camelCase")]
pub enum HitTestResult {
    Nothing,
    /// The point is over a frame. `point` is in that frame's viewport.
    Frame {
        frame: NodeId,
        point: Point,
    },
    Element {
        action_point: ActionPoint,
        disabled: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Before,
    After,
}

/// Finds where to release a drag. There is no hit test, because the dragged element would be in the way.
#[derive(Debug, Serialize, TS)]
pub struct FindDropPoint {
    pub node: NodeId,
    pub side: Option<Side>,
    /// The dragged element, if it is in this document.
    pub dragged: Option<NodeId>,
}

#[derive(Debug, Deserialize, TS)]
pub struct DropPoint {
    pub point: Point,
    /// The list has already moved the dragged item to the wrong side of the element.
    pub misplaced: bool,
}

/// Asks how far the pressed element has moved from under the pointer.
#[derive(Debug, Serialize, TS)]
pub struct ReadTargetShift {}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadInterceptor {
    pub remove_interceptor: bool,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HitTargetResult {
    /// The number of presses that reached the target, or of key events that reached the document.
    pub presses: u32,
    /// No event arrived and the target is not even hovered, which means that Chrome dropped the input.
    pub dropped: bool,
    /// The element that the input would have reached instead of the target, had the interceptor not swallowed it.
    pub intercepted: Option<ElementDescription>,
    pub button_down: bool,
    /// The target moved between the press and the release, so it got no click.
    pub missed_click: bool,
    pub suppressed_ui: Option<NativeUi>,
    pub paste_refused: bool,
    /// The field that blocked its form's submission, and Chrome's validation message, which is not in any outline.
    pub invalid: Option<(ElementDescription, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum NativeUi {
    ContextMenu,
    Picker,
}

/// Answers once the document has mutated, or after a short timeout, since not every change can be observed.
#[derive(Debug, Serialize, TS)]
pub struct AwaitMutation {}

#[derive(Debug, Serialize, TS)]
pub struct AwaitFrames {
    pub count: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Caret {
    /// Leaves the caret where it is if the element already has the focus, and otherwise puts it at the end.
    Kept,
    End,
    /// Selects all the text.
    SelectAll,
}

#[derive(Debug, Serialize, TS)]
pub struct FocusElement {
    pub node: NodeId,
    pub caret: Caret,
    /// Installs the interceptor, which swallows text that would go to any other field.
    pub exclusive: bool,
}

/// Describes the focused element. Also installs the interceptor, which counts key events and keeps native pickers
/// closed.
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
    /// `None` while no element has the focus.
    pub field: Option<Field>,
    pub on_enter: Option<Control>,
    pub on_space: Option<Control>,
    /// The first submit button of the focused element's form.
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

/// Records the offsets of the scrollers around `node`, or of the page's main scroller, for `EndScroll`. With `by`, it
/// also scrolls the nearest of them. Replies whether there is a scroller.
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
    /// `None` for the page itself.
    pub scroller: Option<ElementDescription>,
    pub moved: f64,
    pub at: f64,
    pub max: f64,
}

/// Finds the field that `node` refers to, and describes how to fill it.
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
    pub widget: Option<Widget>,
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
    /// A row of inputs that take one character each.
    Boxes {
        boxes: Vec<NodeId>,
    },
    /// A select, or a date, time, colour or range input, whose picker is Chrome's own.
    Native,
    Toggle {
        radio: bool,
    },
    /// A list whose options are already on the page.
    List {
        multiple: bool,
    },
    /// A list whose options appear when it is clicked.
    Dropdown,
    Slider {
        min: Option<f64>,
        max: Option<f64>,
    },
    File,
    /// A button or a link, which typed keys could activate.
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

/// Sets a [`FieldKind::Native`] field by script.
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

/// Reads a field and compares it with the wanted value. The page script compares, so a secret value need not leave the
/// page.
#[derive(Debug, Serialize, TS)]
pub struct ReadField {
    pub node: NodeId,
    /// Defaults to the value that `SetField` gave the field.
    pub wanted: Option<String>,
    pub commit: Commit,
    pub reveal: bool,
}

/// Whether to fire `change` before reading, as leaving the field would.
#[derive(Debug, Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Commit {
    No,
    Yes,
    /// Fires it unless the value is different from the wanted one, in which case the hub will try again.
    UnlessDifferent,
}

#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FieldValue {
    /// The value, shortened, and masked if it is a secret.
    pub shown: String,
    pub masked: bool,
    pub length: usize,
    pub value_match: ValueMatch,
    /// The value has changed since `InspectField`.
    pub changed: bool,
    /// Why the field's form would reject the value.
    pub validation_message: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ValueMatch {
    Same,
    /// The field holds the wanted text and more.
    Contains,
    /// The field holds the same letters and digits, with other punctuation, spacing or case.
    Reformatted,
    /// The field holds as much of the wanted text as `maxlength` allows.
    Cut,
    Different,
}

/// Finds the options of a list, or those that have appeared since `InspectField`.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FindOptions {
    pub node: NodeId,
    pub wanted: Vec<String>,
    /// If a virtual list has no exact match, it is then scrolled to this page, counting from 0.
    pub scroll_to_page: Option<u32>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// For each wanted text, the options that match it best.
    pub matches: Vec<Vec<ListOption>>,
    /// The options that are selected but were not asked for.
    pub extra_selected: Vec<ListOption>,
    pub labels: Vec<String>,
    /// What to click to open the list.
    pub opener: ElementDescription,
    /// The field's `aria-expanded`.
    pub expanded: Option<bool>,
    pub multiple: bool,
    /// The options say whether they are selected.
    pub has_state: bool,
    pub scrolled: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListOption {
    pub element: ElementDescription,
    pub label: String,
    pub exact: bool,
    pub selected: bool,
    pub is_link: bool,
}

/// What a field is beyond its [`FieldKind`], if that changes how it is filled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Widget {
    /// A text field with a list of options. It may or may not keep text that is none of them.
    Combobox,
    /// A combobox whose suggestions start a search.
    SearchBox,
    /// A text field that may parse, round or limit its number when it is left.
    Number,
    Range,
    /// A hidden range input, which takes the keys for a slider that the page draws.
    DrawnSlider,
    MixedCheckbox,
}

/// Finds a way to enter values that the field's kind does not settle, such as a date.
#[derive(Debug, Serialize, TS)]
pub struct PlanWidget {
    pub node: NodeId,
    pub values: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "is", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum WidgetPlan {
    Segments {
        segments: Vec<Segment>,
    },
    /// The values do not fit the field's segments.
    Format {
        example: String,
    },
    /// Type this text, which the field may parse only when it is left.
    ParsedText {
        text: String,
        is_date: bool,
    },
    Calendar,
    Dropdown,
}

/// One part of a date or time, such as its month.
#[derive(Debug, Deserialize, TS)]
pub struct Segment {
    pub element: ElementDescription,
    /// `None` if it takes only the arrow keys.
    pub keys: Option<String>,
    pub number: f64,
}

/// Takes the focus from a field, as moving on would, and waits for the page's reaction.
#[derive(Debug, Serialize, TS)]
pub struct CommitField {
    pub node: NodeId,
    /// First sends the page an Enter that Chrome does not submit the form for.
    pub confirm: bool,
    pub refocus: bool,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct ReadWidget {
    pub node: NodeId,
    pub expected: Expected,
    pub reveal: bool,
}

/// With `exclusive`, nothing else may be selected.
#[derive(Debug, Clone, Serialize, TS)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum Expected {
    Number { number: f64 },
    Dates { dates: Vec<String> },
    List { wanted: Vec<String>, exclusive: bool },
    Dropdown { wanted: Vec<String>, labels: Vec<String>, exclusive: bool },
}

#[derive(Debug, Deserialize, TS)]
pub struct WidgetValue {
    pub value: FieldValue,
    pub verdict: Verdict,
    /// For each wanted option, whether it is chosen already.
    pub held: Vec<bool>,
    /// How many removable choices the field shows.
    pub chips: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Verdict {
    Holds,
    /// It also holds choices from before.
    HoldsMore,
    Lacks,
    /// Neither the field nor its options show what is chosen.
    Unknown,
}

/// Finds the next step towards a date in the calendar that has appeared since `PlanWidget`.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FindDay {
    pub node: NodeId,
    pub date: String,
    pub may_enter_year: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "is", rename_all = "camelCase")]
pub enum CalendarStep {
    NoCalendar,
    Unavailable,
    EnteredYear,
    /// The button that turns towards the date, which is `distance` months away.
    Turn {
        element: ElementDescription,
        distance: i32,
    },
    Day {
        element: ElementDescription,
    },
}

/// Moves a range input to one step short of `number`. Replies with the sign of the step that is left, or with `None`
/// if the input cannot hold the number.
#[derive(Debug, Serialize, TS)]
pub struct ApproachValue {
    pub node: NodeId,
    pub number: f64,
}

/// Finds the first submit button of the field's form.
#[derive(Debug, Serialize, TS)]
pub struct FindSubmitter {
    pub node: NodeId,
}

/// Replies with the text that names an `<option>` to `SetField`, if it belongs to a select whose list is Chrome's own.
#[derive(Debug, Serialize, TS)]
pub struct NameOption {
    pub node: NodeId,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadViewport {
    pub with_secrets: bool,
}

/// All lengths are in CSS pixels.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ViewportInfo {
    /// The visible part of the page, including scrollbars.
    pub viewport: Rect,
    pub page_width: f64,
    pub page_height: f64,
    pub scrollbar: f64,
    pub pixel_ratio: f64,
    /// Less than 1 when a phone zooms out to fit a wide page.
    pub page_scale: f64,
    pub dark: bool,
    /// The boxes of the fields that display a secret, in viewport coordinates.
    pub secrets: Vec<Rect>,
}

#[derive(Debug, Serialize, TS)]
pub struct ReadFramePlacement {
    pub frame: NodeId,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct FramePlacement {
    /// Maps the frame's viewport to this document's. The values are in the order of CSS's `matrix()`.
    pub matrix: [f64; 6],
    pub bounds: Rect,
    pub drawn: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct MeasureElement {
    pub node: NodeId,
}
