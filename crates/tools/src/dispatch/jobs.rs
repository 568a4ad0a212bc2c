//! Clients give up on a call after a minute, so one that takes longer goes on as a job that the agent can rejoin.

use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use futures_util::future::join_all;
use indexmap::IndexMap;
use parking_lot::Mutex;
use tabwright_browser::{Fault, Result};
use tabwright_protocol::{ErrorCode, agent::Progress};
use tabwright_state::Agent;
use tokio::{sync::watch, task::JoinHandle};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::context::Caller;
use crate::response::reply::Reply;

/// How long a call may keep its caller waiting.
pub const ANSWER_WITHIN: Duration = Duration::from_secs(50);
/// One more ends the agent's oldest, whose account of how far it got is kept.
const MAX_RUNNING_PER_AGENT: usize = 20;
/// One more forgets the agent's oldest result.
const MAX_KEPT_PER_AGENT: usize = 100;
/// How long a job that was told to end may take to save its work.
const WIND_DOWN_TIMEOUT: Duration = Duration::from_secs(10);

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
    cancel: CancellationToken,
    /// A job that nobody can rejoin is cancelled.
    _cancel_on_drop: DropGuard,
}

impl Job {
    fn is_of(&self, agent: *const Agent) -> bool {
        std::ptr::eq(self.owner.as_ptr(), agent)
    }

    fn is_running(&self) -> bool {
        !self.work.is_finished() && !self.cancel.is_cancelled()
    }

    fn so_far(&self) -> String {
        self.progress.borrow().as_ref().map(|step| format!(" ({})", step.message)).unwrap_or_default()
    }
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
        let job =
            Job { owner: Arc::downgrade(agent), work, progress, _cancel_on_drop: cancel.clone().drop_guard(), cancel };
        self.follow(job, None, &caller, ANSWER_WITHIN).await
    }

    pub async fn rejoin(&self, agent: &Agent, id: &str, caller: &Caller, patience: Duration) -> Result<Reply> {
        let job = {
            let mut waiting = self.waiting.lock();
            let is_own = waiting.get(id).is_some_and(|job| job.is_of(agent));
            is_own.then(|| waiting.shift_remove(id)).flatten()
        };
        self.follow(job.ok_or_else(|| JobError::Unknown(id.chars().take(40).collect()))?, Some(id), caller, patience)
            .await
    }

    /// Ends the jobs of an agent that is finished. The reply has what each of them had done by then.
    pub async fn end_all(&self, agent: &Agent) -> Reply {
        let jobs: Vec<_> = self.waiting.lock().extract_if(.., |_, job| job.is_of(agent)).collect();
        let accounts = jobs.into_iter().map(async |(id, mut job)| {
            let headline =
                if job.is_running() { format!("{id} was ended{}:", job.so_far()) } else { format!("{id} had ended:") };
            job.cancel.cancel();
            Reply::saying(headline).then(match tokio::time::timeout(WIND_DOWN_TIMEOUT, &mut job.work).await {
                Ok(Ok(Ok(reply))) => reply.notes_only(),
                Ok(Ok(Err(failure))) => Reply::saying(format!("[{}] {failure}", failure.code())),
                Ok(Err(_)) | Err(_) => Reply::saying("it gave no account of itself"),
            })
        });
        join_all(accounts).await.into_iter().fold(Reply::default(), Reply::then)
    }

    /// Keeps a job for its owner to rejoin. Says what had to make room for it.
    fn keep(&self, id: String, job: Job) -> Reply {
        let (owner, mut waiting, mut reply) = (job.owner.as_ptr(), self.waiting.lock(), Reply::default());
        let running: Vec<_> = waiting.iter().filter(|(_, other)| other.is_of(owner) && other.is_running()).collect();
        if let Some((oldest, job)) = running.first().filter(|_| running.len() >= MAX_RUNNING_PER_AGENT) {
            job.cancel.cancel();
            reply = reply.note(format!(
                "{oldest} was ended{}, since an agent can have {MAX_RUNNING_PER_AGENT} jobs; wait_for gives what it had done",
                job.so_far()
            ));
        }
        let ended =
            waiting.iter().find(|(_, other)| other.is_of(owner) && !other.is_running()).map(|(id, _)| id.clone());
        if let Some(oldest) =
            ended.filter(|_| waiting.values().filter(|other| other.is_of(owner)).count() >= MAX_KEPT_PER_AGENT)
        {
            waiting.shift_remove(&oldest);
            reply = reply.note(format!("the result of {oldest} was never asked for, and is now dropped"));
        }
        waiting.insert(id, job);
        reply
    }

    async fn follow(&self, mut job: Job, id: Option<&str>, caller: &Caller, patience: Duration) -> Result<Reply> {
        let mut time_is_up = std::pin::pin!(tokio::time::sleep(patience));
        loop {
            tokio::select! {
                biased;
                done = &mut job.work => return done.map_err(|_| JobError::Panicked)?,
                () = caller.cancel.cancelled() => {
                    job.cancel.cancel();
                    return job.work.await.map_err(|_| JobError::Panicked)?;
                }
                Ok(()) = job.progress.changed() => job.progress.borrow().clone().into_iter().for_each(&*caller.progress),
                () = &mut time_is_up => break,
            }
        }
        let id =
            id.map_or_else(|| format!("job_{}", self.last_number.fetch_add(1, Ordering::Relaxed) + 1), str::to_owned);
        let line = format!("still running as {id}{}. Call wait_for with job: \"{id}\" for its result.", job.so_far());
        Ok(Reply { job: Some(id.clone()), ..Reply::saying(line) }.then(self.keep(id, job)))
    }
}

#[cfg(test)]
mod tests {
    use tabwright_protocol::agent::AgentIdentity;
    use tabwright_state::State;
    use tabwright_store::Home;

    use super::*;

    fn text_of(reply: &Reply) -> String {
        reply.parts.iter().map(|part| part.text()).collect::<Vec<_>>().join("\n")
    }

    /// A job that runs until it is told to end, and then says how far it got.
    async fn start_endless(jobs: &Jobs, agent: &Arc<Agent>) -> Reply {
        let work = async |caller: Caller| {
            caller.cancel.cancelled().await;
            Ok(Reply::saying("saved 7 rows to rows.csv"))
        };
        jobs.start(agent, Caller::default(), work).await.unwrap()
    }

    #[tokio::test(start_paused = true)]
    async fn an_agents_limit_ends_only_its_own_oldest_job_which_says_how_far_it_got() {
        let folder = tempfile::tempdir().unwrap();
        let state = State::open(Home::at(folder.path()).unwrap()).unwrap();
        let [quiet, busy] = ["quiet", "busy"].map(|id| {
            let (tools, door) = Default::default();
            state.join(AgentIdentity { id: id.into(), name: id.into(), tools, profile: None, door }).unwrap()
        });
        let jobs = Jobs::default();
        let rejoin = async |agent, id| text_of(&jobs.rejoin(agent, id, &Caller::default(), TICK).await.unwrap());
        const TICK: Duration = Duration::from_secs(1);

        start_endless(&jobs, &quiet).await;
        for _ in 0..MAX_RUNNING_PER_AGENT {
            assert!(!text_of(&start_endless(&jobs, &busy).await).contains("was ended"));
        }
        assert!(text_of(&start_endless(&jobs, &busy).await).contains("job_2 was ended"));
        assert_eq!(rejoin(&busy, "job_2").await, "saved 7 rows to rows.csv");
        for _ in 0..300 {
            start_endless(&jobs, &busy).await;
        }
        assert_eq!(jobs.waiting.lock().len(), MAX_KEPT_PER_AGENT + 1);
        assert!(rejoin(&quiet, "job_1").await.starts_with("still running as job_1"));
        assert_eq!(text_of(&jobs.end_all(&quiet).await), "job_1 was ended:\nsaved 7 rows to rows.csv");
    }
}
