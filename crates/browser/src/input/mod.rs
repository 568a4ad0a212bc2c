//! Trusted input that goes where it was meant to, or nowhere.

mod aim;
mod chooser;
mod click;
mod delivered;
mod drag;
mod early;
mod error;
mod keyboard;
mod keys;
mod mouse;
mod scroll;
mod typing;

use std::time::Duration;

pub use chooser::FileChooser;
pub use click::Click;
pub(crate) use delivered::Delivered;
pub use drag::Drag;
use early::EarlyLook;
pub(crate) use early::Sight;
pub use error::{InputError, Partway};
use futures_util::{FutureExt, future::join};
use keyboard::Keyboard;
pub use keyboard::{Stroke, Struck};
pub use keys::{Chord, Modifiers, UnknownKey};
pub use mouse::Button;
use mouse::Mouse;
use parking_lot::Mutex;
pub use scroll::{Scroll, Scrolled};
use tabwright_protocol::{
    Call, ErrorCode,
    page::{
        PageScript, Point, Rect,
        input::{
            Actionability, AwaitFrames, AwaitMutation, Control, Field, HitTargetResult, NativeUi, ReadInterceptor,
        },
    },
};
use tokio::time::Instant;
pub use typing::Typed;

use crate::{BrowserError, Document, Element, Failure, News, Page, Result, Tab, Target};

/// How long an action waits for its target to exist and be ready.
pub(crate) const READY_WITHIN: Duration = Duration::from_secs(3);

/// Has its say before input that matters, and learns where input went.
#[async_trait::async_trait]
pub trait Overseer: Send + Sync {
    /// Just before a click or a key sets off `control`. It may take its time; the target is then aimed at anew.
    async fn before_press(&self, document: &Document, control: &Control) -> Result<()>;

    /// Just before `text` goes into `field`. It may give a secret to enter instead, which no reply will show.
    async fn before_typing(&self, document: &Document, field: &Field, text: &str) -> Result<Option<String>>;

    /// `target` has turned out to be `element`, which has had no input yet.
    async fn found(&self, target: &Target, element: &Element);

    /// An action has found its target, and is about to use it. `at` is in the top document's viewport.
    async fn aimed(&self, element: &Element, at: Option<(Point, Rect)>);
}

/// An element, and how to find it again should the page replace it.
#[derive(Debug, Clone)]
pub struct Subject {
    pub element: Element,
    target: Option<Target>,
    /// What is left of the wait after finding it.
    patience: Duration,
}

impl From<Element> for Subject {
    fn from(element: Element) -> Self {
        Self { element, target: None, patience: READY_WITHIN }
    }
}

#[derive(Debug, Clone)]
pub enum Place {
    On(Box<Subject>),
    /// In CSS pixels of the top document's viewport.
    At(Point),
}

impl From<Subject> for Place {
    fn from(subject: Subject) -> Self {
        Self::On(Box::new(subject))
    }
}

/// One call's mouse and keyboard.
pub struct Hands<'a> {
    pub(crate) page: &'a Page,
    pub(crate) overseer: &'a dyn Overseer,
    /// Whether some document's guard may be armed.
    armed: Mutex<bool>,
    early: Mutex<Option<EarlyLook>>,
    /// A ref that `find_early` took from memory.
    unchecked: Mutex<Option<Target>>,
    refused_form: Mutex<Option<InputError>>,
    /// How often the debugger was dropped and regained. Input under way at such a time may have been lost.
    pub(crate) regains: Mutex<u32>,
    /// The tab's count of attachments when `regain` last looked.
    attachments: Mutex<u32>,
}

impl<'a> Hands<'a> {
    pub fn new(page: &'a Page, overseer: &'a dyn Overseer) -> Self {
        Self {
            page,
            overseer,
            armed: Mutex::default(),
            early: Mutex::default(),
            unchecked: Mutex::default(),
            refused_form: Mutex::default(),
            regains: Mutex::default(),
            attachments: Mutex::new(page.attachments()),
        }
    }

    /// Waits for `target` to match.
    pub async fn find(&self, target: Target) -> Result<Subject> {
        let deadline = Instant::now() + READY_WITHIN;
        let element = self.resolve_by(&target, deadline).await?;
        self.overseer.found(&target, &element).await;
        let patience = deadline.saturating_duration_since(Instant::now()).max(READY_WITHIN / 3);
        Ok(Subject { element, target: target.reference().is_none().then_some(target), patience })
    }

    /// Like `find`, once the page has drawn its answer to an earlier action, which may have replaced the subject.
    pub async fn find_again(&self, place: &mut Place) -> Result<()> {
        self.page.call(&self.page.top()?, &AwaitFrames { count: 1 }).await?;
        let Place::On(subject) = place else { return Ok(()) };
        let target = subject.target.clone().unwrap_or_else(|| Target::new(subject.element.reference.to_string()));
        **subject = self.find(target).await?;
        Ok(())
    }

    async fn resolve_by(&self, target: &Target, deadline: Instant) -> Result<Element> {
        loop {
            match self.page.resolve(target).await {
                Err(failure)
                    if (failure.code() == ErrorCode::NotFound || has_gone(&failure))
                        && target.reference().is_none()
                        && Instant::now() < deadline =>
                {
                    self.next_change().await?;
                }
                Err(_) if Instant::now() < deadline && self.regain().await => {}
                outcome => return outcome,
            }
        }
    }

    pub(crate) async fn next_change(&self) -> Result<()> {
        match self.page.call(&self.page.top()?, &AwaitMutation {}).await {
            Err(failure) if !has_gone(&failure) => Err(failure),
            _ => Ok(()),
        }
    }

    /// Makes `call` of the subject's document until nothing is in its way.
    pub(crate) async fn when_ready<T, C>(&self, subject: &mut Subject, call: impl Fn(&Element) -> C) -> Result<T>
    where
        C: Call<PageScript, Reply = Actionability<T>>,
    {
        let deadline = Instant::now() + subject.patience;
        loop {
            let element = &subject.element;
            let failure = match self.page.call(&element.document, &call(element)).await {
                Ok(Actionability::Ready(ready)) => return Ok(ready),
                Ok(Actionability::Blocked(obstruction)) => self.blocked(element, &element.document, obstruction),
                Err(failure) => failure,
            };
            self.bear_with(failure, subject, deadline).await?;
        }
    }

    /// Waits out a failure that time may cure, and gives back any other.
    async fn bear_with(&self, failure: Failure, subject: &mut Subject, deadline: Instant) -> Result<()> {
        let in_time = Instant::now() < deadline;
        let may_pass = failure.downcast_ref().is_some_and(InputError::may_pass);
        match &subject.target {
            Some(target) if in_time && (may_pass || has_gone(&failure)) => {
                self.next_change().await?;
                subject.element = self.resolve_by(target, deadline).await?;
                Ok(())
            }
            _ if has_gone(&failure) => Err(self.page.stale(&subject.element).await),
            _ if in_time && may_pass => self.next_change().await,
            _ if in_time && self.regain().await => Ok(()),
            _ => Err(failure),
        }
    }

    /// Fails if input sent now would not reach the document. After this, input counts as sent.
    pub(crate) fn about_to_send(&self, document: &Document) -> Result<()> {
        self.page.check(document)?;
        self.page.gate().check_input(&document.site)?;
        if let Some(obstacle) = self.page.tab().live().obstacle() {
            return Err(obstacle.into());
        }
        self.intercept_choosers(&document.session);
        self.page.tab().live().causes.input_sent();
        Ok(())
    }

    /// Awaits what follows input that has been sent. `None` if the page answered the input with a dialog or by leaving.
    pub(crate) async fn unless_interrupted<T>(
        &self,
        document: &Document,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        // Chrome holds a session's commands back from the start of its topmost frame's navigation.
        let leaving = self.page.tab().until(|live| {
            let topmost = live.frames.documents().into_iter().find(|other| other.session == document.session)?;
            live.frames.get(&topmost.frame)?.navigating_to.as_ref().map(drop)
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
                Some(BrowserError::Detached) if self.regain().await => Ok(None),
                Some(BrowserError::Unresponsive) => Err(InputError::StuckAfterInput.into()),
                _ => Err(failure),
            },
        }
    }

    /// Password managers make Chrome drop the debugger whenever a field gets the focus.
    pub(crate) async fn regain(&self) -> bool {
        self.page.regain().await;
        // A call to the page script may have attached again already.
        let now = self.page.attachments();
        let regained = std::mem::replace(&mut *self.attachments.lock(), now) != now && self.page.tab().is_attached();
        if regained {
            *self.regains.lock() += 1;
        }
        regained
    }

    /// For a call that may be made twice. The page script outlives a dropped debugger, and so does its guard.
    pub(crate) async fn ask<C: Call<PageScript>>(&self, document: &Document, call: &C) -> Result<C::Reply> {
        match self.page.call(document, call).await {
            Err(_) if self.regain().await => self.page.call(document, call).await,
            answer => answer,
        }
    }

    pub(crate) async fn ask_after_input<C: Call<PageScript>>(
        &self,
        document: &Document,
        call: &C,
    ) -> Result<Option<C::Reply>> {
        self.unless_interrupted(document, self.ask(document, call)).await
    }

    /// Input does not queue behind commands, so pickers are shut now: the page's answer to arming shows that they are.
    pub(crate) fn note_armed(&self) {
        *self.armed.lock() = true;
        self.page.open_documents().iter().for_each(|document| self.intercept_choosers(&document.session));
    }

    /// Disarms the guard, and reports what it kept closed.
    pub(crate) async fn witnessed(&self, document: &Document) -> Result<Option<HitTargetResult>> {
        let seen = self.ask_after_input(document, &ReadInterceptor { disarm: true }).await?;
        *self.armed.lock() = seen.is_none();
        if let Some((field, message)) = seen.as_ref().and_then(|seen| seen.invalid.clone()) {
            let field = self.page.element(document, field).to_string();
            *self.refused_form.lock() = Some(InputError::FormInvalid { field, message });
        }
        let line = match seen.as_ref().and_then(|seen| seen.suppressed_ui) {
            Some(NativeUi::ContextMenu) => "the page has no menu of its own there, and Chrome's was kept closed",
            Some(NativeUi::Picker) => "Chrome's picker was kept closed; set the value with form_input",
            None => return Ok(seen),
        };
        self.page.tab().report(News::Line(line.to_owned()));
        Ok(seen)
    }

    /// Awaits the `checks` of an input. After an action's last, the wait for quiet travels with them.
    pub(crate) fn checking<T>(
        &self,
        document: &Document,
        is_last: bool,
        checks: impl Future<Output = T>,
    ) -> impl Future<Output = T> {
        let proof = self.unless_interrupted(document, async move {
            if is_last {
                self.page.prove_quiet(document).await;
            }
            Ok(())
        });
        Box::pin(join(checks, proof)).map(|(checked, _)| checked)
    }

    /// Why Chrome would not send a form that the input submitted.
    pub fn refused_form(&self) -> Option<InputError> {
        self.refused_form.lock().take()
    }

    fn disarm(&self) {
        if std::mem::take(&mut *self.armed.lock()) {
            self.page.tab().tell_scripts(&ReadInterceptor { disarm: true });
        }
    }

    /// Returns whether the overseer took its time. No guard stays armed meanwhile, since the person may use the page.
    async fn oversee_press(&self, document: &Document, control: &Control) -> Result<bool> {
        let mut verdict = self.overseer.before_press(document, control);
        if let std::task::Poll::Ready(verdict) = futures_util::poll!(&mut verdict) {
            return verdict.map(|()| false);
        }
        self.disarm();
        verdict.await.map(|()| true)
    }
}

impl Drop for Hands<'_> {
    fn drop(&mut self) {
        self.abandon_gesture();
        self.disarm();
        self.expect_no_chooser();
    }
}

impl Tab {
    /// No key or button is held in a new DevTools session.
    pub(crate) fn forget_held_input(&self) {
        *self.state::<Mouse>().lock() = Mouse::default();
        *self.state::<Keyboard>().lock() = Keyboard::default();
    }
}

pub(crate) fn has_gone(failure: &Failure) -> bool {
    matches!(failure.browser(), Some(BrowserError::NodeGone(_) | BrowserError::DocumentGone))
}
