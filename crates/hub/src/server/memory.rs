//! Gives unused memory back to the system.

use std::time::Duration;

use tabwright_state::State;

const INTERVAL: Duration = Duration::from_secs(2);

/// The allocator that the binary must use. The system's keeps what a large page or extraction once needed.
pub use mimalloc::MiMalloc as Allocator;

/// Runs until it is dropped. Left to itself, the allocator returns memory only while more is being allocated.
pub(super) async fn release_unused(state: &State) {
    loop {
        tokio::time::sleep(INTERVAL).await;
        state.agents.forget_abandoned_tabs();
        mimalloc::collect(true);
    }
}
