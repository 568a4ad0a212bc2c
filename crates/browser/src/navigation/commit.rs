//! Starts a navigation and waits until it commits or fails.

use std::time::Duration;

use tokio::time::timeout;
use url::Url;

use super::{Destination, error::NavigationError};
use crate::{
    cdp::page::{Navigate, NavigateToHistoryEntry, Reload},
    error::{BrowserError, Failure, Result, SIGN_IN_PROMPT},
    network::Outcome,
    page::Page,
    tab::{TabEvent, TabState},
    text::origin_of,
};

/// Chrome can report that a navigation was cancelled before it reports the one that took its place.
const SUPERSEDING_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Response {
    Page,
    /// A download, or an answer with no content. The tab keeps its page.
    NoPage,
}

/// Starts the navigation, and returns when the tab holds the new document or it is clear that none is coming.
pub(super) async fn start_and_wait(page: &Page, to: &Destination, history_entry: Option<i64>) -> Result<Response> {
    let tab = page.tab();
    let position = |state: &TabState| state.frames.top().map(|top| (top.document, top.same_document_navigations));
    let loader = |state: &TabState| state.frames.top().map(|top| top.loader_id.clone());
    let before = position(&tab.state());
    let old_loader = loader(&tab.state());
    match (to, history_entry) {
        // Stay on a new tab's blank page, because it can run scripts and one that we navigate to cannot.
        (Destination::Url(url), _) if url.scheme() == "about" && page.top().is_ok_and(|top| top.site == *url) => {
            return Ok(Response::Page);
        }
        (Destination::Url(url), _) => {
            let navigated = tab.send_unchecked(&None, &Navigate { url: url.to_string() }).await;
            let navigated = navigated.map_err(|failure| {
                explain_detachment(page, url).filter(|_| !failure.is_restricted_page()).unwrap_or(failure)
            })?;
            if let Some(reason) = navigated.error_text.filter(|reason| !reason.is_empty()) {
                if reason != "net::ERR_ABORTED" {
                    // Chrome shows its error page only after answering. Wait for it, so that the next call finds it
                    // there. The old document's scripts can end before that, so its id is no sign of it.
                    tab.wait_until(|state| {
                        (loader(state) != old_loader || state.blocking_error().is_some()).then_some(())
                    })
                    .await;
                }
                return handle_load_error(page, url, reason, navigated.is_download).await.map(|()| Response::NoPage);
            }
            if let Some(loader_id) = navigated.loader_id {
                return wait_for_commit(page, &loader_id).await.map(|()| Response::Page);
            }
        }
        (_, Some(entry_id)) => drop(tab.send_unchecked(&None, &NavigateToHistoryEntry { entry_id }).await?),
        (_, None) => drop(tab.send_unchecked(&None, &Reload {}).await?),
    }
    let mut started = false;
    tab.wait_until(|state| {
        let navigating = state.frames.is_top_navigating();
        started |= navigating;
        // A navigation can end without a document, except after `Page.navigate` has answered, which it does just before
        // the commit.
        let was_cancelled = started && !navigating && !matches!(to, Destination::Url(_));
        (position(state) != before || was_cancelled || state.blocking_error().is_some()).then_some(())
    })
    .await;
    Ok(Response::Page)
}

/// Fails if the old page crashes, or starts a navigation that cancels the one with this loader.
async fn wait_for_commit(page: &Page, loader_id: &str) -> Result<()> {
    let commit = page.tab().wait_until(|state| match state.blocking_error() {
        _ if state.frames.has_committed(loader_id) => Some(Ok(())),
        Some(crash @ BrowserError::Crashed) => Some(Err(crash.into())),
        Some(_) => Some(Ok(())),
        None => matches!(state.network.get(loader_id)?.outcome, Outcome::Failed(_) | Outcome::Abandoned)
            .then(|| Err(NavigationError::Superseded.into())),
    });
    commit.await
}

/// Whether the page started a navigation of its own, once ours to `url` has been cancelled.
async fn is_superseded(page: &Page, url: &Url) -> bool {
    let other = page.tab().wait_until(|state| {
        let goes_elsewhere = state.frames.top()?.navigating_to.as_ref().is_some_and(|to| to != url.as_str());
        (goes_elsewhere || state.causes.has_page_navigated_itself()).then_some(())
    });
    timeout(SUPERSEDING_TIMEOUT, other).await.is_ok()
}

async fn handle_load_error(page: &Page, url: &Url, reason: String, is_download: bool) -> Result<()> {
    let origin = origin_of(url.as_str());
    let status = page.tab().state().network.last_navigation().and_then(|request| request.status());
    match (reason.as_str(), status) {
        _ if is_download => page.tab().report(TabEvent::Line("the URL is a download, so the page stayed".to_owned())),
        ("net::ERR_ABORTED", Some(status @ (204 | 205))) => {
            page.tab().report(TabEvent::Line(format!("the server answered {status} with no page, so the page stayed")));
        }
        ("net::ERR_ABORTED", _) if is_superseded(page, url).await => {
            return Err(NavigationError::Superseded.into());
        }
        (SIGN_IN_PROMPT, _) => return Err(NavigationError::SignInPrompt(origin).into()),
        _ => return Err(NavigationError::Failed { origin, reason }.into()),
    }
    page.tab().update(|state| state.frames.navigation_ended());
    Ok(())
}

/// Finds the reason in the network log, because on a certificate warning the debugger detaches before `Page.navigate`
/// answers.
fn explain_detachment(page: &Page, url: &Url) -> Option<Failure> {
    let reason = page.tab().state().network.last_navigation()?.failure()?.to_owned();
    Some(NavigationError::Failed { origin: origin_of(url.as_str()), reason }.into())
}
