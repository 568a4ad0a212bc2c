//! Gives out ref numbers that are unique across tabs and across restarts of the hub.

use parking_lot::Mutex;

const BLOCK: u64 = 500;

/// Numbers refs for the whole hub, so that a ref from one tab means nothing in another.
pub struct RefCounter;

struct Counter {
    last: u64,
    reserved: u64,
    reserve: Option<Box<dyn Fn(u64) + Send>>,
}

static COUNTER: Mutex<Counter> = Mutex::new(Counter { last: 0, reserved: 0, reserve: None });

impl RefCounter {
    /// Goes on after `used`. `reserve` stores a mark beyond every number given out, for the next hub to resume from.
    pub fn resume(used: u64, reserve: impl Fn(u64) + Send + 'static) {
        *COUNTER.lock() = Counter { last: used, reserved: used, reserve: Some(Box::new(reserve)) };
    }

    pub fn last() -> u64 {
        COUNTER.lock().last
    }

    pub fn next() -> u64 {
        let mut counter = COUNTER.lock();
        counter.last += 1;
        if counter.last > counter.reserved {
            counter.reserved += BLOCK;
            counter.reserve.as_ref().inspect(|reserve| reserve(counter.reserved));
        }
        counter.last
    }
}
