//! When `StartupMonitor` finds a loaded page ready, and when it gives up.

use tabwright_protocol::page::settle::Stability;

use super::*;
use crate::settle::stability::{
    BusyReason::*,
    STABILITY_POLL, StartupMonitor,
    StartupStatus::{self, *},
};

/// The report of a page that was complete in its HTML and has never changed.
const STATIC: Stability = Stability {
    unchanged_ms: 60_000.0,
    is_working: false,
    has_timers: false,
    is_blank: false,
    shows_spinner: false,
    is_drawn_by_script: false,
};

impl Scenario {
    /// Polls the page until the wait ends, and returns how and when it did. `report` is given the time so far.
    fn start_up(&mut self, report: impl Fn(&mut Self, u64) -> Stability) -> (StartupStatus, u64) {
        let mut monitor = StartupMonitor::new(self.now);
        for ms in (0..60_000).step_by(STABILITY_POLL.as_millis() as usize) {
            let stability = report(self, ms);
            match monitor.observe(&stability, &snapshot(&self.state), self.now, self.now) {
                Busy(_) => self.now += STABILITY_POLL,
                status => return (status, ms),
            }
        }
        panic!("the wait never ended");
    }
}

fn start_up(report: impl Fn(u64) -> Stability) -> (StartupStatus, u64) {
    Scenario::new().start_up(|_, ms| report(ms))
}

#[test]
fn a_static_page_is_ready_at_once_even_with_timers() {
    assert_eq!(start_up(|_| Stability { unchanged_ms: 0.0, has_timers: true, ..STATIC }), (Ready, 0));
}

#[test]
fn a_page_rendered_by_script_is_ready_once_it_has_stopped_changing() {
    let report =
        |ms: u64| Stability { is_drawn_by_script: true, unchanged_ms: ms.saturating_sub(400) as f64, ..STATIC };
    assert_eq!(start_up(report), (Ready, 700));
}

#[test]
fn a_page_that_never_stops_changing_times_out_counted_from_its_first_content() {
    let report = |ms| Stability { is_blank: ms < 2000, unchanged_ms: 0.0, ..STATIC };
    assert_eq!(start_up(report), (TimedOut(Changing), 7050));
}

#[test]
fn a_blank_page_or_a_spinner_with_no_sign_of_work_times_out_early() {
    assert_eq!(start_up(|_| Stability { is_blank: true, ..STATIC }), (TimedOut(BlankAndIdle), 1250));
    assert_eq!(start_up(|_| Stability { shows_spinner: true, ..STATIC }), (TimedOut(Spinner), 1250));
}

#[test]
fn a_blank_page_with_timers_gets_the_longest_wait() {
    assert_eq!(start_up(|_| Stability { is_blank: true, has_timers: true, ..STATIC }), (TimedOut(Blank), 10_050));
}

#[test]
fn timers_are_awaited_only_after_a_slow_start() {
    let working_until = |end| start_up(|ms| Stability { is_working: ms <= end, has_timers: ms <= 2000, ..STATIC });
    assert_eq!([working_until(100), working_until(600)], [(Ready, 400), (Ready, 2300)]);
}

#[test]
fn a_slow_request_is_awaited_for_longer_while_the_page_is_blank() {
    let fetching = |is_blank| {
        let mut tab = Scenario::new();
        tab.fetch("/data", UNTRACED);
        tab.start_up(|_, _| Stability { is_blank, ..STATIC })
    };
    assert_eq!([fetching(false), fetching(true)], [(Ready, 1750), (TimedOut(Blank), 10_050)]);
}

#[test]
fn a_request_between_two_polls_counts_as_work() {
    let outcome = Scenario::new().start_up(|tab, ms| {
        if ms == 200 {
            let data = tab.fetch("/data", UNTRACED);
            tab.respond(&data, 200, 1000);
        }
        Stability { is_drawn_by_script: true, ..STATIC }
    });
    assert_eq!(outcome, (Ready, 500));
}

#[test]
fn a_poller_does_not_keep_a_page_from_being_ready() {
    let outcome = Scenario::new().start_up(|tab, _| {
        let poll = tab.fetch("/poll", BACKGROUND);
        tab.respond(&poll, 200, 1000);
        Stability { is_drawn_by_script: true, ..STATIC }
    });
    assert_eq!(outcome, (Ready, 300));
}
