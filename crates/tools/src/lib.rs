//! The tools, and the one dispatcher that every call of a tool passes through.
//!
//! Each module uses only those listed before it: `access`, `arguments`, `secrets`, `response`, `action`, `dispatch`,
//! `workflow`, `script`, `tools`.

mod access;
mod action;
mod arguments;
mod dispatch;
mod json;
mod response;
mod script;
mod secrets;
#[cfg(test)]
mod test_support;
mod tools;
mod worker;
mod workflow;

use std::sync::Arc;

pub use access::Elicitor;
pub use dispatch::{Caller, Dispatcher};
pub use response::output::{csv_writer, escape_formula};
pub use script::{Script, ScriptError, type_declarations};
pub use tools::REGISTRY;
pub use workflow::Demonstration;
pub use workflow::{Input, Macro};

/// A dispatcher for all tools, which records each agent's actions so that they can be exported as macros.
pub fn dispatcher(state: Arc<tabwright_state::State>) -> Dispatcher {
    Dispatcher::new(state, &REGISTRY, Arc::new(workflow::History::default()))
}

/// An empty recording of the person's own actions, in a page that shows `url`.
pub fn demonstration(page: tabwright_browser::Page, url: String) -> Demonstration {
    Demonstration::new(&REGISTRY, page, url)
}
