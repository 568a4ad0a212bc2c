//! Errors of navigation.

use std::time::Duration;

use tabwright_protocol::ErrorCode;

use crate::error::{Fault, load_error_advice};

#[derive(Debug, thiserror::Error)]
pub(super) enum NavigationError {
    #[error("Could not load {origin}: {reason}. {}", load_error_advice(reason))]
    Failed { origin: String, reason: String },
    #[error("{0} asks for a user name and password in the browser's own prompt. Hand the tab over with ask_user.")]
    SignInPrompt(String),
    #[error("The server sent nothing in {} s, so loading was stopped. Try again, with a larger timeoutMs.", .0.as_secs_f32())]
    NoResponse(Duration),
    #[error("The tab's history has no page in that direction. Navigate to a URL instead.")]
    EndOfHistory,
    #[error("The page went somewhere else by itself, which cancelled this navigation. Try again.")]
    Superseded,
    #[error("The tab is blank: the load was interrupted, or the page left by itself. Try again.")]
    Blank,
}

impl Fault for NavigationError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Failed { .. } | Self::EndOfHistory | Self::Superseded | Self::Blank => ErrorCode::NavigationFailed,
            Self::SignInPrompt(_) => ErrorCode::NeedsUser,
            Self::NoResponse(_) => ErrorCode::Timeout,
        }
    }
}
