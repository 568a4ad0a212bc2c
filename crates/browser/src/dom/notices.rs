//! Reads what a page says about an action.

use futures_util::future::join_all;
use tabwright_protocol::page::notices::{Notice, ReadNotices, WatchNotices};

use crate::{error::Result, page::Page, tab::Document};

/// Call before an action in `document`, so that `read` can tell which text the action made appear.
pub async fn watch(page: &Page, document: &Document) {
    drop(page.with_frame_timeout(document, page.call(document, &WatchNotices {})).await);
}

/// Reads the top document and the frames of `watched`. One that cannot be read, as while it shows a dialog, has no
/// notices.
pub async fn read(page: &Page, watched: &[Document]) -> Vec<Notice> {
    if page.tab().state().frames.is_top_navigating() {
        return Vec::new();
    }
    let is_watched = |document: &Document| watched.iter().any(|other| other.frame == document.frame);
    let mut documents = page.documents();
    documents.retain(|document| page.allows(document) && (document.parent.is_none() || is_watched(document)));
    let calls =
        documents.iter().map(|document| page.with_frame_timeout(document, page.call(document, &ReadNotices {})));
    join_all(calls).await.into_iter().flatten().flatten().collect()
}

/// Waits until the page has changed, or for a short time if it does not.
pub async fn wait_for_change(page: &Page) -> Result<()> {
    page.wait_for_mutation().await
}
