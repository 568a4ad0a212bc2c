//! Every call takes this one path, whichever door it came through and also inside a workflow: parse the arguments,
//! enter the tab, run the tool, render the reply.

use std::{
    any::Any,
    sync::{Arc, Weak},
};

use tabwright_browser::{BrowserError, Failure, Fault, Result, text::shortened};
use tabwright_protocol::{
    ErrorCode,
    agent::{AgentIdentity, ToolResult},
};
use tabwright_state::{Agent, Effect, State, calls};
use tokio::sync::watch;

use super::{
    Arguments, Caller, Declaration, RecordAs, Registry, Scope, ToolContext,
    audit::{self, AuditRecord},
    downloads::DownloadLists,
    jobs::Jobs,
    registry::ErasedTool,
};
use crate::{
    access::{Refusal, SiteGate},
    action::CallObserver,
    arguments::{ArgumentError, SharedArguments},
    response::{FailureWithReceipt, Reply, render},
    secrets::{CallSecrets, KnownCredentials},
};

/// Records what agents do, for macros. This is all that the dispatcher knows of workflows.
pub trait Recorder: Any + Send + Sync {
    /// Gives the observer for one of the agent's own calls.
    fn observe(self: Arc<Self>, agent: &Agent, call: &ParsedCall) -> Arc<dyn CallObserver>;

    fn task_ended(&self, agent: &Agent);

    fn agent_left(&self, agent: &Agent);
}

#[derive(Clone)]
pub struct Dispatcher {
    pub(super) state: Arc<State>,
    pub(super) registry: &'static Registry,
    pub(super) recorder: Arc<dyn Recorder>,
    pub(super) downloads: Arc<DownloadLists>,
    pub(super) jobs: Arc<Jobs>,
    pub(super) credentials: Arc<KnownCredentials>,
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
    #[error(
        "The tab closed during the action, as a popup does once it has finished, so the action may have happened. \
         Look at the page that opened it before repeating it."
    )]
    TabClosed,
}

impl Fault for Interruption {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Cancelled => ErrorCode::Cancelled,
            Self::TabClosed => ErrorCode::TabClosed,
            Self::OutcomeUnknown | Self::FailedMidway(_) => ErrorCode::OutcomeUnknown,
        }
    }
}

/// A call whose arguments have been read and validated. Nothing has happened yet.
pub struct ParsedCall {
    pub declaration: &'static Declaration,
    pub arguments: Arguments,
    pub record_as: RecordAs,
    tool: Box<dyn ErasedTool>,
    scope: Scope,
    shared: Arc<SharedArguments>,
    wants_fields: bool,
}

impl ParsedCall {
    /// Asks the tool to give its result as data too.
    pub fn with_fields(self) -> Self {
        Self { wants_fields: true, ..self }
    }

    pub fn navigates(&self) -> bool {
        matches!(self.scope, Scope::Navigation { .. })
    }

    pub fn reply_chars(&self) -> usize {
        self.shared.reply_chars()
    }
}

impl Dispatcher {
    pub(crate) fn new(state: Arc<State>, registry: &'static Registry, recorder: Arc<dyn Recorder>) -> Self {
        let credentials = Arc::<KnownCredentials>::default();
        tokio::spawn(forget_credentials_as_tabs_close(
            Arc::downgrade(&state),
            credentials.clone(),
            state.tab_closures(),
        ));
        Self { state, registry, recorder, downloads: Arc::default(), jobs: Arc::default(), credentials }
    }

    /// If the agent may not join, the error is the reply to give to its call.
    pub fn join(&self, identity: AgentIdentity) -> std::result::Result<Arc<Agent>, ToolResult> {
        self.state.join(identity).map_err(|full| render(Err(full), SharedArguments::default().reply_chars(), None))
    }

    /// Ends the agent's jobs and session grants, and releases its tabs.
    pub async fn leave(&self, agent: &Agent) {
        self.downloads.forget(agent);
        self.jobs.end_all(agent).await;
        self.recorder.agent_left(agent);
        self.state.remove_agent(agent);
        forget_unneeded_credentials(&self.state, &self.credentials);
        calls::finish(&self.state, agent).await;
    }

    pub async fn call(&self, agent: &Arc<Agent>, name: &str, arguments: Arguments, caller: Caller) -> ToolResult {
        let gate = SiteGate::new(&self.state, agent, caller.elicitor.clone());
        let parsed = match self.registry.get(name) {
            Some(tool) => tool.schema.parse_padded(arguments, |arguments| self.parse(agent, name, arguments)),
            None => self.parse(agent, name, arguments),
        };
        let max_chars = parsed.as_ref().map_or(SharedArguments::default().reply_chars(), ParsedCall::reply_chars);
        let outcome = match parsed {
            Ok(call) => {
                let observer = self.recorder.clone().observe(agent, &call);
                let (dispatcher, owner, gate) = (self.clone(), agent.clone(), gate.clone());
                let work = async move |caller| dispatcher.run(&owner, call, gate, observer, caller).await;
                self.jobs.start(agent, caller, work).await
            }
            Err(failure) => {
                self.state.audit.record_call(
                    agent,
                    &shortened(name, 60),
                    String::new(),
                    String::new(),
                    Some(failure.code()),
                );
                Err(failure)
            }
        };
        let masker = CallSecrets::new(&self.credentials, agent, &gate).masker();
        ToolResult { acted: gate.has_acted(), ..render(outcome, max_chars, masker.as_ref()) }
    }

    pub(super) fn parse(&self, agent: &Agent, name: &str, mut arguments: Arguments) -> Result<ParsedCall> {
        let offered = || self.registry.in_set(agent.identity.tools);
        let declaration = offered().find(|tool| tool.name == name).ok_or_else(|| ArgumentError::UnknownTool {
            name: shortened(name, 60),
            valid: offered().map(|tool| tool.name).collect(),
        })?;
        declaration.schema.coerce(&mut arguments, "")?;
        let mut own_arguments = arguments.clone();
        let shared = Arc::new(SharedArguments::take(declaration.shared, &mut own_arguments)?);
        let tool = (declaration.read_arguments)(own_arguments)?;
        if let Some(name) = &shared.output_file {
            name.check_format(tool.formats())?;
        }
        let (record_as, scope) = (tool.record_as(), tool.scope()?);
        Ok(ParsedCall { declaration, arguments, record_as, scope, tool, shared, wants_fields: false })
    }

    /// Runs a call and writes it to the audit log. A pause cancels it.
    pub(super) async fn run(
        &self,
        agent: &Arc<Agent>,
        call: ParsedCall,
        gate: Arc<SiteGate>,
        observer: Arc<dyn CallObserver>,
        caller: Caller,
    ) -> Result<Reply> {
        let _active = calls::begin(&self.state, agent, call.declaration.name);
        let cancel = caller.cancel.child_token();
        let mut context = ToolContext {
            agent: agent.clone(),
            caller: Caller { cancel: cancel.clone(), ..caller },
            secrets: CallSecrets::new(&self.credentials, agent, &gate),
            gate,
            shared: call.shared.clone(),
            wants_fields: call.wants_fields,
            observer,
            dispatcher: self.clone(),
            actions: None,
        };
        let mut record = AuditRecord::begin(&context, call.declaration.name, audit::detail(&call));

        let mut pause = self.state.pause.subscribe();
        let cancel_on_pause = async {
            drop(pause.wait_for(|pause| pause.cause.is_some()).await);
            cancel.cancel();
            std::future::pending().await
        };
        let outcome = tokio::select! {
            biased;
            never = cancel_on_pause => never,
            outcome = run_tool(&mut context, call) => outcome,
        };
        let outcome = outcome.map_err(|failure| explain(&context.gate, failure));
        record.end(&outcome);
        match (outcome, &context.actions) {
            (Err(failure), Some(actions)) => Err(actions.with_failure_receipt(failure)),
            (outcome, _) => outcome.inspect(|_| context.observer.succeeded()),
        }
    }
}

/// Enters the call's tab, runs the tool, and adds what the dispatcher does for every tool.
async fn run_tool(context: &mut ToolContext, call: ParsedCall) -> Result<Reply> {
    let ParsedCall { declaration, tool, scope, .. } = call;
    context.gate.check_not_paused()?;
    context.shared.output_file.iter().try_for_each(|name| context.check_writable(name))?;
    let cancel = context.caller.cancel.clone();
    let _permit = cancel.run_until_cancelled(context.enter_scope(&scope)).await.ok_or(Interruption::Cancelled)??;
    let (context, actions) = (&*context, context.actions.as_ref());
    let scan = actions.map(|actions| context.secrets.scan(actions.page(), actions.tab().id));

    let work = async {
        if let Some(actions) = actions {
            context.observer.before_tool(actions.page()).await;
        }
        match (&scope, scan) {
            (Scope::Page(_), Some(scan)) => return scan.run_during(tool.run(context)).await,
            (Scope::Tab(_), Some(scan)) if declaration.shows_logs => scan.run_for_logs().await?,
            (Scope::Tab(_), Some(scan)) => scan.run().await,
            _ => {}
        }
        tool.run(context).await
    };
    let outcome = match declaration.handles_cancellation {
        true => work.await,
        false => cancel.run_until_cancelled(work).await.ok_or(Interruption::Cancelled)?,
    };
    scan.inspect(|scan| scan.learn_reported_passwords());
    let mut reply = match (outcome, actions) {
        (Err(failure), Some(actions)) => {
            actions.collect_unreported(&failure, matches!(scope, Scope::Page(Effect::Acts))).await;
            return Err(match failure.browser() {
                Some(BrowserError::DialogOpen(dialog)) => {
                    BrowserError::DialogOpen(actions.page().filter_dialog(dialog.clone())).into()
                }
                _ => failure,
            });
        }
        (outcome, _) => outcome?,
    };
    if let Some(name) = &context.shared.output_file {
        reply = context.save_output(reply, name, context.secrets.masker().as_ref()).await?;
    }
    Ok(if let Some(actions) = actions { actions.with_events(reply).await } else { reply })
}

/// Replaces a failure with its underlying reason, if that is a pause or a takeover, and says so if the call may have
/// taken effect all the same.
fn explain(gate: &SiteGate, failure: Failure) -> Failure {
    use BrowserError::{CancelledByPerson, Crashed, Detached, Disconnected};
    let is_paused = gate.check_not_paused().is_err() || matches!(failure.browser(), Some(CancelledByPerson));
    // A script's account of what it did still holds.
    let refused = |refusal: Refusal| match failure.downcast_ref::<FailureWithReceipt>() {
        Some(FailureWithReceipt { receipt, .. }) => {
            FailureWithReceipt { cause: refusal.into(), receipt: receipt.clone() }.into()
        }
        None => refusal.into(),
    };
    match failure.browser() {
        _ if is_paused && gate.has_acted() => refused(Refusal::PausedMidway),
        _ if is_paused => refused(Refusal::Paused),
        _ if let Some(refusal) = gate.takeover_refusal() => refusal.into(),
        Some(Disconnected | Detached | Crashed) if gate.has_acted() => Interruption::OutcomeUnknown.into(),
        Some(BrowserError::TabClosed) if gate.has_acted() => Interruption::TabClosed.into(),
        _ if failure.is_outcome_unknown() && gate.has_acted() => Interruption::FailedMidway(failure).into(),
        _ => gate.request_missing_site(failure),
    }
}

/// A value is needed while the agent that met it is present, or while its tab is open, since the logs may hold it.
fn forget_unneeded_credentials(state: &State, credentials: &KnownCredentials) {
    let agents = state.agents.all();
    credentials.retain(|id, tab| agents.iter().any(|agent| agent.identity.id == id) || state.profiles.is_tab_open(tab));
}

async fn forget_credentials_as_tabs_close(
    state: Weak<State>,
    credentials: Arc<KnownCredentials>,
    mut closures: watch::Receiver<()>,
) {
    while closures.changed().await.is_ok() {
        state.upgrade().inspect(|state| forget_unneeded_credentials(state, &credentials));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::TestHub;

    #[tokio::test]
    async fn losing_the_browser_makes_the_outcome_unknown_only_after_the_call_has_acted() {
        let hub = TestHub::new("");
        let gate = hub.gate(&hub.agent("agent"));
        let code = |error: BrowserError| explain(&gate, error.into()).code();
        assert_eq!(code(BrowserError::Crashed), ErrorCode::TabCrashed);
        assert_eq!(code(BrowserError::CancelledByPerson), ErrorCode::Paused);
        gate.mark_acted();
        assert_eq!(code(BrowserError::Crashed), ErrorCode::OutcomeUnknown);
        assert!(explain(&gate, BrowserError::CancelledByPerson.into()).to_string().contains("may have taken effect"));
    }
}
