//! Walking JSON that is the user's own.

use serde_json::Value;

/// Visits every text in a value, with the key that it is under.
pub fn each_text<E>(
    key: &str,
    value: &mut Value,
    visit: &mut impl FnMut(&str, &mut String) -> Result<(), E>,
) -> Result<(), E> {
    match value {
        Value::String(text) => visit(key, text),
        Value::Array(items) => items.iter_mut().try_for_each(|item| each_text(key, item, visit)),
        Value::Object(fields) => fields.iter_mut().try_for_each(|(key, field)| each_text(key, field, visit)),
        _ => Ok(()),
    }
}

/// Like `each_text`, for a visit that cannot fail.
pub fn for_each_text(value: &mut Value, mut visit: impl FnMut(&str, &mut String)) {
    let Ok(()) = each_text::<std::convert::Infallible>("", value, &mut |key, text| {
        visit(key, text);
        Ok(())
    });
}
