//! Runs an agent's JavaScript in QuickJS. It knows no tool: it reports each call, and is told the result.
//!
//! A script can loop or fill the memory, and an engine can have bugs. So [`Process`] starts this program again as a
//! child process, in which [`run_worker`] runs the engine. The engine has no access to files, the network or the
//! environment, since QuickJS's own library for those is not built in.

mod clock;
mod engine;
mod host;
mod process;
mod values;
mod worker;

use std::{
    io::{self, Write},
    time::Duration,
};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use process::Process;
pub use worker::run_worker;

/// The command with which the program must call [`run_worker`].
pub const WORKER_COMMAND: &str = "run-script-engine";

/// How long a script may compute in all. Waiting for calls and timers does not count.
pub const MAX_COMPUTING_TIME: Duration = Duration::from_secs(10);
pub const MAX_MEMORY_BYTES: usize = 256 << 20;
pub const MAX_STACK_BYTES: usize = 4 << 20;
pub const MAX_CALLS: u32 = 10_000;
/// Further calls wait in the order in which they were made.
pub const MAX_CALLS_AT_ONCE: usize = 8;
pub const MAX_TIMERS: usize = 10_000;
/// For the returned value and for a call's arguments, as JSON.
pub const MAX_VALUE_BYTES: usize = 16 << 20;
/// Whatever is logged after this much is dropped.
pub const MAX_LOG_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct Program {
    pub code: String,
    pub inputs: Map<String, Value>,
    /// Each becomes a global async function.
    pub tools: Vec<String>,
}

/// What the worker reports.
#[derive(Debug, Serialize, Deserialize)]
pub enum Event {
    Call(Call),
    Log(String),
    LogIsFull,
    /// The script goes on, although the call with this id has failed.
    Caught(u32),
    /// The script and everything that it started have finished.
    Returned,
    /// Comes just before `Returned`, unless the script's value is `undefined`.
    Value(Value),
    Failed(Stop),
}

impl Event {
    /// Called in the worker, to tell the hub.
    fn report(&self) {
        let mut line = serde_json::to_vec(self).expect("events are plain data");
        line.push(b'\n');
        drop(io::stdout().write_all(&line));
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Call {
    /// Calls are counted from 1.
    pub id: u32,
    pub tool: String,
    pub arguments: Map<String, Value>,
    pub line: Option<usize>,
}

/// A call's result. For a failed call, these are the properties of the error that it throws.
#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub id: u32,
    pub is_error: bool,
    pub properties: Box<serde_json::value::RawValue>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Stop {
    pub problem: Problem,
    /// The lines of the script that were on the stack, the innermost first.
    pub lines: Vec<usize>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Problem {
    Syntax(String),
    Thrown(String),
    /// A `TypeError` while a call was running, which suggests that the script used a promise as its value.
    ThrownDuringCall(String),
    /// The script did not catch the error of the call with this id.
    CallFailed(u32),
    /// It waits for a promise that no call or timer can settle.
    Deadlock,
    TooSlow,
    TooMuchMemory,
    TooDeep,
    TooManyCalls,
    /// The worker ended without saying why.
    Crashed,
}
