//! Workflows: lists of steps that run in one call, and the macros that replay them with no model.
//!
//! The modules are layers, and each uses only those before it: `sign_in`, `format` (the macro file), `outcome` (what
//! came of a step), `record` (what one call did), `run` (executing steps), `export` (macros, tests and reports of what
//! was done), `history` and `demonstration` (what the person does while recording).

mod demonstration;
mod export;
mod format;
mod history;
mod outcome;
mod record;
mod run;
mod sign_in;

pub use demonstration::Demonstration;
pub(crate) use demonstration::ask_for_demonstration;
pub(crate) use export::{Recording, playwright, save_run};
pub(crate) use format::inputs::input_values;
pub(crate) use format::read_steps;
pub use format::{Input, Macro, MacroError};
pub(crate) use history::History;
pub(crate) use run::{Run, RunOptions, blame_error_page, check_lone_call};
