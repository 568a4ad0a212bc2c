use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use tabwright_store::ConfigFile;
use tokio::time::Instant;

use crate::{agents::Agent, error::StateError, ids::TabId, scheduler::Scheduler};

/// While one agent is acting in a tab, other agents may read the tab but not act in it.
pub struct TabLocks {
    config: Arc<ConfigFile>,
    scheduler: Scheduler,
    locks: Mutex<HashMap<TabId, Lock>>,
}

#[derive(Clone)]
struct Lock {
    holder: Weak<Agent>,
    last_used: Instant,
}

impl Lock {
    fn is_held_by(&self, agent: &Agent) -> bool {
        std::ptr::eq(self.holder.as_ptr(), agent)
    }
}

impl TabLocks {
    pub(crate) fn new(config: &Arc<ConfigFile>, scheduler: &Scheduler) -> Self {
        Self { config: config.clone(), scheduler: scheduler.clone(), locks: Mutex::default() }
    }

    /// Fails if another agent is working in the tab. A lock stops counting once its holder has moved on to other tabs.
    pub fn check(&self, agent: &Agent, tab: TabId) -> Result<(), StateError> {
        let lock = self.locks.lock().get(&tab).filter(|lock| !lock.is_held_by(agent)).cloned();
        let Some((Some(holder), last_used)) = lock.map(|lock| (lock.holder.upgrade(), lock.last_used)) else {
            return Ok(());
        };
        let is_in_use = holder.current_tab() == Some(tab)
            || last_used.elapsed() < self.config.current_or_closed().limits.active
            || self.scheduler.has_call(holder.number, tab);
        if is_in_use { Err(StateError::TabBusy { tab, holder: holder.name.clone() }) } else { Ok(()) }
    }

    pub(crate) fn acquire(&self, agent: &Arc<Agent>, tab: TabId) {
        self.locks.lock().insert(tab, Lock { holder: Arc::downgrade(agent), last_used: Instant::now() });
    }

    pub(crate) fn renew(&self, agent: &Agent, tab: TabId) {
        if let Some(lock) = self.locks.lock().get_mut(&tab).filter(|lock| lock.is_held_by(agent)) {
            lock.last_used = Instant::now();
        }
    }

    pub(crate) fn release(&self, tab: TabId) {
        self.locks.lock().remove(&tab);
    }

    pub(crate) fn release_all(&self, agent: &Agent) {
        self.locks.lock().retain(|_, lock| !lock.is_held_by(agent));
    }
}

#[cfg(test)]
mod tests {
    use tabwright_protocol::agent::AgentIdentity;
    use tabwright_store::{Database, Home, Limits};

    use super::*;
    use crate::{agents::Agents, profiles::Profiles};

    #[tokio::test(start_paused = true)]
    async fn a_lock_lasts_while_its_holder_uses_the_tab() {
        let folder = tempfile::tempdir().unwrap();
        let home = Home::at(folder.path()).unwrap();
        let database = Arc::new(Database::open(&home).unwrap());
        let _ref_counter = crate::agents::REF_COUNTER_IN_USE.lock().await;
        let agents = Agents::load(&database, &Arc::new(Profiles::load(&database).unwrap())).unwrap();
        let [holder, other] = ["holder", "other"].map(|id| {
            let (tools, door) = Default::default();
            agents.add(AgentIdentity { id: id.into(), name: id.into(), tools, door, ..Default::default() }, 2).unwrap()
        });
        let (scheduler, limits, tab) = (Scheduler::default(), Limits::default(), TabId(1));
        let locks = TabLocks::new(&Arc::new(ConfigFile::new(&home)), &scheduler);
        let is_busy = || matches!(locks.check(&other, tab), Err(StateError::TabBusy { .. }));

        locks.acquire(&holder, tab);
        assert!(is_busy() && locks.check(&holder, tab).is_ok());
        let call = scheduler.submit(holder.number, tab, &limits).unwrap();
        tokio::time::advance(limits.active).await;
        assert!(is_busy(), "a call is still running");
        drop(call);
        locks.renew(&other, tab);
        assert!(!is_busy(), "the holder has moved on, and only it can renew the lock");
        holder.update(|record| record.current = Some(tab));
        assert!(is_busy(), "it is the holder's current tab");
        locks.release_all(&holder);
        assert!(!is_busy());
    }
}
