//! Errors of mouse and keyboard input.

use tabwright_protocol::ErrorCode;

use crate::{error::Fault, text::quoted};

/// Each element is stored as the text that a reply shows for it, such as `button "Add" ref_61`.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("{0} is not visible, so nothing was done. Open or hover over what reveals it, or pick another element.")]
    Hidden(String),
    #[error(
        "{0} cannot be scrolled into the viewport, so nothing was done. Open what holds it, or widen the viewport."
    )]
    OutOfReach(String),
    #[error("{0} is disabled, so nothing was done. Complete what the page asks for first, or use wait_for.")]
    Disabled(String),
    #[error("{0} keeps moving, so nothing was pressed. Try again once it is still.")]
    Moving(String),
    #[error(
        "{0} ignores the pointer at present, so nothing was done. It is disabled, or something is open over the page."
    )]
    IgnoresPointer(String),
    #[error("{target} is covered by {by}, so nothing was done. Close or answer that first.")]
    Covered { target: String, by: String },
    #[error("{0} is filled by several controls, so nothing was pressed. Name one of them; read_page lists them.")]
    Crowded(String),
    #[error(
        "{0} cannot take the focus, so nothing was typed. Name a field, or click it (double-click a cell) to open one."
    )]
    Unfocusable(String),
    #[error(
        "The page gave the focus to {by} instead of {target}, so nothing {}was typed. Use or close that first.",
        if *.has_typed { "more " } else { "" }
    )]
    FocusTaken { target: String, by: String, has_typed: bool },
    #[error("That point is outside the viewport. Take a screenshot, and read the coordinate off it.")]
    OutsideViewport,
    #[error("That point is in embedded content that cannot be entered, such as a PDF viewer. Ask the person to do it.")]
    OpaqueFrame,
    #[error("{0} was pressed, but moved away before the release and got no click. Look at the page, then click again.")]
    MovedDuringClick(String),
    #[error(
        "The press on {0} was sent, but was not seen to arrive. Look at the page before repeating it. \
         If Chrome shows a prompt of its own over the tab, ask the person."
    )]
    NotObserved(String),
    #[error(
        "Chrome passes no input to this tab, so nothing was pressed. It probably shows a prompt of its own, \
         such as one to open an app. Navigate to about:blank and back, or hand the tab over with ask_user."
    )]
    Dropped,
    #[error(
        "The input was sent, and the page has not answered since: a script is stuck, or paused in DevTools. \
         Look at the page before repeating it."
    )]
    StuckAfterInput,
    #[error(
        "No field has the focus, so nothing was typed. Give ref, or double-click a cell to edit it. For shortcuts, use \
         the key action."
    )]
    NothingFocused,
    #[error("{0} takes no text, so nothing was typed. Give the ref of a field, or use the key action.")]
    TakesNoText(String),
    #[error("{0} is read-only. Look for a control that edits it, or click it if it opens a picker.")]
    ReadOnly(String),
    #[error("This agent has copied nothing, and the person's clipboard is not pasted. Type the text.")]
    PasteRefused,
    #[error("The form was not sent: {field} is invalid, {}. Correct it first.", quoted(.message, 200))]
    FormInvalid { field: String, message: String },
    #[error("No mouse button is held. Use mouse_down first.")]
    NothingHeld,
    #[error("{} is not in the visible text there. It must match exactly, case included.", quoted(.0, 80))]
    NoSuchText(String),
    #[error(
        "That is in a code editor, which keeps its own selection, so nothing was selected. Give the editor's ref. \
         If you did, click in it and select with keys."
    )]
    OwnSelection,
}

impl InputError {
    /// Whether no input was sent and waiting may clear the error.
    pub(super) fn is_retryable(&self) -> bool {
        use InputError::*;
        matches!(self, Hidden(_) | OutOfReach(_) | Disabled(_) | Moving(_) | IgnoresPointer(_) | Covered { .. })
    }
}

impl Fault for InputError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Hidden(_) | Self::OutOfReach(_) => ErrorCode::NotVisible,
            Self::Disabled(_) | Self::IgnoresPointer(_) => ErrorCode::Disabled,
            Self::Moving(_) => ErrorCode::Timeout,
            Self::Covered { .. } | Self::FocusTaken { .. } => ErrorCode::Covered,
            Self::Crowded(_) => ErrorCode::Ambiguous,
            Self::OutsideViewport | Self::NothingHeld => ErrorCode::BadArguments,
            Self::OpaqueFrame => ErrorCode::RestrictedPage,
            Self::MovedDuringClick(_) | Self::NotObserved(_) | Self::StuckAfterInput => ErrorCode::OutcomeUnknown,
            Self::NothingFocused | Self::NoSuchText(_) | Self::OwnSelection => ErrorCode::NotFound,
            Self::Unfocusable(_) | Self::TakesNoText(_) | Self::ReadOnly(_) | Self::FormInvalid { .. } => {
                ErrorCode::ValueRejected
            }
            Self::Dropped => ErrorCode::NeedsUser,
            Self::PasteRefused => ErrorCode::Denied,
        }
    }
}
