//! Summarizes the audit log by session.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use tabwright_policy::Host;

use super::{Database, timestamp_in};
use crate::Result;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionSummary {
    pub session: i64,
    pub agent: String,
    pub began: Timestamp,
    pub ended: Timestamp,
    pub calls: u32,
    pub failures: u32,
    /// The hosts that the agent used or was refused.
    pub hosts: BTreeSet<Host>,
}

impl Database {
    /// Every session in the audit log, starting with the one that ended last.
    pub fn sessions(&self) -> Result<Vec<SessionSummary>> {
        self.writer.flush();
        // `origin` is the URL up to the slash after its host. `decision` rows record the person's choices, not calls.
        let sql = "
            SELECT session, agent, min(at) AS began, max(at) AS ended, count(*) AS calls, count(failure) AS failures,
                substr(url, 1, instr(url, '://') + 2 + instr(substr(url, instr(url, '://') + 3) || '/', '/')) AS origin
            FROM audit WHERE session IS NOT NULL AND tool != 'decision' GROUP BY session, origin";
        let parts = self.select_all(sql, [], |row| {
            Ok(SessionSummary {
                session: row.get("session")?,
                agent: row.get("agent")?,
                began: timestamp_in(row, "began")?,
                ended: timestamp_in(row, "ended")?,
                calls: row.get("calls")?,
                failures: row.get("failures")?,
                hosts: Host::of_url(&row.get::<_, String>("origin")?).into_iter().collect(),
            })
        })?;
        let mut sessions = HashMap::<i64, SessionSummary>::new();
        for part in parts {
            sessions.entry(part.session).and_modify(|session| session.add(&part)).or_insert(part);
        }
        let mut sessions: Vec<_> = sessions.into_values().collect();
        sessions.sort_by_key(|session| std::cmp::Reverse((session.ended, session.session)));
        Ok(sessions)
    }
}

impl SessionSummary {
    fn add(&mut self, part: &Self) {
        self.began = self.began.min(part.began);
        self.ended = self.ended.max(part.ended);
        self.calls += part.calls;
        self.failures += part.failures;
        self.hosts.extend(part.hosts.iter().cloned());
    }
}
