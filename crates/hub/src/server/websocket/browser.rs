//! One extension's connection.

use std::{sync::Arc, time::Duration};

use axum::extract::ws::WebSocket;
use futures_util::StreamExt;
use tabwright_browser::{Browser, awake};
use tabwright_protocol::handshake::BrowserHello;
use tabwright_store::ExtensionId;
use tokio::sync::mpsc;

use super::{
    Hub,
    socket::{self, Hangup, Incoming},
};

const MAX_QUEUED_COMMANDS: usize = 1024;
/// The extension pings every 20 s.
const SILENCE_LIMIT: Duration = Duration::from_secs(65);

pub(super) async fn serve(hub: &Arc<Hub>, mut socket: WebSocket, extension: &ExtensionId) -> Result<(), Hangup> {
    crate::pairing::record(&hub.home, extension)?;
    let BrowserHello { version, identity, pause } = socket::receive_hello(&mut socket).await?;
    tracing::info!("{} connected, with extension {version}", identity.brand.escape_debug());
    let _present = hub.lifetime.clients.enter();
    let (outgoing, queue) = mpsc::channel(MAX_QUEUED_COMMANDS);
    let browser = Browser::new(outgoing);
    // Before any call can reach the browser.
    hub.state.set_pause(pause);
    let profile = hub.state.browser_connected(identity, browser.clone());
    hub.extensions.add(&profile, version);
    let other_extensions = super::doors::extensions::serve(hub.clone(), browser.clone(), profile.name.clone());
    let person = super::person::serve(hub.clone(), profile);

    let (sink, stream) = socket.split();
    let ended = tokio::select! {
        ended = socket::drain(queue, sink) => ended,
        ended = listen(&browser, stream) => ended,
        () = other_extensions => Ok(()),
        () = person => Ok(()),
        // A newer connection from the same profile has taken its place.
        () = browser.disconnected() => Ok(()),
    };
    browser.disconnect();
    ended
}

async fn listen(browser: &Browser, mut stream: impl Incoming) -> Result<(), Hangup> {
    loop {
        let message = awake::timeout(SILENCE_LIMIT, socket::receive_text(&mut stream)).await.ok_or(Hangup::Silent)?;
        browser.receive(&message?)?;
        // Messages that are already buffered need no wait, so a flood of them would starve every other task.
        tokio::task::coop::consume_budget().await;
    }
}
