//! Measures how long a script has computed.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use crate::MAX_COMPUTING_TIME;

/// A script that computes for longer than this without a break gets a low priority, so that it slows nobody else.
const BUSY_TIME: Duration = Duration::from_millis(20);

pub struct Clock {
    earlier: Cell<Duration>,
    resumed: Cell<Instant>,
    has_low_priority: Cell<bool>,
}

impl Clock {
    pub fn start() -> Self {
        Self { earlier: Cell::default(), resumed: Cell::new(Instant::now()), has_low_priority: Cell::default() }
    }

    /// The time that `wait` takes is not counted.
    pub fn paused<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.earlier.update(|earlier| earlier + self.resumed.get().elapsed());
        let result = wait();
        self.resumed.set(Instant::now());
        result
    }

    pub fn has_run_out(&self) -> bool {
        let current = self.resumed.get().elapsed();
        if current > BUSY_TIME && !self.has_low_priority.replace(true) {
            #[cfg(unix)]
            let _ = rustix::process::nice(19);
        }
        self.earlier.get() + current > MAX_COMPUTING_TIME
    }
}
