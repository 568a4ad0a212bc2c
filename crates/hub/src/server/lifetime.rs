//! Decides when the hub exits: on request, after a time with no clients, or to make way for a newer version.

use std::time::Duration;

use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};
use tokio_util::sync::CancellationToken;

/// An upgrade waits until no call has been made for this long, so that it does not interrupt an agent's task.
const UPGRADE_IDLE_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Lifetime {
    /// Counts the connected browsers and agents.
    pub clients: Counter,
    pub calls: Counter,
    idle_timeout: Duration,
    upgrade_requested: CancellationToken,
    shutdown: CancellationToken,
}

impl Lifetime {
    pub fn new(idle_timeout: Duration) -> Self {
        let lifetime = Self {
            clients: Counter::default(),
            calls: Counter::default(),
            idle_timeout,
            upgrade_requested: CancellationToken::new(),
            shutdown: CancellationToken::new(),
        };
        // This starts the idle timeout now. Otherwise a hub that has had no client yet would exit at once.
        drop(lifetime.clients.enter());
        lifetime
    }

    pub fn shut_down(&self) {
        self.shutdown.cancel();
    }

    /// A token that is cancelled when the hub shuts down.
    pub fn shutdown_token(&self) -> CancellationToken {
        self.shutdown.child_token()
    }

    pub async fn run_until_shutdown<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.shutdown.run_until_cancelled(work).await
    }

    /// Called when an agent of a newer version connects. Returns true if the hub can exit now. Otherwise it will exit
    /// as soon as it is idle.
    pub fn request_upgrade(&self, has_work: bool) -> bool {
        let is_idle = !has_work && self.calls.has_been_zero_for(UPGRADE_IDLE_TIMEOUT);
        if !is_idle {
            self.upgrade_requested.cancel();
        }
        is_idle
    }

    pub async fn wait_for_exit(&self, has_work: impl Fn() -> bool) {
        let ready_for_upgrade = async {
            self.upgrade_requested.cancelled().await;
            loop {
                self.calls.wait_until_zero_for(UPGRADE_IDLE_TIMEOUT).await;
                if !has_work() {
                    break;
                }
                // A job is still running, so start the wait again.
                drop(self.calls.enter());
            }
        };
        tokio::select! {
            () = self.shutdown.cancelled() => {}
            () = self.clients.wait_until_zero_for(self.idle_timeout) => {}
            () = ready_for_upgrade => {}
        }
    }
}

#[derive(Default, Clone, Copy)]
struct CounterState {
    count: usize,
    last_decrement: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Counter(watch::Sender<CounterState>);

/// Adds one to its counter until it is dropped.
pub(super) struct CounterGuard(watch::Sender<CounterState>);

impl Counter {
    pub fn enter(&self) -> CounterGuard {
        self.0.send_modify(|state| state.count += 1);
        CounterGuard(self.0.clone())
    }

    fn has_been_zero_for(&self, duration: Duration) -> bool {
        let state = *self.0.borrow();
        state.count == 0 && state.last_decrement.is_none_or(|since| since.elapsed() >= duration)
    }

    async fn wait_until_zero_for(&self, duration: Duration) {
        let mut changes = self.0.subscribe();
        while !self.has_been_zero_for(duration) {
            let state = *changes.borrow_and_update();
            match state {
                CounterState { count: 0, last_decrement: Some(since) } => {
                    drop(timeout_at(since + duration, changes.changed()).await)
                }
                _ => drop(changes.changed().await),
            }
        }
    }
}

impl Drop for CounterGuard {
    fn drop(&mut self) {
        self.0.send_modify(|state| {
            *state = CounterState { count: state.count - 1, last_decrement: Some(Instant::now()) }
        });
    }
}
