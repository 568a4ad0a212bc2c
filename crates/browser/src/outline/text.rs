//! Reads a page's text, with that of its frames in place.

use tabwright_protocol::page::{
    NodeId,
    outline::{ReadText, SLOT, TextFormat},
};

use crate::{
    dom::{self, Element, FrameResult},
    error::Result,
    page::Page,
    tab::Document,
};

#[derive(Debug)]
pub struct TextContent {
    pub text: String,
    /// Only the main content was read, and the page has more.
    pub partial: bool,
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
    let partial = matches!(&frames, FrameResult::Read { value, .. } if value.partial);
    Ok(TextContent { text: join_frames(frames), partial })
}

pub(super) async fn read_frame_texts(
    page: &Page,
    start: &Document,
    format: TextFormat,
    scope: Option<NodeId>,
    main: bool,
) -> Result<FrameResult<TextContent>> {
    dom::visit_frames(page, start, &|document| {
        let is_first = document.id == start.id;
        let reveal = page.reveals_secrets(&document);
        let call = ReadText { format, scope: scope.filter(|_| is_first), main: main && is_first, reveal };
        Box::pin(async move {
            let read = page.call(&document, &call).await?;
            Ok((TextContent { text: read.text, partial: read.partial }, read.frames))
        })
    })
    .await
}

/// Reads all the visible text, including what is outside the main content.
pub(crate) async fn read_all_text(page: &Page) -> Result<String> {
    Ok(join_frames(read_frame_texts(page, &page.top()?, TextFormat::Text, None, false).await?))
}

fn join_frames(frame: FrameResult<TextContent>) -> String {
    let placeholder = frame.placeholder();
    let FrameResult::Read { value, inner, .. } = frame else {
        return format!("frame {}", placeholder.unwrap_or_default());
    };
    let mut inner = inner.into_iter().map(|(_, frame)| join_frames(frame));
    let mut pieces = value.text.split(SLOT);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + &inner.next().unwrap_or_default() + piece)
}
