//! The log of a tab's requests, and the trait through which a request can be altered.

mod body;
mod interceptor;
mod log;
mod request;

pub use body::Body;
pub use interceptor::{Answer, Decision, Handling, Interceptor, Interference, PausedRequest};
pub(crate) use log::NetworkLog;
pub use request::{Attribution, Exchange, Message, Outcome, Request};
