//! The agents that are present, through whichever door.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use tabwright_protocol::{
    agent::{AgentIdentity, AgentLifetime, ToolCall, ToolResult},
    status::Activity,
};
use tabwright_state::Agent;
use tabwright_tools::Caller;
use tokio::task::AbortHandle;

use super::{Hub, lifetime::Counted};

pub(super) const STAY_BETWEEN_CALLS: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(super) struct Roster(Mutex<HashMap<String, Entry>>);

struct Entry {
    seat: Weak<Seat>,
    /// A task that holds the seat for an agent that stays between calls.
    keeper: Option<AbortHandle>,
}

impl Roster {
    /// Starts the stay of the agent with that id afresh, if it is present.
    pub fn set_stay(&self, id: &str, stay: AgentLifetime) {
        let mut roster = self.0.lock();
        let Some(entry) = roster.get_mut(id) else { return };
        let keeper = (stay == AgentLifetime::BetweenCalls).then(|| entry.seat.upgrade()).flatten().map(|seat| {
            let keep = async move { seat.hub.lifetime.bound(seat.until_long_idle()).await };
            tokio::spawn(keep).abort_handle()
        });
        std::mem::replace(&mut entry.keeper, keeper).inspect(AbortHandle::abort);
    }
}

/// An agent's place in the hub, shared by its connections and calls. The agent leaves when the last lets go.
pub(super) struct Seat {
    hub: Arc<Hub>,
    id: String,
    agent: Arc<Agent>,
    skew_said: Mutex<Option<String>>,
    _present: Counted,
}

impl Seat {
    pub fn take(hub: &Arc<Hub>, identity: AgentIdentity) -> Result<Arc<Self>, ToolResult> {
        let mut roster = hub.roster.0.lock();
        if let Some(seat) = roster.get(&identity.id).and_then(|entry| entry.seat.upgrade()) {
            return Ok(seat);
        }
        let id = identity.id.clone();
        let agent = hub.dispatcher.join(identity)?;
        let seat = Arc::new(Self {
            hub: hub.clone(),
            id: id.clone(),
            agent,
            skew_said: Mutex::default(),
            _present: hub.lifetime.clients.enter(),
        });
        roster.insert(id, Entry { seat: Arc::downgrade(&seat), keeper: None });
        Ok(seat)
    }

    /// A job counts as work, although no call waits for it.
    async fn until_long_idle(&self) {
        loop {
            tokio::time::sleep(STAY_BETWEEN_CALLS).await;
            if self.agent.activity() != Activity::Active {
                return;
            }
        }
    }

    pub fn stay(&self, stay: AgentLifetime) {
        self.hub.roster.set_stay(&self.id, stay);
    }

    pub async fn call(&self, call: ToolCall, caller: Caller) -> ToolResult {
        let _in_flight = self.hub.lifetime.calls.enter();
        let mut result = self.hub.dispatcher.call(&self.agent, &call.tool, call.arguments, caller).await;
        if let Some(skew) = self.hub.extension_skew()
            && self.skew_said.lock().replace(skew.clone()).as_ref() != Some(&skew)
        {
            result.text += &skew;
        }
        result
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        self.hub.roster.0.lock().retain(|_, entry| entry.seat.strong_count() > 0);
        let (hub, agent) = (self.hub.clone(), self.agent.clone());
        // An agent outlives a hub that ends, and finds its tabs again in the next.
        tokio::spawn(async move { hub.lifetime.bound(hub.dispatcher.leave(&agent)).await });
    }
}
