//! Changing `config.toml` while keeping the person's comments and layout.

use std::path::Path;

use tabwright_policy::{ListedWord, Rule, RuleSet, SitePattern};
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::{ConfigFile, migration};
use crate::{Result, StoreError, files};

const NEW_FILE: &str =
    "# Tabwright's settings. Changes take effect at once; `tabwright doctor` checks them.\nversion = 2\n";

impl ConfigFile {
    /// Adds or replaces the rule for a pattern.
    pub fn set_rule(&self, set: &RuleSet, pattern: &SitePattern, rule: Rule) -> Result<()> {
        let mut value = InlineTable::new();
        value.insert("access", rule.access.as_str().into());
        for (flag, is_set) in [("unattended", rule.unattended), ("reveal_secrets", rule.reveal_secrets)] {
            if is_set {
                value.insert(flag, true.into());
            }
        }
        self.edit(|document| {
            let rules = table_at(document, &rules_path(set));
            let key = key_for(rules, pattern).unwrap_or_else(|| pattern.to_string());
            put(rules, &key, value.into());
        })
    }

    /// Says whether there was such a rule.
    pub fn forget_rule(&self, set: &RuleSet, pattern: &SitePattern) -> Result<bool> {
        if self.current()?.rules(set).and_then(|rules| rules.get(pattern)).is_none() {
            return Ok(false);
        }
        self.edit(|document| {
            let rules = table_at(document, &rules_path(set));
            key_for(rules, pattern).and_then(|key| rules.remove(&key)).is_some()
        })
    }

    /// Sets one value by its path, such as `["http", "enabled"]`. A value that is not valid there changes nothing.
    pub fn set(&self, tables: &[&str], key: &str, value: impl Into<Value>) -> Result<()> {
        self.edit(|document| put(table_at(document, tables), key, value.into()))
    }

    /// Removes one value or table, and says whether it was there.
    pub fn unset(&self, tables: &[&str], key: &str) -> Result<bool> {
        self.edit(|document| existing_table(document, tables).and_then(|table| table.remove(key)).is_some())
    }

    /// Lets another extension call, with no site granted yet.
    pub fn list_extension(&self, id: &super::ExtensionId) -> Result<()> {
        self.edit(|document| {
            table_at(document, &["extensions", id.as_str(), "sites"]);
        })
    }

    /// Adds a word to `confirm.words`, or takes it off.
    pub fn set_word_listed(&self, word: &ListedWord, is_listed: bool) -> Result<()> {
        self.edit(|document| {
            let words = array_at(document, "confirm", "words");
            words.retain(|listed| listed.as_str().map(str::trim) != Some(word.as_str()));
            words.extend(is_listed.then_some(word.as_str()));
        })
    }

    pub(crate) fn add_upload_folder(&self, folder: &Path) -> Result<()> {
        self.edit_upload_folders(|folders| {
            if !folders.iter().any(|listed| listed.as_str().map(Path::new) == Some(folder)) {
                folders.push(folder.to_string_lossy().as_ref());
            }
        })
    }

    pub(crate) fn edit_upload_folders<T>(&self, change: impl FnOnce(&mut Array) -> T) -> Result<T> {
        self.edit(|document| change(array_at(document, "uploads", "folders")))
    }

    /// A file with a mistake is left alone, and no edit can put one in.
    fn edit<T>(&self, change: impl FnOnce(&mut DocumentMut) -> T) -> Result<T> {
        let _lock = files::lock_for_edit(&self.home)?;
        let before = self.read()?.unwrap_or_else(|| NEW_FILE.into());
        let config = self.parse(&before)?;
        let mut document =
            before.parse::<DocumentMut>().map_err(|error| self.mistake(&before, error.span(), error.message()))?;
        migration::migrate(&mut document, &config);
        let outcome = change(&mut document);
        let after = files::in_style_of(&before, &document.to_string());
        self.parse(&after)?;
        files::replace_file(self.path(), &after).map_err(StoreError::file(self.path()))?;
        Ok(outcome)
    }
}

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

/// The table at a path, made if need be.
fn table_at<'a>(document: &'a mut DocumentMut, path: &[&str]) -> &'a mut dyn TableLike {
    let mut item = document.as_item_mut();
    for (depth, name) in path.iter().enumerate() {
        let mut new = Table::new();
        new.set_implicit(depth + 1 < path.len());
        let new = if item.is_inline_table() { InlineTable::new().into() } else { Item::Table(new) };
        item = item[name].or_insert(new);
    }
    item.as_table_like_mut().expect("the file was checked before the edit")
}

fn array_at<'a>(document: &'a mut DocumentMut, table: &str, key: &str) -> &'a mut Array {
    let array = table_at(document, &[table]).entry(key).or_insert(Array::new().into());
    array.as_array_mut().expect("the file was checked before the edit")
}

/// The pattern as the person spelt it.
fn key_for(rules: &dyn TableLike, pattern: &SitePattern) -> Option<String> {
    rules.iter().map(|(key, _)| key).find(|key| key.parse().as_ref() == Ok(pattern)).map(String::from)
}

pub(super) fn put(table: &mut dyn TableLike, key: &str, mut value: Value) {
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
