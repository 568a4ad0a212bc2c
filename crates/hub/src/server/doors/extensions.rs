//! JSON-RPC calls from other browser extensions. The Tabwright extension relays each as one request with one reply.

use std::sync::Arc;

use async_trait::async_trait;
use rmcp::{
    ErrorData, RoleServer,
    model::{ClientJsonRpcMessage, ErrorCode, ServerJsonRpcMessage},
    service::serve_directly,
    transport::OneshotTransport,
};
use tabwright_browser::Browser;
use tabwright_protocol::{
    agent::{AgentIdentity, Door, ToolCall, ToolResult, ToolSet},
    extension::{ExtensionEvent, external::AnswerExternal},
};
use tabwright_tools::Caller;
use tokio::{sync::broadcast::error::RecvError, task::JoinSet};

use super::{call_tool, identity, is_open};
use crate::{
    error::HubError,
    mcp::{Adapter, Backend, ClientInfo, incoming::Incoming},
    server::hub::Hub,
    wire::to_json,
};

const NOT_LISTED: ErrorCode = ErrorCode(-32000);

/// Serves the other extensions in one browser profile. Dropping the future cancels their calls.
pub(in crate::server) fn serve(hub: Arc<Hub>, browser: Arc<Browser>, profile: String) -> impl Future<Output = ()> {
    let mut events = browser.events();
    async move {
        let mut answering = JoinSet::new();
        loop {
            match events.recv().await {
                Ok(ExtensionEvent::ExternalRequest { ticket, sender, request }) => {
                    while answering.try_join_next().is_some() {}
                    let name = format!("extension {}", sender.chars().take(8).collect::<String>());
                    let unpinned = identity(Door::Extension(sender), &profile, name);
                    let identity = AgentIdentity { profile: Some(profile.clone()), ..unpinned };
                    let (backend, browser) = (ExtensionBackend { hub: hub.clone(), identity }, browser.clone());
                    answering.spawn(async move {
                        let response = answer(backend, &request).await.as_ref().map(to_json);
                        browser.request(&AnswerExternal { ticket, response }).await.ok();
                    });
                }
                Ok(_) | Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => return,
            }
        }
    }
}

async fn answer(backend: ExtensionBackend, request: &str) -> Option<ServerJsonRpcMessage> {
    let request = match Incoming::read(request.as_bytes()) {
        Incoming::Message(ClientJsonRpcMessage::Request(request)) => request,
        Incoming::Message(ClientJsonRpcMessage::Notification(_)) => return None,
        Incoming::Refused(answer) => return Some(answer),
        _ => {
            let error = ErrorData::invalid_request("Send one JSON-RPC 2.0 request.", None);
            return Some(ServerJsonRpcMessage::error(error, None));
        }
    };
    let door = &backend.identity.door;
    if !is_open(&backend.hub.config(), &backend.identity) {
        let refusal = HubError::DoorClosed(door.clone()).to_string();
        return Some(ServerJsonRpcMessage::error(ErrorData::new(NOT_LISTED, refusal, None), Some(request.id)));
    }
    let (transport, mut messages) = OneshotTransport::<RoleServer>::new(ClientJsonRpcMessage::Request(request));
    let _serving = serve_directly(Adapter::new(ToolSet::All, backend), transport, None);
    // Only one reply can be sent back, so progress notifications are skipped.
    loop {
        if let reply @ (ServerJsonRpcMessage::Response(_) | ServerJsonRpcMessage::Error(_)) = messages.recv().await? {
            return Some(reply);
        }
    }
}

struct ExtensionBackend {
    hub: Arc<Hub>,
    identity: AgentIdentity,
}

#[async_trait]
impl Backend for ExtensionBackend {
    async fn call(&self, _: &ClientInfo<'_>, call: ToolCall, caller: Caller) -> ToolResult {
        call_tool(&self.hub, self.identity.clone(), call, caller).await
    }
}
