//! The macro file, version 2. Version 1 is the same without `optional` and `expect`.
//! `docs/macro.schema.json` is generated from these types.

mod browser_trace;
mod expect;
pub mod inputs;
pub mod roles;
mod storage;

use indexmap::IndexMap;
use roles::Roles;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use tabwright_browser::{Fault, text::shortened};
use tabwright_protocol::{ErrorCode, page::locators::Locator};
use tabwright_store::StoreError;

use crate::dispatch::{ArgumentRole, Arguments, Registry};

pub use expect::{Expect, ExpectedRequest};

const VERSION: u32 = 2;
const MAX_BYTES: usize = 500_000;
const MAX_STEPS: usize = 200;
/// The tool that opens `startUrl`.
pub const NAVIGATE: &str = "navigate";
/// The tool that runs a `waitFor` step. The conditions of `if` and `while` take its arguments too.
pub const WAIT_FOR: &str = "wait_for";
/// The argument names under which the format allows a `Locator` in place of a selector.
pub const TARGET_KEYS: [&str; 3] = ["start_ref", "ref", "ref_id"];

#[derive(Debug, thiserror::Error)]
pub enum MacroError {
    #[error("`{path}` is not valid: {}.", shortened(problem, 400))]
    Invalid { path: String, problem: String },
    #[error("This is not a macro: its `kind` must be \"tabwright-macro\", or BrowserTrace's \"browser-macro\".")]
    NotAMacro,
    #[error("The macro has version {0}, and this Tabwright reads versions up to {VERSION}. Upgrade Tabwright.")]
    Version(Value),
    #[error("The workflow is over the limit of {0}. Split it.")]
    TooLarge(String),
    #[error("The macro has {0} characters, more than the reply can hold. Give output_file NAME.json, or save it.")]
    TooLongToShow(usize),
    #[error("The input {0:?} has no value. Give it one.")]
    MissingInput(String),
    #[error("There is no input {name:?}. The inputs are: {valid:?}.")]
    UnknownInput { name: String, valid: Vec<String> },
    #[error("No macro is saved as {0:?}. The workflow tool's `list` action shows those that are.")]
    NotSaved(String),
    #[error("Several sites have a macro of that name. Use one of: {}.", .0.join(", "))]
    AmbiguousName(Vec<String>),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl MacroError {
    pub fn at(path: &str, problem: impl ToString) -> Self {
        Self::Invalid { path: path.to_owned(), problem: problem.to_string() }
    }
}

impl Fault for MacroError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::TooLarge(_) | Self::TooLongToShow(_) | Self::Store(StoreError::TooLarge { .. }) => {
                ErrorCode::TooLarge
            }
            Self::NotSaved(_) => ErrorCode::NotFound,
            Self::AmbiguousName(_) => ErrorCode::Ambiguous,
            Self::Store(_) => ErrorCode::StorageError,
            _ => ErrorCode::BadArguments,
        }
    }
}

/// Steps that Tabwright replays in a browser, with no model.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(title = "Tabwright macro")]
pub struct Macro {
    /// The URL of this schema, for editors. Tabwright ignores it.
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    kind: Kind,
    #[schemars(range(min = 1, max = VERSION))]
    version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The URL to open before the first step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_url: Option<String>,
    /// Set this if the macro signs in or out. Otherwise a run stops when it is sent to a sign-in page.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) expects_sign_in: bool,
    /// The macro's parameters. A step uses one by writing `{{input:NAME}}`.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub inputs: IndexMap<String, Input>,
    pub(crate) steps: Vec<Step>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
enum Kind {
    #[serde(rename = "tabwright-macro")]
    Macro,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// The value to use if a run gives none. An input without a default is required.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// Whether the value is masked in replies, reports and results.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Step {
    /// One call of a page tool.
    Do(Action),
    /// Waits for a condition. It takes the arguments of `wait_for`.
    WaitFor(Arguments),
    If {
        /// The condition, as arguments of `wait_for`. It is tested once, without waiting, unless it has a `timeoutMs`.
        when: Arguments,
        #[serde(default)]
        then: Vec<Step>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        r#else: Vec<Step>,
    },
    While {
        /// The condition, written as for `if`. It is tested before each round.
        when: Arguments,
        /// The run fails if `when` still holds after this many rounds. 20 by default.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schemars(range(min = 1, max = 500))]
        max_iterations: Option<u32>,
        steps: Vec<Step>,
    },
}

/// A tool call: the tool's name, with its arguments in the same object.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = with_targets)]
pub struct Action {
    pub tool: String,
    #[serde(flatten)]
    pub arguments: Arguments,
    /// Skip the step if its target is not visible, as for a dialog that the site shows only once.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub optional: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expect: Option<Box<Expect>>,
}

impl Action {
    pub fn new(tool: &str, arguments: Arguments) -> Self {
        Self { tool: tool.into(), arguments, optional: false, expect: None }
    }

    pub fn has_target(&self) -> bool {
        TARGET_KEYS.iter().any(|key| self.arguments.contains_key(*key))
    }

    /// The values that the call types or chooses.
    pub fn entered_values(&self, tools: &Registry) -> Vec<String> {
        use ArgumentRole::{DialogAnswer, FieldValue, TypedText};
        let (roles, mut values) = (Roles::of(tools, &self.tool, &self.arguments), Vec::new());
        for (name, value) in &self.arguments {
            let mut value = if value.is_number() { value.to_string().into() } else { value.clone() };
            let Ok(()) = roles.try_each_text::<std::convert::Infallible>(name, &mut value, |role, _, text| {
                let is_answer = role == Some(DialogAnswer) && !matches!(&**text, "accept" | "dismiss");
                if is_answer || matches!(role, Some(FieldValue | TypedText)) {
                    values.push(std::mem::take(text));
                }
                Ok(())
            });
        }
        values
    }

    pub fn visit(url: impl Into<Value>) -> Self {
        Self::new(NAVIGATE, Arguments::from_iter([("url".into(), url.into())]))
    }

    /// The URL that the call opens, if any.
    pub fn url(&self, tools: &Registry) -> Option<&str> {
        let roles = Roles::of(tools, &self.tool, &self.arguments);
        self.arguments.iter().find(|(name, _)| roles.of_argument(name) == Some(ArgumentRole::Url))?.1.as_str()
    }
}

/// Adds to an action's schema that its targets can be selectors or locators.
fn with_targets(schema: &mut schemars::Schema) {
    let target = serde_json::json!({"anyOf": [{"type": "string"}, {"$ref": "#/$defs/Locator"}]});
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.extend(TARGET_KEYS.map(|key| (key.to_owned(), target.clone())));
    }
}

impl Macro {
    pub(crate) fn of(steps: Vec<Step>) -> Self {
        let (schema, name, start_url, expects_sign_in, inputs) = Default::default();
        Self { schema, kind: Kind::Macro, version: VERSION, name, start_url, expects_sign_in, inputs, steps }
    }

    /// Reads a Tabwright macro, or converts a BrowserTrace one.
    pub fn read(file: Value) -> Result<Self, MacroError> {
        check_size(&file)?;
        match file["kind"].as_str() {
            Some("tabwright-macro")
                if file["version"].as_u64().is_some_and(|version| !(1..=u64::from(VERSION)).contains(&version)) =>
            {
                Err(MacroError::Version(file["version"].clone()))
            }
            Some("tabwright-macro") => deserialize_at(file, ""),
            Some("browser-macro") => browser_trace::convert(file),
            _ => Err(MacroError::NotAMacro),
        }
    }

    /// Marks the macro as being of the current version, which every macro that is exported is.
    pub(crate) fn upgrade(&mut self) {
        self.version = VERSION;
    }

    pub(crate) fn optional_step_count(&self) -> usize {
        self.steps.iter().filter(|step| matches!(step, Step::Do(action) if action.optional)).count()
    }

    pub(crate) fn check_step_count(&self) -> Result<(), MacroError> {
        match all_steps(&self.steps, "steps", 0).len() {
            0 => Err(MacroError::at("steps", "it is empty")),
            count if count > MAX_STEPS => Err(MacroError::TooLarge(format!("{MAX_STEPS} steps"))),
            _ => Ok(()),
        }
    }

    /// The values that the steps type or choose, other than those of inputs.
    pub(crate) fn entered_values(&self, tools: &Registry) -> Vec<String> {
        let steps = all_steps(&self.steps, "", 0).into_iter();
        let values =
            steps.flat_map(
                |(_, _, step)| if let Step::Do(action) = step { action.entered_values(tools) } else { Vec::new() },
            );
        values.filter(|value| inputs::names_in(value).count() == 0 && !matches!(&**value, "true" | "false")).collect()
    }

    /// The URL at which the macro begins: its start URL, or else the one that its first step opens.
    pub fn first_url(&self, tools: &Registry) -> Option<&str> {
        let of_first_step = || match self.steps.first()? {
            Step::Do(action) => action.url(tools),
            _ => None,
        };
        self.start_url.as_deref().or_else(of_first_step)
    }

    pub fn json_schema() -> schemars::Schema {
        let mut generator = schemars::SchemaGenerator::default();
        generator.subschema_for::<Locator>();
        generator.into_root_schema_for::<Self>()
    }
}

pub fn read_steps(steps: Value) -> Result<Vec<Step>, MacroError> {
    check_size(&steps)?;
    deserialize_at(steps, "steps")
}

fn check_size(value: &Value) -> Result<(), MacroError> {
    if value.to_string().len() > MAX_BYTES { Err(MacroError::TooLarge(format!("{MAX_BYTES} bytes"))) } else { Ok(()) }
}

/// Deserializes `value`. An error names the JSON path of the mistake, starting from `root`.
pub fn deserialize_at<T: DeserializeOwned>(value: Value, root: &str) -> Result<T, MacroError> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let inner = error.path().to_string();
        let dot = if root.is_empty() || inner.starts_with(['[', '.']) { "" } else { "." };
        MacroError::at(format!("{root}{dot}{inner}").trim_end_matches('.'), error.inner())
    })
}

impl Step {
    /// The tool that the step calls. For `if` and `while`, it is the tool whose arguments the condition takes.
    pub fn tool(&self) -> &str {
        if let Self::Do(action) = self { &action.tool } else { WAIT_FOR }
    }

    /// The step's arguments or condition, after their JSON path within the step.
    pub fn arguments(&self) -> (&'static str, &Arguments) {
        match self {
            Self::Do(action) => ("do", &action.arguments),
            Self::WaitFor(condition) => ("waitFor", condition),
            Self::If { when, .. } => ("if.when", when),
            Self::While { when, .. } => ("while.when", when),
        }
    }

    /// The step's nested lists of steps, each after its JSON path within the step.
    pub fn branches(&self) -> Vec<(&'static str, &[Step])> {
        match self {
            Self::Do(_) | Self::WaitFor(_) => Vec::new(),
            Self::If { then, r#else, .. } => vec![("if.then", then), ("if.else", r#else)],
            Self::While { steps, .. } => vec![("while.steps", steps)],
        }
    }
}

/// Lists every step at any depth, with its JSON path and its depth. `list` is the path of `steps`.
pub fn all_steps<'a>(steps: &'a [Step], list: &str, depth: usize) -> Vec<(String, usize, &'a Step)> {
    let mut all = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let path = format!("{list}[{index}]");
        all.push((path.clone(), depth, step));
        for (branch, inner) in step.branches() {
            all.extend(all_steps(inner, &format!("{path}.{branch}"), depth + 1));
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_published_schema_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/macro.schema.json");
        let schema = Macro::json_schema();
        let published = std::fs::read(path).ok().and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
        if published.as_ref() != Some(schema.as_value()) {
            assert!(
                std::env::var_os("UPDATE_DOCS").is_some(),
                "{path} is out of date. Run `UPDATE_DOCS=1 cargo test`."
            );
            std::fs::write(path, format!("{:#}\n", schema.as_value())).unwrap();
        }
    }

    #[test]
    fn mistakes_are_named_by_their_path() {
        let wait = json!({"waitFor": {"text": "a"}});
        for (steps, expected) in [
            (json!([wait, {"click": {}}]), "`steps[1]` is not valid: unknown variant `click`"),
            (
                json!([{"if": {"when": {}, "then": [wait, {"do": {}}]}}]),
                "`steps[0].if.then[1].do` is not valid: missing field `tool`",
            ),
            (json!([{"while": {"when": {}, "steps": [], "max": 1}}]), "unknown field `max`"),
        ] {
            let error = read_steps(steps).unwrap_err().to_string();
            assert!(error.contains(expected), "{error}");
        }
        assert!(matches!(Macro::read(json!({"kind": "tabwright-macro", "version": 3})), Err(MacroError::Version(_))));
        assert!(matches!(Macro::read(json!([])), Err(MacroError::NotAMacro)));
    }
}
