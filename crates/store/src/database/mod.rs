//! The SQLite database: logs, site memory and what the hub must not forget.

mod hub_state;
mod logs;
mod open;
mod sessions;
mod site_memory;
mod writer;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use jiff::Timestamp;
pub use logs::{AuditEntry, AuditQuery, UploadEntry};
use parking_lot::{Mutex, MutexGuard};
use rusqlite::{Connection, Row};
pub use sessions::SessionSummary;
pub use site_memory::{MAX_NOTES_PER_SITE, Note, Saved, SavedKind, SavedName};
use writer::Writer;

use crate::{Home, Result};

pub struct Database {
    connection: Arc<Mutex<Connection>>,
    writer: Writer,
    set_aside: Option<PathBuf>,
}

impl Database {
    /// Opens the home's database, creating or migrating it. A damaged one is renamed, and a new one begun.
    pub fn open(home: &Home) -> Result<Self> {
        let (connection, set_aside) = open::open_or_replace(home)?;
        let connection = Arc::new(Mutex::new(connection));
        Ok(Self { writer: Writer::start(connection.clone()), connection, set_aside })
    }

    /// Where this opening put a damaged database, if it found one.
    pub fn set_aside(&self) -> Option<&Path> {
        self.set_aside.as_deref()
    }

    /// Every damaged database that was ever set aside in this home and is still there.
    pub fn damaged_copies(home: &Home) -> Vec<PathBuf> {
        open::damaged_copies(home)
    }

    /// Waits for the log rows on their way to the file. Dropping the database does so too.
    pub fn flush(&self) {
        self.writer.flush();
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock()
    }
}

fn time_in(row: &Row, column: &str) -> rusqlite::Result<Timestamp> {
    Ok(Timestamp::from_millisecond(row.get(column)?).unwrap_or_default())
}
