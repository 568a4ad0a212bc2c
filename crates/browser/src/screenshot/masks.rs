//! What a screenshot must not show. It is painted over in the picture, so the page is never touched.

use futures_util::future::try_join_all;
use tabwright_protocol::page::{
    Rect,
    input::{ReadViewport, ViewportInfo},
};

use crate::{
    dom,
    error::{BrowserError, Result},
    page::Page,
    tab::Document,
};

/// Those of all frames, in the top document's viewport.
pub(super) async fn collect(page: &Page) -> Result<Vec<Rect>> {
    let (top, documents) = (page.top()?, page.documents());
    let is_open = |frame: &str| documents.iter().any(|document| *document.frame == *frame && page.allows(document));
    let is_reachable = |document: &&Document| {
        let parent = |of: &Document| documents.iter().find(|it| Some(&it.frame) == of.parent.as_ref());
        document.parent.is_some()
            && !document.is_pdf_viewer()
            && std::iter::successors(parent(document), |it| parent(it)).all(|around| is_open(&around.frame))
    };
    let in_frames =
        try_join_all(documents.iter().filter(is_reachable).map(|document| collect_in_frame(page, document)));
    let (view, in_frames) = tokio::try_join!(read_secret_rects(page, &top), in_frames)?;
    Ok([view.secrets, in_frames.concat()].concat())
}

async fn read_secret_rects(page: &Page, document: &Document) -> Result<ViewportInfo> {
    page.call(document, &ReadViewport { with_secrets: !page.reveals_secrets(document) }).await
}

/// A frame that is closed, or that does not answer, is masked whole.
async fn collect_in_frame(page: &Page, document: &Document) -> Result<Vec<Rect>> {
    let secrets = page.with_frame_timeout(document, read_secret_rects(page, document)).await.map(|view| view.secrets);
    if secrets.as_ref().is_ok_and(Vec::is_empty) {
        return Ok(Vec::new());
    }
    let parent = page.documents().into_iter().find(|it| Some(&it.frame) == document.parent.as_ref());
    let Some(parent) = parent else { return Ok(Vec::new()) };
    let placement = match page.with_frame_timeout(&parent, dom::frame_transform(page, document)).await {
        Ok(placement) => placement,
        Err(failure) if failure.is_gone() && page.tab().state().frames.get(&document.frame).is_none() => {
            return Ok(Vec::new());
        }
        Err(failure) if parent.parent.is_some() && matches!(failure.browser(), Some(BrowserError::Unresponsive)) => {
            return Ok(Vec::new());
        }
        Err(failure) => return Err(failure),
    };
    Ok(match secrets {
        Ok(secrets) => secrets.into_iter().filter_map(|secret| placement.rect(secret)).collect(),
        Err(_) => Vec::from_iter(placement.bounds.filter(|_| placement.drawn)),
    })
}
