//! What the hub says of itself.

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
};

use axum::{
    Json,
    extract::State,
    http::HeaderMap,
    response::{IntoResponse, Response},
};
use parking_lot::Mutex;
use semver::Version;
use tabwright_protocol::status::HubStatus;
use tabwright_state::Profile;

use super::{Hub, gate};
use crate::keys::Key;

/// The version of the extension in each connected profile.
#[derive(Default)]
pub(super) struct Extensions(Mutex<Vec<(Weak<Profile>, Version)>>);

impl Extensions {
    pub fn add(&self, profile: &Arc<Profile>, version: Version) {
        let mut known = self.0.lock();
        known.retain(|(profile, _)| profile.strong_count() > 0);
        known.push((Arc::downgrade(profile), version));
    }

    fn versions(&self) -> BTreeMap<String, Version> {
        let connected = |(profile, version): &(Weak<Profile>, Version)| {
            let profile = profile.upgrade().filter(|profile| profile.browser.is_connected())?;
            Some((profile.name.clone(), version.clone()))
        };
        self.0.lock().iter().filter_map(connected).collect()
    }
}

impl Hub {
    pub(super) fn status(&self) -> HubStatus {
        HubStatus {
            pid: std::process::id(),
            port: self.address.port(),
            version: self.version.clone(),
            extension_versions: self.extensions.versions(),
            work: self.state.status(),
        }
    }

    /// A line for an agent, if some extension is not of this hub's version.
    pub(super) fn extension_skew(&self) -> Option<String> {
        let (profile, version) =
            self.extensions.versions().into_iter().find(|(_, version)| *version != self.version)?;
        let older = if version < self.version { "the extension" } else { "Tabwright" };
        Some(format!(
            "\nnote: Tabwright is {}, but its extension in profile {profile:?} is {version}. Ask the person to update {older}.",
            self.version
        ))
    }
}

pub(super) async fn route(State(hub): State<Arc<Hub>>, headers: HeaderMap) -> Response {
    if gate::bears(&hub, &headers, Key::Agent) {
        Json(hub.status()).into_response()
    } else {
        gate::unauthorized(Key::Agent)
    }
}
