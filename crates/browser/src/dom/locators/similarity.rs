//! Scores how similar an element is to a recorded fingerprint whose name no longer matches.

use std::collections::BTreeSet;

use tabwright_protocol::page::locators::Fingerprint;

/// Attributes that an author gives one control, and seldom changes along with its wording.
const IDENTIFYING: [&str; 6] = ["name", "id", "href", "placeholder", "autocomplete", "title"];
/// Gaining or losing one of these makes it another control, however much else is the same.
const DECISIVE: &str = "not no never don't without all every permanently delete remove discard erase clear reset \
    cancel undo stop disable reject decline deny block revoke close out off pay buy";

fn words(name: &str) -> BTreeSet<String> {
    let name = name.to_lowercase().replace('’', "'").replace('-', "");
    name.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty()).map(Into::into).collect()
}

/// Whether the change of name may have changed what the control does.
pub(super) fn contradicts(was: &Fingerprint, is: &Fingerprint) -> bool {
    let (before, after) = (words(&was.name), words(&is.name));
    let is_decisive = |word: &String| DECISIVE.split(' ').any(|decisive| decisive == word);
    let is_negation = |word: &String| {
        let stems = ["un", "dis", "de"].map(|prefix| word.strip_prefix(prefix));
        stems.into_iter().flatten().any(|stem| before.contains(stem) || after.contains(stem))
    };
    // "Delete" that became "Delete account" is not worth the risk either.
    (before != after && before.iter().any(|word| matches!(word.as_str(), "delete" | "remove" | "erase")))
        || before.symmetric_difference(&after).any(|word| is_decisive(word) || is_negation(word))
}

/// From 0. The name alone can give 0.6, and so can the attributes.
pub(super) fn similarity(was: &Fingerprint, is: &Fingerprint) -> f64 {
    if was.role != is.role || contradicts(was, is) {
        return 0.0;
    }
    let (before, after) = (words(&was.name), words(&is.name));
    let shared = before.intersection(&after).count();
    let mut name = 2.0 * shared as f64 / (before.len() + after.len()).max(1) as f64;
    // "Item 1" and "Item 2" share as much as "Save" and "Save changes" do, and are not the same thing.
    if shared < before.len().min(after.len()) {
        name /= 2.0;
    }
    let agrees = |attribute: &str| Some(was.attributes.get(attribute)? == is.attributes.get(attribute)?);
    let agreeing = IDENTIFYING.iter().filter(|attribute| agrees(attribute) == Some(true)).count();
    let differs = ["name", "href", "type"].iter().any(|attribute| agrees(attribute) == Some(false));
    let points = |holds: bool, worth: f64| if holds { worth } else { 0.0 };
    0.6 * name
        + (0.45 * agreeing as f64).min(0.6)
        + points(was.section == is.section, 0.11)
        + points(agrees("type") == Some(true), 0.04)
        - points(differs, 0.3)
}
