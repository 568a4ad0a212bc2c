//! Values that are known to be credentials because they were in a password, card or code field. They are masked
//! wherever they appear afterwards: in page text, a script's result, a URL or a request's body.

use std::collections::VecDeque;

use parking_lot::Mutex;
use tabwright_policy::{Host, Masker, Site};
use tabwright_state::TabId;

use crate::access::AuditInfo;

const MAX_PER_AGENT: usize = 64;
const MAX_VALUES: usize = 1024;
const MAX_VALUE_BYTES: usize = 1280;
/// A shorter value, such as a card's three digits, is masked only on its own site. Elsewhere it is likely to be an id.
const DISTINCTIVE_BYTES: usize = 8;

/// Where a value came from. When there are too many values, those of an earlier variant are forgotten first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// Found in a field. A page can make any number of these.
    Page,
    /// Typed by the agent.
    Agent,
    /// Typed for `{{secret:NAME}}`. These stay masked even where the person has turned masking off.
    Store,
}

struct Credential {
    value: String,
    source: Source,
    agent_id: String,
    tab: TabId,
    site: Option<Site>,
}

impl Credential {
    fn is_from_site_in(&self, call: &AuditInfo) -> bool {
        call.hosts.keys().map(Host::site).any(|site| Some(site) == self.site)
    }
}

/// These are never written to disk.
#[derive(Default)]
pub struct KnownCredentials(Mutex<VecDeque<Credential>>);

impl KnownCredentials {
    pub(super) fn learn(&self, agent_id: &str, tab: TabId, url: &str, source: Source, value: &str) {
        // A page shows a card number in groups, but sends it as one run of digits.
        let digits = value.replace([' ', '-'], "");
        let is_grouped_number = digits != value && digits.bytes().all(|byte| byte.is_ascii_digit());
        let spellings = [value.to_owned()].into_iter().chain(is_grouped_number.then_some(digits));
        for value in spellings.filter(|value| (1..=MAX_VALUE_BYTES).contains(&value.len())) {
            self.insert(Credential { value, source, agent_id: agent_id.to_owned(), tab, site: Site::of_url(url) });
        }
    }

    fn insert(&self, new: Credential) {
        let mut known = self.0.lock();
        let is_same = |old: &Credential| {
            (&old.value, &old.agent_id, old.tab, &old.site) == (&new.value, &new.agent_id, new.tab, &new.site)
        };
        let earlier = known.iter().position(is_same).and_then(|at| known.remove(at));
        let source = earlier.map_or(new.source, |earlier| earlier.source.max(new.source));

        let is_own = |old: &Credential| old.agent_id == new.agent_id;
        let agent_is_full = known.iter().filter(|old| is_own(old)).count() >= MAX_PER_AGENT;
        if agent_is_full || known.len() >= MAX_VALUES {
            let candidates = known.iter().enumerate().filter(|(_, old)| !agent_is_full || is_own(old));
            let least_needed = candidates.min_by_key(|(at, old)| (old.source, *at)).map(|(at, _)| at);
            least_needed.and_then(|at| known.remove(at));
        }
        known.push_back(Credential { source, ..new });
    }

    /// Keeps a value only while `is_needed` holds for the agent that met it and the tab that it was in.
    pub fn retain(&self, is_needed: impl Fn(&str, TabId) -> bool) {
        self.0.lock().retain(|known| is_needed(&known.agent_id, known.tab));
    }

    /// Masks the values that this agent has met anywhere, and those that any agent has met in the call's tab.
    pub(super) fn masker(&self, agent_id: &str, call: &AuditInfo) -> Masker {
        let applies = |known: &&Credential| {
            (known.agent_id == agent_id || Some(known.tab) == call.tab)
                && (known.value.len() >= DISTINCTIVE_BYTES || call.hosts.is_empty() || known.is_from_site_in(call))
        };
        Masker::knowing(self.0.lock().iter().filter(applies).map(|known| &known.value))
    }

    /// `None` if the person has turned masking off for every site whose content may be in the reply.
    pub(super) fn masker_for_reply(&self, agent_id: &str, call: &AuditInfo) -> Option<Masker> {
        let is_off = !call.hosts.is_empty()
            && call.hosts.values().all(|&reveals| reveals)
            && !self.0.lock().iter().any(|known| known.source == Source::Store && known.is_from_site_in(call));
        (!is_off).then(|| self.masker(agent_id, call))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHOP: &str = "https://shop.example/";
    const PASSWORD: &str = "plum-Tree-42";

    /// A call in `tab` that has touched `hosts`, each with whether masking is off there.
    fn call(tab: i64, hosts: &[(&str, bool)]) -> AuditInfo {
        let hosts = hosts.iter().map(|(host, is_off)| (host.parse().unwrap(), *is_off)).collect();
        AuditInfo { tab: Some(TabId(tab)), hosts, ..AuditInfo::default() }
    }

    fn is_masked(known: &KnownCredentials, agent: &str, call: &AuditInfo, value: &str) -> bool {
        known.masker_for_reply(agent, call).is_some_and(|masker| masker.mask(value).count > 0)
    }

    #[test]
    fn a_value_is_masked_for_the_agent_that_met_it_and_for_anyone_in_its_tab() {
        let known = KnownCredentials::default();
        known.learn("first", TabId(1), SHOP, Source::Page, PASSWORD);
        assert!(is_masked(&known, "first", &call(2, &[("news.example", false)]), PASSWORD));
        assert!(is_masked(&known, "second", &call(1, &[("shop.example", false)]), PASSWORD));
        assert!(!is_masked(&known, "second", &call(2, &[("news.example", false)]), PASSWORD));
        known.retain(|_, tab| tab != TabId(1));
        assert!(!is_masked(&known, "first", &call(2, &[]), PASSWORD));
    }

    #[test]
    fn a_short_value_is_masked_only_on_its_own_site() {
        let known = KnownCredentials::default();
        known.learn("agent", TabId(1), SHOP, Source::Agent, "737");
        assert!(is_masked(&known, "agent", &call(1, &[("pay.shop.example", false)]), "737"));
        assert!(!is_masked(&known, "agent", &call(1, &[("planes.example", false)]), "737"));
    }

    #[test]
    fn a_grouped_number_is_also_masked_without_its_spaces() {
        let known = KnownCredentials::default();
        known.learn("agent", TabId(1), SHOP, Source::Agent, "1234 5678 90");
        assert!(is_masked(&known, "agent", &call(1, &[]), "1234567890"));
    }

    #[test]
    fn masking_is_off_only_if_it_is_off_for_every_site_and_no_stored_secret_was_typed() {
        let known = KnownCredentials::default();
        known.learn("agent", TabId(1), SHOP, Source::Agent, PASSWORD);
        let off = call(1, &[("shop.example", true)]);
        assert!(!is_masked(&known, "agent", &off, PASSWORD));
        assert!(is_masked(&known, "agent", &call(1, &[("shop.example", true), ("ads.example", false)]), PASSWORD));
        known.learn("agent", TabId(1), SHOP, Source::Store, PASSWORD);
        known.learn("agent", TabId(1), SHOP, Source::Page, PASSWORD);
        assert!(is_masked(&known, "agent", &off, PASSWORD));
    }

    #[test]
    fn a_page_with_many_fields_displaces_neither_typed_values_nor_those_of_other_agents() {
        let known = KnownCredentials::default();
        known.learn("agent", TabId(1), SHOP, Source::Agent, PASSWORD);
        known.learn("other", TabId(2), SHOP, Source::Page, "other-Secret-7");
        for n in 0..2 * MAX_VALUES {
            known.learn("agent", TabId(1), SHOP, Source::Page, &format!("decoy-{n}"));
        }
        assert_eq!(known.0.lock().len(), MAX_PER_AGENT + 1);
        assert!(is_masked(&known, "agent", &call(1, &[]), PASSWORD));
        assert!(is_masked(&known, "other", &call(2, &[]), "other-Secret-7"));
    }
}
