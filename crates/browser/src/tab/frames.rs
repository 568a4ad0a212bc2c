//! Which document each frame holds, and how scripts reach it.

use std::{
    collections::{HashMap, VecDeque},
    hash::Hash,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use indexmap::IndexMap;
use tokio::{sync::OnceCell, time::Instant};
use url::Url;

use crate::cdp::{
    Session,
    page::{self, FrameId},
    runtime::ExecutionContext,
};

/// How many documents are remembered although a later DevTools session did not report them.
const MAX_UNCLAIMED_DOCUMENTS: usize = 100;

/// The name of the isolated world that we create where the extension cannot have its own, as on `about:blank`.
pub(crate) const FALLBACK_WORLD: &str = "Tabwright";
const PDF_VIEWER: &str = "mhjfbmdgcfjbbpaeojofohoefgiehjai";

/// Identifies a document. Ids are never reused.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct DocumentId(u64);

impl DocumentId {
    fn next() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed))
    }
}

/// One document in one frame. It stays the same through `pushState`, and ends at the frame's next load.
#[derive(Debug, Clone)]
pub struct Document {
    pub id: DocumentId,
    pub url: String,
    /// The URL that decides access to the document: its own, or its creator's for `about:blank`, `srcdoc` and `blob:`.
    pub site: Url,
    pub frame: FrameId,
    pub parent: Option<FrameId>,
    pub session: Session,
    pub is_pdf: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum World {
    /// The page's own world, in which it can see and change what our scripts do.
    Main,
    Isolated,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LoadState {
    #[default]
    Committed,
    DomContentLoaded,
    Load,
}

pub(crate) struct Frame {
    pub parent: Option<FrameId>,
    pub session: Session,
    pub document: DocumentId,
    pub loader_id: String,
    pub url: String,
    /// The URL that failed, if the frame shows Chrome's error page.
    pub unreachable_url: Option<String>,
    pub loaded: LoadState,
    /// When we learned of this document.
    pub seen_at: Instant,
    is_pdf: bool,
    /// How often the document has navigated within itself.
    pub same_document_navigations: u64,
    /// Set from a navigation's start until it commits or ends.
    pub navigating_to: Option<String>,
    /// The page script survives from an earlier DevTools session, so the document's refs are still valid.
    pub resumed: bool,
    /// Handles on our scripts in this document, by world.
    scripts: [Arc<OnceCell<String>>; 2],
}

impl Frame {
    fn empty(parent: Option<FrameId>, session: Session) -> Self {
        Self {
            parent,
            session,
            document: DocumentId::next(),
            loader_id: String::new(),
            url: "about:blank".to_owned(),
            unreachable_url: None,
            loaded: LoadState::Committed,
            seen_at: Instant::now(),
            is_pdf: false,
            same_document_navigations: 0,
            navigating_to: None,
            resumed: false,
            scripts: Default::default(),
        }
    }

    pub fn script(&self, world: World) -> &Arc<OnceCell<String>> {
        &self.scripts[world as usize]
    }
}

#[derive(Default)]
pub(crate) struct Frames {
    /// The frames, loaders and documents that had the page script when the debugger last detached.
    resumable: Vec<(FrameId, String, DocumentId)>,
    frames: IndexMap<FrameId, Frame>,
    /// Stored apart from the frames, because a restore from the back-forward cache announces contexts before their
    /// document.
    contexts: Vec<(Session, World, ExecutionContext)>,
    /// The loaders of the last few top documents. A quick redirect may replace one before a waiting call has seen it.
    top_loaders: VecDeque<String>,
    /// The site of each worker's session.
    workers: IndexMap<Session, Option<Url>>,
}

impl Frames {
    pub fn top(&self) -> Option<&Frame> {
        self.frames.values().find(|frame| frame.parent.is_none())
    }

    /// Whether the current DevTools session has reported the top frame. Until it has, a missing frame may still exist.
    pub fn is_known(&self) -> bool {
        !self.top_loaders.is_empty()
    }

    /// Whether the document existed when the debugger last detached, and has not been reported since.
    pub fn may_resume(&self, id: DocumentId) -> bool {
        self.resumable.iter().any(|(.., document)| *document == id)
    }

    pub fn is_top_navigating(&self) -> bool {
        self.top().is_some_and(|top| top.navigating_to.is_some())
    }

    pub fn top_document(&self) -> Option<Document> {
        self.document(self.frames.iter().find(|(_, frame)| frame.parent.is_none())?.0)
    }

    pub fn count(&self) -> usize {
        self.frames.len()
    }

    pub fn get(&self, id: &str) -> Option<&Frame> {
        self.frames.get(id)
    }

    pub fn get_mut(&mut self, id: &str) -> Option<&mut Frame> {
        self.frames.get_mut(id)
    }

    /// The frame, as long as it holds that document.
    pub fn frame_of(&self, document: &Document) -> Option<&Frame> {
        self.get(&document.frame).filter(|frame| frame.document == document.id)
    }

    pub fn document(&self, id: &str) -> Option<Document> {
        let (id, frame) = self.frames.get_key_value(id)?;
        Some(Document {
            id: frame.document,
            url: frame.url.clone(),
            site: self.site_of(id)?,
            frame: id.clone(),
            parent: frame.parent.clone(),
            session: frame.session.clone(),
            is_pdf: frame.is_pdf,
        })
    }

    pub fn documents(&self) -> Vec<Document> {
        self.frames.keys().filter_map(|id| self.document(id)).collect()
    }

    /// The handles on our script in every document that has it.
    pub fn scripts(&self, world: World) -> Vec<(Session, String)> {
        let handle = |frame: &Frame| Some((frame.session.clone(), frame.script(world).get()?.clone()));
        self.frames.values().filter_map(handle).collect()
    }

    pub fn site_of(&self, id: &str) -> Option<Url> {
        let frame = self.get(id)?;
        let url = Url::parse(frame.unreachable_url.as_ref().unwrap_or(&frame.url)).ok()?;
        if !matches!(url.scheme(), "about" | "blob") {
            return Some(url);
        }
        // A blank page that we navigate to gets our extension's origin. It must not count as that site, and no script
        // may run in it.
        let context =
            self.context(id, World::Main).filter(|context| !(context.belongs_to_extension() && frame.parent.is_none()));
        let origin = context.and_then(|context| Url::parse(&context.origin).ok());
        let creator = origin.or_else(|| origin_url(&url));
        Some(creator.or_else(|| self.site_of(frame.parent.as_ref()?)).unwrap_or(url))
    }

    /// The site of the frame that a script context belongs to, or else that of the session's topmost frame.
    pub fn site_of_context(&self, session: &Session, context_id: Option<i64>) -> Option<Url> {
        if let Some(site) = self.workers.get(session) {
            return site.clone();
        }
        let context =
            self.contexts.iter().find(|(owner, _, context)| owner == session && Some(context.id) == context_id);
        let topmost = || self.frames.iter().find(|(_, frame)| frame.session == *session).map(|(id, _)| id);
        self.site_of(context.map(|(_, _, context)| &context.aux_data.frame_id).or_else(topmost)?)
    }

    /// A worker has the origin of the document that made it, unless its script is a `data:` URL.
    pub fn worker_started(&mut self, parent: &Session, session: &Session, url: &str) {
        let site = Url::parse(url).ok().as_ref().and_then(origin_url).or_else(|| self.site_of_context(parent, None));
        self.workers.insert(session.clone(), site);
    }

    pub fn unique_context_id(&self, session: &Session, id: i64) -> Option<String> {
        let (.., context) = self.contexts.iter().find(|(owner, _, context)| owner == session && context.id == id)?;
        Some(context.unique_id.clone())
    }

    pub fn has_committed(&self, loader_id: &str) -> bool {
        self.top_loaders.iter().any(|committed| committed == loader_id)
    }

    pub fn is_worker(&self, session: &Session) -> bool {
        self.workers.contains_key(session)
    }

    pub fn context(&self, id: &str, world: World) -> Option<&ExecutionContext> {
        let session = &self.get(id)?.session;
        self.contexts
            .iter()
            .filter(|(owner, kind, context)| owner == session && *kind == world && *context.aux_data.frame_id == *id)
            .map(|(_, _, context)| context)
            .max_by_key(|context| context.belongs_to_extension())
    }

    /// Forgets everything about a DevTools session that has ended. If the page is still alive, the documents that hold
    /// our page script are remembered, so that they keep their ids and refs in the next session.
    pub fn reset_after_detach(&mut self, is_page_alive: bool) {
        let is_persistent = self.frames.iter().filter(|(id, frame)| {
            let in_extension_world =
                self.context(id, World::Isolated).is_some_and(ExecutionContext::belongs_to_extension);
            frame.resumed || (in_extension_world && frame.script(World::Isolated).initialized())
        });
        let mut resumable: Vec<_> =
            is_persistent.map(|(id, frame)| (id.clone(), frame.loader_id.clone(), frame.document)).collect();
        // The session may have ended before it reported the frames that the one before it remembered.
        resumable.extend(self.resumable.drain(..).take(MAX_UNCLAIMED_DOCUMENTS));
        *self = Self { resumable: if is_page_alive { resumable } else { Vec::new() }, ..Self::default() };
    }

    /// Gives the document a new id, which makes its old refs stale. Call this when its page script turns out to be
    /// gone.
    pub fn invalidate_document(&mut self, id: &str) {
        if let Some(frame) = self.get_mut(id) {
            (frame.document, frame.resumed) = (DocumentId::next(), false);
        }
    }

    /// Adds the frames that existed before the debugger attached.
    pub fn add_tree(&mut self, session: &Session, tree: page::FrameTree) {
        self.add_subtree(session, tree);
        self.put_parents_first();
    }

    fn put_parents_first(&mut self) {
        let depth_of = |frame| {
            let ancestors = std::iter::successors(Some(frame), |frame: &&Frame| self.get(frame.parent.as_ref()?));
            ancestors.take(self.frames.len()).count()
        };
        let depths: HashMap<_, _> = self.frames.iter().map(|(id, frame)| (id.clone(), depth_of(frame))).collect();
        self.frames.sort_by_cached_key(|id, _| depths[id]);
    }

    fn add_subtree(&mut self, session: &Session, tree: page::FrameTree) {
        let known = self.get(&tree.frame.id);
        if known.is_none_or(|known| known.loader_id != tree.frame.loader_id || known.session != *session) {
            let navigating_to = known.and_then(|known| known.navigating_to.clone());
            let is_first_report = known.is_none_or(|known| known.loader_id.is_empty());
            let is_same =
                |(id, loader, _): &mut (_, String, _)| *id == tree.frame.id && *loader == tree.frame.loader_id;
            let resumable = self.resumable.extract_if(.., is_same).next();
            // Each process answers for itself, so a cross-site frame may have been reported before the frame around it.
            let frame = match is_first_report {
                true => self.insert(session, tree.frame),
                false => self.navigated(session, tree.frame),
            };
            frame.navigating_to = navigating_to;
            if let Some((_, _, document)) = resumable {
                (frame.document, frame.resumed) = (document, true);
            }
        }
        for child in tree.child_frames {
            self.add_subtree(session, child);
        }
    }

    pub fn attached(&mut self, session: &Session, id: FrameId, parent: FrameId) {
        self.frames.entry(id).or_insert_with(|| Frame::empty(Some(parent), session.clone()));
    }

    pub fn navigated(&mut self, session: &Session, new: page::Frame) -> &mut Frame {
        self.remove_where(|_, frame| frame.parent.as_ref() == Some(&new.id));
        self.insert(session, new)
    }

    /// Gives a frame a new document, and leaves the frames inside it alone.
    fn insert(&mut self, session: &Session, new: page::Frame) -> &mut Frame {
        self.remove_where(|id, frame| new.parent_id.is_none() && frame.parent.is_none() && *id != new.id);
        if new.parent_id.is_none() {
            self.top_loaders.truncate(8);
            self.top_loaders.push_front(new.loader_id.clone());
        }
        let mut frame = Frame::empty(new.parent_id, session.clone());
        if !new.url.is_empty() && new.url != ":" {
            frame.url = new.url + &new.url_fragment;
        }
        frame.loader_id = new.loader_id;
        frame.is_pdf = new.mime_type == "application/pdf";
        frame.unreachable_url = new.unreachable_url;
        self.frames.entry(new.id).insert_entry(frame).into_mut()
    }

    /// A document from the back-forward cache fires no load event.
    pub fn restored(&mut self) {
        self.frames.values_mut().for_each(|frame| frame.loaded = LoadState::Load);
    }

    pub fn navigation_ended(&mut self) {
        self.frames.values_mut().filter(|frame| frame.parent.is_none()).for_each(|top| top.navigating_to = None);
    }

    pub fn detached(&mut self, id: &FrameId) {
        self.remove_where(|candidate, _| candidate == id);
    }

    pub fn session_ended(&mut self, session: &Session) {
        self.remove_where(|_, frame| frame.session == *session);
        self.workers.shift_remove(session);
        self.forget_contexts(session);
    }

    pub fn forget_contexts(&mut self, session: &Session) {
        self.contexts.retain(|(owner, ..)| owner != session);
    }

    pub fn sessions(&self) -> Vec<Session> {
        let distinct: indexmap::IndexSet<_> = self.frames.values().map(|frame| frame.session.clone()).collect();
        distinct.into_iter().chain(self.workers.keys().cloned()).collect()
    }

    /// Removes the matching frames and their descendants.
    fn remove_where(&mut self, matches: impl Fn(&FrameId, &Frame) -> bool) {
        let removed: Vec<_> = self.frames.extract_if(.., |id, frame| matches(id, frame)).map(|(id, _)| id).collect();
        if !removed.is_empty() {
            let is_orphan: &dyn Fn(&FrameId, &Frame) -> bool =
                &|_, frame| frame.parent.as_ref().is_some_and(|parent| removed.contains(parent));
            self.remove_where(is_orphan);
        }
    }

    pub fn context_created(&mut self, session: &Session, context: ExecutionContext) {
        let world = match context.aux_data.is_default {
            true => World::Main,
            // The extension's own world is named after the extension, which is the same name.
            false if context.name == FALLBACK_WORLD => World::Isolated,
            false => return,
        };
        self.contexts.push((session.clone(), world, context));
    }

    pub fn contexts_destroyed(&mut self, session: &Session, unique_id: Option<&str>) {
        let destroyed = self.contexts.extract_if(.., |(owner, _, context)| {
            owner == session && unique_id.is_none_or(|unique_id| context.unique_id == unique_id)
        });
        for (_, world, context) in destroyed {
            // A `javascript:` URL replaces a document without any navigation event.
            if let Some(frame) = self.frames.get_mut(&context.aux_data.frame_id)
                && frame.session == *session
                && frame.script(world).initialized()
            {
                frame.document = DocumentId::next();
                frame.resumed = false;
                frame.scripts = Default::default();
            }
        }
    }
}

/// `None` for an opaque origin.
fn origin_url(url: &Url) -> Option<Url> {
    Url::parse(&url.origin().ascii_serialization()).ok()
}

impl Document {
    /// Chrome's PDF viewer is an extension's page, in a frame inside the PDF's document.
    pub(crate) fn is_pdf_viewer(&self) -> bool {
        self.site.scheme() == "chrome-extension" && self.site.host_str() == Some(PDF_VIEWER)
    }
}
