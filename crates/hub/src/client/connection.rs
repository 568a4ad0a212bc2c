//! One open connection to the hub, which matches replies to the calls that are in flight.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use futures_util::{SinkExt, StreamExt};
use parking_lot::Mutex;
use serde_json::Value;
use tabwright_browser::time;
use tabwright_protocol::{
    agent::{FromHub, ToHub, ToolCall, ToolResult},
    question::FormEvent,
};
use tabwright_tools::Caller;
use tokio::{
    sync::{mpsc, oneshot},
    time::Instant,
};
use tokio_tungstenite::tungstenite::Message;

use super::socket::{Socket, receive};
use crate::{
    error::HubError,
    wire::{MAX_CALL_BYTES, to_json},
};

const MAX_QUEUED_CALLS: usize = 16;
/// The hub cannot parse a message of 128 levels, and would end the connection with all its other calls.
const MAX_NESTING: usize = 100;

type PendingCalls = Mutex<HashMap<u64, (Caller, oneshot::Sender<ToolResult>)>>;

pub(super) struct Connection {
    outgoing: mpsc::Sender<String>,
    pending: Arc<PendingCalls>,
    next_id: AtomicU64,
}

impl Connection {
    /// The socket closes when the connection is dropped.
    pub fn start(socket: Socket) -> Self {
        let (outgoing, queue) = mpsc::channel(MAX_QUEUED_CALLS);
        let pending = Arc::<PendingCalls>::default();
        tokio::spawn(run_socket(socket, queue, pending.clone()));
        Self { outgoing, pending, next_id: AtomicU64::new(1) }
    }

    pub fn is_open(&self) -> bool {
        !self.outgoing.is_closed()
    }

    pub async fn report_form(&self, event: FormEvent) {
        self.outgoing.send(to_json(&ToHub::Form(event))).await.ok();
    }

    pub async fn call(&self, call: ToolCall, caller: &Caller, deadline: Instant) -> Result<ToolResult, HubError> {
        if call.arguments.values().any(|value| is_deeper_than(value, MAX_NESTING)) {
            return Err(HubError::TooDeep(MAX_NESTING));
        }
        let id = self.next_id.fetch_add(1, Ordering::Relaxed);
        let message =
            to_json(&ToHub::Call { id, call, asking: caller.elicitor.as_ref().map(|elicitor| elicitor.mode) });
        if message.len() > MAX_CALL_BYTES {
            return Err(HubError::TooLarge);
        }

        let (reply, mut answer) = oneshot::channel();
        self.pending.lock().insert(id, (caller.clone(), reply));
        let exchange = async {
            self.outgoing.send(message).await.ok()?;
            if let Some(result) = caller.cancel.run_until_cancelled(&mut answer).await {
                return result.ok();
            }
            // Keep waiting after cancelling, because only the hub's reply can say how far the call got.
            self.outgoing.send(to_json(&ToHub::Cancel { id })).await.ok()?;
            answer.await.ok()
        };
        let result = time::timeout(deadline.saturating_duration_since(Instant::now()), exchange).await;
        self.pending.lock().remove(&id);
        if result.is_none() {
            // The hub may be suspended rather than dead, and must not run the call when it resumes.
            self.outgoing.try_send(to_json(&ToHub::Cancel { id })).ok();
        }
        result.flatten().ok_or(HubError::NoReply)
    }
}

fn is_deeper_than(value: &Value, levels: usize) -> bool {
    match value {
        Value::Array(items) => levels == 0 || items.iter().any(|item| is_deeper_than(item, levels - 1)),
        Value::Object(fields) => levels == 0 || fields.values().any(|field| is_deeper_than(field, levels - 1)),
        _ => false,
    }
}

async fn run_socket(socket: Socket, mut queue: mpsc::Receiver<String>, pending: Arc<PendingCalls>) {
    let (mut sink, mut stream) = socket.split();
    let write = async {
        while let Some(text) = queue.recv().await
            && sink.send(Message::text(text)).await.is_ok()
        {}
        sink.close().await.ok();
    };
    let read = async {
        while let Ok(message) = receive(&mut stream).await {
            match message {
                FromHub::Progress { id, progress } => {
                    if let Some((caller, _)) = pending.lock().get(&id) {
                        (caller.progress)(progress);
                    }
                }
                FromHub::Question { id, question } => {
                    if let Some((Caller { elicitor: Some(elicitor), .. }, _)) = pending.lock().get(&id) {
                        (elicitor.ask)(question);
                    }
                }
                FromHub::Result { id, result } => {
                    if let Some((_, reply)) = pending.lock().remove(&id) {
                        reply.send(result).ok();
                    }
                }
            }
        }
    };
    tokio::select! {
        () = write => {}
        () = read => {}
    }
    drop(queue);
    pending.lock().clear();
}
