//! The page loads and API calls that a tab has made since a given time.

use tokio::time::Instant;

use super::result;
use crate::{network::Request, page::Page};

/// The API calls and page loads begun since `moment`, oldest first.
pub fn loads_since(page: &Page, moment: Instant) -> Vec<Request> {
    page.requests(|request| is_load_since(request, moment)).entries
}

/// The last load of the top document that began since `moment`, whether or not it gave a page.
pub fn page_load_since(page: &Page, moment: Instant) -> Option<Request> {
    let top = result::current(page)?.document.frame;
    loads_since(page, moment).into_iter().rfind(|request| request.is_document() && request.frame == top)
}

/// Waits for the loads since `moment` that are under way now, and says whether there were any.
pub async fn wait_for_loads_since(page: &Page, moment: Instant) -> bool {
    let (now, mut were_any) = (Instant::now(), false);
    let is_awaited =
        |request: &Request| is_load_since(request, moment) && request.seen_at <= now && request.is_pending();
    page.tab()
        .wait_until(|state| {
            let are_any = state.network.iter().any(is_awaited);
            were_any |= are_any;
            (!are_any).then_some(were_any)
        })
        .await
}

fn is_load_since(request: &Request, moment: Instant) -> bool {
    request.seen_at >= moment && request.is_document_or_api_call()
}
