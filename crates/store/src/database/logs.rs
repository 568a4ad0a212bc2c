//! The audit log and the upload log. Each keeps only its newest rows, and masks credentials before storing them.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use serde::Serialize;

use super::{Database, timestamp_in};
use crate::Result;

const MAX_ROWS: i64 = 20_000;
const MAX_FIELD_BYTES: usize = 500;
/// A field is masked before it is truncated, because a truncated credential might not be recognized. This limit bounds
/// the cost of masking a very long field.
const MAX_BYTES_TO_MASK: usize = 16 * 1024;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AuditEntry {
    pub at: Timestamp,
    /// The agent's name, or `person` for something that the person did.
    pub agent: String,
    pub tool: String,
    /// Empty if the call had no page.
    pub url: String,
    /// A short description of the action. It never includes text that was typed.
    pub detail: String,
    /// The error code, if the call failed or was refused.
    pub failure: Option<String>,
    /// Shared by all calls of an agent from joining to leaving, and by the person's decisions about that agent.
    pub session: Option<i64>,
}

#[derive(Debug, Clone, Default)]
pub struct AuditQuery {
    pub agent: Option<String>,
    /// Matches any URL that contains this.
    pub url: Option<String>,
    pub only_failures: bool,
    pub session: Option<i64>,
    /// How many of the newest matches to return.
    pub limit: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct UploadEntry {
    pub at: Timestamp,
    pub agent: String,
    pub url: String,
    pub path: String,
    /// `None` for a file that was never opened.
    pub bytes: Option<u64>,
    /// Why the file was not sent.
    pub failure: Option<String>,
}

impl Database {
    /// Queues an audit entry for writing. A failure to write it is only logged, so that it cannot fail a tool call.
    pub fn record(&self, entry: AuditEntry) {
        let [agent, tool, url, detail] =
            [entry.agent, entry.tool, entry.url, entry.detail].map(|text| mask_and_truncate(&text));
        self.writer.submit(move |connection| {
            connection
                .prepare_cached(
                    "INSERT INTO audit (at, agent, tool, url, detail, failure, session) VALUES (?, ?, ?, ?, ?, ?, ?)",
                )?
                .execute(params![entry.at.as_millisecond(), agent, tool, url, detail, entry.failure, entry.session])?;
            delete_oldest_rows(connection, "DELETE FROM audit WHERE id <= ?")
        });
    }

    /// The matching entries, oldest first.
    pub fn audit(&self, query: &AuditQuery) -> Result<Vec<AuditEntry>> {
        self.writer.flush();
        let sql = "SELECT * FROM (
                SELECT * FROM audit
                WHERE (?1 IS NULL OR instr(agent, ?1)) AND (?2 IS NULL OR instr(url, ?2))
                  AND (NOT ?3 OR failure IS NOT NULL) AND (?5 IS NULL OR session = ?5)
                ORDER BY id DESC LIMIT ?4
            ) ORDER BY id";
        self.select_all(sql, params![query.agent, query.url, query.only_failures, query.limit, query.session], |row| {
            Ok(AuditEntry {
                at: timestamp_in(row, "at")?,
                agent: row.get("agent")?,
                tool: row.get("tool")?,
                url: row.get("url")?,
                detail: row.get("detail")?,
                session: row.get("session")?,
                failure: row.get("failure")?,
            })
        })
    }

    /// Queues an upload entry for writing, as `record` does.
    pub fn record_upload(&self, entry: UploadEntry) {
        let [agent, url, path] = [entry.agent, entry.url, entry.path].map(|text| mask_and_truncate(&text));
        let (bytes, failure) = (entry.bytes.map(u64::cast_signed), entry.failure.as_deref().map(mask_and_truncate));
        self.writer.submit(move |connection| {
            connection.execute(
                "INSERT INTO uploads (at, agent, url, path, bytes, failure) VALUES (?, ?, ?, ?, ?, ?)",
                params![entry.at.as_millisecond(), agent, url, path, bytes, failure],
            )?;
            delete_oldest_rows(connection, "DELETE FROM uploads WHERE id <= ?")
        });
    }

    /// The newest `limit` attempts, oldest first.
    pub fn uploads(&self, limit: u32) -> Result<Vec<UploadEntry>> {
        self.writer.flush();
        let sql = "SELECT * FROM (SELECT * FROM uploads ORDER BY id DESC LIMIT ?) ORDER BY id";
        self.select_all(sql, [limit], |row| {
            Ok(UploadEntry {
                at: timestamp_in(row, "at")?,
                agent: row.get("agent")?,
                url: row.get("url")?,
                path: row.get("path")?,
                bytes: row.get::<_, Option<i64>>("bytes")?.map(i64::cast_unsigned),
                failure: row.get("failure")?,
            })
        })
    }
}

fn delete_oldest_rows(connection: &Connection, delete: &str) -> rusqlite::Result<()> {
    connection.prepare_cached(delete)?.execute([connection.last_insert_rowid() - MAX_ROWS]).map(drop)
}

fn mask_and_truncate(text: &str) -> String {
    let masked = tabwright_policy::mask(&text[..text.floor_char_boundary(MAX_BYTES_TO_MASK)]).text;
    match masked.floor_char_boundary(MAX_FIELD_BYTES) {
        end if end < masked.len() => format!("{}…", &masked[..end]),
        _ => masked.into_owned(),
    }
}
