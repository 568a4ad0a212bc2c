//! Reads stack traces, and rewrites them with the places in their sources.

use futures_util::future::join_all;

use super::{Place, Position, SourceMaps};
use crate::{causes::TRACKER_URL, tab::ConsoleEntry};

/// A line of a stack trace as V8 writes it: `at name (url:line:column)`, or `at url:line:column`.
pub(crate) fn parse_frame(line: &str) -> Option<(&str, Position)> {
    let frame = line.strip_prefix(' ')?.trim().strip_prefix("at ")?;
    let (function, location) = match frame.strip_suffix(')').and_then(|frame| frame.split_once(" (")) {
        Some(named) => named,
        None => ("", frame.strip_prefix("async ").unwrap_or(frame)),
    };
    // Code from `eval` has two locations, of which the last is its own.
    let location = location.rsplit(", ").next()?;
    let mut parts = location.rsplitn(3, ':');
    let mut number = || parts.next()?.parse::<u32>().ok()?.checked_sub(1);
    let (column, line) = (number()?, number()?);
    Some((function, Position::new(parts.next()?, line, column)))
}

/// A console entry whose positions have been looked up.
pub struct LocatedEntry {
    /// The entry's text, with its stacks rewritten and each run of library frames folded into a line.
    pub text: String,
    /// Where the page's own code logged or threw it.
    pub logged_at: Option<Place>,
    /// Where the page's own code made the error in it, or else `logged_at`.
    pub origin: Option<Place>,
    /// Why some of its places are unmapped.
    pub notes: Vec<String>,
}

enum Line<'a> {
    Text(&'a str),
    Frame(&'a str, Place),
}

impl SourceMaps<'_> {
    pub async fn locate_entry(&self, entry: &ConsoleEntry) -> LocatedEntry {
        let lines = entry.text.lines().filter(|line| !line.contains(TRACKER_URL) || parse_frame(line).is_none());
        let lines = join_all(lines.map(async |line| match parse_frame(line) {
            Some((function, at)) => {
                Line::Frame(function, self.locate(&position_in(entry, &at.url, at.line, at.column)).await)
            }
            None => Line::Text(line),
        }))
        .await;
        let mut callers = Vec::new();
        for frame in &entry.callers {
            let at = position_in(entry, &frame.url, frame.line_number as u32, frame.column_number as u32);
            callers.push(self.locate(&at).await);
            if callers.last().is_some_and(|place| !place.is_library) {
                break;
            }
        }
        let frames =
            || lines.iter().filter_map(|line| if let Line::Frame(_, place) = line { Some(place) } else { None });
        let is_own = |place: &&Place| !place.is_library;
        let logged_at = callers.iter().chain(frames()).find(is_own).or(callers.first()).cloned();
        let origin = frames().find(is_own).cloned().or_else(|| logged_at.clone());
        let notes = frames().chain(&logged_at).filter(is_own).filter_map(Place::note).collect();
        LocatedEntry { text: fold(&lines), logged_at, origin, notes }
    }
}

/// A position in the version of the script that was running when the entry was logged.
fn position_in(entry: &ConsoleEntry, url: &str, line: u32, column: u32) -> Position {
    let caller = entry.callers.iter().find(|frame| frame.url == url && !frame.script_id.is_empty());
    Position {
        script_id: caller.map(|frame| frame.script_id.clone()),
        session: entry.session.clone(),
        ran: Some((entry.time, entry.document)),
        ..Position::new(url, line, column)
    }
}

fn fold(lines: &[Line]) -> String {
    let is_library = |line: &Line| matches!(line, Line::Frame(_, place) if place.is_library);
    // The frames below the page's own last one only show how the framework came to call it.
    let lines = match lines.iter().rposition(|line| !is_library(line)) {
        Some(last) if matches!(lines[last], Line::Frame(..)) => &lines[..=last],
        _ => lines,
    };
    let runs = lines.chunk_by(|one, next| is_library(one) && is_library(next));
    let folded = runs.map(|run| match &run[0] {
        Line::Text(text) => (*text).to_owned(),
        Line::Frame(_, place) if place.is_library => {
            let plural = if run.len() > 1 { "s" } else { "" };
            format!("… {} library frame{plural} ({})", run.len(), package_of(&place.file))
        }
        Line::Frame("", place) => format!("at {place}"),
        Line::Frame(function, place) => format!("at {function} ({place})"),
    });
    folded.collect::<Vec<_>>().join("\n")
}

/// The npm package that a library's file belongs to, or else the file's name.
fn package_of(file: &str) -> &str {
    match file.rsplit_once("node_modules/") {
        Some((_, path)) if !path.starts_with('.') => {
            let end = path.match_indices('/').nth(usize::from(path.starts_with('@')));
            end.map_or(path, |(end, _)| &path[..end])
        }
        _ => file.rsplit('/').next().unwrap_or(file),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_frame_is_read() {
        let at = |url| Position::new(url, 2, 6);
        assert_eq!(parse_frame("    at add (http://a:80/b.js:3:7)"), Some(("add", at("http://a:80/b.js"))));
        assert_eq!(parse_frame("    at async http://a/(shop)/b.js:3:7"), Some(("", at("http://a/(shop)/b.js"))));
        assert_eq!(
            parse_frame("    at eval (eval at f (http://a/b.js:1:1), <anonymous>:3:7)"),
            Some(("eval", at("<anonymous>")))
        );
        assert_eq!(parse_frame("    at Array.map (<anonymous>)"), None);
        assert_eq!(parse_frame("at 12:30:45"), None);
    }
}
