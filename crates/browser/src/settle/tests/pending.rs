//! What is waited for, for how long, and what a receipt names as pending.

use super::*;
use crate::settle::pending::effect_watch_end;

#[test]
fn an_action_that_started_nothing_is_settled_at_once() {
    Scenario::acting().assert_settled("");
}

#[test]
fn an_actions_request_is_awaited_however_long_it_takes() {
    let mut tab = Scenario::acting();
    let save = tab.fetch("/save", TRACED);
    tab.after(60_000).assert_waiting("/save").respond(&save, 200, 1000).assert_settled("");
}

#[test]
fn scripts_and_stylesheets_are_awaited_but_images_are_not() {
    let mut tab = Scenario::acting();
    tab.request("Image", TOP, "/photo.png", TRACED);
    tab.assert_settled("").request("Script", TOP, "/chunk.js", TRACED);
    tab.request("Stylesheet", TOP, "/chunk.css", TRACED);
    tab.assert_waiting("/chunk.js, /chunk.css");
}

#[test]
fn a_requested_navigation_that_never_starts_is_awaited_briefly() {
    let mut tab = Scenario::acting();
    tab.ask_to_navigate(TOP, "http://app.test/next").after(299).assert_waiting("").after(1).assert_settled("");
}

#[test]
fn a_navigation_is_awaited_until_load_and_named_by_its_origin_only() {
    let mut tab = Scenario::acting();
    tab.navigate(TOP, "http://app.test/next?token=1").after(60_000).assert_waiting("Navigation to http://app.test");
    tab.commit(TOP).after(60_000).assert_waiting("Loading").loaded(TOP, LoadState::Load).assert_settled("");
}

#[test]
fn a_parsed_page_with_slow_images_settles_and_is_reported_as_loading() {
    let mut tab = Scenario::acting();
    tab.commit(TOP).loaded(TOP, LoadState::DomContentLoaded);
    tab.after(2999).assert_waiting("Loading").after(1).assert_settled("Loading");
}

#[test]
fn a_new_pages_slow_request_is_reported_but_not_awaited_for_long() {
    let mut tab = Scenario::acting();
    tab.commit(TOP).loaded(TOP, LoadState::Load).fetch("/data", UNTRACED);
    tab.after(1499).assert_waiting("/data").after(1).assert_settled("/data");
}

#[test]
fn a_slow_frame_is_timed_from_its_first_load_and_then_reported() {
    let (mut tab, frame) = (Scenario::acting(), "Frame from http://embed.test");
    tab.navigate(CHILD, "http://embed.test/a").after(1000).navigate(CHILD, "http://embed.test/b");
    tab.after(499).assert_waiting(frame).after(1).assert_settled(frame);
}

#[test]
fn a_frame_from_a_site_that_is_not_granted_is_neither_awaited_nor_named() {
    Scenario::acting().navigate(CHILD, UNGRANTED).assert_settled("");
}

#[test]
fn a_message_with_no_answer_stays_pending_after_the_wait() {
    Scenario::acting().send("save").after(1499).assert_waiting("Push").after(1).assert_settled("Push");
}

#[test]
fn an_acknowledgement_is_followed_by_a_wait_for_the_pushed_result() {
    for (status, wait, pending) in [(200, 700, ""), (202, 1500, "Push")] {
        let mut tab = Scenario::new();
        let job = tab.receive("hello").act().fetch("/job", TRACED);
        tab.respond(&job, status, 2).after(wait - 1).assert_waiting(pending).after(1).assert_settled(pending);
    }
}

#[test]
fn no_push_is_awaited_after_a_full_response_or_an_error() {
    for (status, body_bytes) in [(200, 1000), (500, 2)] {
        let mut tab = Scenario::new();
        let job = tab.receive("hello").act().fetch("/job", TRACED);
        tab.respond(&job, status, body_bytes).assert_settled("");
    }
}

#[test]
fn a_push_is_awaited_only_if_the_page_has_a_way_to_receive_one() {
    let (mut plain, mut long_polling) = (Scenario::new(), Scenario::new());
    long_polling.fetch("/events", UNTRACED);
    for tab in [&mut plain, &mut long_polling] {
        let job = tab.after(2000).act().fetch("/job", TRACED);
        tab.respond(&job, 202, 0);
    }
    plain.assert_settled("");
    long_polling.assert_waiting("Push");
}

#[test]
fn a_socket_that_the_action_opens_is_given_time_for_its_first_message() {
    let mut tab = Scenario::acting();
    tab.request("WebSocket", TOP, "/socket", TRACED);
    tab.after(1499).assert_waiting("").after(1).assert_settled("");
}

#[test]
fn a_new_tab_is_awaited_until_it_opens_or_a_second_has_passed() {
    let mut tab = Scenario::acting();
    tab.state.causes.window_requested(tab.now);
    tab.after(999).assert_waiting("Window").after(1).assert_settled("");
    tab.state.causes.window_requested(tab.now);
    tab.state.causes.window_opened();
    tab.assert_settled("");
}

#[test]
fn a_tab_that_is_requested_after_the_reply_is_not_the_actions() {
    let mut tab = Scenario::acting();
    tab.reply();
    tab.state.causes.window_requested(tab.now);
    tab.assert_settled("");
}

#[test]
fn the_waiter_is_told_when_the_first_time_limit_ends() {
    let mut tab = Scenario::acting();
    tab.send("export");
    let download_limit = tab.now + Duration::from_millis(800);
    tab.state.downloads.expected_until = Some(download_limit);
    let mut deadlines = Deadlines::at(tab.now);
    snapshot(&tab.state).outstanding(&|_| true, &mut deadlines);
    assert_eq!(deadlines.earliest(), Some(download_limit));
    tab.assert_waiting("Push, Download").after(800).assert_waiting("Push");
}

#[test]
fn an_action_with_no_effect_is_watched_briefly_unless_something_is_due_before_the_deadline() {
    let (now, seconds) = (Instant::now(), Duration::from_secs);
    let watch_ms = |pending| (effect_watch_end(&[pending], now, now + seconds(5), now) - now).as_millis();
    assert_eq!([Pending::Loading, Pending::LaterTimer(seconds(6))].map(watch_ms), [500; 2]);
    assert_eq!([Pending::Push, Pending::LaterTimer(seconds(4))].map(watch_ms), [5000; 2]);
}
