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
use tabwright_state::Agent;

use super::{
    Recording, Run,
    format::{Action, Macro, Step, WAIT_FOR},
    record::{Mode, Notes, StepRecorder},
};
use crate::{
    action::CallObserver,
    dispatch::{Arguments, ParsedCall, Recorder, ToolContext},
};

const MAX_ACTIONS: usize = 100;
const MAX_RUNS: usize = 20;
// These two are over all agents.
const MAX_ACTION_BYTES: usize = 3 << 20;
const MAX_RUN_BYTES: usize = 8 << 20;
/// About what a step's notes weigh.
const NOTES_BYTES: usize = 2048;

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

struct Entry<T> {
    agent: u64,
    bytes: usize,
    item: T,
}

/// The oldest make way for new ones.
struct Shelf<T> {
    entries: Mutex<VecDeque<Entry<T>>>,
    /// The agents that have lost an entry that way.
    shortened: Mutex<HashSet<u64>>,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { entries: Mutex::default(), shortened: Mutex::default() }
    }
}

impl<T: Clone> Shelf<T> {
    fn put(&self, agent: u64, bytes: usize, item: T, max_per_agent: usize, max_bytes: usize) {
        let mut entries = self.entries.lock();
        let own = || entries.iter().enumerate().filter(|(_, entry)| entry.agent == agent).map(|(at, _)| at);
        if let Some(oldest) = own().next().filter(|_| own().count() >= max_per_agent) {
            entries.remove(oldest);
            self.shortened.lock().insert(agent);
        }
        let mut total = bytes + entries.iter().map(|entry| entry.bytes).sum::<usize>();
        while total > max_bytes
            && let Some(oldest) = entries.pop_front()
        {
            total -= oldest.bytes;
            self.shortened.lock().insert(oldest.agent);
        }
        entries.push_back(Entry { agent, bytes, item });
    }

    fn of(&self, agent: &Agent) -> Vec<T> {
        self.entries.lock().iter().filter(|entry| entry.agent == agent.number).map(|entry| entry.item.clone()).collect()
    }

    fn clear(&self, agent: &Agent) {
        self.shortened.lock().remove(&agent.number);
        self.entries.lock().retain(|entry| entry.agent != agent.number);
    }
}

#[derive(Default)]
pub struct History {
    actions: Shelf<Arc<(Action, Notes)>>,
    runs: Shelf<Arc<Run>>,
    last_run: AtomicU64,
}

impl History {
    pub fn next_run_id(&self) -> String {
        format!("run_{}", self.last_run.fetch_add(1, Ordering::Relaxed) + 1)
    }

    pub fn of(context: &ToolContext) -> Arc<Self> {
        context.steps().recorder()
    }

    /// A recorder that adds the call to the agent's recent actions if it succeeds.
    pub fn step_recorder(
        self: Arc<Self>,
        agent: &Agent,
        mode: Mode,
        context: &ParsedCall,
        arguments: Arguments,
    ) -> Arc<StepRecorder> {
        let agent = agent.number;
        let remember = move |action: Action, notes| {
            let bytes = NOTES_BYTES + serde_json::to_vec(&action).map_or(0, |json| json.len());
            self.actions.put(agent, bytes, Arc::new((action, notes)), MAX_ACTIONS, MAX_ACTION_BYTES);
        };
        Arc::new(StepRecorder::new(mode, context, arguments, Box::new(remember)))
    }

    pub fn note_run(&self, agent: &Agent, mut run: Run) {
        let mut bytes = serde_json::to_vec(&run.workflow).map_or(0, |json| json.len());
        for step in &mut run.trace {
            (step.reply.images, step.reply.data) = Default::default();
            bytes += NOTES_BYTES
                + step.reply.chars()
                + step.notes.still.as_ref().map_or(0, |still| still.picture.base64.len());
        }
        self.runs.put(agent.number, bytes, Arc::new(run), MAX_RUNS, MAX_RUN_BYTES);
    }

    /// `last` is the latest.
    pub fn run(&self, agent: &Agent, id: &str) -> Result<Arc<Run>> {
        let run = self.runs.of(agent).into_iter().rfind(|run| run.id == id || id == "last");
        Ok(run.ok_or_else(|| HistoryError::NoRun(shortened(id, 40)))?)
    }

    /// The agent's actions in one tab: the given one, or that of its last action.
    pub fn recent(&self, agent: &Agent, tab: Option<tabwright_state::TabId>) -> Result<Recording> {
        let mut actions = self.actions.of(agent);
        let tab = tab.or_else(|| actions.iter().rev().find_map(|action| action.1.tab));
        let elsewhere = actions.extract_if(.., |action| action.1.tab.is_some() && action.1.tab != tab).count();
        if actions.is_empty() {
            return Err(HistoryError::NoActions.into());
        }
        let step = |action: &Action| match &*action.tool {
            WAIT_FOR => Step::WaitFor(action.arguments.clone()),
            _ => Step::Do(action.clone()),
        };
        Ok(Recording {
            workflow: Macro::of(actions.iter().map(|action| step(&action.0)).collect()),
            notes: actions
                .iter()
                .enumerate()
                .map(|(index, action)| (format!("steps[{index}]"), action.1.clone()))
                .collect(),
            refs: Vec::new(),
            caveat: match (elsewhere, self.actions.shortened.lock().contains(&agent.number)) {
                (_, true) => Some(format!("only the last {} actions were kept", actions.len() + elsewhere)),
                (0, _) => None,
                _ => Some(format!("actions in other tabs are left out: {elsewhere}")),
            },
        })
    }
}

impl Recorder for History {
    fn observe(self: Arc<Self>, agent: &Agent, context: &ParsedCall) -> Arc<dyn CallObserver> {
        self.step_recorder(agent, Mode::Single, context, context.arguments.clone())
    }

    fn task_ended(&self, agent: &Agent) {
        self.actions.clear(agent);
    }

    fn agent_left(&self, agent: &Agent) {
        self.actions.clear(agent);
        self.runs.clear(agent);
    }
}
