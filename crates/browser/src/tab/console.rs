//! Records a tab's console calls, uncaught errors and the browser's own log entries.

use std::collections::VecDeque;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{
    console_text::{format_value, is_abridged, join_arguments},
    frames::DocumentId,
    state::{LogSnapshot, TabState},
};
use crate::{
    causes::is_tracker_frame,
    cdp::{
        Session,
        runtime::{CallFrame, ConsoleApiCalled, ExceptionThrown, LogEntry, RemoteObject, StackTrace},
    },
    text::shortened,
};

const MAX_ENTRIES: usize = 1000;
const MAX_BYTES: usize = 512 << 10;
pub(crate) const MAX_ENTRY_CHARS: usize = 4000;
/// Enough to get past a logging library to the page's own code.
const MAX_CALLERS: usize = 6;
const MAX_CALLERS_OF_TRACE: usize = 20;
const MAX_URL_CHARS: usize = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ConsoleLevel {
    Debug,
    Info,
    #[serde(alias = "warn")]
    Warning,
    Error,
}

#[derive(Debug, Clone, Serialize)]
pub struct ConsoleEntry {
    pub time: Timestamp,
    pub level: ConsoleLevel,
    pub text: String,
    /// `url:line:column`, counted from 1.
    pub source: Option<String>,
    /// Where the page's own code logged it, once the reader has looked that up in the source maps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// How many times in a row it was logged.
    pub count: u64,
    /// The tab has loaded another page since, or the same one again. Set when the log is read.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub earlier_page: bool,
    #[serde(skip)]
    pub(crate) site: Option<Url>,
    #[serde(skip)]
    pub(crate) session: Session,
    /// The tab's top document at the time.
    #[serde(skip)]
    pub(crate) document: Option<DocumentId>,
    /// The stack of the call or the throw, innermost first.
    #[serde(skip)]
    pub(crate) callers: Vec<CallFrame>,
    /// Kept only if `text` leaves out parts of an object, which can then be asked for.
    #[serde(skip)]
    pub(crate) arguments: Vec<RemoteObject>,
    /// Set for an error that no reply has mentioned yet.
    #[serde(skip)]
    unreported: bool,
    /// Roughly how much memory it takes.
    #[serde(skip)]
    bytes: usize,
}

/// Who logged an entry. `site` is `None` if it may not be recorded.
pub(crate) struct Logger {
    site: Option<Url>,
    session: Session,
    document: Option<DocumentId>,
}

#[derive(Default)]
struct Message {
    text: String,
    source: Option<String>,
    callers: Vec<CallFrame>,
    arguments: Vec<RemoteObject>,
}

impl TabState {
    pub(super) fn logger(&self, site: Option<Url>, session: &Session) -> Logger {
        Logger { site, session: session.clone(), document: self.frames.top().map(|top| top.document) }
    }
}

#[derive(Default)]
pub(crate) struct ConsoleLog {
    entries: VecDeque<ConsoleEntry>,
    bytes: usize,
    dropped: u64,
    since: Option<Timestamp>,
    /// How many entries came from sites that no agent in the tab could read at the time. They are not stored.
    withheld: usize,
    attached_at: Timestamp,
    /// Whether to keep the earlier messages that Chrome replays when the debugger attaches. They are private to the
    /// person, unless the person gave the tab to an agent.
    keeps_replayed: bool,
}

impl ConsoleLog {
    pub fn start_recording(&mut self, is_given: bool) {
        self.keeps_replayed = is_given && self.since.is_none();
        self.attached_at = Timestamp::now();
        self.since.get_or_insert(self.attached_at);
        // A new session uses the same handles for other objects.
        self.entries.iter_mut().for_each(|entry| entry.arguments.clear());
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

    pub fn on_api_call(&mut self, logger: Logger, call: ConsoleApiCalled) {
        let level = match call.r#type.as_str() {
            "error" | "assert" => ConsoleLevel::Error,
            "warning" => ConsoleLevel::Warning,
            "debug" => ConsoleLevel::Debug,
            "clear" | "endGroup" => return,
            _ => ConsoleLevel::Info,
        };
        let mut text = join_arguments(call.args.iter().map(format_value));
        let is_trace = call.r#type == "trace";
        let callers = callers_in(call.stack_trace, if is_trace { MAX_CALLERS_OF_TRACE } else { MAX_CALLERS });
        if is_trace {
            text.extend(callers.iter().map(|it| format!("\n    at {} ({})", it.function_name, position(it))));
        }
        let keeps_arguments = text.len() < MAX_ENTRY_CHARS && !is_trace && call.args.iter().any(is_abridged);
        let arguments = if keeps_arguments { call.args } else { Vec::new() };
        self.push(logger, call.timestamp, level, Message { text, source: None, callers, arguments }, true);
    }

    pub fn on_exception(&mut self, logger: Logger, thrown: ExceptionThrown) {
        let details = thrown.exception_details;
        let object = details.exception.as_ref().filter(|it| it.subtype.is_none() && it.preview.is_some());
        let text = format!("Uncaught {}", object.map_or_else(|| details.thrown(), format_value));
        let mut callers = callers_in(details.stack_trace, MAX_CALLERS);
        if let Some(url) = details.url.filter(|url| callers.is_empty() && !url.is_empty()) {
            let (line_number, column_number) = (details.line_number, details.column_number);
            callers.push(CallFrame {
                url: shortened(&url, MAX_URL_CHARS),
                line_number,
                column_number,
                ..CallFrame::default()
            });
        }
        self.push(logger, thrown.timestamp, ConsoleLevel::Error, Message { text, callers, ..Message::default() }, true);
    }

    pub fn on_log_entry(&mut self, logger: Logger, entry: LogEntry) {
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
        // A network error is not reported as a console error, because the receipt already lists the failed request.
        let message = Message { text: entry.text, source, ..Message::default() };
        self.push(logger, entry.timestamp, level, message, entry.source != "network");
    }

    fn push(&mut self, logger: Logger, millis: f64, level: ConsoleLevel, message: Message, is_reportable: bool) {
        let (Logger { site, session, document }, Message { text, source, callers, arguments }) = (logger, message);
        let time = Timestamp::from_microsecond((millis * 1000.0) as i64).unwrap_or_default();
        let replayed = time < self.attached_at;
        if replayed && !self.keeps_replayed {
            return;
        }
        if site.is_none() {
            self.withheld += 1;
            return;
        }
        let text = shortened(&text, MAX_ENTRY_CHARS);
        let source = source.or_else(|| callers.first().map(position)).map(|source| shortened(&source, 300));
        let unreported = is_reportable && !replayed && level == ConsoleLevel::Error;
        // Objects with the same preview may differ inside, and after a reload the same position may be another line.
        if let Some(last) = self.entries.back_mut()
            && (last.level, &last.text, &last.source, last.document) == (level, &text, &source, document)
            && (arguments.is_empty() || level == ConsoleLevel::Error)
        {
            last.count += 1;
            last.unreported |= unreported;
            last.arguments.clear();
            return;
        }
        let of_callers = callers.iter().map(|it| size_of::<CallFrame>() + it.url.len() + it.function_name.len());
        let bytes = text.len() * if arguments.is_empty() { 1 } else { 8 } + of_callers.sum::<usize>();
        self.bytes += bytes;
        let (place, count) = (None, 1);
        self.entries.push_back(ConsoleEntry {
            time,
            level,
            text,
            source,
            place,
            count,
            earlier_page: false,
            site,
            session,
            document,
            callers,
            arguments,
            unreported,
            bytes,
        });
        while (self.entries.len() > MAX_ENTRIES || self.bytes > MAX_BYTES)
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes -= oldest.bytes;
            self.dropped += oldest.count;
        }
    }
}

fn position(frame: &CallFrame) -> String {
    format!("{}:{}:{}", frame.url, frame.line_number + 1, frame.column_number + 1)
}

fn callers_in(stack: Option<StackTrace>, limit: usize) -> Vec<CallFrame> {
    let frames = stack.unwrap_or_default().call_frames.into_iter();
    let frames = frames.filter(|frame| !frame.url.is_empty() && !is_tracker_frame(frame)).take(limit);
    let bounded = |frame: CallFrame| CallFrame {
        url: shortened(&frame.url, MAX_URL_CHARS),
        function_name: shortened(&frame.function_name, 100),
        ..frame
    };
    frames.map(bounded).collect()
}
