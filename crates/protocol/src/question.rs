//! Questions for the person that are asked through an MCP client (elicitation), and the person's decisions, which come
//! from that client or from the popup.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How an agent's client can ask the person a question.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ElicitationMode {
    /// The client asks while the call is waiting.
    #[serde(rename = "meanwhile")]
    DuringCall,
    /// The call ends, and the client repeats it with the answer. That is safe only if the call has had no effect yet.
    ByRepeating,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// Whoever knows this id can answer the question, so it is unguessable and never appears in a tool's reply.
    pub id: String,
    pub message: String,
    pub choices: Vec<Choice>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Decision {
    pub question: String,
    pub choice: Choice,
}

/// What an MCP client did with the form for a question.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FormEvent {
    Shown {
        question: String,
    },
    Answered(Decision),
    /// The form was closed without an answer.
    Closed {
        question: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[ts(rename = "PersonChoice")]
pub enum Choice {
    Session,
    Always,
    ReadOnly,
    Never,
    Once,
    HandBack,
    Record,
    /// Refuses this one request. No rule is saved.
    Decline,
}

impl Choice {
    pub fn label(self) -> &'static str {
        match self {
            Self::Session => "Allow this session",
            Self::Always => "Always allow",
            Self::ReadOnly => "Read only",
            Self::Never => "Never",
            Self::Once => "Allow once",
            Self::HandBack => "Hand back",
            Self::Record => "Record",
            Self::Decline => "Decline",
        }
    }
}
