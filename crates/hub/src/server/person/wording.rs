//! Describes audit log entries for the side panel, in words that need no knowledge of the tools.

use tabwright_policy::Host;
use tabwright_protocol::{
    ErrorCode,
    extension::person::{Step, StepState},
};
use tabwright_store::AuditEntry;
use tabwright_tools::REGISTRY;
use url::Url;

pub(super) fn running_step(entry: &AuditEntry) -> Step {
    Step { state: StepState::Running, outcome: "Running", ..step(entry) }
}

pub(super) fn step(entry: &AuditEntry) -> Step {
    let (at, site) = (entry.at.as_millisecond(), site_of(entry));
    if is_decision(entry) {
        let who = if entry.agent == "person" { "You" } else { &entry.agent };
        return Step { at, what: format!("{who}: {}", entry.detail), site, state: StepState::Decision, outcome: "" };
    }
    let (state, outcome) =
        entry.failure.as_ref().map_or((StepState::Done, "Done"), |code| outcome_of(code.parse().ok()));
    Step { at, what: attempt(entry), site, state, outcome }
}

/// An agent could fake a decision by calling a tool named `decision`, but such a call is logged as failed.
fn is_decision(entry: &AuditEntry) -> bool {
    entry.tool == "decision" && entry.failure.is_none()
}

/// A call's entry holds a URL. A decision's entry may hold a list of sites instead.
fn site_of(entry: &AuditEntry) -> String {
    match Host::of_url(&entry.url) {
        Some(host) => host.to_string(),
        None if is_decision(entry) => entry.url.clone(),
        None => String::new(),
    }
}

fn attempt(AuditEntry { tool, detail, url, .. }: &AuditEntry) -> String {
    let (first_word, rest) = detail.split_once(' ').unwrap_or((detail, ""));
    let wordings = REGISTRY.get(tool).map_or(&[][..], |tool| tool.panel_wording);
    let fitting = wordings.iter().find(|(word, _)| word.is_empty() || *word == first_word);
    let Some((word, wording)) = fitting else {
        return format!("Use the tool “{tool}” {detail}").trim_end().into();
    };
    let worded = if wording.contains("{path}") {
        wording.replace("{path}", &page_name(url))
    } else {
        wording.replace("{}", if word.is_empty() { detail } else { rest })
    };
    worded.trim_end_matches([' ', ':']).into()
}

fn page_name(url: &str) -> String {
    match Url::parse(url).ok().filter(Url::has_host).as_ref().map(Url::path) {
        None => "a page".into(),
        Some("/") => "the home page".into(),
        Some(path) => tabwright_browser::text::shortened(path, 100),
    }
}

fn outcome_of(code: Option<ErrorCode>) -> (StepState, &'static str) {
    use ErrorCode::*;
    use StepState::{Failed, Refused};
    match code {
        Some(Denied | RestrictedPage) => (Refused, "Not allowed"),
        Some(NeedsPermission) => (Refused, "Needed your answer"),
        Some(NeedsUser) => (Refused, "Left to you"),
        Some(Paused) => (Refused, "Stopped by you"),
        Some(Cancelled) => (Failed, "Cancelled"),
        Some(OutcomeUnknown) => (Failed, "Unknown: it may have happened"),
        Some(Incomplete) => (Failed, "Only partly done"),
        Some(Timeout) => (Failed, "Timed out"),
        Some(BadArguments | TooLarge) => (Failed, "Failed: the agent asked wrongly"),
        Some(NotFound | StaleRef) => (Failed, "Failed: not found"),
        Some(Ambiguous) => (Failed, "Failed: more than one match"),
        Some(Covered | NotVisible | Disabled) => (Failed, "Failed: covered, hidden or disabled"),
        Some(ValueRejected) => (Failed, "Failed: the page rejected the value"),
        Some(DialogOpen) => (Failed, "Failed: a dialog is open"),
        Some(UnsavedChanges) => (Failed, "Failed: the page has unsaved work"),
        Some(NavigationFailed) => (Failed, "Failed: the page did not load"),
        Some(NoTab | TabNotFound | TabClosed) => (Failed, "Failed: no such tab"),
        Some(TabBusy) => (Failed, "Failed: another agent has the tab"),
        Some(TabCrashed | PageUnresponsive) => (Failed, "Failed: the page did not respond"),
        Some(ScriptError) => (Failed, "Failed: the script had an error"),
        _ => (Failed, "Failed"),
    }
}
