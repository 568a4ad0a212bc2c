use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Result, outline};
use tabwright_protocol::agent::ToolSet;
use tabwright_state::Effect;

use super::scope::read_within;
use crate::{
    arguments::{Shared, invalid},
    dispatch::{ArgumentRole, Arguments, PanelWording, Scope, Tool, ToolContext},
    response::Reply,
};

const DEFAULT_LIMIT: usize = 10;
const MOST: usize = 200;
const LONGEST_QUERY: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub struct Find {
    /// Words from the element's name or text, and its kind if you like: `search box`, `delete button Bob`.
    query: String,
    /// Search only this element, this frame, or this heading's section.
    r#ref: Option<String>,
    /// How many matches to list, from 1 to 200; 10 by default.
    limit: Option<usize>,
}

impl Tool for Find {
    const NAME: &str = "find";
    const DESCRIPTION: &str = "Search the whole page for elements or text by words (\"search box\", \"delete button \
        Bob\"). Gives refs, link targets and reusable selectors.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const READ_ONLY: bool = true;
    const SHARED: &[Shared] = &[Shared::TabId, Shared::OutputFile];
    const PANEL_WORDING: PanelWording = &[("", "Search the page")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        if !(1..=LONGEST_QUERY).contains(&self.query.trim().chars().count()) {
            return Err(invalid("query", format!("it must have from 1 to {LONGEST_QUERY} characters")));
        }
        if self.limit.is_some_and(|limit| !(1..=MOST).contains(&limit)) {
            return Err(invalid("limit", format!("it must be from 1 to {MOST}")));
        }
        Ok(Scope::Page(Effect::Reads))
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let page = context.page()?;
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        let mut found = read_within(page, self.r#ref.as_deref(), async |scope| {
            outline::find(page, &self.query, scope.as_ref(), limit).await
        })
        .await?;

        let mut spent = 0;
        found.lines.retain(|line| {
            spent += line.chars().count() + 1;
            spent <= context.budget()
        });
        let summary = match (found.lines.len(), found.total) {
            (_, 0) => "no match among what is visible; try other words, or read_page".to_owned(),
            (1, 1) => "1 match".to_owned(),
            (shown, total) if shown == total => format!("{total} matches"),
            (shown, total) => format!("best {shown} of {total} matches"),
        };
        let reply = Reply::saying(summary).page(&page.top()?.url, found.lines.join("\n"));
        Ok(match found.denied_origins.is_empty() {
            true => reply,
            false => reply.note(format!(
                "frames not searched, as their sites are not granted: {}",
                found.denied_origins.join(", ")
            )),
        })
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        (path == ["ref"]).then_some(ArgumentRole::Target)
    }
}
