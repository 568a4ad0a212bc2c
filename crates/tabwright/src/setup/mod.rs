//! Registering Tabwright with MCP clients: where each keeps its files, and how to change them and change them back.

pub mod browser;
mod change;
mod clients;
mod guards;
mod json;
mod section;
mod server;
mod toml;

pub use change::{Change, Direction, Edit, Part};
pub use clients::{Client, Places, Scope};
pub use server::{Launch, ServerFormat};

/// What Tabwright is called in every client.
const NAME: &str = "tabwright";
