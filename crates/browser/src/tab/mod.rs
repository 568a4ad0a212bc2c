//! One tab: its DevTools session, and the state that its events keep current. Nothing here checks a call's `Gate`
//! before sending a command; `Page` does that.

mod announcements;
mod attach;
mod commands;
mod console;
pub(crate) mod console_text;
mod dialogs;
mod downloads;
mod emulation;
mod event_queue;
mod events;
mod frame_churn;
mod frames;
mod input;
mod interception;
mod page_tools;
mod presets;
mod rate_limit;
mod recording;
mod requests;
mod scripts;
mod state;
mod tap;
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

pub(crate) use announcements::PickerEvent;
pub(crate) use attach::{DetachCause, UsageGuard};
pub(crate) use commands::COMMAND_TIMEOUT;
pub(crate) use console::MAX_ENTRY_CHARS;
pub use console::{ConsoleEntry, ConsoleLevel};
pub(crate) use dialogs::{NoDialog, check_answer, send_dialog_answer};
pub(crate) use downloads::on_download_began;
pub use downloads::{Download, DownloadOwner, Downloads};
pub(crate) use emulation::check_rendered;
pub use emulation::{ColorScheme, Emulation, Geolocation};
pub use event_queue::TabEvent;
pub use frames::{Document, DocumentId};
pub(crate) use frames::{FALLBACK_WORLD, Frame, Frames, LoadState, World};
pub use input::FileChooser;
pub(crate) use input::{FileChooserState, HeldButton, InterceptedSessions, KeyboardState, MouseState};
pub use presets::{Device, NetworkProfile};
pub use recording::Ownership;
pub(crate) use scripts::{CALL_OBJECT_GROUP, invocation, new_call_id, result_of};
pub use state::LogSnapshot;
pub(crate) use state::TabState;

pub struct Tab {
    id: ChromeTabId,
    pub(crate) connection: Arc<Connection>,
    /// The name of the DOM events that this tab's page scripts send to its trackers. It is random, so that pages cannot
    /// forge them.
    pub(crate) tracker_channel: String,
    state: Mutex<TabState>,
    changed: Notify,
    batch: Mutex<Option<CallBatch>>,
    /// Held while attaching, waking or detaching, so that concurrent calls take turns.
    attach_lock: tokio::sync::Mutex<()>,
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
            attach_lock: tokio::sync::Mutex::default(),
            slots: Mutex::default(),
        })
    }

    pub fn id(&self) -> ChromeTabId {
        self.id
    }

    /// Per-tab state of type `T`, created on first use and dropped with the tab. It lets a feature keep state without a
    /// field here.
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

    /// Waits until `check` returns `Some`. It is called again after each change to the state.
    pub(crate) async fn wait_until<T>(&self, mut check: impl FnMut(&mut TabState) -> Option<T>) -> T {
        self.wait_until_timed(|state, _| check(state)).await
    }

    /// Like `wait_until`, but also checks again at the earliest deadline that `check` passed to its `Deadlines`.
    pub(crate) async fn wait_until_timed<T>(
        &self,
        mut check: impl FnMut(&mut TabState, &mut Deadlines) -> Option<T>,
    ) -> T {
        loop {
            let changed = self.changed.notified();
            let (found, deadlines) = {
                let state = &mut self.state.lock();
                let mut deadlines = Deadlines::at(Instant::now());
                (check(state, &mut deadlines), deadlines)
            };
            match (found, deadlines.earliest()) {
                (Some(found), _) => return found,
                (None, Some(deadline)) => drop(tokio::time::timeout_at(deadline, changed).await),
                (None, None) => changed.await,
            }
        }
    }

    /// Empties our console log, and Chrome's own, which it would otherwise replay on the next attachment.
    pub fn clear_console(&self) {
        self.update(|state| state.console.clear());
        self.send_and_forget(&None, &DiscardConsoleEntries {});
    }

    pub fn set_download_owner(&self, owner: DownloadOwner) {
        self.state().downloads.owner = Some(owner);
    }

    /// Whether an agent, rather than the person, is responsible for what this tab does now, such as opening a tab or
    /// printing.
    pub(crate) fn is_agent_driven(&self) -> bool {
        let state = self.state();
        let is_owned_by_agent = state.downloads.owner.as_ref().is_some_and(|owner| owner.until.is_none());
        state.attachment.detach_cause.is_none()
            && (is_owned_by_agent || state.causes.has_acted_within(USER_ACTIVATION_DURATION, Instant::now()))
    }

    pub fn report(&self, event: TabEvent) {
        self.update(|state| {
            if let TabEvent::TabOpened(opened) = &event {
                state.events.last_popup = Some(opened.clone());
                state.causes.window_opened();
            }
            state.events.push(event);
        });
    }

    /// Lets the tab record what this gate's agent may read, until the debugger detaches.
    pub fn start_recording_for(&self, agent_id: &str, gate: Arc<dyn Gate>, ownership: Ownership) {
        let recording = &mut self.state().recording;
        recording.gates.insert(agent_id.to_owned(), gate);
        if ownership != Ownership::Borrowed {
            recording.ownership = ownership;
        }
    }

    pub fn stop_recording_for(self: &Arc<Self>, agent_id: &str) {
        interception::end_for(self, agent_id);
        emulation::end_for(self, agent_id);
        let mut state = self.state();
        state.recording.gates.shift_remove(agent_id);
        state.events.forget(agent_id);
    }

    /// The passwords that have been entered in this tab, each with the site of its field.
    pub fn entered_passwords(&self) -> Vec<(Url, String)> {
        self.state().recording.passwords.iter().cloned().collect()
    }
}
