//! Lets a tool call other tools. Each such step passes through the dispatcher like a call of the agent's own.

use std::{any::Any, sync::Arc};

use tabwright_browser::Result;
use tabwright_protocol::question::ElicitationMode;

use super::{Arguments, Caller, ParsedCall, Recorder, Registry, ToolContext};
use crate::{access::SiteGate, action::CallObserver, response::Reply};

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
        let ToolContext { dispatcher, agent, caller, .. } = self.0;
        // The parent reports its own progress.
        let caller = Caller { progress: Arc::new(drop), ..caller.clone() };
        // A client that asks by repeating the call would also repeat the steps before this one.
        let elicitor = caller.elicitor.clone().filter(|elicitor| elicitor.mode == ElicitationMode::DuringCall);
        let gate = SiteGate::new(&dispatcher.state, agent, elicitor);
        let outcome = dispatcher.run(agent, step, gate.clone(), observer, caller).await;
        self.0.gate.record_step(&gate);
        (outcome, gate.has_acted())
    }
}
