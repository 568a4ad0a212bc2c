//! The checks on the headers of HTTP requests, including those that open a WebSocket.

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
use tabwright_store::{ExtensionId, Home};

use crate::{pairing, secrets::HubSecret};

/// Runs before every route, to keep web pages out. A page cannot forge `Origin`, and a page that uses DNS rebinding to
/// reach loopback still sends its own name as `Host`.
pub(super) async fn check_host_and_origin(State(home): State<Home>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    // The port is not checked, because it differs from the hub's when the port is forwarded.
    let host = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_local = host.is_some_and(|host| matches!(host.host(), "127.0.0.1" | "localhost"));
    let is_allowed_origin =
        !headers.contains_key(ORIGIN) || origin_extension(headers).is_some_and(|id| pairing::may_connect(&home, &id));
    let mut response =
        if is_local && is_allowed_origin { next.run(request).await } else { StatusCode::FORBIDDEN.into_response() };
    // This header lets the extension tell a hub, even one that refuses it, from another program on the same port.
    response.headers_mut().insert(SERVER, HeaderValue::from_static("tabwright"));
    response
}

pub(super) fn origin_extension(headers: &HeaderMap) -> Option<ExtensionId> {
    headers.get(ORIGIN)?.to_str().ok()?.strip_prefix("chrome-extension://")?.parse().ok()
}

/// Whether the request carries `secret` as its bearer token. A request from a browser is never accepted.
pub(super) fn has_bearer_token(home: &Home, headers: &HeaderMap, secret: HubSecret) -> bool {
    let offered = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let (Some((scheme, token)), Ok(expected)) = (offered, secret.read(home)) else { return false };
    !headers.contains_key(ORIGIN)
        && scheme.eq_ignore_ascii_case("bearer")
        && token.as_bytes().ct_eq(expected.to_hex().as_bytes()).into()
}

pub(super) fn unauthorized(secret: HubSecret) -> Response {
    let remedy = format!("Send the contents of {secret}, in Tabwright's home, as a bearer token.\n");
    (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], remedy).into_response()
}
