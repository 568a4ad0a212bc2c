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

use super::LinkFault;
use crate::{AGENT_BUFFER_BYTES, HubRecord, MAX_REPLY_BYTES, keys::Key, to_json};

const DIAL_LIMIT: Duration = Duration::from_secs(5);

pub(super) type Socket = WebSocketStream<TcpStream>;

#[derive(Debug, thiserror::Error)]
pub(super) enum Broken {
    #[error("it closed the connection")]
    Closed,
    #[error("it stayed silent")]
    Silent(#[from] Elapsed),
    #[error("its message was unreadable")]
    Malformed(#[from] serde_json::Error),
    #[error(transparent)]
    Unproven(#[from] WrongProof),
    #[error(transparent)]
    Socket(#[from] tungstenite::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Broken {
    pub fn at(self, hub: &HubRecord) -> LinkFault {
        LinkFault::Unreachable { pid: hub.pid, port: hub.port, reason: self.to_string() }
    }
}

/// Says `hello` to a hub that has proved itself. Gives the socket and the hub's version.
pub(super) async fn dial(home: &Home, hub: &HubRecord, hello: &AgentHello) -> Result<(Socket, Version), LinkFault> {
    let secret = Key::Agent.read(home)?;
    let address = SocketAddr::from((Ipv4Addr::LOCALHOST, hub.port));
    let greet = async {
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
    in_time(greet).await.map_err(|broken| broken.at(hub))
}

pub(super) async fn in_time<T>(exchange: impl Future<Output = Result<T, Broken>>) -> Result<T, Broken> {
    timeout(DIAL_LIMIT, exchange).await?
}

async fn send(socket: &mut Socket, message: &impl Serialize) -> Result<(), Broken> {
    Ok(socket.send(Message::text(to_json(message))).await?)
}

pub(super) async fn receive<T: DeserializeOwned>(
    socket: &mut (impl Stream<Item = tungstenite::Result<Message>> + Unpin),
) -> Result<T, Broken> {
    match socket.next().await.transpose()? {
        Some(Message::Text(text)) => Ok(serde_json::from_str(&text)?),
        _ => Err(Broken::Closed),
    }
}
