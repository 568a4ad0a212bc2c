//! The hub is the background process that browsers and agents connect to. [`server`] is that process, [`client`] is how
//! an agent's process reaches it, and [`mcp`] speaks MCP for both.

pub mod client;
mod election;
mod error;
pub mod mcp;
pub mod pairing;
mod ports;
pub mod secrets;
pub mod server;
mod wire;

pub use election::{HubRecord, Lock, running_hub};
pub use error::HubError;
pub use ports::Ports;
pub use wire::version;
