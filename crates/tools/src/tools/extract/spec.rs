//! Converts between a record spec and the JSON form in which agents write and read it.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use tabwright_browser::{Result, text::quoted};
use tabwright_protocol::page::extract::{FieldSpec, RecordSpec};

use crate::arguments::{bad_combination, check_bytes, invalid};

const MAX_FIELDS: usize = 500;
const MAX_LISTED_FIELDS: usize = 10;
const MAX_TEXT_BYTES: usize = 2000;

/// Each field is a selector, or an object with `sel`, `get`, `many` and `strip`.
pub fn read_fields(given: &Map<String, Value>) -> Result<IndexMap<String, FieldSpec>> {
    if given.is_empty() || given.len() > MAX_FIELDS {
        let problem = format!("it takes 1 to {MAX_FIELDS} fields; leave it out to have them inferred");
        return Err(invalid("fields", problem));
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
        check_bytes(&path, name.len() + field.to_string().len(), MAX_TEXT_BYTES)?;
        Ok((name.clone(), serde_json::from_value(field).map_err(|problem| invalid(&path, problem))?))
    };
    given.iter().map(read).collect()
}

/// Returns the column of the field called `name`. `argument` is used in the error if there is no such field.
pub fn column_of(spec: &RecordSpec, argument: &str, name: Option<&str>) -> Result<Option<usize>> {
    let unknown = |name| {
        let names: Vec<_> = spec.fields.keys().take(40).map(|name| quoted(name, 40)).collect();
        bad_combination(format!(
            "`{argument}` must name a field, and {} is none of {}.",
            quoted(name, 40),
            names.join(", ")
        ))
    };
    name.map(|name| spec.fields.get_index_of(name).ok_or_else(|| unknown(name))).transpose()
}

/// Formats the spec as the JSON arguments of an `extract` call.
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

/// Lists the first few field names, for a note.
pub fn quoted_names(fields: &[String]) -> String {
    fields.iter().take(MAX_LISTED_FIELDS).map(|name| quoted(name, 40)).collect::<Vec<_>>().join(", ")
}
