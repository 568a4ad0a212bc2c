//! Runs a workflow's steps. Each goes through the dispatcher, and so through the same checks as an agent's own call.

mod check;
mod error_page;
mod lone_call;
mod optional;
mod outcomes;
mod reply;
mod validate;

use std::{sync::Arc, time::Duration};

use check::Checker;
pub use error_page::blame_error_page;
use futures_util::future::BoxFuture;
pub use lone_call::check_lone_call;
use tabwright_browser::{
    Failure, Fault, Gate, Result, Target,
    dom::{TargetError, locators},
    error::PartialFailure,
    wait,
};
use tabwright_protocol::{ErrorCode, page::locators::RecordedLocator};
use tabwright_state::{Agent, Effect, TabId, TabPermit};
use tokio::time::Instant;
use validate::{locator_in, validate};

use super::{
    format::{
        Action, Expect, Macro, MacroError, NAVIGATE, Step, TARGET_KEYS, WAIT_FOR, all_steps,
        inputs::{Inputs, names_in},
        roles::Roles,
    },
    outcome::messages::Entered,
    record::{Mode, OnSuccess, StepRecord, StepRecorder, record_locators, screenshot::Screenshot},
    sign_in::{SignedOut, is_different_page, is_sign_in_url, shows_sign_in_form},
};
use crate::{
    arguments::{self, Schema, Shared, WaitFor},
    dispatch::{Arguments, Registry, Scope, ToolContext},
    response::{FailureWithReceipt, Reply},
};

const MAX_EXECUTED_STEPS: usize = 1000;
const MAX_SCREENSHOTS: usize = 60;
pub const DEFAULT_ITERATIONS: u32 = 20;

#[derive(Debug, thiserror::Error)]
enum RunError {
    #[error("Its condition still holds after {0} rounds. Raise maxIterations, or check that the steps make progress.")]
    TooManyIterations(u32),
    #[error("The run was cancelled. The steps before this one stand.")]
    Cancelled,
    #[error("The extraction broke off, or its rows are in doubt. Its line says why; the rows so far are kept.")]
    Incomplete,
    #[error("{0} is not on the page. It is named after an input, so nothing like it was used instead.")]
    InputTargetMissing(String),
}

impl Fault for RunError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::TooManyIterations(_) => ErrorCode::TooLarge,
            Self::Cancelled => ErrorCode::Cancelled,
            Self::Incomplete => ErrorCode::Incomplete,
            Self::InputTargetMissing(_) => ErrorCode::NotFound,
        }
    }
}

/// The failure itself, without the receipt that may have been added to it.
fn cause_of(failure: &Failure) -> &Failure {
    failure.downcast_ref::<FailureWithReceipt>().map_or(failure, |with_receipt| &with_receipt.cause)
}

/// Whether the step's element was replaced before any press, key or text was sent, so that it is safe to retry.
///
/// Once such input has been sent, the error says so, and a retry would send the input twice.
fn is_stale(failure: &Failure) -> bool {
    let cause = cause_of(failure);
    !PartialFailure::says_what_was_done(cause)
        && matches!(PartialFailure::root_cause(cause).downcast_ref(), Some(TargetError::Stale { .. }))
}

/// Identifies a step, by a `number` for people, such as `3.1`, and by its JSON `path`.
#[derive(Clone, Default)]
pub struct Position {
    pub number: String,
    pub path: String,
}

/// One execution of a step. A step in a loop has one for each round.
pub struct ExecutedStep {
    pub at: Position,
    pub reply: Reply,
    pub record: StepRecord,
    pub duration: Duration,
}

pub struct Run {
    pub id: String,
    pub workflow: Macro,
    pub inputs: Inputs,
    pub began: jiff::Timestamp,
    pub takes_screenshots: bool,
    pub tab: Option<TabId>,
    /// Locators for the refs that the steps use, recorded before the first step ran.
    pub refs: Vec<(Target, RecordedLocator)>,
    pub trace: Vec<ExecutedStep>,
    pub failure: Option<(Position, Failure)>,
    pub final_screenshot: Option<Arc<Screenshot>>,
}

#[derive(Clone, Copy)]
pub struct RunOptions {
    pub takes_screenshots: bool,
    /// Fail at any step that the site refuses. Otherwise only steps with `expect` are checked, since an agent that
    /// wrote the steps reads their receipts, and may mean to provoke an error.
    pub checks_every_step: bool,
}

/// What a run needs from the history of the agent's actions.
pub trait RunHistory: Send + Sync {
    fn next_run_id(&self) -> String;

    /// Returns a callback that adds a successful call to the agent's recent actions.
    fn on_success(self: Arc<Self>, agent: &Agent) -> OnSuccess;
}

struct Runner<'a> {
    context: &'a ToolContext,
    history: Arc<dyn RunHistory>,
    tools: &'a Registry,
    run: Run,
    /// The step that is running.
    at: Position,
    watches_sign_in: bool,
    secret_inputs: Vec<String>,
    checks_every_step: bool,
    checker: Checker,
    /// The last step that acted, by its index in the trace, with what it was expected to lead to.
    last_action: Option<(usize, Expect)>,
    /// The optional steps that were skipped on the present page, whose targets may yet appear.
    skipped: Vec<(Position, Action)>,
}

impl Run {
    /// Returns an error only if the workflow is invalid, in which case no step has run. If a step fails, the run is
    /// returned with its `failure` set.
    pub async fn execute(
        context: &ToolContext,
        history: Arc<dyn RunHistory>,
        workflow: Macro,
        inputs: Inputs,
        RunOptions { takes_screenshots, checks_every_step }: RunOptions,
    ) -> Result<Self> {
        let tools = context.steps().registry();
        validate(context, &workflow, &inputs)?;
        let start = workflow.start_url.clone().map(Action::visit);
        if let Some(start) = &start {
            context.steps().parse(&start.tool, inputs.fill(tools, &start.tool, &start.arguments, "startUrl")?)?;
        }
        let steps = workflow.steps.clone();
        let secret_inputs =
            workflow.all_inputs().into_iter().filter_map(|(name, input)| input.secret.then_some(name)).collect();
        let watches_sign_in = workflow.first_url(tools).is_some() && !workflow.expects_sign_in;
        let entered = workflow.entered_values(tools).into_iter().chain(inputs.values().values().cloned());
        let checker = Checker::new(Entered::new(entered), context.secrets.clone());
        let run = Self {
            id: history.next_run_id(),
            workflow,
            inputs,
            began: jiff::Timestamp::now(),
            takes_screenshots,
            tab: context.shared.tab_id.map(TabId),
            refs: Vec::new(),
            trace: Vec::new(),
            failure: None,
            final_screenshot: None,
        };
        let mut runner = Runner {
            context,
            history,
            tools,
            run,
            at: Position::default(),
            watches_sign_in,
            secret_inputs,
            checks_every_step,
            checker,
            last_action: None,
            skipped: Vec::new(),
        };
        if let Err(failure) = runner.run_all(start, &steps).await {
            let mut failure = runner.blame_sign_in(failure).await;
            if let Some(tab) = runner.run.tab {
                failure = Box::pin(blame_error_page(context, tab, failure)).await;
            }
            runner.run.failure = Some((runner.at.clone(), failure));
        }
        runner.run.final_screenshot = runner.screenshot().await;
        Ok(runner.run)
    }

    /// Enters the run's tab for optional work, such as a screenshot. Gives up rather than ask the person for permission
    /// or wait for a browser that is not responding.
    async fn try_enter_tab(&self, context: &ToolContext) -> Option<(ToolContext, TabPermit)> {
        if self.failure.as_ref().is_some_and(|(_, failure)| !leaves_tab_readable(failure.code())) {
            return None;
        }
        try_enter_tab(context, self.tab?).await
    }
}

fn leaves_tab_readable(failure: ErrorCode) -> bool {
    use ErrorCode::{BrowserReconnecting, Cancelled, NoBrowser, OutcomeUnknown, PageUnresponsive};
    !matches!(failure, NoBrowser | BrowserReconnecting | OutcomeUnknown | Cancelled | PageUnresponsive)
}

/// Enters a tab in order to read it, unless the person would have to be asked for permission.
pub async fn try_enter_tab(context: &ToolContext, id: TabId) -> Option<(ToolContext, TabPermit)> {
    let tab = context.tabs().find(id).await.ok()??;
    context.gate.check(&tab.info().url.parse().ok()?).ok()?;
    context.in_tab(tab, &Scope::Tab(Effect::Reads)).await.ok()
}

impl Runner<'_> {
    async fn run_all(&mut self, start: Option<Action>, steps: &[Step]) -> Result<()> {
        if let Some(start) = start {
            self.at = Position { number: "0".into(), path: "startUrl".into() };
            self.perform(&start).await?;
        }
        // Record all refs now, because an exported macro also needs locators for branches that this run does not take.
        let refs: Vec<_> = all_steps(steps, "", 0)
            .iter()
            .flat_map(|(_, _, step)| Roles::of(self.tools, step.tool(), step.arguments().1).refs())
            .collect();
        if !refs.is_empty()
            && let Ok((context, _permit)) = self.enter_tab(Scope::Page(Effect::Reads)).await
        {
            self.run.refs = record_locators(context.page()?, &refs).await;
        }
        if self.run.trace.is_empty() {
            self.note_standing_messages().await;
        }
        self.steps(steps, Position { number: String::new(), path: "steps".into() }).await?;
        Box::pin(self.check_ending()).await
    }

    fn steps<'a>(&'a mut self, steps: &'a [Step], list: Position) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            for (index, step) in steps.iter().enumerate() {
                let at = Position {
                    number: format!("{}{}", list.number, index + 1),
                    path: format!("{}[{index}]", list.path),
                };
                let inside =
                    |branch| Position { number: format!("{}.", at.number), path: format!("{}.{branch}", at.path) };
                self.begin_step(&at)?;
                match step {
                    Step::Do(action) => Box::pin(self.perform_unless_absent(action)).await?,
                    Step::WaitFor(arguments) => {
                        self.perform(&Action::new(WAIT_FOR, arguments.clone())).await?;
                    }
                    Step::If { when, then, r#else } => match self.evaluate_condition("if", when).await? {
                        true => self.steps(then, inside("if.then")).await?,
                        false => self.steps(r#else, inside("if.else")).await?,
                    },
                    Step::While { when, max_iterations, steps } => {
                        let (limit, mut rounds) = (max_iterations.unwrap_or(DEFAULT_ITERATIONS), 0);
                        while self.evaluate_condition("while", when).await? {
                            if rounds == limit {
                                return Err(RunError::TooManyIterations(limit).into());
                            }
                            rounds += 1;
                            self.steps(steps, inside("while.steps")).await?;
                            self.begin_step(&at)?;
                        }
                    }
                }
            }
            Ok(())
        })
    }

    fn begin_step(&mut self, at: &Position) -> Result<()> {
        self.at = at.clone();
        if self.context.caller.cancel.is_cancelled() {
            return Err(RunError::Cancelled.into());
        }
        if self.run.trace.len() >= MAX_EXECUTED_STEPS {
            return Err(MacroError::TooLarge(format!("{MAX_EXECUTED_STEPS} executed steps")).into());
        }
        let message = format!("step {} of {}", at.number, self.run.workflow.steps.len());
        self.context.report_progress(self.run.trace.len() as u64, None, message);
        Ok(())
    }

    /// Waits for the run's turn in its tab, in order to read the page between steps.
    async fn enter_tab(&mut self, scope: Scope) -> Result<(ToolContext, TabPermit)> {
        let entering = async {
            let tab = match self.run.tab {
                Some(id) => self.context.tabs().get(Some(id)).await?,
                None => self.context.tabs().pick(None).await?,
            };
            self.context.in_tab(tab, &scope).await
        };
        let (context, permit) =
            self.context.caller.cancel.run_until_cancelled(entering).await.ok_or(RunError::Cancelled)??;
        self.run.tab = Some(context.tab()?.id());
        Ok((context, permit))
    }

    async fn evaluate_condition(&mut self, keyword: &str, when: &Arguments) -> Result<bool> {
        let began = Instant::now();
        let mut arguments = self.run.inputs.fill(self.tools, WAIT_FOR, when, &self.at.path)?;
        Schema::of::<WaitFor>(&[]).coerce(&mut arguments, "")?;
        let timeout = arguments.get("timeoutMs").and_then(serde_json::Value::as_u64).map(Duration::from_millis);
        let conditions = arguments::read::<WaitFor>(arguments)?.conditions()?;
        let (context, _permit) = self.enter_tab(Scope::Tab(Effect::Reads)).await?;
        let holds = match timeout {
            None => wait::check(context.page()?, &conditions).await?,
            Some(timeout) => {
                context.gate.release_slot();
                let waiting = wait::until(context.page()?, &conditions, timeout);
                match context.caller.cancel.run_until_cancelled(waiting).await.ok_or(RunError::Cancelled)? {
                    Err(failure) if failure.code() == ErrorCode::Timeout => false,
                    met => met.map(|_| true)?,
                }
            }
        };
        let description = conditions.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ");
        let reply = Reply::saying(format!("{keyword} {description}: {}", if holds { "yes" } else { "no" }));
        let record = StepRecord { url_before: context.tab()?.info().url.clone(), ..StepRecord::default() };
        self.run.trace.push(ExecutedStep { at: self.at.clone(), reply, record, duration: began.elapsed() });
        Ok(holds)
    }

    async fn perform(&mut self, action: &Action) -> Result<()> {
        let began = Instant::now();
        let arguments = self.run.inputs.fill(self.tools, &action.tool, &action.arguments, &self.at.path)?;
        let has_locator = TARGET_KEYS.iter().any(|key| arguments.get(*key).is_some_and(serde_json::Value::is_object));
        let (reply, mut record) = match self.attempt(action, arguments.clone()).await {
            // The page replaced the element after its locator was resolved, so resolve the locator once more.
            Err(failure) if has_locator && is_stale(&failure) => self.attempt(action, arguments.clone()).await?,
            outcome => outcome?,
        };
        let duration = began.elapsed();
        if record.screenshot.is_none() {
            record.screenshot = self.screenshot().await;
        }
        let expected_url =
            if action.tool == NAVIGATE { arguments["url"].as_str().unwrap_or_default() } else { &record.url_before };
        let has_moved = !record.url_after.is_empty() && is_different_page(expected_url, &record.url_after);
        // Many pages get a 401 while they load for an anonymous visitor, so only a 401 after an action counts.
        let was_refused = record.was_unauthorized && action.tool != NAVIGATE;
        let (url, is_incomplete) = (record.url_after.clone(), record.is_incomplete);
        self.run.trace.push(ExecutedStep { at: self.at.clone(), reply, record, duration });
        if self.watches_sign_in && (was_refused || (has_moved && self.sign_in_url().await.is_some())) {
            return Err(SignedOut::at(&url).into());
        }
        if is_incomplete { Err(RunError::Incomplete.into()) } else { Box::pin(self.check_step(action)).await }
    }

    /// Resolves the step's locators to refs and calls its tool. `written` is the step before its inputs were filled in.
    async fn attempt(&mut self, written: &Action, mut arguments: Arguments) -> Result<(Reply, StepRecord)> {
        let (tool, mut healed) = (&*written.tool, Reply::default());
        for key in TARGET_KEYS {
            let Some(locator) = locator_in(&arguments, key, &self.at.path)? else { continue };
            let (context, _permit) = self.enter_tab(Scope::Page(Effect::Reads)).await?;
            let located = locators::locate(context.page()?, &locator).await?;
            if located.healed {
                // A target that is named after an input must match exactly: "Ann Lee Jr" resembles "Ann Lee", but is
                // someone else.
                if written.arguments[key]["fingerprint"]["name"].as_str().is_some_and(|name| names_in(name).count() > 0)
                {
                    return Err(RunError::InputTargetMissing(locators::describe(&locator)).into());
                }
                healed = healed.note(format!("healed: it was recorded as {}", locators::describe(&locator)));
            }
            arguments[key] = located.element.reference.to_string().into();
        }
        let mode = if self.wants_screenshot() { Mode::StepWithScreenshot } else { Mode::Step };
        let remembered = self.without_secret_inputs(written, &arguments);
        let takes_tab = self.tools.get(tool).is_some_and(|tool| tool.shared.contains(&Shared::TabId));
        arguments.extend(self.run.tab.filter(|_| takes_tab).map(|tab| ("tabId".to_owned(), tab.0.into())));

        let parsed = self.context.steps().parse(tool, arguments)?;
        let on_success = self.history.clone().on_success(&self.context.agent);
        let recorder = Arc::new(StepRecorder::new(mode, &parsed, remembered, on_success));
        let (outcome, has_acted) = self.context.steps().run(parsed, recorder.clone()).await;
        // Opening the start URL is safe to repeat, so it does not count as having acted.
        if has_acted && self.at.path != "startUrl" {
            self.context.gate.mark_acted();
        }
        let record = StepRecord { was_healed: !healed.is_empty(), ..recorder.record() };
        self.run.tab = self.run.tab.or(record.tab);
        Ok((outcome?.then(healed), record))
    }

    /// The arguments to keep in the history. Those that use a secret input keep their placeholder, so that the secret
    /// cannot end up in a macro that is exported later.
    fn without_secret_inputs(&self, written: &Action, filled: &Arguments) -> Arguments {
        let is_secret = |name: &str| self.secret_inputs.iter().any(|secret| secret == name);
        let secret = written.arguments.iter().filter(|(_, value)| names_in(&value.to_string()).any(is_secret));
        filled.iter().chain(secret).map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    fn wants_screenshot(&self) -> bool {
        let taken = self.run.trace.iter().filter(|step| step.record.screenshot.is_some());
        self.run.takes_screenshots && taken.count() < MAX_SCREENSHOTS
    }

    async fn screenshot(&mut self) -> Option<Arc<Screenshot>> {
        if !self.wants_screenshot() {
            return None;
        }
        let (context, _permit) = self.run.try_enter_tab(self.context).await?;
        Screenshot::of(context.page().ok()?).await
    }

    /// The tab's URL, if it is a sign-in page.
    async fn sign_in_url(&self) -> Option<String> {
        let url = self.context.tabs().find(self.run.tab?).await.ok()??.info().url.clone();
        if is_sign_in_url(&url) {
            return Some(url);
        }
        let (context, _permit) = self.run.try_enter_tab(self.context).await?;
        shows_sign_in_form(context.page().ok()?).await.then_some(url)
    }

    /// If a step failed on a sign-in page, reports the expired session instead, since that is the likely cause.
    async fn blame_sign_in(&self, failure: Failure) -> Failure {
        use ErrorCode::{Ambiguous, Covered, NeedsPermission, NotFound, Timeout};
        if self.watches_sign_in
            && matches!(failure.code(), NotFound | Timeout | Ambiguous | Covered | NeedsPermission)
            && let Some(url) = self.sign_in_url().await
        {
            return SignedOut::at(&url).into();
        }
        failure
    }
}
