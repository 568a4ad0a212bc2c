//! Runs a macro once for each row of a table. An interrupted batch can be resumed without repeating a row.

use std::{
    collections::HashMap,
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::Context as _;
use indicatif::{ProgressBar, ProgressStyle};
use tabwright_protocol::{ErrorCode, agent::ToolResult, handshake::Token};
use tabwright_tools::{csv_writer, escape_formula};
use tokio_util::sync::CancellationToken;

use super::{
    journal::{Entry, Journal, Outcome, RowKey},
    rows::{Row, Values},
    runner::Runner,
    status::RunStatus,
};

/// Which rows with an earlier result are run again.
#[derive(Clone, Copy, PartialEq)]
pub enum Rerun {
    /// Only the rows that had no effect. This is the default.
    FailedBeforeActing,
    /// Also the rows that failed partway or whose outcome is unknown (`--retry`).
    Unfinished,
    /// Every row, starting a new journal (`--restart`).
    All,
}

pub fn results_path(rows: &Path, macro_name: &str) -> PathBuf {
    let name: String = macro_name.chars().map(|c| if c.is_alphanumeric() { c } else { '-' }).take(60).collect();
    rows.with_extension(format!("{name}.results.csv"))
}

/// The first Ctrl-C cancels the returned token, so that the current row can finish. The second exits at once.
fn watch_ctrl_c(bar: ProgressBar) -> CancellationToken {
    let interrupted = CancellationToken::new();
    let signal = interrupted.clone();
    tokio::spawn(async move {
        while tokio::signal::ctrl_c().await.is_ok() {
            if signal.is_cancelled() {
                std::process::exit(RunStatus::Interrupted as i32);
            }
            bar.suspend(|| eprintln!("Stopping after this row. Press Ctrl-C again to stop at once."));
            signal.cancel();
        }
    });
    interrupted
}

pub struct Batch<'a> {
    runner: &'a Runner,
    journal: Journal,
    /// A report for people, which is never read back: a spreadsheet may alter it on saving. Resuming uses the journal.
    results: csv::Writer<File>,
    path: &'a Path,
    rerun: Rerun,
}

impl<'a> Batch<'a> {
    pub fn open(runner: &'a Runner, path: &'a Path, rerun: Rerun, key: Token) -> anyhow::Result<Self> {
        let journal_path = path.with_extension("journal");
        anyhow::ensure!(
            !path.exists() || journal_path.exists() || rerun == Rerun::All,
            "{} exists, but its journal {} does not, so it is not known which rows have run. \
             Pass --restart to run them all and overwrite it",
            path.display(),
            journal_path.display()
        );
        let journal = Journal::open(&journal_path, rerun == Rerun::All, key)
            .with_context(|| journal_path.display().to_string())?;
        let results =
            File::create(path).and_then(csv_writer).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { runner, journal, results, path, rerun })
    }

    pub async fn run(mut self, rows: &[Row], fixed_values: &Values) -> anyhow::Result<RunStatus> {
        let inputs = self.runner.task.inputs.clone();
        let names: Vec<_> = rows[0].public_values(&inputs).into_keys().collect();
        self.write(
            ["line"].into_iter().chain(names.iter().map(String::as_str)).chain(["status", "error", "at", "result"]),
        )?;
        let bar = ProgressBar::new(rows.len() as u64)
            .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len} rows, {eta} left")?);
        let interrupt = watch_ctrl_c(bar.clone());
        let mut copies = HashMap::new();
        let mut statuses = Vec::new();
        let mut stop = None;

        for row in rows {
            let values = row.public_values(&inputs);
            let first = RowKey {
                values: values.clone().into_iter().collect(),
                secrets_digest: row.secrets_digest.as_deref().map(|digest| self.journal.keyed_digest(digest)),
                copy: 0,
            };
            let key = RowKey { copy: *copies.entry(first.clone()).and_modify(|copy| *copy += 1).or_insert(0), ..first };
            let key = self.as_journalled(key, fixed_values);
            if stop.is_none() && interrupt.is_cancelled() {
                stop = Some((RunStatus::Interrupted, "interrupted".to_owned()));
            }
            // After a stop the loop goes on without running anything, so that the results file lists every row.
            let runs = stop.is_none() && self.should_run(&key);
            if runs {
                let result = self.run_row(row, key.clone()).await?;
                let message = format!("line {}: {}", row.line, self.runner.task.summary(&result.text, true));
                match RunStatus::of(result.error) {
                    RunStatus::Done => {}
                    status if status.stops_batch() => stop = Some((status, message)),
                    _ => bar.suspend(|| eprintln!("{message}")),
                }
            }
            statuses.push((self.write_result(row.line, values, &key)?, runs));
            bar.inc(1);
        }
        bar.finish_and_clear();
        self.runner.finish().await;
        Ok(self.summarize(&statuses, stop))
    }

    /// A batch could once leave an input to its default, and its journal then lacks that input. Giving the default with
    /// `--input` must not make its finished rows look new.
    fn as_journalled(&self, key: RowKey, fixed_values: &Values) -> RowKey {
        let is_default = |name: &String| {
            fixed_values.get(name).is_some_and(|it| self.runner.task.inputs[name].default.as_ref() == Some(it))
        };
        let defaults: Vec<_> = key.values.keys().filter(|name| is_default(name)).cloned().collect();
        if defaults.is_empty() || self.journal.latest(&key).is_some() {
            return key;
        }
        let is_same_row = |earlier: &&RowKey| {
            let mut filled = (*earlier).clone();
            for name in &defaults {
                filled.values.entry(name.clone()).or_insert_with(|| key.values[name].clone());
            }
            filled == key
        };
        let mut shorter = self.journal.rows().filter(|earlier| earlier.values.len() < key.values.len());
        shorter.find(is_same_row).cloned().unwrap_or(key)
    }

    /// Adds a row to the results file, and returns its status.
    fn write_result(&mut self, line: u64, values: Values, key: &RowKey) -> anyhow::Result<&'static str> {
        let entry = self.journal.latest(key);
        let status = entry.map_or("pending", Entry::status);
        let details = entry.map(|entry| {
            let error = entry.error.map(|code| code.to_string()).unwrap_or_default();
            [error, format!("{:.0}", entry.at), self.runner.task.summary(&entry.text, entry.error.is_some())]
        });
        let cells = [line.to_string()].into_iter().chain(values.into_values()).chain([status.into()]);
        self.write(cells.chain(details.unwrap_or_default()))?;
        Ok(status)
    }

    /// Counts the rows by status, keeping this run's apart from earlier ones, and says why the batch stopped early.
    fn summarize(&self, statuses: &[(&str, bool)], stop: Option<(RunStatus, String)>) -> RunStatus {
        let count = |status: &str| statuses.iter().filter(|(other, _)| *other == status).count();
        let count_of = |status, has_run| statuses.iter().filter(|it| **it == (status, has_run)).count();
        let now = ["done", "failed", "unknown"].map(|status| (count_of(status, true), status));
        let earlier = [("done", "already done"), ("failed", "left as failed"), ("unknown", "left as unknown")];
        let all = now.into_iter().chain(earlier.map(|(status, words)| (count_of(status, false), words)));
        let all = all.chain([(count("pending"), "pending")]).filter(|(count, _)| *count > 0);
        let counts: Vec<_> = all.map(|(count, words)| format!("{count} {words}")).collect();
        let start = if statuses.iter().any(|(_, has_run)| *has_run) { "" } else { "nothing ran: " };
        println!("{start}{}; results in {}", counts.join(", "), self.path.display());
        if let Some((status, reason)) = stop {
            eprintln!("tabwright: stopped, {reason}\nRun the same command again to go on.");
            return status;
        }
        if count("failed") + count("unknown") == 0 {
            return RunStatus::Done;
        }
        eprintln!("Rows that may have had an effect are run again only with --retry. Check them first.");
        if count("unknown") > 0 { RunStatus::Unknown } else { RunStatus::Failed }
    }

    fn should_run(&self, key: &RowKey) -> bool {
        match self.journal.latest(key).map(|entry| entry.outcome) {
            None | Some(Outcome::FailedBeforeActing) => true,
            Some(Outcome::Started | Outcome::Failed) => self.rerun == Rerun::Unfinished,
            Some(Outcome::Done) => false,
        }
    }

    async fn run_row(&mut self, row: &Row, key: RowKey) -> anyhow::Result<ToolResult> {
        let entry = |outcome, error, text: &str| Entry {
            row: key.clone(),
            outcome,
            error,
            text: text.into(),
            at: jiff::Timestamp::now(),
        };
        // This is written first, so that a row which is cut off by a crash is not silently run again.
        self.journal.append(entry(Outcome::Started, None, "It was interrupted, and may have had its effect."))?;
        let result = self.runner.run(&row.values, None, ProgressBar::hidden()).await;
        let outcome = match result.error {
            None => Outcome::Done,
            Some(ErrorCode::OutcomeUnknown) => Outcome::Started,
            Some(_) if result.acted => Outcome::Failed,
            Some(_) => Outcome::FailedBeforeActing,
        };
        let summary = self.runner.task.summary(&result.text, result.error.is_some());
        self.journal.append(entry(outcome, result.error, &summary))?;
        // Each row starts in a new tab. If the batch stops at this row, its tab stays open for the person.
        if !RunStatus::of(result.error).stops_batch() {
            self.runner.close_tabs().await;
        }
        Ok(result)
    }

    fn write(&mut self, cells: impl Iterator<Item = impl AsRef<str>>) -> anyhow::Result<()> {
        self.results.write_record(cells.map(|cell| escape_formula(cell.as_ref()).into_owned()))?;
        Ok(self.results.flush()?)
    }
}
