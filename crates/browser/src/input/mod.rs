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
pub mod wheel;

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

/// Called before each click, key press or text entry, which it may refuse, and told which element gets the input.
#[async_trait::async_trait]
pub trait InputPolicy: Send + Sync {
    /// Called just before a click or a key activates `control`. It may wait, for example for the person to confirm, and
    /// the target is then checked again.
    async fn before_press(&self, document: &Document, control: &Control) -> Result<()>;

    /// Called just before `text` goes into `field`. It may return a secret to enter instead, which no reply will show.
    async fn before_typing(&self, document: &Document, field: &Field, text: &str) -> Result<Option<String>>;

    /// Reports the element that `target` matched, before any input is sent to it.
    async fn target_resolved(&self, target: &Target, element: &Element);

    /// Reports the element that an action is about to use. `at` holds the point and the element's bounds, in the top
    /// document's viewport.
    async fn before_action(&self, element: &Element, at: Option<(Point, Rect)>);
}

/// One call's mouse and keyboard.
pub struct Input<'a> {
    page: &'a Page,
    policy: &'a dyn InputPolicy,
    /// The hit-target interceptor may still be installed in some document.
    is_interceptor_armed: Mutex<bool>,
    precheck: Mutex<Option<CachedPrecheck>>,
    /// A ref that `find_unchecked` resolved from the cache, and that the page has yet to confirm.
    unchecked_ref: Mutex<Option<Target>>,
    form_error: Mutex<Option<InputError>>,
    /// How often the debugger has detached and been attached again. Input that was in flight may have been lost.
    reattach_count: Mutex<u32>,
    /// The tab's attach count when `reattach` last ran.
    last_attach_count: Mutex<u32>,
}

impl<'a> Input<'a> {
    pub fn new(page: &'a Page, policy: &'a dyn InputPolicy) -> Self {
        Self {
            page,
            policy,
            is_interceptor_armed: Mutex::default(),
            precheck: Mutex::default(),
            unchecked_ref: Mutex::default(),
            form_error: Mutex::default(),
            reattach_count: Mutex::default(),
            last_attach_count: Mutex::new(page.attach_count()),
        }
    }

    /// Fails if input may not or cannot reach the document now. Otherwise records that input is being sent.
    fn before_send(&self, document: &Document) -> Result<()> {
        self.page.check(document)?;
        self.page.gate().check_input(&document.site)?;
        if let Some(error) = self.page.tab().state().blocking_error() {
            return Err(error.into());
        }
        file_chooser::intercept(self.page, &document.session);
        self.page.tab().state().causes.input_sent();
        Ok(())
    }

    /// Awaits `work`, which sends input or follows it. Returns `None` if a dialog, a navigation, the element's removal
    /// or the debugger detaching cut it short. The input may have caused any of these, so they are not failures.
    async fn unless_interrupted<T>(
        &self,
        document: &Document,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        // Once a session's topmost frame starts to navigate, Chrome holds back that session's commands.
        let navigation_started = self.page.tab().wait_until(|state| {
            let topmost = state.frames.documents().into_iter().find(|other| other.session == document.session)?;
            state.frames.get(&topmost.frame)?.navigating_to.as_ref().map(drop)
        });
        let outcome = tokio::select! {
            biased;
            outcome = work => outcome,
            () = navigation_started => return Ok(None),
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

    /// Attaches the debugger again if necessary, and returns whether it has been reattached since the last call. Some
    /// password managers make it detach whenever a field gets the focus.
    async fn reattach(&self) -> bool {
        self.page.reattach().await;
        // Compare counts, because a call to the page script may have reattached it already.
        let now = self.page.attach_count();
        let has_reattached =
            std::mem::replace(&mut *self.last_attach_count.lock(), now) != now && self.page.tab().is_attached();
        if has_reattached {
            *self.reattach_count.lock() += 1;
        }
        has_reattached
    }

    /// Calls the page script, and repeats the call if the debugger detached, so the call must be safe to make twice.
    /// The page script and its interceptor survive a detach.
    async fn call_script<C: Call<PageScript>>(&self, document: &Document, call: &C) -> Result<C::Reply> {
        match self.page.call(document, call).await {
            Err(_) if self.reattach().await => self.page.call(document, call).await,
            answer => answer,
        }
    }

    async fn call_after_input<C: Call<PageScript>>(&self, document: &Document, call: &C) -> Result<Option<C::Reply>> {
        self.unless_interrupted(document, self.call_script(document, call)).await
    }

    /// Call this before a page call that installs the interceptor. It also starts intercepting file choosers. Input
    /// events can overtake other commands, so that has to happen now: the reply to the page call proves that it is in
    /// effect.
    fn mark_interceptor_armed(&self) {
        *self.is_interceptor_armed.lock() = true;
        self.page.active_documents().iter().for_each(|document| file_chooser::intercept(self.page, &document.session));
    }

    /// Removes the interceptor and returns what it observed, or `None` if the page interrupted the call. Any native
    /// menu or picker that it suppressed is reported in the receipt.
    async fn read_interceptor(&self, document: &Document) -> Result<Option<HitTargetResult>> {
        let result = self.call_after_input(document, &ReadInterceptor { remove_interceptor: true }).await?;
        *self.is_interceptor_armed.lock() = result.is_none();
        if let Some((field, message)) = result.as_ref().and_then(|result| result.invalid.clone()) {
            let field = dom::register(self.page, document, field).to_string();
            *self.form_error.lock() = Some(InputError::FormInvalid { field, message });
        }
        let line = match result.as_ref().and_then(|result| result.suppressed_ui) {
            Some(NativeUi::ContextMenu) => "the page has no menu of its own there, and Chrome's was kept closed",
            Some(NativeUi::Picker) => "Chrome's picker was kept closed; set the value with form_input",
            None => return Ok(result),
        };
        self.page.tab().report(TabEvent::Line(line.to_owned()));
        Ok(result)
    }

    /// Awaits the `checks` that follow an input. If it is the action's last input, the idle check is sent together with
    /// them, which saves a round trip.
    fn with_idle_check<T>(
        &self,
        document: &Document,
        is_last: bool,
        checks: impl Future<Output = T>,
    ) -> impl Future<Output = T> {
        let idle_check = self.unless_interrupted(document, async move {
            if is_last {
                settle::confirm_idle(self.page, document).await;
            }
            Ok(())
        });
        Box::pin(join(checks, idle_check)).map(|(checked, _)| checked)
    }

    /// Returns the validation error if the input submitted a form and Chrome refused to send it.
    pub fn take_form_error(&self) -> Option<InputError> {
        self.form_error.lock().take()
    }

    fn disarm_interceptor(&self) {
        if std::mem::take(&mut *self.is_interceptor_armed.lock()) {
            self.page.tab().notify_scripts(&ReadInterceptor { remove_interceptor: true });
        }
    }

    /// Asks the policy whether `control` may be pressed. Returns true if the policy had to wait, in which case the page
    /// may have changed. The interceptor is removed during the wait, so that it cannot swallow the person's own input.
    async fn check_press(&self, document: &Document, control: &Control) -> Result<bool> {
        let mut decision = self.policy.before_press(document, control);
        if let std::task::Poll::Ready(decision) = futures_util::poll!(&mut decision) {
            return decision.map(|()| false);
        }
        self.disarm_interceptor();
        decision.await.map(|()| true)
    }
}

impl Drop for Input<'_> {
    fn drop(&mut self) {
        drag::cancel_if_unfinished(self.page);
        self.disarm_interceptor();
        file_chooser::stop_expecting(self.page);
    }
}
