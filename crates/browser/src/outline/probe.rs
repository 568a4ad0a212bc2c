//! Makes the page script's read calls. The script may answer with a probe, which asks for what only DevTools knows: the
//! elements that have listeners, and whether the layout has changed. The call is then repeated with that information.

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
            let (event_types, stamp) =
                join(listeners::event_types_under(page, document, &scopes), read_layout_stamp(page, document)).await;
            call_probed(page, document, call, &scopes, event_types, stamp).await
        }
    }
}

/// Like `call`, for a call that is expected to ask for the whole document's listeners. They are fetched together with
/// the call, which saves a round trip.
pub(super) async fn call_for_document<T, C>(
    page: &Page,
    document: &Document,
    call: impl Fn(ReadSettings) -> C,
) -> Result<T>
where
    C: Call<PageScript, Reply = ReadResult<T>>,
{
    // Inject the script first, so that the three commands go out in order. The first one lays the page out, which has
    // to happen before the layout stamp is read.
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
        (Ok(ReadResult::Probe(_)), stamp, event_types) => {
            call_probed(page, document, call, &[], event_types, stamp).await
        }
    }
}

/// `layout_stamp` is `None` before the probe. Afterwards it is `Some`, even if the stamp could not be read.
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
    event_types: EventTypes,
    layout_stamp: Option<String>,
) -> Result<T>
where
    C: Call<PageScript, Reply = ReadResult<T>>,
{
    // Without listeners the outline lacks a few refs, which is better than no outline.
    drop(listeners::report_to_script(page, document, scopes, event_types).await);
    match page.call(document, &call(read_settings(page, document, Some(layout_stamp)))).await? {
        ReadResult::Done(value) => Ok(value),
        ReadResult::Probe(_) => Err(BrowserError::DocumentGone.into()),
    }
}

/// Reads Chrome's style and layout counters, which reveal changes that no script can observe, such as a new style rule
/// or shadow root.
async fn read_layout_stamp(page: &Page, document: &Document) -> Option<String> {
    // The counters restart from zero each time the debugger attaches.
    let attachment = page.tab().state().attachment.count;
    let metrics = page.send(document, &GetMetrics {}).await.ok()?.metrics;
    let count = |name| metrics.iter().find(|metric| metric.name == name).map(|metric| metric.value);
    Some(format!("{attachment} {} {}", count("RecalcStyleCount")?, count("LayoutCount")?))
}
