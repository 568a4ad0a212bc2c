//! One tab: its DevTools session, and the state that its events keep current. Nothing here checks a call's `Gate`
//! before sending a command; `Page` does that.

mod attach;
mod commands;
mod console;
mod dialogs;
mod downloads;
mod emulation;
mod event_queue;
mod events;
mod frames;
mod input;
mod rate_limit;
mod recording;
mod requests;
mod scripts;
mod state;
mod tracker;

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::Arc,
};

use commands::CallBatch;
use parking_lot::{Mutex, MutexGuard};
use recording::USER_ACTIVATION_DURATION;
use tabwright_protocol::extension::tabs::ChromeTabId;
use tokio::{sync::Notify, time::Instant};
use tracker::new_tracker_channel;
use url::Url;

use crate::{cdp::runtime::DiscardConsoleEntries, connection::Connection, gate::Gate, time::Deadlines};

pub(crate) use attach::{DetachCause, UsageGuard};
pub(crate) use commands::COMMAND_TIMEOUT;
pub use console::{ConsoleEntry, ConsoleLevel};
pub(crate) use dialogs::{NoDialog, check_answer, send_dialog_answer};
pub(crate) use downloads::on_download_began;
pub use downloads::{Download, DownloadOwner, Downloads};
pub(crate) use emulation::check_rendered;
pub use emulation::{ColorScheme, Emulation};
pub use event_queue::TabEvent;
pub use frames::{Document, DocumentId};
pub(crate) use frames::{FALLBACK_WORLD, Frame, Frames, LoadState, World};
pub use input::FileChooser;
pub(crate) use input::{FileChooserState, HeldButton, InterceptedSessions, KeyboardState, MouseState};
pub use recording::Ownership;
pub(crate) use scripts::{CALL_OBJECT_GROUP, invocation, new_call_id, result_of};
pub use state::LogSnapshot;
pub(crate) use state::TabState;

pub struct Tab {
    id: ChromeTabId,
    pub(crate) connection: Arc<Connection>,
    /// The name of the events by which this tab's page scripts reach its trackers. No page can guess it.
    pub(crate) tracker_channel: String,
    state: Mutex<TabState>,
    changed: Notify,
    batch: Mutex<Option<CallBatch>>,
    /// Held while attaching or waking, so that two calls do it once.
    waking: tokio::sync::Mutex<()>,
    slots: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Tab {
    pub(crate) fn new(id: ChromeTabId, connection: Arc<Connection>) -> Arc<Self> {
        Arc::new(Self {
            id,
            connection,
            tracker_channel: new_tracker_channel(),
            state: Mutex::default(),
            changed: Notify::new(),
            batch: Mutex::default(),
            waking: tokio::sync::Mutex::default(),
            slots: Mutex::default(),
        })
    }

    pub fn id(&self) -> ChromeTabId {
        self.id
    }

    /// A feature's own state for this tab, made on first use and dropped with the tab.
    pub fn slot<T: Default + Send + 'static>(&self) -> Arc<Mutex<T>> {
        let mut slots = self.slots.lock();
        let slot = slots.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(Mutex::new(T::default())));
        slot.clone().downcast().expect("slots are keyed by their type")
    }

    /// Never hold this across an `await`.
    pub(crate) fn state(&self) -> MutexGuard<'_, TabState> {
        self.state.lock()
    }

    /// Changes the state and wakes whoever waits on it.
    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut TabState) -> T) -> T {
        let result = change(&mut self.state.lock());
        self.changed.notify_waiters();
        result
    }

    /// Waits until `look` finds something in the state. It looks again after each event.
    pub(crate) async fn wait_until<T>(&self, mut look: impl FnMut(&mut TabState) -> Option<T>) -> T {
        self.wait_until_timed(|state, _| look(state)).await
    }

    /// Like `wait_until`, and also looks again at the first moment that `look` asked the alarm about.
    pub(crate) async fn wait_until_timed<T>(
        &self,
        mut look: impl FnMut(&mut TabState, &mut Deadlines) -> Option<T>,
    ) -> T {
        loop {
            let changed = self.changed.notified();
            let (found, deadlines) = {
                let state = &mut self.state.lock();
                let mut deadlines = Deadlines::at(Instant::now());
                (look(state, &mut deadlines), deadlines)
            };
            match (found, deadlines.earliest()) {
                (Some(found), _) => return found,
                (None, Some(moment)) => drop(tokio::time::timeout_at(moment, changed).await),
                (None, None) => changed.await,
            }
        }
    }

    /// Empties our console log, and Chrome's own, which it would otherwise replay on the next attachment.
    pub fn clear_console(&self) {
        self.update(|state| state.console.clear());
        self.send_and_forget(&None, &DiscardConsoleEntries {});
    }

    pub fn emulation(&self) -> Emulation {
        *self.slot::<Emulation>().lock()
    }

    pub(crate) fn set_emulation(&self, new: Emulation) {
        *self.slot::<Emulation>().lock() = new;
        emulation::apply(self);
    }

    pub fn set_download_owner(&self, owner: DownloadOwner) {
        self.state().downloads.owner = Some(owner);
    }

    /// Whether a tab that this one opens now comes of an agent's work, and not of the person's.
    pub(crate) fn is_agent_driven(&self) -> bool {
        let state = self.state();
        let is_agents_own = state.downloads.owner.as_ref().is_some_and(|owner| owner.until.is_none());
        state.attachment.detach_cause.is_none()
            && (is_agents_own || state.causes.has_acted_within(USER_ACTIVATION_DURATION, Instant::now()))
    }

    pub fn report(&self, news: TabEvent) {
        self.update(|state| {
            if let TabEvent::TabOpened(opened) = &news {
                state.events.last_popup = Some(opened.clone());
                state.causes.window_opened();
            }
            state.events.push(news);
        });
    }

    /// Lets the tab record what this gate's agent may read, from now until the debugger leaves.
    pub fn start_recording_for(&self, agent_id: &str, gate: Arc<dyn Gate>, ownership: Ownership) {
        let recording = &mut self.state().recording;
        recording.gates.insert(agent_id.to_owned(), gate);
        if ownership != Ownership::Borrowed {
            recording.ownership = ownership;
        }
    }

    pub fn stop_recording_for(&self, agent_id: &str) {
        let mut state = self.state();
        state.recording.gates.shift_remove(agent_id);
        state.events.forget(agent_id);
    }

    /// Each with the site in whose field it stood.
    pub fn entered_passwords(&self) -> Vec<(Url, String)> {
        self.state().recording.passwords.iter().cloned().collect()
    }
}
