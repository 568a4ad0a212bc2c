//! MCP over Streamable HTTP, at `/mcp`.

use std::sync::Arc;

use async_trait::async_trait;
use axum::{
    extract::Request,
    http::{HeaderMap, Method, StatusCode},
    response::{IntoResponse, Response},
    routing::{MethodRouter, any},
};
use rmcp::transport::streamable_http_server::{
    StreamableHttpServerConfig, StreamableHttpService, session::local::LocalSessionManager,
};
use tabwright_protocol::agent::{AgentIdentity, AgentLifetime, Door, ToolCall, ToolResult, ToolSet};
use tabwright_tools::Caller;

use super::{call_tool, identity};
use crate::{
    mcp::{Adapter, Backend, ClientInfo, display_name},
    secrets::HubSecret,
    server::{auth, hub::Hub, sessions::SESSION_IDLE_TIMEOUT},
    wire::MAX_CALL_BYTES,
};

const SESSION_HEADER: &str = "mcp-session-id";

pub(in crate::server) fn route(hub: &Arc<Hub>) -> MethodRouter<Arc<Hub>> {
    let adapter = Adapter::new(ToolSet::All, HttpBackend(hub.clone()));
    let config = StreamableHttpServerConfig::default()
        .with_max_request_body_bytes(MAX_CALL_BYTES)
        .with_cancellation_token(hub.lifetime.shutdown_token());
    let mut sessions = LocalSessionManager::default();
    sessions.session_config.keep_alive = Some(SESSION_IDLE_TIMEOUT);
    let service = StreamableHttpService::new(move || Ok(adapter.clone()), Arc::new(sessions), config);
    let hub = hub.clone();
    any(async move |request: Request| -> Response {
        if !hub.config().http.enabled {
            return (StatusCode::NOT_FOUND, "This door is shut. `tabwright doors open http` opens it.\n")
                .into_response();
        }
        if !auth::has_bearer_token(&hub.state.home, request.headers(), HubSecret::Http) {
            return auth::unauthorized(HubSecret::Http);
        }
        let ends_session = request.method() == Method::DELETE;
        if ends_session && let Some(key) = session_key(request.headers()) {
            hub.sessions.set_lifetime(&identity(Door::Http, &key, String::new()).id, AgentLifetime::WhileConnected);
        }
        let mut response = service.handle(request).await.into_response();
        // rmcp answers 202, which the Python SDK reports as a failure to end the session.
        if ends_session && response.status() == StatusCode::ACCEPTED {
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        response
    })
}

fn session_key(headers: &HeaderMap) -> Option<String> {
    Some(format!("session {}", headers.get(SESSION_HEADER)?.to_str().ok()?))
}

struct HttpBackend(Arc<Hub>);

#[async_trait]
impl Backend for HttpBackend {
    async fn call(&self, client: &ClientInfo<'_>, call: ToolCall, caller: Caller) -> ToolResult {
        call_tool(&self.0, identify(client), call, caller).await
    }
}

/// An agent is identified by the `agent` parameter in its URL, or else by its MCP session. MCP 2026-07-28 has no
/// sessions, so the last resort is the client's name.
fn identify(client: &ClientInfo) -> AgentIdentity {
    let query = client.request.and_then(|request| request.uri.query()).unwrap_or_default();
    let parameter = |wanted| url::form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == wanted);
    let profile = parameter("profile").map(|(_, profile)| profile.into_owned());
    let chosen = parameter("agent").map(|(_, name)| display_name(&name));
    let session = client.request.filter(|_| chosen.is_none()).and_then(|request| session_key(&request.headers));
    let name = chosen.unwrap_or_else(|| client.name.clone());
    let key = session.unwrap_or_else(|| format!("{:?} {name}", profile.as_deref().unwrap_or_default()));
    AgentIdentity { profile, ..identity(Door::Http, &key, name) }
}
