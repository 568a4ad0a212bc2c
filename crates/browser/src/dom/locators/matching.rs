//! Chooses the element that a locator refers to. Near ties are refused, because a guess could act on the wrong element.

use tabwright_protocol::page::locators::{Fingerprint, Locator, LocatorCandidate};

use super::similarity::{contradicts, similarity};

const MIN_SIMILARITY: f64 = 0.5;
const MIN_MARGIN: f64 = 0.25;

/// The numbers are indexes into the list of candidates.
#[derive(Debug, PartialEq)]
pub(super) enum Choice {
    Found(usize),
    /// The element has changed since it was recorded, but is still clearly the same one.
    Healed(usize),
    Ambiguous(Vec<usize>),
    Missing,
}

/// Hidden candidates count only if no visible one matches. File inputs, for example, are often hidden.
fn indexes_where(candidates: &[LocatorCandidate], predicate: impl Fn(&LocatorCandidate) -> bool) -> Vec<usize> {
    let mut indexes: Vec<_> = (0..candidates.len()).filter(|&index| predicate(&candidates[index])).collect();
    if indexes.iter().any(|&index| candidates[index].candidate.visible) {
        indexes.retain(|&index| candidates[index].candidate.visible);
    }
    indexes
}

pub(super) fn choose(locator: &Locator, candidates: &[LocatorCandidate]) -> Choice {
    let Some(recorded) = &locator.fingerprint else { return choose_by_selectors(locator, candidates) };
    let selectors = || locator.locators.iter().enumerate();
    for (index, _) in selectors().filter(|(_, selector)| is_test_id(selector)) {
        if let [only] = indexes_where(candidates, |candidate| candidate.matched_by.contains(&index))[..] {
            let current = &candidates[only].fingerprint;
            if current.name == recorded.name {
                return Choice::Found(only);
            } else if current.role == recorded.role && !contradicts(recorded, current) {
                return Choice::Healed(only);
            }
        }
    }

    let alike = indexes_where(candidates, |candidate| {
        candidate.fingerprint.role == recorded.role && candidate.fingerprint.name == recorded.name
    });
    match (&alike[..], recorded.look_alikes) {
        ([], _) => Choice::Missing,
        ([only], None | Some(1))
            if !recorded.name.is_empty() || !has_different_attributes(recorded, &candidates[*only]) =>
        {
            Choice::Found(*only)
        }
        // The element was unique and now has a duplicate. An id or a position cannot tell which one is meant.
        ([_, _, ..], Some(1)) => Choice::Ambiguous(alike),
        _ => {
            let is_same_count = recorded.look_alikes == Some(alike.len());
            let selected =
                selectors().filter(|(_, selector)| is_same_count || !is_path(selector)).find_map(|(index, _)| {
                    match indexes_where(candidates, |candidate| candidate.matched_by.contains(&index))[..] {
                        [only] if alike.contains(&only) => Some(only),
                        _ => None,
                    }
                });
            selected.map_or(Choice::Ambiguous(alike), Choice::Found)
        }
    }
}

fn has_different_attributes(recorded: &Fingerprint, candidate: &LocatorCandidate) -> bool {
    let differs = |key: &str| recorded.attributes.get(key) != candidate.fingerprint.attributes.get(key);
    differs("name") || differs("type") || differs("href")
}

fn is_test_id(selector: &str) -> bool {
    selector.starts_with("css=[data-") && !is_path(selector)
}

fn is_path(selector: &str) -> bool {
    selector.contains('>') || selector.contains(":nth-")
}

/// Uses the first selector that has exactly one visible match, or enough of them for the locator's `nth`.
fn choose_by_selectors(locator: &Locator, candidates: &[LocatorCandidate]) -> Choice {
    let mut choice = Choice::Missing;
    for index in 0..locator.locators.len() {
        let matches =
            indexes_where(candidates, |candidate| candidate.matched_by.contains(&index) && candidate.candidate.visible);
        match (locator.nth, &matches[..]) {
            (Some(nth), _) if nth < matches.len() => return Choice::Found(matches[nth]),
            (None, [only]) => return Choice::Found(*only),
            (None, [_, _, ..]) if choice == Choice::Missing => choice = Choice::Ambiguous(matches),
            _ => {}
        }
    }
    choice
}

/// Picks the most similar candidate. This is the fallback for when no element has the recorded name any more.
pub(super) fn heal(recorded: &Fingerprint, candidates: &[LocatorCandidate]) -> Choice {
    let visible = candidates.iter().enumerate().filter(|(_, candidate)| candidate.candidate.visible);
    let scores: Vec<_> =
        visible.map(|(index, candidate)| (index, similarity(recorded, &candidate.fingerprint))).collect();
    let best = scores.iter().map(|(_, score)| *score).fold(0.0, f64::max);
    let closest: Vec<_> =
        scores.iter().filter(|(_, score)| *score > best - MIN_MARGIN).map(|(index, _)| *index).collect();
    match closest[..] {
        _ if best < MIN_SIMILARITY => Choice::Missing,
        [only] => Choice::Healed(only),
        _ => Choice::Ambiguous(closest),
    }
}

#[cfg(test)]
mod tests {
    use tabwright_protocol::page::{
        NodeId,
        outline::{Candidate, ElementDescription},
    };

    use super::*;

    /// `name` or `name|attribute=value`.
    fn button(text: &str) -> Fingerprint {
        let (name, attribute) = text.split_once('|').unwrap_or((text, ""));
        let attributes = attribute.split_once('=').map(|(key, value)| (key.into(), value.into())).into_iter().collect();
        Fingerprint { role: "button".into(), name: name.into(), attributes, ..Fingerprint::default() }
    }

    fn candidate(text: &str, matched_by: &[usize]) -> LocatorCandidate {
        let element = ElementDescription { node: NodeId(1), role: "button".into(), name: text.into(), guessed: false };
        let candidate = Candidate { element, visible: true, usable: true, is_control: false, context: String::new() };
        LocatorCandidate { candidate, fingerprint: button(text), matched_by: matched_by.into() }
    }

    fn recorded(name: &str, look_alikes: usize, locators: &[&str]) -> Locator {
        let fingerprint = Some(Fingerprint { look_alikes: Some(look_alikes), ..button(name) });
        Locator { locators: locators.iter().map(|&text| text.into()).collect(), nth: None, fingerprint }
    }

    #[test]
    fn only_a_test_id_distinguishes_a_new_duplicate() {
        let page = [candidate("Save", &[]), candidate("Save", &[0])];
        assert_eq!(choose(&recorded("Save", 1, &["css=[data-testid=\"save\"]"]), &page), Choice::Found(1));
        assert_eq!(choose(&recorded("Save", 1, &["css=#save"]), &page), Choice::Ambiguous(vec![0, 1]));
        assert_eq!(choose(&recorded("Save", 1, &["css=form>button"]), &page), Choice::Ambiguous(vec![0, 1]));
    }

    #[test]
    fn a_position_counts_only_if_the_number_of_look_alikes_is_unchanged() {
        let star = recorded("Star", 2, &["css=p>button:nth-of-type(2)"]);
        let page = [candidate("Star", &[]), candidate("Star", &[0]), candidate("Star", &[])];
        assert_eq!(choose(&star, &page[..2]), Choice::Found(1));
        assert_eq!(choose(&star, &page), Choice::Ambiguous(vec![0, 1, 2]));
        assert_eq!(choose(&star, &page[..1]), Choice::Ambiguous(vec![0]));
    }

    #[test]
    fn a_selector_that_now_hits_something_else_is_not_followed() {
        let page = [candidate("Unfollow", &[0, 1])];
        assert_eq!(choose(&recorded("Follow", 1, &["css=[data-qa=\"x\"]", "css=#follow"]), &page), Choice::Missing);
    }

    #[test]
    fn healing_follows_a_rewording_and_nothing_else() {
        for (name, page, expected) in [
            ("Save", &["Cancel", "Save changes"][..], Choice::Healed(1)),
            ("Place order", &["Place your order", "Back"], Choice::Healed(0)),
            ("Email|name=email", &["Name|name=name", "Your address|name=email"], Choice::Healed(1)),
            ("Cart (2)|href=/cart", &["Cart (3)|href=/cart"], Choice::Healed(0)),
            ("Save", &["Save draft", "Save changes"], Choice::Ambiguous(vec![0, 1])),
            ("Save", &["Don’t save"], Choice::Missing),
            ("Save", &["Publish"], Choice::Missing),
            ("Archive", &["Archive all"], Choice::Missing),
            ("Delete", &["Delete account"], Choice::Missing),
            ("Open invoice 17", &["Open invoice 18"], Choice::Missing),
            ("Subscribe|id=toggle", &["Unsubscribe|id=toggle"], Choice::Missing),
            ("Start|id=toggle", &["Stop|id=toggle"], Choice::Missing),
            ("Phone|name=phone", &["Work phone|name=work"], Choice::Missing),
        ] {
            let candidates: Vec<_> = page.iter().map(|text| candidate(text, &[])).collect();
            assert_eq!(heal(&button(name), &candidates), expected, "{name} among {page:?}");
        }
    }
}
