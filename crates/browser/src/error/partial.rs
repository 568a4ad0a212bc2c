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

/// A failure's text may end in a colon, for a list that comes after all of it.
fn as_sentence(cause: &Failure) -> String {
    let text = cause.to_string();
    text.strip_suffix(':').map_or(text.clone(), |sentence| format!("{sentence}."))
}

impl PartialFailure {
    /// `done` says what stands, if anything does.
    pub fn after(done: Option<String>, cause: Failure) -> Failure {
        // The dispatcher must see a failure that leaves doubt for what it is, to say that the outcome is unknown.
        match done {
            Some(done) if !cause.is_outcome_unknown() => Self { done, cause }.into(),
            _ => cause,
        }
    }

    /// What stopped a call, whether or not it had got anywhere.
    pub fn root_cause(failure: &Failure) -> &Failure {
        failure.downcast_ref::<Self>().map_or(failure, |partway| Self::root_cause(&partway.cause))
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
