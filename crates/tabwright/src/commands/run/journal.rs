//! What has become of each row: lines of JSON, each on disk before the batch goes on.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{File, OpenOptions},
    io::{Read, Write},
    path::Path,
};

use anyhow::{Context, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tabwright_protocol::ErrorCode;

use super::runner::Exit;

const FIRST_LINE: &str = "{\"kind\":\"tabwright-batch\",\"version\":1}\n";

/// A row is known by its values, so that sorting the table or adding to it repeats nothing.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key {
    /// Without the secret ones.
    pub values: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub secrets_digest: Option<String>,
    /// How many rows with the same values come before it.
    pub copy: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// And not known to have ended.
    Started,
    Done,
    Failed,
    /// It failed before it did anything.
    Untouched,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub row: Key,
    pub outcome: Outcome,
    pub error: Option<ErrorCode>,
    pub at: Timestamp,
    pub text: String,
}

impl Entry {
    pub fn status(&self) -> &'static str {
        match (self.outcome, Exit::of(self.error)) {
            (Outcome::Started, _) => "unknown",
            (Outcome::Done, _) => "done",
            (Outcome::Untouched, Exit::NeedsPerson | Exit::NoBrowser) => "pending",
            (Outcome::Failed | Outcome::Untouched, _) => "failed",
        }
    }
}

pub struct Journal {
    file: File,
    latest: HashMap<Key, Entry>,
}

impl Journal {
    pub fn open(path: &Path, afresh: bool) -> anyhow::Result<Self> {
        let mut file = OpenOptions::new().create(true).truncate(false).read(true).write(true).open(path)?;
        file.try_lock().context("another `tabwright run` is working on this batch")?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        ensure!(
            bytes.is_empty() || bytes.starts_with(FIRST_LINE.as_bytes()),
            "it is not a journal that this Tabwright reads"
        );
        // A line that a crash cut short was never acted on.
        let whole = bytes.iter().rposition(|&byte| byte == b'\n').filter(|_| !afresh).map_or(0, |end| end + 1);
        let mut latest = HashMap::new();
        for (index, line) in bytes[..whole].split_inclusive(|&byte| byte == b'\n').enumerate().skip(1) {
            let entry: Entry =
                serde_json::from_slice(line).with_context(|| format!("line {} is damaged", index + 1))?;
            latest.insert(entry.row.clone(), entry);
        }
        file.set_len(whole as u64)?;
        std::io::Seek::seek(&mut file, std::io::SeekFrom::End(0))?;
        if whole == 0 {
            file.write_all(FIRST_LINE.as_bytes())?;
        }
        Ok(Self { file, latest })
    }

    pub fn latest(&self, row: &Key) -> Option<&Entry> {
        self.latest.get(row)
    }

    pub fn append(&mut self, entry: Entry) -> anyhow::Result<()> {
        self.file.write_all((serde_json::to_string(&entry)? + "\n").as_bytes())?;
        self.file.sync_data()?;
        self.latest.insert(entry.row.clone(), entry);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_torn_line_is_dropped_and_a_second_runner_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("rows.journal");
        let key = |copy| Key { values: BTreeMap::new(), secrets_digest: None, copy };
        let entry =
            |copy, outcome| Entry { row: key(copy), outcome, error: None, at: Timestamp::now(), text: "é".into() };
        let mut journal = Journal::open(&path, false).unwrap();
        journal.append(entry(0, Outcome::Started)).unwrap();
        journal.file.write_all(b"{\"row\":\"\xc3").unwrap();
        assert!(Journal::open(&path, true).is_err());
        drop(journal);

        Journal::open(&path, false).unwrap().append(entry(1, Outcome::Done)).unwrap();
        let journal = Journal::open(&path, false).unwrap();
        assert_eq!([0, 1].map(|copy| journal.latest(&key(copy)).unwrap().status()), ["unknown", "done"]);
        drop(journal);
        assert!(Journal::open(&path, true).unwrap().latest(&key(1)).is_none());
    }
}
