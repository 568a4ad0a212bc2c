//! Calls from other extensions, which the hub answers.

use serde::Serialize;
use ts_rs::TS;

use super::Extension;
use crate::calls::calls;

calls!(ExternalCalls for Extension {
    AnswerExternal => (),
});

/// Answers the `ExternalRequest` with that ticket.
#[derive(Debug, Serialize, TS)]
pub struct AnswerExternal {
    pub ticket: u64,
    /// The JSON-RPC response as text, or `None` if the request was a notification.
    pub response: Option<String>,
}
