//! Gets the content of a document that is a PDF. Chrome shows it in a viewer that is closed to extensions, and keeps no
//! copy that DevTools could read.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use tabwright_protocol::{
    ErrorCode,
    page::pdf::{FetchPdf, PdfChunk, ReadPdfChunk, ReadPdfViewerText},
};
use tokio::time::timeout;

use crate::{
    cdp::page::GetNavigationHistory,
    error::{Fault, Result},
    page::Page,
    tab::Document,
};

pub(crate) const MAX_PDF_BYTES: usize = 100 << 20;
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(45);
/// Readers accept a PDF whose header starts within this many bytes.
const HEADER_SEARCH_BYTES: usize = 1024;

#[derive(Debug, thiserror::Error)]
pub enum PdfError {
    #[error(
        "Chrome's PDF viewer takes no clicks or keys from agents. get_page_text and find read the PDF, and scroll \
         moves it for a screenshot."
    )]
    TakesNoInput,
    #[error("The PDF is over {} MB, which is too large to read or save. Screenshots show it.", MAX_PDF_BYTES >> 20)]
    TooLarge,
    #[error("The PDF did not arrive within {} s. Try again, or take screenshots.", DOWNLOAD_TIMEOUT.as_secs())]
    TooSlow,
}

impl Fault for PdfError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::TakesNoInput => ErrorCode::RestrictedPage,
            Self::TooLarge => ErrorCode::TooLarge,
            Self::TooSlow => ErrorCode::Timeout,
        }
    }
}

/// Why a PDF's file cannot be had.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub enum NoFile {
    #[error("it is the answer to a form, which is never sent twice")]
    FormAnswer,
    #[error("its URL no longer gives it")]
    UrlExpired,
}

pub(crate) fn refuse_input(document: &Document) -> Result<()> {
    if document.is_pdf { Err(PdfError::TakesNoInput.into()) } else { Ok(()) }
}

/// The PDF's own bytes, from Chrome's cache or else from a second request.
pub async fn download(page: &Page, document: &Document) -> Result<std::result::Result<Vec<u8>, NoFile>> {
    page.check(document)?;
    if is_form_answer(page, document).await? {
        return Ok(Err(NoFile::FormAnswer));
    }
    let fetching = async {
        // Chrome caches a frame's document apart from what scripts fetch, so a copy found there would be an older one.
        if document.parent.is_none()
            && let Some(cached) = fetch(page, document, true).await?
        {
            return Ok(Some(cached));
        }
        fetch(page, document, false).await
    };
    Ok(timeout(DOWNLOAD_TIMEOUT, fetching).await.map_err(|_| PdfError::TooSlow)??.ok_or(NoFile::UrlExpired))
}

/// The text that Chrome's viewer holds, with no page breaks. `None` if the viewer has not opened the PDF.
pub async fn read_viewer_text(page: &Page, document: &Document) -> Result<Option<String>> {
    page.call(document, &ReadPdfViewerText {}).await
}

/// A GET of such a PDF's URL would give something else, and might have effects of its own.
async fn is_form_answer(page: &Page, document: &Document) -> Result<bool> {
    let is_post = {
        let state = page.tab().state();
        let loader = state.frames.frame_of(document).map(|frame| &frame.loader_id);
        let request = state.network.iter().rev().find(|it| it.is_document() && Some(&it.loader_id) == loader);
        request.map(|request| request.exchange.method != "GET")
    };
    match is_post {
        Some(is_post) => Ok(is_post),
        // The PDF was loaded before requests were recorded.
        None if document.parent.is_none() => {
            let history = page.send(document, &GetNavigationHistory {}).await?;
            Ok(history.entries.get(history.current_index).is_some_and(|entry| entry.transition_type == "form_submit"))
        }
        None => Ok(false),
    }
}

/// `None` if the fetch fails, or gives something that is not a PDF.
async fn fetch(page: &Page, document: &Document, from_cache: bool) -> Result<Option<Vec<u8>>> {
    page.call(document, &FetchPdf { from_cache }).await?;
    let mut bytes = Vec::new();
    loop {
        match page.call(document, &ReadPdfChunk {}).await? {
            PdfChunk::Base64(chunk) if BASE64_STANDARD.decode_vec(&chunk, &mut bytes).is_ok() => {}
            PdfChunk::Finished => break,
            _ => return Ok(None),
        }
        if bytes.len() > MAX_PDF_BYTES {
            return Err(PdfError::TooLarge.into());
        }
    }
    let has_header = bytes.windows(5).take(HEADER_SEARCH_BYTES).any(|window| window == b"%PDF-");
    Ok(has_header.then_some(bytes))
}
