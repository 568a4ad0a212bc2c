//! Running a macro once for each row of a table, so that an interruption repeats no row.

use std::{
    collections::HashMap,
    fs::File,
    path::{Path, PathBuf},
};

use super::journal::{Entry, Journal, Key, Outcome};
pub use super::rows::{Row, read_rows, read_text};
use anyhow::Context as _;
use indicatif::{ProgressBar, ProgressStyle};
use tabwright_protocol::{ErrorCode, agent::ToolResult};
use tabwright_tools::{csv_writer, inert};
use tokio_util::sync::CancellationToken;

use super::runner::{Exit, Replay};

/// Which rows with an earlier result are run again.
#[derive(Clone, Copy, PartialEq)]
pub enum Again {
    /// Those that failed before doing anything.
    Untouched,
    Unfinished,
    All,
}

pub fn results_path(rows: &Path, macro_name: &str) -> PathBuf {
    let name: String = macro_name.chars().map(|c| if c.is_alphanumeric() { c } else { '-' }).take(60).collect();
    rows.with_extension(format!("{name}.results.csv"))
}

/// The first Ctrl-C lets the row under way finish. The second does not.
fn first_interrupt(bar: ProgressBar) -> CancellationToken {
    let interrupted = CancellationToken::new();
    let signal = interrupted.clone();
    tokio::spawn(async move {
        while tokio::signal::ctrl_c().await.is_ok() {
            if signal.is_cancelled() {
                std::process::exit(Exit::Interrupted as i32);
            }
            bar.suspend(|| eprintln!("Stopping after this row. Press Ctrl-C again to stop at once."));
            signal.cancel();
        }
    });
    interrupted
}

pub struct Batch<'a> {
    replay: &'a Replay,
    journal: Journal,
    /// For people. The journal is what counts, since a spreadsheet changes the files that it saves.
    results: csv::Writer<File>,
    path: &'a Path,
    again: Again,
}

impl<'a> Batch<'a> {
    pub fn open(replay: &'a Replay, path: &'a Path, again: Again) -> anyhow::Result<Self> {
        let journal_path = path.with_extension("journal");
        anyhow::ensure!(
            !path.exists() || journal_path.exists() || again == Again::All,
            "{} exists, but its journal {} does not, so it is not known which rows have run. \
             Pass --restart to run them all and overwrite it",
            path.display(),
            journal_path.display()
        );
        let journal =
            Journal::open(&journal_path, again == Again::All).with_context(|| journal_path.display().to_string())?;
        let results =
            File::create(path).and_then(csv_writer).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { replay, journal, results, path, again })
    }

    pub async fn run(mut self, rows: &[Row]) -> anyhow::Result<Exit> {
        let inputs = self.replay.workflow.all_inputs();
        let names: Vec<_> = rows[0].shown(&inputs).into_keys().collect();
        self.write(
            ["line"].into_iter().chain(names.iter().map(String::as_str)).chain(["status", "error", "at", "result"]),
        )?;
        let bar = ProgressBar::new(rows.len() as u64)
            .with_style(ProgressStyle::with_template("{bar:40} {pos}/{len} rows, {eta} left")?);
        let interrupt = first_interrupt(bar.clone());
        let (mut seen, mut counts, mut halt) = (HashMap::new(), HashMap::<_, usize>::new(), None);

        for row in rows {
            let shown = row.shown(&inputs);
            let first = Key {
                values: shown.clone().into_iter().collect(),
                secrets_digest: row.secrets_digest.clone(),
                copy: 0,
            };
            let key = Key { copy: *seen.entry(first.clone()).and_modify(|copy| *copy += 1).or_insert(0), ..first };
            if halt.is_none() && interrupt.is_cancelled() {
                halt = Some((Exit::Interrupted, "interrupted".to_owned()));
            }
            if halt.is_none() && self.is_due(&key) {
                let result = self.run_row(row, key.clone()).await?;
                let headline = format!("line {}: {}", row.line, result.text.lines().next().unwrap_or_default());
                match Exit::of(result.error) {
                    Exit::Done => {}
                    Exit::Failed | Exit::Mistake => bar.suspend(|| eprintln!("{headline}")),
                    // Every later row would meet the same.
                    exit => halt = Some((exit, headline)),
                }
            }
            let entry = self.journal.latest(&key).cloned();
            let status = entry.as_ref().map_or("pending", Entry::status);
            *counts.entry(status).or_default() += 1;
            let [error, at, text] = entry
                .map(|entry| {
                    [
                        entry.error.map(|code| code.to_string()).unwrap_or_default(),
                        format!("{:.0}", entry.at),
                        entry.text,
                    ]
                })
                .unwrap_or_default();
            let line = row.line.to_string();
            self.write(
                [&*line].into_iter().chain(shown.values().map(String::as_str)).chain([status, &error, &at, &text]),
            )?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        self.replay.finish().await;

        let count = |status: &str| counts.get(status).copied().unwrap_or(0);
        let tally = ["done", "failed", "unknown", "pending"].into_iter().filter(|status| count(status) > 0);
        let tally: Vec<_> = tally.map(|status| format!("{} {status}", count(status))).collect();
        println!("{}; results in {}", tally.join(", "), self.path.display());
        if let Some((exit, why)) = halt {
            eprintln!("tabwright: stopped, {why}\nRun the same command again to go on.");
            return Ok(exit);
        }
        if count("failed") + count("unknown") > 0 {
            eprintln!("Rows that may have had an effect are run again only with --retry. Check them first.");
        }
        Ok(if count("unknown") > 0 {
            Exit::Unknown
        } else if count("failed") > 0 {
            Exit::Failed
        } else {
            Exit::Done
        })
    }

    fn is_due(&self, key: &Key) -> bool {
        match self.journal.latest(key).map(|entry| entry.outcome) {
            None | Some(Outcome::Untouched) => true,
            Some(Outcome::Started | Outcome::Failed) => self.again == Again::Unfinished,
            Some(Outcome::Done) => false,
        }
    }

    async fn run_row(&mut self, row: &Row, key: Key) -> anyhow::Result<ToolResult> {
        let entry = |outcome, error, text: &str| Entry {
            row: key.clone(),
            outcome,
            error,
            text: text.into(),
            at: jiff::Timestamp::now(),
        };
        self.journal.append(entry(Outcome::Started, None, "It was interrupted, and may have had its effect."))?;
        let result = self.replay.run(&row.values, None, false).await;
        let outcome = match result.error {
            None => Outcome::Done,
            Some(ErrorCode::OutcomeUnknown) => Outcome::Started,
            Some(_) if result.acted => Outcome::Failed,
            Some(_) => Outcome::Untouched,
        };
        self.journal.append(entry(outcome, result.error, &result.text))?;
        // Each row starts in a fresh tab. One that needs the person stays for them.
        if matches!(Exit::of(result.error), Exit::Done | Exit::Failed | Exit::Mistake) {
            self.replay.close_tabs().await;
        }
        Ok(result)
    }

    fn write<'c>(&mut self, cells: impl Iterator<Item = &'c str>) -> anyhow::Result<()> {
        self.results.write_record(cells.map(|cell| inert(cell).into_owned()))?;
        Ok(self.results.flush()?)
    }
}
