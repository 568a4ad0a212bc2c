//! An action's exchange of messages with a server, over WebSockets, event streams and long polls.
//!
//! Nothing in a message says what it answers. So after the action has sent one, whatever arrives is taken for its
//! answer, unless messages like it have been arriving anyway.

use std::{collections::HashMap, time::Duration};

use tokio::time::Instant;

use super::background::Signature;

const FIRST_ANSWER_TIMEOUT: Duration = Duration::from_millis(1500);
/// For a message that follows an answer. Many only acknowledge it.
const NEXT_ANSWER_TIMEOUT: Duration = Duration::from_millis(400);
/// For a kind of message that got no answer the last time.
const UNLIKELY_ANSWER_TIMEOUT: Duration = Duration::from_millis(150);
/// The next part of an answer is expected at about the pace of those so far, within these bounds.
const MIN_PAUSE: Duration = Duration::from_millis(200);
const MAX_PAUSE: Duration = Duration::from_secs(1);
/// Messages of one kind that keep coming for longer than this are a subscription, or a stream that the page shows.
const MAX_SERIES: Duration = Duration::from_millis(1050);
/// Messages this close together are still a stream.
const STREAM_PAUSE: Duration = Duration::from_millis(400);
const MAX_KINDS: usize = 500;

pub(crate) fn is_heartbeat(message: &str) -> bool {
    let has_word = || {
        ["ping", "pong", "heartbeat", "keepalive"]
            .iter()
            .any(|word| message.split(|c: char| !c.is_ascii_alphabetic()).any(|own| own.eq_ignore_ascii_case(word)))
    };
    // Socket.IO's ping and pong are the digits 2 and 3.
    matches!(message, "" | "2" | "3") || (message.len() <= 80 && has_word())
}

#[derive(Default)]
pub(crate) struct MessageExchange {
    pub sent: u32,
    pub received: u32,
    /// What the action sent, or asked for by a request, that nothing has come back for.
    pub unanswered: Vec<Signature>,
    /// Whether one of those is of a kind that should get an answer.
    pub expects_answer: bool,
    pub awaited_until: Option<Instant>,
    /// When the last message came that was no longer waited for.
    pub streamed_at: Option<Instant>,
    last_at: Option<Instant>,
    first_seen: HashMap<Signature, Instant>,
}

impl MessageExchange {
    pub fn send(&mut self, kind: Signature, was_unanswered_before: bool, now: Instant) {
        self.sent += 1;
        if self.is_series(kind, now) {
            return;
        }
        let is_first = self.received == 0;
        self.expects_answer |= is_first && !was_unanswered_before;
        self.unanswered.extend(is_first.then_some(kind));
        let time_limit = match (was_unanswered_before, is_first) {
            (true, _) => UNLIKELY_ANSWER_TIMEOUT,
            (false, true) => FIRST_ANSWER_TIMEOUT,
            (false, false) => NEXT_ANSWER_TIMEOUT,
        };
        (self.last_at, self.awaited_until) = (Some(now), self.awaited_until.max(Some(now + time_limit)));
    }

    pub fn receive(&mut self, kind: Signature, now: Instant) {
        self.received += 1;
        self.expects_answer = false;
        if self.is_series(kind, now) {
            self.streamed_at = Some(now);
            return;
        }
        let gap = self.last_at.replace(now).map_or(Duration::ZERO, |last| now - last);
        // A quick message after a slow one does not shorten the wait, since parts often come in pairs.
        let earlier = self.awaited_until.filter(|_| self.received > 1 && gap < MIN_PAUSE / 4);
        self.awaited_until = earlier.max(Some(now + gap.mul_f32(1.5).clamp(MIN_PAUSE, MAX_PAUSE)));
    }

    pub fn is_streaming(&self, now: Instant) -> bool {
        self.streamed_at.is_some_and(|last| now - last < STREAM_PAUSE)
    }

    pub fn is_series(&mut self, kind: Signature, now: Instant) -> bool {
        if self.first_seen.len() >= MAX_KINDS {
            return true;
        }
        now - *self.first_seen.entry(kind).or_insert(now) > MAX_SERIES
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait_left(exchange: &MessageExchange, now: Instant) -> Duration {
        exchange.awaited_until.unwrap().saturating_duration_since(now)
    }

    #[test]
    fn an_answer_is_awaited_and_then_its_parts_at_their_own_pace() {
        let (mut exchange, mut now) = (MessageExchange::default(), Instant::now());
        exchange.send(Signature::of_text("ask"), false, now);
        assert_eq!((wait_left(&exchange, now), exchange.expects_answer), (FIRST_ANSWER_TIMEOUT, true));
        now += Duration::from_millis(20);
        exchange.receive(Signature::of_text("ack"), now);
        assert_eq!((wait_left(&exchange, now), exchange.expects_answer), (MIN_PAUSE, false));
        now += Duration::from_millis(180);
        exchange.receive(Signature::of_text("first part"), now);
        assert!(wait_left(&exchange, now) > Duration::from_millis(260));
    }

    #[test]
    fn a_subscription_is_not_awaited_without_end() {
        let (mut exchange, mut now) = (MessageExchange::default(), Instant::now());
        exchange.send(Signature::of_text("subscribe"), false, now);
        for price in 0..20 {
            now += Duration::from_millis(100);
            exchange.receive(Signature::of_text(&format!("price {price}.5")), now);
        }
        assert_eq!(wait_left(&exchange, now), Duration::ZERO);
        assert_eq!(exchange.streamed_at, Some(now));
    }

    #[test]
    fn heartbeats_are_known_by_their_words() {
        assert!(["2", "PING", r#"{"type":"heartbeat","at":17}"#].into_iter().all(is_heartbeat));
        assert!(!["1", "shopping", r#"{"type":"typing"}"#].into_iter().any(is_heartbeat));
    }
}
