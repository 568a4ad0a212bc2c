//! The child process that runs a script.

use std::{io, sync::mpsc, thread};

use crate::{MAX_STACK_BYTES, Program, engine};

/// Reads a program and then the answers to its calls from standard input, and writes events to standard output.
pub fn run_worker() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let program: Program = serde_json::from_str(&line)?;
    let (sender, answers) = mpsc::channel();
    // The engine checks its own stack limit, and needs some room beyond that to report it.
    let engine = thread::Builder::new().stack_size(2 * MAX_STACK_BYTES).spawn(move || engine::run(program, answers))?;
    thread::spawn(move || {
        let answers = io::stdin().lines().map_while(|line| serde_json::from_str(&line.ok()?).ok());
        answers.for_each(|answer| drop(sender.send(answer)));
        // The hub is gone, and a script that is in a loop would not notice.
        std::process::exit(0);
    });
    engine.join().map_err(|_| io::Error::other("the engine panicked"))?.map_err(io::Error::other)
}
