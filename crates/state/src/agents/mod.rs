//! The connected agents, and the absent ones: those that were connected to an earlier hub and may still reconnect.

mod activity;
mod agent;
mod record;

use std::{collections::HashMap, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use record::{AgentRecord, KEY_PREFIX, record_key};
use tabwright_browser::dom::RefCounter;
use tabwright_protocol::agent::AgentIdentity;
use tabwright_store::{Database, StoreError};

use crate::{
    error::StateError,
    ids::GroupId,
    names::{single_line, unique_name},
    profiles::Profiles,
    storage::persist,
};

pub use agent::Agent;
pub use record::{NamedTab, Tags};

const REF_COUNTER_KEY: &str = "refs/1";
const LAST_DEPARTURE_KEY: &str = "last-departure/1";
const MAX_NAME_CHARS: usize = 30;
/// How long an absent agent's record is kept. After the hub dies, an agent reconnects only with its next call.
const ABSENT_AGENT_TTL: SignedDuration = SignedDuration::from_hours(24);
/// How long refs stay reserved after the last agent has left. A restarted MCP client joins as a new agent, but its
/// conversation still contains the old refs.
const REF_TTL: SignedDuration = SignedDuration::from_hours(1);

pub struct Agents {
    database: Arc<Database>,
    profiles: Arc<Profiles>,
    list: Mutex<AgentList>,
}

struct AgentList {
    connected: Vec<Arc<Agent>>,
    /// Keyed by agent id.
    absent: HashMap<String, AgentRecord>,
    last_number: u64,
    last_departure: Option<Timestamp>,
}

impl AgentList {
    fn holds_no_refs(&self) -> bool {
        self.connected.is_empty() && self.absent.is_empty() && is_older(self.last_departure, REF_TTL)
    }
}

fn is_older(time: Option<Timestamp>, age: SignedDuration) -> bool {
    time.is_some_and(|time| Timestamp::now().duration_since(time) > age)
}

impl Agents {
    pub(crate) fn load(database: &Arc<Database>, profiles: &Arc<Profiles>) -> Result<Self, StoreError> {
        resume_ref_counter(database.state(REF_COUNTER_KEY)?.unwrap_or_default(), database);
        let mut absent = HashMap::new();
        for key in database.state_keys(KEY_PREFIX)? {
            let mut record: AgentRecord = database.state(&key)?.unwrap_or_default();
            record.absent_since.get_or_insert_with(Timestamp::now);
            database.put_state(&key, &record)?;
            absent.insert(key[KEY_PREFIX.len()..].to_owned(), record);
        }
        let last_departure = database.state(LAST_DEPARTURE_KEY)?;
        let list = AgentList { connected: Vec::new(), absent, last_number: 0, last_departure };
        Ok(Self { database: database.clone(), profiles: profiles.clone(), list: list.into() })
    }

    /// The connected agents, in the order in which they joined.
    pub fn all(&self) -> Vec<Arc<Agent>> {
        self.list.lock().connected.clone()
    }

    pub fn by_id(&self, id: &str) -> Option<Arc<Agent>> {
        self.list.lock().connected.iter().find(|agent| agent.identity.id == id).cloned()
    }

    pub(crate) fn add(&self, identity: AgentIdentity, limit: usize) -> Result<Arc<Agent>, StateError> {
        let mut list = self.list.lock();
        if list.connected.len() >= limit {
            return Err(StateError::TooManyAgents(limit));
        }
        for (id, _) in list.absent.extract_if(|_, record| is_older(record.absent_since, ABSENT_AGENT_TTL)) {
            drop(self.database.remove_state(&record_key(&id)));
        }
        // Longer refs cost agents more tokens, so numbering starts again once no agent can still hold an old ref.
        if list.holds_no_refs() {
            self.forget_tabs();
            resume_ref_counter(0, &self.database);
        }

        let mut record = list.absent.remove(&identity.id).unwrap_or_default();
        record.absent_since = None;
        let candidates = [&record.name, &identity.name].map(|name| single_line(name, MAX_NAME_CHARS));
        let base = candidates.iter().find(|name| !name.is_empty()).map_or("agent", String::as_str);
        record.name = unique_name(base, |name| list.connected.iter().all(|agent| agent.name != name));
        persist(&self.database, &record_key(&identity.id), &record);

        list.last_number += 1;
        let agent = Arc::new(Agent::new(identity, list.last_number, record, self.database.clone()));
        list.connected.push(agent.clone());
        Ok(agent)
    }

    pub(crate) fn remove(&self, agent: &Agent) {
        let mut list = self.list.lock();
        list.connected.retain(|other| other.number != agent.number);
        list.last_departure = Some(Timestamp::now());
        persist(&self.database, LAST_DEPARTURE_KEY, &list.last_departure);
        agent.stop_persisting();
        // An agent with the same id may have joined in the meantime, and the stored record is then that agent's.
        if list.connected.iter().all(|other| other.identity.id != agent.identity.id) {
            drop(self.database.remove_state(&record_key(&agent.identity.id)));
        }
    }

    /// Drops the logs and refs of the tabs that agents left open, once no agent can come back for them.
    pub fn forget_abandoned_tabs(&self) {
        if self.list.lock().holds_no_refs() {
            self.forget_tabs();
        }
    }

    fn forget_tabs(&self) {
        self.profiles.connected().iter().for_each(|profile| profile.browser.forget_tabs());
    }

    /// The groups that belong to any agent, whether connected or absent.
    pub(crate) fn owned_groups(&self) -> Vec<GroupId> {
        let list = self.list.lock();
        let groups_of = |record: &AgentRecord| record.groups.keys().copied().collect::<Vec<_>>();
        let connected = list.connected.iter().flat_map(|agent| agent.read(groups_of));
        connected.chain(list.absent.values().flat_map(groups_of)).collect()
    }

    pub(crate) fn release_groups_of_absent(&self) {
        for (id, record) in &mut self.list.lock().absent {
            if record.release_groups() {
                persist(&self.database, &record_key(id), record);
            }
        }
    }
}

/// Numbers new refs from after `last_used`, and stores the counter so that the next hub does not reuse any.
fn resume_ref_counter(last_used: u64, database: &Arc<Database>) {
    let database = Arc::downgrade(database);
    RefCounter::resume(last_used, move |mark| {
        drop(database.upgrade().inspect(|database| persist(database, REF_COUNTER_KEY, &mark)))
    });
}

/// The ref counter is global, and loading `Agents` resets it, so tests that do so must not run at the same time.
#[cfg(test)]
pub(crate) static REF_COUNTER_IN_USE: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

#[cfg(test)]
mod tests {
    use tabwright_browser::Fault;
    use tabwright_protocol::ErrorCode;
    use tabwright_store::Home;

    use super::*;

    /// Joins with a limit of two agents.
    fn join(agents: &Agents, id: &str) -> Result<Arc<Agent>, StateError> {
        let (tools, door) = Default::default();
        agents.add(AgentIdentity { id: id.into(), name: "claude".into(), tools, door, ..Default::default() }, 2)
    }

    fn load(folder: &tempfile::TempDir) -> Agents {
        let database = Arc::new(Database::open(&Home::at(folder.path()).unwrap()).unwrap());
        Agents::load(&database, &Arc::new(Profiles::load(&database).unwrap())).unwrap()
    }

    #[test]
    fn refs_start_again_only_when_nobody_can_hold_one() {
        let _ref_counter = REF_COUNTER_IN_USE.blocking_lock();
        let folder = tempfile::tempdir().unwrap();
        let long_ago = Some(Timestamp::now() - REF_TTL * 2);
        let killed = load(&folder);
        join(&killed, "a").unwrap();
        let held = RefCounter::next();

        let agents = load(&folder);
        agents.list.lock().last_departure = long_ago;
        let newcomer = join(&agents, "b").unwrap();
        assert!(RefCounter::next() > held, "an agent of the killed hub may come back");

        agents.remove(&newcomer);
        agents.remove(&join(&agents, "a").unwrap());
        agents.remove(&join(&agents, "c").unwrap());
        assert!(RefCounter::next() > held, "a conversation may go on in a restarted client");

        agents.list.lock().last_departure = long_ago;
        join(&agents, "d").unwrap();
        assert_eq!(RefCounter::next(), 1);
    }

    #[test]
    fn agents_get_distinct_names_up_to_their_limit() {
        let _ref_counter = REF_COUNTER_IN_USE.blocking_lock();
        let folder = tempfile::tempdir().unwrap();
        let agents = load(&folder);
        let [first, second] = ["a", "b"].map(|id| join(&agents, id).unwrap());
        assert_eq!([&*first.name, &*second.name], ["claude", "claude-2"]);
        assert_eq!(join(&agents, "c").err().unwrap().code(), ErrorCode::QueueFull);
        agents.remove(&first);
        assert_eq!(join(&agents, "c").unwrap().name, "claude");
        assert_eq!(join(&load(&folder), "b").unwrap().name, "claude-2");
    }
}
