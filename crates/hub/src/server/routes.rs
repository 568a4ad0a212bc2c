//! The hub's HTTP routes.

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, StatusCode},
    middleware,
    response::{IntoResponse, Response},
    routing::{get, post},
};

use super::{auth, doors, hub::Hub, websocket};
use crate::secrets::HubSecret;

pub(super) fn router(hub: &Arc<Hub>) -> Router {
    Router::new()
        // The extension probes this before it opens a WebSocket, because Chrome would list every refused WebSocket
        // among the extension's errors.
        .route("/knock", post(StatusCode::NO_CONTENT))
        .route("/ws", websocket::route())
        .route("/status", get(status))
        .route("/mcp", doors::http::route(hub))
        .layer(middleware::from_fn_with_state(hub.state.home.clone(), auth::check_host_and_origin))
        .with_state(hub.clone())
}

async fn status(State(hub): State<Arc<Hub>>, headers: HeaderMap) -> Response {
    if auth::has_bearer_token(&hub.state.home, &headers, HubSecret::Agent) {
        Json(hub.status()).into_response()
    } else {
        auth::unauthorized(HubSecret::Agent)
    }
}
