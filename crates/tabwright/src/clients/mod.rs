//! The MCP clients that `setup` and `doctor` know: where each keeps its files, and how to add Tabwright to those files
//! and remove it again.

mod change;
mod client;
mod deny_rules;
mod folders;
mod instructions;
mod json;
mod server_entry;
mod toml;

pub use change::{Change, Direction, Edit, Part};
pub use client::{Client, Scope};
pub use folders::Folders;
pub use server_entry::{MANAGED_VARIABLES, ServerEntry, ServerFormat};

/// The name of Tabwright's entry in every client. It is also the program's name.
const SERVER_NAME: &str = "tabwright";
