//! The record of calls and of uploads. Each keeps its newest rows, with credentials masked.

use jiff::Timestamp;
use rusqlite::{Connection, params};
use serde::Serialize;

use super::{Database, time_in};
use crate::Result;

const MAX_ROWS: i64 = 20_000;
const MAX_FIELD_BYTES: usize = 500;
/// Masking comes before cutting, which could halve a credential beyond recognition, but need not read everything.
const MAX_MASKED_BYTES: usize = 16 * 1024;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct AuditEntry {
    pub at: Timestamp,
    /// Who: the agent's name, or `person` for a decision of theirs.
    pub agent: String,
    pub tool: String,
    /// Where; empty if the call had no page.
    pub url: String,
    /// What, in a few words. Never text that was typed.
    pub detail: String,
    /// The error code, if the call failed or was refused.
    pub failure: Option<String>,
    /// The same for all that an agent did between connecting and leaving, and for decisions about it.
    pub session: Option<i64>,
}

#[derive(Debug, Clone, Default)]
pub struct AuditQuery {
    pub agent: Option<String>,
    /// Part of the URL.
    pub url: Option<String>,
    pub only_failures: bool,
    pub session: Option<i64>,
    /// How many of the newest matches.
    pub limit: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct UploadEntry {
    pub at: Timestamp,
    pub agent: String,
    pub url: String,
    pub path: String,
    /// Unknown for a file that was never opened.
    pub bytes: Option<u64>,
    /// Why the file was not sent.
    pub failure: Option<String>,
}

impl Database {
    /// Returns without waiting for the disk, and never fails a call.
    pub fn record(&self, entry: AuditEntry) {
        let [agent, tool, url, detail] = [entry.agent, entry.tool, entry.url, entry.detail].map(|text| tidy(&text));
        self.writer.submit(move |connection| {
            connection
                .prepare_cached(
                    "INSERT INTO audit (at, agent, tool, url, detail, failure, session) VALUES (?, ?, ?, ?, ?, ?, ?)",
                )?
                .execute(params![entry.at.as_millisecond(), agent, tool, url, detail, entry.failure, entry.session])?;
            trim(connection, "DELETE FROM audit WHERE id <= ?")
        });
    }

    /// Oldest first.
    pub fn audit(&self, query: &AuditQuery) -> Result<Vec<AuditEntry>> {
        self.flush();
        let connection = self.connection();
        let mut select = connection.prepare(
            "SELECT * FROM (
                SELECT * FROM audit
                WHERE (?1 IS NULL OR instr(agent, ?1)) AND (?2 IS NULL OR instr(url, ?2))
                  AND (NOT ?3 OR failure IS NOT NULL) AND (?5 IS NULL OR session = ?5)
                ORDER BY id DESC LIMIT ?4
            ) ORDER BY id",
        )?;
        let rows = select.query_map(
            params![query.agent, query.url, query.only_failures, query.limit, query.session],
            |row| {
                Ok(AuditEntry {
                    at: time_in(row, "at")?,
                    agent: row.get("agent")?,
                    tool: row.get("tool")?,
                    url: row.get("url")?,
                    detail: row.get("detail")?,
                    session: row.get("session")?,
                    failure: row.get("failure")?,
                })
            },
        )?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Returns without waiting for the disk, and never fails a call.
    pub fn record_upload(&self, entry: UploadEntry) {
        let [agent, url, path] = [entry.agent, entry.url, entry.path].map(|text| tidy(&text));
        let (bytes, failure) = (entry.bytes.map(u64::cast_signed), entry.failure.as_deref().map(tidy));
        self.writer.submit(move |connection| {
            connection.execute(
                "INSERT INTO uploads (at, agent, url, path, bytes, failure) VALUES (?, ?, ?, ?, ?, ?)",
                params![entry.at.as_millisecond(), agent, url, path, bytes, failure],
            )?;
            trim(connection, "DELETE FROM uploads WHERE id <= ?")
        });
    }

    /// The newest `limit` attempts, oldest first.
    pub fn uploads(&self, limit: u32) -> Result<Vec<UploadEntry>> {
        self.flush();
        let connection = self.connection();
        let mut select =
            connection.prepare("SELECT * FROM (SELECT * FROM uploads ORDER BY id DESC LIMIT ?) ORDER BY id")?;
        let rows = select.query_map([limit], |row| {
            Ok(UploadEntry {
                at: time_in(row, "at")?,
                agent: row.get("agent")?,
                url: row.get("url")?,
                path: row.get("path")?,
                bytes: row.get::<_, Option<i64>>("bytes")?.map(i64::cast_unsigned),
                failure: row.get("failure")?,
            })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

fn trim(connection: &Connection, delete: &str) -> rusqlite::Result<()> {
    connection.prepare_cached(delete)?.execute([connection.last_insert_rowid() - MAX_ROWS]).map(drop)
}

fn tidy(text: &str) -> String {
    let masked = tabwright_policy::mask(&text[..text.floor_char_boundary(MAX_MASKED_BYTES)]).text;
    match masked.floor_char_boundary(MAX_FIELD_BYTES) {
        end if end < masked.len() => format!("{}…", &masked[..end]),
        _ => masked.into_owned(),
    }
}
