//! Reading a call's arguments: lenient about how a value is spelled, strict about what it means.

mod conditions;
mod output_name;
mod schema;
mod shared;
mod values;

pub use conditions::WaitFor;
pub use output_name::{Format, OutputName};
pub use schema::Schema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
pub use shared::{Shared, SharedArguments};
use tabwright_browser::{Failure, Fault, Result, text::shortened};
use tabwright_protocol::ErrorCode;
pub use values::{MAX_LABEL_CHARS, NAVIGATION_TIMEOUT, check_label, history_move, milliseconds, web_address};

#[derive(Debug, thiserror::Error)]
pub enum ArgumentError {
    #[error("There is no tool {name:?}. The tools are: {}.", valid.join(", "))]
    UnknownTool { name: String, valid: Vec<&'static str> },
    #[error("There is no argument {name:?}. The arguments are: {}.", valid.join(", "))]
    UnknownName { name: String, valid: Vec<String> },
    #[error("`{path}` must be {expected}, not {}.{}", shortened(given, 60), hint(help))]
    WrongType { path: String, expected: String, given: String, help: Option<String> },
    #[error("`{path}` is missing.{}", hint(help))]
    Missing { path: String, help: Option<String> },
    #[error("`{path}` is not valid: {}.", shortened(problem, 400))]
    Invalid { path: String, problem: String },
    /// Arguments that are each fine but make no sense together, said as a sentence with its remedy.
    #[error("{0}")]
    Mismatched(String),
}

fn hint(help: &Option<String>) -> String {
    help.as_ref().map(|help| format!(" It takes: {help}")).unwrap_or_default()
}

impl Fault for ArgumentError {
    fn code(&self) -> ErrorCode {
        ErrorCode::BadArguments
    }
}

pub fn invalid(path: &str, problem: impl ToString) -> Failure {
    ArgumentError::Invalid { path: path.to_owned(), problem: problem.to_string() }.into()
}

pub fn mismatched(sentence: impl Into<String>) -> Failure {
    ArgumentError::Mismatched(sentence.into()).into()
}

/// Turns arguments that fit their schema into the tool's own type.
pub fn read<T: DeserializeOwned>(arguments: Map<String, Value>) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(arguments))
        .map_err(|error| invalid(&error.path().to_string(), error.inner()))
}
