//! Taking the rows that the tab shows into the harvest.

use std::time::Duration;

use futures_util::future::select_all;
use tabwright_browser::{
    BrowserError, Document,
    dom::records::{self, FirstBatches},
    navigation,
};
use tabwright_protocol::page::extract::{AwaitRecords, ProbeRecords, ReadRecords, RecordBatch, RecordSelection};
use tokio::time::{Instant, timeout, timeout_at};

use super::{
    halt::Halt,
    harvest::MAX_ROWS,
    paging::Paging,
    plan::Source,
    run::{Run, Step},
};
use crate::response::output::is_filled;

/// How long a page that has no new rows, and is loading nothing, may take to show some.
pub const GRACE: Duration = Duration::from_millis(1500);
const LOAD_PATIENCE: Duration = Duration::from_secs(15);
/// A page that polls is always loading something.
const MOST_LOAD_WAITS: u32 = 2;
const LONGEST_VIRTUAL_WINDOW: usize = 500;

type Batches = Vec<(Document, RecordBatch)>;

impl Run<'_> {
    pub async fn read(&mut self, wanted: RecordSelection) -> Step<()> {
        let Some((mut request, first)) = self.first_batches(wanted, self.room()).await? else { return Ok(()) };
        request.wanted = RecordSelection::Remaining;
        for (document, mut batch) in first {
            loop {
                let remaining = batch.remaining;
                self.take(batch)?;
                if remaining == 0 {
                    break;
                }
                self.check_room()?;
                request.max = self.room();
                batch = records::read(self.page, &document, &request).await?;
            }
        }
        Ok(())
    }

    /// Learns where the records are, without taking any.
    pub async fn find_list(&mut self) -> Step<()> {
        self.first_batches(RecordSelection::All, 0).await.map(drop)
    }

    /// `None` while no spec can be inferred.
    async fn first_batches(&mut self, wanted: RecordSelection, max: usize) -> Step<Option<(ReadRecords, Batches)>> {
        let top = self.page.top()?;
        self.page.gate().request(std::slice::from_ref(&top.site)).await?;
        if let (None, Source::Inferred { record }) = (&self.spec, &self.plan.source)
            && let Some(spec) = records::infer(self.page, record.clone()).await?
        {
            self.adopt(spec)?;
        }
        let Some(spec) = self.spec.clone() else { return Ok(None) };
        let may_reveal = |document: &Document| !self.page.allows(document) || self.page.reveals_secrets(document);
        let tracks_edits = matches!(self.plan.paging, Some(Paging::Scroll));
        let request =
            ReadRecords { spec, wanted, max, tracks_edits, reveal: self.page.documents().iter().all(may_reveal) };
        let FirstBatches { batches, denied_origins: closed, unavailable_frames: silent } =
            records::read_first(self.page, &request).await?;

        let hidden = batches.iter().map(|(_, batch)| batch.hidden).sum();
        self.asides.hidden = self.asides.hidden.max(hidden);
        (self.asides.closed_frames, self.asides.silent_frames) = (closed, silent);
        self.tally.visible = batches.iter().map(|(_, batch)| batch.visible).sum();
        self.documents = batches.iter().map(|(document, _)| document.clone()).collect();
        self.list = batches.iter().rev().max_by_key(|(_, batch)| batch.visible).map(|(document, _)| document.clone());
        Ok(Some((request, batches)))
    }

    fn take(&mut self, RecordBatch { mut rows, mut dropped, cut, revised, .. }: RecordBatch) -> Step<()> {
        rows.extend(revised.into_iter().filter_map(|(old, new)| self.harvest.revise(&old, new)));
        // While a page loads its data, its list often holds blank rows.
        if self.plan.paging.is_some() && !rows.iter().flatten().any(is_filled) {
            dropped += rows.drain(..).count();
        }
        self.tally.dropped += dropped;
        self.asides.dropped += dropped;
        self.asides.cut += cut;
        for row in rows {
            self.check_room()?;
            self.tally.fill.add(&row);
            if self.harvest.add(row, self.number) {
                self.pages += u32::from(self.tally.added == 0);
                self.tally.added += 1;
            }
        }
        Ok(())
    }

    fn room(&self) -> usize {
        self.plan.limit.unwrap_or(MAX_ROWS).min(MAX_ROWS) - self.harvest.count()
    }

    pub fn check_room(&self) -> Step<()> {
        match self.plan.limit {
            Some(limit) if self.harvest.count() >= limit => Err(Halt::LimitReached),
            _ if self.harvest.is_full() => Err(Halt::SizeLimit),
            _ => Ok(()),
        }
    }

    /// It only explains a result, so its failure is none of the extraction's.
    pub async fn probe(&mut self) {
        let (Some(list), Some(spec)) = (&self.list, &self.spec) else { return };
        let is_empty = |column| self.harvest.fill.filled.get(column).is_none_or(|&filled| filled == 0);
        let empty =
            spec.fields.keys().enumerate().filter(|(column, _)| is_empty(*column)).map(|(_, name)| name.clone());
        let probe = ProbeRecords { spec: spec.clone(), empty: empty.collect() };
        // Lists that are long where they stand are not virtual.
        if self.tally.visible > 0 && (!probe.empty.is_empty() || self.tally.visible < LONGEST_VIRTUAL_WINDOW) {
            self.asides.probe = self.page.call(list, &probe).await.unwrap_or_default();
        }
    }

    /// Reads at each change of the page, until there are new rows or no reason is left to expect any.
    pub async fn await_rows(&mut self, since: Instant) -> Step<()> {
        let mut wanted =
            if self.documents.is_empty() { RecordSelection::AllRemembered } else { RecordSelection::Unseen };
        for _ in 0..=MOST_LOAD_WAITS {
            let deadline = Instant::now() + GRACE;
            loop {
                match self.read(wanted).await {
                    // A page that sends the tab on is not the one to read.
                    Err(Halt::Error(failure)) if matches!(failure.browser(), Some(BrowserError::DocumentGone)) => {}
                    read => read?,
                }
                if self.tally.added > 0 {
                    return Ok(());
                }
                wanted = RecordSelection::Unseen;
                if Instant::now() >= deadline {
                    break;
                }
                self.await_change(deadline).await;
            }
            if timeout(LOAD_PATIENCE, navigation::wait_for_loads_since(self.page, since)).await == Ok(false) {
                break;
            }
        }
        Ok(())
    }

    pub async fn await_change(&self, deadline: Instant) {
        let current = self.documents.iter().filter(|document| self.page.is_current(document));
        let changes: Vec<_> = current.map(|document| Box::pin(self.page.call(document, &AwaitRecords {}))).collect();
        if changes.is_empty() {
            tokio::time::sleep_until(deadline).await;
        } else {
            drop(timeout_at(deadline, select_all(changes)).await);
        }
    }
}
