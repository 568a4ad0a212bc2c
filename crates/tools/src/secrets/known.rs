//! Values known to be credentials, because they stood in a credential field. They are masked wherever they turn up
//! next: in the page's text, a script's result, a URL or a request's body.

use std::collections::VecDeque;

use parking_lot::Mutex;
use tabwright_policy::{Host, Masker, Site};
use tabwright_state::{Agent, State, TabId};

use crate::access::gate::Trail;

const MAX_PER_AGENT: usize = 64;
const MAX_VALUES: usize = 1024;
const MAX_VALUE_BYTES: usize = 1280;
/// A shorter value, such as a card's three digits, is likely to be a record's id on some other site.
const DISTINCTIVE_BYTES: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// Found in a field. A page can make any number of these, so they are forgotten first.
    Page,
    /// Typed by the agent.
    Agent,
    /// Typed for `{{secret:NAME}}`. These stay masked even where the person has lifted masking.
    Store,
}

struct Known {
    value: String,
    source: Source,
    agent_id: String,
    tab: TabId,
    site: Option<Site>,
}

/// In memory only.
#[derive(Default)]
pub struct Credentials(Mutex<VecDeque<Known>>);

impl Credentials {
    pub fn learn(&self, agent: &Agent, tab: TabId, url: &str, source: Source, value: &str) {
        // A card's number is shown in groups, and sent without them.
        let digits = value.replace([' ', '-'], "");
        let is_grouped_number = digits != value && digits.bytes().all(|byte| byte.is_ascii_digit());
        let spellings = [value.to_owned()].into_iter().chain(is_grouped_number.then_some(digits));
        for value in spellings.filter(|value| (1..=MAX_VALUE_BYTES).contains(&value.len())) {
            self.insert(agent, tab, url, source, value);
        }
    }

    fn insert(&self, agent: &Agent, tab: TabId, url: &str, source: Source, value: String) {
        let new = Known { value, source, agent_id: agent.identity.id.clone(), tab, site: Site::of_url(url) };
        let mut known = self.0.lock();
        let is_same = |old: &Known| {
            (&old.value, &old.agent_id, old.tab, &old.site) == (&new.value, &new.agent_id, tab, &new.site)
        };
        let earlier = known.iter().position(is_same).and_then(|at| known.remove(at));
        let source = earlier.map_or(source, |earlier| earlier.source.max(source));

        let is_own = |old: &Known| old.agent_id == new.agent_id;
        let has_most = known.iter().filter(|old| is_own(old)).count() >= MAX_PER_AGENT;
        if has_most || known.len() >= MAX_VALUES {
            let candidates = known.iter().enumerate().filter(|(_, old)| !has_most || is_own(old));
            let least_needed = candidates.min_by_key(|(at, old)| (old.source, *at)).map(|(at, _)| at);
            least_needed.and_then(|at| known.remove(at));
        }
        known.push_back(Known { source, ..new });
    }

    /// Drops the values that neither an agent nor a tab's logs can hold any more.
    pub fn forget_unneeded(&self, state: &State) {
        let agents = state.agents();
        let is_present = |id: &str| agents.iter().any(|agent| agent.identity.id == id);
        self.0.lock().retain(|known| is_present(&known.agent_id) || state.is_open(known.tab));
    }

    /// Masks the values that this agent has met, and those met in the call's tab.
    pub fn masker(&self, agent: &Agent, trail: &Trail) -> Masker {
        let applies = |known: &&Known| {
            (known.agent_id == agent.identity.id || Some(known.tab) == trail.tab)
                && (known.value.len() >= DISTINCTIVE_BYTES || trail.hosts.is_empty() || known.is_from(trail))
        };
        Masker::knowing(self.0.lock().iter().filter(applies).map(|known| &known.value))
    }

    /// `None` if the person has lifted masking on every site that the reply can hold content of.
    pub fn masker_for_reply(&self, agent: &Agent, trail: &Trail) -> Option<Masker> {
        let is_lifted = !trail.hosts.is_empty()
            && trail.hosts.values().all(|&reveals| reveals)
            && !self.0.lock().iter().any(|known| known.source == Source::Store && known.is_from(trail));
        (!is_lifted).then(|| self.masker(agent, trail))
    }
}

impl Known {
    fn is_from(&self, trail: &Trail) -> bool {
        trail.hosts.keys().map(Host::site).any(|site| Some(site) == self.site)
    }
}
