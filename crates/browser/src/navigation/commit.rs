//! Starts a navigation and waits until it commits or fails.

use url::Url;

use super::{
    Destination,
    error::NavigationError,
    redirect_loop::{LastStop, STOP_TIMEOUT},
};
use crate::{
    cdp::page::{Navigate, NavigateToHistoryEntry, Reload},
    error::{Failure, Result, SIGN_IN_PROMPT},
    network::Outcome,
    page::Page,
    tab::{TabEvent, TabState},
    text::origin_of,
};

/// Ends when the tab holds the new document, or it is clear that none is coming.
pub(super) async fn start_and_wait(page: &Page, to: &Destination, history_entry: Option<i64>) -> Result<()> {
    let tab = page.tab();
    let place = |state: &TabState| state.frames.top().map(|top| (top.document, top.same_document_navigations));
    let before = place(&tab.state());
    match (to, history_entry) {
        // A new tab's blank page can run scripts; one that we navigate to cannot.
        (Destination::Url(url), _) if url.scheme() == "about" && page.top().is_ok_and(|top| top.site == *url) => {
            return Ok(());
        }
        (Destination::Url(url), _) => {
            let navigated = tab.send_unchecked(&None, &Navigate { url: url.to_string() }).await;
            let navigated = navigated.map_err(|failure| {
                explain_detachment(page, url).filter(|_| !failure.is_restricted_page()).unwrap_or(failure)
            })?;
            if let Some(reason) = navigated.error_text.filter(|reason| !reason.is_empty()) {
                if reason != "net::ERR_ABORTED" {
                    // Chrome's error page follows the answer, and the next call must find it there.
                    tab.wait_until(|state| (place(state) != before || state.blocking_error().is_some()).then_some(()))
                        .await;
                }
                return handle_load_error(page, url, reason, navigated.is_download);
            }
            if let Some(loader_id) = navigated.loader_id {
                return wait_for_commit(page, &loader_id).await;
            }
        }
        (_, Some(entry_id)) => drop(tab.send_unchecked(&None, &NavigateToHistoryEntry { entry_id }).await?),
        (_, None) => drop(tab.send_unchecked(&None, &Reload {}).await?),
    }
    let mut started = false;
    tab.wait_until(|state| {
        let navigating = state.frames.is_top_navigating();
        started |= navigating;
        // `Page.navigate` answers just before the commit, when an end without a document is no longer possible.
        let came_to_nothing = started && !navigating && !matches!(to, Destination::Url(_));
        (place(state) != before || came_to_nothing || state.blocking_error().is_some()).then_some(())
    })
    .await;
    Ok(())
}

/// Fails if a navigation of the old page's own takes the place of the one with this loader.
async fn wait_for_commit(page: &Page, loader_id: &str) -> Result<()> {
    let commit = page.tab().wait_until(|state| {
        let request = state.network.get(loader_id);
        let has_committed = state.frames.has_committed(loader_id) || state.blocking_error().is_some();
        let is_cancelled =
            request.is_some_and(|request| matches!(request.outcome, Outcome::Failed(_) | Outcome::Abandoned));
        (has_committed || is_cancelled).then_some(has_committed)
    });
    if commit.await { Ok(()) } else { Err(NavigationError::Superseded.into()) }
}

fn handle_load_error(page: &Page, url: &Url, reason: String, is_download: bool) -> Result<()> {
    let origin = origin_of(url.as_str());
    let status = page.tab().state().network.last_navigation().and_then(|request| request.status());
    let follows_stop = page.tab().slot::<LastStop>().lock().0.is_some_and(|at| at.elapsed() < STOP_TIMEOUT);
    match (reason.as_str(), status) {
        _ if is_download => page.tab().report(TabEvent::Line("the URL is a download, so the page stayed".to_owned())),
        ("net::ERR_ABORTED", Some(status @ (204 | 205))) => {
            page.tab().report(TabEvent::Line(format!("the server answered {status} with no page, so the page stayed")));
        }
        ("net::ERR_ABORTED", _) if follows_stop || page.tab().state().causes.has_page_navigated_itself() => {
            return Err(NavigationError::Superseded.into());
        }
        (SIGN_IN_PROMPT, _) => return Err(NavigationError::SignInPrompt(origin).into()),
        _ => return Err(NavigationError::Failed { origin, reason }.into()),
    }
    page.tab().update(|state| state.frames.navigation_ended());
    Ok(())
}

/// A certificate warning throws the debugger out before the navigation can answer.
fn explain_detachment(page: &Page, url: &Url) -> Option<Failure> {
    let reason = page.tab().state().network.last_navigation()?.failure()?.to_owned();
    Some(NavigationError::Failed { origin: origin_of(url.as_str()), reason }.into())
}
