//! Calls to one page script that are made at the same moment travel as one command, since a command costs about as
//! much as most calls do. Any other command sends them off first, so the order is always the callers'.

use std::sync::Arc;

use tabwright_protocol::{Call, page::PageScript};
use tokio::{runtime::Handle, sync::oneshot};

use super::Tab;
use crate::{
    BrowserError, Result,
    cdp::{
        Session,
        runtime::{Argument, CallFunctionOn, Evaluated},
    },
    link::{self, Answer},
    page::{invocation, returned},
};

pub(super) struct Outbox {
    session: Session,
    script: String,
    /// Each call's method with its id, and then its request.
    arguments: Vec<Argument>,
    callers: Vec<oneshot::Sender<Result<String>>>,
}

impl Tab {
    /// Queues the call at once. The answer is JSON. A call with the `id` of a recent one only fetches its answer.
    pub(crate) fn call_script<C: Call<PageScript>>(
        self: &Arc<Self>,
        session: &Session,
        script: String,
        call: &C,
        id: u64,
    ) -> impl Future<Output = Result<String>> + Send + use<C> {
        if self.outbox.lock().as_ref().is_some_and(|outbox| (&outbox.session, &outbox.script) != (session, &script)) {
            self.send_outbox();
        }
        let (caller, answer) = oneshot::channel();
        let request = serde_json::to_string(call).expect("requests are plain data");
        let mut outbox = self.outbox.lock();
        let outbox = outbox.get_or_insert_with(|| {
            let tab = self.clone();
            drop(Handle::try_current().map(|runtime| runtime.spawn(async move { tab.send_outbox() })));
            Outbox { session: session.clone(), script, arguments: Vec::new(), callers: Vec::new() }
        });
        let name = format!("{} {}", C::METHOD, id);
        outbox.arguments.extend([Argument::Value(name.into()), Argument::Value(request.into())]);
        outbox.callers.push(caller);
        let link = self.link.clone();
        async move {
            let unsent = || if link.is_open() { BrowserError::Backlog } else { BrowserError::Disconnected };
            answer.await.map_err(|_| unsent())?
        }
    }

    pub(super) fn send_outbox(&self) {
        let Some(Outbox { session, script, arguments, callers }) = self.outbox.lock().take() else { return };
        let command = self.envelope(&session, &invocation(script, "call", arguments, true));
        drop(self.link.request_then(&command, |answer| hand_out(answer, callers)));
    }
}

fn hand_out(answer: Answer, callers: Vec<oneshot::Sender<Result<String>>>) {
    let read = || link::parse::<Evaluated>(CallFunctionOn::METHOD, &answer).and_then(returned);
    match read() {
        Ok(all) => {
            let lines = all.value.as_ref().and_then(|text| text.as_str()).unwrap_or_default().split('\n');
            callers.into_iter().zip(lines).for_each(|(caller, line)| drop(caller.send(Ok(line.to_owned()))));
        }
        // A failure cannot be cloned, so each caller's is read anew.
        Err(_) => callers.into_iter().for_each(|caller| drop(caller.send(read().map(|_| String::new())))),
    }
}
