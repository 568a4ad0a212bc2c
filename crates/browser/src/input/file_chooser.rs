//! Keeps the system's file chooser closed during our input, and reports when a page asks for it.

use std::time::Duration;

use super::Input;
use crate::{
    cdp::{Session, input::SetInterceptFileChooserDialog},
    page::Page,
    tab::{FileChooser, FileChooserState, InterceptedSessions},
};

/// Call before the click that `wait` is to follow.
pub fn expect(input: &Input<'_>) {
    *input.page.tab().slot::<FileChooserState>().lock() = FileChooserState { expected: true, opened: None };
}

pub async fn wait(input: &Input<'_>, time_limit: Duration) -> Option<FileChooser> {
    let choosers = input.page.tab().slot::<FileChooserState>();
    tokio::time::timeout(time_limit, input.page.tab().wait_until(|_| choosers.lock().opened.take())).await.ok()
}

pub(super) fn intercept(page: &Page, session: &Session) {
    if page.tab().slot::<InterceptedSessions>().lock().0.insert(session.clone()) {
        page.tab().send_and_forget(session, &SetInterceptFileChooserDialog { enabled: true });
    }
}

pub(super) fn stop_expecting(page: &Page) {
    *page.tab().slot::<FileChooserState>().lock() = FileChooserState::default();
}
