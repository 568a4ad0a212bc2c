//! Prints a page to PDF.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use tabwright_protocol::{ErrorCode, page::outline::TextFormat};

use super::text;
use crate::{
    cdp::print::{CloseStream, PrintToPdf, ReadStream},
    dom::FrameResult,
    error::{BrowserError, Fault, Result},
    page::Page,
    tab::Document,
};

const PRINT_TIMEOUT: Duration = Duration::from_secs(45);
const CHUNK_BYTES: usize = 1 << 20;
const MAX_PDF_BYTES: usize = 100 << 20;

#[derive(Debug, thiserror::Error)]
#[error("The page shows a credential, which a PDF cannot mask. Save it as Markdown instead.")]
struct VisibleSecret;

impl Fault for VisibleSecret {
    fn code(&self) -> ErrorCode {
        ErrorCode::Denied
    }
}

/// A print shows every frame and field, so it needs all their sites, and no secret in sight.
async fn check_printable(page: &Page, top: &Document, holds_secret: impl Fn(&str) -> bool) -> Result<()> {
    let texts =
        || async { Result::Ok(text::read_frame_texts(page, top, TextFormat::Text, None, false).await?.into_flat()) };
    let mut frames = texts().await?;
    loop {
        let site_if_closed =
            |frame: &FrameResult<_>| if let FrameResult::Denied(it) = frame { Some(it.site.clone()) } else { None };
        let closed: Vec<_> = frames.iter().filter_map(site_if_closed).collect();
        if closed.is_empty() {
            break;
        }
        page.gate().request(&closed).await?;
        closed.iter().try_for_each(|site| page.gate().check(site))?;
        frames = texts().await?;
    }
    match frames.iter().any(|frame| matches!(frame, FrameResult::Read { value, .. } if holds_secret(&value.text))) {
        true => Err(VisibleSecret.into()),
        false => Ok(()),
    }
}

/// The top document as Chrome prints it, frames and all.
pub async fn print_to_pdf(page: &Page, holds_secret: impl Fn(&str) -> bool) -> Result<Vec<u8>> {
    let top = page.top()?;
    check_printable(page, &top, holds_secret).await?;
    let print = PrintToPdf { print_background: true, transfer_mode: "ReturnAsStream" };
    let handle = page.send_with_timeout(&top, &print, PRINT_TIMEOUT).await?.stream;
    let mut pdf = Vec::new();
    let read = async {
        loop {
            let chunk = page.send(&top, &ReadStream { handle: handle.clone(), size: CHUNK_BYTES }).await?;
            match chunk.base64_encoded {
                true => BASE64_STANDARD
                    .decode_vec(chunk.data, &mut pdf)
                    .map_err(|error| BrowserError::Refused { method: "IO.read", message: error.to_string() })?,
                false => pdf.extend(chunk.data.bytes()),
            }
            if pdf.len() > MAX_PDF_BYTES {
                return Err(BrowserError::TooLarge.into());
            } else if chunk.eof {
                return Result::Ok(());
            }
        }
    };
    let outcome = read.await;
    drop(page.send(&top, &CloseStream { handle }).await);
    outcome.map(|()| pdf)
}
