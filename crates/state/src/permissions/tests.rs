use std::sync::Arc;

use tabwright_policy::{Access, RuleSet, Verdict};
use tabwright_protocol::{
    agent::{AgentIdentity, Door, ToolSet},
    question::{Choice, Decision},
};
use tabwright_store::Home;

use super::{Request, Via, Wish};
use crate::{Agent, State};

fn open(folder: &tempfile::TempDir) -> Arc<State> {
    State::open(Home::at(folder.path()).unwrap()).unwrap()
}

fn join(state: &Arc<State>, name: &str, door: Door) -> Arc<Agent> {
    state.join(AgentIdentity { id: name.into(), name: name.into(), tools: ToolSet::All, profile: None, door }).unwrap()
}

fn site(host: &str) -> Wish {
    Wish::Sites([host.parse().unwrap()].into())
}

fn decide(state: &State, request: &Request, choice: Choice, via: Via) {
    state.decide(Decision { question: request.id.clone(), choice }, via).unwrap();
}

fn verdict(state: &State, agent: &Agent, host: &str) -> Verdict {
    state.verdict(agent, &state.config.current().unwrap(), &host.parse().unwrap())
}

#[tokio::test]
async fn an_agent_cannot_flood_the_person() {
    let folder = tempfile::tempdir().unwrap();
    let state = open(&folder);
    let [noisy, quiet] = ["noisy", "quiet"].map(|name| join(&state, name, Door::Local));
    let accepted = (0..100).filter(|n| state.ask(&noisy, site(&format!("www.site{n}.example"))).is_ok());
    assert_eq!(accepted.count(), 8);
    assert!(state.ask(&noisy, site("mail.site0.example")).is_ok(), "the same site is the same request");
    assert!(state.ask(&quiet, site("other.example")).is_ok());
    assert_eq!(state.watch_requests().borrow().len(), 9);
}

#[tokio::test]
async fn a_session_ends_with_its_agent_but_its_request_can_still_become_a_rule() {
    let folder = tempfile::tempdir().unwrap();
    let state = open(&folder);
    let agent = join(&state, "cron", Door::Local);
    decide(&state, &state.ask(&agent, site("a.example")).unwrap(), Choice::Session, Via::Extension);
    assert!(matches!(verdict(&state, &agent, "www.a.example"), Verdict::Granted(_)));
    let left = state.ask(&agent, site("b.example")).unwrap();

    state.end_session(&agent);
    decide(&state, &left, Choice::Session, Via::Extension);
    assert_eq!(["a.example", "b.example"].map(|host| verdict(&state, &agent, host)), [Verdict::Ask, Verdict::Ask]);
    decide(&state, &left, Choice::Always, Via::Extension);
    assert!(matches!(verdict(&state, &agent, "b.example"), Verdict::Granted(_)));
}

#[tokio::test]
async fn an_answer_makes_a_rule_only_for_the_door_that_asked() {
    let folder = tempfile::tempdir().unwrap();
    let state = open(&folder);
    let (center, local) = (join(&state, "Claude\u{202e}", Door::McpCenter), join(&state, "local", Door::Local));
    let request = state.ask(&center, site("a.example")).unwrap();
    assert_eq!(request.title, "Claude (MCP Center) wants to use a.example");
    decide(&state, &request, Choice::Always, Via::Extension);
    assert!(matches!(verdict(&state, &center, "a.example"), Verdict::Granted(_)));
    assert_eq!(verdict(&state, &local, "a.example"), Verdict::Ask);
}

#[tokio::test]
async fn loosenings_from_outside_the_extension_are_told_even_after_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let before = open(&folder);
    before.config.set_rule(&RuleSet::Agents, &"file.example".parse().unwrap(), Access::Allow.into()).unwrap();
    before.review_settings();
    drop(before);

    let state = open(&folder);
    let (agent, mut notices) = (join(&state, "agent", Door::Local), state.notices());
    decide(&state, &state.ask(&agent, site("popup.example")).unwrap(), Choice::Always, Via::Extension);
    decide(&state, &state.ask(&agent, site("client.example")).unwrap(), Choice::Always, Via::Client);
    state.review_settings();
    state.review_settings();
    let told: Vec<_> = std::iter::from_fn(|| notices.try_recv().ok()).flatten().collect();
    assert_eq!(told, ["file.example can now be used by agents.", "client.example can now be used by agents."]);
}
