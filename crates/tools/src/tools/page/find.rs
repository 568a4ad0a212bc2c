use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Result, outline};
use tabwright_protocol::agent::ToolSet;
use tabwright_state::Effect;

use super::{pdf, scope::read_within};
use crate::{
    arguments::{Shared, check_range, invalid},
    dispatch::{ArgumentRole, Arguments, PanelWording, Scope, Tool, ToolContext},
    response::Reply,
};

const DEFAULT_LIMIT: usize = 10;
const MAX_LIMIT: usize = 200;
const MAX_QUERY_CHARS: usize = 500;

#[derive(Deserialize, JsonSchema)]
pub struct Find {
    /// Words from the element's name or text, optionally with its kind: `search box`, `delete button Bob`.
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
    const SCRIPT_RESULT: Option<&str> = Some(
        "Reply & { total: number; \
        matches: { ref: string | null; role: string; name: string; text: string; href: string | null }[] }",
    );
    const PANEL_WORDING: PanelWording = &[("", "Search the page")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        if !(1..=MAX_QUERY_CHARS).contains(&self.query.trim().chars().count()) {
            return Err(invalid("query", format!("it must have from 1 to {MAX_QUERY_CHARS} characters")));
        }
        check_range("limit", self.limit, 1..=MAX_LIMIT)?;
        Ok(Scope::Page(Effect::Reads))
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let page = context.page()?;
        let limit = self.limit.unwrap_or(if context.wants_fields { MAX_LIMIT } else { DEFAULT_LIMIT });
        let (mut found, pdfs) = read_within(page, self.r#ref.as_deref(), async |scope| {
            let found = outline::find(page, &self.query, scope.as_ref(), limit).await?;
            Ok((found, outline::visible_pdfs(page, scope.as_ref()).await?))
        })
        .await?;

        let (mut in_pdfs, mut notes) = (Vec::new(), Vec::new());
        for document in pdfs.iter().take(pdf::MAX_PDFS) {
            match pdf::read(context, document).await {
                Ok(content) => {
                    in_pdfs.extend(pdf::search(&content.masked_pages(context), &self.query));
                    notes.extend(content.gaps());
                }
                Err(failure) if document.parent.is_none() => return Err(failure),
                Err(failure) => notes.push(failure.to_string()),
            }
        }
        if pdfs.len() > pdf::MAX_PDFS {
            notes.push(format!("only {} of {} PDFs were searched; pass the ref of another", pdf::MAX_PDFS, pdfs.len()));
        }
        if !found.missing.is_empty() && in_pdfs.is_empty() {
            notes.push(format!("the best match lacks: {}", found.missing.join(", ")));
        }
        if found.is_cut {
            notes.push("the page is too large to search whole; pass the ref or selector of a later part".to_owned());
        }
        if found.is_partly_drawn {
            notes.push("a list draws only the rows near its view; extract with scroll reads the others".to_owned());
        }
        // The two kinds of match have no common score, so each may take half of the list.
        found.total += in_pdfs.len();
        found.matches.truncate(limit - in_pdfs.len().min(limit / 2));
        let in_pdf =
            |line: String| outline::Match { role: "text".into(), text: line.clone(), line, ..Default::default() };
        found.matches.extend(in_pdfs.into_iter().take(limit - found.matches.len()).map(in_pdf));

        let mut spent = 0;
        let lines = found.matches.iter().map(|found| found.line.as_str()).take_while(|line| {
            spent += line.chars().count() + 1;
            spent <= context.budget()
        });
        let lines: Vec<_> = lines.collect();
        let summary = match (lines.len(), found.total) {
            (_, 0) if !pdfs.is_empty() => "no match; try fewer words, or get_page_text".to_owned(),
            (_, 0) => "no match among what is visible; try other words, or read_page".to_owned(),
            (1, 1) => "1 match".to_owned(),
            (shown, total) if shown == total => format!("{total} matches"),
            (shown, total) => format!("best {shown} of {total} matches"),
        };
        let mut reply = Reply::saying(summary).page(&page.top()?.url, lines.join("\n"));
        if context.wants_fields {
            reply = reply.field("matches", &found.matches).field("total", found.total);
        }
        let reply = notes.into_iter().fold(reply, Reply::note);
        Ok(match found.denied_origins.join(", ").as_str() {
            "" => reply,
            origins => reply.note(format!("frames not searched, as their sites are not granted: {origins}")),
        })
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        (path == ["ref"]).then_some(ArgumentRole::Target)
    }
}
