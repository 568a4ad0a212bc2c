//! Elements that are usable only through a listener, which no script can see but DevTools can.

use std::collections::{HashMap, HashSet};

use futures_util::future::join_all;
use indexmap::IndexMap;
use tabwright_protocol::page::{NodeId, outline::TagNativeControls};

use crate::{
    BrowserError, Document, DocumentId, Page, Result,
    cdp::{
        Done, commands,
        dom::{BackendNodeId, DescribeNode, Resolved},
        received,
        runtime::Evaluate,
    },
    page::invocation,
    tab::World,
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

/// A handle on each document in the page's own world, kept for as long as the DevTools session.
#[derive(Default)]
struct DocumentHandles(HashMap<DocumentId, (u32, String)>);

/// The kinds of event that each element listens for.
pub(super) type Kinds = IndexMap<BackendNodeId, HashSet<String>>;

// A handle that is searched must be of the page's own world: with one of ours, Chrome 156 corrupts memory and the tab
// crashes. It must be in no object group, or Chrome also sends each listener's source, at five times the cost.
impl Page {
    pub(crate) async fn document_handle(&self, document: &Document) -> Result<String> {
        let (handles, attachment) = (self.tab().state::<DocumentHandles>(), self.tab().live().attachment.count);
        if let Some((_, handle)) = handles.lock().0.get(&document.id).filter(|(of, _)| *of == attachment) {
            return Ok(handle.clone());
        }
        let unique_context_id = self.context(document, World::Main).await?.unique_id;
        let evaluate = Evaluate { expression: "document".to_owned(), unique_context_id, ..Default::default() };
        let handle = self.send(document, &evaluate).await?.result.object_id.ok_or(BrowserError::DocumentGone)?;
        let current = self.documents();
        let handles = &mut handles.lock().0;
        handles.retain(|id, _| current.iter().any(|document| document.id == *id));
        handles.insert(document.id, (attachment, handle.clone()));
        Ok(handle)
    }

    /// Without a scope, those of the whole document.
    async fn listeners_under(&self, document: &Document, scope: Option<NodeId>) -> Result<Listeners> {
        let search = |object_id| self.send(document, &GetEventListeners { object_id, depth: -1, pierce: true });
        let Some(scope) = scope else { return search(self.document_handle(document).await?).await };
        let described =
            self.send(document, &DescribeNode { object_id: self.object_of(document, scope).await? }).await?;
        let resolved = self.send(document, &ResolveInPage { backend_node_id: described.node.backend_node_id }).await?;
        let object_id = resolved.object.object_id.ok_or(BrowserError::NodeGone(scope))?;
        let listeners = search(object_id.clone());
        self.tab().post(&document.session, &ReleaseObject { object_id });
        listeners.await
    }

    /// With no scopes, those of the whole document.
    pub(super) async fn kinds_under(&self, document: &Document, scopes: &[NodeId]) -> Kinds {
        let scopes = scopes.iter().copied().map(Some).chain(scopes.is_empty().then_some(None));
        let found = join_all(scopes.map(|scope| self.listeners_under(document, scope))).await;
        let mut kinds = Kinds::new();
        for listener in found.into_iter().flatten().flat_map(|found| found.listeners) {
            kinds.entry(listener.backend_node_id).or_default().insert(listener.r#type);
        }
        kinds
    }

    /// Tells the page script of the elements among `kinds` that listen for a press, and that it does not know yet.
    pub(super) async fn note_listeners(&self, document: &Document, scopes: &[NodeId], mut kinds: Kinds) -> Result<()> {
        kinds.retain(|_, kinds| kinds.len() <= MOST_KINDS && PRESSES.iter().any(|press| kinds.contains(*press)));
        let mut new: Vec<_> =
            self.told(document, |told| kinds.into_keys().filter(|node| !told.contains(node)).collect());

        // Most listeners are on links and buttons, which have refs anyway.
        if new.len() > FEW
            && self.call(document, &TagNativeControls { flag: Some(FLAG), candidates: new.len() }).await?
        {
            let kinds = self.kinds_under(document, scopes).await;
            self.call(document, &TagNativeControls { flag: None, candidates: 0 }).await?;
            let controls = new.extract_if(.., |node| kinds.get(node).is_some_and(|kinds| kinds.contains(FLAG)));
            self.told(document, |told| told.extend(controls));
        }
        new.truncate(MOST_NEW);
        if !new.is_empty() {
            let note = invocation(
                self.script(document, World::Isolated).await?,
                "noteListeners",
                self.handles_of(document, &new).await?,
                true,
            );
            // The page answers in order, so the reading that follows need not wait for this.
            self.tab().post(&document.session, &note);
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
