//! Lets a tool call other tools. Each such step passes through the dispatcher like a call of the agent's own.

use std::{any::Any, sync::Arc};

use tabwright_browser::Result;
use tabwright_policy::Masker;
use tabwright_protocol::question::ElicitationMode;
use tokio_util::sync::CancellationToken;

use super::{Arguments, Caller, ParsedCall, Recorder, Registry, ToolContext};
use crate::{access::SiteGate, action::CallObserver, response::Reply, secrets::CallSecrets};

pub struct StepOutcome {
    /// Not yet masked.
    pub reply: Result<Reply>,
    pub has_acted: bool,
    /// What would mask the reply if the agent had made this call itself.
    pub masker: Option<Masker>,
}

pub struct Steps<'a>(&'a ToolContext);

impl<'a> Steps<'a> {
    pub(super) fn new(parent: &'a ToolContext) -> Self {
        Self(parent)
    }

    pub fn registry(&self) -> &'static Registry {
        self.0.dispatcher.registry
    }

    /// The recorder that the dispatcher was made with.
    pub fn recorder<T: Recorder>(&self) -> Arc<T> {
        let recorder: Arc<dyn Any + Send + Sync> = self.0.dispatcher.recorder.clone();
        recorder.downcast().expect("the crate has one kind of recorder")
    }

    pub fn parse(&self, tool: &str, arguments: Arguments) -> Result<ParsedCall> {
        self.0.dispatcher.parse(&self.0.agent, tool, arguments)
    }

    /// Gives the step's reply, which is not yet masked, and whether the step acted.
    pub async fn run(&self, step: ParsedCall, observer: Arc<dyn CallObserver>) -> (Result<Reply>, bool) {
        let outcome = self.run_until(step, observer, &CancellationToken::new()).await;
        (outcome.reply, outcome.has_acted)
    }

    /// `abandoned` cancels the step, unless it has acted by then.
    pub async fn run_until(
        &self,
        step: ParsedCall,
        observer: Arc<dyn CallObserver>,
        abandoned: &CancellationToken,
    ) -> StepOutcome {
        let ToolContext { dispatcher, agent, caller, .. } = self.0;
        let cancel = caller.cancel.child_token();
        // The parent reports its own progress.
        let caller = Caller { progress: Arc::new(drop), cancel: cancel.clone(), ..caller.clone() };
        // A client that asks by repeating the call would also repeat the steps before this one.
        let elicitor = caller.elicitor.clone().filter(|elicitor| elicitor.mode == ElicitationMode::DuringCall);
        let gate = SiteGate::new(&dispatcher.state, agent, elicitor);
        let cancel_if_abandoned = async {
            abandoned.cancelled().await;
            if !gate.has_acted() {
                cancel.cancel();
            }
            std::future::pending().await
        };
        let reply = tokio::select! {
            biased;
            never = cancel_if_abandoned => never,
            reply = dispatcher.run(agent, step, gate.clone(), observer, caller) => reply,
        };
        self.0.gate.record_step(&gate);
        let masker = CallSecrets::new(&dispatcher.credentials, agent, &gate).masker();
        StepOutcome { reply, has_acted: gate.has_acted(), masker }
    }
}
