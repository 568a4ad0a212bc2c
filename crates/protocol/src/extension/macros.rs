//! What the popup and the side panel show of recordings, saved macros and their runs.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::tabs::ChromeTabId;

/// Marks the tab that is being recorded, and the toolbar icon. Sent again for each new page in the tab.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ShowRecording {
    /// `None` once the recording has ended.
    pub tab: Option<ChromeTabId>,
    /// False while the tab shows a site that is not granted.
    pub is_recorded: bool,
}

/// A recording that is running, or that has ended and is neither saved nor discarded yet.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecordingOverview {
    /// Tells one recording from the next.
    pub began: i64,
    pub tab: ChromeTabId,
    pub is_live: bool,
    /// Why it ended, if the person did not stop it.
    pub interruption: Option<&'static str>,
    /// The agent that is waiting for the macro, and the name that it asked for.
    pub asked: Option<(String, String)>,
    /// The site that the macro will be saved for.
    pub site: String,
    /// The site that the tab shows, if it is not being recorded and the person could allow that.
    pub ungranted_site: Option<String>,
    pub steps: Vec<MacroStep>,
    pub inputs: Vec<OfferedInput>,
    /// What a run will check at its end.
    pub checks: Vec<String>,
    /// Signs that the task failed as it was recorded.
    pub warnings: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MacroStep {
    pub id: usize,
    pub what: String,
    /// The step could not be recorded, so a run asks the person to do it.
    pub is_gap: bool,
    /// `None` if the step cannot be optional.
    pub is_optional: Option<bool>,
}

/// A value that the person typed or chose, which a run could take another value for.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OfferedInput {
    pub key: String,
    /// The suggested name.
    pub name: String,
    pub value: String,
    /// It was not typed, but is a part of the URL at which the recording began.
    pub is_in_address: bool,
}

/// The person's answer to the offer to grant a site.
#[derive(Debug, Clone, Deserialize, TS)]
pub struct RecordingGrant {
    pub site: String,
    /// Saves a rule. Otherwise the grant ends with the recording.
    pub always: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum StepEdit {
    Drop,
    MakeOptional,
    MakeRequired,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct MacroName {
    pub site: String,
    pub name: String,
}

#[derive(Debug, Serialize, TS)]
pub struct MacroOverview {
    pub saved: MacroName,
    pub steps: Vec<MacroStep>,
    pub inputs: Vec<MacroInput>,
    pub checks: Vec<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MacroInput {
    pub name: String,
    pub default: Option<String>,
    pub is_secret: bool,
}

/// The latest run that the person started in the side panel.
#[derive(Debug, Clone, Serialize, TS)]
pub struct RunOverview {
    pub saved: MacroName,
    pub state: RunState,
    /// The step that is running, or why the run failed.
    pub summary: String,
    /// The rest of the run's reply, with a line for each step.
    pub lines: Vec<String>,
    pub tab: Option<ChromeTabId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RunState {
    Running,
    Done,
    /// It failed before it had changed anything.
    Failed,
    /// It failed, but its earlier steps may have had an effect.
    FailedMidway,
}
