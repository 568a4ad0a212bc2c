//! Which events `Causes` attributes to an action.

use super::*;

impl Scenario {
    fn cause_of(&self, id: &str) -> &'static str {
        let request = self.state.network.get(id).unwrap();
        match &request.cause {
            Some(cause) if cause.inferred => "inferred",
            Some(_) => "traced",
            None if request.background => "background",
            None => "none",
        }
    }

    fn classify(&mut self, path: &str, marker: &str) -> &'static str {
        let id = self.fetch(path, marker);
        self.cause_of(&id)
    }
}

#[test]
fn a_request_is_traced_by_its_stack_or_inferred_from_being_new() {
    let mut tab = Scenario::acting();
    assert_eq!(tab.classify("/save", TRACED), "traced");
    assert_eq!(tab.classify("/from-worker", UNTRACED), "inferred");
    assert_eq!(tab.classify("/drain-queue", BACKGROUND), "inferred");
}

#[test]
fn an_action_claims_nothing_until_the_trackers_know_of_it() {
    let mut tab = Scenario::new();
    tab.state.causes.begin(Some("op_1".into()));
    assert_eq!(tab.classify("/save", TRACED), "none");
}

#[test]
fn after_the_reply_untraced_requests_are_claimed_only_briefly() {
    let mut tab = Scenario::acting();
    assert_eq!(tab.reply().after(1499).classify("/soon", UNTRACED), "inferred");
    assert_eq!(tab.after(1).classify("/late", UNTRACED), "none");
    assert_eq!(tab.after(60_000).classify("/much-later", TRACED), "traced");
}

#[test]
fn a_known_poller_is_background_traffic_during_an_action() {
    let mut tab = Scenario::new();
    tab.every(1000, |tab| tab.fetch("/poll?t=1", BACKGROUND)).act();
    assert_eq!(tab.classify("/poll?t=2", BACKGROUND), "background");
    tab.assert_settled("");
}

#[test]
fn a_request_that_may_be_a_pollers_is_awaited_briefly_but_not_listed() {
    for marker in [TRACED, UNTRACED] {
        let mut tab = Scenario::new();
        tab.every(1000, |tab| tab.fetch("/poll", BACKGROUND)).act();
        assert_eq!(tab.classify("/poll", marker), "background");
        tab.after(1499).assert_waiting("").after(1).assert_settled("");
    }
}

#[test]
fn a_poller_that_has_stopped_no_longer_hides_an_actions_request() {
    let mut tab = Scenario::new();
    tab.every(1000, |tab| tab.fetch("/poll", BACKGROUND)).after(4000).act();
    assert_eq!(tab.classify("/poll", UNTRACED), "inferred");
}

#[test]
fn a_burst_of_requests_is_not_a_poller() {
    let mut tab = Scenario::new();
    tab.every(1, |tab| tab.fetch("/item", BACKGROUND)).act();
    assert_eq!(tab.classify("/item", UNTRACED), "inferred");
}

#[test]
fn a_new_page_forgets_the_old_pages_pollers() {
    let mut tab = Scenario::new();
    tab.every(1000, |tab| tab.fetch("/poll", BACKGROUND)).commit(TOP).act();
    assert_eq!(tab.classify("/poll", UNTRACED), "inferred");
}

#[test]
fn inferred_claims_are_withdrawn_once_they_repeat_like_a_poller() {
    let mut tab = Scenario::acting();
    let first = tab.fetch("/poll", UNTRACED);
    assert_eq!(tab.after(100).classify("/poll", UNTRACED), "inferred");
    assert_eq!(tab.after(100).classify("/poll", UNTRACED), "background");
    assert_eq!(tab.cause_of(&first), "background");
}

#[test]
fn requests_for_numbered_items_are_not_a_poller() {
    let mut tab = Scenario::acting();
    for item in 1..=5 {
        assert_eq!(tab.after(100).classify(&format!("/items/{item}"), UNTRACED), "inferred");
    }
}

#[test]
fn a_traced_poller_is_the_actions_until_it_repeats_after_the_reply() {
    let mut tab = Scenario::acting();
    let during = [(); 4].map(|()| tab.after(100).classify("/status", TRACED));
    assert_eq!(during, ["traced"; 4]);
    tab.reply();
    assert_eq!([(); 3].map(|()| tab.after(100).classify("/status", TRACED)), ["traced", "traced", "none"]);
}

#[test]
fn an_untraced_request_in_a_subframe_is_claimed_only_if_the_frame_is_followed() {
    let mut tab = Scenario::acting();
    let unfollowed = tab.request("Fetch", CHILD, "/advert", UNTRACED);
    tab.state.causes.running().unwrap().frames.insert(CHILD.into());
    let followed = tab.request("Fetch", CHILD, "/widget", UNTRACED);
    assert_eq!([tab.cause_of(&unfollowed), tab.cause_of(&followed)], ["none", "inferred"]);
}

#[test]
fn an_action_claims_its_navigation_but_not_the_new_pages_requests() {
    let mut tab = Scenario::acting();
    let document = tab.navigate(TOP, "http://app.test/next").request("Document", TOP, "/next", UNTRACED);
    assert_eq!(tab.cause_of(&document), "traced");
    assert_eq!(tab.commit(TOP).classify("/data", UNTRACED), "none");
}

#[test]
fn a_frame_that_reloads_itself_is_not_awaited() {
    let mut tab = Scenario::new();
    tab.every(1000, |tab| _ = tab.navigate(CHILD, "http://ads.test/1").commit(CHILD));
    tab.act().navigate(CHILD, "http://ads.test/2").assert_settled("");
}

#[test]
fn the_pages_own_heartbeat_is_not_a_message_of_the_action() {
    let mut tab = Scenario::new();
    tab.every(1000, |tab| _ = tab.send("alive 1")).act().send("alive 2").assert_settled("");
}

#[test]
fn a_ticker_is_not_taken_for_an_answer() {
    let mut tab = Scenario::new();
    tab.every(100, |tab| _ = tab.receive("price 1")).act().send("buy");
    tab.receive("price 2").after(1000).assert_waiting("Push");
    tab.receive("bought").after(1000).assert_settled("");
}

#[test]
fn a_message_is_no_answer_if_the_action_asked_for_nothing() {
    Scenario::acting().receive("notification").assert_settled("");
}

#[test]
fn a_kind_of_message_that_went_unanswered_is_hardly_awaited_again() {
    let mut tab = Scenario::acting();
    tab.send("typing").after(2000).reply();
    tab.act().send("typing").after(149).assert_waiting("Push").after(1).assert_settled("");
}

#[test]
fn no_answer_is_called_pending_from_a_server_that_has_never_given_one() {
    let mut tab = Scenario::acting();
    tab.send("move").send("edit").send("sort").after(2000).reply();
    tab.act().send("paste").after(1499).assert_waiting("Push").after(1).assert_settled("");
    tab.reply().after(100).receive("pasted");
    tab.act().send("save").after(1500).assert_settled("Push");
}

#[test]
fn an_answer_after_the_reply_restores_the_full_wait() {
    let mut tab = Scenario::acting();
    tab.send("save").after(2000).reply().after(100).receive("saved");
    tab.act().send("save").after(1499).assert_waiting("Push");
}

#[test]
fn eight_quick_redirects_are_a_loop_until_they_stop() {
    let mut tab = Scenario::acting();
    tab.commit(TOP);
    for _ in 0..7 {
        tab.after(100).commit(TOP);
    }
    tab.assert_waiting("Loading").after(100).commit(TOP).assert_settled("RedirectLoop");
    tab.after(1500).assert_waiting("Loading");
}

#[test]
fn slow_redirects_and_quick_actions_are_not_a_loop() {
    let (mut slow, mut quick) = (Scenario::acting(), Scenario::new());
    for _ in 0..20 {
        slow.after(1500).commit(TOP).assert_waiting("Loading");
        quick.after(100).act().commit(TOP).assert_waiting("Loading").reply();
    }
}

#[test]
fn more_input_or_new_work_cancels_an_idle_confirmation() {
    for event in [|tab: &mut Scenario| tab.state.causes.input_sent(), |tab: &mut Scenario| _ = tab.send("save")] {
        let mut tab = Scenario::acting();
        tab.state.causes.running().unwrap().is_idle_confirmed = true;
        assert!(tab.state.causes.is_idle_confirmed());
        event(&mut tab);
        assert!(!tab.state.causes.is_idle_confirmed());
    }
}
