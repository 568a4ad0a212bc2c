//! Telling the person when `config.toml` was loosened by anything but their own hand in the extension.

use tabwright_store::{ConfigFile, Database, StoreError};
use tokio::sync::broadcast;

use super::record::SETTINGS_FILE;
use crate::{State, keep};

const KEY: &str = "known-settings/1";

/// What was set before the first hub ever ran is the person's setting up, and no news.
pub(super) fn known(database: &Database, config: &ConfigFile) -> Result<String, StoreError> {
    if let Some(known) = database.state(KEY)? {
        return Ok(known);
    }
    let text = config.read().ok().flatten().unwrap_or_default();
    database.put_state(KEY, &text)?;
    Ok(text)
}

impl State {
    /// Each message lists the loosenings of one change to the file.
    pub fn notices(&self) -> broadcast::Receiver<Vec<String>> {
        self.person.notices.subscribe()
    }

    /// Looks for changes to the file. Loosenings are kept until there is a browser to tell.
    pub fn review_settings(&self) {
        self.announce_changes(&mut self.person.known_settings.lock());
        self.end_settled_requests();
    }

    /// Makes a change of the person's own, which they need not be told of.
    pub fn edit_settings<T>(&self, edit: impl FnOnce() -> T) -> T {
        let mut known = self.person.known_settings.lock();
        self.announce_changes(&mut known);
        let outcome = edit();
        self.catch_up(&mut known);
        outcome
    }

    fn announce_changes(&self, known: &mut String) {
        if self.person.notices.receiver_count() == 0 {
            return;
        }
        let changes = self.catch_up(known);
        changes.iter().for_each(|change| self.record_by(SETTINGS_FILE, "settings", "", change.clone()));
        if !changes.is_empty() {
            drop(self.person.notices.send(changes));
        }
    }

    /// Takes the file as known, and says what it has loosened. A file with a mistake opens nothing, and is passed over.
    fn catch_up(&self, known: &mut String) -> Vec<String> {
        let text = self.config.read().ok().map(Option::unwrap_or_default).filter(|text| text != known);
        let Some((Ok(now), text)) = text.map(|text| (self.config.parse(&text), text)) else { return Vec::new() };
        let before = self.config.parse(known).unwrap_or_default();
        keep(&self.database, KEY, &text);
        *known = text;
        now.loosened_since(&before).iter().map(ToString::to_string).collect()
    }
}
