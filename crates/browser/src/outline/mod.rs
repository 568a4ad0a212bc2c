//! What an agent reads of a page. The page script reads each document; this module joins the frames, fits the result
//! to a budget and assigns refs.

mod changes;
mod cursor;
mod find;
mod fold;
mod line;
mod listeners;
mod pdf;
mod probe;
mod sections;
#[cfg(test)]
mod tests;
mod text;

use tabwright_protocol::page::{
    NodeId,
    outline::{LineKind, OutlineLine, ReadOutline},
};

use crate::{
    dom::{self, Element, FrameResult, Ref, RefCounter},
    error::Result,
    page::Page,
    tab::Document,
};
pub use changes::changes;
pub use cursor::Cursor;
pub use find::{SearchResults, find};
use line::Line;
pub use pdf::print_to_pdf;
pub(crate) use text::read_all_text;
pub use text::{TextContent, read_text};

#[derive(Debug, Clone, Default)]
pub struct OutlineOptions {
    /// In characters.
    pub budget: usize,
    /// Only this element, or the section of this heading.
    pub scope: Option<Element>,
    pub only_interactive: bool,
    /// How many levels of indentation to show.
    pub depth: Option<usize>,
    /// Reads on from here instead of giving an overview.
    pub cursor: Option<Cursor>,
}

impl OutlineOptions {
    pub fn within(budget: usize) -> Self {
        Self { budget, ..Self::default() }
    }
}

/// Empty if nothing is visible. Without a scope, it is also the baseline for `changes`.
pub async fn read(page: &Page, options: OutlineOptions) -> Result<String> {
    page.retry_if_detached(|| read_once(page, options.clone())).await
}

async fn read_once(page: &Page, options: OutlineOptions) -> Result<String> {
    let (start, scope) = resolve_scope(page, options.scope.as_ref()).await?;
    let first = start.id;
    let frames = dom::visit_frames(page, &start, &|document| {
        let scope = scope.filter(|_| document.id == first);
        Box::pin(async move {
            let lines = probe::call_for_document(page, &document, |settings| ReadOutline { settings, scope }).await?;
            let frames = lines.iter().filter(|line| line.0 == LineKind::Frame);
            let frames = frames.filter_map(|line| Some(line.4.first()?.0)).collect();
            Ok((lines, frames))
        })
    })
    .await?;

    let (mut lines, mut documents) = (Vec::new(), Vec::new());
    splice(frames, 0, true, &mut lines, &mut documents);
    if options.only_interactive {
        lines = line::only_interactive(lines);
    }
    let limits = fold::Limits {
        budget: options.budget,
        ref_chars: ref_chars(lines.iter().map(|line| line.marks.len() + 1).sum::<usize>().min(options.budget / 5)),
        depth: options.depth.unwrap_or(usize::MAX),
        cursor: options.cursor,
    };
    Ok(fold::fold(lines, limits, |document, mark| dom::assign_ref(page, &documents[document], mark)))
}

/// How long a ref can be once `count` more are minted, with room for those that other calls mint meanwhile.
fn ref_chars(count: usize) -> usize {
    Ref(RefCounter::last() + count as u64 + 1_000).to_string().len()
}

/// Appends a frame's lines, with those of each frame inside it under that frame's own line.
fn splice(
    frame: FrameResult<Vec<OutlineLine>>,
    depth: usize,
    in_view: bool,
    lines: &mut Vec<Line>,
    documents: &mut Vec<Document>,
) {
    let FrameResult::Read { document, value, inner } = frame else { return };
    let index = documents.len();
    documents.push(document);
    let mut inner = inner.into_iter();
    for OutlineLine(kind, own_depth, own_view, mut text, mut marks) in value {
        let own = marks.pop_if(|_| kind == LineKind::Heading);
        let frame = if kind == LineKind::Frame { inner.next().map(|(_, frame)| frame) } else { None };
        if let Some(excuse) = frame.as_ref().and_then(FrameResult::placeholder) {
            text = format!("{text} {excuse}");
        }
        let (depth, in_view) = (depth + own_depth, in_view && own_view);
        lines.push(Line { kind, depth, in_view, text, marks, own, document: index });
        if let Some(frame) = frame {
            splice(frame, depth + 1, in_view, lines, documents);
        }
    }
}

/// Where reading starts for a `scope`: a frame element stands for its document, which the person may be asked for.
async fn resolve_scope(page: &Page, scope: Option<&Element>) -> Result<(Document, Option<NodeId>)> {
    let Some(element) = scope else { return Ok((page.top()?, None)) };
    if element.role == "iframe"
        && let Some(document) = page.cached_child_document(&element.document, element.node).await
    {
        // The frames that an outline has met are the visible ones.
        let met = page.visited_frames();
        let others = page.documents().into_iter().filter(|other| met.contains(&other.frame));
        let sites: Vec<_> = std::iter::once(document.site.clone()).chain(others.map(|other| other.site)).collect();
        page.gate().request(&sites).await?;
        return Ok((document, None));
    }
    Ok((element.document.clone(), Some(element.node)))
}
