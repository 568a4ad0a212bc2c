//! Builds the outline, which is how an agent reads a page. The page script reads each document; this module joins the
//! frames, fits the result to a budget and assigns refs.

mod changes;
mod controls;
mod cursor;
mod find;
mod focus;
mod fold;
mod line;
mod listeners;
mod passages;
mod pdf;
mod probe;
mod repeats;
mod sections;
#[cfg(test)]
mod tests;
mod text;

use tabwright_protocol::page::{
    NodeId,
    outline::{LineKind, LocateFragment, Outline, OutlineLine, ReadOutline},
};

use crate::{
    dom::{self, Element, FrameResult, Ref, RefCounter},
    error::Result,
    page::Page,
    tab::Document,
};
pub use changes::{changes, changes_for};
pub(crate) use controls::locate_controls;
pub use cursor::Cursor;
pub use find::{Match, SearchResults, find};
use line::Line;
pub use passages::Reader;
pub use pdf::print_to_pdf;
pub(crate) use text::read_all_text;
pub use text::{TextContent, TextPart, read_text, visible_pdfs};

#[derive(Debug, Clone, Default)]
pub struct OutlineOptions {
    /// The maximum length, in characters.
    pub budget: usize,
    /// Read only this element or, if it is a heading, its section.
    pub scope: Option<Element>,
    pub only_interactive: bool,
    /// How many levels of indentation to show.
    pub depth: Option<usize>,
    /// Continue from this position instead of giving an overview.
    pub cursor: Option<Cursor>,
    /// Show only the part that the URL's fragment points to, if it points to one.
    pub at_fragment: bool,
    /// Who gets the outline of the whole page, if it is certain to reach an agent.
    pub reader: Option<Reader>,
}

impl OutlineOptions {
    pub fn within(budget: usize) -> Self {
        Self { budget, ..Self::default() }
    }
}

/// Returns the outline, which is empty if nothing is visible. Without a scope, it becomes the baseline for `changes`.
pub async fn read(page: &Page, options: OutlineOptions) -> Result<String> {
    page.retry_if_detached(|| read_once(page, options.clone())).await
}

async fn read_once(page: &Page, options: OutlineOptions) -> Result<String> {
    let (start, scope) = resolve_scope(page, options.scope.as_ref()).await?;
    let start_id = start.id;
    let remembers = options.reader.is_some();
    let is_whole_page = options.scope.is_none() && options.cursor.is_none() && options.depth.is_none();
    let budget = (is_whole_page && !options.only_interactive).then_some(options.budget);
    let anchor = options.cursor.and_then(Cursor::anchor);
    let mut frames = dom::visit_frames(page, &start, &|document| {
        let (scope, remembers, budget, anchor) =
            if document.id == start_id { (scope, remembers, budget, anchor) } else { Default::default() };
        Box::pin(async move {
            let read = |settings| ReadOutline { settings, scope, remembers, budget, anchor };
            let outline = probe::call_for_document(page, &document, read).await?;
            let frames = outline.lines.iter().filter(|line| line.0 == LineKind::Frame);
            let frames = frames.filter_map(|line| Some(line.4.first()?.0)).collect();
            Ok((outline, frames))
        })
    })
    .await?;

    let news = match &mut frames {
        FrameResult::Read { value, .. } => std::mem::take(&mut value.news),
        _ => Default::default(),
    };
    let (mut lines, mut documents) = (Vec::new(), Vec::new());
    append_frame_lines(frames, None, &mut lines, &mut documents);
    let mut focus = None;
    if options.only_interactive {
        lines = line::only_interactive(lines);
    } else if is_whole_page {
        focus = focus::in_front_of_modal(&lines);
        if focus.is_none() && options.at_fragment && start.url.contains('#') {
            let range = page.call(&start, &LocateFragment {}).await?;
            focus = range.and_then(|(from, to)| focus::with_frames(&lines, from..to));
        }
    }
    // The part in focus is what the agent has asked for, so none of it is folded.
    let reader = options.reader.map(|it| Reader { folds_repeats: it.folds_repeats && focus.is_none(), ..it });
    let showing = passages::prepare(page, &start, news, reader);
    let landmarks = (is_whole_page && !options.only_interactive).then(|| repeats::landmarks_in(&lines));
    let shown_landmarks = page.tab().slot::<repeats::ShownLandmarks>();
    let audience = reader.map(|reader| (reader.agent, start.site.origin().ascii_serialization()));
    if let (Some(landmarks), Some(audience)) = (&landmarks, &audience)
        && reader.is_some_and(|reader| reader.folds_repeats)
    {
        shown_landmarks.lock().fold(audience, landmarks, &mut lines);
    }
    let limits = fold::Limits {
        budget: options.budget,
        ref_chars: ref_chars(lines.iter().map(|line| line.marks.len() + 1).sum::<usize>().min(options.budget / 5)),
        depth: options.depth.unwrap_or(usize::MAX),
        cursor: options.cursor,
    };
    if let Some(landmarks) = landmarks {
        shown_landmarks.lock().remember(audience, landmarks, focus.is_none() && fold::fits(&lines, limits));
    }
    let assign_ref = |document: usize, mark: &_| dom::assign_ref(page, &documents[document], mark);
    let text = match focus {
        Some(focus) => fold::fold_around(lines, &focus, limits, assign_ref),
        None => fold::fold(lines, limits, assign_ref),
    };
    let Some(showing) = showing else { return Ok(text) };
    let lines: Vec<_> = text.split('\n').collect();
    Ok(showing.show(&lines, vec![true; lines.len()], options.budget).0.join("\n"))
}

/// The longest that a ref can be after `count` more are assigned, allowing for those that concurrent calls assign.
fn ref_chars(count: usize) -> usize {
    Ref(RefCounter::last() + count as u64 + 1_000).to_string().len()
}

/// Appends a frame's lines, with those of each frame inside it under that frame's own line. `host` is the index of that
/// line.
fn append_frame_lines(
    frame: FrameResult<Outline>,
    host: Option<usize>,
    lines: &mut Vec<Line>,
    documents: &mut Vec<Document>,
) {
    let FrameResult::Read { document, value, inner } = frame else { return };
    let index = documents.len();
    documents.push(document);
    let (depth, in_view, host_anchor) =
        host.map_or((0, true, None), |host| (lines[host].depth + 1, lines[host].in_view, lines[host].anchor));
    let (mut inner, mut unread) = (inner.into_iter(), value.unread.into_iter());
    let mut anchors = value.anchors.into_iter().peekable();
    for (n, OutlineLine(kind, own_depth, own_in_view, mut text, mut marks)) in value.lines.into_iter().enumerate() {
        let unread = if kind == LineKind::Unread { unread.next() } else { None };
        let anchor = anchors.next_if(|&(at, _)| at == n).map(|(_, node)| node).or(host_anchor);
        let heading_mark = marks.pop_if(|_| kind == LineKind::Heading);
        let frame = if kind == LineKind::Frame { inner.next().map(|(_, frame)| frame) } else { None };
        if let Some(placeholder) = frame.as_ref().and_then(FrameResult::placeholder) {
            text = format!("{text} {placeholder}");
        }
        let (depth, in_view) = (depth + own_depth, in_view && own_in_view);
        lines.push(Line { kind, depth, in_view, text, marks, heading_mark, document: index, unread, anchor });
        if let Some(frame) = frame {
            append_frame_lines(frame, Some(lines.len() - 1), lines, documents);
        }
    }
}

/// Returns the document and node at which to start reading. An `iframe` scope means the document inside it, which may
/// need a permission request.
async fn resolve_scope(page: &Page, scope: Option<&Element>) -> Result<(Document, Option<NodeId>)> {
    let Some(element) = scope else { return Ok((page.top()?, None)) };
    if element.document.is_pdf {
        return Ok((element.document.clone(), None));
    }
    if element.role == "iframe"
        && let Some(document) = page.cached_child_document(&element.document, element.node).await
    {
        // Ask for the other visible frames' sites in the same request. Those are the frames that outlines have visited.
        let visited = page.visited_frames();
        let others = page.documents().into_iter().filter(|other| visited.contains(&other.frame));
        let sites: Vec<_> = std::iter::once(document.site.clone()).chain(others.map(|other| other.site)).collect();
        page.gate().request(&sites).await?;
        return Ok((document, None));
    }
    Ok((element.document.clone(), Some(element.node)))
}
