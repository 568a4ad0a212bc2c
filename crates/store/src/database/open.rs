//! Opening, checking and migrating the database file.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use jiff::Timestamp;
use rusqlite::{Connection, ErrorCode, config::DbConfig, ffi};

use crate::{Home, Result, StoreError, files};

const FILE: &str = "tabwright.db";
const DAMAGED_PREFIX: &str = "damaged-";
/// `user_version` counts how many of these have run. Add to the list; never change an entry.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1.sql"), include_str!("migrations/2.sql")];

pub(super) fn open_or_replace(home: &Home) -> Result<(Connection, Option<PathBuf>)> {
    let _lock = files::lock_for_edit(home)?;
    let path = home.path().join(FILE);
    match open(&path) {
        Err(StoreError::Database(error))
            if matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)) =>
        {
            let copy = set_aside(home)?;
            tracing::warn!("the database was damaged ({error}) and is now {}", copy.display());
            Ok((open(&path)?, Some(copy)))
        }
        opened => Ok((opened?, None)),
    }
}

fn open(path: &Path) -> Result<Connection> {
    let mut connection = Connection::open(path)?;
    connection.busy_timeout(Duration::from_secs(5))?;
    // Until the file is known to be sound, closing must not write to it.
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
    // With a write-ahead log, a commit survives a kill without a disk sync.
    connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -512;")?;
    for (reached, migration) in (1u32..).zip(MIGRATIONS).skip(version as usize) {
        let transaction = connection.transaction()?;
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", reached)?;
        transaction.commit()?;
    }
    Ok(connection)
}

fn set_aside(home: &Home) -> Result<PathBuf> {
    let name = format!("{DAMAGED_PREFIX}{}-{FILE}", Timestamp::now().strftime("%Y%m%dT%H%M%S%.3f"));
    // The main file goes last, so that a kill in between never pairs a new database with the old log.
    for suffix in ["-shm", "-wal", ""] {
        let from = home.path().join(format!("{FILE}{suffix}"));
        if from.exists() {
            fs::rename(&from, home.path().join(format!("{name}{suffix}"))).map_err(StoreError::file(&from))?;
        }
    }
    Ok(home.path().join(name))
}

pub(super) fn damaged_copies(home: &Home) -> Vec<PathBuf> {
    let is_copy = |name: &str| name.starts_with(DAMAGED_PREFIX) && name.ends_with(FILE);
    let entries = fs::read_dir(home.path()).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_str().is_some_and(is_copy)).map(|entry| entry.path()).collect()
}
