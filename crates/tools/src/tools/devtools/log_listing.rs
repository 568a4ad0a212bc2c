//! Showing a tab's logs: lists, one request in full, and HAR.

use jiff::Timestamp;
use tabwright_browser::tab::LogSnapshot;

use crate::{dispatch::ToolContext, response::Reply};

const DEFAULT_LIMIT: usize = 100;
/// Room for the line that says what is listed.
const SUMMARY_CHARS: usize = 250;

/// The time of day in UTC, to the millisecond.
pub fn clock(time: Timestamp) -> String {
    time.strftime("%H:%M:%S%.3f").to_string()
}

/// The entries that `limit` leaves, newest last.
pub fn newest<T>(context: &ToolContext, entries: &mut Vec<T>, limit: Option<usize>) -> usize {
    let limit = limit.unwrap_or(if context.shared.output_file.is_some() { usize::MAX } else { DEFAULT_LIMIT });
    entries.drain(..entries.len().saturating_sub(limit)).count()
}

/// Lists the newest entries that fit, and says what the list leaves out. Also returns the entries shown.
pub fn listing<T>(
    context: &ToolContext,
    mut log: LogSnapshot<T>,
    what: &str,
    limit: Option<usize>,
    line: impl Fn(&T) -> String,
) -> (Reply, Vec<T>) {
    let matching = log.entries.len();
    newest(context, &mut log.entries, limit);
    let mut room = context.budget().saturating_sub(SUMMARY_CHARS);
    let mut lines = Vec::new();
    for line in log.entries.iter().rev().map(line) {
        let chars = line.chars().count() + 1;
        if chars > room && !lines.is_empty() {
            break;
        }
        room = room.saturating_sub(chars);
        lines.push(line);
    }
    lines.reverse();
    let shown = log.entries.split_off(log.entries.len() - lines.len());

    let mut summary = match shown.len() {
        count if count == matching => format!("{what}: {count}"),
        count => format!("{what}: the newest {count} of {matching}; narrow the filter, or use output_file for all"),
    };
    summary += &format!(" · recording since {:.0}", log.since);
    summary.extend(log.resumed.map(|resumed| format!(", with a gap until {resumed:.0}")));
    summary += &gaps(log.dropped, log.withheld);
    (Reply::saying(summary).fenced("log", lines.join("\n")), shown)
}

/// What a log lacks, as the end of a summary.
pub fn gaps(dropped: u64, withheld: usize) -> String {
    let dropped = (dropped > 0).then(|| format!(" · {dropped} were dropped from the full log"));
    let withheld =
        (withheld > 0).then(|| format!(" · {withheld} from sites that this agent may not read are left out"));
    dropped.into_iter().chain(withheld).collect()
}
