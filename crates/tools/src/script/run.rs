//! Runs a script to its end, passing each of its calls to the dispatcher.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::Arc,
    time::Duration,
};

use futures_util::{StreamExt, future::BoxFuture, stream::FuturesUnordered};
use parking_lot::Mutex;
use serde_json::{Map, Value};
use tabwright_browser::{Result, time};
use tabwright_policy::MARK;
use tabwright_script::{Call, Event, Process, Program};
use tabwright_state::TabId;
use tokio::sync::{Mutex as FairMutex, OwnedMutexGuard};
use tokio_util::sync::CancellationToken;

use super::{
    ScriptError,
    call::{self, Outcome},
    current_tab::{CurrentTab, TabEffect},
    report::{Ending, Report},
    types::functions,
};
use crate::{
    arguments::{Shared, bad_combination},
    dispatch::{ParsedCall, ToolContext},
    json::for_each_text,
    worker::own_program,
};

/// Each script is a process that may use its whole memory limit.
pub const MAX_SCRIPTS_PER_AGENT: usize = 8;
/// A script pays no tokens for what it reads, and would take the first part of a text for all of it.
const DEFAULT_CHARS: usize = 1_000_000;
const MAX_RECENT_CALLS: usize = 10;

/// How many scripts each agent is running.
static RUNNING: Mutex<BTreeMap<u64, usize>> = Mutex::new(BTreeMap::new());

struct Slot(u64);

impl Slot {
    fn take(agent: u64) -> Option<Self> {
        let mut running = RUNNING.lock();
        let count = running.entry(agent).or_default();
        (*count < MAX_SCRIPTS_PER_AGENT).then(|| {
            *count += 1;
            Self(agent)
        })
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        RUNNING.lock().retain(|agent, count| {
            *count -= usize::from(*agent == self.0);
            *count > 0
        });
    }
}

/// A call that has ended.
struct Finished {
    line: Option<usize>,
    tool: String,
    effect: TabEffect,
    tab_before: Option<TabId>,
    outcome: Outcome,
    turn: Option<OwnedMutexGuard<()>>,
}

struct Runner<'a> {
    context: &'a ToolContext,
    current_tab: CurrentTab,
    /// Each gives `None` if the script ended before the call's turn.
    calls: FuturesUnordered<BoxFuture<'a, Option<Finished>>>,
    /// The calls that name the same `tabId`, or none, take turns.
    turns: HashMap<Option<Value>, Arc<FairMutex<()>>>,
    /// A failed call keeps its turn until the script has caught the error, so that no later call acts if it does not.
    kept_turns: HashMap<u32, OwnedMutexGuard<()>>,
    /// A page may repeat what was typed, and "Trial and Error Ltd" is then no error message.
    recent_arguments: VecDeque<Arc<Value>>,
    /// Cancelled when the script has ended, to stop the calls that have not acted yet.
    abandoned: &'a CancellationToken,
    report: Report,
}

/// Fails only if the script could not be started.
pub async fn run(parent: &ToolContext, code: String, inputs: Map<String, Value>, timeout: Duration) -> Result<Report> {
    let _slot = Slot::take(parent.agent.number).ok_or(ScriptError::TooMany(MAX_SCRIPTS_PER_AGENT))?;
    let tools = functions(parent.steps().registry()).map(|tool| tool.name.to_owned()).collect();
    let program = Program { code, inputs, tools };
    let mut process = own_program().and_then(|own| Process::start(own, &program)).map_err(ScriptError::NoWorker)?;

    // The time limit cancels the script's calls through a token of their own.
    let mut context = parent.clone();
    context.caller.cancel = parent.caller.cancel.child_token();
    let abandoned = CancellationToken::new();
    let mut runner = Runner {
        context: &context,
        current_tab: CurrentTab::of(parent),
        calls: FuturesUnordered::new(),
        turns: HashMap::new(),
        kept_turns: HashMap::new(),
        recent_arguments: VecDeque::new(),
        abandoned: &abandoned,
        report: Report::new(program.code),
    };
    let mut time_limit = Box::pin(time::sleep(timeout));
    let ending = tokio::select! {
        biased;
        () = parent.caller.cancel.cancelled() => Ending::Cancelled,
        () = &mut time_limit => Ending::TimedOut(timeout),
        ending = runner.serve(&mut process) => ending,
    };
    drop(process);

    // A call that has acted is given time to finish, so that the account can say how it went.
    abandoned.cancel();
    if !matches!(ending, Ending::TimedOut(_)) {
        tokio::select! {
            () = time_limit => {}
            () = runner.drain() => {}
        }
    }
    context.caller.cancel.cancel();
    runner.drain().await;
    Ok(Report { ending, ..runner.report })
}

impl Runner<'_> {
    async fn serve(&mut self, process: &mut Process) -> Ending {
        loop {
            let event = tokio::select! {
                biased;
                Some(Some(finished)) = self.calls.next() => {
                    process.answer(&finished.outcome.answer);
                    self.finish(finished);
                    continue;
                }
                event = process.next_event() => event,
            };
            match event {
                Event::Call(call) => self.start(call),
                Event::Log(line) => self.report.log.push(line),
                Event::Caught(id) => drop(self.kept_turns.remove(&id)),
                Event::LogIsFull => self.report.is_log_full = true,
                Event::Value(value) => self.report.value = Some(value),
                Event::Returned => return Ending::Returned,
                Event::Failed(stop) => return Ending::Failed(stop),
            }
        }
    }

    async fn drain(&mut self) {
        while let Some(finished) = self.calls.next().await {
            finished.into_iter().for_each(|finished| self.finish(finished));
        }
    }

    fn start(&mut self, Call { id, tool, arguments, line }: Call) {
        let Self { context, abandoned, .. } = *self;
        let place = line.map(|line| format!(" at line {line}")).unwrap_or_default();
        context.report_progress(id.into(), None, format!("call {id}, {tool}{place}"));
        self.report.last_line = line;
        self.recent_arguments.push_front(Arc::new(arguments.clone().into()));
        self.recent_arguments.truncate(MAX_RECENT_CALLS);
        let recent = self.recent_arguments.clone();
        let entered = move || {
            let mut texts = Vec::new();
            recent
                .iter()
                .for_each(|arguments| for_each_text(&mut Value::clone(arguments), |it| texts.push(it.clone())));
            texts
        };
        let (parsed, tab_before) = (self.parse(&tool, arguments), context.agent.current_tab());
        let in_tab = parsed.iter().map(|(call, _)| call).find(|call| call.declaration.shared.contains(&Shared::TabId));
        let turns = in_tab.map(|call| self.turns.entry(call.arguments.get("tabId").cloned()).or_default().clone());
        self.calls.push(Box::pin(async move {
            let turn = match turns {
                Some(turns) => Some(abandoned.run_until_cancelled(turns.lock_owned()).await?),
                None => None,
            };
            let (outcome, effect) = match parsed {
                Ok((call, effect)) => (call::perform(context, id, call, abandoned, entered).await, effect),
                Err(failure) => (call::refuse(context, id, failure), TabEffect::None),
            };
            Some(Finished { line, tool, effect, tab_before, outcome, turn })
        }));
    }

    fn parse(&mut self, name: &str, mut arguments: Map<String, Value>) -> Result<(ParsedCall, TabEffect)> {
        let tool = functions(self.context.steps().registry()).find(|tool| tool.name == name);
        let tool = tool.ok_or_else(|| bad_combination("A script cannot call that tool."))?;
        let passes_on_a_mark = || arguments.values().any(|value| value.to_string().contains(MARK));
        if !tool.read_only && self.report.masked > 0 && !self.report.code.contains(MARK) && passes_on_a_mark() {
            return Err(bad_combination(
                "An argument holds a secret that was masked when the script read it, so the page would get the mask. \
                Skip this item, or let the person enter it.",
            ));
        }
        if tool.shared.contains(&Shared::MaxChars) && !arguments.contains_key("output_file") {
            arguments.entry("max_chars").or_insert(DEFAULT_CHARS.into());
        }
        let (call, effect) = self.current_tab.begin(self.context, tool, arguments)?;
        Ok((call.with_fields(), effect))
    }

    fn finish(&mut self, Finished { line, tool, effect, tab_before, outcome, turn }: Finished) {
        self.kept_turns.extend(turn.filter(|_| outcome.error.is_some()).map(|turn| (outcome.answer.id, turn)));
        let named = outcome.summary.get("tabId").and_then(Value::as_i64).map(TabId);
        self.current_tab.end(self.context, effect, tab_before, named);
        self.report.add(line, &tool, outcome);
    }
}
