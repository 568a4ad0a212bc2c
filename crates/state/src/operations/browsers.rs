//! Keeps the state in step with one browser for as long as it is connected.

use std::sync::Arc;

use tabwright_browser::Browser;
use tabwright_protocol::extension::{BrowserIdentity, ExtensionEvent};
use tokio::sync::broadcast::{Receiver, error::RecvError};

use super::tabs;
use crate::{profiles::Profile, state::State};

/// Registers the browser's profile, which stays connected until `browser.disconnect()` is called.
pub fn connect(state: &Arc<State>, identity: BrowserIdentity, browser: Arc<Browser>) -> Arc<Profile> {
    let events = browser.events();
    let profile = state.profiles.connect(identity, browser);
    state.tab_closures.send_replace(());
    tokio::spawn(run(state.clone(), profile.clone(), events));
    profile
}

async fn run(state: Arc<State>, profile: Arc<Profile>, events: Receiver<ExtensionEvent>) {
    let work = async { tokio::join!(track_tabs(&state, &profile, events), state.groups.reconcile(&profile)) };
    tokio::select! { biased; () = profile.browser.disconnected() => {} _ = work => {} }
    state.profiles.mark_disconnected(&profile);
}

async fn track_tabs(state: &State, profile: &Arc<Profile>, mut events: Receiver<ExtensionEvent>) {
    // Tabs may have closed while the profile was disconnected.
    if state.profiles.has_ids(profile) {
        drop(tabs::sync(state, profile).await);
    }
    loop {
        match events.recv().await {
            Ok(ExtensionEvent::TabRemoved { tab_id }) => {
                state.profiles.remove_tab(profile, tab_id).into_iter().for_each(|tab| state.on_tab_closed(tab));
            }
            Ok(ExtensionEvent::TabReplaced { old_id, new_id }) => state.profiles.replace_tab(profile, old_id, new_id),
            Ok(_) => {}
            Err(RecvError::Lagged(_)) => drop(tabs::sync(state, profile).await),
            Err(RecvError::Closed) => return,
        }
    }
}
