use super::{Done, commands, network::Request, page::FrameId, received};

commands! {
    "Fetch.enable" Enable { patterns: Vec<RequestPattern> } => Done;
    "Fetch.disable" Disable {} => Done;
    "Fetch.continueRequest" ContinueRequest { request_id: String } => Done;
    "Fetch.failRequest" FailRequest { request_id: String, error_reason: &'static str } => Done;
    "Fetch.fulfillRequest" FulfillRequest {
        request_id: String,
        response_code: u16,
        response_phrase: &'static str,
        response_headers: Vec<HeaderEntry>,
        body: String,
    } => Done;
    "Network.setCacheDisabled" SetCacheDisabled { cache_disabled: bool } => Done;
    "Network.setBypassServiceWorker" SetBypassServiceWorker { bypass: bool } => Done;
}

#[derive(Debug, Clone, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestPattern {
    url_pattern: String,
}

impl RequestPattern {
    pub fn containing(part: &str) -> Self {
        let escaped = part.replace('\\', "\\\\").replace('*', "\\*").replace('?', "\\?");
        Self { url_pattern: format!("*{escaped}*") }
    }
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct HeaderEntry {
    pub name: String,
    pub value: String,
}

received! {
    /// `network_id` is the request's id in the `Network` domain.
    RequestPaused {
        request_id: String,
        request: Request,
        frame_id: FrameId,
        resource_type: String,
        network_id: Option<String>,
    }
}
