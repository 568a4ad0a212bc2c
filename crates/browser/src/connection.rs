//! Sends requests to one extension and matches them with its replies.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tabwright_protocol::{
    Call,
    extension::{Extension, ToExtension},
};
use tokio::sync::{mpsc, oneshot};

use crate::error::{BrowserError, Result};

const MAX_PENDING_REQUESTS: usize = 10_000;

/// A request's result, or Chrome's error text.
pub(crate) type RawReply = std::result::Result<Box<RawValue>, String>;

type Callback = Box<dyn FnOnce(RawReply) + Send>;

pub(crate) struct Connection {
    outgoing: mpsc::Sender<String>,
    /// `None` once the connection has ended.
    pending: Mutex<Option<HashMap<u64, Callback>>>,
    last_id: AtomicU64,
}

impl Connection {
    pub fn new(outgoing: mpsc::Sender<String>) -> Arc<Self> {
        Arc::new(Self { outgoing, pending: Mutex::new(Some(HashMap::new())), last_id: AtomicU64::new(0) })
    }

    /// Sends the request immediately rather than when the future is first polled, so that concurrent requests keep
    /// their order. `name` identifies the request in errors.
    pub fn request<C: Call<Extension>, Reply: DeserializeOwned>(
        &self,
        name: &'static str,
        call: &C,
    ) -> impl Future<Output = Result<Reply>> + Send + use<C, Reply> {
        let (sender, answer) = oneshot::channel();
        let sent = self.request_with_callback(call, |answer| drop(sender.send(answer)));
        async move {
            sent?;
            parse_reply(name, &answer.await.map_err(|_| BrowserError::Disconnected)?)
        }
    }

    /// Like `request`, but `callback` runs before any later event is handled. A task that awaits a future might run
    /// after.
    pub fn request_with_callback<C: Call<Extension>>(
        &self,
        call: &C,
        callback: impl FnOnce(RawReply) + Send + 'static,
    ) -> Result<()> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let message = serde_json::to_string(&ToExtension { id, method: C::METHOD, params: call })
            .expect("requests are plain data");
        let mut pending = self.pending.lock();
        let pending = pending.as_mut().ok_or(BrowserError::Disconnected)?;
        if pending.len() >= MAX_PENDING_REQUESTS {
            return Err(BrowserError::Backlog.into());
        }
        self.outgoing.try_send(message).map_err(|error| match error {
            mpsc::error::TrySendError::Full(_) => BrowserError::Backlog,
            mpsc::error::TrySendError::Closed(_) => BrowserError::Disconnected,
        })?;
        pending.insert(id, Box::new(callback));
        Ok(())
    }

    pub fn handle_reply(&self, id: u64, answer: RawReply) {
        let callback = self.pending.lock().as_mut().and_then(|pending| pending.remove(&id));
        if let Some(callback) = callback {
            callback(answer);
        }
    }

    pub fn close(&self) {
        let abandoned = self.pending.lock().take();
        drop(abandoned);
    }

    pub fn is_open(&self) -> bool {
        self.pending.lock().is_some()
    }
}

pub(crate) fn parse_reply<Reply: DeserializeOwned>(method: &'static str, answer: &RawReply) -> Result<Reply> {
    let result = answer.as_ref().map_err(|message| BrowserError::from_chrome(method, message.clone()))?;
    Ok(serde_json::from_str(result.get()).map_err(|cause| BrowserError::Unreadable { method, cause })?)
}
