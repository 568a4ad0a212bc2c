//! Keeps the text of a tab's PDFs for a short while, so that reading on does not fetch and parse them again.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use tabwright_browser::{Tab, tab::DocumentId};

use super::{Content, MAX_PDFS};

const LIFETIME: Duration = Duration::from_secs(300);

#[derive(Default)]
struct Cache(VecDeque<(DocumentId, Arc<Content>)>);

pub(super) fn get(tab: &Tab, document: DocumentId) -> Option<Arc<Content>> {
    tab.slot::<Cache>().lock().0.iter().find(|(id, _)| *id == document).map(|(_, content)| content.clone())
}

pub(super) fn insert(tab: &Tab, document: DocumentId, content: Content) -> Arc<Content> {
    let (cache, content) = (tab.slot::<Cache>(), Arc::new(content));
    cache.lock().0.push_front((document, content.clone()));
    cache.lock().0.truncate(MAX_PDFS);
    let cache = Arc::downgrade(&cache);
    tokio::spawn(async move {
        tokio::time::sleep(LIFETIME).await;
        if let Some(cache) = cache.upgrade() {
            cache.lock().0.retain(|(id, _)| *id != document);
        }
    });
    content
}
