//! What passes between an agent's process and the hub.

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::{
    ErrorCode,
    question::{ElicitationMode, FormEvent, Question},
};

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
    /// Set by the hub, never by the agent.
    #[serde(skip)]
    pub door: Door,
}

/// How an agent reaches the hub. The last two prove no secret, so each has site rules of its own.
#[derive(Debug, Clone, Default, PartialEq, Eq, strum::Display)]
pub enum Door {
    #[default]
    #[strum(to_string = "local")]
    Local,
    #[strum(to_string = "HTTP")]
    Http,
    #[strum(to_string = "MCP Center")]
    McpCenter,
    /// Another browser extension, by id.
    #[strum(to_string = "extension {0}")]
    Extension(String),
}

/// A rendered reply: masked, fenced and within its budget.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub text: String,
    pub images: Vec<Image>,
    pub error: Option<ErrorCode>,
    /// For programs: the call may have done something that repeating it would do again.
    pub acted: bool,
    /// For programs: the call goes on as this job.
    pub job: Option<String>,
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

/// The first message of a client that holds the agents' secret.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentHello {
    Join {
        version: Version,
        identity: AgentIdentity,
        stay: AgentLifetime,
    },
    /// Asks for a `HubStatus`.
    Status,
    /// Ends the hub.
    Stop,
}

/// When an agent leaves the hub.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentLifetime {
    WhileConnected,
    /// For callers that connect anew for each call: the agent leaves after a long pause.
    BetweenCalls,
}

impl AgentLifetime {
    /// For such a caller, once it has called `tool`.
    pub fn after(tool: &str) -> Self {
        if tool == "done" { Self::WhileConnected } else { Self::BetweenCalls }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JoinResult {
    Joined,
    /// The hub is older than the agent and is making way. The agent should start its own.
    Retiring,
    /// The agent may not join, and this is the reply to its call.
    Refused(ToolResult),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub tool: String,
    pub arguments: serde_json::Map<String, serde_json::Value>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToHub {
    Call { id: u64, call: ToolCall, asking: Option<ElicitationMode> },
    Cancel { id: u64 },
    Form(FormEvent),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromHub {
    Progress { id: u64, progress: Progress },
    Question { id: u64, question: Question },
    Result { id: u64, result: ToolResult },
}
