//! Injects our scripts into documents, and calls them.

use std::{collections::HashMap, time::Duration};

use futures_util::future::{BoxFuture, FutureExt, Shared, WeakShared};
use serde_json::Value;
use tabwright_protocol::{
    Call,
    extension::debugger::OpenScriptWorlds,
    page::{NodeId, PageAnswer, PageScript},
};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::Page;
use crate::{
    cdp::{
        dom::{BackendNodeId, ResolveNode},
        page::CreateIsolatedWorld,
        runtime::{Argument, Evaluate, ExecutionContext, RemoteObject},
    },
    error::{BrowserError, Result},
    tab::{
        CALL_OBJECT_GROUP, COMMAND_TIMEOUT, Document, DocumentId, FALLBACK_WORLD, World, invocation, new_call_id,
        result_of,
    },
};

const PAGE_SCRIPT: &str = include_str!("../../../../web/page/dist/page.js");
const MAIN_WORLD_SCRIPT: &str = include_str!("../../../../web/main-world/dist/main-world.js");
const HAS_EXTENSION: &str = include_str!("../../../../web/main-world/dist/has-extension.js");
const LATEST_COPY: &str = include_str!("../../../../web/main-world/dist/latest-copy.js");

/// The extension opens worlds in all frames with one call, so one stuck frame can delay its answer.
const OPEN_WORLDS_TIMEOUT: Duration = Duration::from_secs(2);
/// The DevTools event that announces a world may arrive just after the extension's answer.
const WORLD_EVENT_TIMEOUT: Duration = Duration::from_millis(30);

/// A main-world handle on each document, with the attach count at which it was made. It is valid only in that session.
#[derive(Default)]
struct DocumentHandles(HashMap<DocumentId, (u32, String)>);

/// The extension's call that is opening worlds, if one is, and the documents that there were when it was sent.
#[derive(Default)]
struct OpeningWorlds(Option<(WeakShared<BoxFuture<'static, bool>>, Vec<DocumentId>)>);

impl Page {
    /// Calls the page script in one document, injecting it first if necessary. If Chrome detaches the debugger
    /// meanwhile, the call is sent again with the same id, so the page script still runs it only once.
    pub async fn call<C: Call<PageScript>>(&self, document: &Document, call: &C) -> Result<C::Reply> {
        let id = new_call_id();
        self.retry_if_detached(|| self.call_once(document, call, id)).await
    }

    async fn call_once<C: Call<PageScript>>(&self, document: &Document, call: &C, id: u64) -> Result<C::Reply> {
        let (tab, script) = (self.tab(), self.script(document, World::Isolated).await?);
        self.check(document)?;
        if let Some(error) = tab.state().blocking_error() {
            return Err(error.into());
        }
        let json = tab.await_reply(tab.queue_script_call(&document.session, script, call, id), COMMAND_TIMEOUT).await?;
        match serde_json::from_str(&json).map_err(|cause| BrowserError::Unreadable { method: C::METHOD, cause })? {
            PageAnswer::Failed(thrown) => Err(BrowserError::ScriptFailed(thrown).into()),
            PageAnswer::Reply(reply) => Ok(reply),
            PageAnswer::Gone(node) => Err(BrowserError::NodeGone(node).into()),
        }
    }

    /// Injects the page script into the top document while `loading` runs, which saves doing so afterwards.
    pub(crate) async fn inject_during<T>(&self, loading: impl Future<Output = T>) -> T {
        let page = self.clone();
        let _injecting = AbortOnDropHandle::new(tokio::spawn(async move {
            page.tab().wait_until(|state| state.frames.top()?.navigating_to.is_none().then_some(())).await;
            let top = page.top()?;
            tokio::try_join!(page.script(&top, World::Isolated), page.document_handle(&top))
        }));
        loading.await
    }

    /// Whether the page script has been injected into the document.
    pub fn has_script(&self, document: &Document) -> bool {
        self.tab()
            .state()
            .frames
            .frame_of(document)
            .is_some_and(|frame| frame.resumed || frame.script(World::Isolated).initialized())
    }

    /// An element's DevTools handle, which is valid until this call ends.
    pub(crate) async fn handle_of(&self, document: &Document, node: NodeId) -> Result<String> {
        let arguments = vec![Argument::Value(node.0.into())];
        let element = self.invoke(document, World::Isolated, "element", arguments, false).await?;
        Ok(element.object_id.ok_or(BrowserError::NodeGone(node))?)
    }

    /// The page script's handles on elements that DevTools found in this document. Any that have gone are left out.
    pub(crate) async fn handles_of(&self, document: &Document, found: &[BackendNodeId]) -> Result<Vec<Argument>> {
        let execution_context_id = self.context(document, World::Isolated).await?.id;
        self.tab().state().sessions_with_handles.insert(document.session.clone());
        let resolving = found.iter().map(|&backend_node_id| {
            self.send(document, &ResolveNode { backend_node_id, execution_context_id, object_group: CALL_OBJECT_GROUP })
        });
        let resolved = futures_util::future::join_all(resolving).await;
        Ok(resolved.into_iter().filter_map(|node| node.ok()?.object.object_id).map(Argument::ObjectId).collect())
    }

    /// Like `handles_of`, but gives the page script's ids.
    pub async fn nodes_of(&self, document: &Document, found: &[BackendNodeId]) -> Result<Vec<NodeId>> {
        let ids =
            self.invoke(document, World::Isolated, "identify", self.handles_of(document, found).await?, true).await?;
        serde_json::from_value(ids.value.unwrap_or_default())
            .map_err(|cause| BrowserError::Unreadable { method: "identify", cause }.into())
    }

    /// Calls one export of our script for that world.
    pub(crate) async fn invoke(
        &self,
        document: &Document,
        world: World,
        export: &str,
        arguments: Vec<Argument>,
        by_value: bool,
    ) -> Result<RemoteObject> {
        let script = self.script(document, world).await?;
        if !by_value {
            self.tab().state().sessions_with_handles.insert(document.session.clone());
        }
        result_of(self.send(document, &invocation(script, export, arguments, by_value)).await?)
    }

    pub(crate) async fn script(&self, document: &Document, world: World) -> Result<String> {
        self.check(document)?;
        let cell = self.tab().state().frames.frame_of(document).map(|frame| frame.script(world).clone());
        cell.ok_or(BrowserError::DocumentGone)?
            .get_or_try_init(|| Box::pin(self.inject(document, world)))
            .await
            .cloned()
    }

    async fn inject(&self, document: &Document, world: World) -> Result<String> {
        loop {
            let mut context = self.context(document, world).await?;
            // A fallback world from an earlier session may be announced first. Prefer the extension's, which can see
            // into closed shadow roots.
            if world == World::Isolated && !context.belongs_to_extension() {
                self.make_isolated_world(document).await?;
                context = self.context(document, world).await?;
            }
            let evaluate = async |source: &str| {
                let unique_context_id = context.unique_id.clone();
                let command = Evaluate { expression: source.to_owned(), unique_context_id, ..Default::default() };
                result_of(self.send(document, &command).await?)
            };
            if world == World::Isolated
                && self.tab().state().frames.frame_of(document).is_some_and(|frame| frame.resumed)
            {
                return evaluate(LATEST_COPY).await?.object_id.ok_or_else(|| {
                    self.tab().state().frames.invalidate_document(&document.frame);
                    BrowserError::DocumentGone.into()
                });
            }
            // A reload of the extension leaves its old world in the document, with every API broken.
            let is_orphan = async {
                // A blank page that we navigate to has our origin in every world, and no API in any.
                let is_extension_world =
                    world == World::Isolated && context.belongs_to_extension() && document.site.has_host();
                Ok(is_extension_world && evaluate(HAS_EXTENSION).await?.value != Some(Value::Bool(true)))
            };
            let page_script = format!("{PAGE_SCRIPT}.connect({:?})", self.tab().editor_channel());
            let source = if world == World::Main { MAIN_WORLD_SCRIPT } else { &page_script };
            let (exports, is_orphan): (_, Result<bool>) = tokio::join!(evaluate(source), is_orphan);
            if !is_orphan? {
                return Ok(exports?.object_id.ok_or(BrowserError::DocumentGone)?);
            }
            self.tab().state().frames.contexts_destroyed(&document.session, Some(&context.unique_id));
        }
    }

    async fn make_isolated_world(&self, document: &Document) -> Result<()> {
        let tab = self.tab();
        if timeout(OPEN_WORLDS_TIMEOUT, self.open_worlds(document)).await == Ok(true) {
            let announced = tab.wait_until(|state| {
                state.frames.context(&document.frame, World::Isolated).filter(|it| it.belongs_to_extension()).map(drop)
            });
            if timeout(WORLD_EVENT_TIMEOUT, announced).await.is_ok() {
                return Ok(());
            }
        }
        // Reached only where the extension may not run scripts, as on about:blank.
        let fallback = CreateIsolatedWorld { frame_id: document.frame.clone(), world_name: FALLBACK_WORLD };
        self.send(document, &fallback).await?;
        Ok(())
    }

    /// Gives whether the extension could do it. Its call visits every frame, so frames that are read together share one.
    fn open_worlds(&self, document: &Document) -> Shared<BoxFuture<'static, bool>> {
        let slot = self.tab().slot::<OpeningWorlds>();
        let running = &mut slot.lock().0;
        if let Some((call, documents)) = running
            && let Some(call) = call.upgrade().filter(|_| documents.contains(&document.id))
        {
            return call;
        }
        let tab = self.tab().clone();
        let call =
            async move { tab.call_extension(&OpenScriptWorlds { tab_id: tab.id() }).await.is_ok() }.boxed().shared();
        *running = call.downgrade().map(|call| (call, self.documents().iter().map(|document| document.id).collect()));
        call
    }

    pub(crate) async fn context(&self, document: &Document, world: World) -> Result<ExecutionContext> {
        self.check(document)?;
        let tab = self.tab();
        let known = || {
            tab.wait_until(|state| match state.frames.frame_of(document) {
                None => Some(Err(BrowserError::DocumentGone.into())),
                Some(_) => state.frames.context(&document.frame, world).cloned().map(Ok),
            })
        };
        let make_world = async {
            if world == World::Isolated {
                self.make_isolated_world(document).await?;
            }
            known().await
        };
        let either = async {
            tokio::select! {
                biased;
                context = known() => context,
                context = make_world => context,
            }
        };
        tab.with_timeout(either, COMMAND_TIMEOUT).await
    }

    /// A handle on `document`, for finding its event listeners. It must belong to the main world: with a handle from
    /// ours, Chrome 156 corrupts memory and the tab crashes. It must be in no object group, or Chrome also sends each
    /// listener's source, which costs five times as much.
    pub(crate) async fn document_handle(&self, document: &Document) -> Result<String> {
        let (handles, attach_count) = (self.tab().slot::<DocumentHandles>(), self.attach_count());
        if let Some((_, handle)) = handles.lock().0.get(&document.id).filter(|(of, _)| *of == attach_count) {
            return Ok(handle.clone());
        }
        let unique_context_id = self.context(document, World::Main).await?.unique_id;
        let evaluate = Evaluate { expression: "document".to_owned(), unique_context_id, ..Default::default() };
        let handle = self.send(document, &evaluate).await?.result.object_id.ok_or(BrowserError::DocumentGone)?;
        let current = self.documents();
        let handles = &mut handles.lock().0;
        handles.retain(|id, _| current.iter().any(|document| document.id == *id));
        handles.insert(document.id, (attach_count, handle.clone()));
        Ok(handle)
    }
}
