//! Agents joining and leaving, and those that an earlier hub knew and that may come back.

use std::{collections::HashMap, sync::Arc};

use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};
use tabwright_browser::{RefCounter, Result};
use tabwright_protocol::agent::AgentIdentity;
use tabwright_store::{Database, StoreError};

use crate::{
    Agent, GroupId, State, StateError,
    agent::{KEY_PREFIX, Memory, key_of},
    directory::{first_free, one_line},
    keep,
};

const REF_MARK_KEY: &str = "refs/1";
const DEPARTURE_KEY: &str = "last-departure/1";
const MAX_NAME_CHARS: usize = 30;
/// An agent whose hub died connects again only with its next call.
const ABSENT_ARE_KEPT: SignedDuration = SignedDuration::from_hours(24);
/// A client that is restarted takes its conversation, and the refs in it, to a new agent.
const REFS_OUTLIVE_AGENTS: SignedDuration = SignedDuration::from_hours(1);

pub(crate) struct Presence {
    present: Vec<Arc<Agent>>,
    /// By agent id.
    absent: HashMap<String, Memory>,
    last_number: u64,
    last_departure: Option<Timestamp>,
}

impl Presence {
    pub fn load(database: &Arc<Database>) -> std::result::Result<Self, StoreError> {
        number_refs_after(database.state(REF_MARK_KEY)?.unwrap_or_default(), database);
        let mut absent = HashMap::new();
        for key in database.state_keys(KEY_PREFIX)? {
            let mut memory: Memory = database.state(&key)?.unwrap_or_default();
            memory.absent_since.get_or_insert_with(Timestamp::now);
            database.put_state(&key, &memory)?;
            absent.insert(key[KEY_PREFIX.len()..].to_owned(), memory);
        }
        Ok(Self { present: Vec::new(), absent, last_number: 0, last_departure: database.state(DEPARTURE_KEY)? })
    }

    fn nobody_holds_refs(&self, now: Timestamp) -> bool {
        self.present.is_empty()
            && self.absent.is_empty()
            && self.last_departure.is_some_and(|left| now.duration_since(left) > REFS_OUTLIVE_AGENTS)
    }
}

fn number_refs_after(used: u64, database: &Arc<Database>) {
    let database = Arc::downgrade(database);
    RefCounter::resume(used, move |mark| {
        drop(database.upgrade().inspect(|database| keep(database, REF_MARK_KEY, &mark)))
    });
}

impl State {
    /// An agent that an earlier hub knew gets its tabs, names and groups back.
    pub fn join(&self, identity: AgentIdentity) -> Result<Arc<Agent>> {
        let limit = self.config.current_or_closed().limits.agents;
        let mut presence = self.presence.lock();
        if presence.present.len() >= limit {
            return Err(StateError::TooManyAgents(limit).into());
        }
        let now = Timestamp::now();
        let is_expired = |memory: &Memory| memory.absent_since.is_some_and(|t| now.duration_since(t) > ABSENT_ARE_KEPT);
        for (id, _) in presence.absent.extract_if(|_, memory| is_expired(memory)) {
            drop(self.database.remove_state(&key_of(&id)));
        }
        // Agents pay for each digit of each ref.
        if presence.nobody_holds_refs(now) {
            self.profiles.all_connected().iter().for_each(|profile| profile.browser.forget_tabs());
            number_refs_after(0, &self.database);
        }

        let mut memory = presence.absent.remove(&identity.id).unwrap_or_default();
        memory.absent_since = None;
        let wanted = [&memory.name, &identity.name].map(|name| one_line(name, MAX_NAME_CHARS));
        let wanted = wanted.iter().find(|name| !name.is_empty()).map_or("agent", String::as_str);
        memory.name = first_free(wanted, |name| presence.present.iter().all(|agent| agent.name != name));
        keep(&self.database, &key_of(&identity.id), &memory);

        presence.last_number += 1;
        let agent = Arc::new(Agent::new(identity, presence.last_number, memory, self.database.clone()));
        presence.present.push(agent.clone());
        Ok(agent)
    }

    /// Dissolves the agent's groups and lets go of its tabs. It may go on afterwards.
    pub async fn finish(self: &Arc<Self>, agent: &Agent) {
        agent.pulse.lock().finish();
        self.holds.release_all(agent);
        let used = std::mem::take(&mut *agent.used.lock());
        let detaching = used.into_iter().filter_map(|(id, tab)| Some(self.detach_if_unused(agent, id, tab.upgrade()?)));
        tokio::join!(join_all(detaching), self.retire_groups_of(agent), self.let_chrome_discard(agent));
    }

    /// The agent has gone for good. Its place is free at once, and `finish` tidies up after it.
    pub fn dismiss(&self, agent: &Agent) {
        let mut presence = self.presence.lock();
        presence.present.retain(|other| other.number != agent.number);
        presence.last_departure = Some(Timestamp::now());
        keep(&self.database, DEPARTURE_KEY, &presence.last_departure);
        agent.database.lock().take();
        if presence.present.iter().all(|other| other.identity.id != agent.identity.id) {
            drop(self.database.remove_state(&key_of(&agent.identity.id)));
        }
        drop(presence);
        self.schedule.lock().forget(agent.number);
    }

    /// In the order in which they joined.
    pub fn agents(&self) -> Vec<Arc<Agent>> {
        self.presence.lock().present.clone()
    }

    pub fn agent_by_id(&self, id: &str) -> Option<Arc<Agent>> {
        self.presence.lock().present.iter().find(|agent| agent.identity.id == id).cloned()
    }

    /// The groups of every agent, present or not.
    pub(crate) fn claimed_groups(&self) -> Vec<GroupId> {
        let presence = self.presence.lock();
        let groups_of = |memory: &Memory| memory.groups.keys().copied().collect::<Vec<_>>();
        let present = presence.present.iter().flat_map(|agent| groups_of(&agent.memory.lock()));
        present.chain(presence.absent.values().flat_map(groups_of)).collect()
    }

    pub(crate) fn give_up_on_absent_agents(&self) {
        for (id, memory) in &mut self.presence.lock().absent {
            if !memory.retire().is_empty() {
                keep(&self.database, &key_of(id), memory);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use tabwright_protocol::ErrorCode;
    use tabwright_store::Home;

    use super::*;

    fn identity(id: &str) -> AgentIdentity {
        let (tools, door) = Default::default();
        AgentIdentity { id: id.into(), name: "claude".into(), tools, profile: None, door }
    }

    fn hub_in(folder: &tempfile::TempDir) -> Arc<State> {
        State::open(Home::at(folder.path()).unwrap()).unwrap()
    }

    #[test]
    fn refs_start_again_only_when_nobody_can_hold_one() {
        let folder = tempfile::tempdir().unwrap();
        let long_ago = Some(Timestamp::now() - REFS_OUTLIVE_AGENTS * 2);
        let killed = hub_in(&folder);
        killed.join(identity("a")).unwrap();
        let held = RefCounter::next();

        let state = hub_in(&folder);
        state.presence.lock().last_departure = long_ago;
        let newcomer = state.join(identity("b")).unwrap();
        assert!(RefCounter::next() > held, "an agent of the killed hub may come back");

        state.dismiss(&newcomer);
        state.dismiss(&state.join(identity("a")).unwrap());
        state.dismiss(&state.join(identity("c")).unwrap());
        assert!(RefCounter::next() > held, "a conversation may go on in a restarted client");

        state.presence.lock().last_departure = long_ago;
        state.join(identity("d")).unwrap();
        assert_eq!(RefCounter::next(), 1);
    }

    #[test]
    fn agents_get_distinct_names_up_to_their_limit() {
        let folder = tempfile::tempdir().unwrap();
        let state = hub_in(&folder);
        std::fs::write(state.config.path(), "[limits]\nagents = 2").unwrap();
        let agents = ["a", "b"].map(|id| state.join(identity(id)).unwrap());
        assert_eq!([&*agents[0].name, &*agents[1].name], ["claude", "claude-2"]);
        assert_eq!(state.join(identity("c")).err().unwrap().code(), ErrorCode::QueueFull);
        state.dismiss(&agents[0]);
        assert_eq!(state.join(identity("c")).unwrap().name, "claude");
        assert_eq!(hub_in(&folder).join(identity("b")).unwrap().name, "claude-2");
    }
}
