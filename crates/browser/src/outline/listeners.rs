//! Elements that are usable only through a listener, which no script can see but DevTools can.

use std::collections::{HashMap, HashSet};

use futures_util::future::join_all;
use indexmap::IndexMap;
use tabwright_protocol::page::{
    NodeId,
    seeing::{FlagControls, NoteListeners},
};

use crate::{
    BrowserError, Document, DocumentId, Page, Result,
    cdp::{
        Done, commands,
        dom::{BackendNodeId, DescribeNode, Resolved},
        received,
    },
};

commands! {
    "DOMDebugger.getEventListeners" GetEventListeners { object_id: String, depth: i32, pierce: bool } => Listeners;
    "DOM.resolveNode" ResolveInPage { backend_node_id: BackendNodeId } => Resolved;
    "Runtime.releaseObject" ReleaseObject { object_id: String } => Done;
}

received! {
    Listeners { listeners: Vec<Listener> }
    Listener { r#type: String, backend_node_id: BackendNodeId }
}

const PRESSES: [&str; 7] = ["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"];
/// A framework that delegates events, as React does, listens for dozens of kinds on its root.
const MOST_KINDS: usize = 20;
/// Each element costs a command the first time it is met. The rest wait for the next reading.
const MOST_NEW: usize = 600;
const FEW: usize = 150;
const FLAG: &str = "tabwright";
const MOST_KNOWN: usize = 50_000;

/// The listening elements that each document's script has been told of.
#[derive(Default)]
struct Told(HashMap<DocumentId, HashSet<BackendNodeId>>);

/// DevTools' id for the element that was searched last, which is nearly always a document's root.
#[derive(Default)]
struct LastScope(Option<((DocumentId, NodeId), BackendNodeId)>);

impl Page {
    async fn listeners_under(&self, document: &Document, scope: NodeId) -> Result<Listeners> {
        // The handle must be of the page's own world: with one of ours, Chrome 156 corrupts memory and the tab crashes.
        // It must be in no object group, or Chrome also sends each listener's source, at five times the cost.
        let last = self.tab().state::<LastScope>();
        let known = last.lock().0.filter(|(of, _)| *of == (document.id, scope));
        let backend_node_id = match known {
            Some((_, known)) => known,
            None => {
                self.send(document, &DescribeNode { object_id: self.object_of(document, scope).await? })
                    .await?
                    .node
                    .backend_node_id
            }
        };
        last.lock().0 = Some(((document.id, scope), backend_node_id));
        let handle = self.send(document, &ResolveInPage { backend_node_id }).await?.object.object_id;
        let object_id = handle.ok_or(BrowserError::NodeGone(scope))?;
        let listeners =
            self.send(document, &GetEventListeners { object_id: object_id.clone(), depth: -1, pierce: true });
        self.tab().post(&document.session, &ReleaseObject { object_id });
        listeners.await
    }

    /// The kinds of event that each element under `scopes` listens for.
    async fn kinds_under(&self, document: &Document, scopes: &[NodeId]) -> IndexMap<BackendNodeId, HashSet<String>> {
        let found = join_all(scopes.iter().map(|&scope| self.listeners_under(document, scope))).await;
        let mut kinds: IndexMap<_, HashSet<_>> = IndexMap::new();
        for listener in found.into_iter().flatten().flat_map(|found| found.listeners) {
            kinds.entry(listener.backend_node_id).or_default().insert(listener.r#type);
        }
        kinds
    }

    pub(super) async fn probe(&self, document: &Document, scopes: Vec<NodeId>) -> Result<()> {
        let mut kinds = self.kinds_under(document, &scopes).await;
        kinds.retain(|_, kinds| kinds.len() <= MOST_KINDS && PRESSES.iter().any(|press| kinds.contains(*press)));
        let mut new: Vec<_> =
            self.told(document, |told| kinds.into_keys().filter(|node| !told.contains(node)).collect());

        // Most listeners are on links and buttons, which have refs anyway.
        if new.len() > FEW && self.call(document, &FlagControls { flag: Some(FLAG), suspects: new.len() }).await? {
            let kinds = self.kinds_under(document, &scopes).await;
            self.call(document, &FlagControls { flag: None, suspects: 0 }).await?;
            let controls = new.extract_if(.., |node| kinds.get(node).is_some_and(|kinds| kinds.contains(FLAG)));
            self.told(document, |told| told.extend(controls));
        }
        new.truncate(MOST_NEW);
        if !new.is_empty() {
            let nodes = self.nodes_of(document, &new).await?;
            self.call(document, &NoteListeners { nodes }).await?;
            self.told(document, |told| told.extend(new));
        }
        Ok(())
    }

    fn told<T>(&self, document: &Document, work: impl FnOnce(&mut HashSet<BackendNodeId>) -> T) -> T {
        let current = self.documents();
        let told = self.tab().state::<Told>();
        let told = &mut told.lock().0;
        told.retain(|id, known| known.len() < MOST_KNOWN && current.iter().any(|document| document.id == *id));
        work(told.entry(document.id).or_default())
    }
}
