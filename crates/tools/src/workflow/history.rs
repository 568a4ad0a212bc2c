//! Each agent's latest actions and runs, kept in memory for `export`.

use std::{
    collections::{HashSet, VecDeque},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use parking_lot::Mutex;
use tabwright_browser::{Fault, Result, text::shortened};
use tabwright_protocol::ErrorCode;
use tabwright_state::{Agent, TabId};

use super::{
    export::Recording,
    format::Action,
    record::{Mode, OnSuccess, StepRecord, StepRecorder},
    run::{Run, RunHistory},
};
use crate::{
    action::CallObserver,
    dispatch::{ParsedCall, Recorder, ToolContext},
};

const MAX_ACTIONS: usize = 100;
const MAX_RUNS: usize = 20;
// The two byte limits are shared by all agents. The counts above apply to each agent.
const MAX_ACTION_BYTES: usize = 3 << 20;
const MAX_RUN_BYTES: usize = 8 << 20;
/// A rough estimate of the memory that one `StepRecord` takes, apart from what it observed.
const RECORD_BYTES: usize = 2048;

#[derive(Debug, thiserror::Error)]
enum HistoryError {
    #[error("There is no run {0:?} of this agent's. Only its latest runs are kept, until the hub restarts.")]
    NoRun(String),
    #[error("This agent has done nothing in that tab since its last `done`. Act first, or give a runId.")]
    NoActions,
}

impl Fault for HistoryError {
    fn code(&self) -> ErrorCode {
        ErrorCode::NotFound
    }
}

fn bytes_of(record: &StepRecord) -> usize {
    RECORD_BYTES + record.observed.as_ref().map_or(0, |observed| observed.bytes())
}

struct Entry<T> {
    agent: u64,
    bytes: usize,
    item: T,
}

/// A log that drops its oldest entries to stay within a count for each agent and a total size.
struct BoundedLog<T> {
    entries: Mutex<VecDeque<Entry<T>>>,
    /// The agents that have had an entry dropped. An export warns them that it is incomplete.
    truncated: Mutex<HashSet<u64>>,
}

impl<T> Default for BoundedLog<T> {
    fn default() -> Self {
        Self { entries: Mutex::default(), truncated: Mutex::default() }
    }
}

impl<T: Clone> BoundedLog<T> {
    fn push(&self, agent: u64, bytes: usize, item: T, max_per_agent: usize, max_bytes: usize) {
        let mut entries = self.entries.lock();
        let own = || entries.iter().enumerate().filter(|(_, entry)| entry.agent == agent).map(|(at, _)| at);
        if let Some(oldest) = own().next().filter(|_| own().count() >= max_per_agent) {
            entries.remove(oldest);
            self.truncated.lock().insert(agent);
        }
        let mut total = bytes + entries.iter().map(|entry| entry.bytes).sum::<usize>();
        while total > max_bytes
            && let Some(oldest) = entries.pop_front()
        {
            total -= oldest.bytes;
            self.truncated.lock().insert(oldest.agent);
        }
        entries.push_back(Entry { agent, bytes, item });
    }

    fn of(&self, agent: &Agent) -> Vec<T> {
        self.entries.lock().iter().filter(|entry| entry.agent == agent.number).map(|entry| entry.item.clone()).collect()
    }

    fn clear(&self, agent: &Agent) {
        self.truncated.lock().remove(&agent.number);
        self.entries.lock().retain(|entry| entry.agent != agent.number);
    }
}

#[derive(Default)]
pub struct History {
    actions: BoundedLog<Arc<(Action, StepRecord)>>,
    runs: BoundedLog<Arc<Run>>,
    last_run: AtomicU64,
}

impl History {
    pub fn of(context: &ToolContext) -> Arc<Self> {
        context.steps().recorder()
    }

    /// Keeps the run for export, without its replies' images and data, which no export uses.
    pub fn add_run(&self, agent: &Agent, mut run: Run) {
        let mut bytes = serde_json::to_vec(&run.workflow).map_or(0, |json| json.len());
        for step in &mut run.trace {
            (step.reply.images, step.reply.data) = Default::default();
            bytes += bytes_of(&step.record)
                + step.reply.chars()
                + step.record.screenshot.as_ref().map_or(0, |screenshot| screenshot.image.base64.len());
        }
        self.runs.push(agent.number, bytes, Arc::new(run), MAX_RUNS, MAX_RUN_BYTES);
    }

    /// Finds one of the agent's runs by its id, or its latest run if `id` is `last`.
    pub fn run(&self, agent: &Agent, id: &str) -> Result<Arc<Run>> {
        let run = self.runs.of(agent).into_iter().rfind(|run| run.id == id || id == "last");
        Ok(run.ok_or_else(|| HistoryError::NoRun(shortened(id, 40)))?)
    }

    /// Returns the agent's recent actions in `tab`, which defaults to the tab of its last action.
    pub fn recent(&self, agent: &Agent, tab: Option<TabId>) -> Result<Recording> {
        let mut actions = self.actions.of(agent);
        let tab = tab.or_else(|| actions.iter().rev().find_map(|action| action.1.tab));
        let in_other_tabs = actions.extract_if(.., |action| action.1.tab.is_some() && action.1.tab != tab).count();
        if actions.is_empty() {
            return Err(HistoryError::NoActions.into());
        }
        let warning = match (in_other_tabs, self.actions.truncated.lock().contains(&agent.number)) {
            (_, true) => Some(format!("only the last {} actions were kept", actions.len() + in_other_tabs)),
            (0, _) => None,
            _ => Some(format!("actions in other tabs are left out: {in_other_tabs}")),
        };
        let mut recording = Recording::of_actions(actions.iter().map(|action| (**action).clone()));
        recording.warning = warning;
        Ok(recording)
    }
}

impl RunHistory for History {
    fn next_run_id(&self) -> String {
        format!("run_{}", self.last_run.fetch_add(1, Ordering::Relaxed) + 1)
    }

    fn on_success(self: Arc<Self>, agent: &Agent) -> OnSuccess {
        let agent = agent.number;
        Box::new(move |action, record| {
            let bytes = bytes_of(&record) + serde_json::to_vec(&action).map_or(0, |json| json.len());
            self.actions.push(agent, bytes, Arc::new((action, record)), MAX_ACTIONS, MAX_ACTION_BYTES);
        })
    }
}

impl Recorder for History {
    fn observe(self: Arc<Self>, agent: &Agent, call: &ParsedCall) -> Arc<dyn CallObserver> {
        Arc::new(StepRecorder::new(Mode::Single, call, call.arguments.clone(), self.on_success(agent)))
    }

    fn task_ended(&self, agent: &Agent) {
        self.actions.clear(agent);
    }

    fn agent_left(&self, agent: &Agent) {
        self.actions.clear(agent);
        self.runs.clear(agent);
    }
}
