//! Lists a page's documents, and steps between an `iframe` element and the document inside it.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use tabwright_protocol::page::{NodeId, input::AwaitMutation};
use tokio::time::Instant;

use super::Page;
use crate::{
    cdp::{
        dom::{DescribeNode, GetFrameOwner},
        page::FrameId,
    },
    error::{BrowserError, Result},
    tab::{Document, DocumentId, Frame},
    time,
};

/// A stuck frame must not hold up the rest of the page. One that has timed out before gets the shorter limit.
const FRAME_TIMEOUT: Duration = Duration::from_secs(2);
const STALLED_FRAME_TIMEOUT: Duration = Duration::from_millis(250);

/// Caches the frame that each `iframe` element holds.
#[derive(Default)]
struct FrameElements(HashMap<(DocumentId, NodeId), FrameId>);

/// The documents whose last call timed out.
#[derive(Default)]
struct StalledFrames(HashSet<DocumentId>);

impl Page {
    pub(crate) fn has_out_of_process_frames(&self) -> bool {
        self.documents().iter().any(|document| document.session.is_some())
    }

    pub(crate) fn has_frames_denying_input(&self) -> bool {
        self.documents().iter().any(|document| self.gate().check_input(&document.site).is_err())
    }

    /// Waits briefly for the top document to change. Its replacement counts as a change.
    pub(crate) async fn wait_for_mutation(&self) -> Result<()> {
        match self.call(&self.top()?, &AwaitMutation {}).await {
            Err(failure) if !failure.is_gone() => Err(failure),
            _ => Ok(()),
        }
    }

    /// The document in a frame element, whether or not the gate admits it. `None` while the frame has none.
    pub(crate) async fn child_document(&self, parent: &Document, frame_element: NodeId) -> Result<Option<Document>> {
        let object_id = self.handle_of(parent, frame_element).await?;
        let described = self.send(parent, &DescribeNode { object_id }).await?;
        Ok(described.node.frame_id.and_then(|frame| self.tab().state().frames.document(&frame)))
    }

    /// The parent document and the element in it that holds this one. `None` for the top document.
    pub(crate) async fn owner_of(&self, document: &Document) -> Result<Option<(Document, NodeId)>> {
        let Some(parent) = &document.parent else { return Ok(None) };
        let parent = self.tab().state().frames.document(parent).ok_or(BrowserError::DocumentGone)?;
        let owner = self.send(&parent, &GetFrameOwner { frame_id: document.frame.clone() }).await?;
        let node = self.nodes_of(&parent, &[owner.backend_node_id]).await?.pop();
        Ok(Some((parent, node.ok_or(BrowserError::DocumentGone)?)))
    }

    pub(crate) async fn with_frame_timeout<T>(
        &self,
        document: &Document,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        // Unboxed, the work would be stored in this future once for each place that awaits it.
        let work = Box::pin(work);
        if document.parent.is_none() {
            return work.await;
        }
        let cache = self.tab().slot::<StalledFrames>();
        let time_limit = if cache.lock().0.contains(&document.id) { STALLED_FRAME_TIMEOUT } else { FRAME_TIMEOUT };
        let leaving = self.tab().wait_until(|state| {
            state.frames.frame_of(document).is_none_or(|frame| frame.navigating_to.is_some()).then_some(())
        });
        let outcome = tokio::select! {
            biased;
            outcome = time::timeout(time_limit, work) => outcome,
            () = leaving => return Err(BrowserError::DocumentGone.into()),
        };
        let stalled = &mut cache.lock().0;
        match outcome {
            Some(_) => stalled.remove(&document.id),
            None => stalled.insert(document.id),
        };
        outcome.unwrap_or(Err(BrowserError::Unresponsive.into()))
    }

    /// Like `child_document`, but asks DevTools only once for each frame.
    pub(crate) async fn cached_child_document(&self, parent: &Document, node: NodeId) -> Option<Document> {
        let cache = self.tab().slot::<FrameElements>();
        let documents = self.documents();
        let known = cache.lock().0.get(&(parent.id, node)).cloned();
        if let Some(document) = documents.iter().find(|document| Some(&document.frame) == known.as_ref()) {
            return Some(document.clone());
        }
        if self.has_only_short_lived_new_frames(parent, &documents) {
            return None;
        }
        let document = self.child_document(parent, node).await.ok()??;
        let cache = &mut *cache.lock();
        cache.0.retain(|_, frame| documents.iter().any(|document| document.frame == *frame));
        self.tab().slot::<StalledFrames>().lock().0.retain(|id| documents.iter().any(|document| document.id == *id));
        cache.0.insert((parent.id, node), document.frame.clone());
        Some(document)
    }

    /// If so, finding out which element holds which of them would cost two round trips for nothing.
    fn has_only_short_lived_new_frames(&self, parent: &Document, documents: &[Document]) -> bool {
        if !self.tab().state().frame_churn.is_churning(Instant::now()) {
            return false;
        }
        let visited = self.visited_frames();
        let is_new = |it: &&Document| it.parent.as_ref() == Some(&parent.frame) && !visited.contains(&it.frame);
        documents.iter().filter(is_new).all(|document| self.is_navigating(document) || self.is_short_lived(document))
    }

    /// The frames that `cached_child_document` has been asked for.
    pub(crate) fn visited_frames(&self) -> Vec<FrameId> {
        self.tab().slot::<FrameElements>().lock().0.values().cloned().collect()
    }

    /// The allowed documents that are in use, parents first: the top one, and the subframes that have the page script.
    pub(crate) fn active_documents(&self) -> Vec<Document> {
        let mut documents = self.documents();
        documents.retain(|document| (document.parent.is_none() || self.has_script(document)) && self.allows(document));
        documents
    }

    /// Like `active_documents`, without the subframes that are navigating and so answer no commands.
    pub(crate) fn responsive_documents(&self) -> Vec<Document> {
        let mut documents = self.active_documents();
        documents.retain(|document| document.parent.is_none() || !self.is_navigating(document));
        documents
    }

    /// Whether the page will probably replace this subframe's document before a reply could make use of it. Injecting
    /// the page script into each such document would bring the browser to a halt.
    pub(crate) fn is_short_lived(&self, document: &Document) -> bool {
        let state = self.tab().state();
        let is_short_lived =
            |frame: &Frame| state.frame_churn.is_short_lived(&frame.url, frame.seen_at, Instant::now());
        state.frames.frame_of(document).is_some_and(is_short_lived)
    }

    pub(crate) fn is_navigating(&self, document: &Document) -> bool {
        self.tab().state().frames.get(&document.frame).is_some_and(|frame| frame.navigating_to.is_some())
    }
}
