//! The client's end of a WebSocket to the hub.

use std::{
    net::{Ipv4Addr, SocketAddr},
    time::Duration,
};

use futures_util::{SinkExt, Stream, StreamExt};
use semver::Version;
use serde::{Serialize, de::DeserializeOwned};
use tabwright_protocol::{
    agent::AgentHello,
    handshake::{Handshake, Role, Token, Welcome, WrongProof},
};
use tabwright_store::Home;
use tokio::{
    net::TcpStream,
    time::{error::Elapsed, timeout},
};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{self, Message, protocol::WebSocketConfig},
};

use crate::{
    election::HubRecord,
    error::HubError,
    secrets::HubSecret,
    wire::{AGENT_BUFFER_BYTES, MAX_REPLY_BYTES, to_json},
};

const REPLY_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) type Socket = WebSocketStream<TcpStream>;

#[derive(Debug, thiserror::Error)]
pub(super) enum SocketError {
    #[error("it closed the connection")]
    Closed,
    #[error("it stayed silent")]
    Timeout(#[from] Elapsed),
    #[error("its message was unreadable")]
    Malformed(#[from] serde_json::Error),
    #[error(transparent)]
    Unauthenticated(#[from] WrongProof),
    #[error(transparent)]
    Socket(#[from] tungstenite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl SocketError {
    pub fn into_unreachable(self, hub: &HubRecord) -> HubError {
        if matches!(&self, Self::Io(error) if error.kind() == std::io::ErrorKind::PermissionDenied) {
            return HubError::Sandboxed;
        }
        HubError::Unreachable { pid: hub.pid, port: hub.port, reason: self.to_string() }
    }
}

/// Connects, and sends `hello` once the hub has proved that it knows the secret. Also returns the hub's version.
pub(super) async fn connect(home: &Home, hub: &HubRecord, hello: &AgentHello) -> Result<(Socket, Version), HubError> {
    let secret = HubSecret::Agent.read(home)?;
    let address = SocketAddr::from((Ipv4Addr::LOCALHOST, hub.port));
    let exchange = async {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default()
            .read_buffer_size(AGENT_BUFFER_BYTES)
            .max_message_size(Some(MAX_REPLY_BYTES))
            .max_frame_size(Some(MAX_REPLY_BYTES));
        let (mut socket, _) = client_async_with_config(format!("ws://{address}/ws"), stream, Some(config)).await?;
        let handshake = Handshake { secret, address, challenge: receive(&mut socket).await? };
        let answer = handshake.answer(Role::Agent, Token::random());
        send(&mut socket, &answer).await?;
        let welcome: Welcome = receive(&mut socket).await?;
        handshake.check_welcome(&answer, &welcome)?;
        send(&mut socket, hello).await?;
        Ok((socket, welcome.version))
    };
    let result = timeout(REPLY_TIMEOUT, exchange).await.map_err(SocketError::from).flatten();
    result.map_err(|error| error.into_unreachable(hub))
}

/// Receives the hub's answer to a hello.
pub(super) async fn receive_reply<T: DeserializeOwned>(socket: &mut Socket) -> Result<T, SocketError> {
    timeout(REPLY_TIMEOUT, receive(socket)).await?
}

async fn send(socket: &mut Socket, message: &impl Serialize) -> Result<(), SocketError> {
    Ok(socket.send(Message::text(to_json(message))).await?)
}

pub(super) async fn receive<T: DeserializeOwned>(
    socket: &mut (impl Stream<Item = tungstenite::Result<Message>> + Unpin),
) -> Result<T, SocketError> {
    match socket.next().await.transpose()? {
        Some(Message::Text(text)) => Ok(serde_json::from_str(&text)?),
        _ => Err(SocketError::Closed),
    }
}
