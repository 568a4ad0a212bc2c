//! Finds and changes values in the parsed TOML of `config.toml`.

use tabwright_policy::{RuleSet, SitePattern};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

pub(super) fn rules_path(set: &RuleSet) -> Vec<&str> {
    match set {
        RuleSet::Agents => vec!["sites"],
        RuleSet::McpCenter => vec!["mcp_center", "sites"],
        RuleSet::Extension(id) => vec!["extensions", id, "sites"],
    }
}

pub(super) fn existing_table<'a>(document: &'a mut DocumentMut, path: &[&str]) -> Option<&'a mut dyn TableLike> {
    let root: &mut dyn TableLike = document.as_table_mut();
    path.iter().try_fold(root, |table, name| table.get_mut(name)?.as_table_like_mut())
}

/// The table at a path. It is created if it is missing.
pub(super) fn table_at<'a>(document: &'a mut DocumentMut, path: &[&str]) -> &'a mut dyn TableLike {
    let mut item = document.as_item_mut();
    for (depth, name) in path.iter().enumerate() {
        let mut new = Table::new();
        new.set_implicit(depth + 1 < path.len());
        let new = if item.is_inline_table() { InlineTable::new().into() } else { Item::Table(new) };
        item = item[name].or_insert(new);
    }
    item.as_table_like_mut().expect("the file was checked before the edit")
}

pub(super) fn array_at<'a>(document: &'a mut DocumentMut, table: &str, key: &str) -> &'a mut Array {
    let array = table_at(document, &[table]).entry(key).or_insert(Array::new().into());
    array.as_array_mut().expect("the file was checked before the edit")
}

/// The key under which a pattern is written, which may be spelt differently from its normalized form.
pub(super) fn find_key(rules: &dyn TableLike, pattern: &SitePattern) -> Option<String> {
    rules.iter().map(|(key, _)| key).find(|key| key.parse().as_ref() == Ok(pattern)).map(String::from)
}

/// Sets a value and keeps the comments and spacing around the old one.
pub(super) fn set_value(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key) {
        Some(Item::Value(old)) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        _ => {
            table.insert(key, value.into());
        }
    }
}
