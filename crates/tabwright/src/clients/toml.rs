//! Edits to Codex's `config.toml` that keep comments, order and layout.

use std::collections::BTreeMap;

use anyhow::{Context as _, anyhow, ensure};
use serde::Deserialize;
use toml_edit::{DocumentMut, InlineTable, Item, Table, value};

use super::{
    Launch, NAME,
    server_entry::{OWN_VARIABLES, check_unwrapped},
};

const LIST: &str = "mcp_servers";

pub fn server(text: &str) -> anyhow::Result<Option<Launch>> {
    #[derive(Deserialize)]
    struct Servers {
        tabwright: Option<Launch>,
    }
    #[derive(Deserialize)]
    struct Settings {
        mcp_servers: Option<Servers>,
    }
    let settings: Settings =
        toml_edit::de::from_document(parse(text)?).context("its entry for Tabwright is malformed")?;
    Ok(settings.mcp_servers.and_then(|servers| servers.tabwright))
}

/// Whatever else the person has put in the entry, such as `args`, stays.
pub fn add_server(text: &str, launch: &Launch) -> anyhow::Result<String> {
    let mut document = parse(text)?;
    let entry = table_in(table_in(document.as_item_mut(), LIST)?, NAME)?;
    ensure!(
        entry.get("url").is_none(),
        "it already reaches Tabwright by URL; remove that entry to have it started instead"
    );
    let has_arguments = entry.get("args").and_then(Item::as_array).is_some_and(|args| !args.is_empty());
    check_unwrapped(entry.get("command").and_then(Item::as_str), has_arguments)?;
    if let Some(env) = entry.as_table_like_mut().and_then(|entry| entry.get_mut("env")?.as_table_like_mut()) {
        OWN_VARIABLES.iter().filter(|name| !launch.env.contains_key(**name)).for_each(|name| drop(env.remove(name)));
    }
    set_strings(entry, &BTreeMap::from([("command".into(), launch.command.clone())]));
    if !launch.env.is_empty() {
        set_strings(table_in(entry, "env")?, &launch.env);
    }
    Ok(document.to_string())
}

pub fn remove_server(text: &str) -> anyhow::Result<String> {
    let mut document = parse(text)?;
    if document.get(LIST).and_then(|servers| servers.get(NAME)?.get("url")).is_some() {
        return Ok(text.into());
    }
    let removed = document.get_mut(LIST).and_then(|servers| servers.as_table_like_mut()?.remove(NAME));
    Ok(if removed.is_some() { document.to_string() } else { text.into() })
}

fn parse(text: &str) -> anyhow::Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = text.bytes().take(error.span().map_or(0, |span| span.start));
        anyhow!("line {}: {}", 1 + before.filter(|&byte| byte == b'\n').count(), error.message())
    })
}

fn table_in<'a>(parent: &'a mut Item, key: &str) -> anyhow::Result<&'a mut Item> {
    let mut table = Table::new();
    table.set_implicit(true);
    let new = if parent.is_inline_table() { InlineTable::new().into() } else { Item::Table(table) };
    Some(parent[key].or_insert(new))
        .filter(|item| item.is_table_like())
        .with_context(|| format!("its {key} is not a table"))
}

fn set_strings(table: &mut Item, strings: &BTreeMap<String, String>) {
    for (key, string) in strings {
        if table.get(key).and_then(Item::as_str) != Some(string) {
            table[key] = value(string);
        }
    }
}
