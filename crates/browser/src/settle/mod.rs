//! Waiting for what an action caused, and for nothing else.
//!
//! `probes` reports the timers and frames that a page asks for. `causes` judges those and each request by their call
//! chains. `pending` says what is outstanding, and `action` waits it out.

mod action;
mod background;
mod causes;
mod handlers;
mod pending;
mod probes;

pub use action::{Action, ActionOptions, Settled};
pub(crate) use causes::{Causes, SCRIPT_URL};
pub use pending::Pending;
pub(crate) use probes::is_probe;
