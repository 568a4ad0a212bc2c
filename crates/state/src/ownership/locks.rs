//! A tab that one agent is acting in is closed to the actions of others.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::time::Instant;

use crate::{Agent, State, StateError, TabId};

#[derive(Default)]
pub(crate) struct Holds(Mutex<HashMap<TabId, Hold>>);

struct Hold {
    holder: Weak<Agent>,
    last_use: Instant,
}

impl Hold {
    fn is_by(&self, agent: &Agent) -> bool {
        std::ptr::eq(self.holder.as_ptr(), agent)
    }
}

impl Holds {
    pub fn take(&self, agent: &Arc<Agent>, tab: TabId) {
        self.0.lock().insert(tab, Hold { holder: Arc::downgrade(agent), last_use: Instant::now() });
    }

    pub fn renew(&self, agent: &Agent, tab: TabId) {
        if let Some(hold) = self.0.lock().get_mut(&tab).filter(|hold| hold.is_by(agent)) {
            hold.last_use = Instant::now();
        }
    }

    pub fn release(&self, tab: TabId) {
        self.0.lock().remove(&tab);
    }

    pub fn release_all(&self, agent: &Agent) {
        self.0.lock().retain(|_, hold| !hold.is_by(agent));
    }

    fn other_than(&self, agent: &Agent, tab: TabId) -> Option<(Arc<Agent>, Duration)> {
        let holds = self.0.lock();
        let hold = holds.get(&tab).filter(|hold| !hold.is_by(agent))?;
        Some((hold.holder.upgrade()?, hold.last_use.elapsed()))
    }
}

impl State {
    /// Fails if another agent is working in the tab. One that has moved on to other tabs is not.
    pub fn check_hold(&self, agent: &Agent, tab: TabId) -> Result<(), StateError> {
        let Some((holder, unused_for)) = self.holds.other_than(agent, tab) else { return Ok(()) };
        let is_working = holder.current_tab() == Some(tab)
            || unused_for < self.config.current_or_closed().limits.active
            || self.schedule.lock().has_call(holder.number, tab);
        if is_working { Err(StateError::TabBusy { tab, holder: holder.name.clone() }) } else { Ok(()) }
    }
}
