//! Closing tabs without losing anyone's work.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use tabwright_browser::{BrowserError, Failure, Fault, Page, Result, beforeunload};
use tabwright_policy::Address;
use tabwright_protocol::ErrorCode;
use tabwright_state::{Effect, TabHandle, TabId, calls, tabs};

use super::{TabView, Tabs};
use crate::response::Reply;

const MAX_CONCURRENT_CLOSES: usize = 4;
const CLOSE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
enum CloseError {
    #[error("This agent did not open {}, so nothing was closed. Pass force only if the person wants that.", tab_list(.0))]
    NotOwn(Vec<TabId>),
    #[error("The page keeps the tab from closing. Ask the person to close it.")]
    TimedOut,
    #[error("Closed {}, but not {}. Tab {}: {first}", tab_list(closed), tab_list(left), left[0])]
    Partly { closed: Vec<TabId>, left: Vec<TabId>, first: Failure },
}

impl Fault for CloseError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NotOwn(_) => ErrorCode::Denied,
            Self::TimedOut => ErrorCode::Timeout,
            Self::Partly { first, .. } => first.code(),
        }
    }
}

/// Such as "tabs 3, 7".
pub fn tab_list(ids: &[TabId]) -> String {
    let list = ids.iter().map(TabId::to_string).collect::<Vec<_>>().join(", ");
    match ids.len() {
        0 => "no tab".to_owned(),
        1 => format!("tab {list}"),
        _ => format!("tabs {list}"),
    }
}

impl Tabs<'_> {
    /// Closes nothing unless the agent may close every one of the tabs. After that check, a page with unsaved work keeps
    /// only its own tab open.
    pub async fn close(self, tabs: Vec<TabView>, force: bool) -> Result<Reply> {
        let handles: Vec<_> = tabs.into_iter().map(|tab| tab.handle).collect();
        let foreign: Vec<_> = handles.iter().filter(|handle| !self.agent.opened(handle.id)).collect();
        if !force && !foreign.is_empty() {
            return Err(CloseError::NotOwn(foreign.iter().map(|handle| handle.id).collect()).into());
        }
        handles.iter().try_for_each(|handle| self.state.locks.check(self.agent, handle.id))?;
        for handle in foreign {
            self.context.gate.check_tab(handle)?;
            self.context.gate.require_grant(&handle.info.url, Effect::Acts).await?;
        }

        let closing =
            stream::iter(handles).map(|handle| async move { (handle.id, self.close_one(handle, force).await) });
        let (mut closed, mut left, mut first) = (Vec::new(), Vec::new(), None);
        for (id, outcome) in closing.buffered(MAX_CONCURRENT_CLOSES).collect::<Vec<_>>().await {
            match outcome {
                Err(failure) if failure.code() != ErrorCode::TabClosed => {
                    left.push(id);
                    first.get_or_insert(failure);
                }
                _ => closed.push(id),
            }
        }
        match first {
            None => Ok(Reply::saying(format!("closed {}", tab_list(&closed)))),
            Some(only) if closed.len() + left.len() == 1 => Err(only),
            Some(first) => Err(CloseError::Partly { closed, left, first }.into()),
        }
    }

    async fn close_one(self, handle: TabHandle, force: bool) -> Result<()> {
        let has_page = matches!(Address::of(&handle.info.url), Ok(Address::Web(_))) && !handle.info.discarded;
        if has_page {
            self.context.gate.check_tab(&handle)?;
        }
        let _permit = calls::acquire_tab(self.state, self.agent, &handle, Effect::Acts).await?;
        if has_page {
            self.prepare_to_unload(&handle, force).await?;
        }
        self.context.gate.mark_acted();
        let closing = tabs::close(self.state, self.agent, &handle);
        tokio::time::timeout(CLOSE_TIMEOUT, closing).await.map_err(|_| CloseError::TimedOut)?
    }

    async fn prepare_to_unload(self, handle: &TabHandle, force: bool) -> Result<()> {
        let page = Page::unattached(handle.tab(), self.context.gate.clone());
        match Page::open(handle.tab(), self.context.gate.clone()).await {
            // Such a tab has no page in which there could be unsaved work.
            Err(failure)
                if matches!(
                    failure.browser(),
                    Some(BrowserError::Crashed | BrowserError::Unattachable | BrowserError::BlockedByPolicy(_))
                ) =>
            {
                Ok(())
            }
            Err(failure) if !force => Err(failure),
            _ => beforeunload::prepare_to_close(&page, force).await,
        }
    }
}
