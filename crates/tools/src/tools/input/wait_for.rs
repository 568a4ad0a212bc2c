use std::time::Duration;

use tabwright_browser::{
    Result,
    wait::{self, Condition},
};
use tabwright_protocol::agent::ToolSet;
use tabwright_state::Effect;

pub use crate::arguments::WaitFor;
use crate::{
    arguments::{Shared, bad_combination, milliseconds},
    dispatch::{ArgumentRole, Arguments, MAX_CALL_TIME, PanelWording, RecordAs, Scope, Tool, ToolContext},
    response::Reply,
};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

impl Tool for WaitFor {
    const NAME: &str = "wait_for";
    const DESCRIPTION: &str = "Wait until ref or text is in a state (default visible), the URL contains url, or a job ends. \
        Actions already wait for what they cause.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const READ_ONLY: bool = true;
    const SHARED: &[Shared] = &[Shared::TabId];
    const SCRIPT_RESULT: Option<&str> = Some("Receipt");
    const PANEL_WORDING: PanelWording = &[("", "Wait")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        milliseconds("timeoutMs", self.timeout_ms, DEFAULT_TIMEOUT)?;
        match (&self.job, self.conditions()) {
            (Some(_), Ok(_)) => {
                Err(bad_combination("`job` cannot be combined with a condition on the page. Wait for one at a time."))
            }
            (Some(_), Err(_)) => Ok(Scope::Hub),
            (None, conditions) => conditions.map(|_| Scope::Tab(Effect::Reads)),
        }
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        if let Some(job) = &self.job {
            // Return before the call's own time limit. Otherwise this call would itself become a job.
            let max_timeout = MAX_CALL_TIME - Duration::from_secs(1);
            let timeout = self.timeout_ms.map_or(max_timeout, Duration::from_millis).min(max_timeout);
            return context.join_job(job, timeout).await;
        }
        let (page, conditions) = (context.page()?, self.conditions()?);
        context.gate.release_slot();
        let met = wait::until(page, &conditions, milliseconds("timeoutMs", self.timeout_ms, DEFAULT_TIMEOUT)?).await?;

        let mut headline = conditions.iter().map(Condition::to_string).collect::<Vec<_>>().join(" and ");
        if let Some(element) = met.element {
            headline += &format!(": {element}");
        }
        if let Some(popup) = met.popup {
            headline += &format!(": tab {}", context.tabs().adopt(popup)?);
        }
        Ok(context.actions()?.with_changes(Reply::saying(headline)).await)
    }

    fn record_as(&self) -> RecordAs {
        if self.job.is_some() { RecordAs::Nothing } else { RecordAs::Step }
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        match path {
            ["ref"] => Some(ArgumentRole::Selector),
            ["text"] => Some(ArgumentRole::ExpectedText),
            ["url"] => Some(ArgumentRole::UrlPart),
            _ => None,
        }
    }
}
