//! The background process that browsers and agents connect to, and the ways to reach it.

mod election;
pub mod keys;
pub mod link;
pub mod mcp;
pub mod pairing;
mod ports;
pub mod server;

pub use election::{HubRecord, running_hub};
pub use ports::Ports;

/// The largest message from a browser or to an agent. The extension holds itself to the same figure.
const MAX_REPLY_BYTES: usize = 64 << 20;
/// The largest message from an agent.
const MAX_CALL_BYTES: usize = 8 << 20;
/// An agent's socket is mostly idle, and there may be many.
const AGENT_BUFFER_BYTES: usize = 8 << 10;

/// The version of this build.
pub fn version() -> semver::Version {
    tabwright_protocol::VERSION.parse().expect("Cargo accepts only semantic versions")
}

fn to_json(message: &impl serde::Serialize) -> String {
    serde_json::to_string(message).expect("protocol messages have only string keys")
}
