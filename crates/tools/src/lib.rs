//! The tools, their dispatcher and the reply renderer.

mod arguments;
mod call;
mod dispatcher;
mod gate;
mod jobs;
mod masking;
mod output;
mod reading;
mod receipt;
mod render;
mod reply;
mod tool;
mod tools;
mod traffic;

pub use call::Caller;
pub use dispatcher::Dispatcher;
pub use tool::{ToolSpec, catalog};
