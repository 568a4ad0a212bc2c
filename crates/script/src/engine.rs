//! Evaluates a script, and runs its event loop until everything that it started has finished.

use std::{
    cell::RefCell,
    rc::Rc,
    sync::mpsc::Receiver,
    time::{Duration, Instant},
};

use rquickjs::{Context, Ctx, Object, Persistent, Promise, Runtime, Value, context::EvalOptions};

use crate::{
    Answer, Event, MAX_CALLS, MAX_MEMORY_BYTES, MAX_STACK_BYTES, Problem, Program, Stop,
    clock::Clock,
    host::Host,
    values::{self, FILE_NAME},
};

const MAX_MESSAGE_CHARS: usize = 10_000;
const MAX_REPORTED_LINES: usize = 4;

/// Promises that were rejected and have no handler yet, each with its reason.
type Unhandled = Rc<RefCell<Vec<[Persistent<Value<'static>>; 2]>>>;

struct Engine<'js> {
    ctx: Ctx<'js>,
    host: Host<'js>,
    answers: Receiver<Answer>,
    clock: Rc<Clock>,
    unhandled: Unhandled,
}

pub fn run(program: Program, answers: Receiver<Answer>) -> rquickjs::Result<()> {
    let (runtime, clock, unhandled) = (Runtime::new()?, Rc::new(Clock::start()), Unhandled::default());
    runtime.set_memory_limit(MAX_MEMORY_BYTES);
    runtime.set_max_stack_size(MAX_STACK_BYTES);
    let watched = clock.clone();
    runtime.set_interrupt_handler(Some(Box::new(move || watched.has_run_out())));
    let tracked = unhandled.clone();
    runtime.set_host_promise_rejection_tracker(Some(Box::new(move |ctx, promise, reason, is_handled| {
        let entry = [promise, reason].map(|value| Persistent::save(&ctx, value));
        match is_handled {
            true => tracked.borrow_mut().retain(|[promise, _]| *promise != entry[0]),
            false => tracked.borrow_mut().push(entry),
        }
    })));
    // The process ends after this, so freeing the engine would only take time.
    let context = std::mem::ManuallyDrop::new(Context::full(&runtime)?);
    context.with(|ctx| {
        let engine = Engine { host: Host::install(&ctx, &program)?, ctx, answers, clock, unhandled };
        match engine.run(&program.code) {
            Ok(value) => value.map(Event::Value).into_iter().chain([Event::Returned]).for_each(|event| event.report()),
            Err(stop) => Event::Failed(stop).report(),
        }
        Ok(())
    })
}

impl<'js> Engine<'js> {
    fn run(&self, code: &str) -> Result<Option<serde_json::Value>, Stop> {
        let mut value = self.evaluate(code)?;
        // Models also write a script as one function, for the tool to call.
        if let Some(function) = value.as_function().filter(|_| self.host.0.borrow().calls_made == 0) {
            value =
                self.check(self.ctx.globals().get::<_, Value>("inputs").and_then(|inputs| function.call((inputs,))))?;
        }
        if let Some(promise) = value.as_promise() {
            value = self.wait_for(promise)?;
        }
        // Calls that were not awaited, as in `forEach(async …)`, still belong to the script.
        self.run_jobs()?;
        while self.handle_next_event()? {}
        self.check(values::to_json(&self.ctx, value))
    }

    /// Gives the value of the last statement. A script with `return` is not valid as statements, and is a function's
    /// body instead. With top-level `await` enabled, only a syntax error is thrown at once, so nothing runs twice.
    fn evaluate(&self, code: &str) -> Result<Value<'js>, Stop> {
        let start = |source: String, has_top_level_await| {
            let mut options = EvalOptions::default();
            (options.strict, options.promise, options.filename) = (false, has_top_level_await, Some(FILE_NAME.into()));
            self.ctx.eval_with_options::<Value, _>(source, options)
        };
        if let Ok(statements) = start(code.to_owned(), true) {
            let completion = self.wait_for(&self.check(statements.get())?)?;
            return self.check(completion.get::<Object>().and_then(|completion| completion.get("value")));
        }
        self.check_limits(&self.ctx.catch())?;
        self.check(start(format!("(async () => {{{code}\n}})()"), false)).map_err(|stop| match stop.problem {
            Problem::Thrown(message) => Stop { problem: Problem::Syntax(message), ..stop },
            _ => stop,
        })
    }

    fn wait_for(&self, promise: &Promise<'js>) -> Result<Value<'js>, Stop> {
        self.run_jobs()?;
        loop {
            match promise.result() {
                Some(result) => return self.check(result),
                None if self.handle_next_event()? => {}
                None => return Err(Stop { problem: Problem::Deadlock, lines: Vec::new() }),
            }
        }
    }

    /// Waits for an answer or a timer, and runs what follows from it. False if there is nothing to wait for.
    fn handle_next_event(&self) -> Result<bool, Stop> {
        self.check(self.host.send_calls())?;
        let timeout = match self.host.next_timer() {
            Some(due) => due.saturating_duration_since(Instant::now()),
            None if self.host.has_calls() => Duration::MAX,
            None => return Ok(false),
        };
        let answer = self.clock.paused(|| self.answers.recv_timeout(timeout)).ok();
        let failed_call = answer.as_ref().filter(|answer| answer.is_error).map(|answer| answer.id);
        self.check(answer.map_or_else(|| self.host.run_next_timer(), |answer| self.host.settle(&self.ctx, answer)))?;
        self.run_jobs()?;
        failed_call.inspect(|id| Event::Caught(*id).report());
        Ok(true)
    }

    /// Runs the promise callbacks that are ready. A rejection that nothing handles then fails the script, since it
    /// would otherwise report success for work that failed.
    fn run_jobs(&self) -> Result<(), Stop> {
        let nothing = Value::new_undefined(self.ctx.clone());
        if let Err(error) = self.ctx.drain_jobs() {
            return Err(self.stop_for(error.into_value(&self.ctx).unwrap_or(nothing)));
        }
        let first = self.unhandled.borrow().first().map(|[_, reason]| reason.clone());
        match first {
            Some(reason) => Err(self.stop_for(self.check(reason.restore(&self.ctx))?)),
            None => self.check_limits(&nothing),
        }
    }

    fn check<T>(&self, result: rquickjs::Result<T>) -> Result<T, Stop> {
        result.map_err(|error| match error {
            rquickjs::Error::Exception => self.stop_for(self.ctx.catch()),
            rquickjs::Error::Allocation => Stop { problem: Problem::TooMuchMemory, lines: Vec::new() },
            other => Stop { problem: Problem::Thrown(other.to_string()), lines: Vec::new() },
        })
    }

    /// These limits end a script even if it catches their errors.
    fn check_limits(&self, error: &Value<'js>) -> Result<(), Stop> {
        if self.host.0.borrow().calls_made > MAX_CALLS {
            return Err(stop_at(error, Problem::TooManyCalls));
        }
        // The stack of an interrupted loop shows where its function last made a call, and not where the loop is.
        if self.clock.has_run_out() { Err(Stop { problem: Problem::TooSlow, lines: Vec::new() }) } else { Ok(()) }
    }

    fn stop_for(&self, error: Value<'js>) -> Stop {
        if let Err(stop) = self.check_limits(&error) {
            return stop;
        }
        let problem = match error.as_exception().and_then(|error| error.message()).as_deref() {
            _ if let Some(call) = self.host.failed_call(&error) => Problem::CallFailed(call),
            // With no memory left for an error, QuickJS throws null.
            _ if error.is_null() => Problem::TooMuchMemory,
            Some("out of memory") => Problem::TooMuchMemory,
            Some("Maximum call stack size exceeded") => Problem::TooDeep,
            _ => match values::display(&self.ctx, error.clone()).chars().take(MAX_MESSAGE_CHARS).collect::<String>() {
                message if message.starts_with("TypeError") && self.host.has_calls() => {
                    Problem::ThrownDuringCall(message)
                }
                message => Problem::Thrown(message),
            },
        };
        stop_at(&error, problem)
    }
}

fn stop_at(error: &Value, problem: Problem) -> Stop {
    Stop { problem, lines: values::lines_in(error).into_iter().take(MAX_REPORTED_LINES).collect() }
}
