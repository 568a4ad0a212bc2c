//! A spec as agents write it and read it.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use tabwright_browser::{Result, text::quoted};
use tabwright_protocol::page::extract::{FieldSpec, RecordSpec};

use crate::arguments::{invalid, mismatched};

const MAX_FIELDS: usize = 500;
const MAX_TEXT_BYTES: usize = 2000;

/// Each field is a selector, or an object with `sel`, `get`, `many` and `strip`.
pub fn read_fields(given: &Map<String, Value>) -> Result<IndexMap<String, FieldSpec>> {
    if given.is_empty() || given.len() > MAX_FIELDS {
        return Err(invalid(
            "fields",
            format!("it takes 1 to {MAX_FIELDS} fields; leave it out to have them inferred"),
        ));
    }
    let read = |(name, field): (&String, &Value)| {
        let path = format!("fields.{}", name.chars().take(60).collect::<String>());
        let mut field = match field {
            Value::String(sel) => json!({ "sel": sel }),
            Value::Object(_) => field.clone(),
            _ => return Err(invalid(&path, "it must be a selector, or an object of sel, get, many and strip")),
        };
        if let Some(many) = field.get_mut("many") {
            *many = many.as_str().and_then(|text| text.parse::<bool>().ok()).map_or(many.clone(), Value::from);
        }
        if name.len() + field.to_string().len() > MAX_TEXT_BYTES {
            return Err(invalid(&path, format!("it can be {MAX_TEXT_BYTES} bytes at most")));
        }
        Ok((name.clone(), serde_json::from_value(field).map_err(|problem| invalid(&path, problem))?))
    };
    given.iter().map(read).collect()
}

/// The position of the field that an argument names.
pub fn column_of(spec: &RecordSpec, argument: &str, name: Option<&str>) -> Result<Option<usize>> {
    let unknown = |name| {
        let names: Vec<_> = spec.fields.keys().take(40).map(|name| quoted(name, 40)).collect();
        mismatched(format!("`{argument}` must name a field, and {} is none of {}.", quoted(name, 40), names.join(", ")))
    };
    name.map(|name| spec.fields.get_index_of(name).ok_or_else(|| unknown(name))).transpose()
}

/// The arguments that would give this spec.
pub fn as_arguments(spec: &RecordSpec, key: Option<&str>) -> String {
    let without_defaults = |mut object: Value| {
        if let Some(entries) = object.as_object_mut() {
            entries.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
        }
        object
    };
    let field = |field: &FieldSpec| match field {
        FieldSpec { sel, get: None, many: false, strip: None } => json!(sel.as_deref().unwrap_or(".")),
        _ => without_defaults(json!(field)),
    };
    let fields: Map<_, _> = spec.fields.iter().map(|(name, spec)| (name.clone(), field(spec))).collect();
    without_defaults(json!({ "record": spec.record, "fields": fields, "anchor": spec.anchor, "key": key })).to_string()
}
