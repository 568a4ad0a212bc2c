//! Doing one thing in a document and in every visible frame below it.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use futures_util::future::{BoxFuture, join_all};
use tabwright_protocol::page::NodeId;

use crate::{BrowserError, Document, DocumentId, Page, Result, cdp::page::FrameId};

const MOST_FRAMES: usize = 60;
const DEEPEST: usize = 12;
/// A stuck frame must not hold up the rest of the page, least of all again and again.
const FRAME_PATIENCE: Duration = Duration::from_secs(2);
const STALLED_PATIENCE: Duration = Duration::from_millis(250);

pub(crate) enum Frame<T> {
    Read {
        document: Document,
        value: T,
        inner: Vec<(NodeId, Frame<T>)>,
    },
    /// The gate does not admit it.
    Closed(Document),
    /// It has no document, shows an error page or did not answer.
    Unread,
}

impl<T> Frame<T> {
    /// Each frame before those inside it.
    pub fn flattened(mut self) -> Vec<Self> {
        let inner = if let Self::Read { inner, .. } = &mut self { std::mem::take(inner) } else { Vec::new() };
        std::iter::once(self).chain(inner.into_iter().flat_map(|(_, frame)| frame.flattened())).collect()
    }

    /// Why there is no content, in words that follow the frame's own line.
    pub fn excuse(&self) -> Option<String> {
        match self {
            Self::Read { .. } => None,
            Self::Closed(document) if document.is_pdf_viewer() => {
                Some("(this is a PDF: take a screenshot to read it; add #page=N to its URL for a page)".to_owned())
            }
            Self::Closed(document) => {
                Some(format!("({} is not granted)", crate::text::origin_of(document.site.as_str())))
            }
            Self::Unread => Some("(not loaded, or not answering)".to_owned()),
        }
    }
}

/// Gives its result for one document, and the frame elements to go on into.
type Visit<'a, T> = dyn Fn(Document) -> BoxFuture<'a, Result<(T, Vec<NodeId>)>> + Sync + 'a;

#[derive(Default)]
struct FrameMemory {
    frame_of: HashMap<(DocumentId, NodeId), FrameId>,
    stalled: HashSet<DocumentId>,
}

impl Page {
    /// Fails only if `start` does. Frames of one level are visited side by side.
    pub(crate) async fn through_frames<'a, T: Send>(&self, start: &Document, visit: &Visit<'a, T>) -> Result<Frame<T>> {
        let (value, frames) = visit(start.clone()).await?;
        Ok(Frame::Read { document: start.clone(), value, inner: self.visit_inner(start, frames, visit, 1).await })
    }

    fn visit_inner<'s, 'a: 's, T: Send + 's>(
        &'s self,
        parent: &'s Document,
        frames: Vec<NodeId>,
        visit: &'s Visit<'a, T>,
        depth: usize,
    ) -> BoxFuture<'s, Vec<(NodeId, Frame<T>)>> {
        let one = move |(n, node): (usize, NodeId)| async move {
            let within_bounds = n < MOST_FRAMES && depth <= DEEPEST;
            let document = if within_bounds { self.document_in(parent, node).await } else { None };
            let frame = match document {
                None => Frame::Unread,
                Some(document) if !self.admits(&document) => Frame::Closed(document),
                // Chrome holds its commands back until the next document is there.
                Some(document) if self.is_navigating(&document) => Frame::Unread,
                Some(document) => match self.within_patience(&document, visit(document.clone())).await {
                    Ok((value, frames)) => {
                        let inner = self.visit_inner(&document, frames, visit, depth + 1).await;
                        Frame::Read { document, value, inner }
                    }
                    Err(_) => Frame::Unread,
                },
            };
            (node, frame)
        };
        Box::pin(join_all(frames.into_iter().enumerate().map(one)))
    }

    pub(crate) async fn within_patience<T>(
        &self,
        document: &Document,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        if document.parent.is_none() {
            return work.await;
        }
        let memory = self.tab().state::<FrameMemory>();
        let patience = if memory.lock().stalled.contains(&document.id) { STALLED_PATIENCE } else { FRAME_PATIENCE };
        let leaving = self.tab().until(|live| {
            live.frames.holding(document).is_none_or(|frame| frame.navigating_to.is_some()).then_some(())
        });
        let outcome = tokio::select! {
            biased;
            outcome = tokio::time::timeout(patience, work) => outcome,
            () = leaving => return Err(BrowserError::DocumentGone.into()),
        };
        let stalled = &mut memory.lock().stalled;
        match outcome {
            Ok(_) => stalled.remove(&document.id),
            Err(_) => stalled.insert(document.id),
        };
        outcome.unwrap_or(Err(BrowserError::Unresponsive.into()))
    }

    /// Like `child_document`, but asks DevTools only once for each frame.
    pub(crate) async fn document_in(&self, parent: &Document, node: NodeId) -> Option<Document> {
        let memory = self.tab().state::<FrameMemory>();
        let documents = self.documents();
        let known = memory.lock().frame_of.get(&(parent.id, node)).cloned();
        if let Some(document) = documents.iter().find(|document| Some(&document.frame) == known.as_ref()) {
            return Some(document.clone());
        }
        let document = self.child_document(parent, node).await.ok()??;
        let memory = &mut *memory.lock();
        memory.frame_of.retain(|_, frame| documents.iter().any(|document| document.frame == *frame));
        memory.stalled.retain(|id| documents.iter().any(|document| document.id == *id));
        memory.frame_of.insert((parent.id, node), document.frame.clone());
        Some(document)
    }

    /// Where reading starts for a `scope`: a frame element stands for its document, which the person may be asked for.
    pub(crate) async fn starting_point(&self, scope: Option<&crate::Element>) -> Result<(Document, Option<NodeId>)> {
        let Some(element) = scope else { return Ok((self.top()?, None)) };
        if element.role == "iframe"
            && let Some(document) = self.document_in(&element.document, element.node).await
        {
            // The frames that an outline has met are the visible ones.
            let met: Vec<_> = self.tab().state::<FrameMemory>().lock().frame_of.values().cloned().collect();
            let others = self.documents().into_iter().filter(|other| met.contains(&other.frame));
            let sites: Vec<_> = std::iter::once(document.site.clone()).chain(others.map(|other| other.site)).collect();
            self.gate().request(&sites).await?;
            return Ok((document, None));
        }
        Ok((element.document.clone(), Some(element.node)))
    }
}
