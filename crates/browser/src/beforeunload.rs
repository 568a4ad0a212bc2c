//! Leaving a page that has unsaved work. Chrome brings a tab to the front to ask "Leave site?", so that prompt must
//! never open: we ask the page's handlers ourselves, and silence them to leave regardless.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use tabwright_protocol::{
    ErrorCode,
    page::settle::{BlocksUnload, EndAction},
};
use tokio::time::timeout;
use url::Url;

use crate::{BrowserError, DialogAnswer, Fault, Gate, Page, Result, Tab, cdp::Session, page::invocation, tab::World};

const PATIENCE: Duration = Duration::from_secs(3);
const FRAME_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
#[error("The page says that it has unsaved work. Save it first, or pass force to lose it.")]
struct UnsavedChanges;

impl Fault for UnsavedChanges {
    fn code(&self) -> ErrorCode {
        ErrorCode::UnsavedChanges
    }
}

/// Any frame can object to leaving, and its answer tells the agent nothing else.
struct EveryFrame;

#[async_trait::async_trait]
impl Gate for EveryFrame {
    fn check(&self, _: &Url) -> Result<()> {
        Ok(())
    }

    async fn request(&self, _: &[Url]) -> Result<()> {
        Ok(())
    }

    fn reveals_secrets(&self, _: &Url) -> bool {
        false
    }
}

/// The main-world scripts that have silenced their document's handlers.
#[derive(Default)]
struct Silenced(Vec<(Session, String)>);

impl Page {
    fn ungated(&self) -> Page {
        Page::unattached(self.tab().clone(), Arc::new(EveryFrame))
    }

    /// Call before closing the tab. Fails if that would lose work, unless forced.
    pub async fn prepare_to_leave(&self, force: bool) -> Result<()> {
        self.prepare_to_navigate(force).await.or_else(|failure| if force { Ok(()) } else { Err(failure) })
    }

    /// Like `prepare_to_leave`, but a stuck page fails even when forced, since it cannot take part in a navigation.
    pub(crate) async fn prepare_to_navigate(&self, force: bool) -> Result<()> {
        let page = self.ungated();
        if force && page.dialog().is_some() {
            drop(page.answer_dialog(DialogAnswer::Dismiss).await);
        }
        match page.objects_to_leaving().await {
            Ok(false) => {}
            Ok(true) if !force => return Err(UnsavedChanges.into()),
            Ok(true) => self.silence_leave_prompts().await,
            Err(failure) if force && failure.code() != ErrorCode::PageUnresponsive => {}
            Err(failure) => return Err(failure),
        }
        Ok(())
    }

    async fn objects_to_leaving(&self) -> Result<bool> {
        // A page that is already on its way out has been asked, and answers nothing until it has gone.
        let on_its_way = self.tab().live().frames.top().is_some_and(|top| top.navigating_to.is_some());
        if on_its_way || !self.top().is_ok_and(|top| top.site.scheme() != "about") {
            return Ok(false);
        }
        // A page is kept as it is for the back button, and must not come back with an action running.
        self.tab().tell_scripts(&EndAction {});
        let asking = self.followed_documents().into_iter().map(async |document| {
            let patience = if document.parent.is_none() { PATIENCE } else { FRAME_TIMEOUT };
            match timeout(patience, self.call(&document, &BlocksUnload {})).await {
                Ok(Err(failure)) if failure.code() == ErrorCode::DialogOpen => Err(failure),
                Err(_) if document.parent.is_none() => Err(BrowserError::Unresponsive.into()),
                answer => Ok(matches!(answer, Ok(Ok(true)))),
            }
        });
        let leaving = self.tab().until(|live| live.frames.top()?.navigating_to.as_ref().map(drop));
        let answers = tokio::select! { answers = join_all(asking) => answers, () = leaving => return Ok(false) };
        Ok(answers.into_iter().collect::<Result<Vec<_>>>()?.contains(&true))
    }

    pub(crate) async fn silence_leave_prompts(&self) {
        let page = &self.ungated();
        let silencing = page.followed_documents().into_iter().map(async |document| {
            let script = page.script(&document, World::Main).await?;
            self.tab().state::<Silenced>().lock().0.push((document.session.clone(), script));
            page.invoke(&document, World::Main, "silenceLeavePrompts", Vec::new(), true).await
        });
        drop(timeout(PATIENCE, join_all(silencing)).await);
    }
}

impl Tab {
    /// For a page that stayed after all, as when the link was a download.
    pub(crate) fn restore_leave_prompts(&self) {
        for (session, script) in std::mem::take(&mut self.state::<Silenced>().lock().0) {
            self.post(&session, &invocation(script, "restoreLeavePrompts", Vec::new(), true));
        }
    }
}
