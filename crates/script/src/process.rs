//! The hub's side of the worker process. Each message is one line of JSON.

use std::{io, process::Stdio};

use serde::Serialize;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
    sync::mpsc,
};

use crate::{Answer, Event, Problem, Program, Stop, WORKER_COMMAND};

/// A running script. Dropping it ends the script.
pub struct Process {
    _child: Child,
    input: mpsc::UnboundedSender<Vec<u8>>,
    output: Lines<BufReader<ChildStdout>>,
}

impl Process {
    /// `own_program` starts this program again.
    pub fn start(mut own_program: Command, program: &Program) -> io::Result<Self> {
        let mut child = own_program.arg(WORKER_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (mut stdin, stdout) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (input, mut lines) = mpsc::unbounded_channel::<Vec<u8>>();
        // Writing has its own task, so that a large answer does not hold up the script's other calls.
        tokio::spawn(async move {
            while let Some(line) = lines.recv().await
                && stdin.write_all(&line).await.is_ok()
            {}
        });
        let process = Self { _child: child, input, output: BufReader::new(stdout).lines() };
        process.send(program);
        Ok(process)
    }

    /// The future can be dropped without losing an event.
    pub async fn next_event(&mut self) -> Event {
        let line = self.output.next_line().await.ok().flatten();
        let event = line.and_then(|line| serde_json::from_str(&line).ok());
        event.unwrap_or(Event::Failed(Stop { problem: Problem::Crashed, lines: Vec::new() }))
    }

    pub fn answer(&self, answer: &Answer) {
        self.send(answer);
    }

    /// If the worker has ended, `next_event` says so.
    fn send(&self, message: &impl Serialize) {
        let mut line = serde_json::to_vec(message).expect("messages are plain data");
        line.push(b'\n');
        drop(self.input.send(line));
    }
}
