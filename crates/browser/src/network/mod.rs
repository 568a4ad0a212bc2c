//! The record of a tab's requests. Requests are only observed, never altered.

mod body;
mod log;
mod request;

pub use body::Body;
pub(crate) use log::NetworkLog;
pub use request::{Attribution, Exchange, Message, Outcome, Request};
