//! Every call, through any door and inside any workflow, goes this one way: parse, pick the tab, check policy, queue,
//! run, render.

use std::sync::{Arc, Weak};

use serde_json::{Map, Value};
use tabwright_browser::{BrowserError, Failure, Fault, Gate, Ownership, Page, Result, text::shortened};
use tabwright_protocol::{
    ErrorCode,
    agent::{AgentIdentity, ToolResult},
    question::ElicitationMode,
};
use tabwright_state::{Agent, Effect, State, TabHandle, Turn};
use tokio::sync::watch;

use super::{
    audit::{self, Record},
    context::{Call, Caller},
    downloads::AgentDownloads,
    jobs::Jobs,
    tool::{Declaration, Prepared, Scope},
};
use crate::{
    access::gate::{CallGate, Refusal},
    arguments::{ArgumentError, SharedArguments},
    response::{
        output,
        render::render,
        reply::{FailureWithReceipt, Reply},
    },
    secrets::known::Credentials,
    workflow::{History, Take},
};

#[derive(Clone)]
pub struct Dispatcher {
    pub(crate) state: Arc<State>,
    pub(crate) downloads: Arc<AgentDownloads>,
    pub(crate) jobs: Arc<Jobs>,
    pub(crate) credentials: Arc<Credentials>,
    pub(crate) history: Arc<History>,
}

#[derive(Debug, thiserror::Error)]
enum Interruption {
    #[error("The call was cancelled. Whatever it had already done stands.")]
    Cancelled,
    #[error(
        "The browser was lost after the action was sent, so it may have happened. Look at the page before repeating it."
    )]
    OutcomeUnknown,
    #[error("The action may have happened, so look at the page before repeating it. Then came: {0}")]
    FailedMidway(Failure),
}

impl Fault for Interruption {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Cancelled => ErrorCode::Cancelled,
            Self::OutcomeUnknown | Self::FailedMidway(_) => ErrorCode::OutcomeUnknown,
        }
    }
}

/// A call whose arguments have been read and checked. Nothing has happened yet.
pub(crate) struct Parsed {
    declaration: &'static Declaration,
    tool: Box<dyn Prepared>,
    scope: Scope,
    shared: Arc<SharedArguments>,
    summary: String,
    take: Arc<Take>,
}

impl Parsed {
    pub fn new(agent: &Agent, name: &str, mut arguments: Map<String, Value>) -> Result<Self> {
        let offered = || Declaration::in_set(agent.identity.tools);
        let declaration = offered().find(|tool| tool.name == name).ok_or_else(|| ArgumentError::UnknownTool {
            name: shortened(name, 60),
            valid: offered().map(|tool| tool.name).collect(),
        })?;
        (declaration.schema)().fit(&mut arguments, "")?;
        let take = Take::single(name, &arguments);
        let summary = audit::summary(&arguments);
        let shared = Arc::new(SharedArguments::take(declaration.shared, &mut arguments)?);
        let tool = (declaration.prepare)(arguments)?;
        if let Some(name) = &shared.output_file {
            name.check_among(tool.formats())?;
        }
        Ok(Self { declaration, scope: tool.scope()?, tool, shared, summary, take })
    }
}

impl Dispatcher {
    pub fn new(state: Arc<State>) -> Self {
        let credentials = Arc::<Credentials>::default();
        tokio::spawn(forget_credentials_of_closed_tabs(
            Arc::downgrade(&state),
            credentials.clone(),
            state.tab_closures(),
        ));
        Self { state, jobs: Arc::default(), downloads: Arc::default(), credentials, history: Arc::default() }
    }

    /// A refusal is the reply to the agent's call.
    pub fn join(&self, identity: AgentIdentity) -> std::result::Result<Arc<Agent>, ToolResult> {
        self.state.join(identity).map_err(|full| render(Err(full), SharedArguments::default().reply_chars(), None))
    }

    pub async fn call(
        &self,
        agent: &Arc<Agent>,
        name: &str,
        arguments: Map<String, Value>,
        caller: Caller,
    ) -> ToolResult {
        self.state.begin_session(agent);
        let gate = CallGate::new(&self.state, agent, caller.asker.clone());
        let parsed = Parsed::new(agent, name, arguments);
        let max_chars =
            parsed.as_ref().map_or(SharedArguments::default().reply_chars(), |call| call.shared.reply_chars());
        let outcome = match parsed {
            Ok(parsed) => {
                let (dispatcher, owner, gate) = (self.clone(), agent.clone(), gate.clone());
                let work = async move |caller| dispatcher.run_through(gate, &owner, parsed, caller).await;
                self.jobs.start(agent, caller, work).await
            }
            Err(failure) => {
                self.state.record_call(agent, &shortened(name, 60), String::new(), String::new(), Some(failure.code()));
                Err(failure)
            }
        };
        let masker = self.credentials.masker_for_reply(agent, &gate.trail());
        ToolResult { acted: gate.has_acted(), ..render(outcome, max_chars, masker.as_ref()) }
    }

    /// Ends the agent's jobs and its grants, and lets go of its tabs.
    pub async fn leave(&self, agent: &Agent) {
        self.downloads.forget(agent);
        self.jobs.end_all(agent).await;
        self.state.end_session(agent);
        self.history.forget(agent);
        self.state.dismiss(agent);
        self.credentials.forget_unneeded(&self.state);
        self.state.finish(agent).await;
    }

    /// All but the rendering, for a step of the `workflow` call. Also says whether the step acted.
    pub(crate) async fn run_step(&self, workflow: &Call, parsed: Parsed, take: Arc<Take>) -> (Result<Reply>, bool) {
        // The workflow reports its own progress.
        let caller = Caller { progress: Arc::new(drop), ..workflow.caller.clone() };
        // A client that asks by repeating the call would repeat the steps before this one.
        let asker = caller.asker.clone().filter(|asker| asker.asking == ElicitationMode::DuringCall);
        let gate = CallGate::new(&self.state, &workflow.agent, asker);
        let outcome = self.run_through(gate.clone(), &workflow.agent, Parsed { take, ..parsed }, caller).await;
        workflow.gate.note_step(&gate);
        (outcome, gate.has_acted())
    }

    async fn run_through(
        &self,
        gate: Arc<CallGate>,
        agent: &Arc<Agent>,
        parsed: Parsed,
        caller: Caller,
    ) -> Result<Reply> {
        let Parsed { declaration, tool, scope, shared, summary, take } = parsed;
        let _working = self.state.begin_call(agent, declaration.name);
        let stop = caller.cancel.child_token();
        let caller = Caller { cancel: stop.clone(), ..caller };
        let call = Call {
            dispatcher: self.clone(),
            agent: agent.clone(),
            caller,
            gate: gate.clone(),
            shared,
            take: take.clone(),
            tab: None,
            failure_receipt: Arc::default(),
        };
        let failure_receipt = call.failure_receipt.clone();
        let mut record = Record::begin(&call, declaration.name, summary);

        let mut pause = self.state.watch_pause();
        let stop_on_pause = async {
            drop(pause.wait_for(|pause| pause.cause.is_some()).await);
            stop.cancel();
            std::future::pending().await
        };
        let outcome = tokio::select! {
            biased;
            never = stop_on_pause => never,
            outcome = call.carry_out(declaration, tool, &scope) => outcome,
        };
        let outcome = outcome.map_err(|failure| gate.explain(failure));
        record.end(&outcome);
        if outcome.is_ok() {
            self.history.note_call(agent, &take);
        }
        outcome.map_err(|cause| match std::mem::take(&mut failure_receipt.lock().parts) {
            receipt if receipt.is_empty() => cause,
            receipt => FailureWithReceipt { cause, receipt }.into(),
        })
    }
}

async fn forget_credentials_of_closed_tabs(
    state: Weak<State>,
    credentials: Arc<Credentials>,
    mut closures: watch::Receiver<()>,
) {
    while closures.changed().await.is_ok() {
        state.upgrade().inspect(|state| credentials.forget_unneeded(state));
    }
}

impl CallGate {
    /// The truest account of why a call failed.
    fn explain(&self, failure: Failure) -> Failure {
        use BrowserError::{CancelledByPerson, Crashed, Detached, Disconnected};
        let is_paused = self.check_not_paused().is_err() || matches!(failure.browser(), Some(CancelledByPerson));
        match failure.browser() {
            _ if is_paused && self.has_acted() => Refusal::PausedMidway.into(),
            _ if is_paused => Refusal::Paused.into(),
            _ if let Some(refusal) = self.takeover() => refusal.into(),
            Some(Disconnected | Detached | Crashed) if self.has_acted() => Interruption::OutcomeUnknown.into(),
            _ if failure.leaves_doubt() && self.has_acted() => Interruption::FailedMidway(failure).into(),
            _ => self.with_request(failure),
        }
    }
}

impl Call {
    async fn carry_out(mut self, declaration: &Declaration, tool: Box<dyn Prepared>, scope: &Scope) -> Result<Reply> {
        self.gate.check_not_paused()?;
        let cancel = self.caller.cancel.clone();
        let _turn = cancel.run_until_cancelled(self.enter(scope)).await.ok_or(Interruption::Cancelled)??;

        let work = async {
            self.note_refs().await;
            if let Scope::Tab(_) = scope {
                self.learn_credentials_for_logs(declaration.shows_logs).await?;
            }
            match scope {
                Scope::Page(_) => self.learning_credentials(tool.run(&self)).await,
                _ => tool.run(&self).await,
            }
        };
        let outcome = match declaration.winds_down {
            true => work.await,
            false => cancel.run_until_cancelled(work).await.ok_or(Interruption::Cancelled)?,
        };
        self.learn_entered_passwords();
        if let Err(failure) = &outcome {
            self.note_unreported(failure, matches!(scope, Scope::Page(Effect::Acts))).await;
        }
        let mut reply = outcome.map_err(|failure| match (failure.browser(), self.page()) {
            (Some(BrowserError::DialogOpen(dialog)), Ok(page)) => {
                BrowserError::DialogOpen(page.disclose(dialog.clone())).into()
            }
            _ => failure,
        })?;
        if let Some(name) = &self.shared.output_file {
            reply = output::save(reply, name, &self.state().home, self.masker().as_ref()).await?;
        }
        Ok(self.with_unreported(reply))
    }

    /// Picks the tab that the scope asks for, and enters it.
    async fn enter(&mut self, scope: &Scope) -> Result<Option<Turn>> {
        let destination = if let Scope::Leaving { for_url } = scope { for_url.as_slice() } else { &[] };
        self.gate.request(destination).await?;
        let handle = match scope {
            Scope::Hub => return Ok(None),
            _ => self.pick_tab(destination.first()).await?,
        };
        self.enter_tab(handle, scope).await.map(Some)
    }

    /// Checks policy, waits for the tab's turn, and gives the call its page. Tools of scope `Hub` come here for each
    /// tab whose page they touch.
    pub(crate) async fn enter_tab(&mut self, handle: TabHandle, scope: &Scope) -> Result<Turn> {
        self.gate.approach(&handle)?;
        let (effect, uses_page) = match scope {
            Scope::Page(effect) | Scope::Tab(effect) => (*effect, true),
            Scope::Hub | Scope::Leaving { .. } => (Effect::Acts, false),
        };
        // An agent may always take its own tab away from a site. To do so with the person's is to act on that site.
        let needs_grant = uses_page || !self.agent.opened(handle.id);
        if needs_grant {
            self.gate.admit(&handle.info.url, effect).await?;
        }
        let turn = self.state().take_turn(&self.agent, &handle, effect).await?;
        self.gate.note_turn(&handle);
        self.gate.approach(&handle)?;
        let ownership = if self.agent.opened(handle.id) { Ownership::Agents } else { Ownership::Borrowed };
        handle.tab().watch_for(&self.agent.identity.id, self.gate.clone(), ownership);
        let page = match uses_page {
            true => Page::open(handle.tab(), self.gate.clone()).await?,
            false => Page::unattached(handle.tab(), self.gate.clone()),
        };
        // The tab may have moved on while the call waited, and a blank page may belong to the site that made it.
        let present = match scope {
            Scope::Page(_) => Some(page.top()?),
            _ => page.arrival().map(|arrival| arrival.document),
        };
        if needs_grant && let Some(document) = present {
            self.gate.admit(document.site.as_str(), effect).await?;
        }
        self.take.entered(&handle);
        if effect == Effect::Acts {
            self.dispatcher.downloads.expect_in(&handle, &self.agent, self.gate.clone());
        }
        self.tab = Some((handle, page));
        Ok(turn)
    }
}
