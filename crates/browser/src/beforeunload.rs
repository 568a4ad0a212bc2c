//! Leaves a page that has unsaved work. Chrome brings a tab to the front to ask "Leave site?", so that prompt must
//! never open. We run the page's `beforeunload` handlers ourselves, and suppress them when leaving is forced.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use tabwright_protocol::{
    ErrorCode,
    page::settle::{BlocksUnload, EndAction},
};
use tokio::time::timeout;
use url::Url;

use crate::{
    cdp::Session,
    dialog::DialogAnswer,
    error::{BrowserError, Fault, Result},
    gate::Gate,
    page::Page,
    tab::{COMMAND_TIMEOUT, Tab, World, invocation},
};

const TOP_FRAME_TIMEOUT: Duration = Duration::from_secs(3);
/// A page that is loading many frames answers late without being stuck. This must end before a command's own timeout.
const CROWDED_TOP_FRAME_TIMEOUT: Duration = COMMAND_TIMEOUT.saturating_sub(Duration::from_secs(1));
const MANY_FRAMES: usize = 8;
const FRAME_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
#[error("The page says that it has unsaved work. Save it first, or pass force to lose it.")]
struct UnsavedChanges;

impl Fault for UnsavedChanges {
    fn code(&self) -> ErrorCode {
        ErrorCode::UnsavedChanges
    }
}

#[derive(Debug, thiserror::Error)]
#[error("Checking for unsaved work gives no other access to the page. Try again.")]
struct NotAllowed;

impl Fault for NotAllowed {
    fn code(&self) -> ErrorCode {
        ErrorCode::Denied
    }
}

/// Allows the check for unsaved work in every frame. Any frame can object to leaving, even one from a site that is not
/// granted, and its yes or no reveals nothing else.
struct BeforeUnloadGate;

#[async_trait::async_trait]
impl Gate for BeforeUnloadGate {
    fn check(&self, _: &Url) -> Result<()> {
        Ok(())
    }

    fn permits(&self, _: &Url) -> bool {
        false
    }

    fn agent_id(&self) -> Option<&str> {
        None
    }

    fn check_input(&self, _: &Url) -> Result<()> {
        Err(NotAllowed.into())
    }

    async fn request(&self, _: &[Url]) -> Result<()> {
        Err(NotAllowed.into())
    }

    fn may_auto_accept(&self, _: &Url, _: &str) -> bool {
        false
    }

    fn denies(&self, _: &str) -> bool {
        true
    }

    fn reveals_secrets(&self, _: &Url) -> bool {
        false
    }
}

/// The main-world scripts that have suppressed their document's `beforeunload` handlers.
#[derive(Default)]
struct SuppressedPrompts(Vec<(Session, String)>);

fn ungated(page: &Page) -> Page {
    Page::unattached(page.tab().clone(), Arc::new(BeforeUnloadGate))
}

/// Call before closing the tab. Fails if that would lose work, unless forced.
pub async fn prepare_to_close(page: &Page, force: bool) -> Result<()> {
    prepare_to_navigate(page, force).await.or_else(|failure| if force { Ok(()) } else { Err(failure) })
}

/// Like `prepare_to_close`, but a stuck page fails even when forced, since it cannot take part in a navigation.
pub(crate) async fn prepare_to_navigate(page: &Page, force: bool) -> Result<()> {
    let page = &ungated(page);
    if force && page.dialog().is_some() {
        drop(page.answer_dialog(DialogAnswer::Dismiss).await);
    }
    match blocks_unload(page).await {
        Ok(false) => {}
        Ok(true) if !force => return Err(UnsavedChanges.into()),
        Ok(true) => suppress_prompts(page).await,
        Err(failure) if force && failure.code() != ErrorCode::PageUnresponsive => {}
        Err(failure) => return Err(failure),
    }
    Ok(())
}

async fn blocks_unload(page: &Page) -> Result<bool> {
    // A page that is already navigating has run its handlers, and Chrome holds commands until it has gone.
    let is_navigating = page.tab().state().frames.is_top_navigating();
    if is_navigating || !page.top().is_ok_and(|top| top.site.scheme() != "about") {
        return Ok(false);
    }
    // The back-forward cache keeps the page as it is, and it must not be restored with an action still running.
    page.tab().notify_scripts(&EndAction {});
    let top_limit = if page.documents().len() > MANY_FRAMES { CROWDED_TOP_FRAME_TIMEOUT } else { TOP_FRAME_TIMEOUT };
    let checks = page.responsive_documents().into_iter().map(async |document| {
        let time_limit = if document.parent.is_none() { top_limit } else { FRAME_TIMEOUT };
        match timeout(time_limit, page.call(&document, &BlocksUnload {})).await {
            Ok(Err(failure)) if failure.code() == ErrorCode::DialogOpen => Err(failure),
            Err(_) if document.parent.is_none() => Err(BrowserError::Unresponsive.into()),
            answer => Ok(matches!(answer, Ok(Ok(true)))),
        }
    });
    let leaving = page.tab().wait_until(|state| state.frames.is_top_navigating().then_some(()));
    let answers = tokio::select! { answers = join_all(checks) => answers, () = leaving => return Ok(false) };
    Ok(answers.into_iter().collect::<Result<Vec<_>>>()?.contains(&true))
}

pub(crate) async fn suppress_prompts(page: &Page) {
    let page = &ungated(page);
    let suppressing = page.responsive_documents().into_iter().map(async |document| {
        let script = page.script(&document, World::Main).await?;
        page.tab().slot::<SuppressedPrompts>().lock().0.push((document.session.clone(), script));
        page.invoke(&document, World::Main, "silenceLeavePrompts", Vec::new(), true).await
    });
    drop(timeout(TOP_FRAME_TIMEOUT, join_all(suppressing)).await);
}

/// Undoes `suppress_prompts` for a page that was not left after all, as when the link was a download.
pub(crate) fn restore_prompts(tab: &Tab) {
    for (session, script) in std::mem::take(&mut tab.slot::<SuppressedPrompts>().lock().0) {
        tab.send_and_forget(&session, &invocation(script, "restoreLeavePrompts", Vec::new(), true));
    }
}
