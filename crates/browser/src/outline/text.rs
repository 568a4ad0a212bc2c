//! A page's text, with that of its frames in place, and the page as a PDF.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use tabwright_protocol::{
    ErrorCode,
    page::{
        NodeId,
        outline::{ReadText, SLOT, TextFormat},
    },
};

use super::Frame;
use crate::{
    BrowserError, Document, Element, Fault, Page, Result,
    cdp::{Done, commands, received},
};

commands! {
    "Page.printToPDF" PrintToPdf { print_background: bool, transfer_mode: &'static str } => Printed;
    "IO.read" ReadStream { handle: String, size: usize } => Chunk;
    "IO.close" CloseStream { handle: String } => Done;
}

received! {
    Printed { stream: String }
    Chunk { data: String, base64_encoded: bool, eof: bool }
}

const PRINTING_PATIENCE: Duration = Duration::from_secs(45);
const CHUNK_BYTES: usize = 1 << 20;
const LARGEST_PDF: usize = 100 << 20;

#[derive(Debug)]
pub struct Content {
    pub text: String,
    /// It is only the main content, and the page has more.
    pub partial: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("The page shows a credential, which a PDF cannot mask. Save it as Markdown instead.")]
struct SecretInSight;

impl Fault for SecretInSight {
    fn code(&self) -> ErrorCode {
        ErrorCode::Denied
    }
}

impl Page {
    /// Without a scope, the main content if the page marks it.
    pub async fn content(&self, format: TextFormat, scope: Option<&Element>) -> Result<Content> {
        self.retry_if_detached(|| self.content_once(format, scope)).await
    }

    async fn content_once(&self, format: TextFormat, scope: Option<&Element>) -> Result<Content> {
        let main = scope.is_none();
        let (start, scope) = self.starting_point(scope).await?;
        let frames = self.texts(&start, format, scope, main).await?;
        let partial = matches!(&frames, Frame::Read { value, .. } if value.partial);
        Ok(Content { text: joined(frames), partial })
    }

    async fn texts(
        &self,
        start: &Document,
        format: TextFormat,
        scope: Option<NodeId>,
        main: bool,
    ) -> Result<Frame<Content>> {
        self.through_frames(start, &|document| {
            let is_first = document.id == start.id;
            let reveal = self.reveals_secrets(&document);
            let call = ReadText { format, scope: scope.filter(|_| is_first), main: main && is_first, reveal };
            Box::pin(async move {
                let read = self.call(&document, &call).await?;
                Ok((Content { text: read.text, partial: read.partial }, read.frames))
            })
        })
        .await
    }

    /// A print shows every frame and field, so it needs all their sites, and no secret in sight.
    async fn check_printable(&self, top: &Document, holds_secret: impl Fn(&str) -> bool) -> Result<()> {
        let texts = || async { Result::Ok(self.texts(top, TextFormat::Text, None, false).await?.flattened()) };
        let mut frames = texts().await?;
        loop {
            let site_if_closed =
                |frame: &Frame<_>| if let Frame::Closed(it) = frame { Some(it.site.clone()) } else { None };
            let closed: Vec<_> = frames.iter().filter_map(site_if_closed).collect();
            if closed.is_empty() {
                break;
            }
            self.gate().request(&closed).await?;
            closed.iter().try_for_each(|site| self.gate().check(site))?;
            frames = texts().await?;
        }
        match frames.iter().any(|frame| matches!(frame, Frame::Read { value, .. } if holds_secret(&value.text))) {
            true => Err(SecretInSight.into()),
            false => Ok(()),
        }
    }

    /// All the visible text, main content or not.
    pub(crate) async fn whole_text(&self) -> Result<String> {
        Ok(joined(self.texts(&self.top()?, TextFormat::Text, None, false).await?))
    }

    /// The top document as Chrome prints it, frames and all.
    pub async fn print(&self, holds_secret: impl Fn(&str) -> bool) -> Result<Vec<u8>> {
        let top = self.top()?;
        self.check_printable(&top, holds_secret).await?;
        let print = PrintToPdf { print_background: true, transfer_mode: "ReturnAsStream" };
        let handle = self.send_within(&top, &print, PRINTING_PATIENCE).await?.stream;
        let mut pdf = Vec::new();
        let read = async {
            loop {
                let chunk = self.send(&top, &ReadStream { handle: handle.clone(), size: CHUNK_BYTES }).await?;
                match chunk.base64_encoded {
                    true => BASE64_STANDARD
                        .decode_vec(chunk.data, &mut pdf)
                        .map_err(|error| BrowserError::Refused { method: "IO.read", message: error.to_string() })?,
                    false => pdf.extend(chunk.data.bytes()),
                }
                if pdf.len() > LARGEST_PDF {
                    return Err(BrowserError::TooLarge.into());
                } else if chunk.eof {
                    return Result::Ok(());
                }
            }
        };
        let outcome = read.await;
        drop(self.send(&top, &CloseStream { handle }).await);
        outcome.map(|()| pdf)
    }
}

fn joined(frame: Frame<Content>) -> String {
    let excuse = frame.excuse();
    let Frame::Read { value, inner, .. } = frame else { return format!("frame {}", excuse.unwrap_or_default()) };
    let mut inner = inner.into_iter().map(|(_, frame)| joined(frame));
    let mut pieces = value.text.split(SLOT);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| text + &inner.next().unwrap_or_default() + piece)
}
