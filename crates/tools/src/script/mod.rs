//! Scripts: JavaScript in which each tool is a function. The engine is in the `tabwright-script` crate.
//!
//! `run` passes a script's calls to the dispatcher, `current_tab` decides which tab they go to, `call` turns their
//! replies into what the script receives, and `account` and `report` tell the agent what happened. `saved` is the format
//! of a script in site memory, and `types` declares the functions for editors.

mod account;
mod call;
mod current_tab;
mod inputs;
mod report;
mod run;
mod saved;
mod types;

pub(crate) use run::run;
pub use saved::{Script, ScriptError};
pub use types::type_declarations;
