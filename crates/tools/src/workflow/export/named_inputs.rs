//! Replaces values that were typed during a recording, or that were part of a URL, with named inputs.

use std::ops::Range;

use indexmap::IndexMap;
use percent_encoding::percent_decode_str;
use regex::{NoExpand, Regex};
use serde_json::Value;
use tabwright_protocol::page::locators::Locator;

use crate::{
    dispatch::{ArgumentRole, Arguments, Registry},
    workflow::format::{
        Input, Macro, MacroError, Step, TARGET_KEYS, WAIT_FOR,
        inputs::{names_in, placeholder},
        roles::Roles,
    },
};

const MAX_NAME_CHARS: usize = 40;
const URL_SEPARATORS: [char; 5] = ['/', '?', '&', '=', '#'];
const WORD_SEPARATORS: [char; 10] = ['/', '?', '&', '=', '#', ':', '.', ',', '-', '_'];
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
        let is_typed = workflow.entered_values(tools).contains(&value);
        let placeholder = placeholder(&name);
        let mut substitution = Substitution {
            tools,
            value: &value,
            placeholder,
            mention,
            is_typed,
            was_seen: false,
            is_ambiguous: false,
            ends_word: false,
            stem: None,
        };
        substitution.replace_in_macro(workflow);
        if !substitution.was_seen && !is_typed && value.parse::<u64>().is_ok() {
            substitution.ends_word = true;
            substitution.replace_in_macro(workflow);
        }
        if substitution.is_ambiguous {
            return Err(invalid("a URL has that value in several places; write {{input:NAME}} in the macro instead"));
        }
        if !substitution.was_seen {
            return Err(invalid(
                "no step typed or chose exactly that value, other than into a secret field, and no URL has it",
            ));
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
    /// Some step types the value. Otherwise it can only be part of a URL.
    is_typed: bool,
    /// A step so far has typed the value, or has opened a URL with it.
    was_seen: bool,
    is_ambiguous: bool,
    /// The value is a number that is nowhere on its own, so it is looked for at the end of a word, as in `issue7`.
    ends_word: bool,
    /// The letters before that number where it was first found. After other letters it may mean something else.
    stem: Option<String>,
}

impl Substitution<'_> {
    fn replace_in_macro(&mut self, workflow: &mut Macro) {
        if let Some(url) = &mut workflow.start_url {
            self.replace_in_url(url);
        }
        self.steps(&mut workflow.steps);
    }

    fn steps(&mut self, steps: &mut [Step]) {
        for step in steps {
            match step {
                Step::Do(action) => {
                    self.arguments(&action.tool, &mut action.arguments);
                    if let Some(message) = action.expect.as_mut().and_then(|expect| expect.message.as_mut()) {
                        self.replace_in_text(message);
                    }
                }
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
                    self.was_seen = true;
                }
                (Some(ExpectedText), Value::String(text)) => drop(self.replace_in_text(text)),
                _ => {}
            }
        }
    }

    /// Returns whether anything was replaced.
    fn replace_in_text(&self, text: &mut String) -> bool {
        let Some(mention) = self.mention.as_ref().filter(|_| self.was_seen) else { return false };
        let is_in_placeholder = names_in(text).any(|name| mention.is_match(name)) || mention.is_match("{{input:");
        let matches = mention.is_match(text) && !is_in_placeholder;
        if matches {
            *text = mention.replace_all(text, NoExpand(&self.placeholder)).into_owned();
        }
        matches
    }

    /// Replaces the value where it is a whole selector, or a part of a URL.
    fn replace_in_selectors_and_urls(&mut self, roles: &Roles, arguments: &mut Arguments) {
        for (key, value) in arguments.iter_mut() {
            let Value::String(text) = value else { continue };
            let is_mentioned = self.was_seen && self.mention.is_some();
            match roles.of_argument(key) {
                _ if is_mentioned
                    && TARGET_KEYS.contains(&key.as_str())
                    && text.strip_prefix("text=").unwrap_or(text) == self.value =>
                {
                    text.clone_from(&self.placeholder);
                }
                Some(ArgumentRole::Url) => self.replace_in_url(text),
                Some(ArgumentRole::UrlPart) if self.was_seen => self.replace_in_url(text),
                _ => {}
            }
        }
    }

    /// Replaces the value where it is the whole URL, a whole path segment or a whole query value. A value that is in
    /// none of those, and is not typed, may also be a word within one, as in `User:Ada` or `invoice-17.pdf`.
    fn replace_in_url(&mut self, url: &mut String) {
        if url == self.value && !self.is_typed {
            (*url, self.was_seen) = (self.placeholder.clone(), true);
        }
        if self.is_typed && self.mention.is_none() {
            return;
        }
        let after_scheme = url.find("://").map(|at| at + 3);
        let start = after_scheme.map_or(0, |at| url[at..].find(['/', '?', '#']).map_or(url.len(), |end| at + end));
        let separators: &[&[char]] = match (self.is_typed, self.ends_word) {
            (true, _) => &[&URL_SEPARATORS],
            (_, true) => &[&WORD_SEPARATORS],
            _ => &[&URL_SEPARATORS, &WORD_SEPARATORS],
        };
        let Some(places) = separators.iter().map(|it| self.places_in(url, start, it)).find(|it| !it.is_empty()) else {
            return;
        };
        self.is_ambiguous |= places.len() > 1 && self.mention.is_none();
        for place in places.iter().filter(|_| self.ends_word) {
            let stem = url[..place.start].rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
            self.is_ambiguous |= self.stem.get_or_insert_with(|| stem.to_owned()).as_str() != stem;
        }
        self.was_seen = true;
        places.into_iter().rev().for_each(|place| url.replace_range(place, &self.placeholder));
    }

    fn places_in(&self, url: &str, start: usize, separators: &[char]) -> Vec<Range<usize>> {
        let (mut places, mut at) = (Vec::new(), start);
        for part in url[start..].split_inclusive(separators) {
            let word = part.strip_suffix(separators).unwrap_or(part);
            let end = at + word.len();
            let word = if self.ends_word { word.trim_start_matches(|c: char| c.is_ascii_alphabetic()) } else { word };
            let (place, rest) = (end - word.len()..end, &url[end..]);
            at += part.len();
            // Forms write a space as `+`, and wikis as `_`.
            let spellings = [word.to_owned(), word.replace('+', " "), word.replace('_', " ")];
            let is_value = spellings.iter().any(|it| percent_decode_str(it).decode_utf8_lossy() == self.value);
            // Before the value has been typed, a folder of that name is a coincidence, as `/admin/` is for a role.
            let is_folder = rest.starts_with('/') && self.is_typed && !self.was_seen;
            let is_placeholder = url[..at - part.len()].ends_with("{{input:");
            if is_value && !word.is_empty() && !rest.starts_with('=') && !is_folder && !is_placeholder {
                places.push(place);
            }
        }
        places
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
