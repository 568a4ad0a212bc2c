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

const MAX_UNANSWERED: usize = 10_000;

/// The result, or Chrome's error text.
pub(crate) type RawReply = std::result::Result<Box<RawValue>, String>;

type Listener = Box<dyn FnOnce(RawReply) + Send>;

/// Requests to one extension, matched with their answers.
pub(crate) struct Connection {
    outgoing: mpsc::Sender<String>,
    /// `None` once the connection has ended.
    unanswered: Mutex<Option<HashMap<u64, Listener>>>,
    last_id: AtomicU64,
}

impl Connection {
    pub fn new(outgoing: mpsc::Sender<String>) -> Arc<Self> {
        Arc::new(Self { outgoing, unanswered: Mutex::new(Some(HashMap::new())), last_id: AtomicU64::new(0) })
    }

    /// Sends at once, not when first polled, so that several requests can be under way in a known order.
    /// `name` stands for the request in errors.
    pub fn request<C: Call<Extension>, Reply: DeserializeOwned>(
        &self,
        name: &'static str,
        call: &C,
    ) -> impl Future<Output = Result<Reply>> + Send + use<C, Reply> {
        let (answered, answer) = oneshot::channel();
        let sent = self.request_with_callback(call, |answer| drop(answered.send(answer)));
        async move {
            sent?;
            parse_reply(name, &answer.await.map_err(|_| BrowserError::Disconnected)?)
        }
    }

    /// `listener` runs in order with events, which a woken task would not.
    pub fn request_with_callback<C: Call<Extension>>(
        &self,
        call: &C,
        listener: impl FnOnce(RawReply) + Send + 'static,
    ) -> Result<()> {
        let id = self.last_id.fetch_add(1, Ordering::Relaxed) + 1;
        let message = serde_json::to_string(&ToExtension { id, method: C::METHOD, params: call })
            .expect("requests are plain data");
        let mut unanswered = self.unanswered.lock();
        let unanswered = unanswered.as_mut().ok_or(BrowserError::Disconnected)?;
        if unanswered.len() >= MAX_UNANSWERED {
            return Err(BrowserError::Backlog.into());
        }
        self.outgoing.try_send(message).map_err(|refusal| match refusal {
            mpsc::error::TrySendError::Full(_) => BrowserError::Backlog,
            mpsc::error::TrySendError::Closed(_) => BrowserError::Disconnected,
        })?;
        unanswered.insert(id, Box::new(listener));
        Ok(())
    }

    pub fn handle_reply(&self, id: u64, answer: RawReply) {
        let listener = self.unanswered.lock().as_mut().and_then(|unanswered| unanswered.remove(&id));
        if let Some(listener) = listener {
            listener(answer);
        }
    }

    pub fn close(&self) {
        let abandoned = self.unanswered.lock().take();
        drop(abandoned);
    }

    pub fn is_open(&self) -> bool {
        self.unanswered.lock().is_some()
    }
}

pub(crate) fn parse_reply<Reply: DeserializeOwned>(method: &'static str, answer: &RawReply) -> Result<Reply> {
    let result = answer.as_ref().map_err(|message| BrowserError::from_chrome(method, message.clone()))?;
    Ok(serde_json::from_str(result.get()).map_err(|cause| BrowserError::Unreadable { method, cause })?)
}
