//! One connection from an agent's process.

use std::{collections::HashMap, sync::Arc};

use axum::extract::ws::WebSocket;
use futures_util::StreamExt;
use tabwright_protocol::{
    agent::{AgentHello, FromHub, JoinResult, ToHub, ToolCall},
    question::{ElicitationMode, FormEvent},
};
use tabwright_state::{DecisionSource, Requests};
use tabwright_tools::{Caller, Elicitor};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::transport::{self, ConnectionError, Incoming, Result};
use crate::{
    error::HubError,
    server::{hub::Hub, sessions::Session},
    wire::to_json,
};

const MAX_QUEUED_REPLIES: usize = 16;

pub(super) async fn serve(hub: &Hub, mut socket: WebSocket) -> Result {
    match transport::receive_hello(&mut socket).await? {
        AgentHello::Status => transport::send(&mut socket, &hub.status()).await?,
        AgentHello::Stop => hub.lifetime.shut_down(),
        AgentHello::Join { version, .. } if version > hub.version && hub.lifetime.request_upgrade(hub.has_work()) => {
            tracing::info!("making way for version {version}");
            transport::send(&mut socket, &JoinResult::Retiring).await?;
            hub.lifetime.shut_down();
        }
        AgentHello::Join { identity, stay, .. } => match hub.sessions.join(identity, stay) {
            Err(refusal) => transport::send(&mut socket, &JoinResult::Refused(refusal)).await?,
            Ok(session) => {
                transport::send(&mut socket, &JoinResult::Joined).await?;
                let (sink, stream) = socket.split();
                let (replies, queue) = mpsc::channel(MAX_QUEUED_REPLIES);
                let receiving = receive_calls(&hub.state.requests, session, stream, replies);
                tokio::select! {
                    _ = transport::send_queued(queue, sink) => {}
                    // An agent's process often exits without closing its socket, which is not worth logging.
                    Err(error) = receiving => if !matches!(error, ConnectionError::Socket(_)) {
                        return Err(error);
                    }
                }
            }
        },
    }
    Ok(())
}

async fn receive_calls(
    requests: &Requests,
    session: Arc<Session>,
    mut stream: impl Incoming,
    replies: mpsc::Sender<String>,
) -> Result {
    // When the connection ends, its calls are cancelled, so that none runs later with nobody waiting for it.
    let connection = CancellationToken::new();
    let _cancel_all = connection.clone().drop_guard();
    let mut running = HashMap::<u64, CancellationToken>::new();
    let mut tasks = tokio::task::JoinSet::new();
    loop {
        tokio::select! {
            message = transport::receive(&mut stream) => match message {
                Ok(ToHub::Call { id, call, asking }) => {
                    let cancel = connection.child_token();
                    running.insert(id, cancel.clone());
                    // Dropping `tasks` aborts what is in it, so the call gets its own task and can finish its cleanup.
                    let task = tokio::spawn(run_call(session.clone(), id, call, asking, cancel, replies.clone()));
                    tasks.spawn(async move { (id, task.await) });
                }
                Ok(ToHub::Cancel { id }) => running.remove(&id).iter().for_each(CancellationToken::cancel),
                Ok(ToHub::Form(event)) => handle_form_event(requests, event),
                Err(error) => return Err(error),
            },
            Some(Ok((id, finished))) = tasks.join_next() => {
                running.remove(&id);
                if finished.is_err() {
                    // The call panicked, so it sent no result of its own.
                    let result = HubError::Crashed.into();
                    replies.send(to_json(&FromHub::Result { id, result })).await.map_err(|_| ConnectionError::Closed)?;
                }
            }
        }
    }
}

async fn run_call(
    session: Arc<Session>,
    id: u64,
    call: ToolCall,
    asking: Option<ElicitationMode>,
    cancel: CancellationToken,
    replies: mpsc::Sender<String>,
) {
    let reports = replies.clone();
    // Progress that an agent is too slow to read is skipped, since the next report replaces it.
    let progress = Arc::new(move |progress| drop(reports.try_send(to_json(&FromHub::Progress { id, progress }))));
    let questions = replies.clone();
    let ask = Arc::new(move |question| drop(questions.try_send(to_json(&FromHub::Question { id, question }))));
    let elicitor = asking.map(|mode| Elicitor { mode, ask });
    let result = session.call(call, Caller { cancel, progress, elicitor }).await;
    replies.send(to_json(&FromHub::Result { id, result })).await.ok();
}

fn handle_form_event(requests: &Requests, event: FormEvent) {
    match event {
        FormEvent::Shown { question } => requests.set_form_open(&question, true),
        FormEvent::Closed { question } => requests.set_form_open(&question, false),
        FormEvent::Answered(decision) => {
            let question = decision.question.clone();
            if let Err(error) = requests.decide(decision, DecisionSource::McpClient) {
                tracing::warn!("could not store the person's decision: {error}");
            }
            requests.set_form_open(&question, false);
        }
    }
}
