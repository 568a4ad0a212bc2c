//! A question for the person, as it is put through an MCP client, and their decision from there or from the popup.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// How an agent's client can put a question to the person.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ElicitationMode {
    /// While the call waits.
    #[serde(rename = "meanwhile")]
    DuringCall,
    /// By ending the call, and repeating it with the answer. That is safe only before the call has had any effect.
    ByRepeating,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Question {
    /// Unguessable, and never part of a reply: knowing it is the right to answer.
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
    /// It went with no answer.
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
    /// No for now. Nothing is remembered.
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
            Self::Decline => "Decline",
        }
    }
}
