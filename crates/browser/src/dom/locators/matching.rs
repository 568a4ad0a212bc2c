//! Chooses the element that a locator means. A wrong choice would act on the wrong element, so near ties are refused.

use tabwright_protocol::page::locators::{Fingerprint, Locator, LocatorCandidate};

use super::similarity::{contradicts, similarity};

const MIN_SIMILARITY: f64 = 0.5;
const MIN_MARGIN: f64 = 0.25;

/// By index among the suspects.
#[derive(Debug, PartialEq)]
pub(super) enum Choice {
    Found(usize),
    /// It has changed, and is still clearly the one.
    Healed(usize),
    Ambiguous(Vec<usize>),
    Missing,
}

/// Hidden ones count only if there is no other, as with a file input.
fn those(candidates: &[LocatorCandidate], fits: impl Fn(&LocatorCandidate) -> bool) -> Vec<usize> {
    let mut fitting: Vec<_> = (0..candidates.len()).filter(|&index| fits(&candidates[index])).collect();
    if fitting.iter().any(|&index| candidates[index].candidate.visible) {
        fitting.retain(|&index| candidates[index].candidate.visible);
    }
    fitting
}

pub(super) fn choose(locator: &Locator, candidates: &[LocatorCandidate]) -> Choice {
    let Some(was) = &locator.fingerprint else { return by_selectors(locator, candidates) };
    let selectors = || locator.locators.iter().enumerate();
    for (index, _) in selectors().filter(|(_, selector)| is_test_id(selector)) {
        if let [only] = those(candidates, |suspect| suspect.matched_by.contains(&index))[..] {
            let is = &candidates[only].fingerprint;
            if is.name == was.name {
                return Choice::Found(only);
            } else if is.role == was.role && !contradicts(was, is) {
                return Choice::Healed(only);
            }
        }
    }

    let alike =
        those(candidates, |suspect| suspect.fingerprint.role == was.role && suspect.fingerprint.name == was.name);
    match (&alike[..], was.look_alikes) {
        ([], _) => Choice::Missing,
        ([only], None | Some(1)) if !was.name.is_empty() || !is_another(was, &candidates[*only]) => {
            Choice::Found(*only)
        }
        // What was one of a kind has got a double, and an id or a position does not say which is meant.
        ([_, _, ..], Some(1)) => Choice::Ambiguous(alike),
        _ => {
            let is_same_crowd = was.look_alikes == Some(alike.len());
            let singled_out =
                selectors().filter(|(_, selector)| is_same_crowd || !is_path(selector)).find_map(|(index, _)| {
                    match those(candidates, |suspect| suspect.matched_by.contains(&index))[..] {
                        [only] if alike.contains(&only) => Some(only),
                        _ => None,
                    }
                });
            singled_out.map_or(Choice::Ambiguous(alike), Choice::Found)
        }
    }
}

fn is_another(was: &Fingerprint, suspect: &LocatorCandidate) -> bool {
    let differs = |key: &str| was.attributes.get(key) != suspect.fingerprint.attributes.get(key);
    differs("name") || differs("type") || differs("href")
}

fn is_test_id(selector: &str) -> bool {
    selector.starts_with("css=[data-") && !is_path(selector)
}

fn is_path(selector: &str) -> bool {
    selector.contains('>') || selector.contains(":nth-")
}

/// The first selector that has exactly one visible match, or an `nth`.
fn by_selectors(locator: &Locator, candidates: &[LocatorCandidate]) -> Choice {
    let mut choice = Choice::Missing;
    for index in 0..locator.locators.len() {
        let matches = those(candidates, |suspect| suspect.matched_by.contains(&index) && suspect.candidate.visible);
        match (locator.nth, &matches[..]) {
            (Some(nth), _) if nth < matches.len() => return Choice::Found(matches[nth]),
            (None, [only]) => return Choice::Found(*only),
            (None, [_, _, ..]) if choice == Choice::Missing => choice = Choice::Ambiguous(matches),
            _ => {}
        }
    }
    choice
}

/// For when nothing has the fingerprint's name any more.
pub(super) fn heal(was: &Fingerprint, candidates: &[LocatorCandidate]) -> Choice {
    let visible = candidates.iter().enumerate().filter(|(_, suspect)| suspect.candidate.visible);
    let scores: Vec<_> = visible.map(|(index, suspect)| (index, similarity(was, &suspect.fingerprint))).collect();
    let best = scores.iter().map(|(_, score)| *score).fold(0.0, f64::max);
    let rivals: Vec<_> =
        scores.iter().filter(|(_, score)| *score > best - MIN_MARGIN).map(|(index, _)| *index).collect();
    match rivals[..] {
        _ if best < MIN_SIMILARITY => Choice::Missing,
        [only] => Choice::Healed(only),
        _ => Choice::Ambiguous(rivals),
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

    fn suspect(text: &str, matched_by: &[usize]) -> LocatorCandidate {
        let element = ElementDescription { node: NodeId(1), role: "button".into(), name: text.into(), guessed: false };
        let candidate = Candidate { element, visible: true, context: String::new() };
        LocatorCandidate { candidate, fingerprint: button(text), matched_by: matched_by.into() }
    }

    fn recorded(name: &str, look_alikes: usize, locators: &[&str]) -> Locator {
        let fingerprint = Some(Fingerprint { look_alikes: Some(look_alikes), ..button(name) });
        Locator { locators: locators.iter().map(|&text| text.into()).collect(), nth: None, fingerprint }
    }

    #[test]
    fn a_double_is_told_apart_only_by_a_test_id() {
        let page = [suspect("Save", &[]), suspect("Save", &[0])];
        assert_eq!(choose(&recorded("Save", 1, &["css=[data-testid=\"save\"]"]), &page), Choice::Found(1));
        assert_eq!(choose(&recorded("Save", 1, &["css=#save"]), &page), Choice::Ambiguous(vec![0, 1]));
        assert_eq!(choose(&recorded("Save", 1, &["css=form>button"]), &page), Choice::Ambiguous(vec![0, 1]));
    }

    #[test]
    fn a_position_counts_only_in_the_same_crowd() {
        let star = recorded("Star", 2, &["css=p>button:nth-of-type(2)"]);
        let page = [suspect("Star", &[]), suspect("Star", &[0]), suspect("Star", &[])];
        assert_eq!(choose(&star, &page[..2]), Choice::Found(1));
        assert_eq!(choose(&star, &page), Choice::Ambiguous(vec![0, 1, 2]));
        assert_eq!(choose(&star, &page[..1]), Choice::Ambiguous(vec![0]));
    }

    #[test]
    fn a_selector_that_now_hits_something_else_is_not_followed() {
        let page = [suspect("Unfollow", &[0, 1])];
        assert_eq!(choose(&recorded("Follow", 1, &["css=[data-qa=\"x\"]", "css=#follow"]), &page), Choice::Missing);
    }

    #[test]
    fn healing_follows_a_rewording_and_nothing_else() {
        for (was, page, expected) in [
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
            let candidates: Vec<_> = page.iter().map(|text| suspect(text, &[])).collect();
            assert_eq!(heal(&button(was), &candidates), expected, "{was} among {page:?}");
        }
    }
}
