//! Every call, through any door and inside any workflow, goes this one way: parse, pick the tab, check policy, queue,
//! run, render.

use std::sync::{Arc, atomic::Ordering};

use serde_json::{Map, Value};
use tabwright_browser::{BrowserError, Failure, Fault, Gate, Page, Result, text::shortened};
use tabwright_policy::{Address, Masker};
use tabwright_protocol::{ErrorCode, agent::ToolResult};
use tabwright_state::{Agent, Effect, State, TabHandle, TabId, Turn};

use crate::{
    arguments::{ArgumentError, SharedArguments},
    call::{Call, Caller},
    gate::{CallGate, Refusal},
    jobs::Jobs,
    output,
    render::render,
    reply::Reply,
    tool::{Declaration, Prepared, Scope},
};

#[derive(Clone)]
pub struct Dispatcher {
    pub(crate) state: Arc<State>,
    pub(crate) jobs: Arc<Jobs>,
}

#[derive(Debug, thiserror::Error)]
enum Interruption {
    #[error("The call was cancelled. Whatever it had already done stands.")]
    Cancelled,
    #[error(
        "The browser was lost after the action was sent, so it may have happened. Look at the page before repeating it."
    )]
    OutcomeUnknown,
}

impl Fault for Interruption {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Cancelled => ErrorCode::Cancelled,
            Self::OutcomeUnknown => ErrorCode::OutcomeUnknown,
        }
    }
}

/// A call whose arguments have been read and checked. Nothing has happened yet.
pub(crate) struct Parsed {
    declaration: &'static Declaration,
    tool: Box<dyn Prepared>,
    scope: Scope,
    shared: Arc<SharedArguments>,
}

impl Parsed {
    pub fn new(agent: &Agent, name: &str, mut arguments: Map<String, Value>) -> Result<Self> {
        let offered = || Declaration::in_set(agent.identity.tools);
        let declaration = offered().find(|tool| tool.name == name).ok_or_else(|| ArgumentError::UnknownTool {
            name: shortened(name, 60),
            valid: offered().map(|tool| tool.name).collect(),
        })?;
        (declaration.schema)().fit(&mut arguments, "")?;
        let shared = Arc::new(SharedArguments::take(declaration.shared, &mut arguments)?);
        let tool = (declaration.prepare)(arguments)?;
        if let Some(name) = &shared.output_file {
            name.check_among(tool.formats())?;
        }
        Ok(Self { declaration, scope: tool.scope()?, tool, shared })
    }
}

impl Dispatcher {
    pub fn new(state: Arc<State>) -> Self {
        Self { state, jobs: Arc::default() }
    }

    pub async fn call(
        &self,
        agent: &Arc<Agent>,
        name: &str,
        arguments: Map<String, Value>,
        caller: Caller,
    ) -> ToolResult {
        let parsed = Parsed::new(agent, name, arguments);
        let max_chars =
            parsed.as_ref().map_or(SharedArguments::default().reply_chars(), |call| call.shared.reply_chars());
        let outcome = match parsed {
            Ok(parsed) => {
                let (dispatcher, owner) = (self.clone(), agent.clone());
                self.jobs.start(agent, caller, async move |caller| dispatcher.run(&owner, parsed, caller).await).await
            }
            Err(failure) => Err(failure),
        };
        render(outcome, max_chars, Some(&Masker::default()))
    }

    /// Ends the agent's jobs and lets go of its tabs.
    pub async fn leave(&self, agent: &Agent) {
        self.jobs.abandon(agent);
        self.state.leave(agent).await;
    }

    /// All but the rendering, so that a workflow's steps come this way too.
    pub(crate) async fn run(&self, agent: &Arc<Agent>, parsed: Parsed, caller: Caller) -> Result<Reply> {
        let Parsed { declaration, tool, scope, shared } = parsed;
        let cancel = caller.cancel.clone();
        let mut call = Call {
            dispatcher: self.clone(),
            agent: agent.clone(),
            caller,
            gate: Arc::new(CallGate),
            shared,
            tab: None,
            has_acted: Arc::default(),
        };
        let _turn = cancel.run_until_cancelled(call.enter(&scope)).await.ok_or(Interruption::Cancelled)??;

        let outcome = match declaration.winds_down {
            true => tool.run(&call).await,
            false => cancel.run_until_cancelled(tool.run(&call)).await.ok_or(Interruption::Cancelled)?,
        };
        let mut reply = outcome.map_err(|failure| call.unless_fate_unknown(failure))?;
        if let Some(name) = &call.shared.output_file {
            reply = output::save(reply, name, &self.state.home, Some(&Masker::default())).await?;
        }
        Ok(call.with_unreported(reply))
    }
}

impl Call {
    /// Picks the tab that the scope asks for, and enters it.
    async fn enter(&mut self, scope: &Scope) -> Result<Option<Turn>> {
        let named = self.shared.tab_id.map(TabId);
        let handle = match scope {
            Scope::Hub => return Ok(None),
            Scope::Leaving { for_url: Some(url) } if named.is_none() && self.agent.current_tab().is_none() => {
                self.gate.request(std::slice::from_ref(url)).await?;
                self.state().open_tab(&self.agent, false).await?
            }
            _ => self.state().pick_tab(&self.agent, named).await?,
        };
        self.enter_tab(handle, scope).await.map(Some)
    }

    /// Checks policy, waits for the tab's turn, and gives the call its page. Tools of scope `Hub` come here for each
    /// tab whose page they touch.
    pub(crate) async fn enter_tab(&mut self, handle: TabHandle, scope: &Scope) -> Result<Turn> {
        Address::of(&handle.info.url).map_err(Refusal::from)?;
        let effect = match scope {
            Scope::Page(effect) | Scope::Tab(effect) => *effect,
            Scope::Hub | Scope::Leaving { .. } => Effect::Acts,
        };
        let turn = self.state().take_turn(&self.agent, &handle, effect).await?;
        let page = match scope {
            Scope::Hub | Scope::Leaving { .. } => Page::unattached(handle.tab(), self.gate.clone()),
            Scope::Page(_) | Scope::Tab(_) => Page::open(handle.tab(), self.gate.clone()).await?,
        };
        match (scope, page.arrival()) {
            (Scope::Page(_), _) => self.gate.request(&[page.top()?.site]).await?,
            (Scope::Tab(_), Some(arrival)) => self.gate.request(&[arrival.document.site]).await?,
            _ => {}
        }
        self.tab = Some((handle, page));
        Ok(turn)
    }

    fn unless_fate_unknown(&self, failure: Failure) -> Failure {
        use BrowserError::{CancelledByPerson, Crashed, Detached, Disconnected};
        match failure.browser() {
            Some(Disconnected | Detached | Crashed | CancelledByPerson) if self.has_acted.load(Ordering::Relaxed) => {
                Interruption::OutcomeUnknown.into()
            }
            _ => failure,
        }
    }
}
