//! Sends trusted input, which either reaches its intended element or is stopped before the page sees it.
//!
//! An action finds its element (`target`), waits until that can take input (`actionability`), and sends events
//! (`mouse`, `keyboard`, `drag`, `scroll`, `forms`). Meanwhile the page script's hit-target interceptor blocks events
//! that would reach another element. `Input` holds the state and the checks that these steps share.

mod actionability;
pub mod drag;
mod error;
pub mod file_chooser;
pub mod forms;
pub mod keyboard;
mod keys;
pub mod mouse;
pub mod scroll;
pub mod target;

use std::time::Duration;

use futures_util::{FutureExt, future::join};
use parking_lot::Mutex;
use tabwright_protocol::{
    Call,
    page::{
        PageScript, Point, Rect,
        input::{Control, Field, HitTargetResult, NativeUi, ReadInterceptor},
    },
};

use crate::{
    dom::{self, Element, Target},
    error::{BrowserError, Result},
    page::Page,
    settle,
    tab::{Document, TabEvent},
};
pub use error::InputError;
pub use keys::{Chord, Modifiers, UnknownKey};
use target::CachedPrecheck;

/// How long an action waits for its target to exist and be ready.
const ACTIONABILITY_TIMEOUT: Duration = Duration::from_secs(3);

/// Is called before each click, key press or text entry, which it may refuse, and is told which element gets it.
#[async_trait::async_trait]
pub trait InputPolicy: Send + Sync {
    /// Just before a click or a key sets off `control`. It may take its time; the target is then aimed at anew.
    async fn before_press(&self, document: &Document, control: &Control) -> Result<()>;

    /// Just before `text` goes into `field`. It may give a secret to enter instead, which no reply will show.
    async fn before_typing(&self, document: &Document, field: &Field, text: &str) -> Result<Option<String>>;

    /// `target` has turned out to be `element`, which has had no input yet.
    async fn target_resolved(&self, target: &Target, element: &Element);

    /// An action has found its target, and is about to use it. `at` is in the top document's viewport.
    async fn before_action(&self, element: &Element, at: Option<(Point, Rect)>);
}

/// One call's mouse and keyboard.
pub struct Input<'a> {
    page: &'a Page,
    policy: &'a dyn InputPolicy,
    /// Whether some document's guard may be armed.
    armed: Mutex<bool>,
    precheck: Mutex<Option<CachedPrecheck>>,
    /// A ref that `find_unchecked` took from memory.
    unchecked: Mutex<Option<Target>>,
    form_error: Mutex<Option<InputError>>,
    /// How often the debugger was dropped and regained. Input under way at such a time may have been lost.
    reattach_count: Mutex<u32>,
    /// The tab's count of attachments when `reattach` last looked.
    seen_attach_count: Mutex<u32>,
}

impl<'a> Input<'a> {
    pub fn new(page: &'a Page, policy: &'a dyn InputPolicy) -> Self {
        Self {
            page,
            policy,
            armed: Mutex::default(),
            precheck: Mutex::default(),
            unchecked: Mutex::default(),
            form_error: Mutex::default(),
            reattach_count: Mutex::default(),
            seen_attach_count: Mutex::new(page.attach_count()),
        }
    }

    /// Fails if input sent now would not reach the document. After this, input counts as sent.
    fn before_send(&self, document: &Document) -> Result<()> {
        self.page.check(document)?;
        self.page.gate().check_input(&document.site)?;
        if let Some(obstacle) = self.page.tab().state().blocking_error() {
            return Err(obstacle.into());
        }
        file_chooser::intercept(self.page, &document.session);
        self.page.tab().state().causes.input_sent();
        Ok(())
    }

    /// Awaits what follows input that has been sent. `None` if the page answered the input with a dialog or by leaving.
    async fn unless_interrupted<T>(
        &self,
        document: &Document,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        // Chrome holds a session's commands back from the start of its topmost frame's navigation.
        let leaving = self.page.tab().wait_until(|state| {
            let topmost = state.frames.documents().into_iter().find(|other| other.session == document.session)?;
            state.frames.get(&topmost.frame)?.navigating_to.as_ref().map(drop)
        });
        let outcome = tokio::select! {
            biased;
            outcome = work => outcome,
            () = leaving => return Ok(None),
        };
        match outcome {
            Ok(value) => Ok(Some(value)),
            Err(failure) => match failure.browser() {
                Some(BrowserError::DialogOpen(_) | BrowserError::DocumentGone | BrowserError::NodeGone(_)) => Ok(None),
                Some(BrowserError::Detached) if self.reattach().await => Ok(None),
                Some(BrowserError::Unresponsive) => Err(InputError::StuckAfterInput.into()),
                _ => Err(failure),
            },
        }
    }

    /// Password managers make Chrome drop the debugger whenever a field gets the focus.
    async fn reattach(&self) -> bool {
        self.page.reattach().await;
        // A call to the page script may have attached again already.
        let now = self.page.attach_count();
        let regained =
            std::mem::replace(&mut *self.seen_attach_count.lock(), now) != now && self.page.tab().is_attached();
        if regained {
            *self.reattach_count.lock() += 1;
        }
        regained
    }

    /// For a call that may be made twice. The page script outlives a dropped debugger, and so does its guard.
    async fn call_script<C: Call<PageScript>>(&self, document: &Document, call: &C) -> Result<C::Reply> {
        match self.page.call(document, call).await {
            Err(_) if self.reattach().await => self.page.call(document, call).await,
            answer => answer,
        }
    }

    async fn call_after_input<C: Call<PageScript>>(&self, document: &Document, call: &C) -> Result<Option<C::Reply>> {
        self.unless_interrupted(document, self.call_script(document, call)).await
    }

    /// Input does not queue behind commands, so pickers are shut now: the page's answer to arming shows that they are.
    fn mark_interceptor_armed(&self) {
        *self.armed.lock() = true;
        self.page.active_documents().iter().for_each(|document| file_chooser::intercept(self.page, &document.session));
    }

    /// Disarms the guard, and reports what it kept closed.
    async fn read_interceptor(&self, document: &Document) -> Result<Option<HitTargetResult>> {
        let seen = self.call_after_input(document, &ReadInterceptor { remove_interceptor: true }).await?;
        *self.armed.lock() = seen.is_none();
        if let Some((field, message)) = seen.as_ref().and_then(|seen| seen.invalid.clone()) {
            let field = dom::register(self.page, document, field).to_string();
            *self.form_error.lock() = Some(InputError::FormInvalid { field, message });
        }
        let line = match seen.as_ref().and_then(|seen| seen.suppressed_ui) {
            Some(NativeUi::ContextMenu) => "the page has no menu of its own there, and Chrome's was kept closed",
            Some(NativeUi::Picker) => "Chrome's picker was kept closed; set the value with form_input",
            None => return Ok(seen),
        };
        self.page.tab().report(TabEvent::Line(line.to_owned()));
        Ok(seen)
    }

    /// Awaits the `checks` of an input. After an action's last, the wait for quiet travels with them.
    fn with_idle_check<T>(
        &self,
        document: &Document,
        is_last: bool,
        checks: impl Future<Output = T>,
    ) -> impl Future<Output = T> {
        let proof = self.unless_interrupted(document, async move {
            if is_last {
                settle::confirm_idle(self.page, document).await;
            }
            Ok(())
        });
        Box::pin(join(checks, proof)).map(|(checked, _)| checked)
    }

    /// Why Chrome would not send a form that the input submitted.
    pub fn take_form_error(&self) -> Option<InputError> {
        self.form_error.lock().take()
    }

    fn disarm_interceptor(&self) {
        if std::mem::take(&mut *self.armed.lock()) {
            self.page.tab().notify_scripts(&ReadInterceptor { remove_interceptor: true });
        }
    }

    /// Returns whether the overseer took its time. No guard stays armed meanwhile, since the person may use the page.
    async fn check_press(&self, document: &Document, control: &Control) -> Result<bool> {
        let mut verdict = self.policy.before_press(document, control);
        if let std::task::Poll::Ready(verdict) = futures_util::poll!(&mut verdict) {
            return verdict.map(|()| false);
        }
        self.disarm_interceptor();
        verdict.await.map(|()| true)
    }
}

impl Drop for Input<'_> {
    fn drop(&mut self) {
        drag::cancel_if_unfinished(self.page);
        self.disarm_interceptor();
        file_chooser::stop_expecting(self.page);
    }
}
