//! Reads the records that the tab currently shows, and adds them to the results.

use std::time::Duration;

use futures_util::future::select_all;
use tabwright_browser::{
    BrowserError, Document, Page, Result,
    dom::records::{self, FirstBatches},
    navigation,
};
use tabwright_protocol::page::extract::{
    AwaitRecords, InferRecords, ProbeRecords, ReadRecords, RecordBatch, RecordSelection, RecordSpec,
};
use tokio::time::{Instant, timeout, timeout_at};

use super::{
    paging::Paging,
    plan::{Plan, Source},
    results::Results,
    rows::MAX_ROWS,
    spec::column_of,
    stop_reason::{OrStop, StopReason},
};
use crate::response::output::is_filled;

/// How long to wait for new rows on a page that is not loading anything.
pub const NEW_ROWS_TIMEOUT: Duration = Duration::from_millis(1500);
const LOAD_TIMEOUT: Duration = Duration::from_secs(15);
/// A page that polls is always loading something, so the number of waits for its requests is limited.
const MAX_LOAD_WAITS: u32 = 2;

type Batches = Vec<(Document, RecordBatch)>;

pub struct Reader<'a> {
    pub page: &'a Page,
    pub plan: &'a Plan,
    pub results: Results,
}

impl Reader<'_> {
    /// The call's own `anchor` and `key` take precedence over the spec's anchor and `default_key`.
    pub fn set_spec(&mut self, mut spec: RecordSpec, default_key: Option<&str>) -> Result<()> {
        spec.anchor = self.plan.anchor.clone().or(spec.anchor);
        column_of(&spec, "anchor", spec.anchor.as_deref())?;
        let key = self.plan.key.as_deref().or(default_key);
        self.results.rows.key = column_of(&spec, "key", key)?;
        self.results.rows.table.columns = spec.fields.keys().cloned().collect();
        self.results.spec = Some(spec);
        Ok(())
    }

    pub async fn read(&mut self, wanted: RecordSelection) -> OrStop<()> {
        let Some((mut request, first)) = self.first_batches(wanted, self.rows_left()).await? else { return Ok(()) };
        request.wanted = RecordSelection::Remaining;
        for (document, mut batch) in first {
            loop {
                let remaining = batch.remaining;
                self.add_batch(batch)?;
                if remaining == 0 {
                    break;
                }
                self.check_limits()?;
                request.max = self.rows_left();
                batch = records::read(self.page, &document, &request).await?;
            }
        }
        Ok(())
    }

    /// Finds the document that holds the records, without reading any of them.
    pub async fn find_list(&mut self) -> OrStop<()> {
        self.first_batches(RecordSelection::All, 0).await.map(drop)
    }

    /// Reads the first batch of each document. Returns `None` if there is no spec and none can be inferred yet.
    async fn first_batches(&mut self, wanted: RecordSelection, max: usize) -> OrStop<Option<(ReadRecords, Batches)>> {
        let top = self.page.top()?;
        self.page.gate().request(std::slice::from_ref(&top.site)).await?;
        let may_scroll = matches!(self.plan.paging, Some(Paging::Scroll | Paging::Next(_)));
        if let (None, Source::Inferred { record }) = (&self.results.spec, &self.plan.source)
            && let Some(spec) = records::infer(self.page, &InferRecords { record: record.clone(), may_scroll }).await?
        {
            self.set_spec(spec, None)?;
        }
        let Some(spec) = self.results.spec.clone() else { return Ok(None) };
        let may_reveal = |document: &Document| !self.page.allows(document) || self.page.reveals_secrets(document);
        let tracks_edits = matches!(self.plan.paging, Some(Paging::Scroll));
        let request = ReadRecords {
            spec,
            wanted,
            max,
            tracks_edits,
            may_scroll,
            checks_fields: self.plan.paging.is_some()
                && matches!(self.plan.source, Source::Inferred { .. })
                && !self.results.diagnostics.omits_text,
            reveal: self.page.documents().iter().all(may_reveal),
        };
        let FirstBatches { batches, denied_origins, unavailable_frames } =
            records::read_first(self.page, &request).await?;

        let hidden = batches.iter().map(|(_, batch)| batch.hidden).sum();
        self.results.diagnostics.hidden = self.results.diagnostics.hidden.max(hidden);
        self.results.diagnostics.has_spanning_rows |= batches.iter().any(|(_, batch)| batch.has_spanning_rows);
        self.results.diagnostics.denied_origins = denied_origins;
        self.results.diagnostics.unavailable_frames = unavailable_frames;
        self.results.this_page.visible = batches.iter().map(|(_, batch)| batch.visible).sum();
        self.results.documents = batches.iter().map(|(document, _)| document.clone()).collect();
        let list = batches.iter().rev().max_by_key(|(_, batch)| batch.visible);
        self.results.list = list.map(|(document, _)| document.clone());
        self.results.extent.is_grid |= list.is_some_and(|(_, batch)| batch.grid.is_some());
        Ok(Some((request, batches)))
    }

    fn add_batch(&mut self, batch: RecordBatch) -> OrStop<()> {
        self.results.extent.note(&batch);
        let RecordBatch { mut rows, mut dropped, cut, partial, revised, grid, .. } = batch;
        if self.results.page_number == self.plan.start_page {
            self.results.diagnostics.omits_text |= partial > 0;
        } else {
            self.results.diagnostics.partial += partial;
        }
        // A grid's rows are told apart by their numbers, so equal ones from different scrolls are not repeats.
        let is_one_page = grid.is_some() && matches!(self.plan.paging, Some(Paging::Scroll));
        let page = if is_one_page { self.plan.start_page } else { self.results.page_number };
        rows.extend(revised.into_iter().filter_map(|(old, new)| self.results.rows.replace(&old, new)));
        // Lists often show blank placeholder rows while their data loads.
        if self.plan.paging.is_some() && !rows.iter().flatten().any(is_filled) {
            dropped += rows.drain(..).count();
        }
        self.results.this_page.dropped += dropped;
        self.results.diagnostics.dropped += dropped;
        self.results.diagnostics.cut += cut;
        for row in rows {
            self.check_limits()?;
            self.results.this_page.fill.add(&row);
            if self.results.rows.add(row, page) {
                self.results.pages_with_rows += u32::from(self.results.this_page.added == 0);
                self.results.this_page.added += 1;
            }
        }
        Ok(())
    }

    fn rows_left(&self) -> usize {
        self.plan.limit.unwrap_or(MAX_ROWS).min(MAX_ROWS) - self.results.rows.count()
    }

    pub fn check_limits(&self) -> OrStop<()> {
        match self.plan.limit {
            Some(limit) if self.results.rows.count() >= limit => Err(StopReason::LimitReached),
            _ if self.results.rows.is_full() => Err(StopReason::SizeLimit),
            _ => Ok(()),
        }
    }

    /// Asks the page why fields are empty, whether the list is virtual and how long it says it is. The rows are good
    /// without the answer, so a failure is ignored.
    pub async fn probe(&mut self) {
        let (Some(list), Some(spec)) = (&self.results.list, &self.results.spec) else { return };
        let empty = spec
            .fields
            .keys()
            .enumerate()
            .filter(|(column, _)| self.results.rows.fill.is_empty(*column))
            .map(|(_, name)| name.clone());
        let lists_tables = matches!(self.plan.source, Source::Inferred { record: None });
        let probe = ProbeRecords { spec: spec.clone(), empty: empty.collect(), lists_tables };
        if self.results.this_page.visible > 0 {
            self.results.diagnostics.probe = self.page.call(list, &probe).await.unwrap_or_default();
        }
    }

    /// Reads again whenever the page changes, until new rows appear or the page has stopped loading.
    pub async fn wait_for_rows(&mut self, since: Instant) -> OrStop<()> {
        let mut wanted =
            if self.results.documents.is_empty() { RecordSelection::AllRemembered } else { RecordSelection::Unseen };
        for _ in 0..=MAX_LOAD_WAITS {
            let deadline = Instant::now() + NEW_ROWS_TIMEOUT;
            loop {
                match self.read(wanted).await {
                    // The page redirected while it was being read, so the rows will be in the next document.
                    Err(StopReason::Error(failure))
                        if matches!(failure.browser(), Some(BrowserError::DocumentGone)) => {}
                    read => read?,
                }
                if self.results.this_page.added > 0 {
                    return Ok(());
                }
                wanted = RecordSelection::Unseen;
                if Instant::now() >= deadline {
                    break;
                }
                self.wait_for_change(deadline).await;
            }
            if timeout(LOAD_TIMEOUT, navigation::wait_for_loads_since(self.page, since)).await == Ok(false) {
                break;
            }
        }
        Ok(())
    }

    pub async fn wait_for_change(&self, deadline: Instant) {
        let current = self.results.documents.iter().filter(|document| self.page.is_current(document));
        let changes: Vec<_> = current.map(|document| Box::pin(self.page.call(document, &AwaitRecords {}))).collect();
        if changes.is_empty() {
            tokio::time::sleep_until(deadline).await;
        } else {
            drop(timeout_at(deadline, select_all(changes)).await);
        }
    }
}
