//! MCP Center: the hub dials it, and then acts as the MCP server.

use std::{future::ready, sync::Arc, time::Duration};

use async_trait::async_trait;
use base64::prelude::*;
use futures_util::{SinkExt, StreamExt, stream};
use reqwest::multipart::{Form, Part};
use rmcp::{
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    service::serve_directly_with_ct,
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

use super::{super::Hub, identity, visit};
use crate::{
    MAX_CALL_BYTES,
    mcp::{Adapter, Backend, Client},
    to_json,
};

const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(30);
const DIAL_LIMIT: Duration = Duration::from_secs(10);
/// The Center pings every 20 s.
const SILENCE_LIMIT: Duration = Duration::from_secs(65);
/// What is left of the Center's minute after the longest call.
const UPLOAD_LIMIT: Duration = Duration::from_secs(8);
const MAX_UPLOAD_REPLY_BYTES: usize = 4096;

pub(super) async fn stay_connected(hub: Arc<Hub>, url: Url) {
    let mut pause = FIRST_RETRY;
    loop {
        let began = Instant::now();
        // Said once for each outage.
        if let Err(error) = serve(&hub, &url).await
            && pause == FIRST_RETRY
        {
            tracing::warn!("cannot reach MCP Center, and will keep trying: {error}");
        }
        pause = if began.elapsed() > LONGEST_RETRY { FIRST_RETRY } else { LONGEST_RETRY.min(pause * 2) };
        sleep(pause).await;
    }
}

async fn serve(hub: &Arc<Hub>, url: &Url) -> tungstenite::Result<()> {
    let limits = WebSocketConfig::default().max_message_size(Some(MAX_CALL_BYTES));
    let dialling = connect_async_with_config(url.as_str(), Some(limits), true);
    let (socket, _) = timeout(DIAL_LIMIT, dialling).await.map_err(std::io::Error::from)??;
    let (sink, frames) = socket.split();

    let hung_up = CancellationToken::new();
    // The stream's end drops the guard, which cancels the calls that nobody now waits for.
    let frames = stream::unfold((frames, hung_up.clone().drop_guard()), async |(mut frames, guard)| {
        Some((timeout(SILENCE_LIMIT, frames.next()).await.ok()??.ok()?, (frames, guard)))
    });
    let requests =
        frames.filter_map(|frame| ready(serde_json::from_slice::<ClientJsonRpcMessage>(&frame.into_data()).ok()));
    let replies =
        sink.with(|reply: ServerJsonRpcMessage| ready(Ok::<_, tungstenite::Error>(Message::text(to_json(&reply)))));
    let adapter = Adapter::new(ToolSet::All, CenterBackend { hub: hub.clone(), url: url.clone() });
    let _shut_with_this_task = hung_up.clone().drop_guard();
    // Served directly, since the Center never sends `notifications/initialized`.
    serve_directly_with_ct(adapter, (replies, Box::pin(requests)), None, hung_up).waiting().await.ok();
    Ok(())
}

/// The agent outlasts a redial, and a Center at another address is another agent.
pub(super) fn identity_at(url: &Url) -> AgentIdentity {
    identity(Door::McpCenter, &url.origin().ascii_serialization(), "MCP Center".into())
}

struct CenterBackend {
    hub: Arc<Hub>,
    url: Url,
}

#[async_trait]
impl Backend for CenterBackend {
    async fn call(&self, _: &Client<'_>, call: ToolCall, caller: Caller) -> ToolResult {
        let mut result = visit(&self.hub, identity_at(&self.url), call, caller).await;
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
        struct Stored {
            path: String,
        }
        let mut route = self.url.join("/fs/upload")?;
        route.set_scheme("http").map_err(|()| "its address is not a ws:// one")?;
        let file = Part::bytes(BASE64_STANDARD.decode(&image.base64)?)
            .file_name(image.mime_type.replace("image/", "screenshot."))
            .mime_str(&image.mime_type)?;
        // The image goes to the Center and nowhere else.
        let client = reqwest::Client::builder().no_proxy().redirect(reqwest::redirect::Policy::none()).build()?;
        let mut request = client.post(route).timeout(UPLOAD_LIMIT).multipart(Form::new().part("file", file));
        if let Some(token) = token {
            request = request.bearer_auth(token);
        }
        let response = request.send().await?.error_for_status()?;
        let body = axum::body::Body::new(axum::http::Response::from(response).into_body());
        Ok(serde_json::from_slice::<Stored>(&axum::body::to_bytes(body, MAX_UPLOAD_REPLY_BYTES).await?)?.path)
    }
}
