//! Registering Tabwright with MCP clients: where each keeps its files, and how to change them and change them back.

mod change;
mod client;
mod deny_rules;
mod instructions;
mod json;
mod server_entry;
mod toml;

pub use change::{Change, Direction, Edit, Part};
pub use client::{Client, Places, Scope};
pub use server_entry::{Launch, ServerFormat};

/// What Tabwright is called in every client.
const NAME: &str = "tabwright";
