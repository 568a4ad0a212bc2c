//! Sending and receiving JSON messages on the hub's end of a WebSocket.

use std::{io, time::Duration};

use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use futures_util::{SinkExt, Stream, StreamExt, stream::SplitSink};
use serde::{Serialize, de::DeserializeOwned};
use tabwright_protocol::handshake::WrongProof;
use tokio::{sync::mpsc, time::timeout};

use crate::wire::to_json;

pub(super) const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);

/// Why a connection ended. None of these affects any other connection.
#[derive(Debug, thiserror::Error)]
pub(super) enum ConnectionError {
    #[error("closed")]
    Closed,
    #[error("silent for too long")]
    Timeout,
    #[error("a binary message")]
    Binary,
    // The parser's own error text is left out, because it may quote the message, which must stay out of the log.
    #[error("a malformed message ({:?} error at column {})", .0.classify(), .0.column())]
    Malformed(#[from] serde_json::Error),
    #[error(transparent)]
    Unauthenticated(#[from] WrongProof),
    #[error(transparent)]
    Socket(#[from] axum::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub(super) type Result<T = ()> = std::result::Result<T, ConnectionError>;

pub(super) trait Incoming: Stream<Item = std::result::Result<Message, axum::Error>> + Unpin {}
impl<S: Stream<Item = std::result::Result<Message, axum::Error>> + Unpin> Incoming for S {}

pub(super) async fn send(socket: &mut WebSocket, message: &impl Serialize) -> Result {
    Ok(socket.send(Message::text(to_json(message))).await?)
}

/// Sends the queued messages in order, until the queue is closed.
pub(super) async fn send_queued(mut queue: mpsc::Receiver<String>, mut sink: SplitSink<WebSocket, Message>) -> Result {
    while let Some(text) = queue.recv().await {
        sink.feed(Message::text(text)).await?;
        if queue.is_empty() {
            sink.flush().await?;
        }
    }
    Ok(())
}

pub(super) async fn receive_hello<Hello: DeserializeOwned>(socket: &mut WebSocket) -> Result<Hello> {
    timeout(HANDSHAKE_TIMEOUT, receive(socket)).await.map_err(|_| ConnectionError::Timeout)?
}

pub(super) async fn receive<T: DeserializeOwned>(socket: &mut impl Incoming) -> Result<T> {
    Ok(serde_json::from_str(&receive_text(socket).await?)?)
}

pub(super) async fn receive_text(socket: &mut impl Incoming) -> Result<Utf8Bytes> {
    loop {
        match socket.next().await.transpose()? {
            Some(Message::Text(text)) => return Ok(text),
            Some(Message::Ping(_) | Message::Pong(_)) => {}
            Some(Message::Binary(_)) => return Err(ConnectionError::Binary),
            Some(Message::Close(_)) | None => return Err(ConnectionError::Closed),
        }
    }
}
