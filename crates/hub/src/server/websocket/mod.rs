//! The hub's end of a WebSocket: the handshake, and JSON in both directions.

use std::{io, sync::Arc, time::Duration};

use axum::{
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, Utf8Bytes, WebSocket},
    },
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use futures_util::{SinkExt, Stream, StreamExt, stream::SplitSink};
use serde::{Serialize, de::DeserializeOwned};
use tabwright_protocol::handshake::{Answer, Challenge, Handshake, Role, Token, WrongProof};
use tabwright_store::ExtensionId;
use tokio::{
    sync::{OwnedSemaphorePermit, mpsc},
    time::timeout,
};

use super::{Hub, agents, browsers, gate};
use crate::{AGENT_BUFFER_BYTES, MAX_CALL_BYTES, MAX_REPLY_BYTES, keys::Key, to_json};

const HANDSHAKE_LIMIT: Duration = Duration::from_secs(5);

/// Why a connection ended. None of these reaches any other connection.
#[derive(Debug, thiserror::Error)]
pub(super) enum Hangup {
    #[error("closed")]
    Closed,
    #[error("silent for too long")]
    Silent,
    #[error("a binary message")]
    Binary,
    // The parser's own words may quote the message.
    #[error("a malformed message ({:?} error at column {})", .0.classify(), .0.column())]
    Malformed(#[from] serde_json::Error),
    #[error(transparent)]
    Unproven(#[from] WrongProof),
    #[error(transparent)]
    Socket(#[from] axum::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub(super) async fn upgrade(State(hub): State<Arc<Hub>>, headers: HeaderMap, upgrade: WebSocketUpgrade) -> Response {
    let Ok(turn) = hub.handshakes.clone().try_acquire_owned() else {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    };
    let extension = gate::extension_of(&headers);
    let (limit, upgrade) = match extension {
        Some(_) => (MAX_REPLY_BYTES, upgrade),
        None => (MAX_CALL_BYTES, upgrade.read_buffer_size(AGENT_BUFFER_BYTES)),
    };
    upgrade.max_message_size(limit).max_frame_size(limit).on_upgrade(move |socket| async move {
        hub.lifetime.bound(serve(&hub, socket, extension, turn)).await;
    })
}

async fn serve(hub: &Arc<Hub>, mut socket: WebSocket, extension: Option<ExtensionId>, turn: OwnedSemaphorePermit) {
    let role = if extension.is_some() { Role::Browser } else { Role::Agent };
    match timeout(HANDSHAKE_LIMIT, prove(hub, &mut socket, role)).await {
        Ok(Ok(())) => drop(turn),
        Ok(Err(Hangup::Io(error))) => return tracing::error!("cannot admit the {role}: {error}"),
        // Not logged, or a stranger could fill the disk.
        _ => return drop(socket.close().await),
    }
    let served = match extension {
        Some(id) => browsers::serve(hub, socket, &id).await,
        None => agents::serve(hub, socket).await,
    };
    match served {
        Ok(()) | Err(Hangup::Closed) => {}
        Err(reason) => tracing::info!("one {role} connection ended: {reason}"),
    }
}

async fn prove(hub: &Hub, socket: &mut WebSocket, role: Role) -> Result<(), Hangup> {
    let challenge = Challenge { nonce: Token::random() };
    send(socket, &challenge).await?;
    let answer: Answer = receive(socket).await?;
    if answer.role != role {
        return Err(WrongProof.into());
    }
    let handshake = Handshake { secret: Key::from(role).read(&hub.home)?, address: hub.address, challenge };
    send(socket, &handshake.welcome(&answer, hub.version.clone())?).await
}

pub(super) async fn receive_hello<Hello: DeserializeOwned>(socket: &mut WebSocket) -> Result<Hello, Hangup> {
    timeout(HANDSHAKE_LIMIT, receive(socket)).await.map_err(|_| Hangup::Silent)?
}

pub(super) async fn send(socket: &mut WebSocket, message: &impl Serialize) -> Result<(), Hangup> {
    Ok(socket.send(Message::text(to_json(message))).await?)
}

pub(super) trait Incoming: Stream<Item = Result<Message, axum::Error>> + Unpin {}
impl<S: Stream<Item = Result<Message, axum::Error>> + Unpin> Incoming for S {}

pub(super) async fn receive<T: DeserializeOwned>(socket: &mut impl Incoming) -> Result<T, Hangup> {
    Ok(serde_json::from_str(&receive_text(socket).await?)?)
}

pub(super) async fn receive_text(socket: &mut impl Incoming) -> Result<Utf8Bytes, Hangup> {
    loop {
        match socket.next().await.transpose()? {
            Some(Message::Text(text)) => return Ok(text),
            Some(Message::Ping(_) | Message::Pong(_)) => {}
            Some(Message::Binary(_)) => return Err(Hangup::Binary),
            Some(Message::Close(_)) | None => return Err(Hangup::Closed),
        }
    }
}

/// Writes out the queue in order, until it closes.
pub(super) async fn drain(
    mut queue: mpsc::Receiver<String>,
    mut sink: SplitSink<WebSocket, Message>,
) -> Result<(), Hangup> {
    while let Some(text) = queue.recv().await {
        sink.feed(Message::text(text)).await?;
        if queue.is_empty() {
            sink.flush().await?;
        }
    }
    Ok(())
}
