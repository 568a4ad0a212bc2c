//! What a step must lead to for it to count as having worked.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What showed that the step worked when it was recorded. A replay fails unless it sees the same.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Expect {
    /// The step must send at least one of these, and each that it sends must be answered in the same way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<ExpectedRequest>,
    /// Where the tab must go, from the path on. `*` is any one segment or value, and `**` is several segments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// Words that a message, or text that the step made appear, must contain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// What does not fail the step: failed requests, as `METHOD PATH`, and words of errors and error messages.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignore: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExpectedRequest {
    pub method: String,
    /// The path, written as for `url`.
    pub path: String,
    /// The status before any redirect. Only its first digit must match. Without it, any status below 400 will do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
}

impl Expect {
    /// Whether it names a sign of success, and not only what to ignore.
    pub fn has_outcome(&self) -> bool {
        !self.requests.is_empty() || self.url.is_some() || self.message.is_some()
    }

    /// The signs of success, for a reply.
    pub fn describe(&self) -> String {
        let requests = self.requests.iter().map(|ExpectedRequest { method, path, status }| match status {
            Some(status) => format!("{method} {path} {status}"),
            None => format!("{method} {path}"),
        });
        let url = self.url.iter().map(|url| format!("at {url}"));
        let message = self.message.iter().map(|words| tabwright_browser::text::quoted(words, 100));
        requests.chain(url).chain(message).collect::<Vec<_>>().join(", ")
    }
}
