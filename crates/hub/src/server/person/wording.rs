//! Rows of the record, in words for someone who knows no tool's name.

use tabwright_policy::Host;
use tabwright_protocol::{
    ErrorCode,
    extension::person::{Step, StepState},
};
use tabwright_store::AuditEntry;
use url::Url;

/// By tool, and the first word of the row's detail; an empty word fits any. `{}` stands for the rest of the detail.
/// Each says what was tried, and leaves it to the outcome to say whether that happened.
const WORDINGS: &[(&str, &str, &str)] = &[
    ("computer", "left_click", "Click {}"),
    ("computer", "right_click", "Right-click {}"),
    ("computer", "middle_click", "Middle-click {}"),
    ("computer", "double_click", "Double-click {}"),
    ("computer", "triple_click", "Triple-click {}"),
    ("computer", "hover", "Point at {}"),
    ("computer", "left_click_drag", "Drag {}"),
    ("computer", "mouse_down", "Hold the mouse button {}"),
    ("computer", "mouse_up", "Release the mouse button {}"),
    ("computer", "type", "Type text {}"),
    ("computer", "key", "Press keys {}"),
    ("computer", "key_down", "Hold a key {}"),
    ("computer", "key_up", "Release a key {}"),
    ("computer", "select_text", "Select text {}"),
    ("computer", "scroll", "Scroll {}"),
    ("computer", "scroll_to", "Scroll {}"),
    ("computer", "wait", "Wait"),
    ("computer", "screenshot", "Take a screenshot {}"),
    ("computer", "zoom", "Take a screenshot {}"),
    ("computer", "", "Use the mouse or keyboard {}"),
    ("navigate", "back", "Go back"),
    ("navigate", "forward", "Go forward"),
    ("navigate", "reload", "Reload the page"),
    ("navigate", "", "Open {path}"),
    ("tabs_create", "", "Open {path} in a new tab"),
    ("tabs_context", "", "List your tabs"),
    ("tabs_select", "", "Switch to another tab"),
    ("tabs_close", "", "Close tabs"),
    ("tab_groups", "", "Arrange tab groups"),
    ("done", "", "Finish"),
    ("read_page", "", "Read the page"),
    ("get_page_text", "", "Read the page's text"),
    ("find", "", "Search the page"),
    ("form_input", "", "Fill in {}"),
    ("viewport", "", "Set the page's size or appearance"),
    ("wait_for", "", "Wait"),
    ("dialog", "accept", "Accept the page's dialog"),
    ("dialog", "dismiss", "Dismiss the page's dialog"),
    ("dialog", "", "Read the page's dialog"),
    ("ask_user", "", "Ask for your help"),
    ("workflow", "export", "Export a macro {}"),
    ("workflow", "save", "Save a macro {}"),
    ("workflow", "list", "List saved macros"),
    ("workflow", "run", "Run a series of steps {}"),
    ("workflow", "", "Run a series of steps {}"),
    ("javascript_tool", "", "Run a script in the page"),
    ("read_console_messages", "", "Read the page's console"),
    ("read_network_requests", "", "Read the page's network requests"),
    ("extract", "", "Collect records from the page {}"),
    ("upload_file", "", "Upload {}"),
    ("downloads", "cancel", "Cancel a download"),
    ("downloads", "", "Check downloads"),
    ("site_data", "set", "Change cookies or stored data: {}"),
    ("site_data", "remove", "Remove cookies or stored data: {}"),
    ("site_data", "clear", "Clear cookies or stored data: {}"),
    ("site_data", "", "Read cookies or stored data"),
    ("site_memory", "save", "Save a note on the site"),
    ("site_memory", "forget", "Forget what was saved as {}"),
    ("site_memory", "", "Read notes on the site"),
];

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

/// An agent can call a tool of this name too, but that fails.
fn is_decision(entry: &AuditEntry) -> bool {
    entry.tool == "decision" && entry.failure.is_none()
}

/// A call's row has a URL. A decision's may name its sites instead.
fn site_of(entry: &AuditEntry) -> String {
    match Host::of_url(&entry.url) {
        Some(host) => host.to_string(),
        None if is_decision(entry) => entry.url.clone(),
        None => String::new(),
    }
}

fn attempt(AuditEntry { tool, detail, url, .. }: &AuditEntry) -> String {
    let (first_word, rest) = detail.split_once(' ').unwrap_or((detail, ""));
    let fitting = WORDINGS.iter().find(|(name, word, _)| name == tool && (word.is_empty() || *word == first_word));
    let Some((_, word, wording)) = fitting else {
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
