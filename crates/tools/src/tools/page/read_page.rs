use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Result,
    outline::{self, Cursor, OutlineOptions},
    settle,
};
use tabwright_protocol::agent::ToolSet;
use tabwright_state::Effect;

use super::scope::read_within;
use crate::{
    arguments::{Shared, invalid},
    dispatch::{ArgumentRole, Arguments, PanelWording, Scope, Tool, ToolContext},
    response::Reply,
};

#[derive(Deserialize, JsonSchema)]
pub struct ReadPage {
    /// `interactive` leaves out prose, and keeps links, controls, headings and landmarks.
    filter: Option<Filter>,
    /// How many levels of the outline to show, from 1. Deeper lines are only counted.
    depth: Option<usize>,
    /// Read only this element, this frame, or this heading's section: a ref or any other selector.
    ref_id: Option<String>,
    /// Continue in page order from a cursor that an earlier reply gave. Use the same `filter` and `ref_id`. `0` is the
    /// start.
    cursor: Option<String>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Filter {
    All,
    Interactive,
}

impl ReadPage {
    fn cursor(&self) -> Result<Option<Cursor>> {
        let parsed = self.cursor.as_deref().map(|cursor| cursor.trim().parse()).transpose();
        parsed.map_err(|_| invalid("cursor", "copy it from a reply of read_page, or give 0 for the start"))
    }
}

impl Tool for ReadPage {
    const NAME: &str = "read_page";
    const DESCRIPTION: &str = "Outline of what is visible, with refs: [link]ref_1, button \"Name\" ref_2 (~ marks a \
        guessed name). Long pages are folded: open a part by ref_id, or read on by cursor.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const READ_ONLY: bool = true;
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars, Shared::OutputFile];
    const PANEL_WORDING: PanelWording = &[("", "Read the page")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        if self.depth == Some(0) {
            return Err(invalid("depth", "it must be 1 or more"));
        }
        self.cursor().map(|_| Scope::Page(Effect::Reads))
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let page = context.page()?;
        let pending = settle::wait_for_first_read(page).await;
        let outline = read_within(page, self.ref_id.as_deref(), async |scope| {
            let only_interactive = self.filter == Some(Filter::Interactive);
            let (budget, cursor) = (context.budget(), self.cursor()?);
            outline::read(
                page,
                OutlineOptions { scope, only_interactive, depth: self.depth, cursor, ..OutlineOptions::within(budget) },
            )
            .await
        });
        let reply = match outline.await? {
            outline if outline.is_empty() => Reply::saying("nothing to show: no such content is visible there"),
            outline => Reply::default().page(&page.top()?.url, outline),
        };
        Ok(pending
            .into_iter()
            .fold(reply, |reply, reason| reply.note(format!("still pending: the page's start ({reason})"))))
    }

    fn argument_role(path: &[&str], arguments: &Arguments) -> Option<ArgumentRole> {
        match path {
            ["ref_id"] => Some(ArgumentRole::Target),
            ["cursor"] if arguments["cursor"].is_string() => Some(ArgumentRole::VisitOnly),
            _ => None,
        }
    }
}
