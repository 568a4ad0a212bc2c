//! The error type of all operations. Each area defines its own errors, which convert into a `Failure`.

mod browser;
mod page_load;
mod partial;

use std::{error::Error, fmt};

use tabwright_protocol::ErrorCode;

pub use browser::BrowserError;
pub(crate) use page_load::{SIGN_IN_PROMPT, UNKNOWN_HTTPS_ERROR, load_error_advice};
pub use partial::PartialFailure;

pub type Result<T> = std::result::Result<T, Failure>;

/// An error that an agent can act on. It displays as "What happened. What to do next."
pub trait Fault: Error + Send + Sync + 'static {
    fn code(&self) -> ErrorCode;

    /// Page text that goes with the error, such as a list of candidates. The renderer fences it.
    fn page_text(&self) -> Option<String> {
        None
    }
}

/// Any `Fault`, so that each area keeps its own enum.
#[derive(Debug)]
pub struct Failure(Box<dyn Fault>);

impl Failure {
    pub fn code(&self) -> ErrorCode {
        self.0.code()
    }

    pub fn page_text(&self) -> Option<String> {
        self.0.page_text()
    }

    pub fn downcast_ref<F: Fault>(&self) -> Option<&F> {
        (&*self.0 as &dyn Error).downcast_ref()
    }
}

impl<F: Fault> From<F> for Failure {
    fn from(fault: F) -> Self {
        Self(Box::new(fault))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Failure {
    /// The fault, if it arose between the hub and a document.
    pub fn browser(&self) -> Option<&BrowserError> {
        self.downcast_ref()
    }

    /// Whether a command that failed this way may still have reached the page.
    pub fn is_outcome_unknown(&self) -> bool {
        use BrowserError::*;
        matches!(
            self.browser(),
            Some(
                CancelledByPerson
                    | Crashed
                    | Detached
                    | Disconnected
                    | Backlog
                    | Refused { .. }
                    | Unreadable { .. }
                    | ScriptFailed(_)
            )
        )
    }

    /// Whether the element or its document no longer exists.
    pub(crate) fn is_gone(&self) -> bool {
        matches!(self.browser(), Some(BrowserError::NodeGone(_) | BrowserError::DocumentGone))
    }

    /// Whether the tab holds a page or frame that is closed to extensions.
    pub(crate) fn is_restricted_page(&self) -> bool {
        matches!(self.browser(), Some(BrowserError::ForeignFrame | BrowserError::Unattachable))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_that_is_not_understood_leaves_doubt() {
        let failure = |message: &str| Failure::from(BrowserError::from_chrome("Input.insertText", message.into()));
        assert_eq!(failure("No SW").code(), ErrorCode::BrowserReconnecting);
        assert!(failure("No SW").is_outcome_unknown() && failure("Something new").is_outcome_unknown());
        assert!(!failure("No tab with given id 7").is_outcome_unknown());
    }
}
