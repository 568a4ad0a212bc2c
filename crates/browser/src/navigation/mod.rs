//! Sending a tab somewhere, and saying where it is.

use std::time::Duration;

use tabwright_protocol::{
    ErrorCode,
    extension::tabs::{NavigateTab, ReloadTab},
    page::settle::DescribeDocument,
};
use tokio::time::{Instant, timeout, timeout_at};
use url::Url;

use crate::{
    BrowserError, DialogAnswer, Document, Fault, News, Page, Result, Settled, Tab,
    cdp::{
        emulation::SetScriptExecutionDisabled,
        page::{GetNavigationHistory, Navigate, NavigateToHistoryEntry, Reload, StopLoading},
    },
    network::{Outcome, Request},
    tab::{Alarm, Live, Loaded, Loss},
    text::origin_of,
};

const BLANK: &str = "about:blank";
const MAX_STOP_ATTEMPTS: usize = 3;
const STOP_TIMEOUT: Duration = Duration::from_secs(1);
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
    /// By default: the load and the page's first data, but not for long.
    pub wait_until: Option<WaitUntil>,
    pub timeout: Duration,
    pub force: bool,
}

/// Where a tab has got to since the last reply.
#[derive(Debug, Clone)]
pub struct Arrival {
    pub document: Document,
    /// False for a change of URL within the same document.
    pub is_new_document: bool,
    pub status: Option<u16>,
    /// Chrome's reason, if the tab shows an error page.
    pub failure: Option<String>,
}

#[derive(Debug, thiserror::Error)]
enum NavigationError {
    #[error("Could not load {origin}: {reason}. {}", load_remedy(reason))]
    Failed { origin: String, reason: String },
    #[error("{0} asks for a user name and password in the browser's own prompt. Hand the tab over with ask_user.")]
    SignInPrompt(String),
    #[error("The server sent nothing in {} s, so loading was stopped. Try again, with a larger timeoutMs.", .0.as_secs_f32())]
    NoAnswer(Duration),
    #[error("The tab's history has no page in that direction. Navigate to a URL instead.")]
    EndOfHistory,
    #[error("The page went somewhere else by itself, which cancelled this navigation. Try again.")]
    Overtaken,
}

impl Fault for NavigationError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Failed { .. } | Self::EndOfHistory | Self::Overtaken => ErrorCode::NavigationFailed,
            Self::SignInPrompt(_) => ErrorCode::NeedsUser,
            Self::NoAnswer(_) => ErrorCode::Timeout,
        }
    }
}

const UNEXPLAINED_OVER_HTTPS: &str = "Chrome gave no reason";
pub(crate) const SIGN_IN_PROMPT: &str = "net::ERR_INVALID_AUTH_CREDENTIALS";

pub(crate) fn load_remedy(network_error: &str) -> &'static str {
    match network_error.trim_start_matches("net::ERR_") {
        "NAME_NOT_RESOLVED" => "Check the spelling of the host name.",
        "INVALID_AUTH_CREDENTIALS" => {
            "It asks for a password in the browser's own prompt; hand the tab over with ask_user."
        }
        UNEXPLAINED_OVER_HTTPS => "Try again; if it is a certificate warning, only the person can choose to go on.",
        "CONNECTION_REFUSED" => "Check the port, and that the server is running.",
        "HTTP_RESPONSE_CODE_FAILURE" => "The server sent an error status with no page; check the URL.",
        reason if reason.starts_with("CERT_") => "Its certificate is not trusted; only the person can choose to go on.",
        _ => "Check the URL, or try again.",
    }
}

impl Live {
    /// Why the tab shows Chrome's error page, if it does.
    pub(crate) fn load_failure(&self) -> Option<String> {
        let url = self.frames.top()?.unreachable_url.as_deref()?;
        let is_its = |request: &&Request| request.exchange.url == url || request.exchange.url == origin_of(url);
        let request = self.network.iter().rev().filter(|request| request.is_document()).find(is_its);
        Some(
            match request.map(|request| (request.status(), request.failure())) {
                Some((Some(401 | 407), _)) => SIGN_IN_PROMPT,
                Some((_, Some(reason))) => reason,
                // A certificate warning throws the debugger out before Chrome gives its reason.
                _ if url.starts_with("https:") => UNEXPLAINED_OVER_HTTPS,
                _ => "it failed to load",
            }
            .to_owned(),
        )
    }
}

impl Arrival {
    /// Why the page did not load, and what to do about it.
    pub fn trouble(&self) -> Option<String> {
        self.failure.as_ref().map(|reason| format!("{reason}. {}", load_remedy(reason)))
    }
}

/// Stops the tab's loading if the wait for it is given up, as when the call is cancelled.
struct StopsLoading<'a>(&'a Tab);

impl Drop for StopsLoading<'_> {
    fn drop(&mut self) {
        self.0.post(&None, &StopLoading {});
    }
}

/// When a redirecting page was last stopped. The stop may still cancel the load that follows it.
#[derive(Default)]
struct Stopped(Option<Instant>);

impl Page {
    pub async fn navigate(&self, navigation: Navigation) -> Result<Settled> {
        let mut outcome = self.navigate_once(&navigation).await;
        for _ in 0..MAX_STOP_ATTEMPTS {
            if !outcome
                .as_ref()
                .is_err_and(|failure| matches!(failure.downcast_ref(), Some(NavigationError::Overtaken)))
            {
                break;
            }
            self.stop_redirecting().await?;
            outcome = self.navigate_once(&navigation).await;
        }
        // Chrome refused the command, so nothing has happened yet.
        if outcome.as_ref().is_err_and(|failure| failure.shuts_out()) && self.tab().is_attached() {
            self.tab().lose(Loss::Detached);
            outcome = self.navigate_once(&navigation).await;
        }
        let is_stuck = outcome.as_ref().is_err_and(|failure| failure.code() == ErrorCode::PageUnresponsive);
        if !(is_stuck && navigation.force && matches!(navigation.to, Destination::Url(_) | Destination::Reload)) {
            return outcome;
        }
        let to = match (self.abandon_stuck_page().await?, navigation.to) {
            (Some(left), Destination::Reload) => Destination::Url(left),
            (_, to) => to,
        };
        self.navigate_once(&Navigation { to, ..navigation }).await
    }

    async fn navigate_once(&self, navigation: &Navigation) -> Result<Settled> {
        if let Destination::Url(url) = &navigation.to {
            self.gate().request(std::slice::from_ref(url)).await?;
        }
        let deadline = Instant::now() + navigation.timeout;
        let tab = self.tab();
        let action = match tab.wake().await {
            Err(failure) if navigation.force && failure.code() == ErrorCode::DialogOpen => None,
            Err(failure) if !is_way_out(navigation, failure.browser()) => return Err(failure),
            Err(_) => Some(self.navigate_without_debugger(&navigation.to).await?),
            Ok(()) => None,
        };
        let action = match action {
            Some(action) => action,
            None => {
                let entry = self.history_entry(&navigation.to).await?;
                if tab.live().causes.is_redirect_loop() && matches!(navigation.to, Destination::Url(_)) {
                    self.stop_redirecting().await?;
                } else if !self.is_fragment_jump(&navigation.to) {
                    self.prepare_to_navigate(navigation.force).await?;
                }
                let action = self.begin(None, navigation.force.then_some(DialogAnswer::Accept(None)));
                let committed = self.go(&navigation.to, entry);
                if navigation.wait_until == Some(WaitUntil::None) {
                    let started = tab.until(|live| live.frames.top()?.navigating_to.as_ref().map(drop));
                    tokio::select! { biased; committed = committed => committed?, () = started => {} }
                    return Ok(action.outcome(true));
                }
                let loading = StopsLoading(tab);
                let committed = timeout_at(deadline, committed).await;
                let committed = committed.map_err(|_| NavigationError::NoAnswer(navigation.timeout))?;
                std::mem::forget(loading);
                committed?;
                action
            }
        };

        let reached = |live: &mut Live, alarm: &mut Alarm| {
            let loaded =
                |stage| live.frames.top().is_some_and(|top| top.loaded >= stage && top.navigating_to.is_none());
            let reached = match navigation.wait_until {
                None | Some(WaitUntil::None) => true,
                Some(WaitUntil::Domcontentloaded) => loaded(Loaded::Parsed),
                Some(WaitUntil::Load) => loaded(Loaded::Fully),
                Some(WaitUntil::NetworkIdle) => loaded(Loaded::Fully) && live.network.is_idle(NETWORK_IDLE, alarm),
            };
            (reached || live.obstacle().is_some()).then_some(())
        };
        let settling = || async {
            match navigation.wait_until {
                None => timeout_at(deadline, action.wait()).await,
                Some(_) => timeout_at(deadline, tab.until_timed(reached)).await,
            }
        };
        let loading = StopsLoading(tab);
        let mut settled = self.injecting_meanwhile(settling()).await;
        // Another extension's frame can drop the debugger before the page has loaded, which ends the wait early.
        if self.regain().await && settled.is_ok() {
            settled = Box::pin(settling()).await;
        }
        std::mem::forget(loading);
        self.regain().await;
        self.loaded_or_failed()?;
        Ok(action.outcome(settled.is_ok()))
    }

    /// A page's own navigation cancels ours. With its scripts stopped it can start no more, and a blank page replaces it
    /// at once.
    async fn stop_redirecting(&self) -> Result<()> {
        let tab = self.tab();
        let is_blank =
            |live: &mut Live| live.frames.top().filter(|top| top.url == BLANK && top.navigating_to.is_none()).map(drop);
        for _ in 0..MAX_STOP_ATTEMPTS {
            tab.post(&None, &StopLoading {});
            tab.post(&None, &SetScriptExecutionDisabled { value: true });
            tab.post(&None, &Navigate { url: BLANK.to_owned() });
            let has_stopped = timeout(STOP_TIMEOUT, tab.until(is_blank)).await.is_ok();
            // The old page may have got a last navigation off.
            tab.post(&None, &StopLoading {});
            tab.post(&None, &SetScriptExecutionDisabled { value: false });
            if has_stopped {
                tab.state::<Stopped>().lock().0 = Some(Instant::now());
                return Ok(());
            }
        }
        self.abandon_stuck_page().await.map(drop)
    }

    async fn navigate_without_debugger(&self, to: &Destination) -> Result<crate::Action<'_>> {
        let (tab, tab_id) = (self.tab(), self.tab().id());
        tab.detach().await;
        match to {
            Destination::Url(url) => tab.ask_extension(&NavigateTab { tab_id, url: url.to_string() }).await?,
            _ => tab.ask_extension(&ReloadTab { tab_id }).await?,
        }
        tab.wake().await?;
        let (action, top) = (self.begin(None, None), self.top()?);
        tab.update(|live| live.causes.committed(&top.frame, true));
        Ok(action)
    }

    /// The entry that `back` or `forward` leads to, once the gate allows it.
    async fn history_entry(&self, to: &Destination) -> Result<Option<i64>> {
        let step = match to {
            Destination::Back => -1,
            Destination::Forward => 1,
            Destination::Url(_) | Destination::Reload => return Ok(None),
        };
        let history = self.tab().send_unguarded(&None, &GetNavigationHistory {}).await?;
        let entry = history.current_index.checked_add_signed(step).and_then(|index| history.entries.get(index));
        let entry = entry.ok_or(NavigationError::EndOfHistory)?;
        self.gate().request(Url::parse(&entry.url).ok().as_slice()).await?;
        Ok(Some(entry.id))
    }

    fn is_fragment_jump(&self, to: &Destination) -> bool {
        let (Destination::Url(url), Ok(top)) = (to, self.top()) else { return false };
        url.fragment().is_some() && url.as_str().split('#').next() == top.url.split('#').next()
    }

    /// Ends when the tab holds the new document, or it is clear that none is coming.
    async fn go(&self, to: &Destination, history_entry: Option<i64>) -> Result<()> {
        let tab = self.tab();
        let place = |live: &Live| live.frames.top().map(|top| (top.document, top.moves));
        let before = place(&tab.live());
        match (to, history_entry) {
            // A new tab's blank page can run scripts; one that we navigate to cannot.
            (Destination::Url(url), _) if url.scheme() == "about" && self.top().is_ok_and(|top| top.site == *url) => {
                return Ok(());
            }
            (Destination::Url(url), _) => {
                let navigated = tab.send_unguarded(&None, &Navigate { url: url.to_string() }).await;
                let navigated = navigated.map_err(|failure| {
                    self.explain_detachment(url).filter(|_| !failure.shuts_out()).unwrap_or(failure)
                })?;
                if let Some(reason) = navigated.error_text.filter(|reason| !reason.is_empty()) {
                    if reason != "net::ERR_ABORTED" {
                        // Chrome's error page follows the answer, and the next call must find it there.
                        tab.until(|live| (place(live) != before || live.obstacle().is_some()).then_some(())).await;
                    }
                    return self.refused(url, reason, navigated.is_download);
                }
                if let Some(loader_id) = navigated.loader_id {
                    return self.await_commit(&loader_id).await;
                }
            }
            (_, Some(entry_id)) => drop(tab.send_unguarded(&None, &NavigateToHistoryEntry { entry_id }).await?),
            (_, None) => drop(tab.send_unguarded(&None, &Reload {}).await?),
        }
        let mut started = false;
        tab.until(|live| {
            let navigating = live.frames.top().is_some_and(|top| top.navigating_to.is_some());
            started |= navigating;
            // `Page.navigate` answers just before the commit, when an end without a document is no longer possible.
            let came_to_nothing = started && !navigating && !matches!(to, Destination::Url(_));
            (place(live) != before || came_to_nothing || live.obstacle().is_some()).then_some(())
        })
        .await;
        Ok(())
    }

    /// Fails if a navigation of the old page's own takes the place of the one with this loader.
    async fn await_commit(&self, loader_id: &str) -> Result<()> {
        let commit = self.tab().until(|live| {
            let request = live.network.get(loader_id);
            let has_committed = live.frames.has_committed(loader_id) || live.obstacle().is_some();
            let is_cancelled =
                request.is_some_and(|request| matches!(request.outcome, Outcome::Failed(_) | Outcome::Abandoned));
            (has_committed || is_cancelled).then_some(has_committed)
        });
        if commit.await { Ok(()) } else { Err(NavigationError::Overtaken.into()) }
    }

    fn refused(&self, url: &Url, reason: String, is_download: bool) -> Result<()> {
        let origin = origin_of(url.as_str());
        let status = self.tab().live().network.last_navigation().and_then(|request| request.status());
        let follows_stop = self.tab().state::<Stopped>().lock().0.is_some_and(|at| at.elapsed() < STOP_TIMEOUT);
        match (reason.as_str(), status) {
            _ if is_download => self.tab().report(News::Line("the URL is a download, so the page stayed".to_owned())),
            ("net::ERR_ABORTED", Some(status @ (204 | 205))) => {
                self.tab().report(News::Line(format!("the server answered {status} with no page, so the page stayed")));
            }
            ("net::ERR_ABORTED", _) if follows_stop || self.tab().live().causes.has_page_navigated_itself() => {
                return Err(NavigationError::Overtaken.into());
            }
            (SIGN_IN_PROMPT, _) => return Err(NavigationError::SignInPrompt(origin).into()),
            _ => return Err(NavigationError::Failed { origin, reason }.into()),
        }
        self.tab().update(|live| live.frames.navigation_ended());
        Ok(())
    }

    /// A certificate warning throws the debugger out before the navigation can answer.
    fn explain_detachment(&self, url: &Url) -> Option<crate::Failure> {
        let reason = self.tab().live().network.last_navigation()?.failure()?.to_owned();
        Some(NavigationError::Failed { origin: origin_of(url.as_str()), reason }.into())
    }

    fn loaded_or_failed(&self) -> Result<()> {
        match self.arrival() {
            Some(Arrival { document, failure: Some(reason), .. }) => {
                Err(NavigationError::Failed { origin: origin_of(document.site.as_str()), reason }.into())
            }
            _ => Ok(()),
        }
    }

    /// Where the tab is now.
    pub fn arrival(&self) -> Option<Arrival> {
        let live = self.tab().live();
        let (top, document) = (live.frames.top()?, live.frames.top_document()?);
        let request =
            live.network.iter().rev().find(|request| request.is_document() && request.loader_id == top.loader_id);
        Some(Arrival {
            is_new_document: live.reported.as_ref().is_none_or(|(id, _)| *id != document.id),
            status: request.and_then(|request| request.status()),
            failure: live.load_failure(),
            document,
        })
    }

    /// Where the tab is, if that has changed since this was last asked.
    pub fn take_arrival(&self) -> Option<Arrival> {
        let arrival = self.arrival()?;
        let now = (arrival.document.id, arrival.document.url.clone());
        let before = self.tab().live().reported.replace(now.clone())?;
        (before != now).then_some(arrival)
    }

    pub async fn title(&self) -> Result<String> {
        Ok(self.call(&self.top()?, &DescribeDocument {}).await?.title)
    }
}

/// Whether leaving is the cure for what keeps the debugger out of the tab.
fn is_way_out(navigation: &Navigation, error: Option<&BrowserError>) -> bool {
    matches!(navigation.to, Destination::Url(_) | Destination::Reload)
        && match error {
            Some(BrowserError::Crashed | BrowserError::Unattachable | BrowserError::ForeignFrame) => true,
            Some(BrowserError::StillLoading { .. }) => navigation.force,
            _ => false,
        }
}
