//! Elements that are usable only through a listener, which no script can see but DevTools can.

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

const PRESSES: [&str; 7] = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"];
/// A framework that delegates events, as React does, listens for dozens of kinds on its root.
const MAX_EVENT_TYPES: usize = 20;
/// Each element costs a command the first time it is met. The rest wait for the next reading.
const MAX_NEW_ELEMENTS: usize = 600;
const FEW: usize = 150;
const FLAG: &str = "tabwright";
const MAX_KNOWN_ELEMENTS: usize = 50_000;

/// The listening elements that each document's script has been told of.
#[derive(Default)]
struct ReportedElements(HashMap<DocumentId, HashSet<BackendNodeId>>);

/// The kinds of event that each element listens for.
pub(super) type EventTypes = IndexMap<BackendNodeId, HashSet<String>>;

/// Without a scope, those of the whole document.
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

/// With no scopes, those of the whole document.
pub(super) async fn event_types_under(page: &Page, document: &Document, scopes: &[NodeId]) -> EventTypes {
    let scopes = scopes.iter().copied().map(Some).chain(scopes.is_empty().then_some(None));
    let found = join_all(scopes.map(|scope| get_listeners(page, document, scope))).await;
    let mut kinds = EventTypes::new();
    for listener in found.into_iter().flatten().flat_map(|found| found.listeners) {
        kinds.entry(listener.backend_node_id).or_default().insert(listener.r#type);
    }
    kinds
}

/// Tells the page script of the elements among `kinds` that listen for a press, and that it does not know yet.
pub(super) async fn report_to_script(
    page: &Page,
    document: &Document,
    scopes: &[NodeId],
    mut kinds: EventTypes,
) -> Result<()> {
    kinds.retain(|_, kinds| kinds.len() <= MAX_EVENT_TYPES && PRESSES.iter().any(|press| kinds.contains(*press)));
    let mut new: Vec<_> =
        with_reported(page, document, |told| kinds.into_keys().filter(|node| !told.contains(node)).collect());

    // Most listeners are on links and buttons, which have refs anyway.
    if new.len() > FEW && page.call(document, &TagNativeControls { flag: Some(FLAG), candidates: new.len() }).await? {
        let kinds = event_types_under(page, document, scopes).await;
        page.call(document, &TagNativeControls { flag: None, candidates: 0 }).await?;
        let controls = new.extract_if(.., |node| kinds.get(node).is_some_and(|kinds| kinds.contains(FLAG)));
        with_reported(page, document, |told| told.extend(controls));
    }
    new.truncate(MAX_NEW_ELEMENTS);
    if !new.is_empty() {
        let note = invocation(
            page.script(document, World::Isolated).await?,
            "noteListeners",
            page.handles_of(document, &new).await?,
            true,
        );
        // The page answers in order, so the reading that follows need not wait for this.
        page.tab().send_and_forget(&document.session, &note);
        with_reported(page, document, |told| told.extend(new));
    }
    Ok(())
}

fn with_reported<T>(page: &Page, document: &Document, work: impl FnOnce(&mut HashSet<BackendNodeId>) -> T) -> T {
    let current = page.documents();
    let told = page.tab().slot::<ReportedElements>();
    let told = &mut told.lock().0;
    told.retain(|id, known| known.len() < MAX_KNOWN_ELEMENTS && current.iter().any(|document| document.id == *id));
    work(told.entry(document.id).or_default())
}
