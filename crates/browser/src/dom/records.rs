//! Reads repeated records, such as table rows, from all of a tab's visible frames.

use tabwright_protocol::{
    ErrorCode,
    page::extract::{InferRecords, ReadRecords, RecordBatch, RecordSpec, RecordsRead},
};

use super::frames::{self, FrameResult};
use crate::{
    error::{Fault, Result},
    page::Page,
    tab::Document,
    text::{origin_of, quoted},
};

#[derive(Debug, thiserror::Error)]
#[error("{} is neither CSS nor XPath. Correct it, or leave the spec out to have one inferred.", quoted(.0, 120))]
struct InvalidSelector(String);

impl Fault for InvalidSelector {
    fn code(&self) -> ErrorCode {
        ErrorCode::BadArguments
    }
}

#[derive(Default)]
pub struct FirstBatches {
    /// One for each document, the top one first.
    pub batches: Vec<(Document, RecordBatch)>,
    /// The origins of visible frames that are not granted.
    pub denied_origins: Vec<String>,
    /// The number of visible frames that did not answer.
    pub unavailable_frames: usize,
}

pub async fn read_first(page: &Page, request: &ReadRecords) -> Result<FirstBatches> {
    let frames = frames::visit_frames(page, &page.top()?, &|document| {
        Box::pin(async move {
            let mut batch = read(page, &document, request).await?;
            let frames = std::mem::take(&mut batch.frames);
            Ok((batch, frames))
        })
    })
    .await?;
    let mut first = FirstBatches::default();
    for frame in frames.into_flat() {
        match frame {
            FrameResult::Read { document, value, .. } => first.batches.push((document, value)),
            FrameResult::Denied(document) => first.denied_origins.push(origin_of(document.site.as_str())),
            FrameResult::Unavailable | FrameResult::PdfViewer => first.unavailable_frames += 1,
        }
    }
    first.denied_origins.sort();
    first.denied_origins.dedup();
    Ok(first)
}

pub async fn read(page: &Page, document: &Document, request: &ReadRecords) -> Result<RecordBatch> {
    let may_scroll = request.may_scroll && page.gate().check_input(&document.site).is_ok();
    match page.call(document, &ReadRecords { may_scroll, ..request.clone() }).await? {
        RecordsRead::Batch(batch) => Ok(batch),
        RecordsRead::InvalidSelector(selector) => Err(InvalidSelector(selector).into()),
    }
}

/// Infers a spec for the tab's main list. If the `record` selector is given, only the fields are inferred.
pub async fn infer(page: &Page, request: &InferRecords) -> Result<Option<RecordSpec>> {
    let frames = frames::visit_frames(page, &page.top()?, &|document| {
        Box::pin(async move {
            let may_scroll = request.may_scroll && page.gate().check_input(&document.site).is_ok();
            let inference = page.call(&document, &InferRecords { may_scroll, ..request.clone() }).await?;
            Ok((inference.spec.map(|spec| (inference.score, spec)), inference.frames))
        })
    })
    .await?;
    let scored = frames.into_values().0.into_iter().filter_map(|(_, scored)| scored);
    Ok(scored.max_by(|(one, _), (other, _)| one.total_cmp(other)).map(|(_, spec)| spec))
}
