use std::sync::Arc;

use tabwright_browser::{Browser, Tab};
use tabwright_protocol::extension::tabs::TabInfo;

use super::registry::{ChromeId, Registry};
use crate::ids::{GroupId, TabId, WindowId};

/// One connection to a browser profile. Reconnecting creates a new one.
pub struct Profile {
    pub name: String,
    pub browser: Arc<Browser>,
    /// Identifies the profile across connections and browser restarts.
    pub(crate) key: String,
    /// Identifies this run of the browser. Chrome's ids are valid only within one run.
    pub(super) run: String,
    /// Held while groups that no agent owns are dissolved.
    pub(crate) group_cleanup_lock: tokio::sync::Mutex<()>,
}

/// An open tab, with its public ids and the connection that reaches it.
#[derive(Clone)]
pub struct TabHandle {
    pub id: TabId,
    pub window: WindowId,
    pub group: Option<GroupId>,
    pub profile: Arc<Profile>,
    pub browser: Arc<Browser>,
    /// A snapshot from when the handle was created.
    pub info: TabInfo,
}

impl TabHandle {
    pub(super) fn new(registry: &mut Registry, profile: &Arc<Profile>, info: TabInfo) -> Self {
        let mut public_id = |chrome| registry.public_id(&profile.key, &profile.run, chrome);
        Self {
            id: TabId(public_id(ChromeId::Tab(info.id))),
            window: WindowId(public_id(ChromeId::Window(info.window_id))),
            group: info.group_id.map(|group| GroupId(public_id(ChromeId::Group(group)))),
            profile: profile.clone(),
            browser: profile.browser.clone(),
            info,
        }
    }

    pub fn tab(&self) -> Arc<Tab> {
        self.browser.tab(self.info.id)
    }
}
