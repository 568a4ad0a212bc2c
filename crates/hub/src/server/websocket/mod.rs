//! The WebSocket at `/ws`. It authenticates each connection, and then serves it as a browser or as an agent.

mod agent;
mod browser;
mod transport;

use std::sync::Arc;

use axum::{
    extract::{State, WebSocketUpgrade, ws::WebSocket},
    http::{HeaderMap, StatusCode},
    response::IntoResponse,
    routing::{MethodRouter, get},
};
use futures_util::SinkExt;
use tabwright_protocol::handshake::{Answer, Challenge, Handshake, Role, Token, WrongProof};
use tabwright_store::ExtensionId;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};
use transport::{ConnectionError, HANDSHAKE_TIMEOUT, Result, receive, send};

use super::{auth, hub::Hub};
use crate::{
    secrets::HubSecret,
    wire::{AGENT_BUFFER_BYTES, MAX_CALL_BYTES, MAX_REPLY_BYTES},
};

const MAX_OPEN_HANDSHAKES: usize = 256;

pub(super) fn route() -> MethodRouter<Arc<Hub>> {
    let handshakes = Arc::new(Semaphore::new(MAX_OPEN_HANDSHAKES));
    get(async move |State(hub): State<Arc<Hub>>, headers: HeaderMap, upgrade: WebSocketUpgrade| {
        let Ok(permit) = handshakes.try_acquire_owned() else {
            return StatusCode::SERVICE_UNAVAILABLE.into_response();
        };
        let extension = auth::origin_extension(&headers);
        let (limit, upgrade) = match extension {
            Some(_) => (MAX_REPLY_BYTES, upgrade),
            None => (MAX_CALL_BYTES, upgrade.read_buffer_size(AGENT_BUFFER_BYTES)),
        };
        upgrade.max_message_size(limit).max_frame_size(limit).on_upgrade(move |socket| async move {
            hub.lifetime.run_until_shutdown(serve(&hub, socket, extension, permit)).await;
        })
    })
}

async fn serve(hub: &Arc<Hub>, mut socket: WebSocket, extension: Option<ExtensionId>, permit: OwnedSemaphorePermit) {
    let role = if extension.is_some() { Role::Browser } else { Role::Agent };
    match timeout(HANDSHAKE_TIMEOUT, authenticate(hub, &mut socket, role)).await {
        Ok(Ok(())) => drop(permit),
        Ok(Err(ConnectionError::Io(error))) => return tracing::error!("cannot admit the {role}: {error}"),
        // A failed handshake is not logged, because any local program could then fill the disk.
        _ => return drop(socket.close().await),
    }
    let served = match extension {
        Some(id) => browser::serve(hub, socket, &id).await,
        None => agent::serve(hub, socket).await,
    };
    match served {
        Ok(()) | Err(ConnectionError::Closed) => {}
        Err(reason) => tracing::info!("one {role} connection ended: {reason}"),
    }
}

/// Each side proves to the other that it knows the role's secret, without sending it.
async fn authenticate(hub: &Hub, socket: &mut WebSocket, role: Role) -> Result {
    let challenge = Challenge { nonce: Token::random() };
    send(socket, &challenge).await?;
    let answer: Answer = receive(socket).await?;
    if answer.role != role {
        return Err(WrongProof.into());
    }
    let secret = HubSecret::from(role).read(&hub.state.home)?;
    let handshake = Handshake { secret, address: hub.address, challenge };
    send(socket, &handshake.welcome(&answer, hub.version.clone())?).await
}
