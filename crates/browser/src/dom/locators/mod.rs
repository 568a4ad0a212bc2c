//! Recording an element as a portable locator, and finding it again. Looking never acts.

mod choice;
mod likeness;

use std::time::Duration;

use choice::{Choice, choose, heal};
use futures_util::future::join_all;
use tabwright_protocol::{
    ErrorCode,
    page::{
        Rect,
        input::{AwaitMutation, MeasureElement},
        locators::{
            CountSignInFields, ListLocatorCandidates, Locator, LocatorCandidate, RecordLocator, RecordedLocator,
            SignInFields,
        },
    },
};
use tokio::time::Instant;

use crate::{Document, Element, Fault, Page, Result, input::has_gone, text::quoted};

/// The real target may still be on its way, so nothing is healed at once.
const HEAL_AFTER: Duration = Duration::from_secs(1);
const APPEARS_WITHIN: Duration = Duration::from_secs(3);
const MOST_LISTED: usize = 8;

pub struct Located {
    pub element: Element,
    /// It is no longer as it was recorded.
    pub healed: bool,
}

#[derive(Debug, thiserror::Error)]
enum LocateError {
    #[error("The page has no {0}, and nothing that is clearly the same. Nothing was done to it; record the step anew.")]
    Missing(String),
    #[error("It is not clear which element is the recorded {was}, so none was used. Record the step anew.")]
    Ambiguous { was: String, listed: Vec<String> },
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

/// As in `button "Delete" near "Ada"`.
pub fn describe_locator(locator: &Locator) -> String {
    let Some(was) = &locator.fingerprint else {
        return format!("match of {}", quoted(locator.locators.first().map_or("", String::as_str), 120));
    };
    let near = if was.near.is_empty() { String::new() } else { format!(" near {}", quoted(&was.near.join(", "), 80)) };
    format!("{} {}{near}", crate::text::shortened(&was.role, 30).escape_debug(), quoted(&was.name, 80))
}

impl Page {
    /// Unless `thorough`, a large document gives only a fingerprint.
    pub async fn portray(&self, element: &Element, thorough: bool) -> Result<RecordedLocator> {
        let mut portrait = self.call(&element.document, &RecordLocator { node: element.node, thorough }).await?;
        if thorough {
            let locators = &mut portrait.locator.locators;
            let unique = join_all(locators.iter().map(|locator| self.is_unique_across_frames(locator))).await;
            let mut unique = unique.into_iter();
            locators.retain(|_| unique.next() == Some(true));
        }
        Ok(portrait)
    }

    /// In the top document's viewport. `None` if its frames clip it away.
    pub async fn bounds_of(&self, element: &Element) -> Result<Option<Rect>> {
        let own = self.call(&element.document, &MeasureElement { node: element.node }).await?;
        Ok(self.placement(&element.document).await?.rect(own))
    }

    pub async fn locate(&self, locator: &Locator) -> Result<Located> {
        let began = Instant::now();
        loop {
            let (mut documents, mut suspects, _) = self.suspects(locator, false).await?;
            let mut choice = choose(locator, &suspects);
            if let (Choice::Missing, Some(was), true) = (&choice, &locator.fingerprint, began.elapsed() >= HEAL_AFTER) {
                let is_partial;
                (documents, suspects, is_partial) = self.suspects(locator, true).await?;
                choice = if is_partial { Choice::Missing } else { heal(was, &suspects) };
            }
            let element = |index: usize| self.element(&documents[index], suspects[index].candidate.element.clone());
            match choice {
                Choice::Found(index) => return Ok(Located { element: element(index), healed: false }),
                Choice::Healed(index) => return Ok(Located { element: element(index), healed: true }),
                Choice::Ambiguous(rivals) => {
                    let line = |&index: &usize| self.list(&documents[index], suspects[index].candidate.clone());
                    let listed = rivals.iter().take(MOST_LISTED).map(line).collect();
                    return Err(LocateError::Ambiguous { was: describe_locator(locator), listed }.into());
                }
                Choice::Missing if began.elapsed() >= APPEARS_WITHIN => {
                    return Err(LocateError::Missing(describe_locator(locator)).into());
                }
                Choice::Missing => match self.call(&self.top()?, &AwaitMutation {}).await {
                    Err(failure) if !has_gone(&failure) => return Err(failure),
                    _ => {}
                },
            }
        }
    }

    /// Those of every admitted frame, each with its document, and whether some were left out.
    async fn suspects(
        &self,
        locator: &Locator,
        any_name: bool,
    ) -> Result<(Vec<Document>, Vec<LocatorCandidate>, bool)> {
        let (top, call) = (self.top()?, ListLocatorCandidates { locator: locator.clone(), any_name });
        let mut searched = self.documents();
        searched.retain(|document| document.id == top.id || self.admits(document));
        let answers =
            join_all(searched.iter().map(|document| self.within_patience(document, self.call(document, &call))));
        let (mut documents, mut suspects, mut is_partial) = (Vec::new(), Vec::new(), false);
        for (document, answer) in searched.iter().zip(answers.await) {
            match answer {
                Ok(found) => {
                    documents.extend(found.listed.iter().map(|_| document.clone()));
                    suspects.extend(found.listed);
                    is_partial |= found.more;
                }
                Err(failure) if document.id == top.id && !has_gone(&failure) => return Err(failure),
                Err(_) => {}
            }
        }
        Ok((documents, suspects, is_partial))
    }

    pub async fn sign_in_fields(&self) -> Result<SignInFields> {
        self.call(&self.top()?, &CountSignInFields {}).await
    }
}
