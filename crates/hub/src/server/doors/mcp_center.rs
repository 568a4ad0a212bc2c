//! The door for MCP Center. The hub opens a WebSocket to the Center, and then acts as the MCP server on it.

use std::{future::ready, sync::Arc, time::Duration};

use async_trait::async_trait;
use base64::prelude::*;
use futures_util::{SinkExt, StreamExt, stream};
use reqwest::multipart::{Form, Part};
use rmcp::{
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    service::serve_directly_with_ct,
    transport::sink_stream::SinkStreamTransport,
};
use serde::Deserialize;
use tabwright_protocol::agent::{AgentIdentity, Door, Image, ToolCall, ToolResult, ToolSet};
use tabwright_tools::Caller;
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::{
    connect_async_with_config,
    tungstenite::{self, Message, protocol::WebSocketConfig},
};
use tokio_util::sync::CancellationToken;
use url::Url;

use super::{call_tool, identity};
use crate::{
    mcp::{
        Adapter, Backend, ClientInfo,
        incoming::{Answering, Incoming},
    },
    server::hub::Hub,
    wire::{MAX_CALL_BYTES, MAX_REPLY_BYTES, to_json},
};

const MIN_RETRY_DELAY: Duration = Duration::from_millis(250);
const MAX_RETRY_DELAY: Duration = Duration::from_secs(30);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The Center pings every 20 s.
const IDLE_TIMEOUT: Duration = Duration::from_secs(65);
/// The Center waits one minute for a reply. This is what remains of it after the longest call.
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(8);
const MAX_UPLOAD_REPLY_BYTES: usize = 4096;

pub(super) async fn stay_connected(hub: Arc<Hub>, url: Url) {
    let mut delay = MIN_RETRY_DELAY;
    loop {
        let began = Instant::now();
        // Only the first failure of an outage is logged.
        if let Err(error) = serve(&hub, &url).await
            && delay == MIN_RETRY_DELAY
        {
            tracing::warn!("cannot reach MCP Center, and will keep trying: {error}");
        }
        delay = if began.elapsed() > MAX_RETRY_DELAY { MIN_RETRY_DELAY } else { MAX_RETRY_DELAY.min(delay * 2) };
        sleep(delay).await;
    }
}

async fn serve(hub: &Arc<Hub>, url: &Url) -> tungstenite::Result<()> {
    // A message over the socket's limit ends the connection. That limit is high, so that a large call can be refused.
    let limits =
        WebSocketConfig::default().max_message_size(Some(MAX_REPLY_BYTES)).max_frame_size(Some(MAX_REPLY_BYTES));
    let connecting = connect_async_with_config(url.as_str(), Some(limits), true);
    let (socket, _) = timeout(CONNECT_TIMEOUT, connecting).await.map_err(std::io::Error::from)??;
    let (sink, frames) = socket.split();

    let disconnected = CancellationToken::new();
    // When the stream ends it drops the guard, which cancels the calls whose replies can no longer be delivered.
    let frames = stream::unfold((frames, disconnected.clone().drop_guard()), async |(mut frames, guard)| {
        Some((timeout(IDLE_TIMEOUT, frames.next()).await.ok()??.ok()?, (frames, guard)))
    });
    let requests =
        frames.filter(|frame| ready(frame.is_text() || frame.is_binary())).map(|frame| match frame.into_data() {
            text if text.len() > MAX_CALL_BYTES => Incoming::too_large(&text, &text),
            text => Incoming::read(&text),
        });
    let replies =
        sink.with(|reply: ServerJsonRpcMessage| ready(Ok::<_, tungstenite::Error>(Message::text(to_json(&reply)))));
    let transport =
        Answering::new(requests, SinkStreamTransport::new(replies, stream::empty::<ClientJsonRpcMessage>()));
    let adapter = Adapter::new(ToolSet::All, CenterBackend { hub: hub.clone(), url: url.clone() });
    let _cancel_on_drop = disconnected.clone().drop_guard();
    // The initialization handshake is skipped, because the Center never sends `notifications/initialized`.
    serve_directly_with_ct(adapter, transport, None, disconnected).waiting().await.ok();
    Ok(())
}

/// The identity depends only on the Center's origin, so a reconnection continues the same session.
pub(super) fn identity_at(url: &Url) -> AgentIdentity {
    identity(Door::McpCenter, &url.origin().ascii_serialization(), "MCP Center".into())
}

struct CenterBackend {
    hub: Arc<Hub>,
    url: Url,
}

#[async_trait]
impl Backend for CenterBackend {
    async fn call(&self, _: &ClientInfo<'_>, call: ToolCall, caller: Caller) -> ToolResult {
        let mut result = call_tool(&self.hub, identity_at(&self.url), call, caller).await;
        let settings = self.hub.config().mcp_center.clone();
        if settings.upload_screenshots {
            let uploads = result.images.iter().map(|image| self.upload(image, settings.upload_token.as_deref()));
            for uploaded in futures_util::future::join_all(uploads).await {
                result.text += &match uploaded {
                    Ok(path) => format!("\nimage saved on the Center's machine: {path:?}"),
                    Err(error) => format!("\nthe image could not be uploaded to the Center: {error}"),
                };
            }
        }
        result
    }
}

impl CenterBackend {
    async fn upload(
        &self,
        image: &Image,
        token: Option<&str>,
    ) -> Result<String, Box<dyn std::error::Error + Send + Sync>> {
        #[derive(Deserialize)]
        struct UploadReply {
            path: String,
        }
        let mut route = self.url.join("/fs/upload")?;
        route.set_scheme("http").map_err(|()| "its address is not a ws:// one")?;
        let file = Part::bytes(BASE64_STANDARD.decode(&image.base64)?)
            .file_name(image.mime_type.replace("image/", "screenshot."))
            .mime_str(&image.mime_type)?;
        // Proxies and redirects are disabled, so that the image goes to the Center and nowhere else.
        let client = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build()?;
        let mut request = client.post(route).timeout(UPLOAD_TIMEOUT).multipart(Form::new().part("file", file));
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        let response = request.send().await?.error_for_status()?;
        let body = axum::body::Body::new(axum::http::Response::from(response).into_body());
        Ok(serde_json::from_slice::<UploadReply>(&axum::body::to_bytes(body, MAX_UPLOAD_REPLY_BYTES).await?)?.path)
    }
}
