//! Stepping between an `iframe` element and the document inside it.

use tabwright_protocol::page::NodeId;

use super::Page;
use crate::{
    BrowserError, Document, Result,
    cdp::dom::{DescribeNode, GetFrameOwner},
};

impl Page {
    /// The document in a frame element, whether or not the gate admits it. `None` while the frame has none.
    pub async fn child_document(&self, parent: &Document, frame_element: NodeId) -> Result<Option<Document>> {
        let object_id = self.object_of(parent, frame_element).await?;
        let described = self.send(parent, &DescribeNode { object_id }).await?;
        Ok(described.node.frame_id.and_then(|frame| self.tab().live().frames.document(&frame)))
    }

    /// The parent document and the element in it that holds this one. `None` for the top document.
    pub async fn owner_of(&self, document: &Document) -> Result<Option<(Document, NodeId)>> {
        let Some(parent) = &document.parent else { return Ok(None) };
        let parent = self.tab().live().frames.document(parent).ok_or(BrowserError::DocumentGone)?;
        let owner = self.send(&parent, &GetFrameOwner { frame_id: document.frame.clone() }).await?;
        let node = self.nodes_of(&parent, &[owner.backend_node_id]).await?.pop();
        Ok(Some((parent, node.ok_or(BrowserError::DocumentGone)?)))
    }
}
