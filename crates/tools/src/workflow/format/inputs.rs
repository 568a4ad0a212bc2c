//! Replaces a macro's `{{input:NAME}}` placeholders with values. Each value is escaped for the place where it goes, so
//! that it cannot change the meaning of a script, URL or selector.

use std::sync::LazyLock;

use indexmap::IndexMap;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;
use serde_json::Value;
use tabwright_policy::is_credential_name;

use super::{Input, Macro, MacroError, roles::Roles};
use crate::{
    dispatch::{ArgumentRole, Arguments, Registry},
    json::for_each_text,
};

static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{input:([^{}]{1,60})\}\}").expect("the pattern is valid"));

pub fn placeholder(name: &str) -> String {
    format!("{{{{input:{name}}}}}")
}

/// The names of the inputs whose placeholders occur in `text`.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    PLACEHOLDER.captures_iter(text).map(|found| found.extract::<1>().1[0])
}

/// A value for each of a macro's inputs.
#[derive(Debug, Clone, Default)]
pub struct Inputs(IndexMap<String, String>);

impl Macro {
    /// The declared inputs, and then any that the steps use without declaring them.
    pub fn all_inputs(&self) -> IndexMap<String, Input> {
        let mut inputs = self.inputs.clone();
        let mut whole = serde_json::json!([self.start_url, self.steps]);
        for_each_text(&mut whole, |text| {
            for name in names_in(text) {
                let secret = is_credential_name(name);
                inputs.entry(name.to_owned()).or_insert(Input { default: None, secret });
            }
        });
        inputs
    }

    /// Gives each input its value from `given`, or its default. Fails on a missing value or an unknown name.
    pub fn bind(&self, mut given: IndexMap<String, String>) -> Result<Inputs, MacroError> {
        let inputs = self.all_inputs();
        if let Some(name) = given.keys().find(|name| !inputs.contains_key(*name)) {
            let name = tabwright_browser::text::shortened(name, 60);
            return Err(MacroError::UnknownInput { name, valid: inputs.into_keys().collect() });
        }
        let bind = |(name, input): (String, Input)| match given.swap_remove(&name).or(input.default) {
            Some(value) => Ok((name, value)),
            None => Err(MacroError::MissingInput(name)),
        };
        inputs.into_iter().map(bind).collect::<Result<_, _>>().map(Inputs)
    }
}

impl Inputs {
    pub fn get(&self, name: &str) -> &str {
        self.0.get(name).map_or("", String::as_str)
    }

    pub fn values(&self) -> &IndexMap<String, String> {
        &self.0
    }

    /// Fills in text that has no syntax.
    pub fn fill_plain(&self, template: &str) -> String {
        self.fill_text(None, template).unwrap_or_default()
    }

    /// The step's arguments with each placeholder replaced by its input's value. `path` names the step in errors.
    pub fn fill(
        &self,
        tools: &Registry,
        tool: &str,
        arguments: &Arguments,
        path: &str,
    ) -> Result<Arguments, MacroError> {
        let (roles, mut filled) = (Roles::of(tools, tool, arguments), arguments.clone());
        for (name, value) in &mut filled {
            roles.try_each_text(name, value, |role, key, text| {
                *text =
                    self.fill_text(role, text).map_err(|problem| MacroError::at(&format!("{path}.{key}"), problem))?;
                Ok::<_, MacroError>(())
            })?;
        }
        Ok(filled)
    }

    fn fill_text(&self, role: Option<ArgumentRole>, template: &str) -> Result<String, String> {
        let mut text = String::new();
        let mut copied = 0;
        for found in PLACEHOLDER.captures_iter(template) {
            let (span, name) = (found.get_match().range(), &found[1]);
            let (value, is_whole) = (self.get(name), span.len() == template.len());
            text += &template[copied..span.start];
            copied = span.end;
            text += &match role {
                Some(ArgumentRole::Script) => script_literal(value),
                Some(ArgumentRole::Url) if !is_whole => {
                    // No escape keeps a browser from resolving these, and the step would then go to another page.
                    let is_segment = template[..span.start].ends_with('/') && !template[..span.start].contains('?');
                    if is_segment && matches!(value, "" | "." | "..") {
                        return Err(format!("the input {name:?} is a part of the URL's path, and cannot be {value:?}"));
                    }
                    url_part(value)
                }
                Some(ArgumentRole::Target | ArgumentRole::Selector) if is_whole => format!("text={value}"),
                Some(role) if role.is_selector() => selector_part(&template[..span.start], value).ok_or_else(|| {
                    format!("the value of the input {name:?} would change what the selector means; put it after text=")
                })?,
                _ => value.to_owned(),
            };
        }
        Ok(text + &template[copied..])
    }
}

pub fn url_part(value: &str) -> String {
    const ESCAPED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(value, ESCAPED).to_string()
}

/// Writes a JavaScript string literal with every character escaped, so that it is harmless even if the script has put
/// the placeholder inside a string of its own.
fn script_literal(value: &str) -> String {
    let escaped: String = value.encode_utf16().map(|unit| format!("\\u{unit:04x}")).collect();
    format!("\"{escaped}\"")
}

/// Escapes `value` for the place in a selector that follows `before`. Returns `None` if it cannot be escaped there.
fn selector_part(before: &str, value: &str) -> Option<String> {
    let open_quote = before.chars().fold(None, |open, c| match (open, c) {
        (None, '"' | '\'') => Some(c),
        (Some(quote), c) if quote == c => None,
        _ => open,
    });
    let is_xpath = before.starts_with("xpath=") || before.trim_start_matches(['(', '.']).starts_with('/');
    match open_quote {
        _ if before.starts_with("text=") => Some(value.to_owned()),
        Some(quote) if is_xpath => (!value.contains(quote)).then(|| value.to_owned()),
        Some(quote) => Some(value.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"))),
        None => value.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)).then(|| value.to_owned()),
    }
}

/// Converts an agent's input values to text. Numbers and booleans are accepted too.
pub(crate) fn input_values(given: Arguments) -> Result<IndexMap<String, String>, MacroError> {
    let text = |(name, value): (String, Value)| match value {
        Value::String(text) => Ok((name, text)),
        Value::Number(_) | Value::Bool(_) => Ok((name, value.to_string())),
        _ => Err(MacroError::at(&format!("inputs.{name}"), "it must be text")),
    };
    given.into_iter().map(text).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_text_wherever_it_goes() {
        let inputs = Inputs(
            [("a".into(), r#"x"&{{input:a}}"#.into()), ("n".into(), "7'".into()), ("up".into(), "..".into())].into(),
        );
        for (tool, key, template, expected) in [
            ("form_input", "value", "<{{input:a}}>", Some(r#"<x"&{{input:a}}>"#)),
            (
                "navigate",
                "url",
                "https://a.example/?q={{input:a}}",
                Some("https://a.example/?q=x%22%26%7B%7Binput%3Aa%7D%7D"),
            ),
            ("navigate", "url", "https://a.example/users/{{input:up}}/delete", None),
            ("javascript_tool", "text", "f({{input:n}})", Some(r#"f("\u0037\u0027")"#)),
            ("computer", "ref", "{{input:n}}", Some("text=7'")),
            ("computer", "ref", r#"role=link[name="{{input:a}}"]"#, Some(r#"role=link[name="x\"&{{input:a}}"]"#)),
            ("computer", "ref", r#"//a[.="{{input:n}}"]"#, Some(r#"//a[.="7'"]"#)),
            ("computer", "ref", "//a[.='{{input:n}}']", None),
            ("computer", "ref", "#row-{{input:a}}", None),
        ] {
            let arguments = Arguments::from_iter([(key.to_owned(), template.into())]);
            let filled = inputs.fill(&crate::REGISTRY, tool, &arguments, "").ok();
            assert_eq!(filled.as_ref().and_then(|filled| filled[key].as_str()), expected, "{template}");
        }
    }
}
