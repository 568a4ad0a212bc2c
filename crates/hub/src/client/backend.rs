use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use tabwright_protocol::{
    agent::{ToolCall, ToolResult},
    question::FormEvent,
};
use tabwright_tools::Caller;

use super::HubClient;
use crate::mcp::{Backend, ClientInfo};

/// Forwards an MCP client's calls to the hub. The [`HubClient`] is created on first use, because it needs the MCP
/// client's name.
pub struct HubBackend<F> {
    create: F,
    hub: OnceLock<Arc<HubClient>>,
}

impl<F: Fn(&str) -> HubClient> HubBackend<F> {
    pub fn new(create: F) -> Self {
        Self { create, hub: OnceLock::new() }
    }

    fn hub(&self, client: &ClientInfo) -> &Arc<HubClient> {
        self.hub.get_or_init(|| Arc::new((self.create)(&client.name)))
    }
}

#[async_trait]
impl<F: Fn(&str) -> HubClient + Send + Sync + 'static> Backend for HubBackend<F> {
    async fn call(&self, client: &ClientInfo<'_>, call: ToolCall, caller: Caller) -> ToolResult {
        self.hub(client).call(call, caller).await
    }

    fn warm_up(&self, client: &ClientInfo) {
        let hub = self.hub(client).clone();
        tokio::spawn(async move { hub.warm_up().await });
    }

    async fn report_form(&self, event: FormEvent) {
        if let Some(hub) = self.hub.get() {
            hub.report_form(event).await;
        }
    }
}
