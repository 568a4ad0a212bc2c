//! Opens, checks and migrates the database file.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use jiff::Timestamp;
use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, config::DbConfig, ffi};

use super::{Database, Writer};
use crate::{Home, Result, StoreError};

const FILE: &str = "tabwright.db";
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);
const DAMAGED_PREFIX: &str = "damaged-";
/// `user_version` counts how many of these have run. Only append to this list, and never change a released file.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];

impl Database {
    /// Opens the home's database, creating or migrating it. A damaged one is renamed and replaced by a new one.
    pub fn open(home: &Home) -> Result<Self> {
        let _lock = home.lock_for_edit()?;
        let path = home.path().join(FILE);
        let (connection, damaged_copy) = match connect(&path) {
            Err(StoreError::Database(error))
                if matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)) =>
            {
                let copy = damaged_copy(home)?;
                tracing::warn!("the database was damaged ({error}) and is now {}", copy.display());
                (connect(&path)?, Some(copy))
            }
            connection => (connection?, None),
        };
        let connection = Arc::new(Mutex::new(connection));
        Ok(Self { writer: Writer::start(connection.clone()), connection, damaged_copy })
    }

    /// The new path of the old database, if `open` found it damaged.
    pub fn damaged_copy(&self) -> Option<&Path> {
        self.damaged_copy.as_deref()
    }

    /// The damaged databases that have been renamed in this home and not yet deleted.
    pub fn damaged_copies(home: &Home) -> Vec<PathBuf> {
        let is_copy = |name: &str| name.starts_with(DAMAGED_PREFIX) && name.ends_with(FILE);
        let entries = fs::read_dir(home.path()).into_iter().flatten().flatten();
        entries.filter(|entry| entry.file_name().to_str().is_some_and(is_copy)).map(|entry| entry.path()).collect()
    }
}

fn connect(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    // Closing normally checkpoints the log into the file. That must not happen to a file that is damaged or too new.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let finding: String = connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
    if finding != "ok" {
        return Err(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), Some(finding)).into());
    }
    let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version as usize > MIGRATIONS.len() {
        return Err(StoreError::TooNew { what: path.display().to_string(), found: version });
    }
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    // With a write-ahead log, a commit needs no disk sync to survive the process being killed.
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -512;")?;
    for (new_version, migration) in (1u32..).zip(MIGRATIONS).skip(version as usize) {
        let transaction = connection.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", new_version)?;
        transaction.commit()?;
    }
    Ok(connection)
}

fn damaged_copy(home: &Home) -> Result<PathBuf> {
    let name = format!("{DAMAGED_PREFIX}{}-{FILE}", Timestamp::now().strftime("%Y%m%dT%H%M%S%.3f"));
    // The main file is moved last. Otherwise a crash partway could leave the old write-ahead log next to a new
    // database.
    for suffix in ["-shm", "-wal", ""] {
        let from = home.path().join(format!("{FILE}{suffix}"));
        if from.exists() {
            fs::rename(&from, home.path().join(format!("{name}{suffix}"))).map_err(StoreError::file(&from))?;
        }
    }
    Ok(home.path().join(name))
}
