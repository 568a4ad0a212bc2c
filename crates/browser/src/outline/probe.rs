//! Makes the page script's reading calls, supplying what only DevTools knows when the script asks for it.

use futures_util::future::{join, join3};
use tabwright_protocol::{
    Call,
    page::{
        NodeId, PageScript,
        outline::{ReadResult, ReadSettings},
    },
};

use super::listeners::{self, EventTypes};
use crate::{
    cdp::performance::GetMetrics,
    error::{BrowserError, Result},
    page::Page,
    tab::{Document, World},
};

/// Makes a call that reads the page, looking for listeners first if the page script asks for that.
pub(super) async fn call<T, C>(page: &Page, document: &Document, call: impl Fn(ReadSettings) -> C) -> Result<T>
where
    C: Call<PageScript, Reply = ReadResult<T>>,
{
    let first = call(read_settings(page, document, None));
    match page.call(document, &first).await? {
        ReadResult::Done(value) => Ok(value),
        ReadResult::Probe(scopes) => {
            let (kinds, stamp) =
                join(listeners::event_types_under(page, document, &scopes), read_layout_stamp(page, document)).await;
            call_probed(page, document, call, &scopes, kinds, stamp).await
        }
    }
}

/// Like `read`, for a call that will ask for the whole document's listeners. It sends for them along with it.
pub(super) async fn call_for_document<T, C>(
    page: &Page,
    document: &Document,
    call: impl Fn(ReadSettings) -> C,
) -> Result<T>
where
    C: Call<PageScript, Reply = ReadResult<T>>,
{
    // With the script in place, the three are sent in this order. The first lays the page out for the stamp.
    page.script(document, World::Isolated).await?;
    let first = call(read_settings(page, document, None));
    match join3(
        page.call(document, &first),
        read_layout_stamp(page, document),
        listeners::event_types_under(page, document, &[]),
    )
    .await
    {
        (Err(failure), ..) => Err(failure),
        (Ok(ReadResult::Done(value)), ..) => Ok(value),
        (Ok(ReadResult::Probe(_)), stamp, kinds) => call_probed(page, document, call, &[], kinds, stamp).await,
    }
}

/// `read_layout_stamp` is given once the listeners have been looked for.
fn read_settings(page: &Page, document: &Document, layout_stamp: Option<Option<String>>) -> ReadSettings {
    ReadSettings {
        reveal: page.reveals_secrets(document),
        probed: layout_stamp.is_some(),
        layout_stamp: layout_stamp.flatten(),
    }
}

async fn call_probed<T, C>(
    page: &Page,
    document: &Document,
    call: impl Fn(ReadSettings) -> C,
    scopes: &[NodeId],
    kinds: EventTypes,
    layout_stamp: Option<String>,
) -> Result<T>
where
    C: Call<PageScript, Reply = ReadResult<T>>,
{
    // Without listeners the outline lacks a few refs, which is better than no outline.
    drop(listeners::report_to_script(page, document, scopes, kinds).await);
    match page.call(document, &call(read_settings(page, document, Some(layout_stamp)))).await? {
        ReadResult::Done(value) => Ok(value),
        ReadResult::Probe(_) => Err(BrowserError::DocumentGone.into()),
    }
}

/// Chrome's own counts notice what no script can observe, such as a new style rule or shadow root.
async fn read_layout_stamp(page: &Page, document: &Document) -> Option<String> {
    // They start from zero with each attachment.
    let attachment = page.tab().state().attachment.count;
    let metrics = page.send(document, &GetMetrics {}).await.ok()?.metrics;
    let count = |name| metrics.iter().find(|metric| metric.name == name).map(|metric| metric.value);
    Some(format!("{attachment} {} {}", count("RecalcStyleCount")?, count("LayoutCount")?))
}
