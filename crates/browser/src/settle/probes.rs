//! Learning of a page's timers without patching it: breakpoints on the timer functions, whose conditions log the call
//! with its chain and never pause.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use serde_json::Value;

use crate::{
    Document, Page, Result, Tab,
    cdp::{
        Session, debugger,
        runtime::{Argument, ConsoleApiCalled, SetAsyncCallStackDepth},
    },
    tab::World,
};

/// Each watched function, with its breakpoint's condition.
const PROBES: [(&str, &str); 5] = [
    ("setTimeout", include_str!("../../../../web/injected/dist/probe-timeout.js")),
    ("setInterval", include_str!("../../../../web/injected/dist/probe-interval.js")),
    ("clearTimeout", include_str!("../../../../web/injected/dist/probe-clear.js")),
    ("clearInterval", include_str!("../../../../web/injected/dist/probe-clear.js")),
    ("requestAnimationFrame", include_str!("../../../../web/injected/dist/probe-frame.js")),
];
const CHAIN_DEPTH: u32 = 32;
/// A probe costs the page a quarter of a millisecond, so a storm of timers switches them off.
const MAX_PROBES_PER_ACTION: u32 = 2000;

/// A timer, by its script context and its id there.
pub(super) type TimerId = (i64, i64);

pub(super) enum Probe {
    InputBegan,
    InputEnded,
    Scheduled { work: Work, in_input_handler: bool },
    Cleared(TimerId),
}

#[derive(Clone, Copy)]
pub(super) enum Work {
    Timeout(TimerId, Duration),
    Interval(TimerId, Duration),
    Frame,
}

pub(crate) fn is_probe(call: &ConsoleApiCalled) -> bool {
    call.context.as_ref().is_some_and(|context| context.starts_with("tabwright#"))
}

impl Probe {
    fn read(call: &ConsoleApiCalled) -> Option<Self> {
        let argument = |index: usize| call.args.get(index).and_then(|argument| argument.value.as_ref());
        let timer = || Some((call.execution_context_id, argument(1)?.as_i64()?));
        let delay = Duration::from_millis(argument(2).and_then(Value::as_f64).unwrap_or_default() as u64);
        let work = match argument(0)?.as_str()? {
            "input-began" => return Some(Self::InputBegan),
            "input-ended" => return Some(Self::InputEnded),
            "clear" => return Some(Self::Cleared(timer()?)),
            "timeout" => Work::Timeout(timer()?, delay),
            "interval" => Work::Interval(timer()?, delay),
            "frame" => Work::Frame,
            _ => return None,
        };
        Some(Self::Scheduled { work, in_input_handler: argument(3) == Some(&Value::Bool(true)) })
    }
}

impl Page {
    /// Switches probes and call chains on in the document's session, for the commands that follow. The first time
    /// takes long enough for the page to change meanwhile.
    pub async fn start_tracing(&self, document: &Document) -> Result<()> {
        let (tab, session) = (self.tab(), &document.session);
        if tab.live().causes.probed_sessions.insert(session.clone()) {
            self.install_probes(document).await.inspect_err(|_| tab.remove_probes(session))?;
        }
        tab.cut_chains();
        if tab.live().causes.listening_sessions.insert(session.clone()) {
            tab.post(session, &debugger::SetBreakpointsActive { active: true });
        }
        if tab.live().causes.chained_sessions.insert(session.clone()) {
            tab.post(session, &SetAsyncCallStackDepth { max_depth: CHAIN_DEPTH });
        }
        Ok(())
    }

    async fn install_probes(&self, document: &Document) -> Result<()> {
        self.tab().post(&document.session, &debugger::Enable { max_scripts_cache_size: 0 });
        // Otherwise a `debugger;` statement would stop the page.
        self.tab().post(&document.session, &debugger::SetSkipAllPauses { skip: true });
        let installing = PROBES.map(async |(name, condition)| {
            let function =
                self.invoke(document, World::Main, "globalFunction", vec![Argument::Value(name.into())], false);
            let object_id = function.await?.object_id.unwrap_or_default();
            // Refused if the page has put something else there, or one function under two names.
            drop(self.send(document, &debugger::SetBreakpointOnFunctionCall { object_id, condition }).await);
            Ok(())
        });
        join_all(installing).await.into_iter().collect()
    }
}

impl Tab {
    pub(crate) fn probe_fired(self: &Arc<Self>, session: &Session, call: &ConsoleApiCalled) {
        let Some(probe) = Probe::read(call) else { return };
        // A page that is busy with timers pays for each, so for it the probes do not linger.
        if self.live().causes.op.as_ref().is_some_and(|op| op.has_ended()) {
            return self.stop_tracing();
        }
        if self.update(|live| live.causes.probed(session, probe, call.stack_trace.as_ref())) == MAX_PROBES_PER_ACTION {
            self.stop_tracing();
        }
        self.measure_handlers(session);
    }

    /// Switching chains off keeps those of one action from those of the next. With none, two commands are spared.
    pub(super) fn cut_chains(&self) {
        let has_old_chains = {
            let causes = &self.live().causes;
            causes.has_chains && causes.op.as_ref().is_none_or(|op| op.has_ended())
        };
        if has_old_chains {
            self.stop_chains();
        }
    }

    fn stop_chains(&self) {
        self.live().causes.has_chains = false;
        let chained = std::mem::take(&mut self.live().causes.chained_sessions);
        chained.iter().for_each(|session| self.post(session, &SetAsyncCallStackDepth { max_depth: 0 }));
    }

    /// Call chains slow promise-heavy code about thirty times, and each probe costs too.
    pub(crate) fn stop_tracing(&self) {
        self.stop_chains();
        let listening = std::mem::take(&mut self.live().causes.listening_sessions);
        listening.iter().for_each(|session| self.post(session, &debugger::SetBreakpointsActive { active: false }));
    }

    /// Also due at each navigation, where Chrome forgets that pauses are to be skipped.
    pub(crate) fn remove_probes(&self, session: &Session) {
        self.live().causes.listening_sessions.remove(session);
        self.live().causes.chained_sessions.remove(session);
        if self.live().causes.probed_sessions.remove(session) {
            self.post(session, &SetAsyncCallStackDepth { max_depth: 0 });
            self.post(session, &debugger::Disable {});
        }
    }
}
