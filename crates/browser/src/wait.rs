//! Waiting for a state of the page. It is looked at again whenever the page or the tab signals a change.

use std::{fmt, time::Duration};

use futures_util::future::{join_all, select_all};
use tabwright_protocol::{
    ErrorCode,
    extension::tabs::TabInfo,
    page::settle::{AnyVisible, AwaitChange, WatchForChange},
};
use tokio::time::{Instant, timeout, timeout_at};

use crate::{
    BrowserError, Element, Failure, Fault, Page, Result, Target,
    settle::STABILITY_POLL,
    tab::{Alarm, Live},
    text::{origin_of, quoted},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Presence {
    Visible,
    Hidden,
    Present,
    Absent,
}

#[derive(Debug, Clone)]
pub enum Condition {
    Element(Target, Presence),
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
pub struct Met {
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
struct Unmet {
    condition: Condition,
    waited: Duration,
    detail: String,
}

impl Fault for Unmet {
    fn code(&self) -> ErrorCode {
        ErrorCode::Timeout
    }
}

impl Page {
    /// Waits until all the conditions hold at once. They are always looked at once, however short the patience.
    pub async fn wait_for(&self, conditions: &[Condition], patience: Duration) -> Result<Met> {
        let deadline = Instant::now() + patience;
        let reads_page =
            conditions.iter().any(|condition| matches!(condition, Condition::Element(..) | Condition::Text { .. }));
        let awaits_stability = conditions.iter().any(|condition| matches!(condition, Condition::Stable(_)));
        loop {
            let (began, before) = (Instant::now(), Signals::of(&self.tab().live(), conditions, &mut Alarm::default()));
            let documents = if reads_page && !before.navigating { self.open_documents() } else { Vec::new() };
            let arming = join_all(documents.iter().map(|document| self.call(document, &WatchForChange {})));
            drop(timeout(Duration::from_secs(1), arming).await);

            let unmet = match self.first_unmet(conditions).await? {
                Ok(met) => return Ok(met),
                Err(unmet) => unmet,
            };
            let next_change = async {
                // Looking at a huge, busy page takes at most half of its time.
                tokio::time::sleep(began.elapsed()).await;
                let changes = documents.iter().map(|document| Box::pin(self.call(document, &AwaitChange {})));
                let signalled = self
                    .tab()
                    .until_timed(|live, alarm| (Signals::of(live, conditions, alarm) != before).then_some(()));
                tokio::select! {
                    () = signalled => {}
                    () = tokio::time::sleep(STABILITY_POLL), if awaits_stability => {}
                    _ = async { select_all(changes).await }, if !documents.is_empty() => {}
                }
            };
            if timeout_at(deadline, next_change).await.is_err() {
                return Err(
                    Unmet { condition: unmet.clone(), waited: patience, detail: self.detail_on(unmet).await }.into()
                );
            }
        }
    }

    /// Whether all the conditions hold now.
    pub async fn holds(&self, conditions: &[Condition]) -> Result<bool> {
        Ok(self.first_unmet(conditions).await?.is_ok())
    }

    async fn first_unmet<'a>(&self, conditions: &'a [Condition]) -> Result<std::result::Result<Met, &'a Condition>> {
        if let Some(obstacle) = self.tab().live().obstacle() {
            return Err(obstacle.into());
        }
        let mut met = Met::default();
        for condition in conditions {
            match self.check_condition(condition, &mut met).await {
                Ok(true) => {}
                Err(failure) if !passes(&failure) => return Err(failure),
                Ok(false) | Err(_) => return Ok(Err(condition)),
            }
        }
        Ok(Ok(met))
    }

    async fn check_condition(&self, condition: &Condition, met: &mut Met) -> Result<bool> {
        let navigating = self.tab().live().frames.top().is_some_and(|top| top.navigating_to.is_some());
        Ok(match condition {
            Condition::Element(..) | Condition::Text { .. } | Condition::Stable(_) if navigating => false,
            Condition::Stable(quiet) => self.instability(*quiet).await?.is_none(),
            Condition::Element(target, presence) => {
                let mut matches = self.resolve_all(target).await?;
                met.element = match presence {
                    Presence::Present | Presence::Absent => matches.drain(..).next(),
                    Presence::Visible | Presence::Hidden => self.first_visible(matches).await?,
                };
                met.element.is_some() == matches!(presence, Presence::Present | Presence::Visible)
            }
            Condition::Text { words, shown } => {
                let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
                plain(&self.whole_text().await?).contains(&plain(words)) == *shown
            }
            Condition::Url(part) => self.top().is_ok_and(|top| self.admits(&top) && top.url.contains(part)),
            Condition::NetworkIdle(quiet) => self.tab().live().network.is_idle(*quiet, &mut Alarm::default()),
            Condition::Popup => {
                met.popup = self.tab().live().news.last_popup.clone();
                met.popup.is_some()
            }
        })
    }

    async fn first_visible(&self, matches: Vec<Element>) -> Result<Option<Element>> {
        for of_one_document in matches.chunk_by(|one, other| one.document.id == other.document.id) {
            let nodes = of_one_document.iter().map(|element| element.node).collect();
            if let Some(index) = self.call(&of_one_document[0].document, &AnyVisible { nodes }).await? {
                return Ok(of_one_document.get(index).cloned());
            }
        }
        Ok(None)
    }

    async fn detail_on(&self, unmet: &Condition) -> String {
        if let Some(top) = self.top().ok().filter(|top| !self.admits(top)) {
            return format!(" (the tab is at {}, which this agent has not been allowed to read)", origin_of(&top.url));
        }
        if let Condition::Stable(quiet) = unmet
            && let Ok(Ok(Some(reason))) = timeout(Duration::from_secs(1), self.instability(*quiet)).await
        {
            return format!(" ({reason})");
        }
        let busy = self.requests(|request| request.is_pending() && !request.is_stream() && !request.background).entries;
        match (unmet, busy.first()) {
            (Condition::NetworkIdle(_), Some(request)) => {
                let path = request.exchange.url.split('?').next().unwrap_or_default();
                format!(
                    " ({} {} {} is under way)",
                    request.exchange.method,
                    crate::text::shortened(path, 140),
                    request.id()
                )
            }
            _ => String::new(),
        }
    }
}

/// Whether the page is only between two states, as during the redirects of a sign-in.
fn passes(failure: &Failure) -> bool {
    use BrowserError::{DocumentGone, NodeGone, StillLoading};
    matches!(failure.browser(), Some(DocumentGone | NodeGone(_) | StillLoading { .. }))
        || failure.code() == ErrorCode::NeedsPermission
}

/// What the hub knows of a tab that can change a condition's answer.
#[derive(PartialEq)]
struct Signals {
    documents: Vec<(crate::DocumentId, String)>,
    navigating: bool,
    blocked: bool,
    popup: bool,
    idle: bool,
}

impl Signals {
    fn of(live: &Live, conditions: &[Condition], alarm: &mut Alarm) -> Self {
        Self {
            documents: live.frames.documents().into_iter().map(|document| (document.id, document.url)).collect(),
            navigating: live.frames.top().is_some_and(|top| top.navigating_to.is_some()),
            blocked: live.obstacle().is_some(),
            popup: live.news.last_popup.is_some(),
            idle: conditions.iter().any(
                |condition| matches!(condition, Condition::NetworkIdle(quiet) if live.network.is_idle(*quiet, alarm)),
            ),
        }
    }
}
