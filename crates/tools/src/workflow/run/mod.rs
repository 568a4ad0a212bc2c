//! Running a workflow's steps, each through the dispatcher.

pub mod reply;
pub mod validate;

use std::{collections::HashMap, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use tabwright_browser::{
    Failure, Fault, Result, Target,
    dom::{TargetError, locators},
    wait,
};
use tabwright_protocol::{ErrorCode, page::locators::RecordedLocator};
use tabwright_state::{Effect, TabId, TabPermit};
use tokio::time::Instant;
use validate::{locator_in, validate};

use super::{
    History,
    format::{
        Action, Macro, MacroError, NAVIGATE, Step, TARGETS, WAIT_FOR, all_steps,
        inputs::{Inputs, names_in},
        roles::Roles,
    },
    record::{Mode, Notes, record_locators, screenshot::Still},
    sign_in::{SignedOut, is_elsewhere, is_sign_in_address, shows_sign_in_form},
};
use crate::{
    arguments::{self, Schema, Shared, WaitFor},
    dispatch::{Arguments, Registry, Scope, ToolContext},
    response::{FailureWithReceipt, Reply},
};

const MAX_EXECUTED: usize = 1000;
const MAX_STILLS: usize = 60;
const DEFAULT_ITERATIONS: u32 = 20;

#[derive(Debug, thiserror::Error)]
enum RunError {
    #[error("Its condition still holds after {0} rounds. Raise maxIterations, or check that the steps make progress.")]
    Endless(u32),
    #[error("The run was cancelled. The steps before this one stand.")]
    Cancelled,
    #[error("The extraction broke off, or its rows are in doubt. Its line says why; the rows so far are kept.")]
    Incomplete,
    #[error("{0} is not on the page. It is named after an input, so nothing like it was used instead.")]
    NamedIsMissing(String),
}

impl Fault for RunError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::Endless(_) => ErrorCode::TooLarge,
            Self::Cancelled => ErrorCode::Cancelled,
            Self::Incomplete => ErrorCode::Incomplete,
            Self::NamedIsMissing(_) => ErrorCode::NotFound,
        }
    }
}

fn is_stale(failure: &Failure) -> bool {
    let cause = failure.downcast_ref::<FailureWithReceipt>().map_or(failure, |with_receipt| &with_receipt.cause);
    matches!(cause.downcast_ref(), Some(TargetError::Stale { .. }))
}

/// Where a step is: `number` as people count, such as `3.1`, and `path` as in the JSON.
#[derive(Clone, Default)]
pub struct Position {
    pub number: String,
    pub path: String,
}

/// One step as it ran.
pub struct Executed {
    pub at: Position,
    pub reply: Reply,
    pub notes: Notes,
    pub took: Duration,
}

pub struct Run {
    pub id: String,
    pub workflow: Macro,
    pub inputs: Inputs,
    pub began: jiff::Timestamp,
    pub is_filmed: bool,
    pub tab: Option<TabId>,
    /// The refs that the steps were written with, as they were before the first.
    pub refs: Vec<(Target, RecordedLocator)>,
    pub trace: Vec<Executed>,
    pub failure: Option<(Position, Failure)>,
    pub last_still: Option<Arc<Still>>,
}

struct Runner<'a> {
    context: &'a ToolContext,
    tools: &'a Registry,
    run: Run,
    /// The step under way.
    at: Position,
    watches_sign_in: bool,
    secret_inputs: Vec<String>,
}

impl Run {
    /// Fails only if the workflow is not valid, and then nothing has happened. A step's failure is in the run.
    pub async fn perform(context: &ToolContext, workflow: Macro, inputs: Inputs, is_filmed: bool) -> Result<Self> {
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
        let run = Self {
            id: History::of(context).next_run_id(),
            workflow,
            inputs,
            began: jiff::Timestamp::now(),
            is_filmed,
            tab: context.shared.tab_id.map(TabId),
            refs: Vec::new(),
            trace: Vec::new(),
            failure: None,
            last_still: None,
        };
        let mut runner = Runner { context, tools, run, at: Position::default(), watches_sign_in, secret_inputs };
        if let Err(failure) = runner.all(start, &steps).await {
            let failure = runner.explained(failure).await;
            runner.run.failure = Some((runner.at.clone(), failure));
        }
        runner.run.last_still = runner.still().await;
        Ok(runner.run)
    }

    /// The first notes taken at each path.
    pub fn notes(&self) -> HashMap<String, Notes> {
        self.trace.iter().rev().map(|step| (step.at.path.clone(), step.notes.clone())).collect()
    }
}

impl Runner<'_> {
    async fn all(&mut self, start: Option<Action>, steps: &[Step]) -> Result<()> {
        if let Some(start) = start {
            self.at = Position { number: "0".into(), path: "startUrl".into() };
            self.perform(&start).await?;
        }
        // Branches that are not taken need locators too.
        let refs: Vec<_> = all_steps(steps, "", 0)
            .iter()
            .flat_map(|(_, _, step)| Roles::of(self.tools, step.tool(), step.arguments().1).refs())
            .collect();
        if !refs.is_empty()
            && let Ok((looking, _permit)) = self.look(Scope::Page(Effect::Reads)).await
        {
            self.run.refs = record_locators(looking.page()?, &refs).await;
        }
        self.steps(steps, Position { number: String::new(), path: "steps".into() }).await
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
                self.begin(&at)?;
                match step {
                    Step::Do(action) => self.perform(action).await?,
                    Step::WaitFor(arguments) => {
                        self.perform(&Action { tool: WAIT_FOR.into(), arguments: arguments.clone() }).await?;
                    }
                    Step::If { when, then, r#else } => match self.test("if", when).await? {
                        true => self.steps(then, inside("if.then")).await?,
                        false => self.steps(r#else, inside("if.else")).await?,
                    },
                    Step::While { when, max_iterations, steps } => {
                        let (most, mut rounds) = (max_iterations.unwrap_or(DEFAULT_ITERATIONS), 0);
                        while self.test("while", when).await? {
                            if rounds == most {
                                return Err(RunError::Endless(most).into());
                            }
                            rounds += 1;
                            self.steps(steps, inside("while.steps")).await?;
                            self.begin(&at)?;
                        }
                    }
                }
            }
            Ok(())
        })
    }

    fn begin(&mut self, at: &Position) -> Result<()> {
        self.at = at.clone();
        if self.context.caller.cancel.is_cancelled() {
            return Err(RunError::Cancelled.into());
        }
        if self.run.trace.len() >= MAX_EXECUTED {
            return Err(MacroError::TooLarge(format!("{MAX_EXECUTED} executed steps")).into());
        }
        let message = format!("step {} of {}", at.number, self.run.workflow.steps.len());
        self.context.report_progress(self.run.trace.len() as u64, None, message);
        Ok(())
    }

    /// A turn in the run's tab, for looking at it between steps.
    async fn look(&mut self, scope: Scope) -> Result<(ToolContext, TabPermit)> {
        let looking = self.run.look(self.context, scope);
        let (context, permit) =
            self.context.caller.cancel.run_until_cancelled(looking).await.ok_or(RunError::Cancelled)??;
        self.run.tab = Some(context.tab()?.id());
        Ok((context, permit))
    }

    async fn test(&mut self, keyword: &str, when: &Arguments) -> Result<bool> {
        let began = Instant::now();
        let mut arguments = self.run.inputs.fill(self.tools, WAIT_FOR, when, &self.at.path)?;
        Schema::of::<WaitFor>(&[]).fit(&mut arguments, "")?;
        let patience = arguments.get("timeoutMs").and_then(serde_json::Value::as_u64).map(Duration::from_millis);
        let conditions = arguments::read::<WaitFor>(arguments)?.conditions()?;
        let (context, _permit) = self.look(Scope::Tab(Effect::Reads)).await?;
        let holds = match patience {
            None => wait::check(context.page()?, &conditions).await?,
            Some(patience) => {
                context.gate.release_slot();
                let waiting = wait::until(context.page()?, &conditions, patience);
                match context.caller.cancel.run_until_cancelled(waiting).await.ok_or(RunError::Cancelled)? {
                    Err(failure) if failure.code() == ErrorCode::Timeout => false,
                    met => met.map(|_| true)?,
                }
            }
        };
        let asked = conditions.iter().map(ToString::to_string).collect::<Vec<_>>().join(" and ");
        let reply = Reply::saying(format!("{keyword} {asked}: {}", if holds { "yes" } else { "no" }));
        let notes = Notes { url_before: context.tab()?.info().url.clone(), ..Notes::default() };
        self.run.trace.push(Executed { at: self.at.clone(), reply, notes, took: began.elapsed() });
        Ok(holds)
    }

    async fn perform(&mut self, action: &Action) -> Result<()> {
        let began = Instant::now();
        let arguments = self.run.inputs.fill(self.tools, &action.tool, &action.arguments, &self.at.path)?;
        let has_locator = TARGETS.iter().any(|key| arguments.get(*key).is_some_and(serde_json::Value::is_object));
        let (reply, mut notes) = match self.attempt(action, arguments.clone()).await {
            // The page replaced the element between finding and using it, before any input was sent. Afterwards the
            // failure is a `Partway`.
            Err(failure) if has_locator && is_stale(&failure) => self.attempt(action, arguments.clone()).await?,
            outcome => outcome?,
        };
        let took = began.elapsed();
        if notes.still.is_none() {
            notes.still = self.still().await;
        }
        let meant =
            if action.tool == NAVIGATE { arguments["url"].as_str().unwrap_or_default() } else { &notes.url_before };
        let has_moved = !notes.url_after.is_empty() && is_elsewhere(meant, &notes.url_after);
        // An anonymous visit may well get a 401 as it loads. An action that gets one was refused.
        let was_refused = notes.was_turned_away && action.tool != NAVIGATE;
        let (url, is_incomplete) = (notes.url_after.clone(), notes.is_incomplete);
        self.run.trace.push(Executed { at: self.at.clone(), reply, notes, took });
        if self.watches_sign_in && (was_refused || (has_moved && self.is_at_sign_in().await.is_some())) {
            return Err(SignedOut::at(&url).into());
        }
        if is_incomplete { Err(RunError::Incomplete.into()) } else { Ok(()) }
    }

    async fn attempt(&mut self, written: &Action, mut arguments: Arguments) -> Result<(Reply, Notes)> {
        let (tool, mut healings) = (&*written.tool, Reply::default());
        for key in TARGETS {
            let Some(locator) = locator_in(&arguments, key, &self.at.path)? else { continue };
            let (context, _permit) = self.look(Scope::Page(Effect::Reads)).await?;
            let located = locators::locate(context.page()?, &locator).await?;
            if located.healed {
                // "Ann Lee Jr" is much like "Ann Lee", and is someone else.
                if written.arguments[key]["fingerprint"]["name"].as_str().is_some_and(|name| names_in(name).count() > 0)
                {
                    return Err(RunError::NamedIsMissing(locators::describe(&locator)).into());
                }
                healings = healings.note(format!("healed: it was recorded as {}", locators::describe(&locator)));
            }
            arguments[key] = located.element.reference.to_string().into();
        }
        let mode = if self.has_film_left() { Mode::StepWithScreenshot } else { Mode::Step };
        let remembered = self.without_secret_inputs(written, &arguments);
        let takes_tab = self.tools.get(tool).is_some_and(|tool| tool.shared.contains(&Shared::TabId));
        arguments.extend(self.run.tab.filter(|_| takes_tab).map(|tab| ("tabId".to_owned(), tab.0.into())));

        let parsed = self.context.steps().parse(tool, arguments)?;
        let recorder = History::of(self.context).step_recorder(&self.context.agent, mode, &parsed, remembered);
        let (outcome, has_acted) = self.context.steps().run(parsed, recorder.clone()).await;
        // Opening the start page again does nothing twice.
        if has_acted && self.at.path != "startUrl" {
            self.context.gate.mark_acted();
        }
        let notes = Notes { was_healed: !healings.is_empty(), ..recorder.notes() };
        self.run.tab = self.run.tab.or(notes.tab);
        Ok((outcome?.then(healings), notes))
    }

    /// The step as it goes among the agent's recent actions, from which a later macro may be made.
    fn without_secret_inputs(&self, written: &Action, filled: &Arguments) -> Arguments {
        let is_secret = |name: &str| self.secret_inputs.iter().any(|secret| secret == name);
        let secret = written.arguments.iter().filter(|(_, value)| names_in(&value.to_string()).any(is_secret));
        filled.iter().chain(secret).map(|(key, value)| (key.clone(), value.clone())).collect()
    }

    fn has_film_left(&self) -> bool {
        self.run.is_filmed && self.run.trace.iter().filter(|step| step.notes.still.is_some()).count() < MAX_STILLS
    }

    async fn still(&mut self) -> Option<Arc<Still>> {
        if !self.has_film_left() {
            return None;
        }
        let (context, _permit) = self.run.glance(self.context).await?;
        Still::of(context.page().ok()?).await
    }

    /// The tab's URL, if it is a sign-in page.
    async fn is_at_sign_in(&self) -> Option<String> {
        let url = self.context.tabs().find(self.run.tab?).await.ok()??.info().url.clone();
        if is_sign_in_address(&url) {
            return Some(url);
        }
        let (context, _permit) = self.run.glance(self.context).await?;
        shows_sign_in_form(context.page().ok()?).await.then_some(url)
    }

    /// A target that is missing from a sign-in page is not the macro's fault.
    async fn explained(&self, failure: Failure) -> Failure {
        use ErrorCode::{Ambiguous, Covered, NeedsPermission, NotFound, Timeout};
        if self.watches_sign_in
            && matches!(failure.code(), NotFound | Timeout | Ambiguous | Covered | NeedsPermission)
            && let Some(url) = self.is_at_sign_in().await
        {
            return SignedOut::at(&url).into();
        }
        failure
    }
}

impl Run {
    async fn look(&self, context: &ToolContext, scope: Scope) -> Result<(ToolContext, TabPermit)> {
        let tab = match self.tab {
            Some(id) => context.tabs().get(Some(id)).await?,
            None => context.tabs().pick(None).await?,
        };
        context.in_tab(tab, &scope).await
    }

    /// Like `look`, for bookkeeping: it asks the person nothing, and waits for no browser.
    pub async fn glance(&self, context: &ToolContext) -> Option<(ToolContext, TabPermit)> {
        use tabwright_browser::Gate;
        let is_lost = self.failure.as_ref().is_some_and(|(_, failure)| {
            matches!(
                failure.code(),
                ErrorCode::NoBrowser
                    | ErrorCode::BrowserReconnecting
                    | ErrorCode::OutcomeUnknown
                    | ErrorCode::Cancelled
                    | ErrorCode::PageUnresponsive
            )
        });
        let tab = context.tabs().find(self.tab.filter(|_| !is_lost)?).await.ok()??;
        context.gate.check(&tab.info().url.parse().ok()?).ok()?;
        context.in_tab(tab, &Scope::Tab(Effect::Reads)).await.ok()
    }
}
