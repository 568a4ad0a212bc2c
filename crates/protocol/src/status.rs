//! What the hub is doing, for `tabwright status` and the popup. It includes no page titles or URLs.

use std::collections::BTreeMap;

use semver::Version;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::extension::tabs::ChromeTabId;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// Whether the person has paused all agents.
    #[serde(default)]
    pub paused: bool,
    pub agents: Vec<AgentStatus>,
    pub profiles: Vec<ProfileStatus>,
    pub queue: QueueStatus,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, strum::Display, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Activity {
    /// The agent has a call running, or had one recently.
    Active,
    #[default]
    Idle,
    /// The agent has called `done` or has left.
    Done,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentStatus {
    /// Identifies the agent for as long as this hub runs.
    pub number: u64,
    /// Unique among the hub's current agents.
    pub name: String,
    pub activity: Activity,
    /// Whether the person has stopped this particular agent.
    #[serde(default)]
    pub stopped: bool,
    /// The profile that the agent is pinned to.
    pub profile: Option<String>,
    pub last_tool: Option<String>,
    pub calls: u64,
    pub running: usize,
    pub queued: usize,
    pub tabs: Vec<AgentTabStatus>,
}

/// A tab that an agent opened, uses or has as its current one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentTabStatus {
    pub id: i64,
    pub profile: String,
    pub chrome_id: ChromeTabId,
    pub name: Option<String>,
    pub current: bool,
    pub opened: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ProfileStatus {
    pub name: String,
    /// The browser's brand and version.
    pub browser: String,
    /// False if the profile disconnected a moment ago and may still reconnect.
    pub connected: bool,
    /// It is the profile that `tabwright browser` opens.
    #[serde(default)]
    pub is_separate: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QueueStatus {
    pub running: usize,
    pub concurrency_limit: usize,
    pub queued: usize,
    pub queue_limit: usize,
    /// How many calls were refused with `queue_full`.
    pub refused: u64,
    pub wait_ms: WaitPercentiles,
}

/// How long the most recent calls waited in the queue.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct WaitPercentiles {
    pub samples: usize,
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
}

/// The output of `tabwright status --json` and `GET /status`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HubStatus {
    pub pid: u32,
    pub port: u16,
    pub version: Version,
    /// The extension's version in each connected profile, by the profile's name.
    pub extension_versions: BTreeMap<String, Version>,
    #[serde(flatten)]
    pub work: Status,
}
