use std::{sync::Arc, time::Duration};

use indexmap::IndexMap;
use tabwright_browser::{Browser, Result};
use tabwright_protocol::extension::BrowserIdentity;
use tokio::sync::watch;

use crate::StateError;

const CONNECT_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(crate) struct Profiles(watch::Sender<IndexMap<String, Arc<Browser>>>);

impl Profiles {
    pub fn connected(&self, identity: BrowserIdentity, browser: Arc<Browser>) {
        self.0.send_modify(|profiles| drop(profiles.insert(identity.id, browser)));
    }

    /// Waits a while for one that is connecting.
    pub async fn browser(&self) -> Result<Arc<Browser>> {
        let connected =
            |profiles: &IndexMap<_, Arc<Browser>>| profiles.values().find(|browser| browser.is_connected()).cloned();
        let mut profiles = self.0.subscribe();
        drop(tokio::time::timeout(CONNECT_PATIENCE, profiles.wait_for(|profiles| connected(profiles).is_some())).await);
        Ok(connected(&profiles.borrow()).ok_or(StateError::NoBrowser)?)
    }
}
