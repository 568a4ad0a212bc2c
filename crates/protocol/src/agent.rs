//! The messages between an agent's process and the hub.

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
    /// The tools for reading and driving a page.
    Core,
    #[default]
    All,
}

/// As an agent's `profile`, this means the one that `tabwright browser` opens, whatever that is named.
pub const SEPARATE_PROFILE: &str = "tabwright browser";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentIdentity {
    /// Stays the same when the agent reconnects, so that it gets its tabs back.
    pub id: String,
    /// The name that the person sees.
    pub name: String,
    pub tools: ToolSet,
    /// The only browser profile that the agent may use.
    pub profile: Option<String>,
    #[serde(default)]
    pub grants: CommandLineGrants,
    /// The hub sets this. It is not serialized, so an agent cannot claim another door.
    #[serde(skip)]
    pub door: Door,
}

/// The sites that `--allow` names. They count only for an agent that is confined to the separate profile.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandLineGrants {
    pub sites: Vec<String>,
    pub unattended: bool,
}

/// How an agent reaches the hub. MCP Center and other extensions do not authenticate with a secret, so each has
/// site rules of its own.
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

/// A finished reply. Its secrets are masked, its page text is marked as untrusted, and it fits the size limit.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub text: String,
    pub images: Vec<Image>,
    pub error: Option<ErrorCode>,
    /// Whether the call may have had an effect, in which case repeating it is not safe. This is for programs that
    /// cannot interpret the text.
    pub acted: bool,
    /// The id of the job that continues the call, if the call has not finished.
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

/// The first message after the handshake from a client in the agent role.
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
    /// Stops the hub.
    Stop,
}

/// When an agent leaves the hub.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentLifetime {
    WhileConnected,
    /// For callers that open a new connection for each call. The agent stays until it has been idle for a long time.
    BetweenCalls,
}

impl AgentLifetime {
    /// The lifetime for a caller that connects for each call, once it has called `tool`. Calling `done` lets it leave.
    pub fn after(tool: &str) -> Self {
        if tool == "done" { Self::WhileConnected } else { Self::BetweenCalls }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JoinResult {
    Joined,
    /// The hub is an older version than the agent and is shutting down. The agent should start a new hub.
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
