//! One connection from the extension in a browser profile.

use std::{sync::Arc, time::Duration};

use axum::extract::ws::WebSocket;
use futures_util::StreamExt;
use tabwright_browser::{Browser, time};
use tabwright_protocol::handshake::BrowserHello;
use tabwright_state::browsers;
use tabwright_store::ExtensionId;
use tokio::sync::mpsc;

use super::transport::{self, ConnectionError, Incoming, Result};
use crate::{
    pairing,
    server::{doors, hub::Hub, person},
};

const MAX_QUEUED_COMMANDS: usize = 1024;
/// The extension pings every 20 s.
const IDLE_TIMEOUT: Duration = Duration::from_secs(65);

pub(super) async fn serve(hub: &Arc<Hub>, mut socket: WebSocket, extension: &ExtensionId) -> Result {
    pairing::mark_paired(&hub.state.home, extension)?;
    let BrowserHello { version, identity, pause } = transport::receive_hello(&mut socket).await?;
    tracing::info!("{} connected, with extension {version}", identity.brand.escape_debug());
    let _client = hub.lifetime.clients.enter();
    let (outgoing, queue) = mpsc::channel(MAX_QUEUED_COMMANDS);
    let browser = Browser::new(outgoing);
    // The pause switch must be applied before the profile is registered and calls can reach it.
    hub.state.pause.set(pause);
    let profile = browsers::connect(&hub.state, identity, browser.clone());
    hub.extension_versions.add(&profile, version);
    let other_extensions = doors::extensions::serve(hub.clone(), browser.clone(), profile.name.clone());
    let person = person::serve(hub.clone(), profile);

    let (sink, stream) = socket.split();
    let ended = tokio::select! {
        ended = transport::send_queued(queue, sink) => ended,
        ended = receive_messages(&browser, stream) => ended,
        () = other_extensions => Ok(()),
        () = person => Ok(()),
        // A newer connection from the same profile has taken its place.
        () = browser.disconnected() => Ok(()),
    };
    browser.disconnect();
    ended
}

async fn receive_messages(browser: &Browser, mut stream: impl Incoming) -> Result {
    loop {
        let message =
            time::timeout(IDLE_TIMEOUT, transport::receive_text(&mut stream)).await.ok_or(ConnectionError::Timeout)?;
        browser.receive(&message?)?;
        // Reading a buffered message does not yield, so without this a flood of them would starve every other task.
        tokio::task::coop::consume_budget().await;
    }
}
