//! The macro file, version 1. `docs/macro.schema.json` is generated from these types.

mod browser_trace;
pub mod inputs;
pub mod roles;

use indexmap::IndexMap;
use roles::Roles;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;
use tabwright_browser::{Fault, text::shortened};
use tabwright_policy::Site;
use tabwright_protocol::{ErrorCode, page::locators::Locator};
use tabwright_store::{Database, Saved, SavedKind, StoreError};

use crate::dispatch::{ArgumentRole, Arguments, Registry};

const VERSION: u32 = 1;
pub const MAX_BYTES: usize = 500_000;
/// The tool behind `startUrl`.
pub const NAVIGATE: &str = "navigate";
/// The tool behind `waitFor`, and behind the conditions of `if` and `while`.
pub const WAIT_FOR: &str = "wait_for";
/// The argument names under which the format allows a `Locator` in place of a selector.
pub const TARGETS: [&str; 3] = ["start_ref", "ref", "ref_id"];

#[derive(Debug, thiserror::Error)]
pub enum MacroError {
    #[error("`{path}` is not valid: {}.", shortened(problem, 400))]
    Invalid { path: String, problem: String },
    #[error("This is not a macro: its `kind` must be \"tabwright-macro\", or BrowserTrace's \"browser-macro\".")]
    NotAMacro,
    #[error("The macro has version {0}, and this Tabwright reads version {VERSION}. Upgrade Tabwright.")]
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
    SavedTwice(Vec<String>),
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
            Self::SavedTwice(_) => ErrorCode::Ambiguous,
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
    /// For editors. Tabwright ignores it.
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    kind: Kind,
    #[schemars(extend("const" = VERSION))]
    version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Opened before the first step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start_url: Option<String>,
    /// The macro signs in or out, so a sign-in page does not halt it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) expects_sign_in: bool,
    /// The values that `{{input:NAME}}` stands for.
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
    /// Without it, each run must give a value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// Its value is masked in replies, reports and results.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", deny_unknown_fields)]
pub enum Step {
    /// One call of a page tool.
    Do(Action),
    /// The arguments of `wait_for`.
    WaitFor(Arguments),
    If {
        /// The arguments of `wait_for`, tested at once unless they have a `timeoutMs`.
        when: Arguments,
        #[serde(default)]
        then: Vec<Step>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        r#else: Vec<Step>,
    },
    While {
        /// As for `if`.
        when: Arguments,
        /// The run fails if `when` still holds after this many rounds. 20 by default.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[schemars(range(min = 1, max = 500))]
        max_iterations: Option<u32>,
        steps: Vec<Step>,
    },
}

/// A tool's name beside its arguments.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(transform = with_targets)]
pub struct Action {
    pub tool: String,
    #[serde(flatten)]
    pub arguments: Arguments,
}

impl Action {
    pub fn visit(url: impl Into<Value>) -> Self {
        Self { tool: NAVIGATE.into(), arguments: Arguments::from_iter([("url".into(), url.into())]) }
    }

    /// The address that the call goes to, if it has one.
    pub fn url(&self, tools: &Registry) -> Option<&str> {
        let roles = Roles::of(tools, &self.tool, &self.arguments);
        self.arguments.iter().find(|(name, _)| roles.of_argument(name) == Some(ArgumentRole::Url))?.1.as_str()
    }
}

fn with_targets(schema: &mut schemars::Schema) {
    let target = serde_json::json!({"anyOf": [{"type": "string"}, {"$ref": "#/$defs/Locator"}]});
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.extend(TARGETS.map(|key| (key.to_owned(), target.clone())));
    }
}

impl Saved for Macro {
    const KIND: SavedKind = SavedKind::Macro;
    const VERSION: u32 = VERSION;
}

impl Macro {
    pub(crate) fn of(steps: Vec<Step>) -> Self {
        let (schema, name, start_url, expects_sign_in, inputs) = Default::default();
        Self { schema, kind: Kind::Macro, version: VERSION, name, start_url, expects_sign_in, inputs, steps }
    }

    /// Reads ours, or converts BrowserTrace's.
    pub fn read(file: Value) -> Result<Self, MacroError> {
        check_size(&file)?;
        match file["kind"].as_str() {
            Some("tabwright-macro")
                if file["version"].as_u64().is_some_and(|version| version != u64::from(VERSION)) =>
            {
                Err(MacroError::Version(file["version"].clone()))
            }
            Some("tabwright-macro") => typed(file, ""),
            Some("browser-macro") => browser_trace::convert(file),
            _ => Err(MacroError::NotAMacro),
        }
    }

    /// Also replaces a macro of that name that is saved for every port but starts on this one.
    pub fn save(&self, tools: &Registry, database: &Database, site: &Site, name: &str) -> Result<(), MacroError> {
        database.save(site, name, self)?;
        let every_port = site.on_port(None);
        let earlier = database.load::<Self>(&every_port, name).ok().flatten().filter(|_| every_port != *site);
        if earlier.is_some_and(|earlier| earlier.first_url(tools).and_then(Site::to_remember).as_ref() == Some(site)) {
            database.forget_saved(SavedKind::Macro, &every_port, name)?;
        }
        Ok(())
    }

    /// The macro saved as `NAME` or `SITE/NAME`, among the sites that `is_open`. The site's port can be left out.
    pub fn saved(database: &Database, name: &str, is_open: impl Fn(&Site) -> bool) -> Result<Self, MacroError> {
        let mut fitting = database.saved_names(SavedKind::Macro, None)?;
        let is_named = |site: &Site, saved: &str| format!("{site}/{saved}") == name;
        fitting.retain(|saved| {
            let fits = saved.name == name
                || is_named(&saved.site, &saved.name)
                || is_named(&saved.site.on_port(None), &saved.name);
            fits && is_open(&saved.site)
        });
        if let Some(exact) = fitting.iter().find(|saved| is_named(&saved.site, &saved.name)) {
            fitting = vec![exact.clone()];
        }
        let not_saved = || MacroError::NotSaved(shortened(name, 60));
        match &fitting[..] {
            [] => Err(not_saved()),
            [only] => database.load(&only.site, &only.name)?.ok_or_else(not_saved),
            _ => Err(MacroError::SavedTwice(fitting.iter().map(|saved| format!("{}/{name}", saved.site)).collect())),
        }
    }

    /// Where it begins: its start URL, or else the address that its first step goes to.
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
    typed(steps, "steps")
}

fn check_size(value: &Value) -> Result<(), MacroError> {
    if value.to_string().len() > MAX_BYTES { Err(MacroError::TooLarge(format!("{MAX_BYTES} bytes"))) } else { Ok(()) }
}

/// Errors give the path from `root` to the mistake.
pub fn typed<T: DeserializeOwned>(value: Value, root: &str) -> Result<T, MacroError> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let inner = error.path().to_string();
        let dot = if root.is_empty() || inner.starts_with(['[', '.']) { "" } else { "." };
        MacroError::at(format!("{root}{dot}{inner}").trim_end_matches('.'), error.inner())
    })
}

impl Step {
    /// The tool that takes the step's own arguments.
    pub fn tool(&self) -> &str {
        if let Self::Do(action) = self { &action.tool } else { WAIT_FOR }
    }

    /// The step's own arguments, and where they are within it.
    pub fn arguments(&self) -> (&'static str, &Arguments) {
        match self {
            Self::Do(action) => ("do", &action.arguments),
            Self::WaitFor(condition) => ("waitFor", condition),
            Self::If { when, .. } => ("if.when", when),
            Self::While { when, .. } => ("while.when", when),
        }
    }

    /// The lists of steps inside it, and where they are.
    pub fn branches(&self) -> Vec<(&'static str, &[Step])> {
        match self {
            Self::Do(_) | Self::WaitFor(_) => Vec::new(),
            Self::If { then, r#else, .. } => vec![("if.then", then), ("if.else", r#else)],
            Self::While { steps, .. } => vec![("while.steps", steps)],
        }
    }
}

/// Every step at any depth, with its path and depth.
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
        assert!(matches!(Macro::read(json!({"kind": "tabwright-macro", "version": 2})), Err(MacroError::Version(_))));
        assert!(matches!(Macro::read(json!([])), Err(MacroError::NotAMacro)));
    }
}
