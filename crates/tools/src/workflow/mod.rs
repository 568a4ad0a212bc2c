//! Workflows: lists of steps that run in one call, and the macros that replay them with no model.

mod export;
mod format;
mod history;
mod record;
mod run;
mod sign_in;

pub(crate) use export::Recording;
pub(crate) use format::inputs::texts_of;
pub(crate) use format::read_steps;
pub use format::{Input, Macro, MacroError};
pub(crate) use history::History;
pub(crate) use run::Run;
