use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Condition, NETWORK_IDLE, Presence, Result, Target};
use tabwright_protocol::agent::ToolSet;
use tabwright_state::Effect;

use crate::{
    arguments::{Shared, milliseconds, mismatched},
    dispatch::{
        context::Call,
        jobs::ANSWER_WITHIN,
        tool::{Scope, Tool},
    },
    response::reply::Reply,
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WaitFor {
    /// `visible` by default. `hidden` also holds for what is absent. `stable` holds once the page has stopped
    /// changing, clocks aside, and shows no spinner. `popup` is a tab opened since the last action.
    state: Option<State>,
    /// A ref or selector. Any one match is enough to be visible or present.
    r#ref: Option<String>,
    /// Words anywhere in the visible text, in any letter case.
    text: Option<String>,
    /// Part of the tab's URL.
    url: Option<String>,
    /// A call that is still running, such as `job_3`. The reply is that call's own.
    job: Option<String>,
    /// 10,000 by default.
    timeout_ms: Option<u64>,
    /// How long the page or the network must be quiet; 500 by default. Sockets, streams and pollers do not count.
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
    /// All of them must hold.
    pub fn conditions(&self) -> Result<Vec<Condition>> {
        let (presence, of_tab) = match self.state.unwrap_or(State::Visible) {
            State::Visible => (Presence::Visible, None),
            State::Hidden => (Presence::Hidden, None),
            State::Present => (Presence::Present, None),
            State::Absent => (Presence::Absent, None),
            State::Popup => (Presence::Visible, Some(Condition::Popup)),
            State::Stable => {
                (Presence::Visible, Some(Condition::Stable(milliseconds("idleMs", self.idle_ms, NETWORK_IDLE)?)))
            }
            State::NetworkIdle => {
                (Presence::Visible, Some(Condition::NetworkIdle(milliseconds("idleMs", self.idle_ms, NETWORK_IDLE)?)))
            }
        };
        let shown = matches!(presence, Presence::Visible | Presence::Present);
        if self.url.is_some() && !shown && self.r#ref.is_none() && self.text.is_none() {
            return Err(mismatched(
                "`url` waits for a URL to be reached. `hidden` and `absent` need a `ref` or `text`.",
            ));
        }
        let conditions = [
            self.url.clone().map(Condition::Url),
            of_tab,
            self.r#ref.as_ref().map(|selector| Condition::Element(Target::new(selector), presence)),
            self.text.clone().map(|words| Condition::Text { words, shown }),
        ];
        match conditions.into_iter().flatten().collect::<Vec<_>>() {
            none if none.is_empty() => Err(mismatched(
                "Say what to wait for: `ref`, `text`, `url`, `job`, or the state `stable`, `network_idle` or `popup`.",
            )),
            conditions => Ok(conditions),
        }
    }
}

impl Tool for WaitFor {
    const NAME: &str = "wait_for";
    const DESCRIPTION: &str = "Wait until ref or text is in a state (default visible), the URL contains url, or a job ends. \
        Actions already wait for what they cause.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const READ_ONLY: bool = true;
    const SHARED: &[Shared] = &[Shared::TabId];

    fn scope(&self) -> Result<Scope> {
        milliseconds("timeoutMs", self.timeout_ms, DEFAULT_TIMEOUT)?;
        match (&self.job, self.conditions()) {
            (Some(_), Ok(_)) => {
                Err(mismatched("`job` cannot be combined with a condition on the page. Wait for one at a time."))
            }
            (Some(_), Err(_)) => Ok(Scope::Hub),
            (None, conditions) => conditions.map(|_| Scope::Tab(Effect::Reads)),
        }
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        if let Some(job) = &self.job {
            // Short of the limit, or this call would become a job in its turn.
            let longest = ANSWER_WITHIN - Duration::from_secs(1);
            let patience = self.timeout_ms.map_or(longest, Duration::from_millis).min(longest);
            return call.dispatcher.jobs.rejoin(&call.agent, job, &call.caller, patience).await;
        }
        let (page, conditions) = (call.page()?, self.conditions()?);
        call.step_aside();
        let met = page.wait_for(&conditions, milliseconds("timeoutMs", self.timeout_ms, DEFAULT_TIMEOUT)?).await?;

        let mut headline = conditions.iter().map(Condition::to_string).collect::<Vec<_>>().join(" and ");
        if let Some(element) = met.element {
            headline += &format!(": {element}");
        }
        if let Some(popup) = met.popup {
            headline += &format!(": tab {}", call.state().adopt_tab(&call.agent, call.tab()?, popup));
        }
        let reply = Reply::saying(headline);
        let receipt = call.receipt_of_wait(reply.chars()).await;
        Ok(reply.then(receipt))
    }
}
