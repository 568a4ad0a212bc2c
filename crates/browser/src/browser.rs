//! One browser profile: its connection to the extension, and its tabs.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use parking_lot::Mutex;
use tabwright_protocol::{
    Call,
    extension::{
        Extension, ExtensionEvent, FromExtension,
        debugger::DetachReason,
        tabs::{ChromeTabId, GetTab, TabInfo},
    },
};
use tokio::sync::{broadcast, mpsc};
use tokio_util::sync::CancellationToken;

use crate::{
    connection::Connection,
    error::Result,
    tab::{self, DetachCause, Tab, TabEvent},
};

const EVENT_BACKLOG: usize = 1024;

/// One connection to one profile's extension. A reconnection makes a new `Browser`.
pub struct Browser {
    connection: Arc<Connection>,
    tabs: Mutex<HashMap<ChromeTabId, Arc<Tab>>>,
    events: broadcast::Sender<ExtensionEvent>,
    ended: CancellationToken,
    /// Incremented whenever any tab's `TabInfo` may have changed. This invalidates every `CachedTabInfo`.
    tab_changes: AtomicU64,
}

/// A tab's last known `TabInfo`, with the value that `tab_changes` had when it was read.
#[derive(Default)]
struct CachedTabInfo(Option<(u64, TabInfo)>);

impl Browser {
    /// `outgoing` takes the text messages for the extension.
    pub fn new(outgoing: mpsc::Sender<String>) -> Arc<Self> {
        Arc::new(Self {
            connection: Connection::new(outgoing),
            tabs: Mutex::default(),
            events: broadcast::Sender::new(EVENT_BACKLOG),
            ended: CancellationToken::new(),
            tab_changes: AtomicU64::new(0),
        })
    }

    /// Sends the request immediately rather than when the future is first polled.
    pub fn request<C: Call<Extension>>(&self, call: &C) -> impl Future<Output = Result<C::Reply>> + Send + use<C> {
        // The request may change a tab, and its reply may overtake the event that says so.
        self.tab_changes.fetch_add(1, Ordering::Relaxed);
        self.connection.request(C::METHOD, call)
    }

    pub fn events(&self) -> broadcast::Receiver<ExtensionEvent> {
        self.events.subscribe()
    }

    /// The only `Tab` for this id, created on first use. The debugger is not attached until a `Page` needs it.
    pub fn tab(&self, id: ChromeTabId) -> Arc<Tab> {
        self.tabs.lock().entry(id).or_insert_with(|| Tab::new(id, self.connection.clone())).clone()
    }

    /// The tab, if an agent has used it.
    fn known_tab(&self, id: ChromeTabId) -> Option<Arc<Tab>> {
        self.tabs.lock().get(&id).cloned()
    }

    /// `None` if there is no such tab. While the debugger is attached, the answer is cached until Chrome reports a
    /// change, which saves most calls a round trip.
    pub async fn tab_info(&self, tab_id: ChromeTabId) -> Result<Option<TabInfo>> {
        let (tab, changes) = (self.known_tab(tab_id), self.tab_changes.load(Ordering::Relaxed));
        let known = tab.as_ref().and_then(|tab| tab.slot::<CachedTabInfo>().lock().0.clone());
        if let (Some(tab), Some((known_at, info))) = (&tab, known)
            && known_at == changes
            && tab.is_attached_at(&info.url)
        {
            return Ok(Some(info));
        }
        let info: Option<TabInfo> = self.connection.request(GetTab::METHOD, &GetTab { tab_id }).await?;
        tab.inspect(|tab| tab.slot::<CachedTabInfo>().lock().0 = info.clone().map(|info| (changes, info)));
        Ok(info)
    }

    /// Drops the logs and refs of the tabs from which the debugger has detached.
    pub fn forget_tabs(&self) {
        self.tabs.lock().retain(|_, tab| tab.is_attached());
    }

    /// Handles one text message from the extension.
    pub fn receive(&self, message: &str) -> serde_json::Result<()> {
        match serde_json::from_str(message)? {
            FromExtension::Reply { id, result } => self.connection.handle_reply(id, Ok(result)),
            FromExtension::Failure { id, message } => self.connection.handle_reply(id, Err(message)),
            FromExtension::DevTools(event) => {
                if let Some(tab) = self.known_tab(event.tab_id) {
                    tab.receive(event);
                }
            }
            FromExtension::Event(ExtensionEvent::TabsChanged) => drop(self.tab_changes.fetch_add(1, Ordering::Relaxed)),
            FromExtension::Event(event) => {
                self.route_event(&event);
                drop(self.events.send(event));
            }
            FromExtension::Ping => {}
        }
        Ok(())
    }

    fn route_event(&self, event: &ExtensionEvent) {
        if let ExtensionEvent::Detached { tab_id, reason } = event
            && let Some(tab) = self.known_tab(*tab_id)
        {
            tab.mark_detached(match reason {
                DetachReason::TargetClosed => DetachCause::Detached,
                DetachReason::CanceledByUser => DetachCause::CancelledByPerson,
            });
            tab.reattach_if_intercepting();
        } else if let ExtensionEvent::TabRemoved { tab_id } = event {
            let closed = self.tabs.lock().remove(tab_id);
            closed.inspect(|tab| tab.mark_detached(DetachCause::Closed));
        } else if let ExtensionEvent::TabOpened { opener_id, tab } = event
            && let Some(opener) = self.known_tab(*opener_id).filter(|opener| opener.is_agent_driven())
        {
            tab::on_download_began(&opener, tab.url.clone(), None, Some(tab.id));
            opener.report(TabEvent::TabOpened(tab.clone()));
        } else if let ExtensionEvent::OpenedTabRedirected { opener_id, tab_id, url } = event
            && let Some(opener) = self.known_tab(*opener_id).filter(|opener| opener.is_agent_driven())
        {
            tab::on_download_began(&opener, url.clone(), None, Some(*tab_id));
        }
    }

    /// Fails every call in progress. Call this when the connection has ended.
    pub fn disconnect(&self) {
        self.ended.cancel();
        self.connection.close();
        for tab in std::mem::take(&mut *self.tabs.lock()).into_values() {
            tab.mark_detached(DetachCause::Disconnected);
        }
    }

    pub async fn disconnected(&self) {
        self.ended.cancelled().await;
    }

    pub fn is_connected(&self) -> bool {
        self.connection.is_open()
    }
}
