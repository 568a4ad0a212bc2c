//! The child process that parses a PDF.

use std::{
    io::{self, Read, Write},
    thread,
    time::{Duration, Instant},
};

use hayro_interpret::{
    InterpreterCache,
    hayro_syntax::{LoadPdfError, Pdf},
};

use crate::{MAX_MEMORY_BYTES, Message, PageText, Problem, TIME_LIMIT, glyphs, layout};

const WATCH_INTERVAL: Duration = Duration::from_millis(5);
/// The same on every system, so that a deeply nested PDF is read on all of them or on none.
const STACK_BYTES: usize = 16 << 20;

/// Reads a PDF from standard input, and writes its pages to standard output. The process must exit when this returns,
/// because that is what stops a parser that has passed a limit.
///
/// Memory is watched rather than capped, since only Linux enforces a cap that a process sets for itself.
pub fn run_worker() -> io::Result<()> {
    let started = Instant::now();
    let parser = thread::Builder::new().stack_size(STACK_BYTES).spawn(parse)?;
    while !parser.is_finished() {
        if memory_stats::memory_stats().is_some_and(|memory| memory.physical_mem > MAX_MEMORY_BYTES) {
            return send(&Message::Failed(Problem::TooMuchMemory));
        }
        // The parent has the same limit, but it may have died.
        if started.elapsed() > TIME_LIMIT {
            return send(&Message::Failed(Problem::TooSlow));
        }
        thread::sleep(WATCH_INTERVAL);
    }
    parser.join().unwrap_or_else(|_| send(&Message::Failed(Problem::Damaged)))
}

fn parse() -> io::Result<()> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let pdf = match Pdf::new(bytes) {
        Ok(pdf) if !pdf.pages().is_empty() => pdf,
        Err(LoadPdfError::Decryption(_)) => return send(&Message::Failed(Problem::Locked)),
        _ => return send(&Message::Failed(Problem::Damaged)),
    };
    send(&Message::PageCount(pdf.pages().len()))?;
    let cache = InterpreterCache::new();
    for page in pdf.pages().iter() {
        let (glyphs, has_image) = glyphs::collect(page, &cache);
        send(&Message::Page(PageText { text: layout::text_of(&glyphs), has_image }))?;
    }
    Ok(())
}

fn send(message: &Message) -> io::Result<()> {
    writeln!(io::stdout(), "{}", serde_json::to_string(message)?)
}
