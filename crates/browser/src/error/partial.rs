//! An error that also says what the call had already done.

use std::fmt;

use tabwright_protocol::ErrorCode;

use super::{Failure, Fault};

/// A failure after part of the call has taken effect.
#[derive(Debug, thiserror::Error)]
pub struct PartialFailure {
    done: Option<String>,
    /// How many fields of a form were not reached.
    fields_left: usize,
    cause: Failure,
}

impl fmt::Display for PartialFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A failure's text may end in a colon that introduces its page text. Another sentence follows here.
        let text = self.cause.to_string();
        let text = text.strip_suffix(':').map_or(text.clone(), |sentence| format!("{sentence}."));
        match &self.done {
            // The text may say that nothing was done, which holds only for the step that failed.
            Some(done) => {
                write!(f, "{} Before that: {done}.", text.replace(", so nothing was ", ", so nothing more was "))?
            }
            None => f.write_str(&text)?,
        }
        if self.fields_left > 0 {
            write!(f, " Later fields not filled: {}.", self.fields_left)?;
        }
        Ok(())
    }
}

impl PartialFailure {
    /// Adds `done`, which describes what has already taken effect, to `cause`.
    pub fn after(done: Option<String>, cause: Failure) -> Failure {
        Self::stopping(done, cause, 0)
    }

    /// Like `after`, for a form that had `fields_left` more fields.
    pub fn stopping(done: Option<String>, cause: Failure, fields_left: usize) -> Failure {
        // A failure with an unknown outcome is not wrapped, because the dispatcher must recognize it in order to say
        // so.
        let adds_nothing = done.is_none() && fields_left == 0;
        if adds_nothing || cause.is_outcome_unknown() { cause } else { Self { done, fields_left, cause }.into() }
    }

    /// Whether the failure already says what had taken effect before it.
    pub fn says_what_was_done(failure: &Failure) -> bool {
        failure.downcast_ref::<Self>().is_some_and(|it| it.done.is_some() || Self::says_what_was_done(&it.cause))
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
