//! Writes every call to the audit log, however it ends.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::Value;
use tabwright_browser::{Failure, Result, text::shortened};
use tabwright_protocol::ErrorCode;
use tabwright_state::{RunningCall, TabId};
use tabwright_store::AuditEntry;

use super::{Arguments, ParsedCall, ToolContext};
use crate::response::Reply;

/// The values of the named arguments, shortened and joined by spaces, for `Tool::audit_detail`.
pub fn argument_words(arguments: &Arguments, names: &[&str]) -> String {
    let word =
        |value: &Value| value.as_str().map_or_else(|| shortened(&value.to_string(), 300), |it| shortened(it, 80));
    names.iter().filter_map(|name| arguments.get(*name)).map(word).collect::<Vec<_>>().join(" ")
}

pub(super) fn detail(ParsedCall { declaration, arguments, .. }: &ParsedCall) -> String {
    let detail = format!("{} {}", (declaration.audit_detail)(arguments), argument_words(arguments, &["output_file"]));
    detail.trim().to_owned()
}

/// The entry is written on drop, so that a call is logged even if it is abandoned or panics.
pub(super) struct AuditRecord {
    call: Arc<AuditedCall>,
    failure: Option<ErrorCode>,
}

/// The side panel reads this while the call runs.
struct AuditedCall {
    /// Cloned before the call enters a tab, so that it does not keep the tab awake.
    context: ToolContext,
    tool: &'static str,
    detail: String,
    began: Timestamp,
}

impl AuditRecord {
    pub fn begin(context: &ToolContext, tool: &'static str, detail: String) -> Self {
        let call = Arc::new(AuditedCall { context: context.clone(), tool, detail, began: Timestamp::now() });
        context.dispatcher.state.audit.track_call(&context.agent, Arc::<AuditedCall>::downgrade(&call));
        Self { call, failure: Some(ErrorCode::Cancelled) }
    }

    pub fn end(&mut self, outcome: &Result<Reply>) {
        self.failure = outcome.as_ref().err().map(Failure::code);
    }
}

impl Drop for AuditRecord {
    fn drop(&mut self) {
        let (AuditedCall { context, tool, .. }, entry) = (&*self.call, self.call.entry());
        context.dispatcher.state.audit.record_call(&context.agent, tool, entry.url, entry.detail, self.failure);
    }
}

impl RunningCall for AuditedCall {
    fn entry(&self) -> AuditEntry {
        let (touched, masker) = (self.context.gate.audit_info(), self.context.secrets.audit_masker());
        let detail = format!("{} {}", self.detail, touched.controls.join(", "));
        let [url, detail] = [&touched.url, detail.trim()].map(|text| masker.mask(text).text.into_owned());
        AuditEntry { at: self.began, ..self.context.agent.audit_entry(self.tool, url, detail) }
    }

    fn tab(&self) -> Option<TabId> {
        self.context.gate.audit_info().tab
    }

    fn cancel(&self) {
        self.context.caller.cancel.cancel();
    }
}
