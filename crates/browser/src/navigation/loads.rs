//! The page loads and API calls that a tab has made since a given time.

use tokio::time::Instant;

use super::result;
use crate::{network::Request, page::Page};

/// The API calls and page loads begun since `since`, oldest first.
pub fn loads_since(page: &Page, since: Instant) -> Vec<Request> {
    page.requests(|request| is_load_since(request, since)).entries
}

/// The last load of the top document that began since `since`, whether or not it gave a page.
pub fn page_load_since(page: &Page, since: Instant) -> Option<Request> {
    let top = result::current(page)?.document.frame;
    loads_since(page, since).into_iter().rfind(|request| request.is_document() && request.frame == top)
}

/// Waits for the loads since `since` that are under way now, and says whether there were any.
pub async fn wait_for_loads_since(page: &Page, since: Instant) -> bool {
    let (now, mut had_pending) = (Instant::now(), false);
    let is_awaited =
        |request: &Request| is_load_since(request, since) && request.seen_at <= now && request.is_pending();
    page.tab()
        .wait_until(|state| {
            let has_pending = state.network.iter().any(is_awaited);
            had_pending |= has_pending;
            (!has_pending).then_some(had_pending)
        })
        .await
}

fn is_load_since(request: &Request, since: Instant) -> bool {
    request.seen_at >= since && request.is_document_or_api_call()
}
