//! Workflows: lists of steps that run in one call, and the macros that replay them with no model.

mod answer;
mod browser_trace;
mod export;
mod film;
mod format;
mod gif;
mod history;
mod inputs;
mod naming;
mod report;
mod run;
mod sign_in;
mod take;
mod validate;

pub(crate) use export::Recording;
pub(crate) use format::read_steps;
pub use format::{Input, Macro, MacroError};
pub(crate) use history::History;
pub(crate) use inputs::texts_of;
pub(crate) use run::Run;
pub(crate) use take::Take;
