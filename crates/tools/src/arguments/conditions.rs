//! The arguments of `wait_for`, which a workflow's `waitFor`, `if` and `while` take too.

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Result, Target,
    navigation::NETWORK_IDLE,
    wait::{Condition, ElementState},
};

use super::{bad_combination, milliseconds};

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WaitFor {
    /// `visible` by default. `hidden` also matches an element that is absent. `stable` means that the page has stopped
    /// changing, apart from clocks, and shows no spinner. `popup` waits for a tab opened since the last action.
    state: Option<State>,
    /// A ref or selector. For `visible` and `present`, one matching element is enough.
    r#ref: Option<String>,
    /// Words anywhere in the visible text, ignoring case.
    text: Option<String>,
    /// Part of the tab's URL.
    url: Option<String>,
    /// A call that is still running, such as `job_3`. That call's reply is returned.
    pub job: Option<String>,
    /// How many milliseconds to wait, 10,000 by default.
    pub timeout_ms: Option<u64>,
    /// How many milliseconds the page or the network must be idle, 500 by default. WebSockets, streams and polling
    /// requests are ignored.
    idle_ms: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum State {
    Visible,
    Hidden,
    Present,
    Absent,
    NetworkIdle,
    Stable,
    Popup,
}

impl WaitFor {
    /// The wait ends when all of these hold.
    pub fn conditions(&self) -> Result<Vec<Condition>> {
        let idle_time = || milliseconds("idleMs", self.idle_ms, NETWORK_IDLE);
        let (presence, tab_condition) = match self.state.unwrap_or(State::Visible) {
            State::Visible => (ElementState::Visible, None),
            State::Hidden => (ElementState::Hidden, None),
            State::Present => (ElementState::Present, None),
            State::Absent => (ElementState::Absent, None),
            State::Popup => (ElementState::Visible, Some(Condition::Popup)),
            State::Stable => (ElementState::Visible, Some(Condition::Stable(idle_time()?))),
            State::NetworkIdle => (ElementState::Visible, Some(Condition::NetworkIdle(idle_time()?))),
        };
        let shown = matches!(presence, ElementState::Visible | ElementState::Present);
        if self.url.is_some() && !shown && self.r#ref.is_none() && self.text.is_none() {
            return Err(bad_combination(
                "`url` waits for a URL to be reached. `hidden` and `absent` need a `ref` or `text`.",
            ));
        }
        let conditions = [
            self.url.clone().map(Condition::Url),
            tab_condition,
            self.r#ref.as_ref().map(|selector| Condition::Element(Target::new(selector), presence)),
            self.text.clone().map(|words| Condition::Text { words, shown }),
        ];
        match conditions.into_iter().flatten().collect::<Vec<_>>() {
            none if none.is_empty() => Err(bad_combination(
                "Say what to wait for: `ref`, `text`, `url`, `job`, or the state `stable`, `network_idle` or `popup`.",
            )),
            conditions => Ok(conditions),
        }
    }
}
