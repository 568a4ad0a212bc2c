//! Records an element as a portable locator, and finds it again without acting on the page.

mod matching;
mod similarity;

use std::time::Duration;

use futures_util::future::join_all;
use tabwright_protocol::{
    ErrorCode,
    page::locators::{
        CountSignInFields, ListLocatorCandidates, Locator, LocatorCandidate, RecordLocator, RecordedLocator,
        SignInFields,
    },
};
use tokio::time::Instant;

use super::{
    refs::{self, Element},
    target,
};
use crate::{
    error::{Fault, Result},
    page::Page,
    tab::Document,
    text::{quoted, shortened},
};
use matching::{Choice, choose, heal};

/// How long to wait before accepting a similar element, since the exact one may still be loading.
const HEAL_DELAY: Duration = Duration::from_secs(1);
const LOCATE_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_LISTED: usize = 8;

pub struct LocatedElement {
    pub element: Element,
    /// The element differs from the recorded one, and was matched by similarity.
    pub healed: bool,
}

#[derive(Debug, thiserror::Error)]
enum LocateError {
    #[error("The page has no {0}, and nothing that is clearly the same. Nothing was done to it; record the step anew.")]
    Missing(String),
    #[error("It is not clear which element is the recorded {locator}, so none was used. Record the step anew.")]
    Ambiguous { locator: String, listed: Vec<String> },
}

impl Fault for LocateError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Missing(_) => ErrorCode::NotFound,
            Self::Ambiguous { .. } => ErrorCode::Ambiguous,
        }
    }

    fn page_text(&self) -> Option<String> {
        match self {
            Self::Missing(_) => None,
            Self::Ambiguous { listed, .. } => Some(listed.join("\n")),
        }
    }
}

/// Describes a locator for a reply, as in `button "Delete" near "Ada"`.
pub fn describe(locator: &Locator) -> String {
    let Some(fingerprint) = &locator.fingerprint else {
        return format!("match of {}", quoted(locator.locators.first().map_or("", String::as_str), 120));
    };
    let near = if fingerprint.near.is_empty() {
        String::new()
    } else {
        format!(" near {}", quoted(&fingerprint.near.join(", "), 80))
    };
    let holding = if fingerprint.text_digest.is_some() { " with the text that was edited when recording" } else { "" };
    format!("{} {}{near}{holding}", shortened(&fingerprint.role, 30).escape_debug(), quoted(&fingerprint.name, 80))
}

/// Unless `thorough` is set, an element in a large document gets only a fingerprint and no selectors.
pub async fn record(page: &Page, element: &Element, thorough: bool) -> Result<RecordedLocator> {
    let mut recorded = page.call(&element.document, &RecordLocator { node: element.node, thorough }).await?;
    if thorough {
        let locators = &mut recorded.locator.locators;
        let unique = join_all(locators.iter().map(|locator| target::is_unique_across_frames(page, locator))).await;
        let mut unique = unique.into_iter();
        locators.retain(|_| unique.next() == Some(true));
    }
    Ok(recorded)
}

pub async fn locate(page: &Page, locator: &Locator) -> Result<LocatedElement> {
    let started = Instant::now();
    loop {
        let (mut documents, mut candidates, _) = list_candidates(page, locator, false).await?;
        let mut choice = choose(locator, &candidates);
        if let (Choice::Missing, Some(fingerprint), true) =
            (&choice, &locator.fingerprint, started.elapsed() >= HEAL_DELAY)
        {
            let is_partial;
            (documents, candidates, is_partial) = list_candidates(page, locator, true).await?;
            choice = if is_partial { Choice::Missing } else { heal(fingerprint, &candidates) };
        }
        let element =
            |index: usize| refs::register(page, &documents[index], candidates[index].candidate.element.clone());
        match choice {
            Choice::Found(index) => return Ok(LocatedElement { element: element(index), healed: false }),
            Choice::Healed(index) => return Ok(LocatedElement { element: element(index), healed: true }),
            Choice::Ambiguous(indexes) => {
                let line = |&index: &usize| {
                    target::describe_candidate(page, &documents[index], candidates[index].candidate.clone())
                };
                let listed = indexes.iter().take(MAX_LISTED).map(line).collect();
                return Err(LocateError::Ambiguous { locator: describe(locator), listed }.into());
            }
            Choice::Missing if started.elapsed() >= LOCATE_TIMEOUT => {
                return Err(LocateError::Missing(describe(locator)).into());
            }
            Choice::Missing => page.wait_for_mutation().await?,
        }
    }
}

/// Whether the recorded element is visible now. It does not wait, and does not accept a similar element.
pub async fn is_shown(page: &Page, locator: &Locator) -> Result<bool> {
    let (_, candidates, _) = list_candidates(page, locator, false).await?;
    Ok(match choose(locator, &candidates) {
        Choice::Found(index) => candidates[index].candidate.visible,
        Choice::Ambiguous(indexes) => indexes.iter().any(|&index| candidates[index].candidate.visible),
        Choice::Healed(_) | Choice::Missing => false,
    })
}

/// Searches every granted frame. Returns each candidate's document, the candidates, and whether any were left out.
async fn list_candidates(
    page: &Page,
    locator: &Locator,
    any_name: bool,
) -> Result<(Vec<Document>, Vec<LocatorCandidate>, bool)> {
    let (top, call) = (page.top()?, ListLocatorCandidates { locator: locator.clone(), any_name });
    let mut searched = page.documents();
    searched.retain(|document| document.id == top.id || page.allows(document));
    let answers =
        join_all(searched.iter().map(|document| page.with_frame_timeout(document, page.call(document, &call))));
    let (mut documents, mut candidates, mut is_partial) = (Vec::new(), Vec::new(), false);
    for (document, answer) in searched.iter().zip(answers.await) {
        match answer {
            Ok(found) => {
                documents.extend(found.listed.iter().map(|_| document.clone()));
                candidates.extend(found.listed);
                is_partial |= found.more;
            }
            Err(failure) if document.id == top.id && !failure.is_gone() => return Err(failure),
            Err(_) => {}
        }
    }
    Ok((documents, candidates, is_partial))
}

pub async fn sign_in_fields(page: &Page) -> Result<SignInFields> {
    page.call(&page.top()?, &CountSignInFields {}).await
}
