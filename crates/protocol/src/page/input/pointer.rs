//! Calls that find where the pointer can act, and report where its press landed.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::page::{NodeId, Point, Rect, outline::ElementDescription};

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
    /// The text is in a code editor that ignores the document's selection, and could not be selected in its model.
    OwnSelection,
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
    /// Where the move to `point` has to start, for a list that goes by the direction in which the pointer moves.
    pub approach: Option<Point>,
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
