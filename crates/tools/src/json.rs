//! Visiting the strings in JSON whose shape we do not know, such as a script's result or a step's arguments.

use serde_json::Value;

/// Calls `visit` for every string in `value`, with the innermost object key above it. `key` is that of `value` itself.
pub fn try_each_text<E>(
    key: Option<&str>,
    value: &mut Value,
    visit: &mut impl FnMut(Option<&str>, &mut String) -> Result<(), E>,
) -> Result<(), E> {
    match value {
        Value::String(text) => visit(key, text),
        Value::Array(items) => items.iter_mut().try_for_each(|item| try_each_text(key, item, visit)),
        Value::Object(fields) => fields.iter_mut().try_for_each(|(key, field)| try_each_text(Some(key), field, visit)),
        _ => Ok(()),
    }
}

pub fn for_each_text(value: &mut Value, mut visit: impl FnMut(&mut String)) {
    let Ok(()) = try_each_text::<std::convert::Infallible>(None, value, &mut |_, text| {
        visit(text);
        Ok(())
    });
}
