//! The stored list of profiles, with their names and the mapping from Chrome's ids to public ids.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tabwright_protocol::{
    agent::SEPARATE_PROFILE,
    extension::{BrowserIdentity, tabs::ChromeTabId},
};

use crate::names::{single_line, unique_name};

const MAX_PROFILES: usize = 100;
const MAX_NAME_CHARS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ChromeId {
    Tab(ChromeTabId),
    Group(i32),
    Window(i32),
}

impl ChromeId {
    pub fn tab(self) -> Option<ChromeTabId> {
        if let Self::Tab(tab) = self { Some(tab) } else { None }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Registry {
    pub last_id: i64,
    /// Keyed by profile key, in the order in which the profiles first connected.
    pub profiles: IndexMap<String, ProfileRecord>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct ProfileRecord {
    pub name: String,
    /// The name before it was made unique: the one that the person chose, or else the browser's brand.
    wanted_name: String,
    pub browser: String,
    /// This is stored so that a restarted hub knows which profiles to wait for.
    pub connected: bool,
    #[serde(default)]
    pub is_separate: bool,
    /// The run of the browser that `ids` belongs to.
    run: String,
    #[serde(with = "indexmap::map::serde_seq")]
    pub ids: IndexMap<ChromeId, i64>,
}

impl Registry {
    /// Records a connection, and returns the profile's name.
    pub fn register(&mut self, key: &str, identity: &BrowserIdentity) -> String {
        let chosen = identity.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let brand = identity.brand.rsplit(' ').next().unwrap_or_default().to_lowercase();
        let wanted = single_line(chosen.unwrap_or(&brand), MAX_NAME_CHARS);
        if self.profiles.get(key).is_none_or(|record| record.wanted_name != wanted) {
            let name = self.claim_name(key, &wanted, chosen.is_some());
            let record = self.profiles.entry(key.to_owned()).or_default();
            (record.name, record.wanted_name) = (name, wanted);
        }
        let record = &mut self.profiles[key];
        if record.run != identity.run {
            record.run.clone_from(&identity.run);
            record.ids.clear();
        }
        (record.connected, record.is_separate) = (true, identity.is_separate);
        record.browser = single_line(&format!("{} {}", identity.brand, identity.version), MAX_NAME_CHARS);
        let name = record.name.clone();
        if self.profiles.len() > MAX_PROFILES
            && let Some(oldest) = self.profiles.values().position(|record| !record.connected)
        {
            self.profiles.shift_remove_index(oldest);
        }
        name
    }

    /// Returns a unique name. If the person chose it, a disconnected profile of that name is forgotten, because that
    /// is usually the same profile from before the extension was reinstalled.
    fn claim_name(&mut self, key: &str, wanted: &str, is_chosen: bool) -> String {
        if is_chosen {
            self.profiles.retain(|other, record| other == key || record.connected || !record.is_named(wanted));
        }
        let is_free = |name: &str| self.profiles.iter().all(|(other, record)| other == key || !record.is_named(name));
        unique_name(wanted, is_free)
    }

    /// Returns the public id for a Chrome id, and assigns one if there is none yet. A late reply from an earlier run of
    /// the browser gets a fresh id that resolves to nothing.
    pub fn public_id(&mut self, key: &str, run: &str, chrome: ChromeId) -> i64 {
        let mut next = || {
            self.last_id += 1;
            self.last_id
        };
        match self.profiles.get_mut(key).filter(|record| record.run == run) {
            Some(record) => *record.ids.entry(chrome).or_insert_with(next),
            None => next(),
        }
    }

    /// Returns the profile's key and Chrome's id.
    pub fn resolve(&self, id: i64) -> Option<(&str, ChromeId)> {
        self.profiles.iter().find_map(|(key, record)| {
            record.ids.iter().find_map(|(chrome, public)| (*public == id).then_some((key.as_str(), *chrome)))
        })
    }

    pub fn ids_mut(&mut self, key: &str, run: &str) -> Option<&mut IndexMap<ChromeId, i64>> {
        self.profiles.get_mut(key).filter(|record| record.run == run).map(|record| &mut record.ids)
    }
}

impl ProfileRecord {
    pub fn is_named(&self, name: &str) -> bool {
        if name == SEPARATE_PROFILE { self.is_separate } else { self.name.to_lowercase() == name.to_lowercase() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAB: ChromeId = ChromeId::Tab(ChromeTabId(7));

    fn browser(run: &str, name: Option<&str>) -> BrowserIdentity {
        let (brand, version) = ("Google Chrome".into(), "156".into());
        BrowserIdentity {
            id: String::new(),
            run: run.into(),
            name: name.map(Into::into),
            is_separate: false,
            brand,
            version,
        }
    }

    fn after_restart(registry: &Registry) -> Registry {
        serde_json::from_str(&serde_json::to_string(registry).unwrap()).unwrap()
    }

    #[test]
    fn the_same_chrome_id_is_a_different_tab_in_each_profile_and_run() {
        let mut registry = Registry::default();
        registry.register("a", &browser("first", None));
        registry.register("b", &browser("first", None));
        let (in_a, in_b) = (registry.public_id("a", "first", TAB), registry.public_id("b", "first", TAB));
        assert_eq!((registry.resolve(in_a), registry.resolve(in_b)), (Some(("a", TAB)), Some(("b", TAB))));

        let mut registry = after_restart(&registry);
        registry.register("a", &browser("second", None));
        registry.register("b", &browser("first", None));
        assert_eq!(registry.resolve(in_a), None);
        assert_eq!(registry.public_id("b", "first", TAB), in_b);
        assert!(registry.public_id("a", "second", TAB) > in_b);
        let late_answer = registry.public_id("a", "first", TAB);
        assert_eq!(registry.resolve(late_answer), None);
    }

    #[test]
    fn names_are_unique_and_do_not_depend_on_the_order_of_connecting() {
        let mut registry = Registry::default();
        assert_eq!(registry.register("a", &browser("1", None)), "chrome");
        assert_eq!(registry.register("b", &browser("1", None)), "chrome-2");
        let mut registry = after_restart(&registry);
        assert_eq!(registry.register("b", &browser("2", None)), "chrome-2");
        assert_eq!(registry.register("a", &browser("2", Some(" Work\n"))), "Work");
        assert_eq!(registry.register("b", &browser("2", Some("work"))), "work-2");
        registry.profiles["a"].connected = false;
        assert_eq!(registry.register("reinstalled", &browser("1", Some("Work"))), "Work");
    }
}
