//! From what an agent calls an element to the element itself.

mod error;

pub use error::TargetError;
use tabwright_protocol::page::outline::{
    Candidate, DescribeElement, FindSuccessors, ListLocators, SelectElements, SelectorMatches,
};

use crate::{
    Document, Element, Failure, Page, Ref, RefCounter, Result,
    input::has_gone,
    outline::Frame,
    refs::{Remembered, defused},
    text::{origin_of, quoted},
};

const MOST_LISTED: usize = 8;
const MOST_RESOLVED: usize = 1_000;
const LONGEST_SELECTOR: usize = 4_000;

/// A ref, CSS, XPath, exact text or name, or `role=button[name="Save"]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    pub selector: String,
    /// Picks among several matches, from 0.
    pub nth: Option<usize>,
}

impl Target {
    pub fn new(selector: impl Into<String>) -> Self {
        Self { selector: selector.into(), nth: None }
    }

    pub fn by_role(role: &str, name: &str) -> Self {
        Self::new(format!("role={role}[name={}]", serde_json::Value::from(name)))
    }

    pub fn reference(&self) -> Option<Ref> {
        self.selector.trim().parse().ok()
    }
}

#[derive(Default)]
struct Matches {
    first: Vec<(Document, Candidate)>,
    total: usize,
    /// Visible frames that the gate keeps closed.
    closed: Vec<String>,
}

impl Page {
    /// The one element that `target` names now. It makes one attempt.
    pub async fn resolve(&self, target: &Target) -> Result<Element> {
        if let Some(reference) = target.reference() {
            return match self.follow(reference).await? {
                Ok(element) => Ok(element),
                Err(remembered) => Err(self.mourn(reference, remembered).await),
            };
        }
        let (selector, nth) = (target.selector.clone(), target.nth.unwrap_or(0));
        let Matches { first, total, closed } = self.select(&selector, nth.saturating_add(1), false).await?;
        if total > 1 && target.nth.is_none() {
            let first = self.select(&selector, MOST_LISTED, true).await?.first;
            let listed = first.into_iter().map(|(document, candidate)| self.list(&document, candidate)).collect();
            return Err(TargetError::Ambiguous { selector, total, listed }.into());
        }
        match first.into_iter().nth(nth) {
            Some((document, candidate)) => Ok(self.element(&document, candidate.element)),
            None if total == 0 => Err(TargetError::NotFound { selector, closed }.into()),
            None => Err(TargetError::NoSuchMatch { selector, nth, total }.into()),
        }
    }

    /// The first thousand matches, or with `nth` just that one. An element that has gone is no match.
    pub async fn resolve_all(&self, target: &Target) -> Result<Vec<Element>> {
        if let Some(reference) = target.reference() {
            return Ok(self.follow(reference).await?.into_iter().collect());
        }
        let limit = target.nth.map_or(MOST_RESOLVED, |nth| nth.saturating_add(1));
        let matches =
            self.select(&target.selector, limit, false).await?.first.into_iter().skip(target.nth.unwrap_or(0));
        Ok(matches.map(|(document, candidate)| self.element(&document, candidate.element)).collect())
    }

    /// The element that a ref named when it was last shown, without asking the page whether it is still there.
    pub(crate) fn recall(&self, target: &Target) -> Option<Element> {
        let reference = target.reference()?;
        let Remembered { document, node, role, name } = self.remembered(reference).ok()??;
        let document = self.documents().into_iter().find(|current| current.id == document)?;
        Some(Element { document, node, reference, role: role.into(), name: name.into(), guessed: false })
    }

    /// The error for an element that has left, with what may have replaced it.
    pub async fn stale(&self, element: &Element) -> Failure {
        let Element { document, node, reference, role, name, .. } = element;
        let remembered =
            Remembered { document: document.id, node: *node, role: (**role).into(), name: (**name).into() };
        self.mourn(*reference, remembered).await
    }

    /// Selectors that match only this element in the whole tab, the most portable first.
    pub async fn locators(&self, element: &Element) -> Result<Vec<String>> {
        let mut unique = Vec::new();
        for locator in self.call(&element.document, &ListLocators { node: element.node }).await? {
            if self.is_unique_across_frames(&locator).await {
                unique.push(locator);
            }
        }
        Ok(unique)
    }

    /// For a locator that is known to be unique in its own document.
    pub(crate) async fn is_unique_across_frames(&self, locator: &str) -> bool {
        self.documents().len() == 1 || self.select(locator, 0, false).await.is_ok_and(|matches| matches.total == 1)
    }

    /// The element as it is now, or else what it was. Its name is read anew, since guards and replies go by it.
    async fn follow(&self, reference: Ref) -> Result<std::result::Result<Element, Remembered>> {
        let Some(remembered) = self.remembered(reference)? else {
            let minted = reference.0 <= RefCounter::last();
            return Err(
                if minted { TargetError::Forgotten(reference) } else { TargetError::NeverMinted(reference) }.into()
            );
        };
        let Some(document) = self.documents().into_iter().find(|document| document.id == remembered.document) else {
            return Ok(Err(remembered));
        };
        match self.call(&document, &DescribeElement { node: remembered.node }).await {
            Ok(mut described) => {
                // The outline's word for it says more than its tag.
                if matches!(&*remembered.role, "clickable" | "draggable") || described.role == "a" {
                    described.role = remembered.role.into();
                }
                Ok(Ok(self.element(&document, described)))
            }
            Err(failure) if has_gone(&failure) => Ok(Err(remembered)),
            Err(failure) => Err(failure),
        }
    }

    async fn mourn(&self, reference: Ref, remembered: Remembered) -> Failure {
        let Remembered { document, node, role, name } = remembered;
        let home = self.documents().into_iter().find(|current| current.id == document);
        let search = FindSuccessors { node: home.as_ref().map(|_| node), role: (*role).into(), name: (*name).into() };
        let with_document = home.is_none();
        let mut successors = Vec::new();
        for document in home.map_or_else(|| self.documents(), |home| vec![home]) {
            let found = self.within_patience(&document, self.call(&document, &search)).await.unwrap_or_default();
            successors.extend(found.into_iter().map(|candidate| self.list(&document, candidate)));
            if !successors.is_empty() {
                break;
            }
        }
        let named = if name.is_empty() { String::new() } else { format!(" {}", defused(&quoted(&name, 80))) };
        TargetError::Stale { was: format!("{role}{named} {reference}"), with_document, successors }.into()
    }

    pub(crate) fn list(&self, document: &Document, Candidate { element, visible, context }: Candidate) -> String {
        let hidden = if visible { "" } else { " (not visible)" };
        let frame = if document.parent.is_some() { " (in a frame)" } else { "" };
        let space = if context.is_empty() { "" } else { " " };
        format!("{}{hidden}{space}{}{frame}", self.element(document, element), defused(&context))
    }

    async fn select(&self, selector: &str, limit: usize, with_context: bool) -> Result<Matches> {
        let invalid = |problem: &str| TargetError::Invalid { selector: selector.into(), problem: problem.into() };
        if selector.len() > LONGEST_SELECTOR {
            return Err(invalid(&format!("It is longer than {LONGEST_SELECTOR} characters")).into());
        }
        let with_frames = self.documents().len() > 1;
        let call = SelectElements { selector: selector.trim().into(), limit, with_frames, with_context };
        let frames = self
            .through_frames(&self.top()?, &|document| {
                let call = &call;
                Box::pin(async move {
                    match self.call(&document, call).await? {
                        SelectorMatches::Invalid(problem) => Err(invalid(&problem).into()),
                        SelectorMatches::Matches { matches, total, frames } => Ok(((matches, total), frames)),
                    }
                })
            })
            .await?;

        let mut all = Matches::default();
        for frame in frames.flattened() {
            match frame {
                Frame::Read { document, value: (matches, total), .. } => {
                    all.first.extend(matches.into_iter().map(|candidate| (document.clone(), candidate)));
                    all.total += total;
                }
                Frame::Closed(document) => all.closed.push(origin_of(document.site.as_str())),
                Frame::Unread => {}
            }
        }
        all.first.truncate(limit);
        all.closed.dedup();
        all.closed.truncate(MOST_LISTED);
        Ok(all)
    }
}
