//! What the hub is doing, for `tabwright status` and the popup. It holds no page's title or URL.

use std::collections::BTreeMap;

use semver::Version;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::extension::tabs::ChromeTabId;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    /// The person has paused every agent.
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
    /// A call is running, or has lately.
    Active,
    #[default]
    Idle,
    /// The agent said so, or has gone.
    Done,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AgentStatus {
    /// Stands for the agent while this hub runs.
    pub number: u64,
    /// Unique among the agents present.
    pub name: String,
    pub activity: Activity,
    /// The person has stopped this agent alone.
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
    /// Its brand and version.
    pub browser: String,
    /// False for one that was lost a moment ago, and may come back.
    pub connected: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct QueueStatus {
    pub running: usize,
    pub concurrency_limit: usize,
    pub queued: usize,
    pub queue_limit: usize,
    /// Calls refused with `queue_full`.
    pub refused: u64,
    pub wait_ms: WaitPercentiles,
}

/// How long the latest calls waited for their turn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct WaitPercentiles {
    pub samples: usize,
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
}

/// What `tabwright status --json` and `GET /status` give.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct HubStatus {
    pub pid: u32,
    pub port: u16,
    pub version: Version,
    /// By the name of each connected profile.
    pub extension_versions: BTreeMap<String, Version>,
    #[serde(flatten)]
    pub work: Status,
}
