//! Runs a macro once for each row of a table. An interrupted batch can be resumed without repeating a row.

use std::{
    collections::HashMap,
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::Context as _;
use indicatif::{ProgressBar, ProgressStyle};
use tabwright_protocol::{ErrorCode, agent::ToolResult};
use tabwright_tools::{csv_writer, inert};
use tokio_util::sync::CancellationToken;

use super::{
    journal::{Entry, Journal, Outcome, RowKey},
    rows::{Row, Values},
    runner::MacroRunner,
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
    runner: &'a MacroRunner,
    journal: Journal,
    /// A report for people, which is never read back: a spreadsheet may alter it on saving. Resuming uses the journal.
    results: csv::Writer<File>,
    path: &'a Path,
    rerun: Rerun,
}

impl<'a> Batch<'a> {
    pub fn open(runner: &'a MacroRunner, path: &'a Path, rerun: Rerun) -> anyhow::Result<Self> {
        let journal_path = path.with_extension("journal");
        anyhow::ensure!(
            !path.exists() || journal_path.exists() || rerun == Rerun::All,
            "{} exists, but its journal {} does not, so it is not known which rows have run. \
             Pass --restart to run them all and overwrite it",
            path.display(),
            journal_path.display()
        );
        let journal =
            Journal::open(&journal_path, rerun == Rerun::All).with_context(|| journal_path.display().to_string())?;
        let results =
            File::create(path).and_then(csv_writer).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { runner, journal, results, path, rerun })
    }

    pub async fn run(mut self, rows: &[Row]) -> anyhow::Result<RunStatus> {
        let inputs = self.runner.workflow.all_inputs();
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
                secrets_digest: row.secrets_digest.clone(),
                copy: 0,
            };
            let key = RowKey { copy: *copies.entry(first.clone()).and_modify(|copy| *copy += 1).or_insert(0), ..first };
            if stop.is_none() && interrupt.is_cancelled() {
                stop = Some((RunStatus::Interrupted, "interrupted".to_owned()));
            }
            // After a stop the loop goes on without running anything, so that the results file lists every row.
            if stop.is_none() && self.should_run(&key) {
                let result = self.run_row(row, key.clone()).await?;
                let message = format!("line {}: {}", row.line, result.text.lines().next().unwrap_or_default());
                match RunStatus::of(result.error) {
                    RunStatus::Done => {}
                    status if status.stops_batch() => stop = Some((status, message)),
                    _ => bar.suspend(|| eprintln!("{message}")),
                }
            }
            statuses.push(self.write_result(row.line, values, &key)?);
            bar.inc(1);
        }
        bar.finish_and_clear();
        self.runner.finish().await;
        Ok(self.summarize(&statuses, stop))
    }

    /// Adds a row to the results file, and returns its status.
    fn write_result(&mut self, line: u64, values: Values, key: &RowKey) -> anyhow::Result<&'static str> {
        let entry = self.journal.latest(key);
        let status = entry.map_or("pending", Entry::status);
        let details = entry.map(|entry| {
            let error = entry.error.map(|code| code.to_string()).unwrap_or_default();
            [error, format!("{:.0}", entry.at), entry.text.clone()]
        });
        let cells = [line.to_string()].into_iter().chain(values.into_values()).chain([status.into()]);
        self.write(cells.chain(details.unwrap_or_default()))?;
        Ok(status)
    }

    /// Prints how many rows have each status, and why the batch stopped early if it did.
    fn summarize(&self, statuses: &[&str], stop: Option<(RunStatus, String)>) -> RunStatus {
        let count = |status: &str| statuses.iter().filter(|other| **other == status).count();
        let present = ["done", "failed", "unknown", "pending"].into_iter().filter(|status| count(status) > 0);
        let counts: Vec<_> = present.map(|status| format!("{} {status}", count(status))).collect();
        println!("{}; results in {}", counts.join(", "), self.path.display());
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
        self.journal.append(entry(outcome, result.error, &result.text))?;
        // Each row starts in a new tab. If the batch stops at this row, its tab stays open for the person.
        if !RunStatus::of(result.error).stops_batch() {
            self.runner.close_tabs().await;
        }
        Ok(result)
    }

    fn write(&mut self, cells: impl Iterator<Item = impl AsRef<str>>) -> anyhow::Result<()> {
        self.results.write_record(cells.map(|cell| inert(cell.as_ref()).into_owned()))?;
        Ok(self.results.flush()?)
    }
}
