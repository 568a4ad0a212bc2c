//! Lets one observer see a tab's DevTools events before the tab's state does.

use std::sync::Arc;

use tabwright_protocol::extension::debugger::DevToolsEvent;

use super::Tab;

/// Returns true to keep the event from the tab's own handlers.
pub(crate) type Tap = Arc<dyn Fn(&Tab, &DevToolsEvent) -> bool + Send + Sync>;

impl Tab {
    pub(crate) fn set_tap(&self, tap: Option<Tap>) {
        *self.slot::<Option<Tap>>().lock() = tap;
    }

    pub(super) fn is_taken_by_tap(&self, event: &DevToolsEvent) -> bool {
        let tap = self.slot::<Option<Tap>>().lock().clone();
        tap.is_some_and(|tap| tap(self, event))
    }
}
