//! Every call goes on the record, however it ends.

use std::sync::Arc;

use jiff::Timestamp;
use serde_json::{Map, Value};
use tabwright_browser::{Failure, Result, text::shortened};
use tabwright_protocol::ErrorCode;
use tabwright_state::{RunningCall, TabId};
use tabwright_store::AuditEntry;

use super::context::Call;
use crate::response::reply::Reply;

/// The arguments that say what a call does. None of them is text to type or a script.
const TELLING_ARGUMENTS: [&str; 10] =
    ["action", "url", "kind", "key", "name", "id", "obstacle", "forget", "paths", "output_file"];

pub fn summary(arguments: &Map<String, Value>) -> String {
    let word = |name: &&str| match (*name, arguments.get(*name)?) {
        // Any other URL is recorded as the call's place.
        ("url", url) => url.as_str().filter(|url| ["back", "forward", "reload"].contains(url)).map(str::to_owned),
        // A note may quote a credential.
        ("obstacle", _) => Some("save a note".to_owned()),
        ("forget", Value::String(what)) => Some(format!("forget {}", shortened(what, 80))),
        (_, Value::String(word)) => Some(shortened(word, 80)),
        (_, other) => Some(shortened(&other.to_string(), 300)),
    };
    TELLING_ARGUMENTS.iter().filter_map(word).collect::<Vec<_>>().join(" ")
}

/// Written when dropped, so that a call that is abandoned or panics is recorded too.
pub struct Record {
    running: Arc<Running>,
    failure: Option<ErrorCode>,
}

struct Running {
    /// Made before the call has a tab, so it keeps none awake.
    call: Call,
    tool: &'static str,
    summary: String,
    began: Timestamp,
}

impl Record {
    pub fn begin(call: &Call, tool: &'static str, summary: String) -> Self {
        let running = Arc::new(Running { call: call.clone(), tool, summary, began: Timestamp::now() });
        call.state().note_running(&call.agent, Arc::<Running>::downgrade(&running));
        Self { running, failure: Some(ErrorCode::Cancelled) }
    }

    pub fn end(&mut self, outcome: &Result<Reply>) {
        self.failure = outcome.as_ref().err().map(Failure::code);
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        let (Running { call, tool, .. }, entry) = (&*self.running, self.running.entry());
        call.state().record_call(&call.agent, tool, entry.url, entry.detail, self.failure);
    }
}

impl RunningCall for Running {
    fn entry(&self) -> AuditEntry {
        let Call { dispatcher, agent, gate, .. } = &self.call;
        let trail = gate.trail();
        let masker = dispatcher.credentials.masker(agent, &trail);
        let detail = format!("{} {}", self.summary, trail.controls.join(", "));
        let [url, detail] = [&trail.url, detail.trim()].map(|text| masker.mask(text).text.into_owned());
        AuditEntry { at: self.began, ..agent.entry(self.tool, url, detail) }
    }

    fn tab(&self) -> Option<TabId> {
        self.call.gate.trail().tab
    }

    fn cancel(&self) {
        self.call.caller.cancel.cancel();
    }
}
