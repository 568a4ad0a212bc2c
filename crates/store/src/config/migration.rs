//! Reads and migrates version 1 of `config.toml`, in which a rule covered every port even if it named one.

use serde::Deserialize;
use tabwright_policy::{SitePattern, SiteRules};
use toml_edit::{DocumentMut, Key, TableLike};

use super::{
    Config,
    document::{existing_table, rules_path, set_value},
};

/// A file with no `version` key counts as version 1, since it may have been written for that.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "u32")]
pub(super) enum Version {
    #[default]
    One,
    Two,
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            1 => Ok(Self::One),
            2 => Ok(Self::Two),
            _ => Err(format!("this Tabwright reads versions 1 and 2, not {version}")),
        }
    }
}

impl Config {
    /// Makes the rules of a version 1 file cover every port. If two rules then collide, the error is one of them.
    pub(super) fn apply_version(&mut self) -> Result<(), SitePattern> {
        if self.version != Version::One {
            return Ok(());
        }
        let doors = self.extensions.values_mut().map(|door| &mut door.sites);
        for rules in [&mut self.sites, &mut self.mcp_center.sites].into_iter().chain(doors) {
            let widened: SiteRules = rules.iter().map(|(pattern, rule)| (pattern.on_every_port(), rule)).collect();
            for (pattern, _) in rules.iter().filter(|(pattern, _)| pattern.port().is_some()) {
                if rules.iter().filter(|(other, _)| other.on_every_port() == pattern.on_every_port()).count() > 1 {
                    return Err(pattern.clone());
                }
                self.rules_with_ignored_port.push(pattern.clone());
            }
            *rules = widened;
        }
        Ok(())
    }

    /// A warning for each rule that names a port but covers all of them.
    pub fn port_warnings(&self) -> impl Iterator<Item = String> {
        self.rules_with_ignored_port.iter().map(|pattern| {
            format!("The rule for {pattern} covers every port, because config.toml does not say `version = 2`.")
        })
    }
}

/// Rewrites a version 1 file as version 2 with the same meaning, by taking the ports off its rules.
pub(super) fn migrate(document: &mut DocumentMut, config: &Config) {
    if config.version != Version::One {
        return;
    }
    set_value(document.as_table_mut(), "version", 2.into());
    for set in config.rule_sets() {
        if let Some(rules) = existing_table(document, &rules_path(&set)) {
            remove_ports(rules);
        }
    }
}

/// `toml_edit` cannot rename a key in place, so this removes and re-inserts every rule, in order and with
/// its comments.
fn remove_ports(rules: &mut dyn TableLike) {
    let with_port = |key: &Key| key.get().parse::<SitePattern>().ok().filter(|pattern| pattern.port().is_some());
    let keys: Vec<Key> = rules.iter().filter_map(|(name, _)| rules.key(name).cloned()).collect();
    for key in keys {
        let Some(rule) = rules.remove(key.get()) else { continue };
        let key = match with_port(&key) {
            Some(pattern) => Key::new(pattern.on_every_port().to_string()).with_leaf_decor(key.leaf_decor().clone()),
            None => key,
        };
        rules.entry_format(&key).or_insert(rule);
    }
}
