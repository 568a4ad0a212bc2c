//! Sends DevTools commands without ever hanging on one.
//!
//! Calls to one page script that are made at the same moment are batched into one command, since a command costs about
//! as much as most calls do. Any other command flushes the batch first, so the callers' order is always kept.

use std::{sync::Arc, time::Duration};

use tabwright_protocol::{
    Call,
    extension::{Extension, debugger::SendCommand},
    page::PageScript,
};
use tokio::{runtime::Handle, sync::oneshot};

use super::{
    Tab,
    attach::DetachCause,
    frames::World,
    scripts::{CALL_OBJECT_GROUP, invocation, new_call_id, result_of},
    state::TabState,
};
use crate::{
    cdp::{
        DevTools, Session,
        runtime::{Argument, CallFunctionOn, Evaluated, ReleaseObjectGroup},
    },
    connection::{self, RawReply},
    error::{BrowserError, Failure, Result},
    time,
};

/// How long a page may take over an ordinary command before it counts as stuck.
pub(crate) const COMMAND_TIMEOUT: Duration = Duration::from_secs(10);
const DETACH_REASON_TIMEOUT: Duration = Duration::from_millis(500);

pub(super) struct CallBatch {
    session: Session,
    script: String,
    /// Each call's method with its id, and then its request.
    arguments: Vec<Argument>,
    callers: Vec<oneshot::Sender<Result<String>>>,
}

impl Tab {
    /// Tells the page script in each document that has it, and awaits no answer.
    pub(crate) fn notify_scripts<C: Call<PageScript>>(self: &Arc<Self>, call: &C) {
        let scripts = self.state().frames.scripts(World::Isolated);
        for (session, script) in scripts {
            drop(self.queue_script_call(&session, script, call, new_call_id()));
        }
    }

    pub(super) fn release_handles(&self) {
        let sessions = std::mem::take(&mut self.state().sessions_with_handles);
        for session in sessions {
            self.send_and_forget(&session, &ReleaseObjectGroup { object_group: CALL_OBJECT_GROUP });
        }
    }

    pub(crate) async fn call_extension<C: Call<Extension>>(&self, call: &C) -> Result<C::Reply> {
        self.flush_batch();
        time::timeout(COMMAND_TIMEOUT, self.connection.request(C::METHOD, call))
            .await
            .ok_or(BrowserError::Unresponsive)?
    }

    fn wrap_command<C: Call<DevTools>>(&self, session: &Session, command: &C) -> SendCommand {
        self.flush_batch();
        SendCommand {
            tab_id: self.id,
            session_id: session.as_deref().map(str::to_owned),
            method: C::METHOD,
            params: serde_json::value::to_raw_value(command).expect("commands are plain data"),
        }
    }

    /// Sends at once. For commands that the browser answers whatever state the page is in.
    pub(crate) fn send_unchecked<C: Call<DevTools>>(
        &self,
        session: &Session,
        command: &C,
    ) -> impl Future<Output = Result<C::Reply>> + Send + use<C> {
        self.connection.request(C::METHOD, &self.wrap_command(session, command))
    }

    /// Sends, and does not care what comes of it.
    pub(crate) fn send_and_forget<C: Call<DevTools>>(&self, session: &Session, command: &C) {
        drop(self.send_unchecked(session, command));
    }

    /// Sends, and applies a successful reply to the tab's state in order with its events.
    pub(super) fn send_and_apply<C: Call<DevTools>>(
        self: &Arc<Self>,
        session: &Session,
        command: &C,
        apply: impl FnOnce(&mut TabState, C::Reply) + Send + 'static,
    ) {
        let tab = self.clone();
        drop(self.connection.request_with_callback(&self.wrap_command(session, command), move |answer| {
            if let Ok(reply) = connection::parse_reply(C::METHOD, &answer) {
                tab.update(|state| apply(state, reply));
            }
        }));
    }

    /// Sends at once, unless the page is known to be unable to answer.
    pub(crate) fn send<C: Call<DevTools>>(
        self: &Arc<Self>,
        session: &Session,
        command: &C,
        time_limit: Duration,
    ) -> impl Future<Output = Result<C::Reply>> + Send + use<C> {
        let obstacle = self.state().blocking_error();
        let sent = match obstacle {
            Some(obstacle) => Err(obstacle),
            None => Ok(self.send_unchecked(session, command)),
        };
        let tab = self.clone();
        async move { tab.await_reply(sent?, time_limit).await }
    }

    pub(crate) async fn await_reply<T>(
        &self,
        sent: impl Future<Output = Result<T>>,
        time_limit: Duration,
    ) -> Result<T> {
        let failure = match self.with_timeout(sent, time_limit).await {
            Ok(answer) => return Ok(answer),
            Err(failure) => failure,
        };
        Err(Box::pin(self.explain_failure(failure)).await)
    }

    /// Brings the tab's state in line with what a failed command shows.
    async fn explain_failure(&self, failure: Failure) -> Failure {
        // Chrome may keep a session and refuse its every command, which has the same cure as a dropped debugger.
        if failure.is_restricted_page() {
            self.mark_detached(DetachCause::Detached);
        } else if !matches!(failure.browser(), Some(BrowserError::Detached)) {
            return failure;
        }
        // The event that says why comes after the failures.
        let reason =
            tokio::time::timeout(DETACH_REASON_TIMEOUT, self.wait_until(|state| state.attachment.error())).await;
        reason.map_or(failure, Failure::from)
    }

    /// Awaits `work` until it is done, the page cannot go on, or `time_limit` is used up.
    pub(crate) async fn with_timeout<T>(
        &self,
        work: impl Future<Output = Result<T>>,
        time_limit: Duration,
    ) -> Result<T> {
        tokio::select! {
            biased;
            done = work => done,
            obstacle = self.wait_until(|state| state.blocking_error()) => Err(obstacle.into()),
            () = time::sleep(time_limit) => Err(self.state().timeout_error().into()),
        }
    }

    /// Queues the call at once. The answer is JSON. A call with the `id` of a recent one only fetches its answer.
    pub(crate) fn queue_script_call<C: Call<PageScript>>(
        self: &Arc<Self>,
        session: &Session,
        script: String,
        call: &C,
        id: u64,
    ) -> impl Future<Output = Result<String>> + Send + use<C> {
        if self.batch.lock().as_ref().is_some_and(|batch| (&batch.session, &batch.script) != (session, &script)) {
            self.flush_batch();
        }
        let (caller, answer) = oneshot::channel();
        let request = serde_json::to_string(call).expect("requests are plain data");
        let mut batch = self.batch.lock();
        let batch = batch.get_or_insert_with(|| {
            let tab = self.clone();
            drop(Handle::try_current().map(|runtime| runtime.spawn(async move { tab.flush_batch() })));
            CallBatch { session: session.clone(), script, arguments: Vec::new(), callers: Vec::new() }
        });
        let name = format!("{} {}", C::METHOD, id);
        batch.arguments.extend([Argument::Value(name.into()), Argument::Value(request.into())]);
        batch.callers.push(caller);
        let connection = self.connection.clone();
        async move {
            let unsent = || if connection.is_open() { BrowserError::Backlog } else { BrowserError::Disconnected };
            answer.await.map_err(|_| unsent())?
        }
    }

    fn flush_batch(&self) {
        let Some(CallBatch { session, script, arguments, callers }) = self.batch.lock().take() else { return };
        let command = self.wrap_command(&session, &invocation(script, "call", arguments, true));
        drop(self.connection.request_with_callback(&command, |answer| distribute_replies(answer, callers)));
    }
}

fn distribute_replies(answer: RawReply, callers: Vec<oneshot::Sender<Result<String>>>) {
    let read = || connection::parse_reply::<Evaluated>(CallFunctionOn::METHOD, &answer).and_then(result_of);
    match read() {
        Ok(all) => {
            let lines = all.value.as_ref().and_then(|text| text.as_str()).unwrap_or_default().split('\n');
            callers.into_iter().zip(lines).for_each(|(caller, line)| drop(caller.send(Ok(line.to_owned()))));
        }
        // A failure cannot be cloned, so each caller's is read anew.
        Err(_) => callers.into_iter().for_each(|caller| drop(caller.send(read().map(|_| String::new())))),
    }
}
