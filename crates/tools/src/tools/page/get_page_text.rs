use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{Result, outline};
use tabwright_policy::MARK;
use tabwright_protocol::{agent::ToolSet, page::outline::TextFormat};
use tabwright_state::Effect;

use super::scope::read_within;
use crate::{
    arguments::{self, Shared, mismatched},
    dispatch::{ArgumentRole, Arguments, PanelWording, Scope, Tool, ToolContext},
    response::{Data, Reply},
};

/// Room for the notes on what was left out.
const NOTE_CHARS: usize = 60;

#[derive(Deserialize, JsonSchema)]
pub struct GetPageText {
    /// Read this element or frame instead of the main content. `body` is the whole page.
    r#ref: Option<String>,
    /// By default `markdown`, or what the ending of `output_file` suggests. `html` has only what is visible.
    /// `metadata` is JSON: meta tags, JSON-LD, headings and links.
    format: Option<Format>,
    /// Read on from a place that a reply gave, with the same `ref` and `format`.
    cursor: Option<usize>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Format {
    Markdown,
    Text,
    Html,
    Metadata,
}

impl GetPageText {
    fn format(&self, ending: Option<&str>) -> Result<TextFormat> {
        Ok(match (self.format, ending) {
            (Some(Format::Metadata), None | Some("json" | "txt")) | (None, Some("json")) => TextFormat::Metadata,
            (Some(Format::Html), None | Some("html" | "htm" | "txt")) | (None, Some("html" | "htm")) => {
                TextFormat::Html
            }
            (Some(Format::Text), None | Some("txt" | "md" | "markdown")) | (None, Some("txt")) => TextFormat::Text,
            (Some(Format::Markdown), None | Some("txt" | "md" | "markdown")) | (None, _) => TextFormat::Markdown,
            _ => return Err(mismatched("The ending of `output_file` does not fit `format`. Leave `format` out.")),
        })
    }
}

impl Tool for GetPageText {
    const NAME: &str = "get_page_text";
    const DESCRIPTION: &str = "The page's main content (or ref's) to read or save, without refs. metadata: meta tags, \
        JSON-LD, headings, links. An output_file ending in .pdf prints the page.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const READ_ONLY: bool = true;
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars, Shared::OutputFile];
    const PANEL_WORDING: PanelWording = &[("", "Read the page's text")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        Ok(Scope::Page(Effect::Reads))
    }

    fn formats(&self) -> &'static [arguments::Format] {
        use arguments::Format::{Html, Json, Markdown, Pdf, Text};
        &[Markdown, Text, Html, Json, Pdf]
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let page = context.page()?;
        let ending = context.shared.output_file.as_ref().map(|name| name.ending());
        if ending == Some("pdf") {
            if self.r#ref.is_some() || self.format.is_some() || self.cursor.is_some() {
                return Err(mismatched("A PDF is of the whole page. Leave out `ref`, `format` and `cursor`."));
            }
            let pdf = outline::print_to_pdf(page, |text| context.secrets.mask(text).contains(MARK)).await?;
            return Ok(Reply::default().data(Data::Bytes(pdf)));
        }
        let format = self.format(ending)?;
        let content = read_within(page, self.r#ref.as_deref(), async |scope| {
            outline::read_text(page, format, scope.as_ref()).await
        })
        .await?;
        let start = self.cursor.unwrap_or(0);
        // Masked whole, or a cursor could start in the middle of a credential.
        let text = context.secrets.mask(&content.text);
        let (part, rest) = portion(&text, start, context.budget().saturating_sub(NOTE_CHARS).max(NOTE_CHARS));

        let mut reply = Reply::default().page(&page.top()?.url, part);
        if part.is_empty() {
            reply =
                reply.note(if start == 0 { "no text is visible there" } else { "the text ends before that cursor" });
        }
        if content.partial && start == 0 {
            reply = reply.note("main content only; ref=body has the rest");
        }
        if !rest.is_empty() {
            reply = reply.note(format!(
                "{} more characters, cursor={}",
                rest.chars().count(),
                start + part.chars().count()
            ));
        }
        Ok(reply)
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        (path == ["ref"]).then_some(ArgumentRole::Target)
    }
}

/// Up to `room` characters from `start`, and what follows. It ends at a line or word, so that no secret is split in two.
fn portion(text: &str, start: usize, room: usize) -> (&str, &str) {
    let byte_at = |text: &str, chars| text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at);
    let text = &text[byte_at(text, start)..];
    let limit = byte_at(text, room);
    let after_last = |separator| text[..limit].rfind(separator).map(|at| at + 1).filter(|&end| end > limit / 2);
    text.split_at(if limit == text.len() { limit } else { after_last('\n').or(after_last(' ')).unwrap_or(limit) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn portions_join_up_to_the_whole_text() {
        let text = "héllo wörld, 世界\n".repeat(40) + &"x".repeat(100);
        let mut read = String::new();
        while read.len() < text.len() {
            let (part, _) = portion(&text, read.chars().count(), 37);
            assert!((1..=37).contains(&part.chars().count()));
            read += part;
        }
        assert_eq!(read, text);
        assert_eq!(portion(&text, 9999, 37), ("", ""));
    }
}
