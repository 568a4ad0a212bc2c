//! Reads several values out of one text.

use serde_json::Value;
use tabwright_protocol::page::input::{FieldKind, Widget};

use super::{FillOptions, ReadyField};

/// Clients send a list as JSON text, because `value` is declared a string. A field for free text takes it literally.
pub(super) fn from_json(ready: &ReadyField, options: &FillOptions) -> Option<FillOptions> {
    let ([text], false) = (&options.values[..], options.is_list) else { return None };
    let field = &ready.field;
    let takes_list = match field.kind {
        FieldKind::Line => field.widget == Some(Widget::Combobox) || field.read_only,
        FieldKind::Editor => ready.element.role == "spinbutton",
        FieldKind::Lines | FieldKind::Number | FieldKind::Boxes { .. } => false,
        _ => true,
    };
    // Elsewhere, `[0, 10]` may be the label of an option.
    let takes_numbers = matches!(field.kind, FieldKind::Slider { .. } | FieldKind::Other)
        || matches!(field.widget, Some(Widget::Range | Widget::DrawnSlider));
    let to_text = |item| match item {
        Value::String(text) => Some(text),
        Value::Number(number) if takes_numbers => Some(number.to_string()),
        _ => None,
    };
    let items: Vec<Value> = takes_list.then(|| serde_json::from_str(text).ok())??;
    let values = items.into_iter().map(to_text).collect::<Option<_>>()?;
    Some(FillOptions { values, is_list: true, ..options.clone() })
}

/// The commas within any of `whole`, which are labels in lower case, do not count.
pub(super) fn split_at_commas(values: &[String], whole: &[String]) -> Option<Vec<String>> {
    let parts = split(values, &[','])?;
    let (mut rest, mut joined) = (&parts[..], Vec::new());
    let most = whole.iter().map(|label| label.split(',').count()).max().unwrap_or(1);
    while !rest.is_empty() {
        let count =
            (2..=most.min(rest.len())).rev().find(|&count| whole.contains(&rest[..count].join(", ").to_lowercase()));
        let (label, after) = rest.split_at(count.unwrap_or(1));
        joined.push(label.join(", "));
        rest = after;
    }
    (joined.len() > 1).then_some(joined)
}

/// The steps of a path through nested lists, such as `Fruit / Plum`.
pub(super) fn split_path(values: &[String]) -> Option<Vec<String>> {
    split(values, &['/', '>', '›'])
}

fn split(values: &[String], at: &[char]) -> Option<Vec<String>> {
    let [only] = values else { return None };
    let parts: Vec<_> = only.split(at).map(str::trim).filter(|part| !part.is_empty()).map(str::to_owned).collect();
    (parts.len() > 1).then_some(parts)
}
