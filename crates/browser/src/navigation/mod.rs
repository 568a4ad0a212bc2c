//! Navigates a tab and waits for the new page.

mod commit;
mod error;
mod loads;
mod redirect_loop;
mod result;

use std::time::Duration;

use tabwright_protocol::{
    ErrorCode,
    extension::tabs::{NavigateTab, ReloadTab},
};
use tokio::time::{Instant, timeout_at};
use url::Url;

use crate::{
    beforeunload,
    cdp::page::{GetNavigationHistory, StopLoading},
    dialog::DialogAnswer,
    error::{BrowserError, Result},
    page::Page,
    settle::{self, Action, Settled},
    tab::{DetachCause, LoadState, Tab, TabEvent, TabState},
    time::Deadlines,
};
use commit::Response;
use error::NavigationError;
pub use loads::{loads_since, page_load_since, wait_for_loads_since};
use redirect_loop::MAX_STOP_ATTEMPTS;
pub use result::{NavigationResult, current, take_change, title};

pub const NETWORK_IDLE: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, PartialEq)]
pub enum Destination {
    Url(Url),
    Back,
    Forward,
    Reload,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum WaitUntil {
    None,
    Domcontentloaded,
    Load,
    NetworkIdle,
}

#[derive(Debug, Clone)]
pub struct Navigation {
    pub to: Destination,
    /// By default, settling waits a limited time for the load, the page's first data and its rendering.
    pub wait_until: Option<WaitUntil>,
    pub timeout: Duration,
    pub force: bool,
}

impl Navigation {
    /// Waits as usual, and forces nothing.
    pub fn new(to: Destination, timeout: Duration) -> Self {
        Self { to, wait_until: None, timeout, force: false }
    }
}

/// Stops the tab's loading when dropped, so that a timeout or a cancelled call ends the navigation. Forget it on
/// success.
struct StopLoadingGuard<'a>(&'a Tab);

impl Drop for StopLoadingGuard<'_> {
    fn drop(&mut self) {
        self.0.send_and_forget(&None, &StopLoading {});
    }
}

/// Of a load's many requests, the result holds only those that a mock changed.
pub async fn navigate(page: &Page, navigation: Navigation) -> Result<Settled> {
    let began = Instant::now();
    let mut settled =
        navigate_with_recovery(page, navigation).await.inspect_err(|failure| result::mark_reported(page, failure))?;
    settled.requests = page.requests(|request| request.interference.is_some() && request.seen_at >= began).entries;
    Ok(settled)
}

async fn navigate_with_recovery(page: &Page, navigation: Navigation) -> Result<Settled> {
    // A tab that cannot be attached to usually loads without the debugger. Interceptors would miss that load, and so
    // would the status and the logs of the page that replaces a crashed one.
    let replaces_crashed_page = || {
        matches!(navigation.to, Destination::Url(_))
            && matches!(page.tab().state().blocking_error(), Some(BrowserError::Crashed))
    };
    if (page.tab().is_intercepting() || replaces_crashed_page())
        && page.tab().wake().await.is_err_and(|failure| can_recover_by_navigating(&navigation, failure.browser()))
    {
        return Box::pin(navigate_from_blank_page(page, navigation)).await;
    }
    let mut outcome = navigate_once(page, &navigation).await;
    for _ in 0..MAX_STOP_ATTEMPTS {
        if !outcome.as_ref().is_err_and(|failure| matches!(failure.downcast_ref(), Some(NavigationError::Superseded))) {
            break;
        }
        redirect_loop::stop(page).await?;
        outcome = navigate_once(page, &navigation).await;
    }
    // Chrome refused the command, so nothing has happened yet.
    if outcome.as_ref().is_err_and(|failure| failure.is_restricted_page()) && page.tab().is_attached() {
        page.tab().mark_detached(DetachCause::Detached);
        outcome = navigate_once(page, &navigation).await;
    }
    let is_stuck = outcome.as_ref().is_err_and(|failure| failure.code() == ErrorCode::PageUnresponsive);
    let is_forced = navigation.force && matches!(navigation.to, Destination::Url(_) | Destination::Reload);
    let has_crashed = outcome.as_ref().is_err_and(|failure| failure.code() == ErrorCode::TabCrashed);
    if (is_stuck && is_forced) || (has_crashed && replaces_crashed_page()) {
        return navigate_from_blank_page(page, navigation).await;
    }
    outcome
}

async fn navigate_from_blank_page(page: &Page, navigation: Navigation) -> Result<Settled> {
    let to = match (page.abandon_stuck_page().await?, navigation.to) {
        (Some(old_url), Destination::Reload) => Destination::Url(old_url),
        (_, to) => to,
    };
    navigate_once(page, &Navigation { to, ..navigation }).await
}

async fn navigate_once(page: &Page, navigation: &Navigation) -> Result<Settled> {
    if let Destination::Url(url) = &navigation.to {
        page.gate().request(std::slice::from_ref(url)).await?;
    }
    let deadline = Instant::now() + navigation.timeout;
    let tab = page.tab();
    let action = match tab.wake().await {
        Err(failure) if navigation.force && failure.code() == ErrorCode::DialogOpen => None,
        Err(failure) if !can_recover_by_navigating(navigation, failure.browser()) => return Err(failure),
        Err(_) => Some(navigate_without_debugger(page, &navigation.to).await?),
        Ok(()) => None,
    };
    let mut response = Response::Page;
    let action = match action {
        Some(action) => action,
        None => {
            let entry = history_entry(page, &navigation.to).await?;
            if tab.state().causes.is_redirect_loop(Instant::now()) && matches!(navigation.to, Destination::Url(_)) {
                redirect_loop::stop(page).await?;
            } else if !is_fragment_jump(page, &navigation.to) {
                beforeunload::prepare_to_navigate(page, navigation.force).await?;
            } else if page.top()?.is_pdf {
                let line =
                    "Chrome's PDF viewer does not move for a new #fragment; scroll it, or pass page to get_page_text";
                tab.report(TabEvent::Line(line.to_owned()));
            }
            let mut action = settle::start_action(page, None, navigation.force.then_some(DialogAnswer::Accept(None)));
            // Chrome does not say in advance whether a history entry belongs to the same document.
            if navigation.wait_until.is_none() && (entry.is_some() || is_fragment_jump(page, &navigation.to)) {
                Box::pin(action.follow_in_same_document()).await;
            }
            let committed = commit::start_and_wait(page, &navigation.to, entry);
            if navigation.wait_until == Some(WaitUntil::None) {
                let started = tab.wait_until(|state| state.frames.is_top_navigating().then_some(()));
                tokio::select! { biased; committed = committed => committed.map(drop)?, () = started => {} }
                return Ok(action.outcome(true));
            }
            let loading = StopLoadingGuard(tab);
            let committed = timeout_at(deadline, committed).await;
            let committed = committed.map_err(|_| NavigationError::NoResponse(navigation.timeout))?;
            std::mem::forget(loading);
            response = committed?;
            action
        }
    };

    let reached = |state: &mut TabState, deadlines: &mut Deadlines| {
        let loaded = |stage| state.frames.top().is_some_and(|top| top.loaded >= stage && top.navigating_to.is_none());
        let reached = match navigation.wait_until {
            None | Some(WaitUntil::None) => true,
            Some(WaitUntil::Domcontentloaded) => loaded(LoadState::DomContentLoaded),
            Some(WaitUntil::Load) => loaded(LoadState::Load),
            Some(WaitUntil::NetworkIdle) => loaded(LoadState::Load) && state.network.is_idle(NETWORK_IDLE, deadlines),
        };
        (reached || state.blocking_error().is_some()).then_some(())
    };
    let settling = || async {
        match navigation.wait_until {
            None => timeout_at(deadline, action.wait()).await,
            Some(_) => timeout_at(deadline, tab.wait_until_timed(reached)).await,
        }
    };
    let loading = StopLoadingGuard(tab);
    let mut settled = page.inject_during(settling()).await;
    // Another extension's frame can detach the debugger before the page has loaded, which ends the wait early.
    if page.reattach().await && settled.is_ok() {
        settled = Box::pin(settling()).await;
    }
    std::mem::forget(loading);
    page.reattach().await;
    result::check_loaded(page)?;
    if response == Response::Page && matches!(&navigation.to, Destination::Url(url) if url.scheme() != "about") {
        result::check_not_blank(page)?;
    }
    Ok(action.outcome(settled.is_ok()))
}

async fn navigate_without_debugger<'a>(page: &'a Page, to: &Destination) -> Result<Action<'a>> {
    let (tab, tab_id) = (page.tab(), page.tab().id());
    tab.detach_to_recover().await;
    match to {
        Destination::Url(url) => tab.call_extension(&NavigateTab { tab_id, url: url.to_string() }).await?,
        _ => tab.call_extension(&ReloadTab { tab_id }).await?,
    }
    tab.wake().await?;
    let (action, top) = (settle::start_action(page, None, None), page.top()?);
    tab.update(|state| state.causes.committed(&top.frame, true, Instant::now()));
    Ok(action)
}

/// The entry that `back` or `forward` leads to, once the gate allows it.
async fn history_entry(page: &Page, to: &Destination) -> Result<Option<i64>> {
    let step = match to {
        Destination::Back => -1,
        Destination::Forward => 1,
        Destination::Url(_) | Destination::Reload => return Ok(None),
    };
    let history = page.tab().send_unchecked(&None, &GetNavigationHistory {}).await?;
    let entry = history.current_index.checked_add_signed(step).and_then(|index| history.entries.get(index));
    let entry = entry.ok_or(NavigationError::EndOfHistory)?;
    page.gate().request(Url::parse(&entry.url).ok().as_slice()).await?;
    Ok(Some(entry.id))
}

fn is_fragment_jump(page: &Page, to: &Destination) -> bool {
    let (Destination::Url(url), Ok(top)) = (to, page.top()) else { return false };
    url.fragment().is_some() && url.as_str().split('#').next() == top.url.split('#').next()
}

/// Whether navigating away would fix the error that prevents attaching.
fn can_recover_by_navigating(navigation: &Navigation, error: Option<&BrowserError>) -> bool {
    matches!(navigation.to, Destination::Url(_) | Destination::Reload)
        && match error {
            Some(BrowserError::Crashed | BrowserError::Unattachable | BrowserError::ForeignFrame) => true,
            Some(BrowserError::StillLoading { .. }) => navigation.force,
            _ => false,
        }
}
