//! What both ends of a connection to the hub must agree on.

/// The largest message from a browser or to an agent. The extension enforces the same limit.
pub(crate) const MAX_REPLY_BYTES: usize = 64 << 20;
/// The largest message from an agent.
pub(crate) const MAX_CALL_BYTES: usize = 8 << 20;
/// The read buffer of an agent's socket is small, because there may be many agents and they are mostly idle.
pub(crate) const AGENT_BUFFER_BYTES: usize = 8 << 10;

/// The version of this build.
pub fn version() -> semver::Version {
    tabwright_protocol::VERSION.parse().expect("Cargo accepts only semantic versions")
}

pub(crate) fn to_json(message: &impl serde::Serialize) -> String {
    serde_json::to_string(message).expect("protocol messages have only string keys")
}
