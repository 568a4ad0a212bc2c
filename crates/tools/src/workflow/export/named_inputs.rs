//! Turning the values that were typed into a macro's named inputs.

use indexmap::IndexMap;
use regex::{NoExpand, Regex};
use serde_json::Value;
use tabwright_protocol::page::locators::Locator;

use crate::{
    dispatch::{ArgumentRole, Arguments, Registry},
    workflow::format::{
        Input, Macro, MacroError, Step, TARGETS, WAIT_FOR,
        inputs::{names_in, placeholder, url_part},
        roles::Roles,
    },
};

const MAX_NAME_CHARS: usize = 40;
const URL_SEPARATORS: [char; 5] = ['/', '?', '&', '=', '#'];
/// A shorter value, such as a quantity, turns up in names and rows by chance.
const DISTINCTIVE_BYTES: usize = 3;

/// An input's name made from a field's label.
pub fn input_name(label: &str, is_free: impl Fn(&str) -> bool) -> String {
    let words: Vec<_> = label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(3).collect();
    let stem: String = words.join("_").to_lowercase().chars().take(MAX_NAME_CHARS - 4).collect();
    let stem = if stem.is_empty() { "secret".to_owned() } else { stem };
    let numbered = (2_u32..).map(|number| format!("{stem}_{number}"));
    std::iter::once(stem.clone()).chain(numbered).find(|name| is_free(name)).expect("some number is free")
}

/// Each value becomes its input where it was typed, and where later steps wait for it or pick it from a list.
pub fn name_inputs(tools: &Registry, made: &mut Macro, named: IndexMap<String, String>) -> Result<(), MacroError> {
    for (name, value) in named {
        let refuse =
            |problem| MacroError::at(&format!("inputs.{}", tabwright_browser::text::shortened(&name, 60)), problem);
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count())
            || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        {
            return Err(refuse("a name is up to 40 letters, digits, - and _"));
        }
        if made.inputs.contains_key(&name) {
            return Err(refuse("the macro has that input already; secrets become inputs by themselves"));
        }
        let edge = |c: Option<char>| if c.is_some_and(char::is_alphanumeric) { r"\b" } else { "" };
        let pattern =
            format!("(?i){}{}{}", edge(value.chars().next()), regex::escape(&value), edge(value.chars().last()));
        let mention = Regex::new(&pattern).ok().filter(|_| value.len() >= DISTINCTIVE_BYTES);
        let mut naming = Naming { tools, value: &value, placeholder: placeholder(&name), mention, was_typed: false };
        naming.steps(&mut made.steps);
        if !naming.was_typed {
            return Err(refuse("no step typed or chose exactly that value, other than into a secret field"));
        }
        made.inputs.insert(name, Input { default: Some(value), secret: false });
    }
    Ok(())
}

struct Naming<'a> {
    tools: &'a Registry,
    value: &'a str,
    placeholder: String,
    mention: Option<Regex>,
    was_typed: bool,
}

impl Naming<'_> {
    fn steps(&mut self, steps: &mut [Step]) {
        for step in steps {
            match step {
                Step::Do(action) => self.call(&action.tool, &mut action.arguments),
                Step::WaitFor(when) => self.call(WAIT_FOR, when),
                Step::If { when, then, r#else } => {
                    self.call(WAIT_FOR, when);
                    self.steps(then);
                    self.steps(r#else);
                }
                Step::While { when, steps, .. } => {
                    self.call(WAIT_FOR, when);
                    self.steps(steps);
                }
            }
        }
    }

    fn call(&mut self, tool: &str, arguments: &mut Arguments) {
        let roles = Roles::of(self.tools, tool, arguments);
        for key in TARGETS {
            let Some(target) = arguments.get_mut(key) else { continue };
            if let Ok(locator) = serde_json::from_value(target.clone()) {
                *target = serde_json::json!(self.in_locator(locator));
            }
        }
        self.in_places(&roles, arguments);
        for (name, value) in arguments {
            use ArgumentRole::{DialogAnswer, ExpectedText, FieldValue, TypedText};
            match (roles.of_argument(name), value) {
                (Some(FieldValue | TypedText | DialogAnswer), Value::String(text)) if text == self.value => {
                    text.clone_from(&self.placeholder);
                    self.was_typed = true;
                }
                (Some(ExpectedText), Value::String(text)) => drop(self.in_text(text)),
                _ => {}
            }
        }
    }

    /// Says whether the text mentioned the value.
    fn in_text(&self, text: &mut String) -> bool {
        let Some(mention) = self.mention.as_ref().filter(|_| self.was_typed) else { return false };
        let is_in_placeholder = names_in(text).any(|name| mention.is_match(name)) || mention.is_match("{{input:");
        let does = mention.is_match(text) && !is_in_placeholder;
        if does {
            *text = mention.replace_all(text, NoExpand(&self.placeholder)).into_owned();
        }
        does
    }

    /// Where the value is a whole selector, or a whole part of a URL's path or query.
    fn in_places(&self, roles: &Roles, arguments: &mut Arguments) {
        let encoded = url_part(self.value);
        let spellings = [self.value.to_owned(), encoded.replace("%20", "+"), encoded];
        for (key, value) in arguments.iter_mut().filter(|_| self.was_typed && self.mention.is_some()) {
            let Value::String(text) = value else { continue };
            if TARGETS.contains(&key.as_str()) && text.strip_prefix("text=").unwrap_or(text) == self.value {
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

    /// What else was recorded of such a target belongs to the recorded value, and would lead back to it.
    fn in_locator(&self, mut locator: Locator) -> Locator {
        let Some(was) = &mut locator.fingerprint else { return locator };
        let is_named = self.in_text(&mut was.name);
        let is_near = was.near.iter_mut().map(|text| usize::from(self.in_text(text))).sum::<usize>() > 0;
        if is_named || is_near {
            was.near.retain(|text| names_in(text).count() > 0);
            was.attributes.clear();
            locator.locators.clear();
        }
        locator
    }
}
