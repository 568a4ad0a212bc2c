//! Writes log rows on a thread of its own, so that no call waits for the disk.

use std::{
    sync::{Arc, mpsc},
    thread,
};

use parking_lot::Mutex;
use rusqlite::Connection;

const MAX_QUEUED_WRITES: usize = 4096;

type Write = Box<dyn FnOnce(&Connection) -> rusqlite::Result<()> + Send>;

pub(super) struct Writer {
    /// `None` only while dropping.
    running: Option<(mpsc::SyncSender<Write>, thread::JoinHandle<()>)>,
}

impl Writer {
    pub(super) fn start(connection: Arc<Mutex<Connection>>) -> Self {
        let (queue, writes) = mpsc::sync_channel::<Write>(MAX_QUEUED_WRITES);
        let thread = thread::spawn(move || {
            for write in writes {
                if let Err(error) = write(&connection.lock()) {
                    tracing::warn!("a log row was lost: {error}");
                }
            }
        });
        Self { running: Some((queue, thread)) }
    }

    /// Queues a write. If the queue is full this blocks, so that a flood of calls cannot make the log skip an action.
    pub(super) fn submit(&self, write: impl FnOnce(&Connection) -> rusqlite::Result<()> + Send + 'static) {
        if self.running.as_ref().is_none_or(|(queue, _)| queue.send(Box::new(write)).is_err()) {
            tracing::warn!("a log row was lost: the writer has stopped");
        }
    }

    /// Waits until every write that is queued so far is done.
    pub(super) fn flush(&self) {
        let (reached, wait) = mpsc::channel::<()>();
        self.submit(move |_| {
            drop(reached);
            Ok(())
        });
        let _ = wait.recv();
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.running.take() {
            drop(queue);
            let _ = thread.join();
        }
    }
}
