//! Time limits that pause while the computer sleeps, and deadlines for decisions that read no clock.
//!
//! An ordinary timeout would expire at the moment of waking, before anything has had the chance to answer.

use std::time::Duration;

use tokio::time::Instant;

/// A limit is waited out in steps of this length, and a step during which the computer slept does not count.
const TICK: Duration = Duration::from_secs(1);

pub async fn sleep(mut remaining: Duration) {
    while !remaining.is_zero() {
        let (began, step) = (Instant::now(), remaining.min(TICK));
        tokio::time::sleep(step).await;
        let has_slept = began.elapsed() > step + TICK * 2;
        remaining -= if has_slept { Duration::ZERO } else { step };
    }
}

/// `None` if the limit ran out.
pub async fn timeout<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        done = work => Some(done),
        () = sleep(limit) => None,
    }
}

/// Compares deadlines with a given time and remembers the earliest one that is still ahead. A decision that depends
/// on time takes this instead of reading a clock, and its caller learns when to decide again.
pub(crate) struct Deadlines {
    now: Instant,
    earliest: Option<Instant>,
}

impl Deadlines {
    pub fn at(now: Instant) -> Self {
        Self { now, earliest: None }
    }

    pub fn now(&self) -> Instant {
        self.now
    }

    pub fn is_ahead(&mut self, deadline: Instant) -> bool {
        let is_ahead = deadline > self.now;
        if is_ahead {
            self.earliest = Some(self.earliest.map_or(deadline, |earliest| earliest.min(deadline)));
        }
        is_ahead
    }

    pub fn earliest(&self) -> Option<Instant> {
        self.earliest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_jump_of_the_clock_does_not_use_up_a_limit() {
        let limit = tokio::spawn(sleep(Duration::from_secs(10)));
        tokio::task::yield_now().await;
        tokio::time::advance(Duration::from_secs(3600)).await;
        let woke = Instant::now();
        limit.await.unwrap();
        assert_eq!(woke.elapsed().as_secs(), 10);
    }
}
