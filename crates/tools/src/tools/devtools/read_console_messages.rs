use std::time::Duration;

use futures_util::future::join_all;
use indexmap::IndexSet;
use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Result,
    source_maps::SourceMaps,
    tab::{ConsoleEntry, ConsoleLevel},
};
use tabwright_protocol::agent::ToolSet;
use tabwright_state::Effect;

use super::log_listing::{keep_newest, listing, time_of_day};
use crate::{
    arguments::{Format, Shared, invalid},
    dispatch::{PanelWording, Scope, Tool, ToolContext},
    response::{Data, Reply},
};

const SOURCE_MAP_TIMEOUT: Duration = Duration::from_secs(4);
const MAX_NOTES: usize = 3;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadConsoleMessages {
    /// A regular expression that the text must match, ignoring case.
    pattern: Option<String>,
    #[serde(default)]
    only_errors: bool,
    /// The least severe level to list.
    level: Option<ConsoleLevel>,
    /// How many of the newest matches to list: 100 by default, or all of them with `output_file`.
    limit: Option<usize>,
    /// Empty the log after reading it.
    #[serde(default)]
    clear: bool,
}

impl ReadConsoleMessages {
    fn pattern(&self) -> Result<Option<Regex>> {
        let compiled = self.pattern.as_ref().map(|pattern| RegexBuilder::new(pattern).case_insensitive(true).build());
        compiled.transpose().map_err(|error| invalid("pattern", error.to_string().lines().last().unwrap_or_default()))
    }
}

impl Tool for ReadConsoleMessages {
    const NAME: &str = "read_console_messages";
    const DESCRIPTION: &str =
        "Read the tab's console and uncaught errors. pattern is a regex; level is the least severe to list.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const READ_ONLY: bool = true;
    const SHOWS_LOGS: bool = true;
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars, Shared::OutputFile];
    const PANEL_WORDING: PanelWording = &[("", "Read the page's console")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        self.pattern().map(|_| Scope::Tab(Effect::Reads))
    }

    fn formats(&self) -> &'static [Format] {
        &[Format::Json, Format::Jsonl, Format::Csv, Format::Xlsx, Format::Markdown, Format::Text]
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let (page, pattern) = (context.page()?, self.pattern()?);
        let least = if self.only_errors { ConsoleLevel::Error } else { self.level.unwrap_or(ConsoleLevel::Debug) };
        let mut log = page.console();
        // Mask before matching. Otherwise a series of patterns could reveal a secret letter by letter.
        log.entries.iter_mut().for_each(|entry| entry.text = context.secrets.mask(&entry.text));
        log.entries.retain(|entry| {
            entry.level >= least && pattern.as_ref().is_none_or(|pattern| pattern.is_match(&entry.text))
        });
        page.take_console_errors();
        // Only the entries that the limit lets through are worth the page's time.
        let mut newest = vec![(); log.entries.len()];
        keep_newest(context, &mut newest, self.limit);
        let first = log.entries.len() - newest.len();
        let notes = Box::pin(make_readable(context, &mut log.entries[first..])).await?;
        if self.clear {
            page.tab().clear_console();
        }
        let (reply, shown) = listing(context, log, "messages", self.limit, line);
        let reply = match shown.iter().filter(|entry| entry.earlier_page).count() {
            0 => reply,
            count if count == shown.len() => reply.note("all are from before the present page loaded"),
            count => reply.note(format!("only the last {} came since the present page loaded", shown.len() - count)),
        };
        let reply = reply.then(notes);
        if is_listed_as_text(context) {
            return Ok(reply);
        }
        Ok(reply.data(Data::Json(serde_json::to_value(shown).expect("entries are plain data"))))
    }
}

fn is_listed_as_text(context: &ToolContext) -> bool {
    context.shared.output_file.as_ref().is_none_or(|name| name.format() == Format::Text)
}

/// Expands the entries' objects, and turns their positions into places in the source. Returns what is left to say.
async fn make_readable(context: &ToolContext, entries: &mut [ConsoleEntry]) -> Result<Reply> {
    let (page, secrets) = (context.page()?, &context.secrets);
    let has_expanded = page.expand_logged_objects(entries).await;
    let maps = SourceMaps::new(page, SOURCE_MAP_TIMEOUT);
    let located = join_all(entries.iter().map(|entry| maps.locate_entry(entry))).await;
    let mut notes = IndexSet::new();
    for (entry, located) in entries.iter_mut().zip(located) {
        entry.text = secrets.mask(&located.text);
        match located.logged_at {
            // A line in a library is long to write, and not one that the developer would change.
            Some(place) if place.is_library && is_listed_as_text(context) => entry.source = None,
            place => entry.place = place.map(|place| place.to_string()),
        }
        notes.extend(located.notes);
    }
    let more = (notes.len() > MAX_NOTES).then(|| format!("{} more files are unmapped", notes.len() - MAX_NOTES));
    let notes = notes.iter().take(MAX_NOTES).map(|note| format!("source map: {}", secrets.quoted(note, 300)));
    let late = has_expanded.then(|| "nested values are as they are now, and may have changed since".to_owned());
    Ok(notes.chain(more).chain(late).fold(Reply::default(), Reply::note))
}

fn line(entry: &ConsoleEntry) -> String {
    let repeats = if entry.count > 1 { format!(" ×{}", entry.count) } else { String::new() };
    let (first, rest) = entry.text.split_at(entry.text.find('\n').unwrap_or(entry.text.len()));
    let source = entry.place.as_ref().or(entry.source.as_ref());
    let is_first_frame = |source: &&String| {
        let frame = rest.lines().find(|line| line.starts_with("at "));
        frame.is_some_and(|frame| frame.trim_end_matches(')').ends_with(source.as_str()))
    };
    let source = source.filter(|it| !is_first_frame(it)).map(|source| format!(" ({source})")).unwrap_or_default();
    format!("{} {}{repeats}: {first}{source}{}", time_of_day(entry.time), entry.level, rest.replace('\n', "\n  "))
}
