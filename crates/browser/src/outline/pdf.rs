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
    pdf::MAX_PDF_BYTES,
    tab::Document,
};

const PRINT_TIMEOUT: Duration = Duration::from_secs(45);
const CHUNK_BYTES: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
#[error("The page shows a credential, which a PDF cannot mask. Save it as Markdown instead.")]
struct VisibleSecret;

impl Fault for VisibleSecret {
    fn code(&self) -> ErrorCode {
        ErrorCode::Denied
    }
}

#[derive(Debug, thiserror::Error)]
#[error("The page shows a PDF, so it was not printed. Repeat the call to save that PDF.")]
struct ShowsPdf;

impl Fault for ShowsPdf {
    fn code(&self) -> ErrorCode {
        ErrorCode::BadArguments
    }
}

/// A PDF includes every frame and cannot be masked, so all the frames' sites must be granted and no secret may be
/// visible.
async fn check_printable(page: &Page, top: &Document, holds_secret: impl Fn(&str) -> bool) -> Result<()> {
    let texts =
        || async { Result::Ok(text::read_frame_texts(page, top, TextFormat::Text, None, false).await?.into_flat()) };
    let mut frames = texts().await?;
    loop {
        // A frame turns out to hold a PDF only once its site has been granted.
        if frames.iter().any(|frame| matches!(frame, FrameResult::Read { document, .. } if document.is_pdf)) {
            return Err(ShowsPdf.into());
        }
        let denied_site = |frame: &FrameResult<_>| {
            if let FrameResult::Denied(document) = frame { Some(document.site.clone()) } else { None }
        };
        let denied: Vec<_> = frames.iter().filter_map(denied_site).collect();
        if denied.is_empty() {
            break;
        }
        page.gate().request(&denied).await?;
        denied.iter().try_for_each(|site| page.gate().check(site))?;
        frames = texts().await?;
    }
    match frames.iter().any(|frame| matches!(frame, FrameResult::Read { value, .. } if holds_secret(&value.text))) {
        true => Err(VisibleSecret.into()),
        false => Ok(()),
    }
}

/// Prints the top document, including its frames.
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
