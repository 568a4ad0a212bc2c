//! Edits to `config.toml` that keep the person's comments and layout.

use tabwright_policy::{ListedWord, Rule, RuleSet, SitePattern};
use toml_edit::{DocumentMut, InlineTable, Value};

use super::{
    ConfigFile, ExtensionId,
    document::{array_at, existing_table, find_key, rules_path, set_value, table_at},
    migration,
};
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
            let key = find_key(rules, pattern).unwrap_or_else(|| pattern.to_string());
            set_value(rules, &key, value.into());
        })
    }

    /// Returns whether there was such a rule.
    pub fn forget_rule(&self, set: &RuleSet, pattern: &SitePattern) -> Result<bool> {
        if self.current()?.rules(set).and_then(|rules| rules.get(pattern)).is_none() {
            return Ok(false);
        }
        self.edit(|document| {
            let rules = table_at(document, &rules_path(set));
            find_key(rules, pattern).and_then(|key| rules.remove(&key)).is_some()
        })
    }

    /// Sets `key` in the table at the path `tables`. An invalid value is an error and leaves the file unchanged.
    pub fn set(&self, tables: &[&str], key: &str, value: impl Into<Value>) -> Result<()> {
        self.edit(|document| set_value(table_at(document, tables), key, value.into()))
    }

    /// Removes one value or table, and returns whether it was there.
    pub fn unset(&self, tables: &[&str], key: &str) -> Result<bool> {
        self.edit(|document| existing_table(document, tables).and_then(|table| table.remove(key)).is_some())
    }

    /// Lets another extension connect. It starts with no site granted.
    pub fn allow_extension(&self, id: &ExtensionId) -> Result<()> {
        self.edit(|document| {
            table_at(document, &["extensions", id.as_str(), "sites"]);
        })
    }

    /// Adds a word to `confirm.words`, or removes it.
    pub fn set_word_listed(&self, word: &ListedWord, is_listed: bool) -> Result<()> {
        self.edit(|document| {
            let words = array_at(document, "confirm", "words");
            words.retain(|listed| listed.as_str().map(str::trim) != Some(word.as_str()));
            words.extend(is_listed.then_some(word.as_str()));
        })
    }

    /// Applies a change under the home's lock. The file is validated before and after the change, so an invalid file
    /// is never overwritten and an edit can never make it invalid.
    pub(super) fn edit<T>(&self, change: impl FnOnce(&mut DocumentMut) -> T) -> Result<T> {
        let _lock = self.home.lock_for_edit()?;
        let before = self.read()?.unwrap_or_else(|| NEW_FILE.into());
        let config = self.parse(&before)?;
        let mut document =
            before.parse::<DocumentMut>().map_err(|error| self.invalid_at(&before, error.span(), error.message()))?;
        migration::migrate(&mut document, &config);
        let outcome = change(&mut document);
        let after = files::restore_text_style(&before, &document.to_string());
        self.parse(&after)?;
        files::replace_file(self.path(), &after).map_err(StoreError::file(self.path()))?;
        Ok(outcome)
    }
}
