//! Edits to Codex's `config.toml` that keep comments, order and layout.

use anyhow::{Context as _, anyhow};
use serde::Deserialize;
use tabwright_store::files::line_number;
use toml_edit::{DocumentMut, InlineTable, Item, Table, value};

use super::{
    SERVER_NAME, ServerEntry,
    server_entry::{MANAGED_VARIABLES, ensure_replaceable},
};

const SERVERS_KEY: &str = "mcp_servers";

pub fn read_server(text: &str) -> anyhow::Result<Option<ServerEntry>> {
    #[derive(Deserialize)]
    struct Servers {
        tabwright: Option<ServerEntry>,
    }
    #[derive(Deserialize)]
    struct Settings {
        mcp_servers: Option<Servers>,
    }
    let settings: Settings =
        toml_edit::de::from_document(parse(text)?).context("its entry for Tabwright is malformed")?;
    Ok(settings.mcp_servers.and_then(|servers| servers.tabwright))
}

/// Adds or updates Tabwright's entry. Anything else that the person has put in it, such as `args`, is kept.
pub fn add_server(text: &str, server: &ServerEntry) -> anyhow::Result<String> {
    let mut document = parse(text)?;
    let entry = table_in(table_in(document.as_item_mut(), SERVERS_KEY)?, SERVER_NAME)?;
    let has_arguments = entry.get("args").and_then(Item::as_array).is_some_and(|args| !args.is_empty());
    ensure_replaceable(entry.get("url").is_some(), entry.get("command").and_then(Item::as_str), has_arguments)?;
    if let Some(env) = entry.as_table_like_mut().and_then(|entry| entry.get_mut("env")?.as_table_like_mut()) {
        MANAGED_VARIABLES
            .iter()
            .filter(|name| !server.env.contains_key(**name))
            .for_each(|name| drop(env.remove(name)));
    }
    set_string(entry, "command", &server.command);
    for (name, value) in &server.env {
        set_string(table_in(entry, "env")?, name, value);
    }
    Ok(document.to_string())
}

pub fn remove_server(text: &str) -> anyhow::Result<String> {
    let mut document = parse(text)?;
    if document.get(SERVERS_KEY).and_then(|servers| servers.get(SERVER_NAME)?.get("url")).is_some() {
        return Ok(text.into());
    }
    let removed = document.get_mut(SERVERS_KEY).and_then(|servers| servers.as_table_like_mut()?.remove(SERVER_NAME));
    Ok(if removed.is_some() { document.to_string() } else { text.into() })
}

fn parse(text: &str) -> anyhow::Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        anyhow!("line {}: {}", line_number(text, error.span().map_or(0, |span| span.start)), error.message())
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

fn set_string(table: &mut Item, key: &str, string: &str) {
    if table.get(key).and_then(Item::as_str) != Some(string) {
        table[key] = value(string);
    }
}
