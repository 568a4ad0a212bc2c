//! Watches what the person does in a tab while they record a macro. The page script reports their input, and DevTools
//! what happens outside the page: dialogs, file pickers, the address bar and the back button.

mod observer;

use std::{collections::HashSet, sync::Arc, time::Duration};

use futures_util::future::join_all;
use parking_lot::Mutex;
use tabwright_protocol::page::demonstration::{Gap, WatchPerson};
use tokio::{sync::oneshot, task::JoinSet, time::timeout};

use crate::{
    cdp::demonstration::{AddWorldBinding, EnablePage},
    dom::find_editor_models,
    error::{BrowserError, Result},
    page::Page,
    tab::{Document, DocumentId, FALLBACK_WORLD, TabState, World},
};
use observer::{BINDING, Observer};
pub use observer::{Move, Observation};

/// How often each document is called, which keeps its script listening and collects what the binding failed to carry.
const CALL_INTERVAL: Duration = Duration::from_millis(500);
const CALL_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Watcher {
    page: Page,
    observer: Arc<Mutex<Observer>>,
    since: i64,
    /// The documents that have been searched for editors' models, each with the editor that prompted the search.
    searched: Arc<Mutex<HashSet<(DocumentId, u32)>>>,
    /// A call runs to its end even when it is no longer waited for, since its answer may hold events, and it may be
    /// attaching the debugger again.
    calls: Mutex<JoinSet<()>>,
}

impl Watcher {
    /// `report` is called in the order of events. It must not call back into the watcher.
    pub fn new(page: Page, report: impl Fn(Observation) + Send + Sync + 'static) -> Self {
        let since = jiff::Timestamp::now().as_millisecond();
        let url = page.top().map(|top| top.url).unwrap_or_default();
        let observer = Arc::new(Mutex::new(Observer::new(page.gate.clone(), since, url, Box::new(report))));
        let tapped = observer.clone();
        page.tab().set_tap(Some(Arc::new(move |tab, event| tapped.lock().on_event(tab, event))));
        Self { page, observer, since, searched: Arc::default(), calls: Mutex::default() }
    }

    /// Keeps every granted document listening, until the tab is lost. `show` is told the top document's site after each
    /// change, with whether input there is being recorded.
    pub async fn run(&self, show: impl Fn(&str, bool)) -> BrowserError {
        let (tab, mut shown) = (self.page.tab(), None);
        let ids = |state: &TabState| state.frames.documents().iter().map(|it| it.id).collect::<Vec<_>>();
        loop {
            let error = tab.state().attachment.error();
            match error {
                // Chrome drops the debugger on its own pages, and when another extension adds a frame.
                Some(BrowserError::Detached | BrowserError::Unattachable) => self.reattach().await,
                Some(error) => return error,
                None => {}
            }
            let known = ids(&tab.state());
            let is_listening = self.call_all(false).await;
            let top = tab.state().frames.top_document();
            let is_allowed = top.as_ref().is_some_and(|top| self.page.allows(top));
            if !is_allowed && top.as_ref().is_some_and(|top| top.site.has_host()) {
                self.observer.lock().gap(Gap::OtherSite);
            }
            // A page that is busy or shows a dialog does not answer, but is still being recorded.
            let now = Some((top.as_ref().map(|top| top.id), is_allowed));
            if now != shown && (is_listening == top.as_ref().map(|top| top.id) || !is_allowed) {
                show(top.as_ref().map_or("", |top| top.site.as_str()), is_allowed);
                shown = now;
            }
            drop(timeout(CALL_INTERVAL, tab.wait_until(|state| (ids(state) != known).then_some(()))).await);
        }
    }

    /// Collects what is still in the pages, and stops listening.
    pub async fn finish(&self) {
        self.call_all(true).await;
    }

    async fn reattach(&self) {
        if self.page.reattach().await {
            self.page.top().inspect(|top| self.observer.lock().reattached_at(&top.url)).ok();
        } else {
            self.observer.lock().failed_to_reattach();
        }
    }

    /// Returns the top document, if it has answered.
    async fn call_all(&self, stop: bool) -> Option<DocumentId> {
        while self.calls.lock().try_join_next().is_some() {}
        let mut documents = self.page.documents();
        documents.retain(|document| self.page.allows(document));
        let calls = documents.iter().map(async |document| {
            // A call to a document that has been replaced must not hold up the first call to its successor.
            let gone = self.page.tab().wait_until(|state| state.frames.frame_of(document).is_none().then_some(()));
            let (answered, answer) = oneshot::channel();
            let call = self.call(document.clone(), stop);
            self.calls.lock().spawn(async move { _ = answered.send(Box::pin(call).await.is_ok()) });
            let has_answered = tokio::select! {
                answer = timeout(CALL_TIMEOUT, answer) => matches!(answer, Ok(Ok(true))),
                () = gone => false,
            };
            (has_answered && document.parent.is_none()).then_some(document.id)
        });
        join_all(calls).await.into_iter().flatten().next()
    }

    fn call(&self, document: Document, stop: bool) -> impl Future<Output = Result<()>> + use<> {
        let (page, observer, searched) = (self.page.clone(), self.observer.clone(), self.searched.clone());
        let request = WatchPerson { since: self.since, binding: BINDING, stop };
        async move {
            drop(page.send(&document, &EnablePage { enable_file_chooser_opened_event: !stop }));
            // The binding is added after the script, because only then is its world certain to exist.
            page.script(&document, World::Isolated).await?;
            drop(page.send(&document, &AddWorldBinding { name: BINDING, execution_context_name: FALLBACK_WORLD }));
            let events = page.call(&document, &request).await?;
            let editor = events.editor.filter(|editor| searched.lock().insert((document.id, editor.0)));
            observer.lock().on_input(page.tab(), events);
            match editor {
                Some(editor) => find_editor_models(&page, &document, editor).await,
                None => Ok(()),
            }
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        self.page.tab().set_tap(None);
    }
}
