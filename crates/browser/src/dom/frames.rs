//! Runs one operation in a document and in every visible frame below it.

use futures_util::future::{BoxFuture, join_all};
use tabwright_protocol::page::NodeId;

use crate::{error::Result, page::Page, tab::Document, text::origin_of};

const MAX_FRAMES: usize = 60;
const MAX_FRAME_DEPTH: usize = 12;

pub(crate) enum FrameResult<T> {
    Read {
        document: Document,
        value: T,
        inner: Vec<(NodeId, FrameResult<T>)>,
    },
    /// The frame's site is not granted.
    Denied(Document),
    /// The frame has no document, shows an error page or did not answer.
    Unavailable,
    /// The frame in which a PDF's document holds Chrome's viewer.
    PdfViewer,
}

impl<T> FrameResult<T> {
    /// Flattens the tree, with each frame before those inside it.
    pub fn into_flat(mut self) -> Vec<Self> {
        let inner = if let Self::Read { inner, .. } = &mut self { std::mem::take(inner) } else { Vec::new() };
        std::iter::once(self).chain(inner.into_iter().flat_map(|(_, frame)| frame.into_flat())).collect()
    }

    /// Splits the tree into the documents that were read, each frame before those inside it, and the origins of the
    /// frames that are not granted.
    pub fn into_values(self) -> (Vec<(Document, T)>, Vec<String>) {
        let (mut values, mut denied_origins) = (Vec::new(), Vec::new());
        for frame in self.into_flat() {
            match frame {
                Self::Read { document, value, .. } => values.push((document, value)),
                Self::Denied(document) => denied_origins.push(origin_of(document.site.as_str())),
                Self::Unavailable | Self::PdfViewer => {}
            }
        }
        denied_origins.sort();
        denied_origins.dedup();
        (values, denied_origins)
    }

    pub fn count_unavailable(&self) -> usize {
        match self {
            Self::Read { inner, .. } => inner.iter().map(|(_, frame)| frame.count_unavailable()).sum(),
            frame => usize::from(matches!(frame, Self::Unavailable)),
        }
    }

    /// The text to show in place of a frame's content when it could not be read.
    pub fn placeholder(&self) -> Option<String> {
        match self {
            Self::Read { .. } => None,
            Self::PdfViewer => Some("(this is a PDF: get_page_text and find read it)".to_owned()),
            Self::Denied(document) => Some(format!("({} is not granted)", origin_of(document.site.as_str()))),
            Self::Unavailable => Some("(not loaded, or not answering)".to_owned()),
        }
    }
}

/// Returns its result for one document, and the frame elements to visit next.
type Visit<'a, T> = dyn Fn(Document) -> BoxFuture<'a, Result<(T, Vec<NodeId>)>> + Sync + 'a;

/// Fails only if the visit to `start` fails. Sibling frames are visited concurrently.
pub(crate) async fn visit_frames<'a, T: Send>(
    page: &Page,
    start: &Document,
    visit: &Visit<'a, T>,
) -> Result<FrameResult<T>> {
    let (value, frames) = visit(start.clone()).await?;
    Ok(FrameResult::Read { document: start.clone(), value, inner: visit_children(page, start, frames, visit, 1).await })
}

fn visit_children<'s, 'a: 's, T: Send + 's>(
    page: &'s Page,
    parent: &'s Document,
    frames: Vec<NodeId>,
    visit: &'s Visit<'a, T>,
    depth: usize,
) -> BoxFuture<'s, Vec<(NodeId, FrameResult<T>)>> {
    let visit_child = move |(n, node): (usize, NodeId)| async move {
        if parent.is_pdf {
            return (node, FrameResult::PdfViewer);
        }
        let within_limits = n < MAX_FRAMES && depth <= MAX_FRAME_DEPTH;
        let document = if within_limits { page.cached_child_document(parent, node).await } else { None };
        let frame = match document {
            None => FrameResult::Unavailable,
            Some(document) if !page.allows(&document) => FrameResult::Denied(document),
            // Chrome holds back a navigating frame's commands until the next document has arrived.
            Some(document) if page.is_navigating(&document) => FrameResult::Unavailable,
            Some(document) if page.is_short_lived(&document) => FrameResult::Unavailable,
            Some(document) => match page.with_frame_timeout(&document, visit(document.clone())).await {
                Ok((value, frames)) => {
                    let inner = visit_children(page, &document, frames, visit, depth + 1).await;
                    FrameResult::Read { document, value, inner }
                }
                Err(_) => FrameResult::Unavailable,
            },
        };
        (node, frame)
    };
    Box::pin(join_all(frames.into_iter().enumerate().map(visit_child)))
}
