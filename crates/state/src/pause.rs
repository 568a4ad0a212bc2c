use tabwright_protocol::extension::person::{Pause, PauseCause};
use tokio::sync::watch;

use crate::{State, keep};

pub(super) const KEY: &str = "pause/1";

impl State {
    pub fn pause_cause(&self) -> Option<PauseCause> {
        self.person.pause.borrow().cause
    }

    pub fn watch_pause(&self) -> watch::Receiver<Pause> {
        self.person.pause.subscribe()
    }

    /// Takes a profile's word on the switch, unless a later one is known.
    pub fn set_pause(&self, told: Pause) {
        let is_news = self.person.pause.send_if_modified(|pause| {
            let is_later = told.changed_at > pause.changed_at;
            if is_later {
                *pause = told;
            }
            is_later
        });
        if is_news {
            keep(&self.database, KEY, &told);
            let what = match told.cause {
                Some(PauseCause::Switch) => "paused agents",
                Some(PauseCause::DebuggerBar) => "paused agents by cancelling the debugging bar",
                None => "resumed agents",
            };
            self.record_person("pause", "", what.into());
        }
    }
}
