use tabwright_protocol::{
    ErrorCode,
    question::{Choice, Decision, ElicitationMode},
};
use tabwright_state::Effect;

use super::*;
use crate::{access::confirmations, test_support::TestHub};

const RULES: &str = r#"
version = 2
[sites]
"shop.example" = { access = "allow" }
"news.example" = { access = "read-only" }
"bank.example" = { access = "deny" }
"dev.example" = { access = "allow", unattended = true, reveal_secrets = true }
"#;

fn url(host: &str) -> Url {
    format!("https://{host}/").parse().unwrap()
}

fn code(result: Result<()>) -> Option<ErrorCode> {
    result.err().map(|failure| failure.code())
}

#[tokio::test]
async fn a_site_is_readable_only_if_a_rule_or_a_session_grant_says_so() {
    let hub = TestHub::new(RULES);
    let (agent, other) = (hub.agent("agent"), hub.agent("other"));
    let gate = hub.gate(&agent);
    assert_eq!(code(gate.check(&url("news.example"))), None);
    assert_eq!(code(gate.check(&url("bank.example"))), Some(ErrorCode::Denied));
    assert_eq!(code(gate.check(&url("new.example"))), Some(ErrorCode::NeedsPermission));
    assert_eq!(code(gate.check(&"chrome://settings".parse().unwrap())), Some(ErrorCode::RestrictedPage));

    for host in ["new.example", "bank.example"] {
        hub.state.grants.grant_site("agent", host.parse::<Host>().unwrap().site_to_grant());
    }
    assert!(gate.permits(&url("new.example")));
    assert!(!gate.permits(&url("bank.example")), "a rule outranks a session grant");
    assert!(!hub.gate(&other).permits(&url("new.example")));
}

#[tokio::test]
async fn a_call_that_acts_cannot_send_input_to_a_read_only_frame() {
    let hub = TestHub::new(RULES);
    let gate = hub.gate(&hub.agent("agent"));
    assert_eq!(code(gate.check_input(&url("news.example"))), None, "scrolling needs only the right to read");
    gate.require_grant("https://shop.example/", Effect::Acts).await.unwrap();
    assert_eq!(code(gate.check_input(&url("shop.example"))), None);
    assert_eq!(code(gate.check_input(&url("news.example"))), Some(ErrorCode::Denied));
}

#[tokio::test]
async fn an_invalid_config_denies_every_site() {
    let hub = TestHub::new(&format!("{RULES}oops"));
    let gate = hub.gate(&hub.agent("agent"));
    assert!(!gate.permits(&url("shop.example")) && !gate.may_list("https://shop.example/"));
    assert!(gate.denies("https://shop.example/"));
}

#[tokio::test]
async fn a_websocket_falls_under_the_rule_for_its_host() {
    let hub = TestHub::new(RULES);
    let gate = hub.gate(&hub.agent("agent"));
    assert!(gate.denies("wss://bank.example/feed") && !gate.denies("wss://shop.example/feed"));
}

#[tokio::test]
async fn a_caller_that_proves_no_secret_lists_only_its_own_granted_sites_and_cannot_answer_for_the_person() {
    let hub = TestHub::new(RULES);
    let local = hub.gate(&hub.agent("local"));
    assert!(local.may_list("https://new.example/") && !local.may_list("https://bank.example/"));

    let elicitor = Elicitor { mode: ElicitationMode::DuringCall, ask: Arc::new(drop) };
    let outsider = SiteGate::new(&hub.state, &hub.agent_at("center", Door::McpCenter), Some(elicitor));
    assert!(!outsider.may_list("https://new.example/") && !outsider.may_list("https://shop.example/"));
    assert!(outsider.elicitor.is_none());
}

#[tokio::test]
async fn meeting_an_ungranted_site_midway_leaves_a_request_that_the_person_can_grant() {
    let hub = TestHub::new(RULES);
    let (questions, asked) = std::sync::mpsc::channel();
    let ask = Arc::new(move |question| questions.send(question).unwrap());
    let gate =
        SiteGate::new(&hub.state, &hub.agent("agent"), Some(Elicitor { mode: ElicitationMode::DuringCall, ask }));
    gate.request_missing_site(gate.check(&url("new.example")).unwrap_err());
    let decision = Decision { question: asked.try_recv().unwrap().id, choice: Choice::Session };
    hub.state.requests.decide(decision, tabwright_state::DecisionSource::Extension).unwrap();
    assert!(gate.permits(&url("new.example")));
}

#[tokio::test]
async fn a_costly_dialog_or_script_needs_confirmation_unless_the_site_is_unattended() {
    let hub = TestHub::new(RULES);
    let gate = hub.gate(&hub.agent("agent"));
    let costly = "Delete your account forever?";
    assert!(!gate.may_auto_accept(&url("shop.example"), costly));
    assert!(gate.may_auto_accept(&url("shop.example"), "Save your changes?"));
    assert!(gate.may_auto_accept(&url("dev.example"), costly));

    assert!(confirmations::script_may_press(&gate, &url("shop.example"), "button.click()"));
    assert!(!confirmations::script_may_press(&gate, &url("shop.example"), "document.title"));
    assert_eq!(confirmations::for_script(&gate, &["Save".into()]), None);
    let confirmation = confirmations::for_script(&gate, &["Save".into(), "Pay now".into()]).unwrap();
    assert_eq!(confirmation.action, r#"run a script that could press "Pay now""#);
}
