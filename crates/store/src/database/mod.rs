//! The SQLite database. It holds the audit and upload logs, site memory, and state that outlives a hub.

mod hub_state;
mod logs;
mod open;
mod sessions;
mod site_memory;
mod writer;

use std::{path::PathBuf, sync::Arc};

use jiff::Timestamp;
pub use logs::{AuditEntry, AuditQuery, UploadEntry};
use parking_lot::{Mutex, MutexGuard};
use rusqlite::{Connection, Params, Row};
pub use sessions::SessionSummary;
pub use site_memory::{MAX_NOTES_PER_SITE, Note, Saved, SavedKind, SavedName};
use writer::Writer;

use crate::Result;

pub struct Database {
    connection: Arc<Mutex<Connection>>,
    writer: Writer,
    damaged_copy: Option<PathBuf>,
}

impl Database {
    fn select_all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.connection().prepare_cached(sql)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock()
    }
}

fn timestamp_in(row: &Row, column: &str) -> rusqlite::Result<Timestamp> {
    Ok(Timestamp::from_millisecond(row.get(column)?).unwrap_or_default())
}
