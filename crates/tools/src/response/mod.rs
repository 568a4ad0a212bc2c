//! From a tool's `Reply` to what the agent receives: text that is masked and cut to size, or an output file.

pub mod output;
mod render;
mod reply;

pub use render::render;
pub use reply::{Data, FailureWithReceipt, Part, Reply};
