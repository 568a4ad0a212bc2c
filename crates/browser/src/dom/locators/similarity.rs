//! Scores how similar an element is to a recorded fingerprint whose name no longer matches.

use std::collections::BTreeSet;

use tabwright_protocol::page::locators::Fingerprint;

/// Attributes that identify one control, and that usually stay the same when its label is reworded.
const IDENTIFYING_ATTRIBUTES: [&str; 6] = ["name", "id", "href", "placeholder", "autocomplete", "title"];
/// A name that gains or loses one of these words belongs to a different control, however similar the rest is.
const DECISIVE_WORDS: &str = "not no never don't without all every permanently delete remove discard erase clear reset \
    cancel undo stop disable reject decline deny block revoke close out off pay buy";

fn words(name: &str) -> BTreeSet<String> {
    let name = name.to_lowercase().replace('’', "'").replace('-', "");
    name.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty()).map(Into::into).collect()
}

/// Whether the change of name may have changed what the control does.
pub(super) fn contradicts(recorded: &Fingerprint, current: &Fingerprint) -> bool {
    let (before, after) = (words(&recorded.name), words(&current.name));
    let is_decisive = |word: &String| DECISIVE_WORDS.split(' ').any(|decisive| decisive == word);
    let is_negation = |word: &String| {
        let stems = ["un", "dis", "de"].map(|prefix| word.strip_prefix(prefix));
        stems.into_iter().flatten().any(|stem| before.contains(stem) || after.contains(stem))
    };
    // Any change to a destructive name counts, as from "Delete" to "Delete account".
    (before != after && before.iter().any(|word| matches!(word.as_str(), "delete" | "remove" | "erase")))
        || before.symmetric_difference(&after).any(|word| is_decisive(word) || is_negation(word))
}

/// Returns a score where higher is more similar. The name and the identifying attributes each add at most 0.6.
pub(super) fn similarity(recorded: &Fingerprint, current: &Fingerprint) -> f64 {
    if recorded.role != current.role || contradicts(recorded, current) {
        return 0.0;
    }
    let (before, after) = (words(&recorded.name), words(&current.name));
    let shared = before.intersection(&after).count();
    let mut name = 2.0 * shared as f64 / (before.len() + after.len()).max(1) as f64;
    // Penalise replaced words more than added ones: "Item 1" is not "Item 2", but "Save" may be "Save changes".
    if shared < before.len().min(after.len()) {
        name /= 2.0;
    }
    let agrees = |attribute: &str| Some(recorded.attributes.get(attribute)? == current.attributes.get(attribute)?);
    let agreeing = IDENTIFYING_ATTRIBUTES.iter().filter(|attribute| agrees(attribute) == Some(true)).count();
    let differs = ["name", "href", "type"].iter().any(|attribute| agrees(attribute) == Some(false));
    let points = |condition: bool, weight: f64| if condition { weight } else { 0.0 };
    0.6 * name
        + (0.45 * agreeing as f64).min(0.6)
        + points(recorded.section == current.section, 0.11)
        + points(agrees("type") == Some(true), 0.04)
        - points(differs, 0.3)
}
