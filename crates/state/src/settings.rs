//! Notifies the person when `config.toml` comes to allow more, unless they made the change in the extension.

use std::sync::Arc;

use parking_lot::Mutex;
use tabwright_store::{ConfigFile, Database, StoreError};
use tokio::sync::broadcast;

use crate::{audit::AuditLog, names::SETTINGS_FILE, storage::persist};

const KEY: &str = "known-settings/1";
const MAX_QUEUED_NOTIFICATIONS: usize = 16;

pub struct Settings {
    database: Arc<Database>,
    config: Arc<ConfigFile>,
    audit: Arc<AuditLog>,
    /// The last text of `config.toml` that the person knows about. Changes are measured against it.
    baseline: Mutex<String>,
    notifications: broadcast::Sender<Vec<String>>,
}

impl Settings {
    pub(crate) fn load(
        database: &Arc<Database>,
        config: &Arc<ConfigFile>,
        audit: &Arc<AuditLog>,
    ) -> Result<Self, StoreError> {
        let baseline = match database.state(KEY)? {
            Some(baseline) => baseline,
            // Whatever was configured before the first hub ever ran counts as the person's own setup.
            None => {
                let text = config.read().ok().flatten().unwrap_or_default();
                database.put_state(KEY, &text)?;
                text
            }
        };
        Ok(Self {
            database: database.clone(),
            config: config.clone(),
            audit: audit.clone(),
            baseline: baseline.into(),
            notifications: broadcast::Sender::new(MAX_QUEUED_NOTIFICATIONS),
        })
    }

    /// Each message lists what one change to the file has newly allowed.
    pub fn subscribe(&self) -> broadcast::Receiver<Vec<String>> {
        self.notifications.subscribe()
    }

    pub(crate) fn review(&self) {
        self.notify_of_changes(&mut self.baseline.lock());
    }

    /// Applies a change that the person made themselves, and that therefore needs no notification.
    pub fn edit<T>(&self, edit: impl FnOnce() -> T) -> T {
        let mut baseline = self.baseline.lock();
        self.notify_of_changes(&mut baseline);
        let result = edit();
        self.advance_baseline(&mut baseline);
        result
    }

    fn notify_of_changes(&self, baseline: &mut String) {
        // With no browser to notify, the baseline stays as it is, so that the changes are reported once one connects.
        if self.notifications.receiver_count() == 0 {
            return;
        }
        let changes = self.advance_baseline(baseline);
        changes.iter().for_each(|change| self.audit.record_by(SETTINGS_FILE, "settings", "", change.clone()));
        if !changes.is_empty() {
            drop(self.notifications.send(changes));
        }
    }

    /// Makes the file's current text the baseline, and returns what it newly allows. An invalid file allows nothing,
    /// so it is skipped.
    fn advance_baseline(&self, baseline: &mut String) -> Vec<String> {
        let text = self.config.read().ok().map(Option::unwrap_or_default).filter(|text| text != baseline);
        let Some((Ok(now), text)) = text.map(|text| (self.config.parse(&text), text)) else { return Vec::new() };
        let before = self.config.parse(baseline).unwrap_or_default();
        persist(&self.database, KEY, &text);
        *baseline = text;
        now.loosened_since(&before).iter().map(ToString::to_string).collect()
    }
}
