//! Tracks whether an agent is active, idle or done.

use std::time::Duration;

use tabwright_protocol::status::Activity;
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

#[derive(Default)]
pub(crate) struct ActivityTracker {
    pub activity: Activity,
    pub last_tool: Option<&'static str>,
    pub total_calls: u64,
    /// The task that marks the agent as idle once it has stopped making calls.
    pub idle_timer: Option<AbortOnDropHandle<()>>,
    running_calls: usize,
    last_call_ended: Option<Instant>,
}

impl ActivityTracker {
    /// Returns true if the agent was not active before this call.
    pub fn begin_call(&mut self, tool: &'static str) -> bool {
        self.running_calls += 1;
        self.total_calls += 1;
        self.last_tool = Some(tool);
        std::mem::replace(&mut self.activity, Activity::Active) != Activity::Active
    }

    pub fn end_call(&mut self) {
        self.running_calls -= 1;
        self.last_call_ended = Some(Instant::now());
    }

    /// Marks the agent as idle if no call has run for `timeout`. Otherwise returns the time to check again.
    pub fn check_idle(&mut self, timeout: Duration) -> Option<Instant> {
        let now = Instant::now();
        let idle_at = self.last_call_ended.filter(|_| self.running_calls == 0).unwrap_or(now) + timeout;
        if idle_at > now {
            return Some(idle_at);
        }
        self.activity = Activity::Idle;
        None
    }

    pub fn mark_done(&mut self) {
        self.activity = Activity::Done;
        self.idle_timer = None;
    }
}
