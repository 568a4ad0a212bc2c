//! Reading repeated records from all of a tab's visible frames.

use tabwright_protocol::{
    ErrorCode,
    page::extract::{InferRecords, ReadRecords, RecordBatch, RecordSpec, RecordsRead},
};
use tokio::time::Instant;

use crate::{
    Document, Fault, Page, Result,
    network::Request,
    outline::Frame,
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
    /// The origins of visible frames that the gate keeps closed.
    pub closed: Vec<String>,
    /// Visible frames that gave no answer.
    pub silent: usize,
}

impl Page {
    pub async fn first_records(&self, request: &ReadRecords) -> Result<FirstBatches> {
        let frames = self
            .through_frames(&self.top()?, &|document| {
                Box::pin(async move {
                    let mut batch = self.records_in(&document, request).await?;
                    let frames = std::mem::take(&mut batch.frames);
                    Ok((batch, frames))
                })
            })
            .await?;
        let mut first = FirstBatches::default();
        for frame in frames.flattened() {
            match frame {
                Frame::Read { document, value, .. } => first.batches.push((document, value)),
                Frame::Closed(document) => first.closed.push(origin_of(document.site.as_str())),
                Frame::Unread => first.silent += 1,
            }
        }
        first.closed.sort();
        first.closed.dedup();
        Ok(first)
    }

    pub async fn records_in(&self, document: &Document, request: &ReadRecords) -> Result<RecordBatch> {
        match self.call(document, request).await? {
            RecordsRead::Batch(batch) => Ok(batch),
            RecordsRead::InvalidSelector(selector) => Err(InvalidSelector(selector).into()),
        }
    }

    /// A spec for the tab's main list, or for the fields of `record`.
    pub async fn infer_records(&self, record: Option<String>) -> Result<Option<RecordSpec>> {
        let request = &InferRecords { record };
        let frames = self
            .through_frames(&self.top()?, &|document| {
                Box::pin(async move {
                    let inference = self.call(&document, request).await?;
                    Ok((inference.spec.map(|spec| (inference.score, spec)), inference.frames))
                })
            })
            .await?;
        let scored = frames.flattened().into_iter().filter_map(|frame| match frame {
            Frame::Read { value, .. } => value,
            Frame::Closed(_) | Frame::Unread => None,
        });
        Ok(scored.max_by(|(one, _), (other, _)| one.total_cmp(other)).map(|(_, spec)| spec))
    }

    /// The API calls and page loads begun since `moment`, oldest first.
    pub fn loads_since(&self, moment: Instant) -> Vec<Request> {
        self.requests(|request| is_load_since(request, moment)).entries
    }

    /// The last load of the top document that began since `moment`, whether or not it gave a page.
    pub fn page_load_since(&self, moment: Instant) -> Option<Request> {
        let top = self.arrival()?.document.frame;
        self.loads_since(moment).into_iter().rfind(|request| request.is_document() && request.frame == top)
    }

    /// Waits for the loads since `moment` that are under way now, and says whether there were any.
    pub async fn finish_loads_since(&self, moment: Instant) -> bool {
        let (now, mut were_any) = (Instant::now(), false);
        let is_awaited =
            |request: &Request| is_load_since(request, moment) && request.seen_at <= now && request.is_pending();
        self.tab()
            .until(|live| {
                let are_any = live.network.iter().any(is_awaited);
                were_any |= are_any;
                (!are_any).then_some(were_any)
            })
            .await
    }
}

fn is_load_since(request: &Request, moment: Instant) -> bool {
    request.seen_at >= moment && (request.is_api_call() || request.is_document())
}
