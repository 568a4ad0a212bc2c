//! MCP clients give up on a call after a minute. A call that takes longer continues as a job, which the agent can
//! wait for with a later call.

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

use super::Caller;
use crate::response::Reply;

/// After this a call becomes a job.
pub const MAX_CALL_TIME: Duration = Duration::from_secs(50);
/// Starting one more cancels the agent's oldest job. Its reply, which says how far it got, is kept.
const MAX_RUNNING_PER_AGENT: usize = 20;
/// Running and finished jobs together. One more drops the agent's oldest uncollected result.
const MAX_KEPT_PER_AGENT: usize = 100;
/// How long a cancelled job may take to save its work.
const CANCEL_TIMEOUT: Duration = Duration::from_secs(10);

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
    /// Once a job is dropped nobody can collect its result, so it must stop.
    _cancel_on_drop: DropGuard,
}

impl Job {
    fn belongs_to(&self, agent: *const Agent) -> bool {
        std::ptr::eq(self.owner.as_ptr(), agent)
    }

    fn is_running(&self) -> bool {
        !self.work.is_finished() && !self.cancel.is_cancelled()
    }

    fn progress_note(&self) -> String {
        self.progress.borrow().as_ref().map(|step| format!(" ({})", step.message)).unwrap_or_default()
    }
}

#[derive(Default)]
pub(super) struct Jobs {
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
            elicitor: caller.elicitor.clone(),
        };
        let work = tokio::spawn(work(jobs_caller));
        let job =
            Job { owner: Arc::downgrade(agent), work, progress, _cancel_on_drop: cancel.clone().drop_guard(), cancel };
        self.wait(job, None, &caller, MAX_CALL_TIME).await
    }

    pub async fn join(&self, agent: &Agent, id: &str, caller: &Caller, timeout: Duration) -> Result<Reply> {
        let job = {
            let mut waiting = self.waiting.lock();
            let is_own = waiting.get(id).is_some_and(|job| job.belongs_to(agent));
            is_own.then(|| waiting.shift_remove(id)).flatten()
        };
        self.wait(job.ok_or_else(|| JobError::Unknown(id.chars().take(40).collect()))?, Some(id), caller, timeout).await
    }

    /// Cancels all of the agent's jobs. The reply says what each of them had done. A script that asks for this is
    /// not cancelled itself.
    pub async fn end_all(&self, agent: &Agent) -> Reply {
        let is_other = |job: &Job| Some(job.work.id()) != tokio::task::try_id();
        let jobs: Vec<_> =
            self.waiting.lock().extract_if(.., |_, job| job.belongs_to(agent) && is_other(job)).collect();
        let reports = jobs.into_iter().map(async |(id, mut job)| {
            let headline = if job.is_running() {
                format!("{id} was ended{}:", job.progress_note())
            } else {
                format!("{id} had ended:")
            };
            job.cancel.cancel();
            Reply::saying(headline).then(match tokio::time::timeout(CANCEL_TIMEOUT, &mut job.work).await {
                Ok(Ok(Ok(reply))) => reply.notes_only(),
                Ok(Ok(Err(failure))) => Reply::of_failure(&failure).notes_only(),
                Ok(Err(_)) | Err(_) => Reply::saying("it gave no account of itself"),
            })
        });
        join_all(reports).await.into_iter().fold(Reply::default(), Reply::then)
    }

    /// Stores a job for its owner to join later. The reply names any job that was cancelled or dropped to make room.
    fn store(&self, id: String, job: Job) -> Reply {
        let (owner, mut waiting, mut reply) = (job.owner.as_ptr(), self.waiting.lock(), Reply::default());
        let running: Vec<_> =
            waiting.iter().filter(|(_, other)| other.belongs_to(owner) && other.is_running()).collect();
        if let Some((oldest, job)) = running.first().filter(|_| running.len() >= MAX_RUNNING_PER_AGENT) {
            job.cancel.cancel();
            reply = reply.note(format!(
                "{oldest} was ended{}, since an agent can have {MAX_RUNNING_PER_AGENT} jobs; wait_for gives what it had done",
                job.progress_note()
            ));
        }
        let ended =
            waiting.iter().find(|(_, other)| other.belongs_to(owner) && !other.is_running()).map(|(id, _)| id.clone());
        if let Some(oldest) =
            ended.filter(|_| waiting.values().filter(|other| other.belongs_to(owner)).count() >= MAX_KEPT_PER_AGENT)
        {
            waiting.shift_remove(&oldest);
            reply = reply.note(format!("the result of {oldest} was never asked for, and is now dropped"));
        }
        waiting.insert(id, job);
        reply
    }

    async fn wait(&self, mut job: Job, id: Option<&str>, caller: &Caller, timeout: Duration) -> Result<Reply> {
        let mut timed_out = std::pin::pin!(tokio::time::sleep(timeout));
        loop {
            tokio::select! {
                biased;
                done = &mut job.work => return done.map_err(|_| JobError::Panicked)?,
                () = caller.cancel.cancelled() => {
                    job.cancel.cancel();
                    return job.work.await.map_err(|_| JobError::Panicked)?;
                }
                Ok(()) = job.progress.changed() => job.progress.borrow().clone().into_iter().for_each(&*caller.progress),
                () = &mut timed_out => break,
            }
        }
        let id =
            id.map_or_else(|| format!("job_{}", self.last_number.fetch_add(1, Ordering::Relaxed) + 1), str::to_owned);
        let line =
            format!("still running as {id}{}. Call wait_for with job: \"{id}\" for its result.", job.progress_note());
        Ok(Reply { job: Some(id.clone()), ..Reply::saying(line) }.then(self.store(id, job)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_support::TestHub;

    const TICK: Duration = Duration::from_secs(1);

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
        let hub = TestHub::new("");
        let [quiet, busy] = ["quiet", "busy"].map(|name| hub.agent(name));
        let jobs = Jobs::default();
        let join = async |agent, id| text_of(&jobs.join(agent, id, &Caller::default(), TICK).await.unwrap());

        start_endless(&jobs, &quiet).await;
        for _ in 0..MAX_RUNNING_PER_AGENT {
            assert!(!text_of(&start_endless(&jobs, &busy).await).contains("was ended"));
        }
        assert!(text_of(&start_endless(&jobs, &busy).await).contains("job_2 was ended"));
        assert_eq!(join(&busy, "job_2").await, "saved 7 rows to rows.csv");
        for _ in 0..300 {
            start_endless(&jobs, &busy).await;
        }
        assert_eq!(jobs.waiting.lock().len(), MAX_KEPT_PER_AGENT + 1);
        assert!(join(&quiet, "job_1").await.starts_with("still running as job_1"));
        assert_eq!(text_of(&jobs.end_all(&quiet).await), "job_1 was ended:\nsaved 7 rows to rows.csv");
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_call_becomes_a_job_whose_result_goes_once_to_its_owner() {
        let hub = TestHub::new("");
        let (owner, other, jobs) = (hub.agent("owner"), hub.agent("other"), Jobs::default());
        let taking = |time| {
            async move |_| {
                tokio::time::sleep(time).await;
                Ok(Reply::saying("finished"))
            }
        };
        let quick = jobs.start(&owner, Caller::default(), taking(MAX_CALL_TIME - TICK)).await.unwrap();
        assert_eq!((text_of(&quick).as_str(), quick.job), ("finished", None));

        let slow = jobs.start(&owner, Caller::default(), taking(MAX_CALL_TIME + TICK)).await.unwrap();
        let id = slow.job.unwrap();
        let join = async |agent| jobs.join(agent, &id, &Caller::default(), 2 * TICK).await;
        assert_eq!(join(&other).await.unwrap_err().code(), ErrorCode::NotFound);
        assert_eq!(text_of(&join(&owner).await.unwrap()), "finished");
        assert_eq!(join(&owner).await.unwrap_err().code(), ErrorCode::NotFound);
    }

    #[tokio::test(start_paused = true)]
    async fn cancelling_the_wait_for_a_job_cancels_the_job() {
        let hub = TestHub::new("");
        let (agent, jobs, caller) = (hub.agent("agent"), Jobs::default(), Caller::default());
        let id = start_endless(&jobs, &agent).await.job.unwrap();
        caller.cancel.cancel();
        assert_eq!(text_of(&jobs.join(&agent, &id, &caller, TICK).await.unwrap()), "saved 7 rows to rows.csv");
    }

    #[tokio::test]
    async fn a_call_that_panics_has_an_unknown_outcome() {
        let hub = TestHub::new("");
        let outcome =
            Jobs::default().start(&hub.agent("agent"), Caller::default(), async |_| panic!("on purpose")).await;
        assert_eq!(outcome.unwrap_err().code(), ErrorCode::OutcomeUnknown);
    }
}
