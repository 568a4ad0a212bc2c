//! One tool call's view of a tab. Every command and every log entry is checked against the call's `Gate`.

mod emulation;
mod frames;
mod logged_objects;
mod logs;
mod recovery;
mod script;
mod sent_input;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use tabwright_protocol::Call;
use url::Url;

use crate::{
    cdp::DevTools,
    dialog::{AnsweredDialog, Dialog, DialogAnswer},
    error::{BrowserError, Result},
    gate::Gate,
    tab::{self, COMMAND_TIMEOUT, Document, NoDialog, Tab, UsageGuard},
    text::origin_of,
};
pub use emulation::Environment;
use sent_input::SentInput;

#[derive(Clone)]
pub struct Page {
    usage: Arc<UsageGuard>,
    pub(crate) gate: Arc<dyn Gate>,
    /// Set by `always_masking`.
    always_masks: bool,
    has_sent_input: Arc<AtomicBool>,
    pub(crate) sent_input: Arc<Mutex<SentInput>>,
}

impl Page {
    /// Attaches to the tab if need be, and keeps it at full speed while this value lives.
    pub async fn open(tab: Arc<Tab>, gate: Arc<dyn Gate>) -> Result<Self> {
        let page = Self::unattached(tab, gate);
        page.tab().wake().await?;
        Ok(page)
    }

    /// Does not attach. `navigate` uses this, because it can recover a tab that is crashed, stuck or restricted.
    pub fn unattached(tab: Arc<Tab>, gate: Arc<dyn Gate>) -> Self {
        Self {
            usage: Arc::new(UsageGuard::new(tab)),
            gate,
            always_masks: false,
            has_sent_input: Arc::default(),
            sent_input: Arc::default(),
        }
    }

    /// The same page, with secret fields masked even on sites where the gate would reveal them.
    pub fn always_masking(&self) -> Self {
        Self { always_masks: true, ..self.clone() }
    }

    pub fn tab(&self) -> &Arc<Tab> {
        &self.usage.0
    }

    pub fn gate(&self) -> &dyn Gate {
        &*self.gate
    }

    /// The tab's top document, whether or not the gate admits it.
    pub fn top(&self) -> Result<Document> {
        let state = self.tab().state();
        if let Some(error) = state.documents_error() {
            return Err(error.into());
        }
        if let Some(url) = state.frames.top().and_then(|top| top.unreachable_url.as_deref()) {
            let reason = state.load_failure().unwrap_or_default();
            return Err(BrowserError::ErrorPage { url: origin_of(url), reason }.into());
        }
        Ok(state.frames.top_document().ok_or(BrowserError::DocumentGone)?)
    }

    /// Every frame's document, whether or not the gate admits it.
    pub fn documents(&self) -> Vec<Document> {
        self.tab().state().frames.documents()
    }

    pub fn is_current(&self, document: &Document) -> bool {
        self.tab().state().frames.frame_of(document).is_some()
    }

    pub fn allows(&self, document: &Document) -> bool {
        self.gate.check(&document.site).is_ok()
    }

    /// Checks the site of a log entry, which outlives its document. An entry of unknown origin is refused.
    fn allows_site(&self, site: &Option<Url>) -> bool {
        site.as_ref().is_some_and(|site| self.gate.check(site).is_ok())
    }

    pub fn reveals_secrets(&self, document: &Document) -> bool {
        !self.always_masks && self.gate.reveals_secrets(&document.site)
    }

    /// Fails unless the document is still in its frame and the gate admits it.
    pub fn check(&self, document: &Document) -> Result<()> {
        let site = {
            let state = self.tab().state();
            if let Some(error) = state.documents_error() {
                return Err(error.into());
            }
            state.frames.frame_of(document).and_then(|_| state.frames.site_of(&document.frame))
        };
        self.gate.check(&site.ok_or(BrowserError::DocumentGone)?)
    }

    /// Sends a command to the document's session immediately, rather than when the future is first polled.
    pub fn send<C: Call<DevTools>>(
        &self,
        document: &Document,
        command: &C,
    ) -> impl Future<Output = Result<C::Reply>> + Send + use<C> {
        self.send_with_timeout(document, command, COMMAND_TIMEOUT)
    }

    /// Like `send`, for a command that is expected to take long.
    pub(crate) fn send_with_timeout<C: Call<DevTools>>(
        &self,
        document: &Document,
        command: &C,
        time_limit: Duration,
    ) -> impl Future<Output = Result<C::Reply>> + Send + use<C> {
        let is_input = C::METHOD.starts_with("Input.");
        let allowed =
            self.check(document).and_then(|()| if is_input { self.gate.check_input(&document.site) } else { Ok(()) });
        self.has_sent_input.fetch_or(is_input && allowed.is_ok(), Ordering::Relaxed);
        let sent = allowed.map(|()| self.tab().send(&document.session, command, time_limit));
        async move { sent?.await }
    }

    pub fn has_sent_input(&self) -> bool {
        self.has_sent_input.load(Ordering::Relaxed)
    }

    /// Describes the mouse presses, keys and text that this call has sent to the page.
    pub fn sent_input_summary(&self) -> Option<String> {
        self.sent_input.lock().summary()
    }

    /// The dialog that waits for an answer.
    pub fn dialog(&self) -> Option<Dialog> {
        let dialog = self.tab().state().dialogs.unanswered().cloned();
        dialog.map(|dialog| self.filter_dialog(dialog))
    }

    /// Removes the dialog's text unless the gate allows its site.
    pub fn filter_dialog(&self, dialog: Dialog) -> Dialog {
        match self.allows_site(&dialog.site) {
            true => Dialog { is_disclosed: true, ..dialog },
            false => Dialog { message: String::new(), default_text: String::new(), is_disclosed: false, ..dialog },
        }
    }

    pub async fn answer_dialog(&self, answer: DialogAnswer) -> Result<AnsweredDialog> {
        self.check(&self.top()?)?;
        tab::check_answer(&self.dialog().ok_or(NoDialog)?, self.gate(), &answer)?;
        let (answered, sent) = tab::send_dialog_answer(self.tab(), answer)?;
        sent.await.map(|_| AnsweredDialog { dialog: self.filter_dialog(answered.dialog), ..answered })
    }
}
