//! Writes logged values as a console shows them.

use serde_json::Value;

use crate::cdp::runtime::{ObjectPreview, RemoteObject};

/// Joins the arguments of a console call, with format specifiers such as `%s` filled in.
pub(crate) fn join_arguments(arguments: impl IntoIterator<Item = String>) -> String {
    let mut rest = arguments.into_iter();
    let mut text = rest.next().unwrap_or_default();
    let mut searched = 0;
    while let Some(at) = text[searched..].find('%').map(|offset| searched + offset) {
        searched = at + 1;
        if let Some(specifier @ ('s' | 'd' | 'i' | 'f' | 'o' | 'O' | 'c')) = text[searched..].chars().next()
            && let Some(argument) = rest.next()
        {
            let replacement = if specifier == 'c' { "" } else { &argument };
            text.replace_range(at..at + 2, replacement);
            searched = at + replacement.len();
        }
    }
    // What follows an error would otherwise be taken for part of its last stack frame.
    rest.fold(text, |text, argument| {
        let after_stack = text.rsplit_once('\n').is_some_and(|(_, last)| last.starts_with("    at "));
        text + if after_stack { "\n" } else { " " } + &argument
    })
}

/// The value as far as Chrome's preview shows it, which is one level.
pub(crate) fn format_value(object: &RemoteObject) -> String {
    match (&object.value, &object.preview, object.subtype.as_deref()) {
        (Some(Value::String(text)), ..) => text.clone(),
        (Some(value), ..) => value.to_string(),
        (_, Some(preview), None | Some("array" | "map" | "set" | "proxy")) => format_preview(preview),
        _ => object.description.clone().or_else(|| object.subtype.clone()).unwrap_or_else(|| object.r#type.clone()),
    }
}

/// Whether the preview leaves out something that asking the page would show.
pub(crate) fn is_abridged(object: &RemoteObject) -> bool {
    let is_data = |subtype: &Option<String>| matches!(subtype.as_deref(), None | Some("array" | "proxy"));
    let has_more = |preview: &ObjectPreview| {
        let mut objects = preview.properties.iter().filter(|it| it.r#type == "object");
        preview.overflow
            || objects.any(|it| is_data(&it.subtype) || matches!(it.subtype.as_deref(), Some("map" | "set" | "error")))
    };
    // A window leads to other frames, whose sites may not be granted.
    object.r#type == "object"
        && is_data(&object.subtype)
        && !matches!(object.description.as_deref(), Some("Window" | "global"))
        && object.preview.as_ref().is_some_and(has_more)
}

fn format_preview(preview: &ObjectPreview) -> String {
    let (is_array, is_collection) = match preview.subtype.as_deref() {
        _ if preview.r#type != "object" => return literal(&preview.r#type, &preview.description),
        None | Some("proxy") => (false, false),
        Some("array") => (true, false),
        Some("map" | "set") => (false, true),
        Some(_) => return preview.description.clone(),
    };
    let properties = preview.properties.iter().filter(|_| !is_collection);
    let properties = properties.map(|it| member(&it.name, literal(&it.r#type, &it.value), is_array));
    let entries = preview.entries.iter().map(|entry| match &entry.key {
        Some(key) => format!("{}: {}", format_preview(key), format_preview(&entry.value)),
        None => format_preview(&entry.value),
    });
    let members = properties.chain(entries).chain(preview.overflow.then(|| "…".to_owned()));
    enclose(&preview.description, members.collect(), is_array)
}

pub(crate) fn literal(kind: &str, text: &str) -> String {
    match kind {
        "string" => Value::from(text).to_string(),
        "function" | "accessor" => format!("({})", if kind == "function" { "function" } else { "getter" }),
        _ => text.to_owned(),
    }
}

pub(crate) fn member(name: &str, value: String, is_in_array: bool) -> String {
    if is_in_array && name.parse::<u32>().is_ok() { value } else { format!("{}: {value}", Value::from(name)) }
}

/// `class` is Chrome's description of the object, such as `Object` or `Map(2)`.
pub(crate) fn enclose(class: &str, members: Vec<String>, is_array: bool) -> String {
    let members = members.join(", ");
    match class {
        _ if is_array => format!("[{members}]"),
        "" | "Object" | "Proxy(Object)" => format!("{{{members}}}"),
        _ => format!("{class} {{{members}}}"),
    }
}
