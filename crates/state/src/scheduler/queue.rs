//! Who runs next: in order within a tab, side by side between tabs, and fairly between agents.

use std::{
    collections::{HashMap, HashSet, VecDeque},
    time::Duration,
};

use tabwright_protocol::status::{QueueStatus, WaitPercentiles};
use tabwright_store::Limits;
use tokio::{sync::oneshot, time::Instant};

use crate::{StateError, TabId};

const WAITS_KEPT: usize = 1000;

type AgentNumber = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ticket(u64);

struct Entry {
    ticket: Ticket,
    agent: AgentNumber,
    tab: TabId,
    takes_slot: bool,
}

struct Waiting {
    entry: Entry,
    since: Instant,
    /// Dropped unsent if the tab closes.
    start: oneshot::Sender<()>,
}

#[derive(Default)]
pub(crate) struct Schedule {
    running: HashMap<TabId, Entry>,
    waiting: VecDeque<Waiting>,
    slots: usize,
    last_ticket: u64,
    starts: u64,
    last_start: HashMap<AgentNumber, u64>,
    waits: VecDeque<Duration>,
    refused: u64,
}

impl Schedule {
    /// Queues a call, or refuses it if it would have to wait in a full queue.
    pub fn submit(
        &mut self,
        agent: AgentNumber,
        tab: TabId,
        limits: &Limits,
    ) -> Result<(Ticket, oneshot::Receiver<()>), StateError> {
        self.slots = limits.concurrent_calls;
        let (ticket, started) = self.enqueue(agent, tab, true);
        let refusal = match self.waiting.back().filter(|last| last.entry.ticket == ticket) {
            Some(_) if self.calls_of(agent).1 > limits.queued_calls_per_agent => {
                StateError::AgentQueueFull(limits.queued_calls_per_agent)
            }
            Some(_) if self.waiting.len() > limits.queued_calls => StateError::QueueFull(limits.queued_calls),
            _ => return Ok((ticket, started)),
        };
        self.waiting.pop_back();
        self.refused += 1;
        Err(refusal)
    }

    /// Without a slot, the entry waits only for its tab.
    pub fn enqueue(&mut self, agent: AgentNumber, tab: TabId, takes_slot: bool) -> (Ticket, oneshot::Receiver<()>) {
        self.last_ticket += 1;
        let (ticket, (start, started)) = (Ticket(self.last_ticket), oneshot::channel());
        self.waiting.push_back(Waiting {
            entry: Entry { ticket, agent, tab, takes_slot },
            since: Instant::now(),
            start,
        });
        self.advance();
        (ticket, started)
    }

    /// The call has ended, or will not be made.
    pub fn withdraw(&mut self, ticket: Ticket) {
        self.running.retain(|_, entry| entry.ticket != ticket);
        self.waiting.retain(|waiting| waiting.entry.ticket != ticket);
        self.advance();
    }

    /// The call that runs in the tab keeps the tab, and gives up its slot.
    pub fn step_aside(&mut self, tab: TabId) {
        self.running.entry(tab).and_modify(|entry| entry.takes_slot = false);
        self.advance();
    }

    pub fn close(&mut self, tab: TabId) {
        self.waiting.retain(|waiting| waiting.entry.tab != tab);
    }

    pub fn forget(&mut self, agent: AgentNumber) {
        self.last_start.remove(&agent);
    }

    fn advance(&mut self) {
        while let Some(Waiting { entry, since, start }) = self.next().and_then(|next| self.waiting.remove(next)) {
            if entry.takes_slot {
                self.starts += 1;
                self.last_start.insert(entry.agent, self.starts);
                self.waits.truncate(WAITS_KEPT - 1);
                self.waits.push_front(since.elapsed());
            }
            // A caller that has gone withdraws its ticket, which frees the tab again.
            let _ = start.send(());
            self.running.insert(entry.tab, entry);
        }
    }

    /// Of the calls that are first in line for a free tab, one of the agent with the fewest slots, and among
    /// those of the one that has waited longest for one.
    fn next(&self) -> Option<usize> {
        let in_slots = || self.running.values().filter(|entry| entry.takes_slot);
        let has_free_slot = in_slots().count() < self.slots;
        let mut tabs_seen = HashSet::new();
        let entries = self.waiting.iter().map(|waiting| &waiting.entry).enumerate();
        let ready = entries.filter(|(_, entry)| {
            tabs_seen.insert(entry.tab)
                && !self.running.contains_key(&entry.tab)
                && (has_free_slot || !entry.takes_slot)
        });
        let claim = |agent| (in_slots().filter(|entry| entry.agent == agent).count(), self.last_start.get(&agent));
        ready.min_by_key(|(_, entry)| claim(entry.agent)).map(|(index, _)| index)
    }

    pub fn has_call(&self, agent: AgentNumber, tab: TabId) -> bool {
        let mut entries = self.running.values().chain(self.waiting.iter().map(|waiting| &waiting.entry));
        entries.any(|entry| entry.agent == agent && entry.tab == tab)
    }

    /// How many of the agent's calls are running, and how many waiting.
    pub fn calls_of(&self, agent: AgentNumber) -> (usize, usize) {
        let running = self.running.values().filter(|entry| entry.agent == agent).count();
        (running, self.waiting.iter().filter(|waiting| waiting.entry.agent == agent).count())
    }

    pub fn status(&self, limits: &Limits) -> QueueStatus {
        let mut waits: Vec<_> = self.waits.iter().collect();
        waits.sort_unstable();
        let percentile = |share: usize| {
            let rank = (waits.len() * share).div_ceil(100).saturating_sub(1);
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
        let mut schedule = Schedule::default();
        for (agent, tab) in [(1, 1), (1, 2), (1, 3), (1, 4), (2, 5), (2, 6), (3, 7)] {
            schedule.submit(agent, TabId(tab), &limits(1)).unwrap();
        }
        let mut order = Vec::new();
        while let Some((agent, ticket)) = schedule.running.values().next().map(|entry| (entry.agent, entry.ticket)) {
            order.push(agent);
            schedule.withdraw(ticket);
        }
        assert_eq!(order, [1, 2, 3, 1, 2, 1, 1]);
    }

    #[test]
    fn a_full_queue_refuses_only_calls_that_would_wait() {
        let mut schedule = Schedule::default();
        let mut submit = |agent, tab| schedule.submit(agent, TabId(tab), &limits(2)).map(drop);
        (0..5).for_each(|_| submit(1, 1).unwrap());
        assert!(matches!(submit(1, 1), Err(StateError::AgentQueueFull(4))));
        (0..2).for_each(|_| submit(2, 1).unwrap());
        assert!(matches!(submit(2, 1), Err(StateError::QueueFull(6))));
        submit(1, 2).unwrap();
        let status = schedule.status(&limits(2));
        assert_eq!((status.running, status.queued, status.refused), (2, 6, 2));
    }

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let schedule = Schedule { waits: (1..=200).map(Duration::from_millis).collect(), ..Schedule::default() };
        let expected = WaitPercentiles { samples: 200, p50: 100.0, p95: 190.0, p99: 198.0 };
        assert_eq!(schedule.status(&limits(1)).wait_ms, expected);
    }

    proptest! {
        #[test]
        fn limits_and_order_hold_and_no_slot_idles(steps in prop::collection::vec((0..6_u8, 0..3_u64, 0..5_i64), 0..200)) {
            let mut schedule = Schedule::default();
            let mut tickets = Vec::new();
            for (step, agent, tab) in steps {
                match step {
                    0..=2 => tickets.extend(schedule.submit(agent, TabId(tab), &limits(2)).map(|(ticket, _)| ticket)),
                    3 => schedule.step_aside(TabId(tab)),
                    _ if tickets.is_empty() => {}
                    _ => schedule.withdraw(tickets.remove(tab.unsigned_abs() as usize % tickets.len())),
                }
                let in_slots = schedule.running.values().filter(|entry| entry.takes_slot).count();
                prop_assert!(in_slots <= 2 && schedule.waiting.len() <= 6);
                prop_assert_eq!(schedule.running.len() + schedule.waiting.len(), tickets.len());
                for Waiting { entry, .. } in &schedule.waiting {
                    let ahead = schedule.running.get(&entry.tab);
                    prop_assert!(ahead.map_or(in_slots == 2, |ahead| ahead.ticket.0 < entry.ticket.0));
                }
            }
        }
    }
}
