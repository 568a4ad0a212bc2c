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
    /// JSON-RPC as text. A notification gets none.
    pub response: Option<String>,
}
