//! Reloads a page under a trace.

use std::time::Duration;

use tabwright_protocol::ErrorCode;

use super::recorder::{Recorder, Subject};
use crate::{
    error::{Fault, Result},
    navigation::{self, Destination, NETWORK_IDLE, Navigation},
    page::Page,
    tab::LoadState,
    time,
};

/// How long to wait for another tab's trace to end.
const TRACE_PATIENCE: Duration = Duration::from_secs(20);
/// How long to wait for slow images and late data once the page has started.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
#[error("The page says that it has unsaved work. Save it first, or lose it by reloading with navigate and force.")]
struct UnsavedChanges;

impl Fault for UnsavedChanges {
    fn code(&self) -> ErrorCode {
        ErrorCode::UnsavedChanges
    }
}

/// Returns whether the page finished loading in time.
pub async fn reload(page: &Page, timeout: Duration) -> Result<bool> {
    let recorder = Recorder::start(page, TRACE_PATIENCE).await;
    let reload = Navigation { to: Destination::Reload, wait_until: None, timeout, force: false };
    Box::pin(navigation::navigate(page, reload)).await.map_err(|failure| match failure.code() {
        ErrorCode::UnsavedChanges => UnsavedChanges.into(),
        _ => failure,
    })?;
    let idle = page.tab().wait_until_timed(|state, deadlines| {
        let is_loaded = state.frames.top().is_some_and(|top| top.loaded == LoadState::Load);
        ((is_loaded && state.network.is_idle(NETWORK_IDLE, deadlines)) || state.blocking_error().is_some())
            .then_some(())
    });
    let has_finished = time::timeout(IDLE_TIMEOUT, idle).await.is_some();
    recorder.keep(page, Subject::new(page, None, page.top()?.id));
    Ok(has_finished)
}
