//! The connected browser profiles, and waiting for one that is on its way.

use std::{collections::HashMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tabwright_browser::{Browser, Result};
use tabwright_protocol::{
    extension::{BrowserIdentity, tabs::ChromeTabId},
    status::ProfileStatus,
};
use tabwright_store::{Database, StoreError};
use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};

use crate::{
    StateError, TabId,
    directory::{ChromeId, Directory},
    keep,
};

const KEY: &str = "profiles/1";
/// How long a call waits for a browser that is connecting.
const CONNECT_PATIENCE: Duration = Duration::from_secs(10);
/// An extension that is running looks for the hub every second.
const FINDS_HUB_WITHIN: Duration = Duration::from_millis(2500);
/// Chrome starts a stopped worker again within 30 s.
const COMES_BACK_WITHIN: Duration = Duration::from_secs(45);

/// One connection to a browser profile.
pub struct Profile {
    pub name: String,
    pub browser: Arc<Browser>,
    pub(crate) key: String,
    pub(crate) run: String,
    /// Held while finished groups are dissolved.
    pub(crate) tidying: tokio::sync::Mutex<()>,
}

/// Which profile a call needs.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    Key(&'a str),
    Name(&'a str),
    /// The one that has been known longest.
    Any,
}

enum Connection {
    Open(Arc<Profile>),
    Lost(Instant),
}

pub(crate) struct Profiles {
    database: Arc<Database>,
    directory: Mutex<Directory>,
    connections: watch::Sender<HashMap<String, Connection>>,
    pub started: Instant,
}

impl Profiles {
    pub fn load(database: &Arc<Database>) -> std::result::Result<Self, StoreError> {
        let mut directory: Directory = database.state(KEY)?.unwrap_or_default();
        let started = Instant::now();
        let expected = directory.profiles.iter_mut().filter_map(|(key, known)| {
            std::mem::take(&mut known.connected).then(|| (key.clone(), Connection::Lost(started)))
        });
        let connections = watch::Sender::new(expected.collect());
        Ok(Self { database: database.clone(), directory: directory.into(), connections, started })
    }

    pub fn connect(&self, identity: BrowserIdentity, browser: Arc<Browser>) -> Arc<Profile> {
        // A copied profile folder has the id of its original, and both may run at once.
        let is_copy = self.connected_now(&identity.id).is_some_and(|other| other.run != identity.run);
        let key = if is_copy { format!("{}/{}", identity.id, identity.run) } else { identity.id.clone() };
        self.connected_now(&key).inspect(|replaced| replaced.browser.disconnect());
        let name = self.rewrite(|directory| directory.enter(&key, &identity));
        let profile = Arc::new(Profile { name, browser, key, run: identity.run, tidying: Default::default() });
        self.connections.send_modify(|connections| {
            connections.retain(|_, connection| connection.is_expected());
            connections.insert(profile.key.clone(), Connection::Open(profile.clone()));
        });
        profile
    }

    pub fn lose(&self, profile: &Arc<Profile>) {
        let was_current = self.connections.send_if_modified(|connections| match connections.get_mut(&profile.key) {
            Some(connection) if matches!(&*connection, Connection::Open(open) if Arc::ptr_eq(open, profile)) => {
                *connection = Connection::Lost(Instant::now());
                true
            }
            _ => false,
        });
        if was_current {
            self.rewrite(|directory| directory.profiles.get_mut(&profile.key).map(|known| known.connected = false));
        }
    }

    pub fn connected_now(&self, key: &str) -> Option<Arc<Profile>> {
        match self.connections.borrow().get(key)? {
            Connection::Open(profile) if profile.browser.is_connected() => Some(profile.clone()),
            _ => None,
        }
    }

    pub fn all_connected(&self) -> Vec<Arc<Profile>> {
        self.keys(Wanted::Any).iter().filter_map(|key| self.connected_now(key)).collect()
    }

    /// Every profile, once those that a new hub expects have had time to find it.
    pub async fn everyone(&self) -> Result<Vec<Arc<Profile>>> {
        self.wait_until(self.started + FINDS_HUB_WITHIN, || self.status().iter().all(|profile| profile.connected))
            .await;
        if self.all_connected().is_empty() {
            self.wait_for(Wanted::Any).await?;
        }
        Ok(self.all_connected())
    }

    pub async fn wait_for(&self, wanted: Wanted<'_>) -> Result<Arc<Profile>> {
        let now = Instant::now();
        let connected = || self.keys(wanted).iter().find_map(|key| self.connected_now(key));
        // Without this, which of two profiles a new tab opens in would hang on which reconnected first.
        if let Some((first, lost)) = self.first_expected(wanted) {
            self.wait_until(lost + FINDS_HUB_WITHIN, || self.connected_now(&first).is_some()).await;
        }
        let deadline = match self.first_expected(wanted) {
            Some(_) => now + CONNECT_PATIENCE,
            None => (self.started + CONNECT_PATIENCE).max(now + FINDS_HUB_WITHIN),
        };
        self.wait_until(deadline, || connected().is_some()).await;
        Ok(connected().ok_or_else(|| self.absence(wanted))?)
    }

    async fn wait_until(&self, deadline: Instant, is_so: impl Fn() -> bool) {
        let mut changes = self.connections.subscribe();
        while !is_so() && timeout_at(deadline, changes.changed()).await.is_ok() {}
    }

    fn keys(&self, wanted: Wanted) -> Vec<String> {
        let directory = self.directory.lock();
        let fitting = directory.profiles.iter().filter(|(key, known)| match wanted {
            Wanted::Key(wanted) => *key == wanted,
            Wanted::Name(name) => known.is_named(name),
            Wanted::Any => true,
        });
        fitting.map(|(key, _)| key.clone()).collect()
    }

    /// The first fitting profile that is connected or may come back, and since when it has been waited for.
    fn first_expected(&self, wanted: Wanted) -> Option<(String, Instant)> {
        self.keys(wanted).into_iter().find_map(|key| {
            let since = match self.connections.borrow().get(&key).filter(|connection| connection.is_expected())? {
                Connection::Open(_) => Instant::now(),
                Connection::Lost(since) => *since,
            };
            Some((key, since))
        })
    }

    fn absence(&self, wanted: Wanted) -> StateError {
        let name = match (self.first_expected(wanted), wanted) {
            (Some((key, _)), _) => return StateError::Reconnecting(self.name_of(&key).unwrap_or_default()),
            (None, Wanted::Any) => None,
            (None, Wanted::Key(key)) => self.name_of(key),
            (None, Wanted::Name(name)) => Some(tabwright_browser::text::shortened(name, 60)),
        };
        let connected = self.all_connected().iter().map(|profile| profile.name.clone()).collect();
        name.map_or(StateError::NoBrowser, |name| StateError::NoSuchProfile { name, connected })
    }

    fn name_of(&self, key: &str) -> Option<String> {
        self.directory.lock().profiles.get(key).map(|known| known.name.clone())
    }

    /// Where a public id leads, unless that is outside the profile that `pin` names.
    pub fn resolve(&self, id: i64, pin: Option<&str>) -> Option<(String, ChromeId)> {
        let directory = self.directory.lock();
        let (key, chrome) = directory.resolve(id)?;
        pin.is_none_or(|pin| directory.profiles[key].is_named(pin)).then(|| (key.to_owned(), chrome))
    }

    /// Gives out ids. New ones are stored before anyone sees them.
    pub fn with_directory<T>(&self, change: impl FnOnce(&mut Directory) -> T) -> T {
        let mut directory = self.directory.lock();
        let last_id = directory.last_id;
        let result = change(&mut directory);
        if directory.last_id != last_id {
            keep(&self.database, KEY, &*directory);
        }
        result
    }

    pub fn rewrite<T>(&self, change: impl FnOnce(&mut Directory) -> T) -> T {
        let mut directory = self.directory.lock();
        let result = change(&mut directory);
        keep(&self.database, KEY, &*directory);
        result
    }

    pub fn id_of(&self, profile: &Profile, chrome: ChromeId) -> i64 {
        self.with_directory(|directory| directory.id_of(&profile.key, &profile.run, chrome))
    }

    /// Each known tab's profile name and id in Chrome.
    pub fn tab_places(&self) -> HashMap<TabId, (String, ChromeTabId)> {
        let directory = self.directory.lock();
        let places = directory.profiles.values().flat_map(|known| {
            known.ids().filter_map(|(chrome, id)| match chrome {
                ChromeId::Tab(tab) => Some((TabId(id), (known.name.clone(), tab))),
                ChromeId::Group(_) | ChromeId::Window(_) => None,
            })
        });
        places.collect()
    }

    /// The profiles that are connected or may come back.
    pub fn status(&self) -> Vec<ProfileStatus> {
        let directory = self.directory.lock();
        let is_expected = |key: &str| self.connections.borrow().get(key).is_some_and(Connection::is_expected);
        let describe = |(key, known): (&String, &crate::directory::Known)| ProfileStatus {
            name: known.name.clone(),
            browser: known.browser.clone(),
            connected: self.connected_now(key).is_some(),
        };
        directory.profiles.iter().filter(|(key, _)| is_expected(key)).map(describe).collect()
    }
}

impl Connection {
    fn is_expected(&self) -> bool {
        match self {
            Self::Open(_) => true,
            Self::Lost(since) => since.elapsed() < COMES_BACK_WITHIN,
        }
    }
}
