//! What passes between an agent's process and the hub.

use serde::{Deserialize, Serialize};

use crate::ErrorCode;

/// Which tools an agent may list and call.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ToolSet {
    /// Tabs and groups, with no page content.
    Tabs,
    /// What reading and driving a page takes.
    Core,
    #[default]
    All,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentIdentity {
    /// The same across reconnections, so that the agent finds its tabs again.
    pub id: String,
    /// What the person sees.
    pub name: String,
    pub tools: ToolSet,
    /// The only browser profile that the agent may use.
    pub profile: Option<String>,
}

/// A rendered reply: masked, fenced and within its budget.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub text: String,
    pub images: Vec<Image>,
    pub error: Option<ErrorCode>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub mime_type: String,
    pub base64: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: Option<u64>,
    pub message: String,
}
