//! Giving the page script what only DevTools knows, before it reads a document.

use futures_util::future::join;
use tabwright_protocol::{
    Call,
    page::{
        PageScript,
        seeing::{Reading, ReadingTerms},
    },
};

use crate::{BrowserError, Document, Page, Result, cdp::performance::GetMetrics};

impl Page {
    /// Makes a call that reads the page, looking for listeners first if the page script asks for that.
    pub(crate) async fn read<T, C>(&self, document: &Document, call: impl Fn(ReadingTerms) -> C) -> Result<T>
    where
        C: Call<PageScript, Reply = Reading<T>>,
    {
        let reveal = self.reveals_secrets(document);
        let scopes =
            match self.call(document, &call(ReadingTerms { reveal, probed: false, layout_stamp: None })).await? {
                Reading::Done(value) => return Ok(value),
                Reading::Probe(scopes) => scopes,
            };
        // Without listeners the outline lacks a few refs, which is better than no outline.
        let (_, layout_stamp) = join(self.probe(document, scopes), self.layout_stamp(document)).await;
        match self.call(document, &call(ReadingTerms { reveal, probed: true, layout_stamp })).await? {
            Reading::Done(value) => Ok(value),
            Reading::Probe(_) => Err(BrowserError::DocumentGone.into()),
        }
    }

    /// Chrome's own counts notice what no script can observe, such as a new style rule or shadow root.
    async fn layout_stamp(&self, document: &Document) -> Option<String> {
        // They start from zero with each attachment.
        let attachment = self.tab().live().attachment.count;
        let metrics = self.send(document, &GetMetrics {}).await.ok()?.metrics;
        let count = |name| metrics.iter().find(|metric| metric.name == name).map(|metric| metric.value);
        Some(format!("{attachment} {} {}", count("RecalcStyleCount")?, count("LayoutCount")?))
    }
}
