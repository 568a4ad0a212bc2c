//! The tools, their dispatcher and the reply renderer.

mod arguments;
mod call;
mod closing;
mod confirmation;
mod credentials;
mod dispatcher;
mod downloading;
mod extraction;
mod gate;
mod giving;
mod guards;
mod jobs;
mod json;
mod masking;
mod memory;
mod named_tabs;
mod output;
mod oversight;
mod reading;
mod receipt;
mod record;
#[cfg(test)]
mod reference;
mod render;
mod reply;
mod stored_secrets;
mod surveying;
mod tab_list;
mod tool;
mod tools;
mod traffic;
mod workflow;

pub use call::Caller;
pub use dispatcher::Dispatcher;
pub use gate::Asker;
pub use output::{csv_writer, inert};
pub use tool::{ToolSpec, catalog};
pub use workflow::{Input, Macro};
