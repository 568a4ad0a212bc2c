//! A call's tab: picking it, and bringing back a named one that was closed.

use tabwright_browser::{Destination, Gate, Navigation, News, Result, text::quoted};
use tabwright_protocol::ErrorCode;
use tabwright_state::{NewTab, TabHandle, TabId};
use url::Url;

use super::{context::Call, tool::Scope};
use crate::{
    arguments::{invalid, web_address},
    tools::page::navigate::DEFAULT_TIMEOUT,
};

const MAX_LABEL_CHARS: usize = 60;

/// Checks a name, owner or group title, which is stored and shown to the person.
pub fn check_label(argument: &str, label: Option<&str>) -> Result<()> {
    match label {
        Some(text)
            if text.trim().is_empty() || text.chars().count() > MAX_LABEL_CHARS || text.contains(char::is_control) =>
        {
            Err(invalid(argument, format!("it must be one line of 1 to {MAX_LABEL_CHARS} characters")))
        }
        _ => Ok(()),
    }
}

pub fn plain_visit(url: Url) -> Navigation {
    Navigation { to: Destination::Url(url), wait_until: None, timeout: DEFAULT_TIMEOUT, force: false }
}

impl Call {
    /// For a call that is about to wait: it keeps its tab, and gives its slot to another call.
    pub(crate) fn step_aside(&self) {
        self.tab.iter().for_each(|(handle, _)| self.state().step_aside(handle.id));
    }

    /// The call's `tabId`, or else the agent's current tab. A call that brings a URL gets a new tab if there is none.
    pub(crate) async fn pick_tab(&self, for_url: Option<&Url>) -> Result<TabHandle> {
        let (given, name) = (self.shared.tab_id.map(TabId), self.agent.current_name());
        if let (None, None, None, Some(_)) = (given, self.agent.current_tab(), &name, for_url) {
            return self.state().open_tab(&self.agent, NewTab::default()).await;
        }
        match (self.state().pick_tab(&self.agent, given).await, name) {
            (Err(failure), Some(name)) if failure.code() == ErrorCode::TabClosed => {
                self.named_tab(&name, for_url.is_none()).await
            }
            (picked, _) => picked,
        }
    }

    /// The tab of that name, reopened if it was closed: at its last URL with `restore`, and otherwise blank.
    pub(crate) async fn named_tab(&self, name: &str, restore: bool) -> Result<TabHandle> {
        let _once = self.agent.reopening.lock().await;
        let named = self.agent.named(name)?;
        if let Some(handle) = self.state().find_tab(&self.agent, named.tab).await? {
            return Ok(handle);
        }
        let url = web_address("url", &named.url).ok().filter(|url| restore && url.has_host());
        self.gate.request(url.as_slice()).await?;
        let handle = self.state().reopen_tab(&self.agent, name, named).await?;
        if let Some(url) = url {
            let mut call = self.clone();
            let _turn = call.enter_tab(handle.clone(), &Scope::Hub).await?;
            call.page()?.navigate(plain_visit(url)).await?;
        }
        let line = format!("{} had been closed, and was reopened as tab {}", quoted(name, MAX_LABEL_CHARS), handle.id);
        handle.tab().report(News::Line(line));
        self.state().pick_tab(&self.agent, Some(handle.id)).await
    }
}
