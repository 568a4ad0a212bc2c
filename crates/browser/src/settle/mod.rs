//! Waiting for what an action caused, and for nothing else.
//!
//! The `tracker` follows timers, storage and messages inside each document. `causes` judges the requests, socket
//! `messages` and navigations that DevTools reports, against the page's `background`. `pending` says what is
//! outstanding, and `action` waits it out. `stability` is for a page that is starting, where no action leads the way.

mod action;
mod background;
mod causes;
mod messages;
mod pending;
mod stability;
mod tracker;

pub use action::{Action, ActionOptions, Settled};
pub(crate) use background::Signature;
pub(crate) use causes::Causes;
pub(crate) use messages::is_heartbeat;
pub use pending::Pending;
pub(crate) use stability::STABILITY_POLL;
pub use stability::Startup;
pub(crate) use tracker::{SCRIPT_URL, is_trackers, new_tracker_channel};
