//! Reads a page's text, with that of its frames in place.

use tabwright_protocol::page::{
    NodeId,
    outline::{OmittedText, PageText, ReadText, SLOT, TextFormat},
};

use crate::{
    dom::{self, Element, FrameResult},
    error::Result,
    page::Page,
    tab::Document,
};

#[derive(Debug)]
pub struct TextContent {
    pub parts: Vec<TextPart>,
    pub omitted: OmittedText,
}

#[derive(Debug)]
pub enum TextPart {
    Text(String),
    /// A PDF on a granted site, whose text belongs here.
    Pdf(Document),
}

/// Without a scope, reads only the main content if the page marks it.
pub async fn read_text(page: &Page, format: TextFormat, scope: Option<&Element>) -> Result<TextContent> {
    page.retry_if_detached(|| read_text_once(page, format, scope)).await
}

async fn read_text_once(page: &Page, format: TextFormat, scope: Option<&Element>) -> Result<TextContent> {
    let main = scope.is_none();
    let (start, scope) = super::resolve_scope(page, scope).await?;
    if let Some(node) = scope {
        dom::find_editor_models(page, &start, node).await?;
    }
    let frames = read_frame_texts(page, &start, format, scope, main).await?;
    let omitted = if let FrameResult::Read { value, .. } = &frames { value.omitted } else { OmittedText::default() };
    Ok(TextContent { parts: parts_of(frames), omitted })
}

/// The PDFs on granted sites that are visible in `scope`, or anywhere on the page.
pub async fn visible_pdfs(page: &Page, scope: Option<&Element>) -> Result<Vec<Document>> {
    if !page.documents().iter().any(|document| document.is_pdf) {
        return Ok(Vec::new());
    }
    let (start, scope) = super::resolve_scope(page, scope).await?;
    let (documents, _) = read_frame_texts(page, &start, TextFormat::Text, scope, false).await?.into_values();
    Ok(documents.into_iter().map(|(document, _)| document).filter(|document| document.is_pdf).collect())
}

pub(super) async fn read_frame_texts(
    page: &Page,
    start: &Document,
    format: TextFormat,
    scope: Option<NodeId>,
    main: bool,
) -> Result<FrameResult<PageText>> {
    dom::visit_frames(page, start, &|document| {
        let is_first = document.id == start.id;
        let reveal = page.reveals_secrets(&document);
        let call = ReadText { format, scope: scope.filter(|_| is_first), main: main && is_first, reveal };
        Box::pin(async move {
            let mut read = page.call(&document, &call).await?;
            let frames = std::mem::take(&mut read.frames);
            Ok((read, frames))
        })
    })
    .await
}

/// Reads all the visible text, including what is outside the main content, but not that of PDFs.
pub(crate) async fn read_all_text(page: &Page) -> Result<String> {
    let parts = parts_of(read_frame_texts(page, &page.top()?, TextFormat::Text, None, false).await?);
    Ok(parts.into_iter().filter_map(|part| if let TextPart::Text(text) = part { Some(text) } else { None }).collect())
}

/// Puts each frame's text in its place. Adjacent texts are joined, so that they are masked as one.
fn parts_of(frame: FrameResult<PageText>) -> Vec<TextPart> {
    let mut parts = Vec::new();
    append_frame(frame, &mut parts);
    parts
}

fn append_frame(frame: FrameResult<PageText>, parts: &mut Vec<TextPart>) {
    let placeholder = frame.placeholder();
    match frame {
        FrameResult::Read { document, .. } if document.is_pdf => parts.push(TextPart::Pdf(document)),
        FrameResult::Read { value, inner, .. } => {
            let mut inner = inner.into_iter();
            for (n, piece) in value.text.split(SLOT).enumerate() {
                if n > 0
                    && let Some((_, frame)) = inner.next()
                {
                    append_frame(frame, parts);
                }
                append_text(piece, parts);
            }
        }
        _ => append_text(&format!("frame {}", placeholder.unwrap_or_default()), parts),
    }
}

fn append_text(text: &str, parts: &mut Vec<TextPart>) {
    match parts.last_mut() {
        Some(TextPart::Text(last)) => last.push_str(text),
        _ => parts.push(TextPart::Text(text.to_owned())),
    }
}
