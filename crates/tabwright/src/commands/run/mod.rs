mod batch;
mod delimited;
mod hidden_rows;
mod journal;
mod record;
mod rows;
mod runner;
mod status;
mod table;
mod task;
mod workbook;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Context as _, bail};
use indicatif::ProgressBar;
use tabwright_hub::secrets::HubSecret;
use tabwright_protocol::ErrorCode;
use tabwright_store::{Database, SavedKind};
use tabwright_tools::{Macro, Script};

use self::{
    batch::{Batch, Rerun},
    rows::{Row, RowReader},
    runner::Runner,
    status::RunStatus,
    table::TableArgs,
    task::Task,
};
use crate::{context::Context, hub::Agent, terminal};

/// Runs a macro or a script with no model, once or for each row of a CSV or .xlsx file
///
/// Exits with 0 if all went well, 1 if a step or row failed, 2 for a mistake in the arguments or files, 3 if the
/// person is needed, 4 if there is no browser, 5 if the outcome of an action is unknown, and 130 if interrupted.
#[derive(clap::Args)]
pub struct Args {
    /// A macro file, Tabwright's or BrowserTrace's, a script (.js), or the name of a saved macro or script
    #[arg(value_name = "FILE|NAME")]
    source: String,
    /// A value for one of the inputs. With only NAME, it is read from the environment variable of that name
    #[arg(long = "input", value_name = "NAME[=VALUE]")]
    input_args: Vec<String>,
    /// Run once for each row of this file, whose columns are named after the inputs. Run it again to resume
    #[arg(long, value_name = "ROWS.csv")]
    inputs: Option<PathBuf>,
    #[command(flatten)]
    table: TableArgs,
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
    /// Save the run in the home's outputs folder as a report (.html), a film (.gif), a trace (.jsonl) or a
    /// Playwright test (.spec.ts). For a script, save its value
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
    let status = run_task(args, &context).await.unwrap_or_else(|error| {
        terminal::print_error(&error);
        RunStatus::BadInput
    });
    Ok(ExitCode::from(status as u8))
}

async fn run_task(args: Args, context: &Context) -> anyhow::Result<RunStatus> {
    let fixed_values =
        args.input_args.iter().map(|pair| parse_input(pair)).collect::<anyhow::Result<rows::Values>>()?;
    let task = load_task(&args.source, context, &fixed_values)?;
    anyhow::ensure!(!task.is_script() || args.save.len() < 2, "a script's value is saved once; give one --save");
    let rows = match &args.inputs {
        Some(path) => {
            let optional = &task.optional_inputs();
            let reader = RowReader { inputs: &task.inputs, optional, fixed_values: &fixed_values, args: &args.table };
            reader.read(path).with_context(|| path.display().to_string())?
        }
        None => vec![Row { line: 1, values: fixed_values.clone(), secrets_digest: None }],
    };
    // Check every row's inputs before running any of them.
    rows.iter().try_for_each(|row| task.check_values(&row.values))?;
    if args.dry_run {
        for row in &rows {
            writeln!(io::stdout(), "{}", serde_json::json!(row.public_values(&task.inputs)))?;
        }
        return Ok(RunStatus::Done);
    }

    let runner = Runner { agent: Agent::new(context, &format!("run {}", task.name), args.profile.as_deref()), task };
    let Some(path) = &args.inputs else { return run_once(&runner, &rows[0], &args.save, args.keep_open).await };
    let rerun = match (args.restart, args.retry) {
        (true, _) => Rerun::All,
        (_, true) => Rerun::Unfinished,
        _ => Rerun::FailedBeforeActing,
    };
    let results = args.results.unwrap_or_else(|| batch::results_path(path, &runner.task.name));
    anyhow::ensure!(
        dunce::canonicalize(&results).ok() != dunce::canonicalize(path).ok(),
        "--results would overwrite the rows"
    );
    Batch::open(&runner, &results, rerun, HubSecret::Journal.read(&context.home)?)?.run(&rows, &fixed_values).await
}

async fn run_once(runner: &Runner, row: &Row, files: &[String], keep_open: bool) -> anyhow::Result<RunStatus> {
    // The run takes screenshots only if the file passed to it needs them. A trace or a test does not, so they go last.
    let mut files: Vec<_> = files.iter().map(String::as_str).collect();
    files.sort_by_key(|name| name.ends_with(".jsonl") || name.ends_with(".ts"));
    let mut result = runner.run(&row.values, files.first().copied(), ProgressBar::new_spinner()).await;
    let has_run = result.error != Some(ErrorCode::BadArguments);
    for file in files.iter().skip(1).filter(|_| has_run) {
        let saved = runner.save_last_run(file).await;
        result.text += &format!("\n{}", saved.text);
        result.error = result.error.or(saved.error);
    }
    // After a failure the tab stays open, so that the person can inspect the page or sign in.
    if result.error.is_none() && !keep_open {
        runner.close_tabs().await;
    }
    runner.finish().await;
    drop(writeln!(io::stdout(), "{}", result.text));
    Ok(RunStatus::of(result.error))
}

fn load_task(source: &str, context: &Context, given: &rows::Values) -> anyhow::Result<Task> {
    let name = Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
    if let Some(script) = load_script(source, context)? {
        return Ok(Task::of_script(script, &name, given));
    }
    let workflow = load_macro(source, context)?;
    if workflow.first_url(&tabwright_tools::REGISTRY).is_none() {
        bail!("the macro has no startUrl, so there is no page to run it in");
    }
    Ok(Task::of_macro(workflow, &name))
}

/// `None` if `source` is no script. Of a saved macro and a saved script with one name, the macro is meant.
fn load_script(source: &str, context: &Context) -> anyhow::Result<Option<Script>> {
    let path = Path::new(source);
    if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("js") || ending.eq_ignore_ascii_case("mjs")) {
        let code = rows::read_text(path).with_context(|| source.to_owned())?;
        return Ok(Some(Script { code, ..Script::default() }));
    }
    if path.is_file() {
        return Ok(None);
    }
    let database = Database::open(&context.home)?;
    let is_saved = |kind| database.find_saved(kind, source, |_| true).map(|found| !found.is_empty());
    let is_script = is_saved(SavedKind::Script)? && !is_saved(SavedKind::Macro)?;
    Ok(is_script.then(|| Script::load(&database, source, |_| true)).transpose()?)
}

fn load_macro(source: &str, context: &Context) -> anyhow::Result<Macro> {
    if !Path::new(source).is_file() && !source.ends_with(".json") {
        return Ok(Macro::load(&Database::open(&context.home)?, source, |_| true)?);
    }
    let read = || {
        let json = serde_json::from_str(&rows::read_text(Path::new(source))?).context("it is not valid JSON")?;
        anyhow::Ok(Macro::read(json)?)
    };
    read().with_context(|| source.to_owned())
}

fn parse_input(pair: &str) -> anyhow::Result<(String, String)> {
    let from_env = || std::env::var(pair).context("--input takes NAME=VALUE, or the name of an environment variable");
    Ok(match pair.split_once('=') {
        Some((name, value)) => (name.into(), value.into()),
        None => (pair.into(), from_env()?),
    })
}
