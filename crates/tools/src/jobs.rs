//! Clients give up on a call after a minute, so one that takes longer goes on as a job that the agent can rejoin.

use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use indexmap::IndexMap;
use parking_lot::Mutex;
use tabwright_browser::{Fault, Result};
use tabwright_protocol::{ErrorCode, agent::Progress};
use tabwright_state::Agent;
use tokio::{sync::watch, task::JoinHandle};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{call::Caller, reply::Reply};

/// How long a call may keep its caller waiting.
pub const ANSWER_WITHIN: Duration = Duration::from_secs(50);
const MAX_JOBS: usize = 200;

#[derive(Debug, thiserror::Error)]
enum JobError {
    #[error("There is no job {0:?} of this agent's. A job's result is given once, and a restart of the hub ends it.")]
    Unknown(String),
    #[error("The call failed inside Tabwright, and may have had some effect. Look at the page before repeating it.")]
    Panicked,
}

impl Fault for JobError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Unknown(_) => ErrorCode::NotFound,
            Self::Panicked => ErrorCode::OutcomeUnknown,
        }
    }
}

struct Job {
    owner: Weak<Agent>,
    work: JoinHandle<Result<Reply>>,
    progress: watch::Receiver<Option<Progress>>,
    /// A job that nobody can rejoin is cancelled.
    _cancel_on_drop: DropGuard,
}

#[derive(Default)]
pub(crate) struct Jobs {
    waiting: Mutex<IndexMap<String, Job>>,
    last_number: AtomicU64,
}

impl Jobs {
    pub async fn start<Work>(
        &self,
        agent: &Arc<Agent>,
        caller: Caller,
        work: impl FnOnce(Caller) -> Work,
    ) -> Result<Reply>
    where
        Work: Future<Output = Result<Reply>> + Send + 'static,
    {
        let (report, progress) = watch::channel(None);
        let cancel = CancellationToken::new();
        let jobs_caller = Caller {
            cancel: cancel.clone(),
            progress: Arc::new(move |step| drop(report.send(Some(step)))),
            asker: caller.asker.clone(),
        };
        let work = tokio::spawn(work(jobs_caller));
        let job = Job { owner: Arc::downgrade(agent), work, progress, _cancel_on_drop: cancel.drop_guard() };
        self.follow(job, None, &caller, ANSWER_WITHIN).await
    }

    pub async fn rejoin(&self, agent: &Agent, id: &str, caller: &Caller, patience: Duration) -> Result<Reply> {
        let job = {
            let mut waiting = self.waiting.lock();
            let is_own = waiting.get(id).is_some_and(|job| std::ptr::eq(job.owner.as_ptr(), agent));
            is_own.then(|| waiting.shift_remove(id)).flatten()
        };
        self.follow(job.ok_or_else(|| JobError::Unknown(id.chars().take(40).collect()))?, Some(id), caller, patience)
            .await
    }

    /// Cancels the jobs of an agent that is leaving.
    pub fn abandon(&self, agent: &Agent) {
        self.waiting.lock().retain(|_, job| !std::ptr::eq(job.owner.as_ptr(), agent));
    }

    async fn follow(&self, mut job: Job, id: Option<&str>, caller: &Caller, patience: Duration) -> Result<Reply> {
        let mut time_is_up = std::pin::pin!(tokio::time::sleep(patience));
        loop {
            tokio::select! {
                biased;
                done = &mut job.work => return done.map_err(|_| JobError::Panicked)?,
                () = caller.cancel.cancelled() => {
                    drop(job._cancel_on_drop);
                    return job.work.await.map_err(|_| JobError::Panicked)?;
                }
                Ok(()) = job.progress.changed() => job.progress.borrow().clone().into_iter().for_each(&*caller.progress),
                () = &mut time_is_up => break,
            }
        }
        let id =
            id.map_or_else(|| format!("job_{}", self.last_number.fetch_add(1, Ordering::Relaxed) + 1), str::to_owned);
        let so_far = job.progress.borrow().as_ref().map(|step| format!(" ({})", step.message)).unwrap_or_default();
        let reply =
            Reply::saying(format!("still running as {id}{so_far}. Call wait_for with job: \"{id}\" for its result."));
        let reply = Reply { job: Some(id.clone()), ..reply };
        let mut waiting = self.waiting.lock();
        if waiting.len() == MAX_JOBS {
            waiting.shift_remove_index(0);
        }
        waiting.insert(id, job);
        Ok(reply)
    }
}
