//! Writes `docs/tools.md` from the declarations. `UPDATE_DOCS=1 cargo test reference` renews it.

use std::fmt::Write;

use tabwright_protocol::agent::ToolSet;

use crate::{arguments::Schema, dispatch::tool::Declaration};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tools.md");
/// What stands above this line is written by hand.
const MARKER: &str = "<!-- Generated from the tools' declarations by `UPDATE_DOCS=1 cargo test reference`. -->\n";

fn entry(tool: &Declaration) -> String {
    let sets: Vec<_> = tool.sets.iter().chain([&ToolSet::All]).map(|set| format!("`{set}`")).collect();
    let effect = if tool.read_only { " It only reads." } else { "" };
    let mut entry = format!("\n### `{}`\n\n{}\n\nIn {}.{effect}\n\n", tool.name, tool.description, sets.join(", "));
    entry += "| Argument | Type | Meaning |\n|---|---|---|\n";
    rows(&mut entry, &(tool.schema)(), "");
    entry
}

fn rows(table: &mut String, schema: &Schema, prefix: &str) {
    for (name, property) in &schema.properties {
        let kind = match (&property.items, property.choices.is_empty()) {
            (Some(items), _) => format!("{} list", items.r#type),
            (None, true) => property.r#type.to_string(),
            (None, false) => format!("`{}`", property.choices.join("`, `")),
        };
        let required = if schema.required.contains(name) { "Required. " } else { "" };
        let meaning = format!("{required}{}", property.help.as_deref().unwrap_or_default()).replace('|', "\\|");
        writeln!(table, "| `{prefix}{name}` | {kind} | {} |", meaning.trim_end()).unwrap();
        property.items.iter().for_each(|items| rows(table, items, &format!("{name}[].")));
    }
}

#[test]
fn the_reference_matches_the_declarations() {
    let page = std::fs::read_to_string(PAGE).unwrap();
    let (introduction, _) = page.split_once(MARKER).unwrap();
    let current = format!("{introduction}{MARKER}{}", Declaration::in_set(ToolSet::All).map(entry).collect::<String>());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(PAGE, current).unwrap();
    }
    assert!(page == current, "docs/tools.md is out of date. Run `UPDATE_DOCS=1 cargo test reference`.");
}

#[test]
fn every_tool_suits_every_client() {
    for tool in Declaration::in_set(ToolSet::All) {
        // Limits of Claude Code, Cursor and Gemini.
        assert!(tool.description.len() < 2000 && "mcp__tabwright__".len() + tool.name.len() < 60, "{}", tool.name);
        let schema = serde_json::to_string(&(tool.schema)().for_clients()).unwrap();
        assert!(!["$ref", "anyOf", "additionalProperties", r#""type":["#].iter().any(|part| schema.contains(part)));
        assert_eq!(schema.matches(r#""type":"array""#).count(), schema.matches(r#""items":"#).count(), "{}", tool.name);
    }
}
