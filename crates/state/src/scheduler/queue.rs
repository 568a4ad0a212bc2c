//! The scheduling algorithm. It takes no lock and never waits.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    time::Duration,
};

use tabwright_protocol::status::{QueueStatus, WaitPercentiles};
use tabwright_store::Limits;
use tokio::{sync::oneshot, time::Instant};

use crate::{error::StateError, ids::TabId};

const MAX_WAIT_SAMPLES: usize = 1000;

pub(super) type AgentNumber = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Ticket(u64);

struct Call {
    ticket: Ticket,
    agent: AgentNumber,
    tab: TabId,
    takes_slot: bool,
}

struct WaitingCall {
    call: Call,
    since: Instant,
    /// If the tab closes, this is dropped without sending, which fails the call.
    start: oneshot::Sender<()>,
}

#[derive(Default)]
pub(super) struct Queue {
    running: HashMap<TabId, Call>,
    waiting: VecDeque<WaitingCall>,
    slots: usize,
    last_ticket: u64,
    starts: u64,
    /// The value of `starts` when each agent last got a slot.
    last_start: HashMap<AgentNumber, u64>,
    /// How long the latest calls waited for their slots, newest first.
    waits: VecDeque<Duration>,
    refused: u64,
}

impl Queue {
    pub fn submit(
        &mut self,
        agent: AgentNumber,
        tab: TabId,
        limits: &Limits,
    ) -> Result<(Ticket, oneshot::Receiver<()>), StateError> {
        self.slots = limits.concurrent_calls;
        let (ticket, started) = self.enqueue(agent, tab, true);
        let refusal = match self.waiting.back().filter(|last| last.call.ticket == ticket) {
            Some(_) if self.running_and_waiting(agent).1 > limits.queued_calls_per_agent => {
                StateError::AgentQueueFull(limits.queued_calls_per_agent)
            }
            Some(_) if self.waiting.len() > limits.queued_calls => StateError::QueueFull(limits.queued_calls),
            _ => return Ok((ticket, started)),
        };
        self.waiting.pop_back();
        self.refused += 1;
        Err(refusal)
    }

    pub fn enqueue(&mut self, agent: AgentNumber, tab: TabId, takes_slot: bool) -> (Ticket, oneshot::Receiver<()>) {
        self.last_ticket += 1;
        let (ticket, (start, started)) = (Ticket(self.last_ticket), oneshot::channel());
        self.waiting.push_back(WaitingCall {
            call: Call { ticket, agent, tab, takes_slot },
            since: Instant::now(),
            start,
        });
        self.start_ready_calls();
        (ticket, started)
    }

    pub fn remove(&mut self, ticket: Ticket) {
        self.running.retain(|_, call| call.ticket != ticket);
        self.waiting.retain(|waiting| waiting.call.ticket != ticket);
        self.start_ready_calls();
    }

    pub fn release_slot(&mut self, tab: TabId) {
        self.running.entry(tab).and_modify(|call| call.takes_slot = false);
        self.start_ready_calls();
    }

    pub fn cancel_waiting(&mut self, tab: TabId) {
        self.waiting.retain(|waiting| waiting.call.tab != tab);
    }

    pub fn forget_agent(&mut self, agent: AgentNumber) {
        self.last_start.remove(&agent);
    }

    fn start_ready_calls(&mut self) {
        while let Some(WaitingCall { call, since, start }) = self.next_ready().and_then(|at| self.waiting.remove(at)) {
            if call.takes_slot {
                self.starts += 1;
                self.last_start.insert(call.agent, self.starts);
                self.waits.truncate(MAX_WAIT_SAMPLES - 1);
                self.waits.push_front(since.elapsed());
            }
            // If the caller has gone, its reservation is being dropped, which frees the tab again.
            let _ = start.send(());
            self.running.insert(call.tab, call);
        }
    }

    /// Picks among the calls that are first in line for a free tab. The agent that holds the fewest slots goes first,
    /// and on a tie the one that got its last slot longest ago.
    fn next_ready(&self) -> Option<usize> {
        let in_slots = || self.running.values().filter(|call| call.takes_slot);
        let has_free_slot = in_slots().count() < self.slots;
        let mut tabs_seen = HashSet::new();
        let calls = self.waiting.iter().map(|waiting| &waiting.call).enumerate();
        let ready = calls.filter(|(_, call)| {
            tabs_seen.insert(call.tab) && !self.running.contains_key(&call.tab) && (has_free_slot || !call.takes_slot)
        });
        let priority = |agent| (in_slots().filter(|call| call.agent == agent).count(), self.last_start.get(&agent));
        ready.min_by_key(|(_, call)| priority(call.agent)).map(|(index, _)| index)
    }

    pub fn has_call(&self, agent: AgentNumber, tab: TabId) -> bool {
        let mut calls = self.running.values().chain(self.waiting.iter().map(|waiting| &waiting.call));
        calls.any(|call| call.agent == agent && call.tab == tab)
    }

    pub fn running_and_waiting(&self, agent: AgentNumber) -> (usize, usize) {
        let running = self.running.values().filter(|call| call.agent == agent).count();
        (running, self.waiting.iter().filter(|waiting| waiting.call.agent == agent).count())
    }

    pub fn status(&self, limits: &Limits) -> QueueStatus {
        let mut waits: Vec<_> = self.waits.iter().collect();
        waits.sort_unstable();
        let percentile = |percent: usize| {
            let rank = (waits.len() * percent).div_ceil(100).saturating_sub(1);
            waits.get(rank).map_or(0.0, |wait| (wait.as_secs_f64() * 10_000.0).round() / 10.0)
        };
        QueueStatus {
            running: self.running.len(),
            concurrency_limit: limits.concurrent_calls,
            queued: self.waiting.len(),
            queue_limit: limits.queued_calls,
            refused: self.refused,
            wait_ms: WaitPercentiles {
                samples: waits.len(),
                p50: percentile(50),
                p95: percentile(95),
                p99: percentile(99),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn limits(concurrent_calls: usize) -> Limits {
        Limits { concurrent_calls, queued_calls: 6, queued_calls_per_agent: 4, ..Limits::default() }
    }

    #[test]
    fn an_agent_with_many_calls_does_not_starve_the_others() {
        let mut queue = Queue::default();
        for (agent, tab) in [(1, 1), (1, 2), (1, 3), (1, 4), (2, 5), (2, 6), (3, 7)] {
            queue.submit(agent, TabId(tab), &limits(1)).unwrap();
        }
        let mut order = Vec::new();
        while let Some((agent, ticket)) = queue.running.values().next().map(|call| (call.agent, call.ticket)) {
            order.push(agent);
            queue.remove(ticket);
        }
        assert_eq!(order, [1, 2, 3, 1, 2, 1, 1]);
    }

    #[test]
    fn a_full_queue_refuses_only_calls_that_would_wait() {
        let mut queue = Queue::default();
        let mut submit = |agent, tab| queue.submit(agent, TabId(tab), &limits(2)).map(drop);
        (0..5).for_each(|_| submit(1, 1).unwrap());
        assert!(matches!(submit(1, 1), Err(StateError::AgentQueueFull(4))));
        (0..2).for_each(|_| submit(2, 1).unwrap());
        assert!(matches!(submit(2, 1), Err(StateError::QueueFull(6))));
        submit(1, 2).unwrap();
        let status = queue.status(&limits(2));
        assert_eq!((status.running, status.queued, status.refused), (2, 6, 2));
    }

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let queue = Queue { waits: (1..=200).map(Duration::from_millis).collect(), ..Queue::default() };
        let expected = WaitPercentiles { samples: 200, p50: 100.0, p95: 190.0, p99: 198.0 };
        assert_eq!(queue.status(&limits(1)).wait_ms, expected);
    }

    proptest! {
        #[test]
        fn limits_and_order_hold_and_no_slot_idles(steps in prop::collection::vec((0..6_u8, 0..3_u64, 0..5_i64), 0..200)) {
            let mut queue = Queue::default();
            let mut tickets = Vec::new();
            for (step, agent, tab) in steps {
                match step {
                    0..=2 => tickets.extend(queue.submit(agent, TabId(tab), &limits(2)).map(|(ticket, _)| ticket)),
                    3 => queue.release_slot(TabId(tab)),
                    _ if tickets.is_empty() => {}
                    _ => queue.remove(tickets.remove(tab.unsigned_abs() as usize % tickets.len())),
                }
                let in_slots = queue.running.values().filter(|call| call.takes_slot).count();
                prop_assert!(in_slots <= 2 && queue.waiting.len() <= 6);
                prop_assert_eq!(queue.running.len() + queue.waiting.len(), tickets.len());
                for WaitingCall { call, .. } in &queue.waiting {
                    let ahead = queue.running.get(&call.tab);
                    prop_assert!(ahead.map_or(in_slots == 2, |ahead| ahead.ticket.0 < call.ticket.0));
                }
            }
        }
    }
}
