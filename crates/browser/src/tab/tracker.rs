//! Installs the tracker, the script in each page's main world that knows which task an action caused, and handles
//! its messages.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use super::{Tab, event_queue::TabEvent};
use crate::cdp::{
    Session,
    page::AddScriptToEvaluateOnNewDocument,
    runtime::{AddBinding, BindingCalled, Evaluate},
};

const TRACKER: &str = include_str!("../../../../web/main-world/dist/tracker.js");
const PRINT: &str = include_str!("../../../../web/main-world/dist/print.js");

/// A message that a tracker sends to the hub through its DevTools binding.
#[derive(serde::Deserialize)]
struct TrackerMessage {
    channel: String,
    notice: Notice,
    value: String,
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Notice {
    Print,
    Password,
}

pub(super) fn new_tracker_channel() -> String {
    [(); 2].map(|()| format!("{:016x}", RandomState::new().hash_one(()))).concat()
}

impl Tab {
    /// The name of the events by which editors are read; see `web/editor-channel.ts`.
    pub(crate) fn editor_channel(&self) -> &str {
        &self.tracker_channel[8..16]
    }
}

/// Installs the tracker in the session's current and future documents.
pub(super) fn install(tab: &Tab, session: &Session) {
    let source = format!("{TRACKER}({:?})", tab.tracker_channel);
    // A page may see the binding's name, so it contains only the start of the secret channel name.
    tab.send_and_forget(session, &AddBinding { name: format!("tabwright{}", &tab.tracker_channel[..8]) });
    tab.send_and_forget(session, &AddScriptToEvaluateOnNewDocument { source, run_immediately: true });
}

pub(super) fn on_binding_called(tab: &Arc<Tab>, session: &Session, call: &BindingCalled) {
    let Ok(TrackerMessage { channel, notice, value }) = serde_json::from_str(&call.payload) else { return };
    match notice {
        _ if channel != tab.tracker_channel => {}
        Notice::Print => on_print_blocked(tab, session, call),
        Notice::Password => {
            let state = &mut *tab.state();
            state.password_entered(state.frames.site_of_context(session, Some(call.execution_context_id)), value);
        }
    }
}

fn on_print_blocked(tab: &Arc<Tab>, session: &Session, call: &BindingCalled) {
    if tab.is_agent_driven() {
        let line = "the page asked to print; Chrome's print dialog was kept closed, and nothing was printed";
        return tab.report(TabEvent::Line(line.to_owned()));
    }
    // The person opened a page that prints as it loads, so let it print after all.
    let context = tab.state().frames.unique_context_id(session, call.execution_context_id);
    if let Some(unique_context_id) = context {
        tab.send_and_forget(
            session,
            &Evaluate { expression: PRINT.to_owned(), unique_context_id, ..Default::default() },
        );
    }
}
