//! When the hub ends.

use std::time::Duration;

use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};
use tokio_util::sync::CancellationToken;

/// An agent that called this recently is in the middle of its work, and an upgrade waits for it.
const PAUSE_BEFORE_RETIRING: Duration = Duration::from_secs(30);

pub(super) struct Lifetime {
    /// Browsers and agents.
    pub clients: Count,
    pub calls: Count,
    idle_exit: Duration,
    superseded: CancellationToken,
    ended: CancellationToken,
}

impl Lifetime {
    pub fn new(idle_exit: Duration) -> Self {
        let lifetime = Self {
            clients: Count::default(),
            calls: Count::default(),
            idle_exit,
            superseded: CancellationToken::new(),
            ended: CancellationToken::new(),
        };
        // The idle time counts from the start.
        drop(lifetime.clients.enter());
        lifetime
    }

    pub fn end(&self) {
        self.ended.cancel();
    }

    /// Cancelled when the hub ends.
    pub fn ending(&self) -> CancellationToken {
        self.ended.child_token()
    }

    /// Runs `work` unless the hub ends first.
    pub async fn bound<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.ended.run_until_cancelled(work).await
    }

    /// Notes that a newer version has appeared. True if this hub is free to go at once.
    pub fn is_free_to_retire(&self, has_work: bool) -> bool {
        let free = !has_work && self.calls.has_been_zero_for(PAUSE_BEFORE_RETIRING);
        if !free {
            self.superseded.cancel();
        }
        free
    }

    pub async fn run_out(&self, has_work: impl Fn() -> bool) {
        let replaced = async {
            self.superseded.cancelled().await;
            loop {
                self.calls.zero_for(PAUSE_BEFORE_RETIRING).await;
                if !has_work() {
                    break;
                }
                // The pause starts again.
                drop(self.calls.enter());
            }
        };
        tokio::select! {
            () = self.ended.cancelled() => {}
            () = self.clients.zero_for(self.idle_exit) => {}
            () = replaced => {}
        }
    }
}

#[derive(Default, Clone, Copy)]
struct Tally {
    inside: usize,
    last_exit: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Count(watch::Sender<Tally>);

/// Counts as one until it is dropped.
pub(super) struct Counted(watch::Sender<Tally>);

impl Count {
    pub fn enter(&self) -> Counted {
        self.0.send_modify(|tally| tally.inside += 1);
        Counted(self.0.clone())
    }

    fn has_been_zero_for(&self, pause: Duration) -> bool {
        let tally = *self.0.borrow();
        tally.inside == 0 && tally.last_exit.is_none_or(|exit| exit.elapsed() >= pause)
    }

    async fn zero_for(&self, pause: Duration) {
        let mut changes = self.0.subscribe();
        while !self.has_been_zero_for(pause) {
            let tally = *changes.borrow_and_update();
            match tally {
                Tally { inside: 0, last_exit: Some(exit) } => drop(timeout_at(exit + pause, changes.changed()).await),
                _ => drop(changes.changed().await),
            }
        }
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.send_modify(|tally| *tally = Tally { inside: tally.inside - 1, last_exit: Some(Instant::now()) });
    }
}
