//! What a screenshot must not show. It is painted over in the picture, so the page is never touched.

use futures_util::future::try_join_all;
use tabwright_protocol::page::{
    Rect,
    input::{ReadViewport, ViewportInfo},
};

use crate::{BrowserError, Document, Page, Result, input::has_gone};

impl Page {
    pub async fn view(&self) -> Result<ViewportInfo> {
        self.call(&self.top()?, &ReadViewport { with_secrets: false }).await
    }

    /// Those of all frames, in the top document's viewport.
    pub(super) async fn masks(&self) -> Result<Vec<Rect>> {
        let (top, documents) = (self.top()?, self.documents());
        let is_open = |frame: &str| documents.iter().any(|document| *document.frame == *frame && self.admits(document));
        let is_reachable = |document: &&Document| {
            let parent = |of: &Document| documents.iter().find(|it| Some(&it.frame) == of.parent.as_ref());
            document.parent.is_some()
                && !document.is_pdf_viewer()
                && std::iter::successors(parent(document), |it| parent(it)).all(|around| is_open(&around.frame))
        };
        let in_frames = try_join_all(documents.iter().filter(is_reachable).map(|document| self.masks_in(document)));
        let (view, in_frames) = tokio::try_join!(self.survey(&top), in_frames)?;
        Ok([view.secrets, in_frames.concat()].concat())
    }

    async fn survey(&self, document: &Document) -> Result<ViewportInfo> {
        self.call(document, &ReadViewport { with_secrets: !self.reveals_secrets(document) }).await
    }

    /// A frame that is closed, or that does not answer, is masked whole.
    async fn masks_in(&self, document: &Document) -> Result<Vec<Rect>> {
        let secrets = self.within_patience(document, self.survey(document)).await.map(|view| view.secrets);
        if secrets.as_ref().is_ok_and(Vec::is_empty) {
            return Ok(Vec::new());
        }
        let parent = self.documents().into_iter().find(|it| Some(&it.frame) == document.parent.as_ref());
        let Some(parent) = parent else { return Ok(Vec::new()) };
        let placement = match self.within_patience(&parent, self.placement(document)).await {
            Ok(placement) => placement,
            Err(failure) if has_gone(&failure) && self.tab().live().frames.get(&document.frame).is_none() => {
                return Ok(Vec::new());
            }
            Err(failure)
                if parent.parent.is_some() && matches!(failure.browser(), Some(BrowserError::Unresponsive)) =>
            {
                return Ok(Vec::new());
            }
            Err(failure) => return Err(failure),
        };
        Ok(match secrets {
            Ok(secrets) => secrets.into_iter().filter_map(|secret| placement.rect(secret)).collect(),
            Err(_) => Vec::from_iter(placement.bounds.filter(|_| placement.drawn)),
        })
    }
}
