//! Edits to JSON settings that keep comments, order and layout.

use anyhow::{Context as _, anyhow, ensure};
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstRootNode},
};

use super::{
    Launch, NAME,
    server_entry::{OWN_VARIABLES, check_unwrapped},
};

/// Comments and trailing commas, which several clients allow, and nothing looser.
const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn server(text: &str, list: &str) -> anyhow::Result<Option<Launch>> {
    let root = parse(text)?;
    let entry = root.object_value().and_then(|top| top.object_value(list)?.object_value(NAME)?.to_serde_value());
    entry.map(serde_json::from_value).transpose().context("its entry for Tabwright is malformed")
}

/// Whatever else the person has put in the entry, such as `args`, stays.
pub fn add_server(text: &str, list: &str, is_typed: bool, launch: &Launch) -> anyhow::Result<String> {
    let root = parse(text)?;
    let entry = object_in(&object_in(&top_of(&root)?, list)?, NAME)?;
    ensure!(!is_remote(&entry), "it already reaches Tabwright by URL; remove that entry to have it started instead");
    let command = entry.get("command").and_then(|command| string_of(&command.value()?));
    check_unwrapped(command.as_deref(), entry.array_value("args").is_some_and(|args| !args.elements().is_empty()))?;
    if is_typed {
        set_string(&entry, "type", "stdio");
    }
    set_string(&entry, "command", &launch.command);
    entry.array_value_or_create("args");
    for (name, value) in &launch.env {
        set_string(&object_in(&entry, "env")?, name, value);
    }
    for name in OWN_VARIABLES.into_iter().filter(|name| !launch.env.contains_key(*name)) {
        if let Some(stale) = entry.object_value("env").and_then(|env| env.get(name)) {
            stale.remove();
            remove_if_empty(&entry, "env");
        }
    }
    Ok(root.to_string())
}

/// Setup never writes such an entry, so it is the person's.
fn is_remote(entry: &CstObject) -> bool {
    ["url", "httpUrl", "serverUrl"].iter().any(|key| entry.get(key).is_some())
}

pub fn remove_server(text: &str, list: &str) -> anyhow::Result<String> {
    let root = parse(text)?;
    let Some(top) = root.object_value() else { return Ok(text.into()) };
    let Some(entry) = top.object_value(list).and_then(|servers| servers.get(NAME)) else { return Ok(text.into()) };
    if entry.object_value().is_some_and(|entry| is_remote(&entry)) {
        return Ok(text.into());
    }
    entry.remove();
    remove_if_empty(&top, list);
    Ok(unless_empty(&root))
}

/// Adds to `permissions.deny`.
pub fn add_denials(text: &str, rules: &[String]) -> anyhow::Result<String> {
    let root = parse(text)?;
    let permissions = object_in(&top_of(&root)?, "permissions")?;
    let denials = permissions.array_value_or_create("deny").context("its \"deny\" is not a list")?;
    let present: Vec<String> = denials.elements().iter().filter_map(string_of).collect();
    if present.is_empty() {
        denials.ensure_multiline();
    }
    for rule in rules.iter().filter(|rule| !present.contains(rule)) {
        denials.append(rule.into());
    }
    Ok(root.to_string())
}

pub fn remove_denials(text: &str, rules: &[String]) -> anyhow::Result<String> {
    let root = parse(text)?;
    let Some(top) = root.object_value() else { return Ok(text.into()) };
    let Some(permissions) = top.object_value("permissions") else { return Ok(text.into()) };
    let mut ours = permissions.array_value("deny").map(|denials| denials.elements()).unwrap_or_default();
    ours.retain(|denial| string_of(denial).is_some_and(|denial| rules.contains(&denial)));
    if ours.is_empty() {
        return Ok(text.into());
    }
    ours.into_iter().for_each(CstNode::remove);
    remove_if_empty(&permissions, "deny");
    remove_if_empty(&top, "permissions");
    Ok(unless_empty(&root))
}

fn parse(text: &str) -> anyhow::Result<CstRootNode> {
    CstRootNode::parse(text.trim_start_matches('\u{feff}'), &SYNTAX)
        .map_err(|error| anyhow!("line {}: {}", error.line_display(), error.kind()))
}

fn top_of(root: &CstRootNode) -> anyhow::Result<CstObject> {
    root.object_value_or_create().context("line 1: it is not a JSON object")
}

fn object_in(parent: &CstObject, key: &str) -> anyhow::Result<CstObject> {
    // Clients read the last of two equal keys, and an edit would go to the first.
    let is_key = |name: Option<String>| name.as_deref() == Some(key);
    let count = parent.properties().iter().filter(|property| is_key(property.decoded_name())).count();
    ensure!(count <= 1, "it has {key:?} twice");
    parent.object_value_or_create(key).with_context(|| format!("its {key:?} is not an object"))
}

fn string_of(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}

fn set_string(object: &CstObject, key: &str, value: &str) {
    match object.get(key) {
        Some(property) if property.value().as_ref().and_then(string_of).as_deref() == Some(value) => {}
        Some(property) => property.set_value(CstInputValue::from(value)),
        None => drop(object.append(key, value.into())),
    }
}

fn remove_if_empty(parent: &CstObject, key: &str) {
    if let Some(property) = parent.get(key)
        && property.value().is_some_and(|value| is_empty(&value.to_string()))
    {
        property.remove();
    }
}

fn unless_empty(root: &CstRootNode) -> String {
    Some(root.to_string()).filter(|text| !is_empty(text)).unwrap_or_default()
}

/// Not even a comment is in it.
fn is_empty(json: &str) -> bool {
    matches!(json.split_whitespace().collect::<String>().as_str(), "{}" | "[]")
}
