//! The two ends of `tabwright demo`: a sample site and an MCP client.

pub mod client;
pub mod site;
