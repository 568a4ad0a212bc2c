//! Permission requests and the decisions on them, with no browser.

use std::{sync::Arc, time::Duration};

use futures_util::FutureExt;
use tabwright_policy::{Access, Consequence, RuleSet, Verdict};
use tabwright_protocol::{
    agent::{AgentIdentity, Door, ToolSet},
    question::{Choice, Decision},
};
use tabwright_state::{Agent, DecisionSource, OpenRequest, PermissionRequest, State, TabId, control};
use tabwright_store::Home;

fn open(folder: &tempfile::TempDir) -> Arc<State> {
    State::open(Home::at(folder.path()).unwrap()).unwrap()
}

fn join(state: &Arc<State>, name: &str, door: Door) -> Arc<Agent> {
    state
        .join(AgentIdentity { id: name.into(), name: name.into(), tools: ToolSet::All, door, ..Default::default() })
        .unwrap()
}

fn site(host: &str) -> PermissionRequest {
    PermissionRequest::Sites([host.parse().unwrap()].into())
}

fn confirmation(action: &str) -> PermissionRequest {
    let (url, consequence) = ("https://shop.example/".into(), Consequence::Payment);
    PermissionRequest::Confirmation { tab: TabId(1), url, action: action.into(), consequence }
}

/// A new state with one local agent.
fn setup() -> (tempfile::TempDir, Arc<State>, Arc<Agent>) {
    let folder = tempfile::tempdir().unwrap();
    let state = open(&folder);
    let agent = join(&state, "ada", Door::Local);
    (folder, state, agent)
}

fn decide(state: &State, request: &OpenRequest, choice: Choice, source: DecisionSource) {
    state.requests.decide(Decision { question: request.id.clone(), choice }, source).unwrap();
}

fn verdict(state: &State, agent: &Agent, host: &str) -> Verdict {
    state.grants.verdict(agent, &state.config.current().unwrap(), &host.parse().unwrap())
}

#[tokio::test]
async fn an_agent_cannot_flood_the_person() {
    let folder = tempfile::tempdir().unwrap();
    let state = open(&folder);
    let [noisy, quiet] = ["noisy", "quiet"].map(|name| join(&state, name, Door::Local));
    let accepted = (0..100).filter(|n| state.requests.ask(&noisy, site(&format!("www.site{n}.example"))).is_ok());
    assert_eq!(accepted.count(), 8);
    assert!(state.requests.ask(&noisy, site("mail.site0.example")).is_ok(), "the same site is the same request");
    assert!(state.requests.ask(&quiet, site("other.example")).is_ok());
    assert_eq!(state.requests.all().len(), 9);
}

#[tokio::test]
async fn a_session_ends_with_its_agent_but_its_request_can_still_become_a_rule() {
    let folder = tempfile::tempdir().unwrap();
    let state = open(&folder);
    let agent = join(&state, "cron", Door::Local);
    decide(&state, &state.requests.ask(&agent, site("a.example")).unwrap(), Choice::Session, DecisionSource::Extension);
    assert!(matches!(verdict(&state, &agent, "www.a.example"), Verdict::Granted(_)));
    let left = state.requests.ask(&agent, site("b.example")).unwrap();

    state.remove_agent(&agent);
    decide(&state, &left, Choice::Session, DecisionSource::Extension);
    assert_eq!(["a.example", "b.example"].map(|host| verdict(&state, &agent, host)), [Verdict::Ask, Verdict::Ask]);
    decide(&state, &left, Choice::Always, DecisionSource::Extension);
    assert!(matches!(verdict(&state, &agent, "b.example"), Verdict::Granted(_)));
}

#[tokio::test]
async fn an_answer_makes_a_rule_only_for_the_door_that_asked() {
    let folder = tempfile::tempdir().unwrap();
    let state = open(&folder);
    let (center, local) = (join(&state, "Claude\u{202e}", Door::McpCenter), join(&state, "local", Door::Local));
    let request = state.requests.ask(&center, site("a.example")).unwrap();
    assert_eq!(request.title, "Claude (MCP Center) wants to use a.example");
    decide(&state, &request, Choice::Always, DecisionSource::Extension);
    assert!(matches!(verdict(&state, &center, "a.example"), Verdict::Granted(_)));
    assert_eq!(verdict(&state, &local, "a.example"), Verdict::Ask);
}

#[tokio::test]
async fn access_granted_outside_the_extension_is_reported_even_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let before = open(&folder);
    before.config.set_rule(&RuleSet::Agents, &"file.example".parse().unwrap(), Access::Allow.into()).unwrap();
    before.review_settings();
    drop(before);

    let state = open(&folder);
    let (agent, mut notices) = (join(&state, "agent", Door::Local), state.settings.subscribe());
    decide(
        &state,
        &state.requests.ask(&agent, site("popup.example")).unwrap(),
        Choice::Always,
        DecisionSource::Extension,
    );
    decide(
        &state,
        &state.requests.ask(&agent, site("client.example")).unwrap(),
        Choice::Always,
        DecisionSource::McpClient,
    );
    state.review_settings();
    state.review_settings();
    let told: Vec<_> = std::iter::from_fn(|| notices.try_recv().ok()).flatten().collect();
    assert_eq!(told, ["file.example can now be used by agents.", "client.example can now be used by agents."]);
}

#[tokio::test(start_paused = true)]
async fn a_one_time_approval_covers_one_use_of_that_action_by_that_agent_and_expires() {
    let (_folder, state, agent) = setup();
    let (other, pay) = (join(&state, "other", Door::Local), confirmation("pay"));
    let approve = || {
        decide(&state, &state.requests.ask(&agent, pay.clone()).unwrap(), Choice::Once, DecisionSource::Extension);
    };
    approve();
    assert!(!state.grants.take_approval(&agent, &confirmation("pay more")));
    assert!(!state.grants.take_approval(&other, &pay));
    assert!(state.grants.take_approval(&agent, &pay));
    assert!(!state.grants.take_approval(&agent, &pay));

    approve();
    tokio::time::advance(Duration::from_mins(5)).await;
    assert!(!state.grants.take_approval(&agent, &pay));
}

#[tokio::test]
async fn a_choice_that_was_not_offered_or_comes_too_late_changes_nothing() {
    let (_folder, state, agent) = setup();
    let request = state.requests.ask(&agent, confirmation("pay")).unwrap();
    decide(&state, &request, Choice::Always, DecisionSource::McpClient);
    assert_eq!((request.answer().now_or_never(), verdict(&state, &agent, "shop.example")), (None, Verdict::Ask));

    decide(&state, &request, Choice::Decline, DecisionSource::Extension);
    decide(&state, &request, Choice::Once, DecisionSource::Extension);
    assert_eq!(request.answer().await, Some(Choice::Decline));
    assert!(!state.grants.take_approval(&agent, &request.permission));
}

#[tokio::test]
async fn a_request_that_the_mcp_client_declines_can_still_be_answered_in_the_extension() {
    let (_folder, state, agent) = setup();
    let request = state.requests.ask(&agent, site("a.example")).unwrap();
    let decline = async { decide(&state, &request, Choice::Decline, DecisionSource::McpClient) };
    tokio::join!(biased; request.declined_in_client(), decline);
    assert_eq!(state.audit.recent_entries(&agent)[0].agent, "MCP client");
    decide(&state, &request, Choice::Session, DecisionSource::Extension);
    assert_eq!(request.answer().await, Some(Choice::Session));
}

#[tokio::test]
async fn a_session_grant_is_for_one_agent_and_a_rule_overrides_it_for_all() {
    let (_folder, state, agent) = setup();
    let other = join(&state, "other", Door::Local);
    let [own, others] = [&agent, &other].map(|agent| state.requests.ask(agent, site("a.example")).unwrap());
    decide(&state, &own, Choice::Session, DecisionSource::Extension);
    assert_eq!((others.answer().now_or_never(), verdict(&state, &other, "a.example")), (None, Verdict::Ask));

    state.config.set_rule(&RuleSet::Agents, &"a.example".parse().unwrap(), Access::Deny.into()).unwrap();
    state.review_settings();
    assert_eq!(others.answer().now_or_never(), Some(None));
    assert_eq!(verdict(&state, &agent, "a.example"), Verdict::Denied);
}

#[tokio::test]
async fn a_notification_offers_a_grant_only_if_its_title_says_everything() {
    let (_folder, state, agent) = setup();
    let quick_choice = |permission| state.requests.ask(&agent, permission).unwrap().quick_choice();
    assert_eq!(quick_choice(site("a.example")), Some(Choice::Session));
    assert_eq!(quick_choice(site("a-name-that-is-far-too-long-to-show.example")), None);
    assert_eq!(quick_choice(PermissionRequest::Sites(["b.test", "c.test"].map(|h| h.parse().unwrap()).into())), None);
    assert_eq!(quick_choice(site("paypal.com")), None);
    assert_eq!(quick_choice(confirmation("pay")), None);
}

#[tokio::test]
async fn stopping_an_agent_closes_all_its_requests_and_leaving_closes_all_but_those_for_sites() {
    let (_folder, state, stopped) = setup();
    let leaving = join(&state, "leaving", Door::Local);
    for agent in [&stopped, &leaving] {
        state.requests.ask(agent, site("a.example")).unwrap();
        state.requests.ask(agent, confirmation("pay")).unwrap();
    }
    control::stop_agent(&state, &stopped).await;
    assert_eq!(state.requests.all().len(), 2);
    state.remove_agent(&leaving);
    let open: Vec<_> =
        state.requests.all().iter().map(|request| (request.title.clone(), request.is_orphan())).collect();
    assert_eq!(open, [("leaving wants to use a.example".into(), true)]);

    let replacement = state.requests.ask(&stopped, site("a.example")).unwrap();
    assert_eq!(state.requests.all().iter().map(|request| &request.id).collect::<Vec<_>>(), [&replacement.id]);
}

#[tokio::test]
async fn the_limit_on_agents_comes_from_the_settings() {
    let (_folder, state, agent) = setup();
    std::fs::write(state.config.path(), "[limits]\nagents = 1").unwrap();
    let identity = AgentIdentity { id: "other".into(), ..agent.identity.clone() };
    assert!(state.join(identity.clone()).is_err());
    state.remove_agent(&agent);
    assert!(state.join(identity).is_ok());
}
