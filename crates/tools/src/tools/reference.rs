//! Generates `docs/tools.md` from the tools' declarations. Run `UPDATE_DOCS=1 cargo test reference` to update it.

use std::fmt::Write;

use tabwright_protocol::agent::ToolSet;

use super::REGISTRY;
use crate::{arguments::Schema, dispatch::Declaration};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/tools.md");
/// The part of the page above this line is not generated.
const MARKER: &str = "<!-- Generated from the tools' declarations by `UPDATE_DOCS=1 cargo test reference`. -->\n";

fn entry(tool: &Declaration) -> String {
    let sets: Vec<_> = tool.sets.iter().chain([&ToolSet::All]).map(|set| format!("`{set}`")).collect();
    let effect = if tool.read_only { " It only reads." } else { "" };
    let mut entry = format!("\n### `{}`\n\n{}\n\nIn {}.{effect}\n\n", tool.name, tool.description, sets.join(", "));
    entry += "| Argument | Type | Meaning |\n|---|---|---|\n";
    rows(&mut entry, &tool.schema, "");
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
    let current = format!("{introduction}{MARKER}{}", REGISTRY.in_set(ToolSet::All).map(entry).collect::<String>());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(PAGE, current).unwrap();
    }
    assert!(page == current, "docs/tools.md is out of date. Run `UPDATE_DOCS=1 cargo test reference`.");
}

#[test]
fn every_tool_suits_every_client() {
    for tool in REGISTRY.in_set(ToolSet::All) {
        // These are the limits of Claude Code, Cursor and Gemini.
        assert!(tool.description.len() < 2000 && "mcp__tabwright__".len() + tool.name.len() < 60, "{}", tool.name);
        let schema = serde_json::to_string(&tool.input_schema()).unwrap();
        assert!(!["$ref", "anyOf", "additionalProperties", r#""type":["#].iter().any(|part| schema.contains(part)));
        assert_eq!(schema.matches(r#""type":"array""#).count(), schema.matches(r#""items":"#).count(), "{}", tool.name);
    }
}

/// Without a role, a macro would store a ref that is invalid on the next visit, and would not escape inputs in it.
#[test]
fn every_step_declares_which_of_its_arguments_are_refs() {
    for tool in REGISTRY.in_set(ToolSet::All).filter(|tool| tool.is_step) {
        for name in tool.schema.properties.keys().filter(|name| name.split('_').any(|word| word == "ref")) {
            let role = (tool.argument_role)(&[name], &Default::default());
            assert!(role.is_some_and(|role| role.is_selector()), "{}.{name}", tool.name);
        }
    }
}

/// A misspelt condition would never hold, and nothing else would show it.
#[test]
fn placeholder_rules_name_real_arguments() {
    for tool in REGISTRY.in_set(ToolSet::All) {
        let rules = tool.schema.properties.values().map(|property| &property.placeholder_rules);
        for condition in
            rules.flat_map(|it| [&it.empty_counts_with, &it.narrows_with, &it.only_with]).flatten().flatten()
        {
            let (name, word) =
                condition.split_once('=').map_or((&**condition, None), |(name, word)| (name, Some(word)));
            let is_real = |argument: &Schema| word.is_none_or(|word| argument.choices.iter().any(|it| it == word));
            assert!(tool.schema.properties.get(name).is_some_and(is_real), "{}: {condition}", tool.name);
        }
    }
}
