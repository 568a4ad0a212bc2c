//! A short account of a script's calls.
//!
//! Calls from one line that went the same way are told together, so that the one click in fifty that went differently
//! stands out.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde_json::Value;
use tabwright_browser::text::shortened;

use super::call::Outcome;
use crate::response::{Part, Reply};

const MAX_LINES: usize = 25;
/// A group that has up to this many calls names each of them.
const MAX_NAMED: usize = 3;
const MAX_HEADLINE_CHARS: usize = 200;
const MAX_DETAIL_CHARS: usize = 500;

/// Where a call was made, and how it went, without what differs from row to row.
#[derive(PartialEq, Eq, Hash)]
struct Kind {
    line: Option<usize>,
    tool: String,
    traits: BTreeSet<String>,
}

struct Group {
    count: usize,
    /// The first lines of the first few replies, and of the last.
    headlines: Vec<String>,
    /// The rest of the first reply's notes.
    detail: String,
    has_failed: bool,
    has_acted: bool,
}

#[derive(Default)]
pub struct Account {
    groups: IndexMap<Kind, Group>,
    pub calls: usize,
}

impl Account {
    pub fn add(&mut self, line: Option<usize>, tool: &str, outcome: &Outcome) {
        let notes = outcome.parts.iter().filter(|part| matches!(part, Part::Note(_)));
        let mut notes = notes.flat_map(|note| note.text().lines()).map(without_ids);
        let (headline, rest) =
            (shortened(&notes.next().unwrap_or_default(), MAX_HEADLINE_CHARS), Vec::from_iter(notes));
        let kind = Kind { line, tool: tool.to_owned(), traits: traits_of(outcome, &rest) };
        let group = self.groups.entry(kind).or_insert_with(|| Group {
            count: 0,
            headlines: Vec::new(),
            detail: shortened(&rest.join("; "), MAX_DETAIL_CHARS),
            has_failed: outcome.error.is_some(),
            has_acted: false,
        });
        group.headlines.truncate(MAX_NAMED - 1);
        group.headlines.push(headline);
        group.count += 1;
        group.has_acted |= outcome.has_acted;
        self.calls += 1;
    }

    /// With too many groups to list, failures are kept first, then actions, and of those the latest.
    pub fn reply(&self) -> Reply {
        let mut kept: Vec<_> = self.groups.iter().enumerate().collect();
        kept.sort_by_key(|(at, (_, group))| std::cmp::Reverse((group.has_failed, group.has_acted, *at)));
        let left_out: usize = kept.drain(MAX_LINES.min(kept.len())..).map(|(_, (_, group))| group.count).sum();
        kept.sort_by_key(|(at, _)| *at);
        let lines = kept.into_iter().map(|(_, (kind, group))| describe(kind, group));
        let more = (left_out > 0).then(|| format!("{left_out} more calls are not listed"));
        lines.chain(more).fold(Reply::default(), Reply::note)
    }
}

fn traits_of(outcome: &Outcome, notes: &[String]) -> BTreeSet<String> {
    let field = |name: &str| outcome.summary.get(name).unwrap_or(&Value::Null);
    let requests = field("requests").as_array().into_iter().flatten();
    let requests = requests.map(|request| format!("{} {}", request["method"], request["status"]));
    let first_words =
        notes.iter().filter_map(|note| note.split(' ').find(|word| word.starts_with(char::is_alphabetic)));
    let result = format!("{:?} {} {}", outcome.error, field("changed"), field("status"));
    requests.chain(first_words.map(str::to_owned)).chain([result]).collect()
}

/// The id of an action says nothing once several actions are told together.
fn without_ids(note: &str) -> String {
    note.rsplit_once(" · op_").map_or(note, |(start, _)| start).to_owned()
}

fn describe(Kind { line, tool, .. }: &Kind, group: &Group) -> String {
    let mut headlines = group.headlines.clone();
    let mut separator = ", ";
    if group.count > MAX_NAMED {
        headlines.drain(1..MAX_NAMED - 1);
        separator = " … ";
    }
    headlines.dedup();
    let place = line.map(|line| format!("line {line} ")).unwrap_or_default();
    let times = if group.count > 1 { format!(" ×{}", group.count) } else { String::new() };
    let detail = match (group.detail.as_str(), group.count) {
        ("", _) => String::new(),
        (detail, 1) => format!("; {detail}"),
        (detail, _) => format!("; each like the first: {detail}"),
    };
    format!("{place}{tool}{times}: {}{detail}", headlines.join(separator))
}
