//! Calls that move and read the focus and the selection.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Control, Field};
use crate::page::{NodeId, outline::ElementDescription};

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
    /// Another submit button of that form, which decides the opposite of the first, as "Reject" does after "Accept".
    pub opposite: Option<ElementDescription>,
}

/// Selects the first occurrence of `text`, or all of the element's text. Replies with the number of occurrences.
#[derive(Debug, Serialize, TS)]
pub struct SelectText {
    pub node: Option<NodeId>,
    pub text: Option<String>,
}
