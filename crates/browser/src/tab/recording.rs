//! Decides what of a tab is recorded. The person may use the tab too, and agents must not learn what they do.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use indexmap::IndexMap;
use tokio::time::Instant;
use url::Url;

use super::state::TabState;
use crate::{cdp::page::Frame, gate::Gate, text::origin_of};

/// For this long after input, Chrome counts a navigation as coming from it.
pub(super) const USER_ACTIVATION_DURATION: Duration = Duration::from_secs(5);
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
    Agent,
}

/// Who started the top frame's navigation, as far as is known.
#[derive(Default)]
pub(crate) struct NavigationSource {
    pub is_during_call: bool,
    pub is_requested_by_page: bool,
    pub has_user_gesture: bool,
}

#[derive(Default)]
pub(crate) struct Recording {
    pub ownership: Ownership,
    /// The latest gate of each agent that uses the tab.
    pub gates: IndexMap<String, Arc<dyn Gate>>,
    pub navigation: NavigationSource,
    /// What has stood in its password fields. They are kept for as long as its logs, which may hold them.
    pub passwords: VecDeque<(Url, String)>,
}

impl Recording {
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

impl TabState {
    /// Whether the top document that is about to be replaced by `new` is being left by the person, not by an agent.
    pub(super) fn is_user_navigation(&mut self, new: &Frame) -> bool {
        let signs = std::mem::take(&mut self.recording.navigation);
        let Some(old) = self.frames.top().filter(|_| !signs.is_during_call && !self.attachment.is_in_use()) else {
            return false;
        };
        let stays = match self.recording.ownership {
            Ownership::Given => origin_of(&old.url) == origin_of(&new.url),
            Ownership::Borrowed | Ownership::Agent => old.url.split('#').next() == Some(&new.url),
        };
        let is_long_after_action = !self.causes.has_acted_within(USER_ACTIVATION_DURATION, Instant::now());
        let is_by_person = !signs.is_requested_by_page || (signs.has_user_gesture && is_long_after_action);
        let is_closed = !self.recording.permits(Url::parse(&new.url).ok().as_ref());
        !stays && (is_by_person || (is_closed && is_long_after_action))
    }

    pub(super) fn password_entered(&mut self, site: Option<Url>, value: String) {
        let Some(site) = site.filter(|site| self.recording.permits(Some(site)) && value.len() <= MAX_PASSWORD_BYTES)
        else {
            return;
        };
        let passwords = &mut self.recording.passwords;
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
                self.network.redact_all();
                self.console.discard_all();
            }
        }
    }
}
