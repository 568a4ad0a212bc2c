//! When a tab is watched, and what of it is recorded. The person may use it too, and that is not the agents' business.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use indexmap::IndexMap;
use url::Url;

use super::{Live, Tab};
use crate::{Gate, cdp::page::Frame, text::origin_of};

/// For this long after input, Chrome counts a navigation as coming from it.
pub(crate) const ACTIVATION_LASTS: Duration = Duration::from_secs(5);
const MAX_PASSWORDS: usize = 48;
const MAX_PASSWORD_BYTES: usize = 1280;
/// The first few characters of a password that is being typed give little away, and would be masked all over a page.
const MIN_KEPT_PREFIX: usize = 6;

/// Whose tab it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ownership {
    /// The person's, which an agent has picked.
    #[default]
    Borrowed,
    /// The person's, which they gave to an agent.
    Given,
    Agents,
}

/// Who started the top frame's navigation, as far as is known.
#[derive(Default)]
pub(crate) struct NavigationSigns {
    pub is_during_call: bool,
    pub is_requested_by_page: bool,
    pub has_user_gesture: bool,
}

#[derive(Default)]
pub(crate) struct Watching {
    pub ownership: Ownership,
    /// The latest gate of each agent that uses the tab.
    gates: IndexMap<String, Arc<dyn Gate>>,
    pub navigation: NavigationSigns,
    /// What has stood in its password fields. They are kept for as long as its logs, which may hold them.
    passwords: VecDeque<(Url, String)>,
}

impl Watching {
    /// Whether some agent in the tab may read that site at this moment.
    pub fn permits(&self, site: Option<&Url>) -> bool {
        site.is_some_and(|site| self.gates.values().any(|gate| gate.permits(site)))
    }

    /// Whether a request to `url` by a document of `site` may be recorded.
    pub fn permits_request(&self, site: Option<&Url>, url: &str) -> bool {
        site.is_some_and(|site| self.gates.values().any(|gate| gate.permits(site) && !gate.denies(url)))
    }

    /// A tab that was given is the person's again.
    pub fn end(&mut self) {
        self.gates.clear();
        if self.ownership == Ownership::Given {
            self.ownership = Ownership::Borrowed;
        }
    }
}

impl Live {
    /// Whether the top document that is about to be replaced by `new` is being left by the person, not by an agent.
    pub(super) fn is_taken_elsewhere(&mut self, new: &Frame) -> bool {
        let signs = std::mem::take(&mut self.watching.navigation);
        let Some(old) = self.frames.top().filter(|_| !signs.is_during_call && !self.attachment.is_in_use()) else {
            return false;
        };
        let stays = match self.watching.ownership {
            Ownership::Given => origin_of(&old.url) == origin_of(&new.url),
            Ownership::Borrowed | Ownership::Agents => old.url.split('#').next() == Some(&new.url),
        };
        let is_long_after_action = !self.causes.has_acted_within(ACTIVATION_LASTS);
        let is_by_person = !signs.is_requested_by_page || (signs.has_user_gesture && is_long_after_action);
        let is_closed = !self.watching.permits(Url::parse(&new.url).ok().as_ref());
        !stays && (is_by_person || (is_closed && is_long_after_action))
    }

    pub(crate) fn password_entered(&mut self, site: Option<Url>, value: String) {
        let Some(site) = site.filter(|site| self.watching.permits(Some(site)) && value.len() <= MAX_PASSWORD_BYTES)
        else {
            return;
        };
        let passwords = &mut self.watching.passwords;
        passwords.retain(|(_, old)| *old != value && !(value.starts_with(old.as_str()) && old.len() < MIN_KEPT_PREFIX));
        passwords.push_back((site, value));
        if passwords.len() <= MAX_PASSWORDS {
            return;
        }
        let is_prefix =
            |old: &String| passwords.iter().any(|(_, other)| other != old && other.starts_with(old.as_str()));
        match passwords.iter().position(|(_, old)| is_prefix(old)) {
            Some(prefix) => drop(passwords.remove(prefix)),
            // A password that is forgotten can no longer be masked, so whatever may hold it goes too.
            None => {
                passwords.pop_front();
                self.network.drop_all();
                self.console.drop_all();
            }
        }
    }
}

impl Tab {
    /// Lets the tab record what this gate's agent may read, from now until the debugger leaves.
    pub fn watch_for(&self, agent_id: &str, gate: Arc<dyn Gate>, ownership: Ownership) {
        let watching = &mut self.live().watching;
        watching.gates.insert(agent_id.to_owned(), gate);
        if ownership != Ownership::Borrowed {
            watching.ownership = ownership;
        }
    }

    pub fn stop_watching_for(&self, agent_id: &str) {
        let mut live = self.live();
        live.watching.gates.shift_remove(agent_id);
        live.news.forget(agent_id);
    }

    /// Each with the site in whose field it stood.
    pub fn entered_passwords(&self) -> Vec<(Url, String)> {
        self.live().watching.passwords.iter().cloned().collect()
    }
}
