//! Learns a page's background traffic from what it sends and receives outside actions.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use indexmap::IndexSet;
use tokio::time::Instant;

use super::origin::is_tracker_frame;
use crate::cdp::runtime::StackTrace;

const MAX_KINDS: usize = 500;
const MIN_ONE_WAY_KINDS: usize = 3;
/// How many of a stack's innermost frames identify the code that made a request.
const CALLER_FRAMES: usize = 4;
/// How many of a message's first words identify its kind.
const MAX_SIGNATURE_WORDS: usize = 16;
/// Something that has happened this many times is taken for a poller. Each time is called a round.
pub(super) const MIN_POLLER_ROUNDS: u32 = 3;
/// Requests closer together than this are one burst, not rounds of a poller.
const MIN_ROUND_GAP: Duration = Duration::from_millis(10);

/// A hash that identifies a kind of request or message. All the requests of one poller share it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Signature(u64);

impl Signature {
    /// Ignores all numbers, because pollers put counters and timestamps in the path, the query and the body.
    pub fn loose(method: &str, url: &str, body: Option<&str>) -> Self {
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        // A value with a digit in it is taken for a cursor or a cache buster, and so is a bare number.
        let query = query.split('&').map(|pair| match pair.split_once('=') {
            Some((name, value)) if value.contains(|c: char| c.is_ascii_digit()) => name,
            Some(_) => pair,
            None => pair.trim_matches(|c: char| c.is_ascii_digit() || c == '.'),
        });
        Self::of((method, without_digits(path), query.collect::<Vec<_>>(), body.map(without_digits)))
    }

    /// Tells `/items/1` from `/items/2`.
    pub fn exact(method: &str, url: &str, body: Option<&str>) -> Self {
        Self::of((method, url, body))
    }

    /// Ignores words that contain a digit, which are usually numbers or random ids.
    pub fn of_text(message: &str) -> Self {
        // One group of a UUID can consist of letters alone, so a UUID is left out before it is split into words.
        let is_uuid = |token: &str| token.len() == 36 && token.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
        let tokens = message.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|token| !is_uuid(token));
        let words = tokens.flat_map(|token| token.split('-'));
        let names = words.filter(|word| !word.is_empty() && !word.contains(|c: char| c.is_ascii_digit()));
        Self::of(names.take(MAX_SIGNATURE_WORDS).collect::<Vec<_>>())
    }

    /// Uses the first byte and the rough size, because binary protocols put a message's type first.
    pub fn of_binary(base64: &str) -> Self {
        Self::of((base64.get(..2), base64.len().checked_ilog2()))
    }

    /// Narrows the signature to requests that are made by the same code.
    pub fn with_caller(self, stack: Option<&StackTrace>) -> Self {
        let frames = stack.into_iter().flat_map(|stack| &stack.call_frames).filter(|frame| !is_tracker_frame(frame));
        Self::of((self, frames.take(CALLER_FRAMES).collect::<Vec<_>>()))
    }

    fn of(parts: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        parts.hash(&mut hasher);
        Self(hasher.finish())
    }
}

fn without_digits(text: &str) -> String {
    text.chars().filter(|c| !c.is_ascii_digit() && !matches!(c, '.' | '-')).take(120).collect()
}

/// Counts how often each kind of request or message has occurred.
#[derive(Default)]
pub(crate) struct Recurrences(HashMap<Signature, Series>);

struct Series {
    rounds: u32,
    last: Instant,
    /// The mean time between two rounds.
    period: Duration,
}

impl Recurrences {
    pub fn rounds(&self, signature: Signature) -> u32 {
        self.0.get(&signature).map_or(0, |series| series.rounds)
    }

    /// Whether this kind repeats and has not stopped. `slack` allows for a page that was delayed.
    pub fn is_recurring(&self, signature: Signature, slack: Duration, now: Instant) -> bool {
        self.0
            .get(&signature)
            .is_some_and(|series| series.rounds >= MIN_POLLER_ROUNDS && now - series.last < series.period * 3 + slack)
    }

    pub fn record(&mut self, signature: Signature, now: Instant) -> u32 {
        if self.0.len() >= MAX_KINDS {
            self.0.retain(|_, series| series.rounds > 1 && now - series.last < Duration::from_secs(120));
            if self.0.len() >= MAX_KINDS {
                self.0.clear();
            }
        }
        let series = self.0.entry(signature).or_insert(Series { rounds: 1, last: now, period: Duration::ZERO });
        let gap = now - series.last;
        if gap >= MIN_ROUND_GAP {
            series.period = (series.period * (series.rounds - 1) + gap) / series.rounds;
            series.rounds += 1;
            series.last = now;
        }
        series.rounds
    }
}

/// The kinds of message and request that got no pushed answer the last time. They are hardly waited for again.
#[derive(Default)]
pub(crate) struct UnansweredKinds {
    kinds: IndexSet<Signature>,
    has_seen_answer: bool,
}

impl UnansweredKinds {
    pub fn contains(&self, signature: Signature) -> bool {
        self.kinds.contains(&signature)
    }

    /// Whether the server seems never to answer, as when it only passes a page's edits on to other people.
    pub fn is_one_way(&self) -> bool {
        !self.has_seen_answer && self.kinds.len() >= MIN_ONE_WAY_KINDS
    }

    pub fn learn(&mut self, signature: Signature, was_answered: bool) {
        self.has_seen_answer |= was_answered;
        if was_answered {
            self.kinds.shift_remove(&signature);
        } else if self.kinds.insert(signature) && self.kinds.len() > MAX_KINDS {
            self.kinds.shift_remove_index(0);
        }
    }
}

#[derive(Default)]
pub(crate) struct Background {
    pub requests: Recurrences,
    pub requests_by_caller: Recurrences,
    pub frame_navigations: Recurrences,
    pub messages: Recurrences,
    pub unanswered: UnansweredKinds,
    /// Whether any message has been seen. A socket that was opened before the debugger attached is not in the log.
    pub has_messages: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pollers_counters_and_cursors_do_not_change_its_signature() {
        let signature = |url| Signature::loose("GET", url, None);
        assert_eq!(signature("http://a/poll/17?t=1699&after=f3a9"), signature("http://a/poll/180?t=1700&after=0bc"));
        assert_eq!(signature("http://a/kernels?1798879838088"), signature("http://a/kernels?1798879848090"));
        assert_ne!(signature("http://a/api?op=poll"), signature("http://a/api?op=save"));
    }

    #[test]
    fn a_messages_random_id_does_not_change_its_signature() {
        let signature = |id, kind| Signature::of_text(&format!(r#"{{"id":"{id}","type":"{kind}"}}"#));
        assert_eq!(signature("9FA4C0DE", "patch"), signature("B41EEA07", "patch"));
        assert_eq!(signature("9FA4C0DE", "patch"), signature("1b9d6bcd-bbfd-4b2d-abce-ab8dfbbd4bed", "patch"));
        assert_ne!(signature("9FA4C0DE", "patch"), signature("9FA4C0DE", "save"));
    }

    #[test]
    fn graphql_operations_differ_by_their_bodies() {
        let signature = |body| Signature::loose("POST", "http://a/graphql", Some(body));
        assert_ne!(signature(r#"{"operationName":"Inbox"}"#), signature(r#"{"operationName":"Send"}"#));
    }
}
