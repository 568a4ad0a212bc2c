//! A key-value store for small JSON values that must outlive the hub.
//!
//! End each key with the version of its value's format, as in `agents/1`.

use rusqlite::OptionalExtension;
use serde::{Serialize, de::DeserializeOwned};

use super::Database;
use crate::{Result, StoreError};

impl Database {
    /// Once this returns, the value survives even if the process is killed.
    pub fn put_state(&self, key: &str, value: &impl Serialize) -> Result<()> {
        let value = serde_json::to_string(value).map_err(unreadable(key))?;
        self.connection().prepare_cached("INSERT OR REPLACE INTO hub_state VALUES (?, ?)")?.execute([key, &value])?;
        Ok(())
    }

    pub fn state<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let select = "SELECT value FROM hub_state WHERE key = ?";
        let value: Option<String> = self.connection().query_row(select, [key], |row| row.get(0)).optional()?;
        value.map(|value| serde_json::from_str(&value).map_err(unreadable(key))).transpose()
    }

    pub fn state_keys(&self, prefix: &str) -> Result<Vec<String>> {
        let sql = "SELECT key FROM hub_state WHERE instr(key, ?) = 1 ORDER BY key";
        self.select_all(sql, [prefix], |row| row.get(0))
    }

    pub fn remove_state(&self, key: &str) -> Result<()> {
        self.connection().execute("DELETE FROM hub_state WHERE key = ?", [key])?;
        Ok(())
    }
}

fn unreadable(key: &str) -> impl FnOnce(serde_json::Error) -> StoreError {
    move |cause| StoreError::Unreadable { what: format!("The hub's saved state {key:?}"), cause }
}
