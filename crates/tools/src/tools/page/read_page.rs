use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Cursor, OutlineOptions, Result};
use tabwright_protocol::agent::ToolSet;
use tabwright_state::Effect;

use crate::{
    arguments::{Shared, invalid},
    dispatch::{
        context::Call,
        tool::{Scope, Tool},
    },
    response::reply::Reply,
};

#[derive(Deserialize, JsonSchema)]
pub struct ReadPage {
    /// `interactive` leaves out prose, and keeps links, controls, headings and landmarks.
    filter: Option<Filter>,
    /// How many levels of indentation to show, from 1. Deeper lines are counted.
    depth: Option<usize>,
    /// Read only this element, this frame, or this heading's section: a ref or any other selector.
    ref_id: Option<String>,
    /// Read on in order from a place that a reply gave, with the same `filter` and `ref_id`. `0` is the start.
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

    fn scope(&self) -> Result<Scope> {
        if self.depth == Some(0) {
            return Err(invalid("depth", "it must be 1 or more"));
        }
        self.cursor().map(|_| Scope::Page(Effect::Reads))
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let page = call.page()?;
        let starting = page.await_first_look().await;
        let outline = {
            call.read_within(self.ref_id.as_deref(), async |scope| {
                let options = OutlineOptions {
                    budget: call.budget(),
                    scope,
                    only_interactive: self.filter == Some(Filter::Interactive),
                    depth: self.depth,
                    cursor: self.cursor()?,
                };
                page.outline(options).await
            })
        };
        let reply = match outline.await? {
            outline if outline.is_empty() => Reply::saying("nothing to show: no such content is visible there"),
            outline => Reply::default().page(&page.top()?.url, outline),
        };
        Ok(starting
            .into_iter()
            .fold(reply, |reply, reason| reply.note(format!("still pending: the page's start ({reason})"))))
    }
}
