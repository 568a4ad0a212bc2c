//! An error that also says what the call had already done.

use tabwright_protocol::ErrorCode;

use super::{Failure, Fault};

/// A failure after part of the call has taken effect.
#[derive(Debug, thiserror::Error)]
#[error("{} Before that: {done}.", as_sentence(.cause))]
pub struct PartialFailure {
    done: String,
    cause: Failure,
}

/// A failure's text may end in a colon that introduces its page text. Another sentence follows here, so it becomes a
/// full stop. The text may also say that nothing was done, which holds only for the step that failed.
fn as_sentence(cause: &Failure) -> String {
    let text = cause.to_string().replace(", so nothing was ", ", so nothing more was ");
    text.strip_suffix(':').map_or(text.clone(), |sentence| format!("{sentence}."))
}

impl PartialFailure {
    /// Adds `done`, which describes what has already taken effect, to `cause`.
    pub fn after(done: Option<String>, cause: Failure) -> Failure {
        // A failure with an unknown outcome is not wrapped, because the dispatcher must recognize it in order to say
        // so.
        match done {
            Some(done) if !cause.is_outcome_unknown() => Self { done, cause }.into(),
            _ => cause,
        }
    }

    /// The failure that stopped a call, without any `PartialFailure` around it.
    pub fn root_cause(failure: &Failure) -> &Failure {
        failure.downcast_ref::<Self>().map_or(failure, |partial| Self::root_cause(&partial.cause))
    }
}

impl Fault for PartialFailure {
    fn code(&self) -> ErrorCode {
        self.cause.code()
    }

    fn page_text(&self) -> Option<String> {
        self.cause.page_text()
    }
}
