//! Finds elements that are clickable only because they have an event listener. Scripts cannot see listeners, but
//! DevTools can.

use std::collections::{HashMap, HashSet};

use futures_util::future::join_all;
use indexmap::IndexMap;
use tabwright_protocol::page::{NodeId, outline::TagNativeControls};

use crate::{
    cdp::{
        dom::{BackendNodeId, DescribeNode},
        listeners::{GetEventListeners, Listeners, ReleaseObject, ResolveInPage},
    },
    error::{BrowserError, Result},
    page::Page,
    tab::{Document, DocumentId, World, invocation},
};

const PRESS_EVENTS: [&str; 7] =
    ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"];
/// An element with more event types is the root of a framework that delegates events, such as React, and not a control.
const MAX_EVENT_TYPES: usize = 20;
/// Each new element costs one command, so any beyond this many are left for the next read.
const MAX_NEW_ELEMENTS: usize = 600;
/// With more new elements than this, it may be cheaper to tag the native controls first and skip them.
const MAX_UNTAGGED_ELEMENTS: usize = 150;
const TAG_EVENT_TYPE: &str = "tabwright";
const MAX_KNOWN_ELEMENTS: usize = 50_000;

/// The elements that have already been reported to each document's page script.
#[derive(Default)]
struct ReportedElements(HashMap<DocumentId, HashSet<BackendNodeId>>);

/// The event types that each element listens for.
pub(super) type EventTypes = IndexMap<BackendNodeId, HashSet<String>>;

/// Lists the listeners under `scope`, or in the whole document if there is none.
async fn get_listeners(page: &Page, document: &Document, scope: Option<NodeId>) -> Result<Listeners> {
    let search = |object_id| page.send(document, &GetEventListeners { object_id, depth: -1, pierce: true });
    let Some(scope) = scope else { return search(page.document_handle(document).await?).await };
    let described = page.send(document, &DescribeNode { object_id: page.handle_of(document, scope).await? }).await?;
    let resolved = page.send(document, &ResolveInPage { backend_node_id: described.node.backend_node_id }).await?;
    let object_id = resolved.object.object_id.ok_or(BrowserError::NodeGone(scope))?;
    let listeners = search(object_id.clone());
    page.tab().send_and_forget(&document.session, &ReleaseObject { object_id });
    listeners.await
}

/// Searches under each of `scopes`, or the whole document if the list is empty.
pub(super) async fn event_types_under(page: &Page, document: &Document, scopes: &[NodeId]) -> EventTypes {
    let scopes = scopes.iter().copied().map(Some).chain(scopes.is_empty().then_some(None));
    let found = join_all(scopes.map(|scope| get_listeners(page, document, scope))).await;
    let mut event_types = EventTypes::new();
    for listener in found.into_iter().flatten().flat_map(|found| found.listeners) {
        event_types.entry(listener.backend_node_id).or_default().insert(listener.r#type);
    }
    event_types
}

/// Tells the page script which elements listen for a mouse press, skipping those that it already knows.
pub(super) async fn report_to_script(
    page: &Page,
    document: &Document,
    scopes: &[NodeId],
    mut event_types: EventTypes,
) -> Result<()> {
    event_types.retain(|_, types| types.len() <= MAX_EVENT_TYPES && PRESS_EVENTS.iter().any(|it| types.contains(*it)));
    let mut new: Vec<_> = event_types.into_keys().collect();
    with_reported(page, document, |reported| new.retain(|node| !reported.contains(node)));

    // Most listeners are on links and buttons, which have refs anyway.
    if new.len() > MAX_UNTAGGED_ELEMENTS
        && page.call(document, &TagNativeControls { flag: Some(TAG_EVENT_TYPE), candidates: new.len() }).await?
    {
        let event_types = event_types_under(page, document, scopes).await;
        page.call(document, &TagNativeControls { flag: None, candidates: 0 }).await?;
        let controls =
            new.extract_if(.., |node| event_types.get(node).is_some_and(|types| types.contains(TAG_EVENT_TYPE)));
        with_reported(page, document, |reported| reported.extend(controls));
    }
    new.truncate(MAX_NEW_ELEMENTS);
    if !new.is_empty() {
        let note = invocation(
            page.script(document, World::Isolated).await?,
            "noteListeners",
            page.handles_of(document, &new).await?,
            true,
        );
        // The page handles commands in order, so the read that follows need not wait for this reply.
        page.tab().send_and_forget(&document.session, &note);
        with_reported(page, document, |reported| reported.extend(new));
    }
    Ok(())
}

fn with_reported<T>(page: &Page, document: &Document, work: impl FnOnce(&mut HashSet<BackendNodeId>) -> T) -> T {
    let current = page.documents();
    let reported = page.tab().slot::<ReportedElements>();
    let reported = &mut reported.lock().0;
    reported.retain(|id, known| known.len() < MAX_KNOWN_ELEMENTS && current.iter().any(|document| document.id == *id));
    work(reported.entry(document.id).or_default())
}
