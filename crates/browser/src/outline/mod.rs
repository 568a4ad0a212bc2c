//! How an agent sees a page. Each document's script reads it; this joins the frames, fits the budget and mints refs.

mod changes;
mod content;
mod cursor;
mod find;
mod fold;
mod frames;
mod line;
mod listeners;
mod reading;
mod sections;
#[cfg(test)]
mod tests;

pub use content::Content;
pub use cursor::Cursor;
pub use find::Found;
pub(crate) use frames::Frame;
use line::Line;
use tabwright_protocol::page::outline::{LineKind, OutlineLine, ReadOutline};

use crate::{Document, Element, Page, Ref, RefCounter, Result};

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

impl Page {
    /// Empty if nothing is visible. Without a scope, it is also the baseline for `changes`.
    pub async fn outline(&self, options: OutlineOptions) -> Result<String> {
        self.retry_if_detached(|| self.outline_once(options.clone())).await
    }

    async fn outline_once(&self, options: OutlineOptions) -> Result<String> {
        let (start, scope) = self.starting_point(options.scope.as_ref()).await?;
        let first = start.id;
        let frames = self
            .through_frames(&start, &|document| {
                let scope = scope.filter(|_| document.id == first);
                Box::pin(async move {
                    let lines = self.read_whole(&document, |settings| ReadOutline { settings, scope }).await?;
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
        Ok(fold::fold(lines, limits, |document, mark| self.mint(&documents[document], mark)))
    }
}

/// How long a ref can be once `count` more are minted, with room for those that other calls mint meanwhile.
fn ref_chars(count: usize) -> usize {
    Ref(RefCounter::last() + count as u64 + 1_000).to_string().len()
}

/// Appends a frame's lines, with those of each frame inside it under that frame's own line.
fn splice(
    frame: Frame<Vec<OutlineLine>>,
    depth: usize,
    in_view: bool,
    lines: &mut Vec<Line>,
    documents: &mut Vec<Document>,
) {
    let Frame::Read { document, value, inner } = frame else { return };
    let index = documents.len();
    documents.push(document);
    let mut inner = inner.into_iter();
    for OutlineLine(kind, own_depth, own_view, mut text, mut marks) in value {
        let own = marks.pop_if(|_| kind == LineKind::Heading);
        let frame = if kind == LineKind::Frame { inner.next().map(|(_, frame)| frame) } else { None };
        if let Some(excuse) = frame.as_ref().and_then(Frame::excuse) {
            text = format!("{text} {excuse}");
        }
        let (depth, in_view) = (depth + own_depth, in_view && own_view);
        lines.push(Line { kind, depth, in_view, text, marks, own, document: index });
        if let Some(frame) = frame {
            splice(frame, depth + 1, in_view, lines, documents);
        }
    }
}
