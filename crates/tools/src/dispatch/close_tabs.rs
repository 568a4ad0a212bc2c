//! Closing tabs without losing anyone's work.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use tabwright_browser::{BrowserError, Failure, Fault, Page, Result};
use tabwright_policy::Address;
use tabwright_protocol::ErrorCode;
use tabwright_state::{Effect, TabHandle, TabId};

use super::context::Call;
use crate::response::reply::Reply;

const SIDE_BY_SIDE: usize = 4;
const CLOSES_WITHIN: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
enum CloseError {
    #[error("This agent did not open {}, so nothing was closed. Pass force only if the person wants that.", tabs(.0))]
    NotOwn(Vec<TabId>),
    #[error("The page keeps the tab from closing. Ask the person to close it.")]
    Stays,
    #[error("Closed {}, but not {}. Tab {}: {first}", tabs(closed), tabs(left), left[0])]
    Partly { closed: Vec<TabId>, left: Vec<TabId>, first: Failure },
}

impl Fault for CloseError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NotOwn(_) => ErrorCode::Denied,
            Self::Stays => ErrorCode::Timeout,
            Self::Partly { first, .. } => first.code(),
        }
    }
}

pub fn tabs(ids: &[TabId]) -> String {
    let list = ids.iter().map(TabId::to_string).collect::<Vec<_>>().join(", ");
    match ids.len() {
        0 => "no tab".to_owned(),
        1 => format!("tab {list}"),
        _ => format!("tabs {list}"),
    }
}

impl Call {
    /// Closes none unless the agent may close all. A page with unsaved work then keeps only its own tab open.
    pub(crate) async fn close_tabs(&self, handles: Vec<TabHandle>, force: bool) -> Result<Reply> {
        let foreign: Vec<_> = handles.iter().filter(|handle| !self.agent.opened(handle.id)).collect();
        if !force && !foreign.is_empty() {
            return Err(CloseError::NotOwn(foreign.iter().map(|handle| handle.id).collect()).into());
        }
        handles.iter().try_for_each(|handle| self.state().check_hold(&self.agent, handle.id))?;
        for handle in foreign {
            self.gate.approach(handle)?;
            self.gate.admit(&handle.info.url, Effect::Acts).await?;
        }

        let closing =
            stream::iter(handles).map(|handle| async move { (handle.id, self.close_tab(handle, force).await) });
        let (mut closed, mut left, mut first) = (Vec::new(), Vec::new(), None);
        for (id, outcome) in closing.buffered(SIDE_BY_SIDE).collect::<Vec<_>>().await {
            match outcome {
                Err(failure) if failure.code() != ErrorCode::TabClosed => {
                    left.push(id);
                    first.get_or_insert(failure);
                }
                _ => closed.push(id),
            }
        }
        match first {
            None => Ok(Reply::saying(format!("closed {}", tabs(&closed)))),
            Some(only) if closed.len() + left.len() == 1 => Err(only),
            Some(first) => Err(CloseError::Partly { closed, left, first }.into()),
        }
    }

    async fn close_tab(&self, handle: TabHandle, force: bool) -> Result<()> {
        let has_page = matches!(Address::of(&handle.info.url), Ok(Address::Web(_))) && !handle.info.discarded;
        if has_page {
            self.gate.approach(&handle)?;
        }
        let _turn = self.state().take_turn(&self.agent, &handle, Effect::Acts).await?;
        if has_page {
            self.ask_page_to_leave(&handle, force).await?;
        }
        self.about_to_act();
        let closing = self.state().close_tab(&self.agent, &handle);
        tokio::time::timeout(CLOSES_WITHIN, closing).await.map_err(|_| CloseError::Stays)?
    }

    async fn ask_page_to_leave(&self, handle: &TabHandle, force: bool) -> Result<()> {
        let page = Page::unattached(handle.tab(), self.gate.clone());
        match Page::open(handle.tab(), self.gate.clone()).await {
            // Neither has a page that could hold work.
            Err(failure) if matches!(failure.browser(), Some(BrowserError::Crashed | BrowserError::Unattachable)) => {
                Ok(())
            }
            Err(failure) if !force => Err(failure),
            _ => page.prepare_to_leave(force).await,
        }
    }
}
