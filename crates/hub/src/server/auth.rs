//! The checks on every request, before anything is answered or upgraded.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{
        HeaderMap, HeaderValue, StatusCode,
        header::{AUTHORIZATION, HOST, ORIGIN, SERVER, WWW_AUTHENTICATE},
        uri::Authority,
    },
    middleware::Next,
    response::{IntoResponse, Response},
};
use subtle::ConstantTimeEq;
use tabwright_store::ExtensionId;

use super::Hub;
use crate::{keys::Key, pairing};

/// Keeps web pages out. They cannot forge `Origin`, and one that rebinds its name to loopback still sends it as `Host`.
pub(super) async fn check(State(hub): State<Arc<Hub>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    // Any port will do, since a forwarded one differs from ours.
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_local = host.is_some_and(|host| matches!(host.host(), "127.0.0.1" | "localhost"));
    let is_ours =
        !headers.contains_key(ORIGIN) || extension_of(headers).is_some_and(|id| pairing::may_try(&hub.home, &id));
    let mut response =
        if is_local && is_ours { next.run(request).await } else { StatusCode::FORBIDDEN.into_response() };
    // This is how the extension tells a hub, even one that refuses it, from a stranger on the port.
    response.headers_mut().insert(SERVER, HeaderValue::from_static("tabwright"));
    response
}

pub(super) fn extension_of(headers: &HeaderMap) -> Option<ExtensionId> {
    headers.get(ORIGIN)?.to_str().ok()?.strip_prefix("chrome-extension://")?.parse().ok()
}

/// Whether a request that is not from a browser bears `key` as its token.
pub(super) fn bears(hub: &Hub, headers: &HeaderMap, key: Key) -> bool {
    let offered = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let (Some((scheme, token)), Ok(secret)) = (offered, key.read(&hub.home)) else { return false };
    !headers.contains_key(ORIGIN)
        && scheme.eq_ignore_ascii_case("bearer")
        && token.as_bytes().ct_eq(secret.to_hex().as_bytes()).into()
}

pub(super) fn unauthorized(key: Key) -> Response {
    let remedy = format!("Send the contents of {key}, in Tabwright's home, as a bearer token.\n");
    (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], remedy).into_response()
}

/// Tells the extension that a WebSocket would be accepted. Chrome lists a refused one among the extension's errors.
pub(super) async fn knock() -> StatusCode {
    StatusCode::NO_CONTENT
}
