//! Records a tab's console calls, uncaught errors and the browser's own log entries.

use std::collections::VecDeque;

use jiff::Timestamp;
use serde_json::Value;
use url::Url;

use super::state::LogSnapshot;
use crate::{
    causes::is_tracker_frame,
    cdp::runtime::{ConsoleApiCalled, ExceptionThrown, LogEntry, RemoteObject, StackTrace},
    text::shortened,
};

const MAX_ENTRIES: usize = 1000;
const MAX_BYTES: usize = 256 << 10;
const MAX_ENTRY_CHARS: usize = 4000;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::Display,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ConsoleLevel {
    Debug,
    Info,
    #[serde(alias = "warn")]
    Warning,
    Error,
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct ConsoleEntry {
    pub time: Timestamp,
    pub level: ConsoleLevel,
    pub text: String,
    /// `url:line:column`, counted from 1.
    pub source: Option<String>,
    /// How many times in a row it was logged.
    pub count: u64,
    #[serde(skip)]
    pub(crate) site: Option<Url>,
    /// An error that a reply has yet to mention.
    #[serde(skip)]
    unreported: bool,
}

#[derive(Default)]
pub(crate) struct ConsoleLog {
    entries: VecDeque<ConsoleEntry>,
    bytes: usize,
    dropped: u64,
    since: Option<Timestamp>,
    /// Entries of sites that no agent in the tab could read at the time. Only their number is kept.
    withheld: usize,
    attached_at: Timestamp,
    /// Chrome replays earlier messages on attaching. They are the person's own, unless they gave the tab to an agent.
    takes_replay: bool,
}

impl ConsoleLog {
    pub fn start_recording(&mut self, is_given: bool) {
        self.takes_replay = is_given && self.since.is_none();
        self.attached_at = Timestamp::now();
        self.since.get_or_insert(self.attached_at);
    }

    pub fn snapshot(&self) -> LogSnapshot<ConsoleEntry> {
        let since = self.since.unwrap_or_default();
        LogSnapshot {
            entries: self.entries.iter().cloned().collect(),
            since,
            resumed: Some(self.attached_at).filter(|at| *at > since),
            dropped: self.dropped,
            withheld: self.withheld,
        }
    }

    pub fn take_unreported_errors(&mut self) -> Vec<ConsoleEntry> {
        self.entries
            .iter_mut()
            .filter_map(|entry| std::mem::take(&mut entry.unreported).then(|| entry.clone()))
            .collect()
    }

    pub fn clear(&mut self) {
        *self = Self { since: Some(Timestamp::now()), attached_at: self.attached_at, ..Self::default() };
    }

    pub fn discard_all(&mut self) {
        self.dropped += self.entries.drain(..).map(|entry| entry.count).sum::<u64>();
        self.bytes = 0;
    }

    pub fn on_api_call(&mut self, site: Option<Url>, call: ConsoleApiCalled) {
        let level = match call.r#type.as_str() {
            "error" | "assert" => ConsoleLevel::Error,
            "warning" => ConsoleLevel::Warning,
            "debug" => ConsoleLevel::Debug,
            "clear" | "endGroup" => return,
            _ => ConsoleLevel::Info,
        };
        self.push(site, call.timestamp, level, &formatted(&call.args), top_of(call.stack_trace.as_ref()), true);
    }

    pub fn on_exception(&mut self, site: Option<Url>, thrown: ExceptionThrown) {
        let details = thrown.exception_details;
        let source = top_of(details.stack_trace.as_ref())
            .or_else(|| Some(position(details.url.as_ref()?, details.line_number, details.column_number)));
        let text = format!("Uncaught {}", details.thrown());
        self.push(site, thrown.timestamp, ConsoleLevel::Error, &text, source, true);
    }

    pub fn on_log_entry(&mut self, site: Option<Url>, entry: LogEntry) {
        // Chrome repeats here what the worker's own session has reported.
        if entry.source == "worker" {
            return;
        }
        let level = match entry.level.as_str() {
            "error" => ConsoleLevel::Error,
            "warning" => ConsoleLevel::Warning,
            "verbose" => ConsoleLevel::Debug,
            _ => ConsoleLevel::Info,
        };
        let source = entry.url.map(|url| match entry.line_number {
            Some(line) => format!("{url}:{}", line + 1),
            None => url,
        });
        // A receipt shows a failed request among its requests.
        self.push(site, entry.timestamp, level, &entry.text, source, entry.source != "network");
    }

    fn push(
        &mut self,
        site: Option<Url>,
        millis: f64,
        level: ConsoleLevel,
        text: &str,
        source: Option<String>,
        is_news: bool,
    ) {
        let time = Timestamp::from_microsecond((millis * 1000.0) as i64).unwrap_or_default();
        let replayed = time < self.attached_at;
        if replayed && !self.takes_replay {
            return;
        }
        if site.is_none() {
            self.withheld += 1;
            return;
        }
        let text = shortened(text, MAX_ENTRY_CHARS);
        let source = source.map(|source| shortened(&source, 300));
        let unreported = is_news && !replayed && level == ConsoleLevel::Error;
        if let Some(last) = self.entries.back_mut()
            && (last.level, &last.text, &last.source) == (level, &text, &source)
        {
            last.count += 1;
            last.unreported |= unreported;
            return;
        }
        self.bytes += text.len();
        self.entries.push_back(ConsoleEntry { time, level, text, source, count: 1, site, unreported });
        while (self.entries.len() > MAX_ENTRIES || self.bytes > MAX_BYTES)
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes -= oldest.text.len();
            self.dropped += oldest.count;
        }
    }
}

fn position(url: &str, line: i64, column: i64) -> String {
    format!("{url}:{}:{}", line + 1, column + 1)
}

fn top_of(stack: Option<&StackTrace>) -> Option<String> {
    let frame = stack?.call_frames.iter().find(|frame| !frame.url.is_empty() && !is_tracker_frame(frame))?;
    Some(position(&frame.url, frame.line_number, frame.column_number))
}

/// The arguments as a console shows them, with `%s` and its kin filled in.
fn formatted(arguments: &[RemoteObject]) -> String {
    let mut rest = arguments.iter().map(shown);
    let mut text = rest.next().unwrap_or_default();
    let mut searched = 0;
    while let Some(at) = text[searched..].find('%').map(|offset| searched + offset) {
        searched = at + 1;
        if let Some(specifier @ ('s' | 'd' | 'i' | 'f' | 'o' | 'O' | 'c')) = text[searched..].chars().next()
            && let Some(argument) = rest.next()
        {
            let filling = if specifier == 'c' { "" } else { &argument };
            text.replace_range(at..at + 2, filling);
            searched = at + filling.len();
        }
    }
    rest.fold(text, |text, argument| text + " " + &argument)
}

fn shown(object: &RemoteObject) -> String {
    match (&object.value, &object.preview, object.subtype.as_deref()) {
        (Some(Value::String(text)), ..) => text.clone(),
        (Some(value), ..) => value.to_string(),
        (_, Some(preview), None | Some("array")) => {
            let is_array = object.subtype.is_some();
            let properties = preview.properties.iter().map(|property| {
                let value = match property.r#type.as_str() {
                    "string" => Value::from(property.value.as_str()).to_string(),
                    _ => property.value.clone(),
                };
                if is_array { value } else { format!("{}: {value}", Value::from(property.name.as_str())) }
            });
            let listed = properties.chain(preview.overflow.then(|| "…".to_owned())).collect::<Vec<_>>().join(", ");
            if is_array { format!("[{listed}]") } else { format!("{{{listed}}}") }
        }
        _ => object.description.clone().or_else(|| object.subtype.clone()).unwrap_or_else(|| object.r#type.clone()),
    }
}
