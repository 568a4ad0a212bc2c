//! The tools, their dispatcher and the reply renderer.

mod access;
mod action;
mod arguments;
mod dispatch;
mod json;
mod response;
mod secrets;
mod tools;
mod workflow;

pub use access::gate::Asker;
pub use dispatch::{
    context::Caller,
    dispatcher::Dispatcher,
    tool::{ToolSpec, catalog},
};
pub use response::output::{csv_writer, inert};
pub use workflow::{Input, Macro};
