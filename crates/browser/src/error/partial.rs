//! An error that also says what the call had already done.

use tabwright_protocol::ErrorCode;

use super::{Failure, Fault};

/// A failure after part of the call has taken effect.
#[derive(Debug, thiserror::Error)]
#[error("{} {account}", as_sentence(.cause))]
pub struct PartialFailure {
    /// What was done and what was not, in whole sentences.
    account: String,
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
        Self::stopping(done, cause, 0)
    }

    /// Like `after`, for a form that had `fields_left` more fields.
    pub fn stopping(done: Option<String>, cause: Failure, fields_left: usize) -> Failure {
        let done = done.map(|done| format!("Before that: {done}."));
        let left = (fields_left > 0).then(|| format!("Later fields not filled: {fields_left}."));
        let account = done.into_iter().chain(left).collect::<Vec<_>>().join(" ");
        // A failure with an unknown outcome is not wrapped, because the dispatcher must recognize it in order to say
        // so.
        if account.is_empty() || cause.is_outcome_unknown() { cause } else { Self { account, cause }.into() }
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
