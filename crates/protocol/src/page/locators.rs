//! Calls that record an element as a locator, and that find the elements which fit a locator on a later visit.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript, outline::Candidate};
use crate::calls::calls;

calls!(LocatorCalls for PageScript {
    RecordLocator => RecordedLocator,
    ListLocatorCandidates => LocatorCandidates,
    CountSignInFields => SignInFields,
});

/// An element of a page, described so that a later visit finds it again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(deny_unknown_fields)]
pub struct Locator {
    /// Selectors that matched only this element when it was recorded, the most portable first.
    pub locators: Vec<String>,
    /// Picks among a selector's visible matches, from 0. Only for a locator with no fingerprint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub nth: Option<usize>,
    /// What the element was like. A match must agree with it, and a near miss may be healed by it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub fingerprint: Option<Fingerprint>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Fingerprint {
    /// Its ARIA role, or its tag if it has none.
    pub role: String,
    /// Its accessible name or its text.
    #[serde(default)]
    pub name: String,
    /// Texts that must all be in its row or card, or be its section's heading.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub near: Vec<String>,
    /// The heading that it was under.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    #[ts(as = "Option<String>", optional)]
    pub section: String,
    /// Those of `id`, `name`, `href`, `placeholder`, `autocomplete`, `title` and `type` that it had.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[ts(as = "Option<IndexMap<String, String>>", optional)]
    pub attributes: IndexMap<String, String>,
    /// How many elements, this one included, had the same role, name and `near`. Absent if they were not counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub look_alikes: Option<usize>,
    /// A hash of the text that it held. Only a field that holds the same text matches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub text_digest: Option<String>,
    /// It was in a frame. Only an exported Playwright test needs this, since a replay searches every frame.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[ts(as = "Option<bool>", optional)]
    pub in_frame: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct RecordLocator {
    pub node: NodeId,
    /// Search the document even if it is large, to verify the selectors and count look-alikes.
    pub thorough: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecordedLocator {
    pub locator: Locator,
    /// The element is a password, card or one-time-code field.
    pub sensitive: bool,
    /// It makes no difference where in the element a click lands, as it would on a canvas or a slider.
    pub is_one_target: bool,
    /// The element is in a dialog or a consent banner.
    pub in_dialog: bool,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListLocatorCandidates {
    pub locator: Locator,
    /// List every element with the fingerprint's role, whatever its name.
    pub any_name: bool,
}

#[derive(Debug, Deserialize, TS)]
pub struct LocatorCandidates {
    pub listed: Vec<LocatorCandidate>,
    /// There were more candidates than are listed.
    pub more: bool,
}

/// An element that matches a selector or resembles the fingerprint, and that has the fingerprint's `near` texts.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LocatorCandidate {
    pub candidate: Candidate,
    pub fingerprint: Fingerprint,
    /// The indexes of the selectors that match it.
    pub matched_by: Vec<usize>,
}

#[derive(Debug, Serialize, TS)]
pub struct CountSignInFields {}

/// Counts of a document's visible fields.
#[derive(Debug, Deserialize, TS)]
pub struct SignInFields {
    /// The fields that ask for an existing password, as opposed to a new one.
    pub passwords: usize,
    pub others: usize,
}
