//! Telling the person, wherever they are, that an agent waits for them to point at something.

use std::sync::Arc;

use tabwright_browser::Result;
use tabwright_state::{OpenRequest, PermissionRequest, State};

use super::{TabView, Tabs};

/// The request is shown until this is dropped.
pub struct PointRequest {
    state: Arc<State>,
    pending: Arc<OpenRequest>,
}

impl PointRequest {
    pub async fn declined(&self) {
        self.pending.answer().await;
    }
}

impl Drop for PointRequest {
    fn drop(&mut self) {
        self.state.requests.withdraw(&self.pending);
    }
}

impl Tabs<'_> {
    pub fn ask_to_point(self, TabView { handle }: &TabView) -> Result<PointRequest> {
        let request = PermissionRequest::Point { tab: handle.id, url: handle.info.url.clone() };
        let pending = self.state.requests.ask(self.agent, request)?;
        self.context.gate.release_slot();
        Ok(PointRequest { state: self.state.clone(), pending })
    }
}
