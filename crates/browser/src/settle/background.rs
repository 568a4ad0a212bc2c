//! What a page does anyway, learned from what it does outside actions.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use indexmap::IndexSet;
use tokio::time::Instant;

use crate::cdp::runtime::{CallFrame, StackTrace};

const MAX_KNOWN: usize = 500;
const TELLING_FRAMES: usize = 4;
pub(super) const ROUNDS_OF_A_POLLER: u32 = 3;
/// Requests closer together than this are one burst, not rounds of a poller.
const ROUND_GAP: Duration = Duration::from_millis(10);

/// What the rounds of one poller have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Signature(u64);

impl Signature {
    /// Blind to every number, since pollers put counters and times anywhere.
    pub fn loose(method: &str, url: &str, body: Option<&str>) -> Self {
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        // A value with a digit in it is taken for a cursor or a cache buster.
        let query = query.split('&').map(|pair| match pair.split_once('=') {
            Some((name, value)) if value.contains(|c: char| c.is_ascii_digit()) => name,
            _ => pair,
        });
        Self::of((method, without_digits(path), query.collect::<Vec<_>>(), body.map(without_digits)))
    }

    /// Tells `/items/1` from `/items/2`.
    pub fn exact(method: &str, url: &str, body: Option<&str>) -> Self {
        Self::of((method, url, body))
    }

    /// The same request from the same code.
    pub fn at(self, stack: Option<&StackTrace>) -> Self {
        Self::of((self, stack.map(|stack| &stack.call_frames[..stack.call_frames.len().min(TELLING_FRAMES)])))
    }

    fn of(parts: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        parts.hash(&mut hasher);
        Self(hasher.finish())
    }
}

fn without_digits(text: &str) -> String {
    text.chars().filter(|c| !c.is_ascii_digit()).take(120).collect()
}

/// Counts how often each kind of request has come round.
#[derive(Default)]
pub(super) struct Rounds(HashMap<Signature, Beat>);

struct Beat {
    rounds: u32,
    last: Instant,
    /// The mean time between two rounds.
    period: Duration,
}

impl Rounds {
    pub fn of(&self, signature: Signature) -> u32 {
        self.0.get(&signature).map_or(0, |beat| beat.rounds)
    }

    /// Whether it is a poller's, and its next round is to be expected about now.
    pub fn is_due(&self, signature: Signature) -> bool {
        self.0.get(&signature).is_some_and(|beat| {
            beat.rounds >= ROUNDS_OF_A_POLLER
                && (beat.period.mul_f32(0.75)..beat.period * 5).contains(&beat.last.elapsed())
        })
    }

    pub fn count(&mut self, signature: Signature) -> u32 {
        if self.0.len() >= MAX_KNOWN {
            self.0.retain(|_, beat| beat.rounds > 1 && beat.last.elapsed() < Duration::from_secs(120));
            if self.0.len() >= MAX_KNOWN {
                self.0.clear();
            }
        }
        let now = Instant::now();
        let beat = self.0.entry(signature).or_insert(Beat { rounds: 1, last: now, period: Duration::ZERO });
        if now - beat.last >= ROUND_GAP {
            (beat.rounds, beat.period) =
                (beat.rounds + 1, (beat.period * (beat.rounds - 1) + (now - beat.last)) / beat.rounds);
        }
        beat.last = now;
        beat.rounds
    }
}

/// Places in the page's code where tasks began.
#[derive(Default)]
pub(super) struct Places(IndexSet<CallFrame>);

impl Places {
    pub fn learn(&mut self, place: &CallFrame) {
        if !self.0.contains(place) {
            if self.0.len() == MAX_KNOWN {
                self.0.shift_remove_index(0);
            }
            self.0.insert(place.clone());
        }
    }

    pub fn contains(&self, place: &CallFrame) -> bool {
        self.0.contains(place)
    }
}

#[derive(Default)]
pub(super) struct Background {
    pub requests: Rounds,
    pub requests_by_place: Rounds,
    pub roots: Places,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pollers_counters_and_cursors_do_not_change_its_signature() {
        let signature = |url| Signature::loose("GET", url, None);
        assert!(signature("http://a/poll/17?t=1699&after=f3a9") == signature("http://a/poll/180?t=1700&after=0bc"));
        assert!(signature("http://a/api?op=poll") != signature("http://a/api?op=save"));
    }

    #[test]
    fn graphql_operations_differ_by_their_bodies() {
        let signature = |body| Signature::loose("POST", "http://a/graphql", Some(body));
        assert!(signature(r#"{"operationName":"Inbox"}"#) != signature(r#"{"operationName":"Send"}"#));
    }
}
