mod batch;
mod journal;
mod rows;
mod runner;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context as _, bail};
use indexmap::IndexMap;
use tabwright_protocol::ErrorCode;
use tabwright_store::Database;
use tabwright_tools::Macro;

use self::{
    batch::{Again, Batch},
    runner::{Exit, Replay},
};
use crate::Context;

/// Replays a macro with no model, once or for each row of a CSV file
///
/// Exits with 0 if all went well, 1 if a step or row failed, 2 for a mistake in the arguments or files, 3 if the
/// person is needed, 4 if there is no browser, 5 if the outcome of an action is unknown, and 130 if interrupted.
#[derive(clap::Args)]
pub struct Args {
    /// A macro file, Tabwright's or BrowserTrace's, or the name of a saved macro
    #[arg(value_name = "FILE|NAME")]
    source: String,
    /// A value for one of the macro's inputs. With only NAME, it is read from the environment variable of that name
    #[arg(long = "input", value_name = "NAME[=VALUE]")]
    given: Vec<String>,
    /// Run once for each row of this file, whose columns are named after the inputs. Run it again to resume
    #[arg(long, value_name = "ROWS.csv")]
    inputs: Option<PathBuf>,
    /// Where each row's result goes [default: ROWS.MACRO.results.csv]
    #[arg(long, value_name = "FILE", requires = "inputs")]
    results: Option<PathBuf>,
    /// Also run rows that failed partway or were interrupted, which may do something twice
    #[arg(long, requires = "inputs")]
    retry: bool,
    /// Forget the earlier results, and run every row
    #[arg(long, requires = "inputs", conflicts_with = "retry")]
    restart: bool,
    /// Print the inputs of each run, and run nothing
    #[arg(long)]
    dry_run: bool,
    /// Save the run in the home's outputs folder as a report (.html), a film (.gif) or a trace (.jsonl)
    #[arg(long, value_name = "NAME", conflicts_with = "inputs")]
    save: Vec<String>,
    /// Leave the tab open after a run that succeeds
    #[arg(long, conflicts_with = "inputs")]
    keep_open: bool,
    /// The browser profile to use
    #[arg(long, value_name = "NAME")]
    profile: Option<String>,
}

pub async fn run(args: Args, context: Context) -> anyhow::Result<ExitCode> {
    let exit = replay(args, &context).await.unwrap_or_else(|error| {
        eprintln!("tabwright: {error:#}");
        Exit::Mistake
    });
    Ok(ExitCode::from(exit as u8))
}

async fn replay(args: Args, context: &Context) -> anyhow::Result<Exit> {
    let workflow = load(&args.source, context)?;
    let given = args.given.iter().map(|pair| input(pair)).collect::<anyhow::Result<IndexMap<_, _>>>()?;
    let stem = Path::new(&args.source).file_stem().unwrap_or_default().to_string_lossy();
    let name = workflow.name.clone().unwrap_or_else(|| stem.into_owned());
    let rows = match &args.inputs {
        Some(path) => {
            batch::read_rows(path, &workflow.all_inputs(), &given).with_context(|| path.display().to_string())?
        }
        None => vec![batch::Row { line: 1, values: given, secrets_digest: None }],
    };
    rows.iter().try_for_each(|row| workflow.bind(row.values.clone()).map(drop))?;
    if args.dry_run {
        for row in &rows {
            writeln!(io::stdout(), "{}", serde_json::json!(row.shown(&workflow.all_inputs())))?;
        }
        return Ok(Exit::Done);
    }
    if workflow.first_url().is_none() {
        bail!("the macro has no startUrl, so there is no page to run it in");
    }

    let replay = Replay::new(context, &name, workflow, args.profile);
    let Some(path) = &args.inputs else { return once(&replay, &rows[0], &args.save, args.keep_open).await };
    let again = if args.restart {
        Again::All
    } else if args.retry {
        Again::Unfinished
    } else {
        Again::Untouched
    };
    let results = args.results.unwrap_or_else(|| batch::results_path(path, &name));
    anyhow::ensure!(
        dunce::canonicalize(&results).ok() != dunce::canonicalize(path).ok(),
        "--results would overwrite the rows"
    );
    Batch::open(&replay, &results, again)?.run(&rows).await
}

async fn once(replay: &Replay, row: &batch::Row, files: &[String], keep_open: bool) -> anyhow::Result<Exit> {
    // The first file decides whether pictures are taken.
    let mut files: Vec<_> = files.iter().map(String::as_str).collect();
    files.sort_by_key(|name| name.ends_with(".jsonl"));
    let mut result = replay.run(&row.values, files.first().copied(), true).await;
    let has_run = result.error != Some(ErrorCode::BadArguments);
    for file in files.iter().skip(1).filter(|_| has_run) {
        let saved = replay.save_last_run(file).await;
        result.text += &format!("\n{}", saved.text);
        result.error = result.error.or(saved.error);
    }
    // A failure leaves the page for the person to look at, or to sign in.
    if result.error.is_none() && !keep_open {
        replay.close_tabs().await;
    }
    replay.finish().await;
    drop(writeln!(io::stdout(), "{}", result.text));
    Ok(Exit::of(result.error))
}

fn load(source: &str, context: &Context) -> anyhow::Result<Macro> {
    if !Path::new(source).is_file() && !source.ends_with(".json") {
        return Ok(Macro::saved(&Database::open(&context.home)?, source, |_| true)?);
    }
    let read = || anyhow::Ok(Macro::read(serde_json::from_str(&batch::read_text(Path::new(source))?)?)?);
    read().with_context(|| source.to_owned())
}

fn input(pair: &str) -> anyhow::Result<(String, String)> {
    match pair.split_once('=') {
        Some((name, value)) => Ok((name.into(), value.into())),
        None => Ok((
            pair.into(),
            std::env::var(pair).context("--input takes NAME=VALUE, or the name of an environment variable")?,
        )),
    }
}
