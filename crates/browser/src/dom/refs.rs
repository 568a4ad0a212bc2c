//! Refs, the names by which agents know elements. An element gets its ref when a reply first shows it.

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
    hash::Hash,
    str::FromStr,
};

use indexmap::IndexMap;
use tabwright_protocol::page::{
    NodeId,
    outline::{ElementDescription, LineElement},
};
use url::Url;

use super::ref_counter::RefCounter;
use crate::{
    error::Result,
    page::Page,
    tab::{Document, DocumentId},
    text::quoted,
};

/// When a tab has more refs than this, the oldest are forgotten.
const MAX_REFS: usize = 250_000;
/// A few refs into unloaded documents are kept, so that the error for a stale ref can suggest a replacement.
const MAX_UNLOADED_DOCUMENTS: usize = 2;
const MAX_UNLOADED_REFS: usize = 1_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ref(pub u64);

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ref_{}", self.0)
    }
}

impl FromStr for Ref {
    type Err = ();

    fn from_str(text: &str) -> std::result::Result<Self, ()> {
        let digits = text.strip_prefix("ref_").filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
        digits.and_then(|digits| digits.parse().ok()).map(Self).ok_or(())
    }
}

/// Displays as `button "Add" ref_61`.
#[derive(Debug, Clone)]
pub struct Element {
    pub document: Document,
    pub node: NodeId,
    pub reference: Ref,
    pub role: String,
    pub name: String,
    /// `name` is only a hint from an id, class or image.
    pub guessed: bool,
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { role, name, reference, guessed, .. } = self;
        match name.is_empty() {
            true => write!(f, "{role} {reference}"),
            false => {
                write!(f, "{role} {}{} {reference}", if *guessed { "~" } else { "" }, escape_refs(&quoted(name, 80)))
            }
        }
    }
}

/// Rewrites `ref_7` in page text as `ref\_7`, so that a page cannot forge a ref.
pub fn escape_refs(text: &str) -> std::borrow::Cow<'_, str> {
    let mut found = text.match_indices("ref_").map(|(at, _)| at).filter(|&at| {
        text[at + 4..].starts_with(|c: char| c.is_ascii_digit()) && !text[..at].ends_with(|c: char| c.is_alphanumeric())
    });
    let Some(first) = found.next() else { return text.into() };
    let mut escaped = String::new();
    let mut copied = 0;
    for at in std::iter::once(first).chain(found) {
        escaped.extend([&text[copied..at + 3], "\\"]);
        copied = at + 3;
    }
    (escaped + &text[copied..]).into()
}

/// What a ref pointed to when it was last shown.
#[derive(Debug, Clone)]
pub(crate) struct RefEntry {
    pub document: DocumentId,
    pub node: NodeId,
    pub role: Box<str>,
    pub name: Box<str>,
}

struct DocumentRefs {
    site: Url,
    by_node: HashMap<NodeId, Ref>,
}

#[derive(Default)]
pub(crate) struct RefTable {
    by_ref: BTreeMap<Ref, RefEntry>,
    documents: IndexMap<DocumentId, DocumentRefs>,
}

impl RefTable {
    fn refs_in(&mut self, page: &Page, document: &Document) -> &mut DocumentRefs {
        if !self.documents.contains_key(&document.id) {
            self.prune_old_documents(&page.documents());
        }
        let new = || DocumentRefs { site: document.site.clone(), by_node: HashMap::new() };
        self.documents.entry(document.id).or_insert_with(new)
    }

    fn prune_old_documents(&mut self, current: &[Document]) {
        let mut unloaded = 0;
        for (id, refs) in self.documents.iter_mut().rev() {
            if current.iter().all(|document| document.id != *id) {
                unloaded += 1;
                let mut oldest_first: Vec<_> =
                    refs.by_node.iter().map(|(&node, &reference)| (reference, node)).collect();
                oldest_first.sort_unstable();
                let kept = if unloaded <= MAX_UNLOADED_DOCUMENTS { MAX_UNLOADED_REFS } else { 0 };
                for (reference, node) in oldest_first.into_iter().skip(kept) {
                    self.by_ref.remove(&reference);
                    refs.by_node.remove(&node);
                }
                refs.by_node.shrink_to_fit();
            }
        }
        self.documents.retain(|_, refs| !refs.by_node.is_empty());
    }
}

/// Gives an element a ref, or reuses the one that it has.
pub(crate) fn register(page: &Page, document: &Document, described: ElementDescription) -> Element {
    let ElementDescription { node, role, name, guessed } = described;
    let reference = assign_ref(page, document, &LineElement(node, role.clone(), name.clone()));
    Element { document: document.clone(), node, reference, role, name, guessed }
}

pub(crate) fn assign_ref(page: &Page, document: &Document, LineElement(node, role, name): &LineElement) -> Ref {
    let table = page.tab().slot::<RefTable>();
    let table = &mut *table.lock();
    let refs = table.refs_in(page, document);
    let reference = *refs.by_node.entry(*node).or_insert_with(|| Ref(RefCounter::next()));
    let entry = RefEntry { document: document.id, node: *node, role: (**role).into(), name: (**name).into() };
    table.by_ref.insert(reference, entry);
    if table.by_ref.len() > MAX_REFS
        && let Some((_, oldest)) = table.by_ref.pop_first()
        && let Some(refs) = table.documents.get_mut(&oldest.document)
    {
        refs.by_node.remove(&oldest.node);
    }
    reference
}

/// The ref of each node, if a reply has shown it.
pub(crate) fn refs_of(page: &Page, document: &Document, nodes: impl IntoIterator<Item = NodeId>) -> Vec<Option<Ref>> {
    let table = page.tab().slot::<RefTable>();
    let table = table.lock();
    let refs = table.documents.get(&document.id);
    nodes.into_iter().map(|node| refs?.by_node.get(&node).copied()).collect()
}

/// Takes each ref from its element, and gives it to a node that has none and is certain to mean the same.
pub(crate) fn move_refs(page: &Page, document: &Document, moves: Vec<(Ref, NodeId)>) {
    let table = page.tab().slot::<RefTable>();
    let table = &mut *table.lock();
    for (reference, node) in moves {
        let old = table.by_ref.remove(&reference);
        if let Some(old) = &old
            && let Some(refs) = table.documents.get_mut(&old.document)
        {
            refs.by_node.remove(&old.node);
        }
        let (role, name) = old.map(|old| (old.role, old.name)).unwrap_or_default();
        table.refs_in(page, document).by_node.insert(node, reference);
        table.by_ref.insert(reference, RefEntry { document: document.id, node, role, name });
    }
}

/// Fails if the site that the ref came from is not granted.
pub(super) fn look_up(page: &Page, reference: Ref) -> Result<Option<RefEntry>> {
    let table = page.tab().slot::<RefTable>();
    let table = table.lock();
    let Some(entry) = table.by_ref.get(&reference) else { return Ok(None) };
    if let Some(refs) = table.documents.get(&entry.document) {
        page.gate().check(&refs.site)?;
    }
    Ok(Some(entry.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_ref_parses() {
        assert_eq!("ref_12".parse(), Ok(Ref(12)));
        for text in ["ref_", "ref_+1", "ref_1x", "12", "ref_99999999999999999999"] {
            assert_eq!(text.parse::<Ref>(), Err(()), "{text}");
        }
    }

    #[test]
    fn page_text_cannot_pass_for_a_ref() {
        assert_eq!(escape_refs("button \"Cancel\" ref_7, [x]ref_8"), "button \"Cancel\" ref\\_7, [x]ref\\_8");
        assert_eq!(escape_refs("href_1 ref_cell é"), "href_1 ref_cell é");
    }
}
