//! Runs a task by calling its tool in the hub.

use std::sync::Arc;

use indicatif::ProgressBar;
use serde_json::json;
use tabwright_protocol::agent::{Progress, ToolResult};
use tabwright_tools::Caller;

use super::{rows::Values, task::Task};
use crate::hub::Agent;

pub struct Runner {
    pub task: Task,
    pub agent: Agent,
}

impl Runner {
    /// Shows each step in `spinner`, and saves the run as `file` if there is one.
    pub async fn run(&self, inputs: &Values, file: Option<&str>, spinner: ProgressBar) -> ToolResult {
        let bar = spinner.clone();
        let progress = Arc::new(move |step: Progress| bar.set_message(step.message));
        let caller = Caller { progress, ..Caller::default() };
        let arguments = self.task.arguments_for(inputs, file);
        let result = self.agent.call_to_completion(self.task.tool, arguments, caller).await;
        spinner.finish_and_clear();
        result
    }

    pub async fn save_last_run(&self, file: &str) -> ToolResult {
        let arguments = json!({"action": "export", "runId": "last", "output_file": file});
        self.agent.call_to_completion("workflow", arguments, Caller::default()).await
    }

    /// Closes the run's tabs even if they have unsaved changes, since those came from the macro and not from a person.
    pub async fn close_tabs(&self) {
        self.agent.call_to_completion("tabs_close", json!({"force": true}), Caller::default()).await;
        self.agent.call_to_completion("done", json!({"close": true}), Caller::default()).await;
    }

    pub async fn finish(&self) {
        self.agent.call_to_completion("done", json!({}), Caller::default()).await;
    }
}
