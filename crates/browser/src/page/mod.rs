//! A tab as one call may see it.

mod frames;
mod recovery;
mod script;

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

pub(crate) use script::{CALL_HANDLES, invocation, returned};

use crate::{
    BrowserError, Document, News, Result, Tab,
    cdp::DevTools,
    dialog::Answered,
    input::Delivered,
    tab::{InUse, PATIENCE},
};

/// Says which documents a call may touch. `Page` consults it before every command, so no tool can forget to.
#[async_trait::async_trait]
pub trait Gate: Send + Sync {
    /// Decides at once, without asking anyone.
    fn check(&self, site: &Url) -> Result<()>;

    /// Like `check`, when nothing of the site is about to reach a reply.
    fn permits(&self, site: &Url) -> bool {
        self.check(site).is_ok()
    }

    /// Whose call it is.
    fn agent_id(&self) -> Option<&str> {
        None
    }

    /// Like `check`, before input is sent to the site or a value is put in its fields.
    fn check_input(&self, site: &Url) -> Result<()> {
        self.check(site)
    }

    /// Like `check` of the first site, but it may ask the person, and then asks for the others in the same question.
    async fn request(&self, sites: &[Url]) -> Result<()>;

    /// Whether an answer given in advance may accept a dialog with this message. If not, the dialog stays open.
    fn may_accept_unasked(&self, _site: &Url, _message: &str) -> bool {
        false
    }

    /// Whether the person has closed the site outright, as against not having been asked.
    fn denies(&self, _url: &str) -> bool {
        false
    }

    /// Whether the values of password, card and code fields may leave this site's pages.
    fn reveals_secrets(&self, site: &Url) -> bool;
}

#[derive(Clone)]
pub struct Page {
    in_use: Arc<InUse>,
    pub(crate) gate: Arc<dyn Gate>,
    has_sent_input: Arc<AtomicBool>,
    pub(crate) delivered: Arc<Mutex<Delivered>>,
}

impl Page {
    /// Attaches to the tab if need be, and keeps it at full speed while this value lives.
    pub async fn open(tab: Arc<Tab>, gate: Arc<dyn Gate>) -> Result<Self> {
        let page = Self::unattached(tab, gate);
        page.tab().wake().await?;
        Ok(page)
    }

    /// For `navigate`, which has ways of its own with a tab that is crashed, stuck or closed to the debugger.
    pub fn unattached(tab: Arc<Tab>, gate: Arc<dyn Gate>) -> Self {
        Self { in_use: Arc::new(InUse::new(tab)), gate, has_sent_input: Arc::default(), delivered: Arc::default() }
    }

    pub fn tab(&self) -> &Arc<Tab> {
        &self.in_use.0
    }

    pub fn gate(&self) -> &dyn Gate {
        &*self.gate
    }

    /// The tab's top document, whether or not the gate admits it.
    pub fn top(&self) -> Result<Document> {
        let live = self.tab().live();
        if let Some(error) = live.attachment.error() {
            return Err(error.into());
        }
        if let Some(url) = live.frames.top().and_then(|top| top.unreachable_url.as_deref()) {
            let reason = live.load_failure().unwrap_or_default();
            return Err(BrowserError::ErrorPage { url: crate::text::origin_of(url), reason }.into());
        }
        Ok(live.frames.top_document().ok_or(BrowserError::DocumentGone)?)
    }

    /// Every frame's document, whether or not the gate admits it.
    pub fn documents(&self) -> Vec<Document> {
        self.tab().live().frames.documents()
    }

    pub fn is_current(&self, document: &Document) -> bool {
        self.tab().live().frames.holding(document).is_some()
    }

    pub fn admits(&self, document: &Document) -> bool {
        self.gate.check(&document.site).is_ok()
    }

    /// For log entries, which outlive their document. One of unknown origin stays closed.
    pub(crate) fn admits_site(&self, site: &Option<Url>) -> bool {
        site.as_ref().is_some_and(|site| self.gate.check(site).is_ok())
    }

    pub fn reveals_secrets(&self, document: &Document) -> bool {
        self.gate.reveals_secrets(&document.site)
    }

    /// Fails unless the document is still in its frame and the gate admits it.
    pub fn check(&self, document: &Document) -> Result<()> {
        let site = {
            let live = self.tab().live();
            if let Some(error) = live.attachment.error() {
                return Err(error.into());
            }
            live.frames.holding(document).and_then(|_| live.frames.site_of(&document.frame))
        };
        self.gate.check(&site.ok_or(BrowserError::DocumentGone)?)
    }

    /// Sends a command to the document's session at once, not when first polled.
    pub fn send<C: Call<DevTools>>(
        &self,
        document: &Document,
        command: &C,
    ) -> impl Future<Output = Result<C::Reply>> + Send + use<C> {
        self.send_within(document, command, PATIENCE)
    }

    /// Like `send`, for a command that may rightly take long.
    pub fn send_within<C: Call<DevTools>>(
        &self,
        document: &Document,
        command: &C,
        patience: Duration,
    ) -> impl Future<Output = Result<C::Reply>> + Send + use<C> {
        let is_input = C::METHOD.starts_with("Input.");
        let allowed =
            self.check(document).and_then(|()| if is_input { self.gate.check_input(&document.site) } else { Ok(()) });
        self.has_sent_input.fetch_or(is_input && allowed.is_ok(), Ordering::Relaxed);
        let sent = allowed.map(|()| self.tab().send(&document.session, command, patience));
        async move { sent?.await }
    }

    pub fn has_sent_input(&self) -> bool {
        self.has_sent_input.load(Ordering::Relaxed)
    }

    /// The presses, keys and text that have reached the page in this call, in words.
    pub fn delivered_input(&self) -> Option<String> {
        self.delivered.lock().in_words()
    }

    /// What has happened in the tab that no reply has told yet.
    pub fn take_news(&self) -> Vec<News> {
        let news = self.tab().live().news.take(self.gate.agent_id());
        let disclose = |news| match news {
            News::DialogAnswered(answered) => {
                News::DialogAnswered(Answered { dialog: self.disclose(answered.dialog), ..answered })
            }
            other => other,
        };
        news.into_iter().map(disclose).collect()
    }
}
