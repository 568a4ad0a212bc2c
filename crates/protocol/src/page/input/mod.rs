//! Calls that prepare a document for input, and that report what the input did.

mod fields;
mod focus;
mod pointer;
mod viewport;
mod widgets;

use super::{PageScript, Point, Rect, outline::ElementDescription};
use crate::calls::calls;
pub use fields::*;
pub use focus::*;
pub use pointer::*;
pub use viewport::*;
pub use widgets::*;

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
    CloseListInDialog => bool,
    ReadWidget => WidgetValue,
    PickField => Option<ElementDescription>,
    FindRangeEnds => Vec<RangeEnd>,
    FindColorInput => Option<ColorInput>,
    FindDay => CalendarStep,
    ApproachValue => Option<i32>,
    NameOption => Option<String>,
    FindSubmitter => Option<ElementDescription>,
    ReadViewport => ViewportInfo,
    ReadFramePlacement => FramePlacement,
    MeasureElement => Rect,
});
