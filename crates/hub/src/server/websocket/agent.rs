//! One connection from an agent's process.

use std::{collections::HashMap, sync::Arc};

use axum::extract::ws::WebSocket;
use futures_util::StreamExt;
use tabwright_protocol::agent::{AgentHello, FromHub, JoinResult, ToHub, ToolCall};
use tabwright_protocol::question::ElicitationMode;
use tabwright_tools::{Asker, Caller};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{
    Hub,
    roster::Seat,
    socket::{self, Hangup, Incoming},
};
use crate::to_json;

const MAX_QUEUED_REPLIES: usize = 16;

pub(super) async fn serve(hub: &Arc<Hub>, mut socket: WebSocket) -> Result<(), Hangup> {
    match socket::receive_hello(&mut socket).await? {
        AgentHello::Status => socket::send(&mut socket, &hub.status()).await?,
        AgentHello::Stop => hub.lifetime.end(),
        AgentHello::Join { version, .. } if version > hub.version && hub.lifetime.is_free_to_retire(hub.has_work()) => {
            tracing::info!("making way for version {version}");
            socket::send(&mut socket, &JoinResult::Retiring).await?;
            hub.lifetime.end();
        }
        AgentHello::Join { identity, stay, .. } => match Seat::take(hub, identity) {
            Err(refusal) => socket::send(&mut socket, &JoinResult::Refused(refusal)).await?,
            Ok(seat) => {
                seat.stay(stay);
                socket::send(&mut socket, &JoinResult::Joined).await?;
                let (sink, stream) = socket.split();
                let (replies, queue) = mpsc::channel(MAX_QUEUED_REPLIES);
                tokio::select! {
                    _ = socket::drain(queue, sink) => {}
                    // An agent's process often ends with no goodbye, which is not worth a line in the log.
                    Err(hangup) = take_calls(hub, seat, stream, replies) => if !matches!(hangup, Hangup::Socket(_)) {
                        return Err(hangup);
                    }
                }
            }
        },
    }
    Ok(())
}

async fn take_calls(
    hub: &Hub,
    seat: Arc<Seat>,
    mut stream: impl Incoming,
    replies: mpsc::Sender<String>,
) -> Result<(), Hangup> {
    // A call that nobody waits for must not run later.
    let connection = CancellationToken::new();
    let _cancel_all = connection.clone().drop_guard();
    let mut running = HashMap::<u64, CancellationToken>::new();
    let mut tasks = tokio::task::JoinSet::new();
    loop {
        tokio::select! {
            message = socket::receive(&mut stream) => match message {
                Ok(ToHub::Call { id, call, asking }) => {
                    let cancel = connection.child_token();
                    running.insert(id, cancel.clone());
                    // The call is a task apart, so that it winds itself up when the connection ends.
                    let task = tokio::spawn(run(seat.clone(), id, call, asking, cancel, replies.clone()));
                    tasks.spawn(async move { (id, task.await) });
                }
                Ok(ToHub::Cancel { id }) => running.remove(&id).iter().for_each(CancellationToken::cancel),
                Ok(ToHub::Form(event)) => hub.follow_form(event),
                Err(hangup) => return Err(hangup),
            },
            Some(Ok((id, finished))) = tasks.join_next() => {
                running.remove(&id);
                if finished.is_err() {
                    let result = crate::link::LinkFault::Crashed.into();
                    replies.send(to_json(&FromHub::Result { id, result })).await.map_err(|_| Hangup::Closed)?;
                }
            }
        }
    }
}

async fn run(
    seat: Arc<Seat>,
    id: u64,
    call: ToolCall,
    asking: Option<ElicitationMode>,
    cancel: CancellationToken,
    replies: mpsc::Sender<String>,
) {
    let reports = replies.clone();
    // Progress that an agent is too slow to read is skipped; a later report replaces it.
    let progress = Arc::new(move |progress| drop(reports.try_send(to_json(&FromHub::Progress { id, progress }))));
    let questions = replies.clone();
    let ask = Arc::new(move |question| drop(questions.try_send(to_json(&FromHub::Question { id, question }))));
    let asker = asking.map(|asking| Asker { asking, ask });
    let result = seat.call(call, Caller { cancel, progress, asker }).await;
    replies.send(to_json(&FromHub::Result { id, result })).await.ok();
}
