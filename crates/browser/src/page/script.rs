//! Putting our scripts into documents, and calling them.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
    time::Duration,
};

use serde_json::Value;
use tabwright_protocol::{
    Call,
    extension::debugger::OpenScriptWorlds,
    page::{NodeId, PageAnswer, PageScript},
};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use super::{Page, recovery::MAX_RETRIES};
use crate::{
    BrowserError, Document, Result, Tab,
    cdp::{
        dom::{BackendNodeId, ResolveNode},
        page::CreateIsolatedWorld,
        runtime::{Argument, CallFunctionOn, Evaluate, Evaluated, ExecutionContext, ReleaseObjectGroup, RemoteObject},
    },
    tab::{PATIENCE, SPARE_WORLD, World},
};

const PAGE_SCRIPT: &str = include_str!("../../../../web/page/dist/page.js");
const MAIN_WORLD_SCRIPT: &str = include_str!("../../../../web/main-world/dist/main-world.js");
const HAS_EXTENSION: &str = include_str!("../../../../web/main-world/dist/has-extension.js");
const LATEST_COPY: &str = include_str!("../../../../web/main-world/dist/latest-copy.js");
const INVOKE: &str = include_str!("../../../../web/main-world/dist/invoke.js");

/// DevTools handles in this group are released when the call that made them ends.
pub(crate) const CALL_HANDLES: &str = "tabwright-call";

/// Opening worlds covers all frames at once, so one stuck frame can hold up its answer.
const WORLDS_PATIENCE: Duration = Duration::from_secs(2);
/// DevTools announces a world by another way than the extension's answer, which may overtake it.
const ANNOUNCED_WITHIN: Duration = Duration::from_millis(30);

/// Random rather than counted, since a page script outlives a hub.
fn new_call_id() -> u64 {
    RandomState::new().hash_one(())
}

impl Page {
    /// Calls the page script in one document, putting it there first if need be. If Chrome drops the debugger meanwhile,
    /// the call is sent again, and the page script still makes it only once.
    pub async fn call<C: Call<PageScript>>(&self, document: &Document, call: &C) -> Result<C::Reply> {
        let id = new_call_id();
        for _ in 0..MAX_RETRIES {
            let attachments = self.attachments();
            let outcome = self.call_once(document, call, id).await;
            // Also after an answer, since the caller goes on to use the tab.
            if !self.is_attached_anew(attachments).await || outcome.is_ok() {
                return outcome;
            }
        }
        self.call_once(document, call, id).await
    }

    async fn call_once<C: Call<PageScript>>(&self, document: &Document, call: &C, id: u64) -> Result<C::Reply> {
        let (tab, script) = (self.tab(), self.script(document, World::Isolated).await?);
        self.check(document)?;
        if let Some(obstacle) = tab.live().obstacle() {
            return Err(obstacle.into());
        }
        let json = tab.answer_to(tab.call_script(&document.session, script, call, id), PATIENCE).await?;
        match serde_json::from_str(&json).map_err(|cause| BrowserError::Unreadable { method: C::METHOD, cause })? {
            PageAnswer::Failed(thrown) => Err(BrowserError::ScriptFailed(thrown).into()),
            PageAnswer::Reply(reply) => Ok(reply),
            PageAnswer::Gone(node) => Err(BrowserError::NodeGone(node).into()),
        }
    }

    /// Puts the page script into the top document while `loading` goes on, rather than afterwards.
    pub(crate) async fn injecting_meanwhile<T>(&self, loading: impl Future<Output = T>) -> T {
        let page = self.clone();
        let _injecting = AbortOnDropHandle::new(tokio::spawn(async move {
            page.tab().until(|live| live.frames.top()?.navigating_to.is_none().then_some(())).await;
            let top = page.top()?;
            tokio::try_join!(page.script(&top, World::Isolated), page.document_handle(&top))
        }));
        loading.await
    }

    /// Whether the page script has been put into the document.
    pub fn has_script(&self, document: &Document) -> bool {
        self.tab()
            .live()
            .frames
            .holding(document)
            .is_some_and(|frame| frame.resumed || frame.script(World::Isolated).initialized())
    }

    /// An element's DevTools handle, good until this call ends.
    pub async fn object_of(&self, document: &Document, node: NodeId) -> Result<String> {
        let arguments = vec![Argument::Value(node.0.into())];
        let element = self.invoke(document, World::Isolated, "element", arguments, false).await?;
        Ok(element.object_id.ok_or(BrowserError::NodeGone(node))?)
    }

    /// The page script's handles on elements that DevTools found in this document. Any that have gone are left out.
    pub(crate) async fn handles_of(&self, document: &Document, found: &[BackendNodeId]) -> Result<Vec<Argument>> {
        let execution_context_id = self.context(document, World::Isolated).await?.id;
        self.tab().live().handles_in.insert(document.session.clone());
        let resolving = found.iter().map(|&backend_node_id| {
            self.send(document, &ResolveNode { backend_node_id, execution_context_id, object_group: CALL_HANDLES })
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
            self.tab().live().handles_in.insert(document.session.clone());
        }
        returned(self.send(document, &invocation(script, export, arguments, by_value)).await?)
    }

    pub(crate) async fn script(&self, document: &Document, world: World) -> Result<String> {
        self.check(document)?;
        let cell = self.tab().live().frames.holding(document).map(|frame| frame.script(world).clone());
        cell.ok_or(BrowserError::DocumentGone)?
            .get_or_try_init(|| Box::pin(self.inject(document, world)))
            .await
            .cloned()
    }

    async fn inject(&self, document: &Document, world: World) -> Result<String> {
        loop {
            let mut context = self.context(document, world).await?;
            // A spare world from an earlier session may be announced first, and it sees into no closed shadow root.
            if world == World::Isolated && !context.is_extensions() {
                self.make_isolated_world(document).await?;
                context = self.context(document, world).await?;
            }
            let evaluate = async |source: &str| {
                let unique_context_id = context.unique_id.clone();
                let command = Evaluate { expression: source.to_owned(), unique_context_id, ..Default::default() };
                returned(self.send(document, &command).await?)
            };
            if world == World::Isolated && self.tab().live().frames.holding(document).is_some_and(|frame| frame.resumed)
            {
                return evaluate(LATEST_COPY).await?.object_id.ok_or_else(|| {
                    self.tab().live().frames.disown(&document.frame);
                    BrowserError::DocumentGone.into()
                });
            }
            // A reload of the extension leaves its old world in the document, with every API broken.
            let is_orphan = async {
                // A blank page that we navigate to has our origin in every world, and no API in any.
                let is_extensions = world == World::Isolated && context.is_extensions() && document.site.has_host();
                Ok(is_extensions && evaluate(HAS_EXTENSION).await?.value != Some(Value::Bool(true)))
            };
            let source = if world == World::Main { MAIN_WORLD_SCRIPT } else { PAGE_SCRIPT };
            let (exports, is_orphan): (_, Result<bool>) = tokio::join!(evaluate(source), is_orphan);
            if !is_orphan? {
                return Ok(exports?.object_id.ok_or(BrowserError::DocumentGone)?);
            }
            self.tab().live().frames.contexts_destroyed(&document.session, Some(&context.unique_id));
        }
    }

    async fn make_isolated_world(&self, document: &Document) -> Result<()> {
        let tab = self.tab();
        let open = OpenScriptWorlds { tab_id: tab.id() };
        if let Ok(Ok(())) = timeout(WORLDS_PATIENCE, tab.ask_extension(&open)).await {
            let announced = tab.until(|live| {
                live.frames.context(&document.frame, World::Isolated).filter(|it| it.is_extensions()).map(drop)
            });
            if timeout(ANNOUNCED_WITHIN, announced).await.is_ok() {
                return Ok(());
            }
        }
        // Reached only where the extension may not run scripts, as on about:blank.
        let spare = CreateIsolatedWorld { frame_id: document.frame.clone(), world_name: SPARE_WORLD };
        self.send(document, &spare).await?;
        Ok(())
    }

    pub(crate) async fn context(&self, document: &Document, world: World) -> Result<ExecutionContext> {
        self.check(document)?;
        let tab = self.tab();
        let known = || {
            tab.until(|live| match live.frames.holding(document) {
                None => Some(Err(BrowserError::DocumentGone.into())),
                Some(_) => live.frames.context(&document.frame, world).cloned().map(Ok),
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
        tab.guarded(either, PATIENCE).await
    }
}

impl Tab {
    /// Tells the page script in each document that has it, and awaits no answer.
    pub(crate) fn tell_scripts<C: Call<PageScript>>(self: &Arc<Self>, call: &C) {
        let scripts = self.live().frames.scripts(World::Isolated);
        for (session, script) in scripts {
            drop(self.call_script(&session, script, call, new_call_id()));
        }
    }

    pub(crate) fn release_handles(&self) {
        let sessions = std::mem::take(&mut self.live().handles_in);
        for session in sessions {
            self.post(&session, &ReleaseObjectGroup { object_group: CALL_HANDLES });
        }
    }
}

pub(crate) fn invocation(script: String, export: &str, mut arguments: Vec<Argument>, by_value: bool) -> CallFunctionOn {
    arguments.insert(0, Argument::Value(export.into()));
    CallFunctionOn {
        object_id: script,
        function_declaration: INVOKE,
        arguments,
        object_group: Some(CALL_HANDLES),
        await_promise: true,
        return_by_value: by_value,
    }
}

pub(crate) fn returned(evaluated: Evaluated) -> Result<RemoteObject> {
    match evaluated.exception_details {
        Some(exception) => Err(BrowserError::ScriptFailed(exception.thrown()).into()),
        None => Ok(evaluated.result),
    }
}
