//! Parses a call's arguments. A value may be sent as another JSON type, such as `"12"` for 12, but unknown names and
//! invalid values are errors.

mod conditions;
mod output_name;
mod paths;
mod placeholders;
mod schema;
mod shared;
mod values;

pub use conditions::WaitFor;
pub use output_name::{Format, OutputName};
pub use schema::{Schema, Type};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
pub use shared::{Shared, SharedArguments};
use tabwright_browser::{Failure, Fault, Result, text::shortened};
use tabwright_protocol::ErrorCode;
pub use values::{
    MAX_LABEL_CHARS, NAVIGATION_TIMEOUT, check_bytes, check_label, check_range, history_move, milliseconds, parse_url,
    parse_url_or_path,
};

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
    /// Arguments that are valid separately but not together. The text is a complete message, including the remedy.
    #[error("{0}")]
    BadCombination(String),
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

pub fn bad_combination(sentence: impl Into<String>) -> Failure {
    ArgumentError::BadCombination(sentence.into()).into()
}

/// Deserialises arguments that have passed `Schema::coerce` into the tool's own type.
pub fn read<T: DeserializeOwned>(arguments: Map<String, Value>) -> Result<T> {
    serde_path_to_error::deserialize(Value::Object(arguments))
        .map_err(|error| invalid(&error.path().to_string(), error.inner()))
}
