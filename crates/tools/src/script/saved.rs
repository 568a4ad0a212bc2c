//! A script that is run again later, from site memory or from a file.

use std::{io, sync::LazyLock};

use indexmap::IndexMap;
use regex::Regex;
use serde::{Deserialize, Serialize};
use tabwright_browser::{Fault, text::quoted};
use tabwright_policy::{Masker, Site};
use tabwright_protocol::ErrorCode;
use tabwright_store::{Database, Saved, SavedKind, StoreError};

use super::inputs;

/// The string literals in code.
static STRING: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"'[^'\n]*'|"[^"\n]*"|`[^`]*`"#).expect("it is valid"));
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{[^}]*\}|\{\{secret:[^}]*\}\}").expect("it is valid"));

#[derive(Debug, thiserror::Error)]
pub enum ScriptError {
    #[error("No script {} is saved for a site that is open to this agent. site_memory lists a site's.", quoted(.0, 60))]
    NotSaved(String),
    #[error("Several sites have a script of that name. Choose one of: {}.", .0.join(", "))]
    AmbiguousName(Vec<String>),
    #[error("The script needs the input {}, so none of it ran.", quoted(.0, 60))]
    MissingInput(String),
    #[error("The script does not read an input {}, so none of it ran. Its inputs are: {}.", quoted(.0, 60), .1)]
    UnknownInput(String, String),
    #[error(
        "Line {0} of the script holds a credential, so it was not saved. Make that an input, or a {{{{secret:NAME}}}}."
    )]
    HoldsSecret(usize),
    #[error("An agent can run {0} scripts at once. Wait for one to end.")]
    TooMany(usize),
    #[error("The process that runs scripts could not be started: {0}.")]
    NoWorker(io::Error),
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Fault for ScriptError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NotSaved(_) => ErrorCode::NotFound,
            Self::AmbiguousName(_) => ErrorCode::Ambiguous,
            Self::MissingInput(_) | Self::UnknownInput(..) | Self::HoldsSecret(_) => ErrorCode::BadArguments,
            Self::TooMany(_) => ErrorCode::QueueFull,
            Self::NoWorker(_) => ErrorCode::ScriptError,
            Self::Store(StoreError::TooLarge { .. }) => ErrorCode::TooLarge,
            Self::Store(_) => ErrorCode::StorageError,
        }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Script {
    pub code: String,
    pub description: String,
    /// A few words on each input, or an example. They are never used as its value.
    pub inputs: IndexMap<String, String>,
}

impl Saved for Script {
    const KIND: SavedKind = SavedKind::Script;
    const VERSION: u32 = 1;
}

impl Script {
    /// Loads the script called `NAME` or `SITE/NAME`, from the sites that `is_visible` accepts.
    pub fn load(database: &Database, name: &str, is_visible: impl Fn(&Site) -> bool) -> Result<Self, ScriptError> {
        let not_saved = || ScriptError::NotSaved(name.to_owned());
        match &database.find_saved(SavedKind::Script, name, is_visible)?[..] {
            [] => Err(not_saved()),
            [only] => database.load(&only.site, &only.name)?.ok_or_else(not_saved),
            many => Err(ScriptError::AmbiguousName(many.iter().map(|it| format!("{}/{name}", it.site)).collect())),
        }
    }

    /// Each input that the script reads or describes, and whether it is optional.
    pub fn all_inputs(&self) -> IndexMap<String, bool> {
        let mut all = inputs::read_by(&self.code).names;
        self.inputs.keys().for_each(|name| _ = all.entry(name.clone()).or_insert(false));
        all
    }

    /// Whether it may also read inputs that `all_inputs` does not list.
    pub fn takes_any_input(&self) -> bool {
        self.inputs.is_empty() && inputs::read_by(&self.code).is_open
    }

    pub fn check_inputs<'a>(&self, given: impl IntoIterator<Item = &'a String>) -> Result<(), ScriptError> {
        let (all, given) = (self.all_inputs(), Vec::from_iter(given));
        if let Some(unknown) = given.iter().find(|name| !all.contains_key(**name) && !self.takes_any_input()) {
            return Err(ScriptError::UnknownInput((*unknown).clone(), self.input_list()));
        }
        let missing = all.iter().find(|(name, is_optional)| !**is_optional && !given.contains(name));
        missing.map_or(Ok(()), |(name, _)| Err(ScriptError::MissingInput(name.clone())))
    }

    pub fn input_list(&self) -> String {
        let describe = |(name, is_optional): (String, bool)| {
            let about = self.inputs.get(&name).filter(|about| !about.is_empty()).map(|about| quoted(about, 100));
            match Vec::from_iter(is_optional.then(|| "optional".to_owned()).into_iter().chain(about)).join(", ") {
                remarks if remarks.is_empty() => quoted(&name, 60),
                remarks => format!("{} ({remarks})", quoted(&name, 60)),
            }
        };
        let inputs: Vec<_> = self.all_inputs().into_iter().map(describe).collect();
        if inputs.is_empty() { "none".to_owned() } else { inputs.join(", ") }
    }

    /// Code cannot be masked and still work, so a script with a credential in it is refused. Only its strings are
    /// checked, since `password: inputs.password` looks like a credential too.
    pub fn check_for_secrets(&self, masker: &Masker) -> Result<(), ScriptError> {
        let is_secret =
            |text: &str| PLACEHOLDER.split(&text[1..text.len() - 1]).any(|part| masker.mask(part).count > 0);
        match STRING.find_iter(&self.code).find(|string| is_secret(string.as_str())) {
            Some(string) => Err(ScriptError::HoldsSecret(self.code[..string.start()].split('\n').count())),
            None => Ok(()),
        }
    }
}
