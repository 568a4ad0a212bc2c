//! Settling: waiting after an action until everything that it caused has finished, and for nothing else.
//!
//! There is no fixed delay. An action goes through these steps:
//!
//! 1. `begin_action` tells the tab's `Causes` and the scripts in each document that an action is starting. From then
//!    on, `Causes` follows its requests, messages and navigations, and the scripts follow its timers and animations.
//! 2. The caller sends the input.
//! 3. `Action::settle_by` waits until nothing that the hub can see is outstanding (`pending`), and then asks each
//!    document to answer once it is idle. Either wait can start more work, such as a response that sets a timer, so
//!    both are repeated until a whole pass has started nothing.
//! 4. If the action loaded a new page, there is no input to trace work from. The page is polled instead, until it shows
//!    content and has stopped changing (`stability`).
//!
//! Work that may never end, such as a slow frame or an answer that a server may push, has a time limit of its own. Work
//! that is unfinished when the wait ends is returned as `Pending`, so that the receipt can name it.
//!
//! `pending` and `stability` only make decisions, from a `Snapshot` and a time. `action` and `startup` talk to the page
//! and do the waiting.

mod action;
mod pending;
mod stability;
mod startup;
#[cfg(test)]
mod tests;

use crate::tab::TabState;
pub use action::{Action, ActionOptions, Settled, begin_action};
pub(crate) use action::{confirm_idle, settle_so_far, start_action};
pub use pending::Pending;
use pending::Snapshot;
pub use stability::BusyReason;
pub(crate) use stability::STABILITY_POLL;
pub(crate) use startup::busy_reason;
pub use startup::wait_for_first_read;

fn snapshot(state: &TabState) -> Snapshot<'_> {
    Snapshot {
        causes: &state.causes,
        frames: &state.frames,
        network: &state.network,
        download_expected_until: state.downloads.expected_until,
    }
}
