//! The switch with which the person pauses all agents, in every profile at once.

use std::sync::Arc;

use tabwright_protocol::extension::person::{Pause, PauseCause};
use tabwright_store::{Database, StoreError};
use tokio::sync::watch;

use crate::{audit::AuditLog, storage::persist};

const KEY: &str = "pause/1";

pub struct PauseSwitch {
    database: Arc<Database>,
    audit: Arc<AuditLog>,
    current: watch::Sender<Pause>,
}

impl PauseSwitch {
    pub(crate) fn load(database: &Arc<Database>, audit: &Arc<AuditLog>) -> Result<Self, StoreError> {
        let current = watch::Sender::new(database.state(KEY)?.unwrap_or_default());
        Ok(Self { database: database.clone(), audit: audit.clone(), current })
    }

    pub fn get(&self) -> Pause {
        *self.current.borrow()
    }

    /// `None` while agents may work.
    pub fn cause(&self) -> Option<PauseCause> {
        self.get().cause
    }

    pub fn subscribe(&self) -> watch::Receiver<Pause> {
        self.current.subscribe()
    }

    /// Each profile's extension keeps its own copy of the switch and reports it here. The most recent change wins.
    pub fn set(&self, reported: Pause) {
        let changed = self.current.send_if_modified(|current| {
            let is_newer = reported.changed_at > current.changed_at;
            if is_newer {
                *current = reported;
            }
            is_newer
        });
        if changed {
            persist(&self.database, KEY, &reported);
            let detail = match reported.cause {
                Some(PauseCause::Switch) => "paused agents",
                Some(PauseCause::DebuggerBar) => "paused agents by cancelling the debugging bar",
                None => "resumed agents",
            };
            self.audit.record_person_action("pause", "", detail.into());
        }
    }
}
