//! Decides what is recorded in a tab. The person may use the tab too, and agents must not learn what the person does.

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
/// While a password is typed, its prefixes are kept only from this length. Shorter ones reveal little, and masking them
/// would hide unrelated text.
const MIN_KEPT_PREFIX: usize = 6;

/// Whose tab it is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Ownership {
    /// The person's tab, which an agent chose to use.
    #[default]
    Borrowed,
    /// The person's tab, which the person gave to an agent.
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
    /// The values that its password fields have held. They are kept for masking as long as the logs, which may contain
    /// them.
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

    /// Stops recording for all agents. A tab that the person gave to an agent goes back to the person.
    pub fn end(&mut self) {
        self.gates.clear();
        if self.ownership == Ownership::Given {
            self.ownership = Ownership::Borrowed;
        }
    }
}

impl TabState {
    /// Whether the person, rather than an agent, is navigating the top frame to `new`.
    pub(super) fn is_user_navigation(&mut self, new: &Frame) -> bool {
        let source = std::mem::take(&mut self.recording.navigation);
        let Some(old) = self.frames.top().filter(|_| !source.is_during_call && !self.attachment.is_in_use()) else {
            return false;
        };
        let is_same_place = match self.recording.ownership {
            Ownership::Given => origin_of(&old.url) == origin_of(&new.url),
            Ownership::Borrowed | Ownership::Agent => old.url.split('#').next() == Some(&new.url),
        };
        let is_long_after_action = !self.causes.has_acted_within(USER_ACTIVATION_DURATION, Instant::now());
        let is_by_person = !source.is_requested_by_page || (source.has_user_gesture && is_long_after_action);
        let is_not_granted = !self.recording.permits(Url::parse(&new.url).ok().as_ref());
        !is_same_place && (is_by_person || (is_not_granted && is_long_after_action))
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
            // A forgotten password can no longer be masked, so the logs that may contain it are erased too.
            None => {
                passwords.pop_front();
                self.network.redact_all();
                self.console.discard_all();
            }
        }
    }
}
