use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Result,
    outline::{self, TextPart},
};
use tabwright_policy::MARK;
use tabwright_protocol::{
    agent::ToolSet,
    page::outline::{OmittedText, TextFormat},
};
use tabwright_state::Effect;

use super::{pdf, scope::read_within};
use crate::{
    arguments::{self, Shared, bad_combination, invalid},
    dispatch::{ArgumentRole, Arguments, PanelWording, Scope, Tool, ToolContext},
    response::{Data, Reply},
};

/// The space reserved for the notes about omitted text.
const NOTE_CHARS: usize = 60;

#[derive(Deserialize, JsonSchema)]
pub struct GetPageText {
    /// Read this element or frame instead of the main content. `body` is the whole page.
    r#ref: Option<String>,
    /// The default is the format that the extension of `output_file` implies, or else `markdown`. `html` includes only
    /// what is visible. `metadata` is JSON with meta tags, JSON-LD, headings and links.
    format: Option<Format>,
    /// Continue from a cursor that an earlier reply gave. Use the same `ref` and `format`.
    cursor: Option<usize>,
    /// Start at this page of a PDF, counting from 1.
    page: Option<usize>,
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
    fn format(&self, extension: Option<&str>) -> Result<TextFormat> {
        Ok(match (self.format, extension) {
            (Some(Format::Metadata), None | Some("json" | "txt")) | (None, Some("json")) => TextFormat::Metadata,
            (Some(Format::Html), None | Some("html" | "htm" | "txt")) | (None, Some("html" | "htm")) => {
                TextFormat::Html
            }
            (Some(Format::Text), None | Some("txt" | "md" | "markdown")) | (None, Some("txt")) => TextFormat::Text,
            (Some(Format::Markdown), None | Some("txt" | "md" | "markdown")) | (None, _) => TextFormat::Markdown,
            _ => return Err(bad_combination("The ending of `output_file` does not fit `format`. Leave `format` out.")),
        })
    }

    /// The character at which the reply starts.
    fn start(&self, page_starts: &[usize]) -> Result<usize> {
        match (self.cursor, self.page) {
            (Some(cursor), _) => Ok(cursor),
            (None, None) => Ok(0),
            (None, Some(_)) if page_starts.is_empty() => {
                Err(invalid("page", "no PDF with page numbers is shown there"))
            }
            (None, Some(page)) => (page.checked_sub(1).and_then(|index| page_starts.get(index).copied()))
                .ok_or_else(|| invalid("page", format!("it must be from 1 to {}", page_starts.len()))),
        }
    }

    /// Saves the PDF that the tab shows, or else prints the page.
    async fn save_pdf(&self, context: &ToolContext) -> Result<Reply> {
        if self.format.is_some() || self.cursor.is_some() || self.page.is_some() {
            return Err(bad_combination("A PDF is saved whole. Leave out `format`, `cursor` and `page`."));
        }
        let page = context.page()?;
        let shown =
            read_within(page, self.r#ref.as_deref(), async |scope| outline::visible_pdfs(page, scope.as_ref()).await);
        match &shown.await?[..] {
            [] if self.r#ref.is_some() => {
                Err(bad_combination("No PDF is shown there, and a print is of the whole page. Leave out `ref`."))
            }
            [] => {
                let pdf = outline::print_to_pdf(page, |text| context.secrets.mask(text).contains(MARK)).await?;
                Ok(Reply::default().data(Data::Bytes(pdf)))
            }
            [embedded] if embedded.parent.is_some() && self.r#ref.is_none() => {
                Ok(pdf::save(context, embedded).await?.note("the file is the PDF in the page, not a print of the page"))
            }
            [document] => pdf::save(context, document).await,
            several => Err(bad_combination(format!("{} PDFs are shown. Pass the ref of one's frame.", several.len()))),
        }
    }
}

impl Tool for GetPageText {
    const NAME: &str = "get_page_text";
    const DESCRIPTION: &str = "The page's main content (or ref's) to read or save, without refs. Reads PDFs. \
        metadata: meta tags, JSON-LD, headings, links. An output_file ending in .pdf saves the PDF or prints the page.";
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
        let extension = context.shared.output_file.as_ref().map(|name| name.extension());
        if extension == Some("pdf") {
            return self.save_pdf(context).await;
        }
        let format = self.format(extension)?;
        let content = read_within(page, self.r#ref.as_deref(), async |scope| {
            outline::read_text(page, format, scope.as_ref()).await
        })
        .await?;
        // Mask before splitting. Otherwise a cursor could start inside a credential, which would not be recognised.
        let JoinedText { text, page_starts, mut notes } = join_masked(context, &content.parts, format).await?;
        let start = self.start(&page_starts)?;
        if self.cursor.is_some_and(|cursor| cursor > 0) {
            notes.clear();
        } else {
            notes.extend(omission_note(content.omitted));
        }
        let reserved = NOTE_CHARS + notes.iter().map(String::len).sum::<usize>();
        let (part, rest) = split_chunk(&text, start, context.budget().saturating_sub(reserved).max(NOTE_CHARS));

        let mut reply = Reply::default().page(&page.top()?.url, part);
        if part.is_empty() {
            reply =
                reply.note(if start == 0 { "no text is visible there" } else { "the text ends before that cursor" });
        }
        reply = notes.into_iter().fold(reply, Reply::note);
        if !rest.is_empty() {
            let cursor = start + part.chars().count();
            reply = reply.note(format!("{} more characters, cursor={cursor}", rest.chars().count()));
        }
        Ok(reply)
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        (path == ["ref"]).then_some(ArgumentRole::Target)
    }
}

#[derive(Default)]
struct JoinedText {
    text: String,
    /// The character at which each page of the first PDF starts.
    page_starts: Vec<usize>,
    /// What the text of its PDFs lacks.
    notes: Vec<String>,
}

/// A PDF that cannot be read fails the call only if there is nothing else to read.
async fn join_masked(context: &ToolContext, parts: &[TextPart], format: TextFormat) -> Result<JoinedText> {
    let (mut joined, mut pdf_count) = (JoinedText::default(), 0);
    for part in parts {
        match part {
            TextPart::Text(text) => joined.text += &context.secrets.mask(text),
            TextPart::Pdf(_) if matches!(format, TextFormat::Html | TextFormat::Metadata) => {
                joined.notes = vec!["a PDF's text is given only in the formats markdown and text".to_owned()];
            }
            TextPart::Pdf(_) if pdf_count == pdf::MAX_PDFS => joined.text += "frame (another PDF: pass its ref)",
            TextPart::Pdf(document) => {
                pdf_count += 1;
                match pdf::read(context, document).await {
                    Ok(content) => joined.append_pdf(context, &content, pdf_count == 1),
                    Err(failure) if parts.len() == 1 => return Err(failure),
                    Err(failure) => {
                        joined.text += "frame (a PDF that was not read)";
                        joined.notes.push(failure.to_string());
                    }
                }
            }
        }
    }
    Ok(joined)
}

impl JoinedText {
    fn append_pdf(&mut self, context: &ToolContext, content: &pdf::Content, is_first: bool) {
        let mut length = self.text.chars().count();
        for (number, text) in content.masked_pages(context) {
            let heading = number.map(|number| format!("[PDF page {number} of {}]\n", content.page_count()));
            if is_first && number.is_some() {
                self.page_starts.push(length);
            }
            let section = format!("{}{text}\n\n", heading.unwrap_or_default());
            length += section.chars().count();
            self.text += &section;
        }
        self.text.truncate(self.text.trim_end().len());
        self.notes.extend(content.gaps());
    }
}

fn omission_note(OmittedText { characters, frames }: OmittedText) -> Option<String> {
    let rest = match (characters, frames) {
        (0, 0) => return None,
        (_, 0) => format!("about {characters} more characters"),
        (_, 1) => format!("about {characters} more characters and a frame"),
        _ => format!("about {characters} more characters and {frames} frames"),
    };
    Some(format!("main content only; ref=body has {rest}"))
}

/// Returns up to `room` characters from `start`, and the text after them. The split is made after a line or a word
/// where possible, so that a secret is not cut in two.
fn split_chunk(text: &str, start: usize, room: usize) -> (&str, &str) {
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
    fn chunks_join_up_to_the_whole_text() {
        let text = "héllo wörld, 世界\n".repeat(40) + &"x".repeat(100);
        let mut read = String::new();
        while read.len() < text.len() {
            let (part, _) = split_chunk(&text, read.chars().count(), 37);
            assert!((1..=37).contains(&part.chars().count()));
            read += part;
        }
        assert_eq!(read, text);
        assert_eq!(split_chunk(&text, 9999, 37), ("", ""));
    }
}
