//! Stops a page that keeps navigating by itself.

use std::time::Duration;

use tokio::time::{Instant, timeout};

use crate::{
    cdp::{
        emulation::SetScriptExecutionDisabled,
        page::{Navigate, StopLoading},
    },
    error::Result,
    page::Page,
    tab::TabState,
};

const BLANK: &str = "about:blank";
pub(super) const MAX_STOP_ATTEMPTS: usize = 3;
pub(super) const STOP_TIMEOUT: Duration = Duration::from_secs(1);

/// When a redirecting page was last stopped. The stop may still cancel the load that follows it.
#[derive(Default)]
pub(super) struct LastStop(pub Option<Instant>);

/// A page's own navigation cancels ours. With its scripts stopped it can start no more, and a blank page replaces it
/// at once.
pub(super) async fn stop(page: &Page) -> Result<()> {
    let tab = page.tab();
    let is_blank = |state: &mut TabState| {
        state.frames.top().filter(|top| top.url == BLANK && top.navigating_to.is_none()).map(drop)
    };
    for _ in 0..MAX_STOP_ATTEMPTS {
        tab.send_and_forget(&None, &StopLoading {});
        tab.send_and_forget(&None, &SetScriptExecutionDisabled { value: true });
        tab.send_and_forget(&None, &Navigate { url: BLANK.to_owned() });
        let has_stopped = timeout(STOP_TIMEOUT, tab.wait_until(is_blank)).await.is_ok();
        // The old page may have got a last navigation off.
        tab.send_and_forget(&None, &StopLoading {});
        tab.send_and_forget(&None, &SetScriptExecutionDisabled { value: false });
        if has_stopped {
            tab.slot::<LastStop>().lock().0 = Some(Instant::now());
            return Ok(());
        }
    }
    page.abandon_stuck_page().await.map(drop)
}
