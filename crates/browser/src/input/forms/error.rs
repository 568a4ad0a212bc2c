//! Errors in filling a field.

use tabwright_protocol::{ErrorCode, page::input::FieldValue};

use crate::{
    dom::{Element, escape_refs},
    error::Fault,
    text::quoted,
};

/// Each field is stored as the text that a reply shows for it. No variant holds a secret value.
#[derive(Debug, thiserror::Error)]
pub(super) enum FormError {
    #[error("{0} is not a field, and does not hold exactly one. Name the field itself; read_page lists them.")]
    NotAField(String),
    #[error("{0} takes files. Use upload_file.")]
    TakesFiles(String),
    #[error("{field} takes {expected}, so it was left as it was.")]
    Format { field: String, expected: String },
    #[error("{0} is a radio button, and cannot be switched off. Choose another of its group.")]
    RadioOff(String),
    #[error("{field} has no option {}. {}", quoted(.wanted, 80), option_advice(.options))]
    NoSuchOption { field: String, wanted: String, options: Vec<String> },
    #[error("Several options of {field} match {}. Give one in full, or click it.", quoted(.wanted, 80))]
    SeveralOptions { field: String, wanted: String, options: Vec<String> },
    #[error("The option {} of {field} is disabled. Choose another.", quoted(.wanted, 80))]
    OptionDisabled { field: String, wanted: String },
    #[error(
        "The page refused the value: {field} holds {}. {}", quoted(.holds, 200), refusal_advice(*.suggests)
    )]
    Refused { field: String, holds: String, suggests: bool },
    #[error("The page did not take the value: {field} shows {}. Read the page for a message.", quoted(.shows, 200))]
    NotTaken { field: String, shows: String },
    #[error("{field} could not be emptied, and shows {}. It may need one of its options.", quoted(.shows, 200))]
    NotCleared { field: String, shows: String },
    #[error("The option was clicked, but {0} does not show what is chosen. Look at the page before repeating it.")]
    Unconfirmed(String),
    #[error("{0} was clicked, but showed no input for a hex colour. Read the page, and click a colour.")]
    NoColorInput(String),
    #[error("{0} emptied on the Enter after the first line, so it may have sent that line. The rest was not typed.")]
    SentOnEnter(String),
    #[error("{0} went out of reach while it was being stepped, so it may have stopped short. Look at the page.")]
    LostWhileStepping(String),
    #[error("{field} left the page before {} could be chosen. Open it again, and use append.", quoted(.rest, 200))]
    GoneMidway { field: String, rest: String },
    #[error("The form has both {first} and {opposite}, so it was not submitted. Click the one that you mean.")]
    AsksForDecision { first: String, opposite: String },
    #[error("The calendar of {field} does not offer {date}. Choose another day.")]
    NoSuchDay { field: String, date: String },
}

fn refusal_advice(suggests: bool) -> &'static str {
    match suggests {
        true => "It may keep only one of its suggestions: name that with pick.",
        false => "Read the page for a message, try another format, or use computer's type action.",
    }
}

fn option_advice(options: &[String]) -> &'static str {
    if options.is_empty() { "None appeared; read the page to see what it shows." } else { "Choose one of these." }
}

impl FormError {
    pub(super) fn refused(field: &Element, value: &FieldValue) -> Self {
        Self::Refused { field: field.to_string(), holds: value.shown.clone(), suggests: field.role == "combobox" }
    }
}

impl Fault for FormError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::SeveralOptions { .. } | Self::AsksForDecision { .. } => ErrorCode::Ambiguous,
            Self::Unconfirmed(_) | Self::SentOnEnter(_) | Self::LostWhileStepping(_) => ErrorCode::OutcomeUnknown,
            _ => ErrorCode::ValueRejected,
        }
    }

    fn page_text(&self) -> Option<String> {
        let (Self::NoSuchOption { options, .. } | Self::SeveralOptions { options, .. }) = self else { return None };
        let listed: Vec<_> = options.iter().map(|option| quoted(option, 80)).collect();
        (!listed.is_empty()).then(|| escape_refs(&listed.join(", ")).into_owned())
    }
}
