//! What a running tool is given.

use std::sync::Arc;

use parking_lot::Mutex;
use tabwright_browser::{Page, Result};
use tabwright_protocol::agent::Progress;
use tabwright_state::{Agent, State, StateError, TabHandle};
use tokio_util::sync::CancellationToken;

use crate::{
    Dispatcher,
    access::gate::{Asker, CallGate},
    arguments::SharedArguments,
    response::reply::Reply,
    workflow::Take,
};

/// Room in a reply for fences and a line or two of our own.
const FRAMING_CHARS: usize = 150;

/// The door's side of one call.
#[derive(Clone)]
pub struct Caller {
    pub cancel: CancellationToken,
    pub progress: Arc<dyn Fn(Progress) + Send + Sync>,
    /// Present if the client can put a question to the person.
    pub asker: Option<Asker>,
}

/// One that never cancels, and hears nothing but the result.
impl Default for Caller {
    fn default() -> Self {
        Self { cancel: CancellationToken::new(), progress: Arc::new(drop), asker: None }
    }
}

#[derive(Clone)]
pub struct Call {
    pub dispatcher: Dispatcher,
    pub agent: Arc<Agent>,
    pub caller: Caller,
    pub gate: Arc<CallGate>,
    pub shared: Arc<SharedArguments>,
    pub(crate) take: Arc<Take>,
    pub(crate) tab: Option<(TabHandle, Page)>,
    /// What goes with the error, should the call fail.
    pub(crate) failure_receipt: Arc<Mutex<Reply>>,
}

impl Call {
    pub fn state(&self) -> &Arc<State> {
        &self.dispatcher.state
    }

    /// Present for every scope but `Hub`.
    pub fn page(&self) -> Result<&Page> {
        Ok(&self.tab.as_ref().ok_or(StateError::NoTab)?.1)
    }

    pub fn tab(&self) -> Result<&TabHandle> {
        Ok(&self.tab.as_ref().ok_or(StateError::NoTab)?.0)
    }

    /// How many characters of content the reply has room for.
    pub fn budget(&self) -> usize {
        self.shared.content_chars().saturating_sub(FRAMING_CHARS)
    }

    /// From here on, losing the browser leaves it unknown whether the call took effect.
    pub fn about_to_act(&self) {
        self.gate.note_action();
    }
}
