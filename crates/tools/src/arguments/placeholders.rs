//! Some models fill in the arguments that they do not use, with `""`, `0`, `[]` or `{}`. Such a placeholder must not
//! fail a call or change what it does. Scripts and workflow steps are not read this way: an empty value there comes
//! from data, and is either meant or a mistake.
//!
//! By default, an empty optional argument counts as left out, unless the call is valid only with it. A field declares
//! an exception with `#[schemars(extend("RULE" = [CONDITION, …]))]`; see [`PlaceholderRules`].

use serde::Deserialize;
use serde_json::{Map, Value};
use tabwright_browser::Result;

use super::{Schema, Type, bad_combination};

type Arguments = Map<String, Value>;

/// Arguments that a client adds for its own use. Gemini CLI orders its calls by this one.
const ADDED_BY_CLIENTS: [&str; 1] = ["wait_for_previous"];

/// Each rule applies if the call meets one of its conditions, or if it lists none. The condition `NAME` means that the
/// argument is given and not empty, and `NAME=WORD` that it has that value.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PlaceholderRules {
    /// The empty value is meant, as in `value: ""`.
    pub empty_counts_with: Option<Vec<String>>,
    /// Beside other placeholders, the empty value is one too. A filler `nth: 0` would press the first of many matches.
    pub filler_with: Option<Vec<String>>,
    /// The argument picks what the call destroys, so leaving it out would destroy something else. If it is empty, the
    /// call is refused, unless another such argument is given or the model had to fill in every argument.
    pub narrows_with: Option<Vec<String>>,
    /// In any other call that has placeholders, the argument is one too, whatever its value. An enum has no empty
    /// value, so a model that must fill it in picks any.
    pub only_with: Option<Vec<String>>,
}

impl Schema {
    /// Gives `parse` the readings of a model's arguments, from the likeliest, until it accepts one.
    pub fn parse_padded<T>(&self, mut sent: Arguments, parse: impl Fn(Arguments) -> Result<T>) -> Result<T> {
        sent.retain(|name, _| !ADDED_BY_CLIENTS.contains(&name.as_str()));
        if !sent.iter().any(|(name, value)| self.optional(name).is_some_and(|it| is_blank(&it.typed(value)))) {
            return parse(sent);
        }
        self.check_not_widened(&sent)?;
        // `false` and `[0, 0]` are often meant, so they are dropped only from a call that is invalid with them.
        parse(self.without(&sent, is_empty))
            .or_else(|_| parse(self.without(&sent, is_blank)))
            .or_else(|failure| parse(sent).map_err(|_| failure))
    }

    /// `None` for a required argument, and for a misspelt one, which must stay in the call to be refused.
    fn optional(&self, name: &str) -> Option<&Self> {
        self.properties.get(name).filter(|_| !self.required.iter().any(|required| required == name))
    }

    /// The value as this schema's type. For a string argument, `0` and `false` are text like any other.
    fn typed(&self, value: &Value) -> Value {
        match (self.r#type, value) {
            (Type::String, Value::String(text)) if text.is_empty() => value.clone(),
            (Type::String, Value::Null) => Value::Null,
            (Type::String, _) => "text".into(),
            (_, Value::String(text)) => serde_json::from_str(text).unwrap_or_else(|_| value.clone()),
            _ => value.clone(),
        }
    }

    fn has_empty(&self, sent: &Arguments, name: &str) -> bool {
        let value = sent.get(name).filter(|value| !value.is_null());
        self.optional(name).zip(value).is_some_and(|(property, value)| is_empty(&property.typed(value)))
    }

    fn meets(&self, sent: &Arguments, condition: &str) -> bool {
        match condition.split_once('=') {
            Some((name, word)) => sent.get(name).is_some_and(|value| value == word),
            None => (self.properties.get(condition).zip(sent.get(condition)))
                .is_some_and(|(property, value)| !value.is_null() && !is_blank(&property.typed(value))),
        }
    }

    fn applies(&self, sent: &Arguments, rule: &Option<Vec<String>>) -> bool {
        rule.as_ref().is_some_and(|rule| rule.is_empty() || rule.iter().any(|condition| self.meets(sent, condition)))
    }

    fn without(&self, sent: &Arguments, is_placeholder: fn(&Value) -> bool) -> Arguments {
        let is_padded = sent.keys().any(|name| self.has_empty(sent, name) && !self.counts(sent, name));
        let mut kept = sent.clone();
        kept.retain(|name, value| {
            let Some(property) = self.optional(name) else { return true };
            let only_with = &property.placeholder_rules.only_with;
            let is_unused = is_padded && only_with.is_some() && !self.applies(sent, only_with);
            let is_filler = is_padded && self.applies(sent, &property.placeholder_rules.filler_with);
            !is_unused && ((self.counts(sent, name) && !is_filler) || !is_placeholder(&property.typed(value)))
        });
        kept
    }

    /// Whether an empty value of this argument is meant. An empty text is no number, so it never is for one.
    fn counts(&self, sent: &Arguments, name: &str) -> bool {
        let property = &self.properties[name];
        (property.r#type == Type::String || sent[name] != "")
            && self.applies(sent, &property.placeholder_rules.empty_counts_with)
    }

    fn check_not_widened(&self, sent: &Arguments) -> Result<()> {
        let narrowing = self.properties.iter().filter(|(_, it)| self.applies(sent, &it.placeholder_rules.narrows_with));
        let mut names: Vec<_> = narrowing.map(|(name, _)| name.as_str()).collect();
        // A tool that always destroys what it picks does so in the current tab by default, so `tabId` picks too.
        let always_narrows = |it: &Self| it.placeholder_rules.narrows_with.as_ref().is_some_and(Vec::is_empty);
        names.extend(self.properties.values().any(always_narrows).then_some("tabId"));
        let fills_everything = self.properties.keys().all(|name| sent.contains_key(name));
        match names.iter().find(|name| self.has_empty(sent, name)) {
            Some(empty) if !fills_everything && !names.iter().any(|name| self.meets(sent, name)) => Err(
                bad_combination(format!("`{empty}` is empty, so nothing was done. Give it a value, or leave it out.")),
            ),
            _ => Ok(()),
        }
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty(),
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        Value::Null | Value::Bool(_) => false,
    }
}

/// Empty, `false`, or a list that holds only placeholders, such as `[0, 0]` or `[{"ref": "", "value": ""}]`.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::Bool(is_on) => !is_on,
        Value::Array(items) => {
            items.iter().all(|item| item.as_object().map_or(is_empty(item), |fields| fields.values().all(is_blank)))
        }
        _ => is_empty(value),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    /// An empty value of the type, and one that is not.
    fn values_of(property: &Schema) -> [Value; 2] {
        match property.r#type {
            Type::String => [json!(""), json!(property.choices.first().map_or("0", String::as_str))],
            Type::Integer | Type::Number => [json!(0), json!("2")],
            Type::Boolean => [json!(""), json!(true)],
            Type::Array => [json!("[]"), json!([1])],
            Type::Object => [json!({}), json!({"a": ""})],
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn padding_is_dropped_and_nothing_else_changes(tool: Index, picks in prop::collection::vec(0..3usize, 40)) {
            let schema = &tool.get(&crate::REGISTRY.0).schema;
            let (mut meant, mut sent) = (Arguments::new(), Arguments::new());
            for ((name, property), pick) in schema.properties.iter().zip(picks) {
                let ([empty, filled], rules) = (values_of(property), &property.placeholder_rules);
                if schema.required.contains(name) || (pick == 0 && rules.only_with.is_none()) {
                    meant.insert(name.clone(), filled.clone());
                    sent.insert(name.clone(), filled);
                } else if pick == 1 && rules.empty_counts_with.is_none() {
                    sent.insert(name.clone(), empty);
                }
            }
            match schema.parse_padded(sent, Ok) {
                Ok(read) => prop_assert_eq!(read, meant),
                Err(refusal) => prop_assert!(refusal.to_string().contains("is empty, so nothing was done")),
            }
        }
    }
}
