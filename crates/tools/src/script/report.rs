//! Builds a script's reply: its value or its failure, what it logged, and the account of its calls.

use std::{collections::VecDeque, time::Duration};

use serde_json::Value;
use tabwright_browser::{Fault, Result};
use tabwright_protocol::{ErrorCode, agent::Image};
use tabwright_script::{
    MAX_CALLS, MAX_COMPUTING_TIME, MAX_LOG_BYTES, MAX_MEMORY_BYTES, MAX_STACK_BYTES, Problem, Stop,
};

use super::{account::Account, call::Outcome};
use crate::{
    arguments::OutputName,
    dispatch::ToolContext,
    response::{Data, FailureWithReceipt, Part, Reply, output::DataMasker},
};

/// The source that is named on the marks around a script's value and log, since both may hold text from any page.
const SOURCE: &str = "script";
const MAX_KEPT_FAILURES: usize = 20;
const MAX_CODE_CHARS: usize = 160;
const MAX_THROWN_CHARS: usize = 1000;
const MIN_LOG_CHARS: usize = 200;
/// Names that a script written for a page, Node.js or Playwright would use.
const FOREIGN_GLOBALS: &[&str] = &[
    "document",
    "window",
    "location",
    "localStorage",
    "fetch",
    "page",
    "require",
    "process",
    "URL",
    "URLSearchParams",
    "Intl",
];

pub enum Ending {
    Returned,
    Failed(Stop),
    Cancelled,
    TimedOut(Duration),
}

#[derive(Debug, thiserror::Error)]
#[error("{text}")]
struct ScriptFailed {
    code: ErrorCode,
    text: String,
}

impl Fault for ScriptFailed {
    fn code(&self) -> ErrorCode {
        self.code
    }
}

struct FailedCall {
    id: u32,
    code: ErrorCode,
    parts: Vec<Part>,
}

pub struct Report {
    pub(super) code: String,
    pub(super) ending: Ending,
    pub(super) value: Option<Value>,
    pub(super) log: Vec<String>,
    pub(super) is_log_full: bool,
    /// The line of the latest call.
    pub(super) last_line: Option<usize>,
    /// How many masks the script has been given in place of secrets.
    pub(super) masked: usize,
    pub(super) calls: Calls,
}

#[derive(Default)]
pub(super) struct Calls {
    account: Account,
    /// The latest failures, one of which may turn out to have ended the script.
    failures: VecDeque<FailedCall>,
    failed: usize,
    last_image: Option<Image>,
    images: usize,
}

impl Report {
    pub(super) fn new(code: String) -> Self {
        let (value, log, is_log_full, last_line, masked, calls) = Default::default();
        Self { code, ending: Ending::Returned, value, log, is_log_full, last_line, masked, calls }
    }

    pub(super) fn add(&mut self, line: Option<usize>, tool: &str, mut outcome: Outcome) {
        let calls = &mut self.calls;
        calls.account.add(line, tool, &outcome);
        self.masked += outcome.masked;
        calls.images += outcome.images.len();
        calls.last_image = outcome.images.pop().or(calls.last_image.take());
        if let Some(code) = outcome.error {
            calls.failed += 1;
            calls.failures.push_front(FailedCall { id: outcome.answer.id, code, parts: outcome.parts });
            calls.failures.truncate(MAX_KEPT_FAILURES);
        }
    }

    pub async fn into_reply(mut self, context: &ToolContext, file: Option<&OutputName>) -> Result<Reply> {
        let account = self.account();
        let room = context.budget().saturating_sub(account.chars());
        if let Some((code, mut reply)) = self.failure(context) {
            let text = reply.parts.remove(0).text().to_owned();
            let log = self.log(context, room.saturating_sub(reply.chars() + text.len()));
            let receipt = reply.then(log).then(account).parts;
            return Err(FailureWithReceipt { cause: ScriptFailed { code, text }.into(), receipt }.into());
        }
        let log_chars = self.log.iter().map(|line| line.len() + 1).sum::<usize>();
        let value = match self.value.take() {
            Some(value) => show_value(context, value, file, room - log_chars.min(room / 3)).await,
            None if file.is_some() => Reply::saying("returned nothing, so no file was made"),
            None => Reply::saying("returned nothing"),
        };
        let log = self.log(context, room.saturating_sub(value.chars()));
        let mut reply = value.then(log).then(account);
        if self.calls.images > 1 {
            let images = self.calls.images;
            reply =
                reply.note(format!("only the last of {images} screenshots is shown; give the others an output_file"));
        }
        Ok(self.calls.last_image.into_iter().fold(reply, Reply::image))
    }

    fn account(&self) -> Reply {
        let Calls { account, failed, .. } = &self.calls;
        let failed = if *failed > 0 { format!(", {failed} failed") } else { String::new() };
        let headline = match account.calls {
            0 => "no tool was called".to_owned(),
            1 => format!("1 call{failed}:"),
            calls => format!("{calls} calls{failed}:"),
        };
        Reply::saying(headline).then(account.reply())
    }

    /// The last lines that fit.
    fn log(&self, context: &ToolContext, room: usize) -> Reply {
        if self.log.is_empty() && !self.is_log_full {
            return Reply::default();
        }
        let (mut room, mut shown) = (room.max(MIN_LOG_CHARS), Vec::new());
        for line in self.log.iter().rev() {
            if line.len() >= room && !shown.is_empty() {
                break;
            }
            shown.push(context.secrets.shortened(line, room));
            room = room.saturating_sub(line.len() + 1);
        }
        shown.reverse();
        let mut headline = match self.log.len() - shown.len() {
            0 => "logged".to_owned(),
            left_out => format!("logged, after {left_out} earlier lines"),
        };
        if self.is_log_full {
            headline += &format!(" (the log was full at {} MB, and the rest was dropped)", MAX_LOG_BYTES >> 20);
        }
        Reply::saying(headline).fenced(SOURCE, shown.join("\n"))
    }

    /// The error code, and a reply whose first note says where and why the script stopped.
    fn failure(&mut self, context: &ToolContext) -> Option<(ErrorCode, Reply)> {
        let stopped = |code, text: String| Some((code, Reply::saying(text)));
        let after = self.last_line.map(|line| format!(" after its call at line {line}")).unwrap_or_default();
        let Stop { problem, lines } = match &self.ending {
            Ending::Returned => return None,
            Ending::Cancelled => return stopped(ErrorCode::Cancelled, format!("The script was cancelled{after}.")),
            Ending::TimedOut(limit) => {
                let limit = limit.as_millis();
                return stopped(ErrorCode::Timeout, format!("The script reached its timeoutMs of {limit}{after}."));
            }
            Ending::Failed(stop) => stop,
        };
        let place = self.place(context, lines).unwrap_or(after);
        let failed = |code, why: &str| stopped(code, format!("The script failed{place}. {why}").trim_end().to_owned());
        let thrown = |(code, reply): (_, Reply), message: &str| {
            (code, reply.fenced(SOURCE, context.secrets.shortened(message, MAX_THROWN_CHARS)))
        };
        match problem {
            Problem::CallFailed(id) => match self.calls.failures.iter().find(|call| call.id == *id) {
                Some(FailedCall { code, parts, .. }) => {
                    let cause = parts[0].text().split_once("] ").map_or("", |(_, cause)| cause);
                    let (code, reply) = failed(*code, cause)?;
                    Some((code, reply.then(Reply { parts: parts[1..].to_vec(), ..Reply::default() })))
                }
                None => failed(ErrorCode::ScriptError, "It threw the error of an earlier call."),
            },
            Problem::Syntax(message) => {
                Some(thrown(failed(ErrorCode::ScriptError, "It is not valid JavaScript, so none of it ran.")?, message))
            }
            Problem::Thrown(message) => Some(thrown(failed(ErrorCode::ScriptError, advice_for(message))?, message)),
            Problem::ThrownDuringCall(message) => Some(thrown(
                failed(ErrorCode::ScriptError, "A call had not finished; check for a missing `await`.")?,
                message,
            )),
            Problem::Deadlock => failed(ErrorCode::ScriptError, "It waits for a promise that nothing will settle."),
            Problem::Crashed => failed(ErrorCode::ScriptError, "The process that ran it has ended."),
            Problem::TooSlow => {
                let seconds = MAX_COMPUTING_TIME.as_secs();
                failed(ErrorCode::Timeout, &format!("It computed for over {seconds} s. Check that its loops end."))
            }
            Problem::TooMuchMemory => {
                failed(ErrorCode::TooLarge, &format!("It needs over {} MB of memory.", MAX_MEMORY_BYTES >> 20))
            }
            Problem::TooDeep => {
                let megabytes = MAX_STACK_BYTES >> 20;
                failed(
                    ErrorCode::TooLarge,
                    &format!("Its stack is over {megabytes} MB. Check that its recursion ends."),
                )
            }
            Problem::TooManyCalls => failed(ErrorCode::TooLarge, &format!("A script can make {MAX_CALLS} calls.")),
        }
    }

    /// The innermost line with its code, and the lines that led to it.
    fn place(&self, context: &ToolContext, lines: &[usize]) -> Option<String> {
        let code: Vec<_> = self.code.split('\n').collect();
        // A syntax error can lie in the line that closes the function around the script.
        let mut lines: Vec<_> = lines.iter().map(|line| (*line).clamp(1, code.len())).collect();
        lines.dedup();
        let (line, callers) = lines.split_first()?;
        let callers: String = callers.iter().map(|caller| format!(", called from line {caller}")).collect();
        Some(format!(" at line {line}, {}{callers}", context.secrets.quoted(code[line - 1].trim(), MAX_CODE_CHARS)))
    }
}

fn advice_for(message: &str) -> &'static str {
    let name = message.strip_prefix("ReferenceError: ").and_then(|rest| rest.strip_suffix(" is not defined"));
    match name {
        Some(name) if FOREIGN_GLOBALS.contains(&name) => {
            "It runs outside the page, with only the tools, `inputs`, `console` and `setTimeout`. \
            `(await javascript_tool({ text })).value` evaluates code in the page."
        }
        _ => "",
    }
}

/// A value that does not fit is also saved, since getting it again would repeat the script's actions.
async fn show_value(context: &ToolContext, mut value: Value, file: Option<&OutputName>, room: usize) -> Reply {
    let masker = context.secrets.masker();
    let save = async |value, name: &OutputName| {
        context.save_output(Reply::default().data(Data::Json(value)), name, masker.as_ref()).await
    };
    let mut reply = Reply::saying("returned");
    if let Some(file) = file {
        match save(value.clone(), file).await {
            Ok(saved) => return saved,
            Err(failure) => reply = Reply::saying(failure.to_string()).then(reply),
        }
    }
    DataMasker::new(masker.as_ref()).json("", &mut value);
    let (text, ending) = match &value {
        Value::String(text) if !text.is_empty() => (text.clone(), "txt"),
        value => (value.to_string(), "json"),
    };
    const PATH_CHARS: usize = 250;
    if text.chars().count() <= room {
        return reply.fenced(SOURCE, text);
    }
    let name = format!("returned.{ending}").try_into().expect("it is a bare name");
    let saved = save(value, &name).await.map_or_else(|failure| failure.to_string(), |it| it.parts[0].text().into());
    let start = context.secrets.shortened(&text, room.saturating_sub(PATH_CHARS));
    reply.fenced(SOURCE, start).note(format!("the value is too long to show whole; {saved}"))
}
