//! The journal of a batch: an append-only file of JSON lines that records the outcome of each row.
//!
//! Each line is synced to disk before the batch continues, so even after a crash it is known which rows were started.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{File, OpenOptions},
    io::{Read, Seek, SeekFrom, Write},
    path::Path,
};

use anyhow::{Context, ensure};
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::Sha256;
use tabwright_protocol::{ErrorCode, handshake::Token};

use super::status::RunStatus;

const HEADER_LINE: &str = "{\"kind\":\"tabwright-batch\",\"version\":2}\n";
/// Version 1 differs only in that its hashes of secrets have no key.
const VERSION_1_HEADER_LINE: &str = "{\"kind\":\"tabwright-batch\",\"version\":1}\n";

/// Identifies a row by its values and not its position, so that sorting the table or adding to it repeats no row.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RowKey {
    /// The values of the inputs that are not secret.
    pub values: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secrets_digest: Option<String>,
    /// How many rows with the same values come before it.
    pub copy: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// The row was started, and it is not known how it ended.
    Started,
    Done,
    Failed,
    /// The row had no effect, so it is safe to run again.
    #[serde(rename = "untouched")]
    FailedBeforeActing,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub row: RowKey,
    pub outcome: Outcome,
    pub error: Option<ErrorCode>,
    pub at: Timestamp,
    pub text: String,
}

impl Entry {
    /// The word for the status column of the results file.
    pub fn status(&self) -> &'static str {
        match (self.outcome, RunStatus::of(self.error)) {
            (Outcome::Started, _) => "unknown",
            (Outcome::Done, _) => "done",
            (Outcome::FailedBeforeActing, RunStatus::NeedsUser | RunStatus::NoBrowser) => "pending",
            (Outcome::Failed | Outcome::FailedBeforeActing, _) => "failed",
        }
    }
}

pub struct Journal {
    file: File,
    latest: HashMap<RowKey, Entry>,
    /// A journal of version 1 has none.
    key: Option<Token>,
}

impl Journal {
    pub fn open(path: &Path, restart: bool, key: Token) -> anyhow::Result<Self> {
        let mut file = OpenOptions::new().create(true).truncate(false).read(true).write(true).open(path)?;
        file.try_lock().context("another `tabwright run` is working on this batch")?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let is_version_1 = bytes.starts_with(VERSION_1_HEADER_LINE.as_bytes());
        ensure!(
            bytes.is_empty() || is_version_1 || bytes.starts_with(HEADER_LINE.as_bytes()),
            "it is not a journal that this Tabwright reads"
        );
        // Drop a last line that a crash cut short. That is safe because the batch acts only after a line is complete.
        let complete_len = bytes.iter().rposition(|&byte| byte == b'\n').filter(|_| !restart).map_or(0, |end| end + 1);
        let mut latest = HashMap::new();
        for (index, line) in bytes[..complete_len].split_inclusive(|&byte| byte == b'\n').enumerate().skip(1) {
            let entry: Entry =
                serde_json::from_slice(line).with_context(|| format!("line {} is damaged", index + 1))?;
            latest.insert(entry.row.clone(), entry);
        }
        let key = (restart || !is_version_1).then_some(key);
        let prefix = key.map(key_prefix).unwrap_or_default();
        ensure!(
            latest.keys().flat_map(|row| &row.secrets_digest).all(|digest| digest.starts_with(&prefix)),
            "it was written with another Tabwright home, so it is not known which rows have run. \
             Copy journal.secret from that home, or pass --restart to run them all"
        );
        file.set_len(complete_len as u64)?;
        file.seek(SeekFrom::End(0))?;
        if complete_len == 0 {
            file.write_all(HEADER_LINE.as_bytes())?;
        }
        Ok(Self { file, latest, key })
    }

    /// What to store for a row's hash of its secrets. Without a key, a PIN could be found by trying each one.
    pub fn keyed_digest(&self, digest: &str) -> String {
        self.key.map_or_else(|| digest.to_owned(), |key| key_prefix(key) + &keyed_hash(key, digest))
    }

    pub fn latest(&self, row: &RowKey) -> Option<&Entry> {
        self.latest.get(row)
    }

    pub fn rows(&self) -> impl Iterator<Item = &RowKey> {
        self.latest.keys()
    }

    pub fn append(&mut self, entry: Entry) -> anyhow::Result<()> {
        self.file.write_all((serde_json::to_string(&entry)? + "\n").as_bytes())?;
        self.file.sync_data()?;
        self.latest.insert(entry.row.clone(), entry);
        Ok(())
    }
}

fn keyed_hash(key: Token, text: &str) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(&key.0).expect("HMAC takes a key of any length");
    hex::encode(&mac.chain_update(text).finalize().into_bytes()[..8])
}

/// Shows which key a digest was made with. With another key, finished rows would look new and run again.
fn key_prefix(key: Token) -> String {
    keyed_hash(key, "") + "-"
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: Token = Token([1; 32]);

    #[test]
    fn secrets_are_hashed_with_the_key_and_another_key_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows.journal");
        let mut journal = Journal::open(&path, false, KEY).unwrap();
        let row = RowKey { values: BTreeMap::new(), secrets_digest: Some(journal.keyed_digest("c0ffee42")), copy: 0 };
        let (outcome, at) = (Outcome::Done, Timestamp::now());
        journal.append(Entry { row: row.clone(), outcome, error: None, at, text: String::new() }).unwrap();
        drop(journal);
        assert!(!std::fs::read_to_string(&path).unwrap().contains("c0ffee42"));

        let other = Token([2; 32]);
        assert!(Journal::open(&path, false, other).err().unwrap().to_string().contains("another Tabwright home"));
        assert!(Journal::open(&path, false, KEY).unwrap().latest(&row).is_some());
        assert_ne!(Some(Journal::open(&path, true, other).unwrap().keyed_digest("c0ffee42")), row.secrets_digest);
    }

    #[test]
    fn a_journal_of_version_1_knows_its_rows_with_secrets_until_it_is_restarted() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows.journal");
        let line = r#"{"row":{"values":{},"secrets_digest":"c0ffee42","copy":0},"outcome":"done","error":null,"at":"2027-01-01T00:00:00Z","text":""}"#;
        std::fs::write(&path, format!("{VERSION_1_HEADER_LINE}{line}\n")).unwrap();
        let journal = Journal::open(&path, false, KEY).unwrap();
        let row = RowKey { values: BTreeMap::new(), secrets_digest: Some(journal.keyed_digest("c0ffee42")), copy: 0 };
        assert_eq!(journal.latest(&row).unwrap().status(), "done");
        drop(journal);
        assert_ne!(Journal::open(&path, true, KEY).unwrap().keyed_digest("c0ffee42"), "c0ffee42");
    }

    #[test]
    fn outcomes_keep_their_stored_names() {
        let outcomes = [Outcome::Started, Outcome::Done, Outcome::Failed, Outcome::FailedBeforeActing];
        assert_eq!(serde_json::to_string(&outcomes).unwrap(), r#"["started","done","failed","untouched"]"#);
    }

    #[test]
    fn an_incomplete_line_is_dropped_and_a_second_runner_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows.journal");
        let key = |copy| RowKey { values: BTreeMap::new(), secrets_digest: None, copy };
        let entry =
            |copy, outcome| Entry { row: key(copy), outcome, error: None, at: Timestamp::now(), text: "é".into() };
        let mut journal = Journal::open(&path, false, KEY).unwrap();
        journal.append(entry(0, Outcome::Started)).unwrap();
        journal.file.write_all(b"{\"row\":\"\xc3").unwrap();
        assert!(Journal::open(&path, true, KEY).is_err());
        drop(journal);

        Journal::open(&path, false, KEY).unwrap().append(entry(1, Outcome::Done)).unwrap();
        let journal = Journal::open(&path, false, KEY).unwrap();
        assert_eq!([0, 1].map(|copy| journal.latest(&key(copy)).unwrap().status()), ["unknown", "done"]);
        drop(journal);
        assert!(Journal::open(&path, true, KEY).unwrap().latest(&key(1)).is_none());
    }
}
