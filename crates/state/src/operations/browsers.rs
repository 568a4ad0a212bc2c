//! Following one browser's connection from its start to its end.

use std::sync::Arc;

use tabwright_browser::Browser;
use tabwright_protocol::extension::{BrowserIdentity, ExtensionEvent, tabs::ChromeTabId};
use tokio::sync::{
    broadcast::{Receiver, error::RecvError},
    watch,
};

use crate::{Profile, State, TabId, directory::ChromeId};

impl State {
    /// The profile stays connected until `browser.disconnect()`.
    pub fn browser_connected(self: &Arc<Self>, identity: BrowserIdentity, browser: Arc<Browser>) -> Arc<Profile> {
        let events = browser.events();
        let profile = self.profiles.connect(identity, browser);
        self.tab_closures.send_replace(());
        let (state, followed) = (self.clone(), profile.clone());
        tokio::spawn(async move {
            let serving = async { tokio::join!(state.follow(&followed, events), state.tend_groups(&followed)) };
            tokio::select! { biased; () = followed.browser.disconnected() => {} _ = serving => {} }
            state.profiles.lose(&followed);
        });
        profile
    }

    async fn follow(&self, profile: &Arc<Profile>, mut events: Receiver<ExtensionEvent>) {
        // A survey forgets the tabs whose closing was missed.
        let catch_up = async || drop(self.survey(profile).await);
        if self
            .profiles
            .with_directory(|all| all.ids_mut(&profile.key, &profile.run).is_some_and(|ids| !ids.is_empty()))
        {
            catch_up().await;
        }
        loop {
            match events.recv().await {
                Ok(ExtensionEvent::TabRemoved { tab_id }) => {
                    self.unlist(profile, tab_id).into_iter().for_each(|tab| self.tab_closed(tab));
                }
                Ok(ExtensionEvent::TabReplaced { old_id, new_id }) => self.relist(profile, old_id, new_id),
                Ok(_) => {}
                Err(RecvError::Lagged(_)) => catch_up().await,
                Err(RecvError::Closed) => return,
            }
        }
    }

    pub(crate) fn unlist(&self, profile: &Profile, tab: ChromeTabId) -> Option<TabId> {
        self.profiles.with_directory(|directory| {
            directory.ids_mut(&profile.key, &profile.run)?.swap_remove(&ChromeId::Tab(tab)).map(TabId)
        })
    }

    /// Chrome gives a tab a new id when it discards it. Ours stays.
    fn relist(&self, profile: &Profile, old: ChromeTabId, new: ChromeTabId) {
        if let Some(tab) = self.unlist(profile, old) {
            self.profiles.rewrite(|all| all.ids_mut(&profile.key, &profile.run)?.insert(ChromeId::Tab(new), tab.0));
        }
    }

    /// Fires when a tab has closed, or a browser has come back without its tabs.
    pub fn tab_closures(&self) -> watch::Receiver<()> {
        self.tab_closures.subscribe()
    }

    pub(crate) fn tab_closed(&self, tab: TabId) {
        self.schedule.lock().close(tab);
        self.holds.release(tab);
        self.set_taken(tab, false);
        for agent in self.agents() {
            agent.forget_tab(tab);
        }
        self.tab_closures.send_replace(());
    }
}
