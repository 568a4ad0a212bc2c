//! Replaces values that were typed during a recording with named inputs.

use indexmap::IndexMap;
use regex::{NoExpand, Regex};
use serde_json::Value;
use tabwright_protocol::page::locators::Locator;

use crate::{
    dispatch::{ArgumentRole, Arguments, Registry},
    workflow::format::{
        Input, Macro, MacroError, Step, TARGET_KEYS, WAIT_FOR,
        inputs::{names_in, placeholder, url_part},
        roles::Roles,
    },
};

const MAX_NAME_CHARS: usize = 40;
const URL_SEPARATORS: [char; 5] = ['/', '?', '&', '=', '#'];
/// A shorter value, such as a quantity, appears in other text by chance, so it is replaced only where it was typed.
const MIN_DISTINCTIVE_BYTES: usize = 3;

/// Makes an input's name from a field's label, adding a number if the name is taken.
pub fn input_name(label: &str, is_free: impl Fn(&str) -> bool) -> String {
    let words: Vec<_> = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(3).collect();
    let stem: String = words.join("_").to_lowercase().chars().take(MAX_NAME_CHARS - 4).collect();
    let stem = if stem.is_empty() { "secret".to_owned() } else { stem };
    let numbered = (2_u32..).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(|name| is_free(name)).expect("some number is free")
}

/// Replaces each value with its input's placeholder, both where it was typed and where later steps mention it.
pub fn name_inputs(tools: &Registry, workflow: &mut Macro, named: IndexMap<String, String>) -> Result<(), MacroError> {
    for (name, value) in named {
        let invalid =
            |problem| MacroError::at(&format!("inputs.{}", tabwright_browser::text::shortened(&name, 60)), problem);
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count())
            || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        {
            return Err(invalid("a name is up to 40 letters, digits, - and _"));
        }
        if workflow.inputs.contains_key(&name) {
            return Err(invalid("the macro has that input already; secrets become inputs by themselves"));
        }
        let word_boundary = |c: Option<char>| if c.is_some_and(char::is_alphanumeric) { r"\b" } else { "" };
        let pattern = format!(
            "(?i){}{}{}",
            word_boundary(value.chars().next()),
            regex::escape(&value),
            word_boundary(value.chars().last())
        );
        let mention = Regex::new(&pattern).ok().filter(|_| value.len() >= MIN_DISTINCTIVE_BYTES);
        let mut substitution =
            Substitution { tools, value: &value, placeholder: placeholder(&name), mention, was_typed: false };
        substitution.steps(&mut workflow.steps);
        if !substitution.was_typed {
            return Err(invalid("no step typed or chose exactly that value, other than into a secret field"));
        }
        workflow.inputs.insert(name, Input { default: Some(value), secret: false });
    }
    Ok(())
}

struct Substitution<'a> {
    tools: &'a Registry,
    value: &'a str,
    placeholder: String,
    /// Matches the value as a whole word, in any case. `None` if the value is too short to be distinctive.
    mention: Option<Regex>,
    was_typed: bool,
}

impl Substitution<'_> {
    fn steps(&mut self, steps: &mut [Step]) {
        for step in steps {
            match step {
                Step::Do(action) => self.arguments(&action.tool, &mut action.arguments),
                Step::WaitFor(when) => self.arguments(WAIT_FOR, when),
                Step::If { when, then, r#else } => {
                    self.arguments(WAIT_FOR, when);
                    self.steps(then);
                    self.steps(r#else);
                }
                Step::While { when, steps, .. } => {
                    self.arguments(WAIT_FOR, when);
                    self.steps(steps);
                }
            }
        }
    }

    fn arguments(&mut self, tool: &str, arguments: &mut Arguments) {
        let original = arguments.clone();
        let roles = Roles::of(self.tools, tool, &original);
        for key in TARGET_KEYS {
            let Some(target) = arguments.get_mut(key) else { continue };
            if let Ok(locator) = serde_json::from_value(target.clone()) {
                *target = serde_json::json!(self.replace_in_locator(locator));
            }
        }
        self.replace_in_selectors_and_urls(&roles, arguments);
        for (name, value) in arguments {
            use ArgumentRole::{DialogAnswer, ExpectedText, FieldValue, TypedText};
            match (roles.of_argument(name), value) {
                (Some(FieldValue | TypedText | DialogAnswer), Value::String(text)) if text == self.value => {
                    text.clone_from(&self.placeholder);
                    self.was_typed = true;
                }
                (Some(ExpectedText), Value::String(text)) => drop(self.replace_in_text(text)),
                _ => {}
            }
        }
    }

    /// Returns whether anything was replaced.
    fn replace_in_text(&self, text: &mut String) -> bool {
        let Some(mention) = self.mention.as_ref().filter(|_| self.was_typed) else { return false };
        let is_in_placeholder = names_in(text).any(|name| mention.is_match(name)) || mention.is_match("{{input:");
        let matches = mention.is_match(text) && !is_in_placeholder;
        if matches {
            *text = mention.replace_all(text, NoExpand(&self.placeholder)).into_owned();
        }
        matches
    }

    /// Replaces the value where it is a whole selector, or a whole path segment or query value of a URL.
    fn replace_in_selectors_and_urls(&self, roles: &Roles, arguments: &mut Arguments) {
        let encoded = url_part(self.value);
        let spellings = [self.value.to_owned(), encoded.replace("%20", "+"), encoded];
        for (key, value) in arguments.iter_mut().filter(|_| self.was_typed && self.mention.is_some()) {
            let Value::String(text) = value else { continue };
            if TARGET_KEYS.contains(&key.as_str()) && text.strip_prefix("text=").unwrap_or(text) == self.value {
                text.clone_from(&self.placeholder);
            } else if matches!(roles.of_argument(key), Some(ArgumentRole::Url | ArgumentRole::UrlPart)) {
                let parts = text.split_inclusive(URL_SEPARATORS).map(|part| {
                    let word = part.trim_end_matches(URL_SEPARATORS);
                    let is_value = !part.ends_with('=') && spellings.iter().any(|spelling| spelling == word);
                    if is_value { part.replacen(word, &self.placeholder, 1) } else { part.to_owned() }
                });
                *text = parts.collect();
            }
        }
    }

    /// If a target's name or nearby text mentions the value, its selectors and attributes are dropped. They describe
    /// the element for the recorded value, and would find that element again whatever the input is.
    fn replace_in_locator(&self, mut locator: Locator) -> Locator {
        let Some(fingerprint) = &mut locator.fingerprint else { return locator };
        let is_named = self.replace_in_text(&mut fingerprint.name);
        let is_near = fingerprint.near.iter_mut().fold(false, |found, text| self.replace_in_text(text) | found);
        if is_named || is_near {
            fingerprint.near.retain(|text| names_in(text).count() > 0);
            fingerprint.attributes.clear();
            locator.locators.clear();
        }
        locator
    }
}
