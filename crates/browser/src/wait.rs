//! Waits for conditions on a page. They are checked again whenever the page or the tab signals a change.

use std::{fmt, time::Duration};

use futures_util::future::{join_all, select_all};
use tabwright_protocol::{
    ErrorCode,
    extension::tabs::TabInfo,
    page::settle::{AnyVisible, AwaitChange, WatchForChange},
};
use tokio::time::{Instant, timeout, timeout_at};

use crate::{
    dom::{self, Element, Target},
    error::{BrowserError, Failure, Fault, Result},
    outline,
    page::Page,
    settle::{self, STABILITY_POLL},
    tab::{DocumentId, TabState},
    text::{origin_of, quoted, shortened},
    time::Deadlines,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum ElementState {
    Visible,
    Hidden,
    Present,
    Absent,
}

#[derive(Debug, Clone)]
pub enum Condition {
    Element(Target, ElementState),
    /// Whether a person can see these words, in any letter case.
    Text {
        words: String,
        shown: bool,
    },
    /// Part of the tab's URL.
    Url(String),
    NetworkIdle(Duration),
    /// No content has changed for this long, clocks aside, and no spinner or request is outstanding.
    Stable(Duration),
    /// The last action, or the page since then, has opened a tab.
    Popup,
}

/// What a condition found.
#[derive(Debug, Default)]
pub struct WaitResult {
    pub element: Option<Element>,
    pub popup: Option<TabInfo>,
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Element(target, presence) => write!(f, "{} is {presence}", quoted(&target.selector, 100)),
            Self::Text { words, shown } => {
                write!(f, "the text {} is {}", quoted(words, 100), if *shown { "shown" } else { "gone" })
            }
            Self::Url(part) => write!(f, "the URL has {}", quoted(part, 100)),
            Self::NetworkIdle(_) => f.write_str("the network is idle"),
            Self::Stable(_) => f.write_str("the page has stopped changing"),
            Self::Popup => f.write_str("a new tab has opened"),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("After {} ms it is not true that {condition}{detail}. Read the page to see where it stands, or wait longer.", waited.as_millis())]
struct WaitTimeout {
    condition: Condition,
    waited: Duration,
    detail: String,
}

impl Fault for WaitTimeout {
    fn code(&self) -> ErrorCode {
        ErrorCode::Timeout
    }
}

/// Waits until all the conditions hold at once. They are always looked at once, however short the patience.
pub async fn until(page: &Page, conditions: &[Condition], time_limit: Duration) -> Result<WaitResult> {
    let deadline = Instant::now() + time_limit;
    let reads_page =
        conditions.iter().any(|condition| matches!(condition, Condition::Element(..) | Condition::Text { .. }));
    let awaits_stability = conditions.iter().any(|condition| matches!(condition, Condition::Stable(_)));
    loop {
        let (began, before) =
            (Instant::now(), Signals::of(&page.tab().state(), conditions, &mut Deadlines::at(Instant::now())));
        let documents = if reads_page && !before.navigating { page.active_documents() } else { Vec::new() };
        let arming = join_all(documents.iter().map(|document| page.call(document, &WatchForChange {})));
        drop(timeout(Duration::from_secs(1), arming).await);

        let unmet = match first_unmet(page, conditions).await? {
            Ok(met) => return Ok(met),
            Err(unmet) => unmet,
        };
        let next_change = async {
            // Looking at a huge, busy page takes at most half of its time.
            tokio::time::sleep(began.elapsed()).await;
            let changes = documents.iter().map(|document| Box::pin(page.call(document, &AwaitChange {})));
            let signalled = page.tab().wait_until_timed(|state, deadlines| {
                (Signals::of(state, conditions, deadlines) != before).then_some(())
            });
            tokio::select! {
                () = signalled => {}
                () = tokio::time::sleep(STABILITY_POLL), if awaits_stability => {}
                _ = async { select_all(changes).await }, if !documents.is_empty() => {}
            }
        };
        if timeout_at(deadline, next_change).await.is_err() {
            return Err(WaitTimeout {
                condition: unmet.clone(),
                waited: time_limit,
                detail: timeout_detail(page, unmet).await,
            }
            .into());
        }
    }
}

/// Whether all the conditions hold now.
pub async fn check(page: &Page, conditions: &[Condition]) -> Result<bool> {
    Ok(first_unmet(page, conditions).await?.is_ok())
}

async fn first_unmet<'a>(
    page: &Page,
    conditions: &'a [Condition],
) -> Result<std::result::Result<WaitResult, &'a Condition>> {
    if let Some(obstacle) = page.tab().state().blocking_error() {
        return Err(obstacle.into());
    }
    let mut met = WaitResult::default();
    for condition in conditions {
        match check_condition(page, condition, &mut met).await {
            Ok(true) => {}
            Err(failure) if !is_transient(&failure) => return Err(failure),
            Ok(false) | Err(_) => return Ok(Err(condition)),
        }
    }
    Ok(Ok(met))
}

async fn check_condition(page: &Page, condition: &Condition, met: &mut WaitResult) -> Result<bool> {
    let navigating = page.tab().state().frames.is_top_navigating();
    Ok(match condition {
        Condition::Element(..) | Condition::Text { .. } | Condition::Stable(_) if navigating => false,
        Condition::Stable(quiet) => settle::busy_reason(page, *quiet).await?.is_none(),
        Condition::Element(target, presence) => {
            let mut matches = dom::resolve_all(page, target).await?;
            met.element = match presence {
                ElementState::Present | ElementState::Absent => matches.drain(..).next(),
                ElementState::Visible | ElementState::Hidden => first_visible(page, matches).await?,
            };
            met.element.is_some() == matches!(presence, ElementState::Present | ElementState::Visible)
        }
        Condition::Text { words, shown } => {
            let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
            plain(&outline::read_all_text(page).await?).contains(&plain(words)) == *shown
        }
        Condition::Url(part) => page.top().is_ok_and(|top| page.allows(&top) && top.url.contains(part)),
        Condition::NetworkIdle(quiet) => page.tab().state().network.is_idle(*quiet, &mut Deadlines::at(Instant::now())),
        Condition::Popup => {
            met.popup = page.tab().state().events.last_popup.clone();
            met.popup.is_some()
        }
    })
}

async fn first_visible(page: &Page, matches: Vec<Element>) -> Result<Option<Element>> {
    for of_one_document in matches.chunk_by(|one, other| one.document.id == other.document.id) {
        let nodes = of_one_document.iter().map(|element| element.node).collect();
        if let Some(index) = page.call(&of_one_document[0].document, &AnyVisible { nodes }).await? {
            return Ok(of_one_document.get(index).cloned());
        }
    }
    Ok(None)
}

async fn timeout_detail(page: &Page, unmet: &Condition) -> String {
    if let Some(top) = page.top().ok().filter(|top| !page.allows(top)) {
        return format!(" (the tab is at {}, which this agent has not been allowed to read)", origin_of(&top.url));
    }
    if let Condition::Stable(quiet) = unmet
        && let Ok(Ok(Some(reason))) = timeout(Duration::from_secs(1), settle::busy_reason(page, *quiet)).await
    {
        return format!(" ({reason})");
    }
    let busy = page.requests(|request| request.is_pending() && request.blocks_network_idle()).entries;
    match (unmet, busy.first()) {
        (Condition::NetworkIdle(_), Some(request)) => {
            let path = request.exchange.url.split('?').next().unwrap_or_default();
            format!(" ({} {} {} is under way)", request.exchange.method, shortened(path, 140), request.id())
        }
        _ => String::new(),
    }
}

/// Whether the page is only between two states, as during the redirects of a sign-in.
fn is_transient(failure: &Failure) -> bool {
    use BrowserError::{DocumentGone, NodeGone, StillLoading};
    matches!(failure.browser(), Some(DocumentGone | NodeGone(_) | StillLoading { .. }))
        || failure.code() == ErrorCode::NeedsPermission
}

/// What the hub knows of a tab that can change a condition's answer.
#[derive(PartialEq)]
struct Signals {
    documents: Vec<(DocumentId, String)>,
    navigating: bool,
    blocked: bool,
    popup: bool,
    idle: bool,
}

impl Signals {
    fn of(state: &TabState, conditions: &[Condition], deadlines: &mut Deadlines) -> Self {
        Self {
            documents: state.frames.documents().into_iter().map(|document| (document.id, document.url)).collect(),
            navigating: state.frames.is_top_navigating(),
            blocked: state.blocking_error().is_some(),
            popup: state.events.last_popup.is_some(),
            idle: conditions.iter().any(
                |condition| matches!(condition, Condition::NetworkIdle(quiet) if state.network.is_idle(*quiet, deadlines)),
            ),
        }
    }
}
