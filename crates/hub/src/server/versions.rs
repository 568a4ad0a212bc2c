use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use semver::Version;
use tabwright_state::Profile;

/// The version of the extension in each connected profile.
pub(super) struct ExtensionVersions {
    hub_version: Version,
    versions: Mutex<Vec<(Weak<Profile>, Version)>>,
}

impl ExtensionVersions {
    pub fn new(hub_version: Version) -> Self {
        Self { hub_version, versions: Mutex::default() }
    }

    pub fn add(&self, profile: &Arc<Profile>, version: Version) {
        let mut versions = self.versions.lock();
        versions.retain(|(profile, _)| profile.strong_count() > 0);
        versions.push((Arc::downgrade(profile), version));
    }

    pub fn by_profile(&self) -> BTreeMap<String, Version> {
        let connected = |(profile, version): &(Weak<Profile>, Version)| {
            let profile = profile.upgrade().filter(|profile| profile.browser.is_connected())?;
            Some((profile.name.clone(), version.clone()))
        };
        self.versions.lock().iter().filter_map(connected).collect()
    }

    /// A note for agents, if the version of any extension differs from the hub's.
    pub fn mismatch_note(&self) -> Option<String> {
        let own = &self.hub_version;
        let (profile, version) = self.by_profile().into_iter().find(|(_, version)| version != own)?;
        let older = if version < *own { "the extension" } else { "Tabwright" };
        Some(format!(
            "\nnote: Tabwright is {own}, but its extension in profile {profile:?} is {version}. Ask the person to update {older}."
        ))
    }
}
