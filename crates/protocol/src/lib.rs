//! Messages between hub, extension, page script and agents. No I/O.
//!
//! `web/protocol.ts` is generated from these types, so each message has one definition.

pub mod agent;
mod calls;
mod error_code;
pub mod extension;
pub mod handshake;
pub mod page;
pub mod question;
pub mod status;

pub use calls::Call;
pub use error_code::ErrorCode;

/// The one version of the binary and its extension.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
