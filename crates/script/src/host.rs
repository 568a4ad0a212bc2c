//! The globals that a script is given: the tools, `inputs`, `console` and timers.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap, VecDeque},
    rc::Rc,
    time::{Duration, Instant},
};

use rquickjs::{
    Coerced, Ctx, Exception, Function, Object, Promise, Result, Value,
    function::{Opt, Rest},
};

use crate::{Answer, Call, Event, MAX_CALLS, MAX_CALLS_AT_ONCE, MAX_LOG_BYTES, MAX_TIMERS, Program, values};

/// Each logged line counts for at least this much, which bounds their number too.
const MIN_LOG_LINE_BYTES: usize = 100;
const MAX_TIMER_MS: f64 = i32::MAX as f64;

struct PendingCall<'js> {
    resolve: Function<'js>,
    reject: Function<'js>,
    /// Made when the call is, so that its stack shows the line of the call.
    error: Value<'js>,
}

/// What the script has started that has not finished.
#[derive(Default)]
pub struct State<'js> {
    pub calls_made: u32,
    pending: HashMap<u32, PendingCall<'js>>,
    /// Their arguments stay in the engine, as JSON, so that they count against its memory limit.
    unsent: VecDeque<(u32, String, rquickjs::String<'js>)>,
    /// The errors of failed calls, so that the hub can tell them from errors that the script made itself.
    failures: Vec<(u32, Value<'js>)>,
    timers: BTreeMap<(Instant, u32), (Function<'js>, Vec<Value<'js>>)>,
    timers_made: u32,
    logged_bytes: usize,
}

/// No method calls into the script while it has borrowed the state, since the script may call back.
#[derive(Clone, Default)]
pub struct Host<'js>(pub Rc<RefCell<State<'js>>>);

impl<'js> Host<'js> {
    pub fn install(ctx: &Ctx<'js>, program: &Program) -> Result<Self> {
        let (host, globals) = (Self::default(), ctx.globals());
        for tool in &program.tools {
            let (host, name) = (host.clone(), tool.clone());
            let call = move |ctx: Ctx<'js>, Opt(arguments): Opt<Value<'js>>| host.call(&ctx, &name, arguments);
            globals.set(tool.as_str(), Function::new(ctx.clone(), call)?)?;
        }
        globals.set("inputs", ctx.json_parse(serde_json::Value::from(program.inputs.clone()).to_string())?)?;

        let this = host.clone();
        let log =
            Function::new(ctx.clone(), move |ctx: Ctx<'js>, Rest(values): Rest<Value<'js>>| this.log(&ctx, values))?;
        let console = Object::new(ctx.clone())?;
        ["log", "info", "warn", "error", "debug", "table"]
            .iter()
            .try_for_each(|name| console.set(*name, log.clone()))?;
        globals.set("console", console)?;

        let this = host.clone();
        let set_timeout = move |ctx: Ctx<'js>,
                                callback: Function<'js>,
                                Opt(delay): Opt<Coerced<f64>>,
                                Rest(rest): Rest<Value<'js>>| {
            this.set_timeout(&ctx, callback, delay.map_or(0.0, |delay| delay.0), rest)
        };
        globals.set("setTimeout", Function::new(ctx.clone(), set_timeout)?)?;
        let this = host.clone();
        let clear_timeout = move |Opt(id): Opt<Coerced<f64>>| {
            let id = id.map(|id| id.0);
            this.0.borrow_mut().timers.retain(|(_, other), _| Some(f64::from(*other)) != id);
        };
        globals.set("clearTimeout", Function::new(ctx.clone(), clear_timeout)?)?;
        Ok(host)
    }

    fn call(&self, ctx: &Ctx<'js>, tool: &str, arguments: Option<Value<'js>>) -> Result<Promise<'js>> {
        let arguments = arguments.map(|arguments| values::to_json(ctx, arguments)).transpose()?.flatten();
        let arguments = arguments.unwrap_or_else(|| serde_json::json!({}));
        if !arguments.is_object() {
            return Err(Exception::throw_type(ctx, &format!("{tool} takes one object that names its arguments")));
        }
        let arguments = rquickjs::String::from_str(ctx.clone(), &arguments.to_string())?;
        let error = Exception::from_message(ctx.clone(), "")?.into_value();
        let (promise, resolve, reject) = ctx.promise()?;
        let mut state = self.0.borrow_mut();
        state.calls_made += 1;
        let id = state.calls_made;
        if id > MAX_CALLS {
            drop(state);
            return Err(Exception::throw_range(ctx, "too many calls"));
        }
        state.pending.insert(id, PendingCall { resolve, reject, error });
        state.unsent.push_back((id, tool.to_owned(), arguments));
        Ok(promise)
    }

    /// Calls are sent only while the script waits, so none is made after it has failed.
    pub fn send_calls(&self) -> Result<()> {
        while let Some((id, tool, arguments, error)) = self.next_to_send() {
            let arguments = serde_json::from_str(&arguments.to_string()?).expect("it was written as an object");
            Event::Call(Call { id, tool, arguments, line: values::lines_in(&error).first().copied() }).report();
        }
        Ok(())
    }

    fn next_to_send(&self) -> Option<(u32, String, rquickjs::String<'js>, Value<'js>)> {
        let state = &mut *self.0.borrow_mut();
        let has_room = state.pending.len() - state.unsent.len() < MAX_CALLS_AT_ONCE;
        let (id, tool, arguments) = state.unsent.pop_front_if(|_| has_room)?;
        Some((id, tool, arguments, state.pending[&id].error.clone()))
    }

    pub fn settle(&self, ctx: &Ctx<'js>, Answer { id, is_error, properties }: Answer) -> Result<()> {
        let Some(PendingCall { resolve, reject, error }) = self.0.borrow_mut().pending.remove(&id) else {
            return Ok(());
        };
        let properties = ctx.json_parse(String::from(Box::<str>::from(properties)))?;
        if !is_error {
            return resolve.call((properties,));
        }
        let target: Object = error.get()?;
        for property in properties.get::<Object>()?.props::<String, Value>() {
            property.and_then(|(name, value)| target.set(name, value))?;
        }
        self.0.borrow_mut().failures.push((id, error.clone()));
        reject.call((error,))
    }

    /// The call that threw `error`, if any did.
    pub fn failed_call(&self, error: &Value<'js>) -> Option<u32> {
        self.0.borrow().failures.iter().rfind(|(_, known)| known == error).map(|(id, _)| *id)
    }

    pub fn has_calls(&self) -> bool {
        !self.0.borrow().pending.is_empty()
    }

    fn set_timeout(&self, ctx: &Ctx<'js>, callback: Function<'js>, delay: f64, rest: Vec<Value<'js>>) -> Result<u32> {
        if self.0.borrow().timers.len() >= MAX_TIMERS {
            return Err(Exception::throw_range(ctx, &format!("a script can have {MAX_TIMERS} timers at once")));
        }
        let due = Instant::now() + Duration::from_millis(delay.clamp(0.0, MAX_TIMER_MS) as u64);
        let state = &mut *self.0.borrow_mut();
        state.timers_made += 1;
        state.timers.insert((due, state.timers_made), (callback, rest));
        Ok(state.timers_made)
    }

    pub fn next_timer(&self) -> Option<Instant> {
        self.0.borrow().timers.first_key_value().map(|((due, _), _)| *due)
    }

    pub fn run_next_timer(&self) -> Result<()> {
        let timer = self.0.borrow_mut().timers.pop_first();
        timer.map_or(Ok(()), |(_, (callback, arguments))| callback.call((Rest(arguments),)))
    }

    fn log(&self, ctx: &Ctx<'js>, values: Vec<Value<'js>>) {
        if self.0.borrow().logged_bytes > MAX_LOG_BYTES {
            return;
        }
        let line = values.into_iter().map(|value| values::display(ctx, value)).collect::<Vec<_>>().join(" ");
        let state = &mut *self.0.borrow_mut();
        state.logged_bytes += line.len().max(MIN_LOG_LINE_BYTES);
        if state.logged_bytes > MAX_LOG_BYTES { Event::LogIsFull } else { Event::Log(line) }.report();
    }
}
