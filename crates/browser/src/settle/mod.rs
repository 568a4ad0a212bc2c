//! Waits for what an action caused, and for nothing else.
//!
//! `pending` and `stability` make the decisions, from a `Snapshot` and a time. `action` and `startup` ask the page and
//! do the waiting. What counts as caused by the action is decided in the `causes` module.

mod action;
mod pending;
mod stability;
mod startup;

use crate::tab::TabState;
pub use action::{Action, ActionOptions, Settled, begin_action};
pub(crate) use action::{confirm_idle, start_action};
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
