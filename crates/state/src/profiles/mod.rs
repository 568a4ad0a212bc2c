//! Browser profiles: which are connected, waiting for one to connect, and translating public ids to Chrome's.

mod profile;
mod registry;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
pub use profile::{Profile, TabHandle};
pub(crate) use registry::ChromeId;
use registry::{ProfileRecord, Registry};
use tabwright_browser::{Browser, Result, text::shortened};
use tabwright_protocol::{
    agent::AgentIdentity,
    extension::{
        BrowserIdentity,
        tabs::{ChromeTabId, ListTabs, TabInfo},
    },
    status::ProfileStatus,
};
use tabwright_store::{Database, StoreError};
use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};

use crate::{
    error::StateError,
    ids::{GroupId, TabId},
    storage::persist,
};

const KEY: &str = "profiles/1";
/// How long a call waits for a browser that is expected to connect.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a running extension may take to find the hub. It tries once a second.
const DISCOVERY_TIMEOUT: Duration = Duration::from_millis(2500);
/// How long a disconnected profile is expected back. Chrome restarts a stopped service worker within 30 s.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(45);

/// Which profile a call needs.
#[derive(Clone, Copy)]
pub(crate) enum ProfileSelector<'a> {
    Key(&'a str),
    Name(&'a str),
    /// Any profile, preferring the person's own, and of those the one that has been known the longest.
    Any,
}

enum Connection {
    Open(Arc<Profile>),
    Lost(Instant),
}

impl Connection {
    /// Whether the profile is connected, or was lost so recently that it may still come back.
    fn is_expected(&self) -> bool {
        match self {
            Self::Open(_) => true,
            Self::Lost(since) => since.elapsed() < RECONNECT_TIMEOUT,
        }
    }
}

pub struct Profiles {
    database: Arc<Database>,
    registry: Mutex<Registry>,
    /// Keyed by profile key.
    connections: watch::Sender<HashMap<String, Connection>>,
    pub(crate) hub_started: Instant,
}

impl Profiles {
    pub(crate) fn load(database: &Arc<Database>) -> std::result::Result<Self, StoreError> {
        let mut registry: Registry = database.state(KEY)?.unwrap_or_default();
        let hub_started = Instant::now();
        let expected = registry.profiles.iter_mut().filter_map(|(key, record)| {
            std::mem::take(&mut record.connected).then(|| (key.clone(), Connection::Lost(hub_started)))
        });
        let connections = watch::Sender::new(expected.collect());
        Ok(Self { database: database.clone(), registry: registry.into(), connections, hub_started })
    }

    pub(crate) fn connect(&self, identity: BrowserIdentity, browser: Arc<Browser>) -> Arc<Profile> {
        // A copied profile folder has the same id as its original, and both may run at once.
        let is_copy = self.by_key(&identity.id).is_some_and(|other| other.run != identity.run);
        let key = if is_copy { format!("{}/{}", identity.id, identity.run) } else { identity.id.clone() };
        self.by_key(&key).inspect(|replaced| replaced.browser.disconnect());
        let name = self.update(|registry| registry.register(&key, &identity));
        let profile = Profile { name, browser, key, run: identity.run, group_cleanup_lock: Default::default() };
        let profile = Arc::new(profile);
        self.connections.send_modify(|connections| {
            connections.retain(|_, connection| connection.is_expected());
            connections.insert(profile.key.clone(), Connection::Open(profile.clone()));
        });
        profile
    }

    /// Does nothing if a newer connection from the same profile has replaced this one.
    pub(crate) fn mark_disconnected(&self, profile: &Arc<Profile>) {
        let was_current = self.connections.send_if_modified(|connections| match connections.get_mut(&profile.key) {
            Some(connection) if matches!(&*connection, Connection::Open(open) if Arc::ptr_eq(open, profile)) => {
                *connection = Connection::Lost(Instant::now());
                true
            }
            _ => false,
        });
        if was_current {
            self.update(|registry| registry.profiles.get_mut(&profile.key).map(|record| record.connected = false));
        }
    }

    /// `None` unless the profile is connected right now.
    pub(crate) fn by_key(&self, key: &str) -> Option<Arc<Profile>> {
        match self.connections.borrow().get(key)? {
            Connection::Open(profile) if profile.browser.is_connected() => Some(profile.clone()),
            _ => None,
        }
    }

    /// The profiles that are connected right now, in the order in which they first connected.
    pub(crate) fn connected(&self) -> Vec<Arc<Profile>> {
        self.keys(ProfileSelector::Any).iter().filter_map(|key| self.by_key(key)).collect()
    }

    /// The profiles that are connected or expected back.
    pub fn status(&self) -> Vec<ProfileStatus> {
        let registry = self.registry.lock();
        let is_expected = |key: &str| self.connections.borrow().get(key).is_some_and(Connection::is_expected);
        let describe = |(key, record): (&String, &ProfileRecord)| ProfileStatus {
            name: record.name.clone(),
            browser: record.browser.clone(),
            connected: self.by_key(key).is_some(),
            is_separate: record.is_separate,
        };
        registry.profiles.iter().filter(|(key, _)| is_expected(key)).map(describe).collect()
    }

    /// The connected profiles that the agent may use. Waits until there is at least one.
    pub async fn usable_by(&self, agent: &AgentIdentity) -> Result<Vec<Arc<Profile>>> {
        if let Some(pinned) = &agent.profile {
            return Ok(vec![self.wait_for(ProfileSelector::Name(pinned)).await?]);
        }
        // A hub that has just started first gives the previous hub's profiles time to find it.
        let all_are_back = || self.status().iter().all(|profile| profile.connected);
        self.wait_until(self.hub_started + DISCOVERY_TIMEOUT, all_are_back).await;
        if self.connected().is_empty() {
            self.wait_for(ProfileSelector::Any).await?;
        }
        Ok(self.connected())
    }

    pub(crate) async fn wait_for(&self, selector: ProfileSelector<'_>) -> Result<Arc<Profile>> {
        let now = Instant::now();
        let connected = || self.keys(selector).iter().find_map(|key| self.by_key(key));
        // The preferred profile gets a head start. Otherwise a new tab would open in whichever reconnected first.
        if let Some((preferred, lost_at)) = self.first_expected(selector) {
            self.wait_until(lost_at + DISCOVERY_TIMEOUT, || self.by_key(&preferred).is_some()).await;
        }
        let deadline = match self.first_expected(selector) {
            Some(_) => now + CONNECT_TIMEOUT,
            None => (self.hub_started + CONNECT_TIMEOUT).max(now + DISCOVERY_TIMEOUT),
        };
        self.wait_until(deadline, || connected().is_some()).await;
        Ok(connected().ok_or_else(|| self.not_connected_error(selector))?)
    }

    async fn wait_until(&self, deadline: Instant, condition: impl Fn() -> bool) {
        let mut changes = self.connections.subscribe();
        while !condition() && timeout_at(deadline, changes.changed()).await.is_ok() {}
    }

    fn keys(&self, selector: ProfileSelector) -> Vec<String> {
        let registry = self.registry.lock();
        let matching = registry.profiles.iter().filter(|(key, record)| match selector {
            ProfileSelector::Key(wanted) => *key == wanted,
            ProfileSelector::Name(name) => record.is_named(name),
            ProfileSelector::Any => true,
        });
        let mut matching: Vec<_> = matching.collect();
        matching.sort_by_key(|(_, record)| record.is_separate);
        matching.into_iter().map(|(key, _)| key.clone()).collect()
    }

    /// The key of the first matching profile that is connected or expected back, and when it was last connected.
    fn first_expected(&self, selector: ProfileSelector) -> Option<(String, Instant)> {
        self.keys(selector).into_iter().find_map(|key| {
            let since = match self.connections.borrow().get(&key).filter(|connection| connection.is_expected())? {
                Connection::Open(_) => Instant::now(),
                Connection::Lost(since) => *since,
            };
            Some((key, since))
        })
    }

    fn not_connected_error(&self, selector: ProfileSelector) -> StateError {
        let name_of = |key: &str| self.registry.lock().profiles.get(key).map(|record| record.name.clone());
        let name = match (self.first_expected(selector), selector) {
            // The separate browser closes with its last agent, so the person is told of both ways to get a browser.
            (Some((key, _)), ProfileSelector::Any) if self.registry.lock().profiles[&key].is_separate => None,
            (Some((key, _)), _) => return StateError::Reconnecting(name_of(&key).unwrap_or_default()),
            (None, ProfileSelector::Any) => None,
            (None, ProfileSelector::Key(key)) => name_of(key),
            (None, ProfileSelector::Name(name)) => Some(shortened(name, 60)),
        };
        let connected = self.connected().iter().map(|profile| profile.name.clone()).collect();
        name.map_or(StateError::NoBrowser, |name| StateError::NoSuchProfile { name, connected })
    }

    /// Translates a public id to its profile's key and Chrome's id. With `pinned`, only that profile's ids are found.
    pub(crate) fn resolve(&self, id: i64, pinned: Option<&str>) -> Option<(String, ChromeId)> {
        let registry = self.registry.lock();
        let (key, chrome) = registry.resolve(id)?;
        pinned.is_none_or(|name| registry.profiles[key].is_named(name)).then(|| (key.to_owned(), chrome))
    }

    /// Resolves a public id for an agent, and waits for its profile to connect.
    pub(crate) async fn locate(&self, agent: &AgentIdentity, id: i64) -> Result<Option<(Arc<Profile>, ChromeId)>> {
        let resolve = || self.resolve(id, agent.profile.as_deref());
        let Some((key, _)) = resolve() else { return Ok(None) };
        let profile = self.wait_for(ProfileSelector::Key(&key)).await?;
        // The browser may have restarted during the wait, which invalidates its ids.
        Ok(resolve().map(|(_, chrome)| (profile, chrome)))
    }

    /// Chrome's id for a public id, if it belongs to that profile.
    pub(crate) fn chrome_id(&self, profile: &Profile, id: i64) -> Option<ChromeId> {
        self.resolve(id, None).filter(|(key, _)| *key == profile.key).map(|(_, chrome)| chrome)
    }

    pub fn chrome_tab_id(&self, profile: &Profile, tab: TabId) -> Option<ChromeTabId> {
        self.chrome_id(profile, tab.0)?.tab()
    }

    /// Answers from the events that the hub has received so far, without asking Chrome.
    pub fn is_tab_open(&self, tab: TabId) -> bool {
        self.resolve(tab.0, None).is_some()
    }

    /// The profile name and Chrome id of every known tab.
    pub(crate) fn tab_locations(&self) -> HashMap<TabId, (String, ChromeTabId)> {
        let registry = self.registry.lock();
        let locations = registry.profiles.values().flat_map(|record| {
            record.ids.iter().filter_map(|(chrome, id)| Some((TabId(*id), (record.name.clone(), chrome.tab()?))))
        });
        locations.collect()
    }

    pub fn tab_handle(&self, profile: &Arc<Profile>, info: TabInfo) -> TabHandle {
        self.assign_ids(|registry| TabHandle::new(registry, profile, info))
    }

    pub fn group_id(&self, profile: &Profile, chrome_id: i32) -> GroupId {
        GroupId(self.assign_ids(|registry| registry.public_id(&profile.key, &profile.run, ChromeId::Group(chrome_id))))
    }

    pub(crate) fn has_ids(&self, profile: &Profile) -> bool {
        self.registry.lock().ids_mut(&profile.key, &profile.run).is_some_and(|ids| !ids.is_empty())
    }

    /// Lists the profile's tabs by window and position. Also forgets and returns the ids of all that no longer exists.
    pub(crate) async fn sync_tabs(&self, profile: &Arc<Profile>) -> Result<(Vec<TabHandle>, Vec<i64>)> {
        // A tab that opens while Chrome is answering gets a higher id, and must not be mistaken for a closed one.
        let last_id_before = self.registry.lock().last_id;
        let mut infos = profile.browser.request(&ListTabs {}).await?;
        infos.sort_by_key(|tab| (tab.window_id, tab.index));
        Ok(self.assign_ids(|registry| {
            let tabs: Vec<_> = infos.into_iter().map(|info| TabHandle::new(registry, profile, info)).collect();
            let seen: HashSet<_> = tabs
                .iter()
                .flat_map(|tab| [tab.id.0, tab.window.0].into_iter().chain(tab.group.map(|id| id.0)))
                .collect();
            let ids = registry.ids_mut(&profile.key, &profile.run).into_iter();
            let gone = ids.flat_map(|ids| ids.extract_if(.., |_, id| *id <= last_id_before && !seen.contains(id)));
            (tabs, gone.map(|(_, id)| id).collect())
        }))
    }

    pub(crate) fn remove_tab(&self, profile: &Profile, tab: ChromeTabId) -> Option<TabId> {
        self.registry.lock().ids_mut(&profile.key, &profile.run)?.swap_remove(&ChromeId::Tab(tab)).map(TabId)
    }

    /// Chrome gives a tab a new id when it discards it to save memory. The public id stays the same.
    pub(crate) fn replace_tab(&self, profile: &Profile, old: ChromeTabId, new: ChromeTabId) {
        if let Some(tab) = self.remove_tab(profile, old) {
            self.update(|registry| registry.ids_mut(&profile.key, &profile.run)?.insert(ChromeId::Tab(new), tab.0));
        }
    }

    /// Stores the registry if `change` assigned an id. That happens before any agent sees the id, so that the next hub
    /// cannot assign it to something else.
    fn assign_ids<T>(&self, change: impl FnOnce(&mut Registry) -> T) -> T {
        let mut registry = self.registry.lock();
        let last_id = registry.last_id;
        let result = change(&mut registry);
        if registry.last_id != last_id {
            persist(&self.database, KEY, &*registry);
        }
        result
    }

    fn update<T>(&self, change: impl FnOnce(&mut Registry) -> T) -> T {
        let mut registry = self.registry.lock();
        let result = change(&mut registry);
        persist(&self.database, KEY, &*registry);
        result
    }
}
