//! Resolves a ref or a selector to an element.

use tabwright_protocol::page::outline::{
    Candidate, DescribeElement, FindReplacements, ListLocators, SelectElements, SelectorMatches,
};

use super::{
    error::TargetError,
    frames,
    ref_counter::RefCounter,
    refs::{self, Element, Ref, RefEntry, escape_refs},
};
use crate::{
    error::{Failure, Result},
    page::Page,
    tab::Document,
    text::quoted,
};

const MAX_LISTED: usize = 8;
/// Of several matches, this many are examined to find those that are visible and those that are controls.
const MAX_EXAMINED: usize = 40;
const MAX_RESOLVED: usize = 1_000;
const MAX_SELECTOR_CHARS: usize = 4_000;

/// A ref, CSS, XPath, exact text or name, or `role=button[name="Save"]`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    pub selector: String,
    /// The zero-based index of the match to use when there are several.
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

struct Matches {
    candidates: Vec<(Document, Candidate)>,
    total: usize,
    /// The origins of visible frames that were not searched because they are not granted.
    denied_origins: Vec<String>,
    unavailable_frames: usize,
}

/// Finds the one element that `target` matches now. It does not wait or retry.
pub async fn resolve(page: &Page, target: &Target) -> Result<Element> {
    if let Some(reference) = target.reference() {
        return match resolve_ref(page, reference).await? {
            Ok(element) => Ok(element),
            Err(entry) => Err(stale_ref_error(page, reference, entry).await),
        };
    }
    let (selector, nth) = (target.selector.clone(), target.nth.unwrap_or(0));
    let Matches { candidates, total, denied_origins, unavailable_frames } =
        select(page, &selector, nth.saturating_add(1), false).await?;
    if total > 1 && target.nth.is_none() {
        return only_usable_match(page, selector).await;
    }
    match candidates.into_iter().nth(nth) {
        Some((document, candidate)) => Ok(refs::register(page, &document, candidate.element)),
        None if total == 0 => Err(TargetError::NotFound { selector, denied_origins, unavailable_frames }.into()),
        None => Err(TargetError::NoSuchMatch { selector, nth, total }.into()),
    }
}

/// Picks the one match that a person could use. If there is not exactly one, the error lists them, controls first.
async fn only_usable_match(page: &Page, selector: String) -> Result<Element> {
    let Matches { candidates, total, .. } = select(page, &selector, MAX_EXAMINED, true).await?;
    let usable: Vec<_> = candidates.iter().filter(|(_, candidate)| candidate.usable).collect();
    if let ([(document, only)], true) = (&usable[..], total == candidates.len()) {
        return Ok(refs::register(page, document, only.element.clone()));
    }
    let mut ranked: Vec<_> = candidates.into_iter().enumerate().collect();
    ranked.sort_by_key(|(_, (_, candidate))| (!candidate.usable, !candidate.is_control));
    ranked.truncate(MAX_LISTED);
    let is_reordered = ranked.iter().enumerate().any(|(position, (nth, _))| position != *nth);
    let describe = |(nth, (document, candidate))| {
        let nth = if is_reordered { format!(" (nth {nth})") } else { String::new() };
        describe_candidate(page, &document, candidate) + &nth
    };
    Err(TargetError::Ambiguous { selector, total, listed: ranked.into_iter().map(describe).collect() }.into())
}

/// Returns up to `MAX_RESOLVED` matches, or only the `nth`. A stale ref gives no matches instead of an error.
pub async fn resolve_all(page: &Page, target: &Target) -> Result<Vec<Element>> {
    if let Some(reference) = target.reference() {
        return Ok(resolve_ref(page, reference).await?.into_iter().collect());
    }
    let limit = target.nth.map_or(MAX_RESOLVED, |nth| nth.saturating_add(1));
    let matches =
        select(page, &target.selector, limit, false).await?.candidates.into_iter().skip(target.nth.unwrap_or(0));
    Ok(matches.map(|(document, candidate)| refs::register(page, &document, candidate.element)).collect())
}

/// Returns the element that a ref pointed to when it was last shown, without asking the page whether it is still there.
pub(crate) fn resolve_cached(page: &Page, target: &Target) -> Option<Element> {
    let reference = target.reference()?;
    let RefEntry { document, node, role, name } = refs::look_up(page, reference).ok()??;
    let document = page.documents().into_iter().find(|current| current.id == document)?;
    Some(Element { document, node, reference, role: role.into(), name: name.into(), guessed: false })
}

/// Builds the error for an element that has been removed, listing its likely replacements.
pub async fn stale_element_error(page: &Page, element: &Element) -> Failure {
    let Element { document, node, reference, role, name, .. } = element;
    let entry = RefEntry { document: document.id, node: *node, role: (**role).into(), name: (**name).into() };
    stale_ref_error(page, *reference, entry).await
}

/// Selectors that match only this element in the whole tab, the most portable first.
pub async fn unique_selectors(page: &Page, element: &Element) -> Result<Vec<String>> {
    let mut unique = Vec::new();
    for locator in page.call(&element.document, &ListLocators { node: element.node }).await? {
        if is_unique_across_frames(page, &locator).await {
            unique.push(locator);
        }
    }
    Ok(unique)
}

/// The caller must already know that `locator` is unique within its own document.
pub(crate) async fn is_unique_across_frames(page: &Page, locator: &str) -> bool {
    page.documents().len() == 1 || select(page, locator, 0, false).await.is_ok_and(|matches| matches.total == 1)
}

/// Returns the element as it is now, or its last entry if it has been removed. The name is read again, because
/// confirmations and replies depend on the current one.
async fn resolve_ref(page: &Page, reference: Ref) -> Result<std::result::Result<Element, RefEntry>> {
    let Some(entry) = refs::look_up(page, reference)? else {
        let was_assigned = reference.0 <= RefCounter::last();
        return Err(
            if was_assigned { TargetError::ForeignRef(reference) } else { TargetError::UnknownRef(reference) }.into()
        );
    };
    let Some(document) = page.find_document(entry.document).await? else { return Ok(Err(entry)) };
    match page.call(&document, &DescribeElement { node: entry.node }).await {
        Ok(mut described) => {
            // Keep the role that the outline showed, which is more informative than the tag name.
            if matches!(&*entry.role, "clickable" | "draggable") || described.role == "a" {
                described.role = entry.role.into();
            }
            Ok(Ok(refs::register(page, &document, described)))
        }
        Err(failure) if failure.is_gone() => Ok(Err(entry)),
        Err(failure) => Err(failure),
    }
}

async fn stale_ref_error(page: &Page, reference: Ref, entry: RefEntry) -> Failure {
    let RefEntry { document, node, role, name } = entry;
    let own_document = page.documents().into_iter().find(|current| current.id == document);
    let search =
        FindReplacements { node: own_document.as_ref().map(|_| node), role: (*role).into(), name: (*name).into() };
    let with_document = own_document.is_none();
    let mut replacements = Vec::new();
    for document in own_document.map_or_else(|| page.documents(), |own_document| vec![own_document]) {
        let found = page.with_frame_timeout(&document, page.call(&document, &search)).await.unwrap_or_default();
        replacements.extend(found.into_iter().map(|candidate| describe_candidate(page, &document, candidate)));
        if !replacements.is_empty() {
            break;
        }
    }
    let named = if name.is_empty() { String::new() } else { format!(" {}", escape_refs(&quoted(&name, 80))) };
    TargetError::Stale { was: format!("{role}{named} {reference}"), with_document, replacements }.into()
}

pub(super) fn describe_candidate(
    page: &Page,
    document: &Document,
    Candidate { element, visible, context, .. }: Candidate,
) -> String {
    let hidden = if visible { "" } else { " (not visible)" };
    let frame = if document.parent.is_some() { " (in a frame)" } else { "" };
    let space = if context.is_empty() { "" } else { " " };
    format!("{}{hidden}{space}{}{frame}", refs::register(page, document, element), escape_refs(&context))
}

async fn select(page: &Page, selector: &str, limit: usize, with_context: bool) -> Result<Matches> {
    let invalid = |problem: &str| TargetError::Invalid { selector: selector.into(), problem: problem.into() };
    if selector.len() > MAX_SELECTOR_CHARS {
        return Err(invalid(&format!("It is longer than {MAX_SELECTOR_CHARS} characters")).into());
    }
    let with_frames = page.documents().len() > 1;
    let call = SelectElements { selector: selector.trim().into(), limit, with_frames, with_context };
    let frames = frames::visit_frames(page, &page.top()?, &|document| {
        let call = &call;
        Box::pin(async move {
            match page.call(&document, call).await? {
                SelectorMatches::Invalid(problem) => Err(invalid(&problem).into()),
                SelectorMatches::Matches { matches, total, frames } => Ok(((matches, total), frames)),
            }
        })
    })
    .await?;

    let unavailable_frames = frames.count_unavailable();
    let (by_document, mut denied_origins) = frames.into_values();
    let (mut candidates, mut total) = (Vec::new(), 0);
    for (document, (matches, count)) in by_document {
        candidates.extend(matches.into_iter().map(|candidate| (document.clone(), candidate)));
        total += count;
    }
    candidates.truncate(limit);
    denied_origins.truncate(MAX_LISTED);
    Ok(Matches { candidates, total, denied_origins, unavailable_frames })
}
