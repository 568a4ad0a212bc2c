//! The names of profiles and the ids that agents know tabs, groups and windows by.
//!
//! Chrome's ids are long, repeat between profiles and are reused after a restart. Ours come from one stored counter.

use std::fmt;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use tabwright_protocol::extension::{BrowserIdentity, tabs::ChromeTabId};

const MAX_PROFILES: usize = 100;
const MAX_NAME_CHARS: usize = 40;

macro_rules! public_ids {
    ($($name:ident),+) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        pub struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )+};
}
public_ids!(TabId, GroupId, WindowId);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ChromeId {
    Tab(ChromeTabId),
    Group(i32),
    Window(i32),
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Directory {
    pub last_id: i64,
    /// By key, in the order in which they first connected.
    pub profiles: IndexMap<String, Known>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Known {
    pub name: String,
    /// What `name` was made from: the person's choice, or the browser's brand.
    wanted_name: String,
    pub browser: String,
    /// Whether it was connected when last heard of, so that the next hub expects it.
    pub connected: bool,
    run: String,
    #[serde(with = "indexmap::map::serde_seq")]
    ids: IndexMap<ChromeId, i64>,
}

impl Directory {
    /// Records a connection, and returns the profile's name.
    pub fn enter(&mut self, key: &str, identity: &BrowserIdentity) -> String {
        let chosen = identity.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        let brand = identity.brand.rsplit(' ').next().unwrap_or_default().to_lowercase();
        let wanted = one_line(chosen.unwrap_or(&brand), MAX_NAME_CHARS);
        if self.profiles.get(key).is_none_or(|known| known.wanted_name != wanted) {
            let name = self.claim_name(key, &wanted, chosen.is_some());
            let known = self.profiles.entry(key.to_owned()).or_default();
            (known.name, known.wanted_name) = (name, wanted);
        }
        let known = &mut self.profiles[key];
        if known.run != identity.run {
            known.run.clone_from(&identity.run);
            known.ids.clear();
        }
        known.connected = true;
        known.browser = one_line(&format!("{} {}", identity.brand, identity.version), MAX_NAME_CHARS);
        let name = known.name.clone();
        if self.profiles.len() > MAX_PROFILES
            && let Some(oldest) = self.profiles.values().position(|known| !known.connected)
        {
            self.profiles.shift_remove_index(oldest);
        }
        name
    }

    /// A name that the person chose is taken from a profile that is away, as after reinstalling the extension.
    fn claim_name(&mut self, key: &str, wanted: &str, is_chosen: bool) -> String {
        if is_chosen {
            self.profiles.retain(|other, known| other == key || known.connected || !known.is_named(wanted));
        }
        let is_free = |name: &str| self.profiles.iter().all(|(other, known)| other == key || !known.is_named(name));
        first_free(wanted, is_free)
    }

    /// The public id of something in that run of a profile, given out on first sight.
    pub fn id_of(&mut self, key: &str, run: &str, chrome: ChromeId) -> i64 {
        let mut next = || {
            self.last_id += 1;
            self.last_id
        };
        match self.profiles.get_mut(key).filter(|known| known.run == run) {
            Some(known) => *known.ids.entry(chrome).or_insert_with(next),
            None => next(),
        }
    }

    /// The profile's key, and Chrome's id there.
    pub fn resolve(&self, id: i64) -> Option<(&str, ChromeId)> {
        self.profiles.iter().find_map(|(key, known)| {
            known.ids.iter().find_map(|(chrome, public)| (*public == id).then_some((key.as_str(), *chrome)))
        })
    }

    pub fn ids_mut(&mut self, key: &str, run: &str) -> Option<&mut IndexMap<ChromeId, i64>> {
        self.profiles.get_mut(key).filter(|known| known.run == run).map(|known| &mut known.ids)
    }
}

impl Known {
    pub fn is_named(&self, name: &str) -> bool {
        self.name.to_lowercase() == name.to_lowercase()
    }

    pub fn ids(&self) -> impl Iterator<Item = (ChromeId, i64)> {
        self.ids.iter().map(|(chrome, public)| (*chrome, *public))
    }
}

/// `wanted`, or else the first of `wanted-2`, `wanted-3`… that is free.
pub(crate) fn first_free(wanted: &str, is_free: impl Fn(&str) -> bool) -> String {
    let numbered = (2_u64..).map(|number| format!("{wanted}-{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| is_free(name)).expect("some number is free")
}

pub(crate) fn one_line(text: &str, max_chars: usize) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(max_chars).collect::<String>().trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TAB: ChromeId = ChromeId::Tab(ChromeTabId(7));

    fn browser(run: &str, name: Option<&str>) -> BrowserIdentity {
        let (brand, version) = ("Google Chrome".into(), "156".into());
        BrowserIdentity { id: String::new(), run: run.into(), name: name.map(Into::into), brand, version }
    }

    fn after_restart(directory: &Directory) -> Directory {
        serde_json::from_str(&serde_json::to_string(directory).unwrap()).unwrap()
    }

    #[test]
    fn one_chrome_id_is_another_tab_in_each_profile_and_run() {
        let mut directory = Directory::default();
        directory.enter("a", &browser("first", None));
        directory.enter("b", &browser("first", None));
        let (in_a, in_b) = (directory.id_of("a", "first", TAB), directory.id_of("b", "first", TAB));
        assert_eq!((directory.resolve(in_a), directory.resolve(in_b)), (Some(("a", TAB)), Some(("b", TAB))));

        let mut directory = after_restart(&directory);
        directory.enter("a", &browser("second", None));
        directory.enter("b", &browser("first", None));
        assert_eq!(directory.resolve(in_a), None);
        assert_eq!(directory.id_of("b", "first", TAB), in_b);
        assert!(directory.id_of("a", "second", TAB) > in_b);
        let late_answer = directory.id_of("a", "first", TAB);
        assert_eq!(directory.resolve(late_answer), None);
    }

    #[test]
    fn names_are_unique_and_stay_whatever_the_order_of_connecting() {
        let mut directory = Directory::default();
        assert_eq!(directory.enter("a", &browser("1", None)), "chrome");
        assert_eq!(directory.enter("b", &browser("1", None)), "chrome-2");
        let mut directory = after_restart(&directory);
        assert_eq!(directory.enter("b", &browser("2", None)), "chrome-2");
        assert_eq!(directory.enter("a", &browser("2", Some(" Work\n"))), "Work");
        assert_eq!(directory.enter("b", &browser("2", Some("work"))), "work-2");
        directory.profiles["a"].connected = false;
        assert_eq!(directory.enter("reinstalled", &browser("1", Some("Work"))), "Work");
    }
}
