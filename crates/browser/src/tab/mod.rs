//! One tab's DevTools state, kept current by events.

mod attach;
mod commands;
mod downloads;
mod events;
mod flood;
mod frames;
mod news;
mod outbox;
mod watching;

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::Arc,
};

use parking_lot::{Mutex, MutexGuard};
use tabwright_protocol::extension::tabs::ChromeTabId;
use tokio::{sync::Notify, time::Instant};

pub(crate) use attach::{Attachment, InUse, Loss};
pub(crate) use commands::PATIENCE;
pub use downloads::{Download, DownloadOwner, Downloads};
pub use frames::{Document, DocumentId};
pub(crate) use frames::{Frame, Frames, Loaded, SPARE_WORLD, World};
pub use news::News;
pub use watching::Ownership;

use crate::{console::ConsoleLog, dialog::Dialogs, link::Link, network::NetworkLog, settle::Causes};

pub struct Tab {
    id: ChromeTabId,
    pub(crate) link: Arc<Link>,
    /// The name of the events by which this tab's page scripts reach its trackers. No page can guess it.
    pub(crate) tracker_channel: String,
    live: Mutex<Live>,
    changed: Notify,
    outbox: Mutex<Option<outbox::Outbox>>,
    /// Held while attaching or waking, so that two calls do it once.
    waking: tokio::sync::Mutex<()>,
    slots: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

/// All that events change.
#[derive(Default)]
pub(crate) struct Live {
    pub attachment: Attachment,
    pub frames: Frames,
    pub dialogs: Dialogs,
    pub network: NetworkLog,
    pub console: ConsoleLog,
    pub causes: Causes,
    pub downloads: downloads::TabDownloads,
    pub news: news::Unreported,
    pub flood: flood::Flood,
    pub watching: watching::Watching,
    /// The top document and URL that the last reply for this tab spoke of.
    pub reported: Option<(DocumentId, String)>,
    /// Sessions that hold DevTools handles made for the current call.
    pub handles_in: std::collections::HashSet<crate::cdp::Session>,
}

impl Tab {
    pub(crate) fn new(id: ChromeTabId, link: Arc<Link>) -> Arc<Self> {
        Arc::new(Self {
            id,
            link,
            tracker_channel: crate::settle::new_tracker_channel(),
            live: Mutex::default(),
            changed: Notify::new(),
            outbox: Mutex::default(),
            waking: tokio::sync::Mutex::default(),
            slots: Mutex::default(),
        })
    }

    pub fn id(&self) -> ChromeTabId {
        self.id
    }

    /// A feature's own state for this tab, made on first use and dropped with the tab.
    pub fn state<T: Default + Send + 'static>(&self) -> Arc<Mutex<T>> {
        let mut slots = self.slots.lock();
        let slot = slots.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(Mutex::new(T::default())));
        slot.clone().downcast().expect("slots are keyed by their type")
    }

    /// Never hold this across an `await`.
    pub(crate) fn live(&self) -> MutexGuard<'_, Live> {
        self.live.lock()
    }

    /// Changes the state and wakes whoever waits on it.
    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut Live) -> T) -> T {
        let result = change(&mut self.live.lock());
        self.changed.notify_waiters();
        result
    }

    /// Waits until `look` finds something in the state. It looks again after each event.
    pub(crate) async fn until<T>(&self, mut look: impl FnMut(&mut Live) -> Option<T>) -> T {
        self.until_timed(|live, _| look(live)).await
    }

    /// Like `until`, and also looks again at the first moment that `look` asked the alarm about.
    pub(crate) async fn until_timed<T>(&self, mut look: impl FnMut(&mut Live, &mut Alarm) -> Option<T>) -> T {
        loop {
            let changed = self.changed.notified();
            let mut alarm = Alarm::default();
            let found = look(&mut self.live.lock(), &mut alarm);
            match (found, alarm.0) {
                (Some(found), _) => return found,
                (None, Some(moment)) => drop(tokio::time::timeout_at(moment, changed).await),
                (None, None) => changed.await,
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Alarm(Option<Instant>);

impl Alarm {
    /// Whether the moment is still to come. If so, the alarm rings then at the latest.
    pub fn before(&mut self, moment: Instant) -> bool {
        let to_come = moment > Instant::now();
        if to_come {
            self.0 = Some(self.0.map_or(moment, |set| set.min(moment)));
        }
        to_come
    }
}
