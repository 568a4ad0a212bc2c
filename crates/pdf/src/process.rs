//! Starts the worker process, and collects what it reports.

use std::{io, process::Stdio};

use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{ChildStdout, Command},
    sync::Semaphore,
};

use crate::{MAX_TEXT_BYTES, Message, PdfText, Problem, TIME_LIMIT, WORKER_COMMAND};

/// Each worker may use its whole memory limit, so only a few run at once.
static WORKERS: Semaphore = Semaphore::const_new(2);

/// `own_program` starts this program again. Fails only if the worker cannot be started. Dropping the future ends the
/// worker.
pub async fn extract(mut own_program: Command, pdf: &[u8]) -> io::Result<PdfText> {
    let _permit = WORKERS.acquire().await;
    let mut worker = own_program.arg(WORKER_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = worker.stdin.take().zip(worker.stdout.take()).expect("both are piped");

    let mut text = PdfText::default();
    let exchange = async {
        // If the worker has ended early, its output says why.
        drop(input.write_all(pdf).await);
        drop(input);
        collect(output, &mut text).await
    };
    text.problem = tokio::time::timeout(TIME_LIMIT, exchange).await.unwrap_or(Some(Problem::TooSlow));
    Ok(text)
}

async fn collect(output: ChildStdout, text: &mut PdfText) -> Option<Problem> {
    let mut lines = BufReader::new(output.take(MAX_TEXT_BYTES as u64)).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        match serde_json::from_str(&line) {
            Ok(Message::PageCount(count)) => text.page_count = count,
            Ok(Message::Page(page)) => text.pages.push(page),
            Ok(Message::Failed(problem)) => return Some(problem),
            Err(_) => break,
        }
        if text.pages.len() == text.page_count {
            return None;
        }
    }
    Some(if lines.get_ref().get_ref().limit() == 0 { Problem::TooMuchText } else { Problem::Damaged })
}
