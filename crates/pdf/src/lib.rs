//! Extracts the text of a PDF.
//!
//! A PDF comes from a web page, and can make a parser panic, loop or fill the memory. So [`extract`] starts this
//! program again as a child process, in which [`run_worker`] does the parsing.

mod glyphs;
mod layout;
mod process;
mod worker;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use process::extract;
pub use worker::run_worker;

/// The command with which the program must call [`run_worker`].
pub const WORKER_COMMAND: &str = "extract-pdf-text";

pub const TIME_LIMIT: Duration = Duration::from_secs(20);
pub const MAX_MEMORY_BYTES: usize = 512 << 20;
pub const MAX_TEXT_BYTES: usize = 8 << 20;

#[derive(Debug, Default)]
pub struct PdfText {
    pub page_count: usize,
    /// The first pages, which are all of them unless there is a `problem`.
    pub pages: Vec<PageText>,
    pub problem: Option<Problem>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PageText {
    /// A glyph whose font does not say what it means is U+FFFD.
    pub text: String,
    pub has_image: bool,
}

/// Why extraction ended before the last page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Problem {
    Locked,
    Damaged,
    TooSlow,
    TooMuchMemory,
    TooMuchText,
}

/// One line of the worker's output. Pages are sent one by one, so that those before a problem are not lost.
#[derive(Serialize, Deserialize)]
enum Message {
    PageCount(usize),
    Page(PageText),
    Failed(Problem),
}
