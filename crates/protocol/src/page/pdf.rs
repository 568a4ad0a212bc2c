//! Calls to a document that is a PDF.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::PageScript;
use crate::calls::calls;

calls!(PdfCalls for PageScript {
    FetchPdf => (),
    ReadPdfChunk => PdfChunk,
    ReadPdfViewerText => Option<String>,
});

/// Starts to fetch the document's own URL, from its own origin only.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FetchPdf {
    /// Take it from the HTTP cache, and make no request.
    pub from_cache: bool,
}

/// Takes the bytes that have arrived since the last call, waiting briefly for them.
#[derive(Debug, Serialize, TS)]
pub struct ReadPdfChunk {}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PdfChunk {
    Base64(String),
    Finished,
    Failed,
}

/// Asks Chrome's viewer for all its text. Replies with `None` if the viewer does not answer.
#[derive(Debug, Serialize, TS)]
pub struct ReadPdfViewerText {}
