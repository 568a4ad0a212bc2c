//! Stops a page that keeps navigating by itself.

use std::time::Duration;

use tokio::time::timeout;

use crate::{
    cdp::{
        emulation::SetScriptExecutionDisabled,
        page::{Navigate, StopLoading},
    },
    error::Result,
    page::Page,
    tab::{Tab, TabState},
};

const BLANK: &str = "about:blank";
pub(super) const MAX_STOP_ATTEMPTS: usize = 3;
const BLANK_TIMEOUT: Duration = Duration::from_secs(2);
/// A navigation that the old page asked for can still start, or commit, this long after the blank page is there.
const LATE_NAVIGATION: Duration = Duration::from_millis(300);

/// Replaces the page with a blank one. The page's own navigations would cancel ours, so scripts stay disabled until the
/// blank page has lasted.
pub(super) async fn stop(page: &Page) -> Result<()> {
    let tab = page.tab();
    let scripts_off = ScriptsOff(tab);
    for _ in 0..MAX_STOP_ATTEMPTS {
        tab.send_and_forget(&None, &StopLoading {});
        tab.send_and_forget(&None, &SetScriptExecutionDisabled { value: true });
        tab.send_and_forget(&None, &Navigate { url: BLANK.to_owned() });
        if timeout(BLANK_TIMEOUT, tab.wait_until(|state| is_blank(state).then_some(()))).await.is_ok()
            && timeout(LATE_NAVIGATION, tab.wait_until(|state| (!is_blank(state)).then_some(()))).await.is_err()
        {
            return Ok(());
        }
    }
    drop(scripts_off);
    page.abandon_stuck_page().await.map(drop)
}

/// Enables the tab's scripts when dropped, so that a cancelled call does not leave them off.
struct ScriptsOff<'a>(&'a Tab);

impl Drop for ScriptsOff<'_> {
    fn drop(&mut self) {
        self.0.send_and_forget(&None, &SetScriptExecutionDisabled { value: false });
    }
}

pub(super) fn is_blank(state: &TabState) -> bool {
    state.frames.top().is_some_and(|top| top.url == BLANK && top.navigating_to.is_none())
}
