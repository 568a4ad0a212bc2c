use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Result,
    tab::{ConsoleEntry, ConsoleLevel},
};
use tabwright_protocol::agent::ToolSet;
use tabwright_state::Effect;

use super::log_listing::{clock, listing};
use crate::{
    arguments::{Format, Shared, invalid},
    dispatch::{PanelWording, Scope, Tool, ToolContext},
    response::{Data, Reply},
};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReadConsoleMessages {
    /// A regular expression that the text must match, in any letter case.
    pattern: Option<String>,
    #[serde(default)]
    only_errors: bool,
    /// The least severe level to list.
    level: Option<ConsoleLevel>,
    /// How many of the newest matches; 100 by default, and all for an output file.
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
        // Masked before it is matched, or a pattern could spell a secret out letter by letter.
        log.entries.iter_mut().for_each(|entry| entry.text = context.secrets.mask(&entry.text));
        log.entries.retain(|entry| {
            entry.level >= least && pattern.as_ref().is_none_or(|pattern| pattern.is_match(&entry.text))
        });
        page.take_console_errors();
        if self.clear {
            page.tab().clear_console();
        }
        let (reply, shown) = listing(context, log, "messages", self.limit, line);
        if context.shared.output_file.as_ref().is_none_or(|name| name.format() == Format::Text) {
            return Ok(reply);
        }
        Ok(reply.data(Data::Json(serde_json::to_value(shown).expect("entries are plain data"))))
    }
}

fn line(entry: &ConsoleEntry) -> String {
    let repeats = if entry.count > 1 { format!(" ×{}", entry.count) } else { String::new() };
    let source = entry.source.as_ref().map(|source| format!(" ({source})")).unwrap_or_default();
    let (first, rest) = entry.text.split_at(entry.text.find('\n').unwrap_or(entry.text.len()));
    format!("{} {}{repeats}: {first}{source}{}", clock(entry.time), entry.level, rest.replace('\n', "\n  "))
}
