//! Giving the page script what only DevTools knows, before it reads a document.

use futures_util::future::{join, join3};
use tabwright_protocol::{
    Call,
    page::{
        NodeId, PageScript,
        outline::{ReadResult, ReadSettings},
    },
};

use super::listeners::Kinds;
use crate::{BrowserError, Document, Page, Result, cdp::performance::GetMetrics, tab::World};

impl Page {
    /// Makes a call that reads the page, looking for listeners first if the page script asks for that.
    pub(crate) async fn read<T, C>(&self, document: &Document, call: impl Fn(ReadSettings) -> C) -> Result<T>
    where
        C: Call<PageScript, Reply = ReadResult<T>>,
    {
        let first = call(self.settings(document, None));
        match self.call(document, &first).await? {
            ReadResult::Done(value) => Ok(value),
            ReadResult::Probe(scopes) => {
                let (kinds, stamp) = join(self.kinds_under(document, &scopes), self.layout_stamp(document)).await;
                self.read_probed(document, call, &scopes, kinds, stamp).await
            }
        }
    }

    /// Like `read`, for a call that will ask for the whole document's listeners. It sends for them along with it.
    pub(crate) async fn read_whole<T, C>(&self, document: &Document, call: impl Fn(ReadSettings) -> C) -> Result<T>
    where
        C: Call<PageScript, Reply = ReadResult<T>>,
    {
        // With the script in place, the three are sent in this order. The first lays the page out for the stamp.
        self.script(document, World::Isolated).await?;
        let first = call(self.settings(document, None));
        match join3(self.call(document, &first), self.layout_stamp(document), self.kinds_under(document, &[])).await {
            (Err(failure), ..) => Err(failure),
            (Ok(ReadResult::Done(value)), ..) => Ok(value),
            (Ok(ReadResult::Probe(_)), stamp, kinds) => self.read_probed(document, call, &[], kinds, stamp).await,
        }
    }

    /// `layout_stamp` is given once the listeners have been looked for.
    fn settings(&self, document: &Document, layout_stamp: Option<Option<String>>) -> ReadSettings {
        ReadSettings {
            reveal: self.reveals_secrets(document),
            probed: layout_stamp.is_some(),
            layout_stamp: layout_stamp.flatten(),
        }
    }

    async fn read_probed<T, C>(
        &self,
        document: &Document,
        call: impl Fn(ReadSettings) -> C,
        scopes: &[NodeId],
        kinds: Kinds,
        layout_stamp: Option<String>,
    ) -> Result<T>
    where
        C: Call<PageScript, Reply = ReadResult<T>>,
    {
        // Without listeners the outline lacks a few refs, which is better than no outline.
        drop(self.note_listeners(document, scopes, kinds).await);
        match self.call(document, &call(self.settings(document, Some(layout_stamp)))).await? {
            ReadResult::Done(value) => Ok(value),
            ReadResult::Probe(_) => Err(BrowserError::DocumentGone.into()),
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
