//! Edits to JSON settings that keep comments, order and layout.

use anyhow::{Context as _, anyhow, ensure};
use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstRootNode},
};

use super::{
    SERVER_NAME, ServerEntry,
    server_entry::{MANAGED_VARIABLES, ensure_replaceable},
};

/// Accepts comments and trailing commas, as several clients do, and is otherwise strict JSON.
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

pub fn read_server(text: &str, servers_key: &str) -> anyhow::Result<Option<ServerEntry>> {
    let root = parse(text)?;
    let entry =
        root.object_value().and_then(|top| top.object_value(servers_key)?.object_value(SERVER_NAME)?.to_serde_value());
    entry.map(serde_json::from_value).transpose().context("its entry for Tabwright is malformed")
}

/// Adds or updates Tabwright's entry. Anything else that the person has put in it, such as `args`, is kept.
pub fn add_server(text: &str, servers_key: &str, has_type_field: bool, server: &ServerEntry) -> anyhow::Result<String> {
    let root = parse(text)?;
    let entry = object_in(&object_in(&root_object(&root)?, servers_key)?, SERVER_NAME)?;
    let command = entry.get("command").and_then(|command| string_of(&command.value()?));
    let has_arguments = entry.array_value("args").is_some_and(|args| !args.elements().is_empty());
    ensure_replaceable(is_remote(&entry), command.as_deref(), has_arguments)?;
    if has_type_field {
        set_string(&entry, "type", "stdio");
    }
    set_string(&entry, "command", &server.command);
    entry.array_value_or_create("args");
    for (name, value) in &server.env {
        set_string(&object_in(&entry, "env")?, name, value);
    }
    for name in MANAGED_VARIABLES.into_iter().filter(|name| !server.env.contains_key(*name)) {
        if let Some(stale) = entry.object_value("env").and_then(|env| env.get(name)) {
            stale.remove();
            remove_if_empty(&entry, "env");
        }
    }
    Ok(root.to_string())
}

/// Whether the entry connects by URL. `setup` never writes such an entry, so it must not change or remove one.
fn is_remote(entry: &CstObject) -> bool {
    ["url", "httpUrl", "serverUrl"].iter().any(|key| entry.get(key).is_some())
}

pub fn remove_server(text: &str, servers_key: &str) -> anyhow::Result<String> {
    let root = parse(text)?;
    let Some(top) = root.object_value() else { return Ok(text.into()) };
    let Some(entry) = top.object_value(servers_key).and_then(|servers| servers.get(SERVER_NAME)) else {
        return Ok(text.into());
    };
    if entry.object_value().is_some_and(|entry| is_remote(&entry)) {
        return Ok(text.into());
    }
    entry.remove();
    remove_if_empty(&top, servers_key);
    Ok(text_unless_empty(&root))
}

/// Adds to `permissions.deny`.
pub fn add_deny_rules(text: &str, rules: &[String]) -> anyhow::Result<String> {
    let root = parse(text)?;
    let permissions = object_in(&root_object(&root)?, "permissions")?;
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

pub fn remove_deny_rules(text: &str, rules: &[String]) -> anyhow::Result<String> {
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
    Ok(text_unless_empty(&root))
}

fn parse(text: &str) -> anyhow::Result<CstRootNode> {
    CstRootNode::parse(text.trim_start_matches('\u{feff}'), &SYNTAX)
        .map_err(|error| anyhow!("line {}: {}", error.line_display(), error.kind()))
}

fn root_object(root: &CstRootNode) -> anyhow::Result<CstObject> {
    root.object_value_or_create().context("line 1: it is not a JSON object")
}

fn object_in(parent: &CstObject, key: &str) -> anyhow::Result<CstObject> {
    // If a key appears twice, clients read the last one, but this edit would change the first.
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

fn text_unless_empty(root: &CstRootNode) -> String {
    Some(root.to_string()).filter(|text| !is_empty(text)).unwrap_or_default()
}

/// Whether this is an object or array with nothing in it, not even a comment.
fn is_empty(json: &str) -> bool {
    matches!(json.split_whitespace().collect::<String>().as_str(), "{}" | "[]")
}
