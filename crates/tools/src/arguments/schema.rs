//! The subset of JSON Schema that every MCP client accepts: one `type` for each property, no `$ref` and no `anyOf`.

use indexmap::IndexMap;
use schemars::{JsonSchema, generate::SchemaSettings};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{ArgumentError, Shared, SharedArguments, placeholders::PlaceholderRules};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Type {
    #[default]
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Schema {
    pub r#type: Type,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<Schema>>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub properties: IndexMap<String, Schema>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    /// The field's doc comment. It is left out of the tool list, which costs tokens in every conversation.
    #[serde(skip)]
    pub help: Option<String>,
    #[serde(skip)]
    pub placeholder_rules: PlaceholderRules,
}

impl Schema {
    pub fn of<T: JsonSchema>(shared: &[Shared]) -> Self {
        let mut schema = Self::generated::<T>();
        let all_shared = Self::generated::<SharedArguments>().properties;
        let is_wanted = |name: &str| shared.iter().any(|wanted| <&str>::from(wanted) == name);
        schema.properties.extend(all_shared.into_iter().filter(|(name, _)| is_wanted(name)));
        schema
    }

    fn generated<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
        Self::flattened(settings.into_generator().into_root_schema_for::<T>().as_value())
    }

    fn flattened(full: &Value) -> Self {
        let list = |key: &str| full[key].as_array().into_iter().flatten();
        let words = |key| list(key).chain([&full[key]]).filter_map(Value::as_str).map(str::to_owned);
        // `schemars` describes an `Option` as its type or null, and an enum with doc comments as one constant for each
        // variant. Both are merged into a single type.
        let mut forms = list("anyOf").chain(list("oneOf")).chain(list("allOf")).filter(|form| form["type"] != "null");
        let mut flat = match forms.next() {
            Some(first) => {
                let mut flat = Self::flattened(first);
                flat.choices.extend(forms.flat_map(|form| Self::flattened(form).choices));
                flat
            }
            None => Self {
                r#type: words("type").find_map(|name| name.parse().ok()).unwrap_or_default(),
                choices: words("enum").chain(words("const")).collect(),
                items: full.get("items").map(|items| Box::new(Self::flattened(items.get(0).unwrap_or(items)))),
                properties: (full["properties"].as_object().into_iter().flatten())
                    .map(|(name, property)| (name.clone(), Self::flattened(property)))
                    .collect(),
                required: words("required").collect(),
                ..Self::default()
            },
        };
        flat.help = full["description"].as_str().map(|help| help.replace('\n', " ")).or(flat.help);
        if full.is_object() {
            flat.placeholder_rules = PlaceholderRules::deserialize(full).expect("each rule is a list of conditions");
        }
        flat
    }

    pub fn for_clients(&self) -> Map<String, Value> {
        let Ok(Value::Object(mut schema)) = serde_json::to_value(self) else { unreachable!("a struct is an object") };
        schema.entry("properties").or_insert_with(|| Map::new().into());
        schema
    }

    /// Checks the names in `arguments`, and converts values that a client sent as another JSON type.
    pub fn coerce(&self, arguments: &mut Map<String, Value>, path: &str) -> Result<(), ArgumentError> {
        let path_of = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
        arguments.retain(|_, value| !value.is_null());
        for (name, value) in arguments.iter_mut() {
            let Some(property) = self.properties.get(name) else {
                let valid = self.properties.keys().cloned().collect();
                let name = path_of(&name.chars().take(60).collect::<String>());
                return Err(ArgumentError::UnknownName { name, valid });
            };
            property.coerce_value(value, &path_of(name))?;
        }
        match self.required.iter().find(|name| !arguments.contains_key(*name)) {
            Some(name) => Err(ArgumentError::Missing { path: path_of(name), help: self.properties[name].help.clone() }),
            None => Ok(()),
        }
    }

    fn coerce_value(&self, value: &mut Value, path: &str) -> Result<(), ArgumentError> {
        match (self.r#type, &*value) {
            (Type::String, Value::Number(_) | Value::Bool(_)) => *value = value.to_string().into(),
            (Type::String, _) => {}
            (_, Value::String(text)) => {
                if let Ok(parsed) = serde_json::from_str(text) {
                    *value = parsed;
                }
            }
            _ => {}
        }
        match (self.r#type, &mut *value) {
            // Strings are left for deserialisation to check, because enums may have aliases and some string arguments
            // also accept a list.
            (Type::String, _) | (Type::Number, Value::Number(_)) | (Type::Boolean, Value::Bool(_)) => Ok(()),
            (Type::Integer, Value::Number(number)) if number.as_f64().is_some_and(|number| number.fract() == 0.0) => {
                if let Some(whole) = number.as_f64().filter(|_| number.is_f64()) {
                    *number = (whole as i64).into();
                }
                Ok(())
            }
            (Type::Array, Value::Array(items)) => {
                let Some(schema) = &self.items else { return Ok(()) };
                items
                    .iter_mut()
                    .enumerate()
                    .try_for_each(|(index, item)| schema.coerce_value(item, &format!("{path}[{index}]")))
            }
            (Type::Object, Value::Object(_)) if self.properties.is_empty() => Ok(()),
            (Type::Object, Value::Object(fields)) => self.coerce(fields, path),
            (expected, _) => Err(ArgumentError::WrongType {
                path: path.to_owned(),
                expected: format!(
                    "{} {expected}",
                    if matches!(expected, Type::Number | Type::Boolean) { "a" } else { "an" }
                ),
                given: value.to_string(),
                help: self.help.clone(),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(JsonSchema)]
    #[expect(dead_code)]
    struct Example {
        /// How far.
        amount: Option<u32>,
        point: Option<[f64; 2]>,
        force: Option<bool>,
        side: Option<Side>,
        text: String,
    }

    #[derive(JsonSchema)]
    #[expect(dead_code)]
    enum Side {
        /// A doc comment on a variant changes the schema that is generated for the enum.
        Left,
        Right,
    }

    fn fitted(arguments: Value) -> Result<Value, String> {
        let mut arguments = arguments.as_object().unwrap().clone();
        Schema::of::<Example>(&[Shared::TabId]).coerce(&mut arguments, "").map_err(|error| error.to_string())?;
        Ok(arguments.into())
    }

    #[test]
    fn schemas_are_flat() {
        let mut schema = Value::from(Schema::of::<Example>(&[Shared::TabId]).for_clients());
        schema["properties"]["side"]["enum"].as_array_mut().unwrap().sort_by_key(Value::to_string);
        let properties = json!({
            "amount": { "type": "integer" },
            "point": { "type": "array", "items": { "type": "number" } },
            "force": { "type": "boolean" },
            "side": { "type": "string", "enum": ["Left", "Right"] },
            "text": { "type": "string" },
            "tabId": { "type": "integer" },
        });
        assert_eq!(schema, json!({ "type": "object", "properties": properties, "required": ["text"] }));
    }

    #[test]
    fn values_sent_as_another_type_are_respelled() {
        let given =
            json!({ "amount": "12", "point": "[1, \"2\"]", "force": "true", "text": 7, "tabId": 3.0, "side": null });
        assert_eq!(fitted(given), Ok(json!({ "amount": 12, "point": [1, 2], "force": true, "text": "7", "tabId": 3 })));
    }

    #[test]
    fn mistakes_say_what_is_valid() {
        let error = |arguments| fitted(arguments).unwrap_err();
        assert_eq!(
            error(json!({ "amount": "12px" })),
            r#"`amount` must be an integer, not "12px". It takes: How far."#
        );
        assert_eq!(
            error(json!({ "txt": "" })),
            r#"There is no argument "txt". The arguments are: amount, point, force, side, text, tabId."#
        );
        assert_eq!(error(json!({})), "`text` is missing.");
    }
}
