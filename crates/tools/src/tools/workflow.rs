//! The `workflow` tool: runs steps and macros, and exports, saves and lists macros.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabwright_browser::{Result, text::quoted};
use tabwright_policy::Site;
use tabwright_state::{Effect, TabId};
use tabwright_store::SavedKind;

use crate::{
    arguments::{Format, OutputName, Shared, bad_combination, check_label, invalid, parse_url},
    dispatch::{Arguments, PanelWording, Scope, Tool, ToolContext, argument_words},
    response::{Data, Reply},
    workflow::{
        History, Input, Macro, MacroError, Recording, Run, RunOptions, ask_for_demonstration, input_values, playwright,
        read_steps, save_run,
    },
};

const RUN_FORMATS: &[Format] = &[Format::Html, Format::Gif, Format::Jsonl];

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Action {
    #[default]
    Run,
    Export,
    Save,
    List,
    Steps,
    Record,
}

#[derive(Deserialize, JsonSchema)]
pub struct Workflow {
    /// `run` by default. `steps` lists the steps of your recent actions, a run or a macro, and `list` the saved macros.
    action: Option<Action>,
    /// Up to 200 of `{"do": {"tool": NAME, …}}`, `{"waitFor": {…}}`, `{"if": {when, then, else}}` and
    /// `{"while": {when, maxIterations, steps}}`. `waitFor` and `when` take the arguments of `wait_for`.
    steps: Option<Vec<Map<String, Value>>>,
    /// A macro as `export` gives it, or one of BrowserTrace's, to run or to save.
    r#macro: Option<Map<String, Value>>,
    /// The saved macro to run, as `NAME` or `SITE/NAME`; or the name to export or save under. For `record`, the
    /// task that the person is asked to show, in up to 60 characters.
    name: Option<String>,
    /// The run to export or save, or `last`. Without it, this agent's recent actions in one tab.
    #[serde(rename = "runId")]
    run_id: Option<String>,
    /// For `run`, the value of each `{{input:NAME}}`. For `export` and `save`, a name for each typed value or
    /// part of a URL that should become an input, as `{NAME: value}`.
    inputs: Option<Map<String, Value>>,
    /// For `export` and `save`, the steps to keep, by their numbers in `steps`, such as `1,2?,4-6`. A `?` makes a step
    /// optional.
    keep: Option<String>,
    /// A run as a report (`.html`), a film (`.gif`), its trace (`.jsonl`) or a Playwright test (`.spec.ts`); for
    /// `export`, also the macro (`.json`).
    #[schemars(with = "Option<String>")]
    output_file: Option<OutputName>,
}

impl Tool for Workflow {
    const NAME: &str = "workflow";
    const DESCRIPTION: &str = "Run steps in one call: {do:{tool,…arguments}}, {waitFor:{…}}, {if:{when,then,else}}, \
        {while:{when,maxIterations,steps}}; when is like wait_for. export or save turns a runId, or your recent \
        actions, into a macro; inputs {name:value} makes parameters; keep picks steps. Replay by name or macro, with \
        inputs. output_file .html or .gif films a run; .spec.ts is a Playwright test. record: the person shows name.";
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars];
    const HANDLES_CANCELLATION: bool = true;
    const PANEL_WORDING: PanelWording = &[
        ("export", "Export a macro {}"),
        ("save", "Save a macro {}"),
        ("record", "Ask you to show a task: {}"),
        ("list", "List saved macros"),
        ("steps", "List recorded steps {}"),
        ("run", "Run a series of steps {}"),
        ("", "Run a series of steps {}"),
    ];

    fn scope(&self) -> Result<Scope> {
        let action = self.action.unwrap_or_default();
        let given = [self.steps.is_some(), self.r#macro.is_some(), self.name.is_some(), self.run_id.is_some()];
        let (is_valid, takes, formats): (_, _, &[Format]) = match (action, given) {
            (Action::Run, [steps, inline, name, run]) => (
                !run && [steps, inline, name].iter().filter(|is| **is).count() == 1,
                "one of steps, macro and name",
                &[Format::Html, Format::Gif, Format::Jsonl, Format::Playwright],
            ),
            (Action::Export, [steps, inline, _, run]) => {
                let formats: &[Format] = match run {
                    true => &[Format::Json, Format::Html, Format::Gif, Format::Jsonl, Format::Playwright],
                    false => &[Format::Json, Format::Playwright],
                };
                (
                    !(steps || inline && run),
                    "a runId or a macro or neither; run steps first, and give the runId",
                    formats,
                )
            }
            (Action::Save, [steps, inline, name, run]) => {
                (name && !(steps || inline && run), "a name, and a runId or a macro or neither", &[])
            }
            (Action::Steps, [steps, inline, name, run]) => (
                !steps && [inline, name, run].iter().filter(|is| **is).count() <= 1,
                "a runId, a macro, a saved macro's name, or none of them",
                &[],
            ),
            (Action::Record, _) => (
                given == [false, false, true, false] && self.inputs.is_none(),
                "only a name, which tells the person the task",
                &[],
            ),
            (Action::List, _) => (given == [false; 4], "nothing else", &[]),
        };
        if !is_valid {
            return Err(bad_combination(format!("{action} takes {takes}.")));
        }
        if self.keep.is_some() && !matches!(action, Action::Export | Action::Save) {
            return Err(bad_combination("keep goes with export and save."));
        }
        if !matches!(action, Action::Run | Action::Steps) {
            check_label("name", self.name.as_deref())?;
        }
        self.output_file.iter().try_for_each(|name| name.check_format(formats)).map(|()| Scope::Hub)
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        match self.action.unwrap_or_default() {
            Action::Run => self.perform(context).await,
            Action::Export => self.export(context).await,
            Action::Save => self.save(context).await,
            Action::Record => ask_for_demonstration(context, self.name.unwrap_or_default(), summary).await,
            Action::List => list(context),
            Action::Steps => self.list_steps(context).await,
        }
    }

    fn audit_detail(arguments: &Arguments) -> String {
        argument_words(arguments, &["action", "name"])
    }
}

impl Workflow {
    async fn perform(self, context: &ToolContext) -> Result<Reply> {
        let checks_every_step = self.steps.is_none();
        let workflow = match (self.steps, self.r#macro) {
            (Some(steps), _) => Macro::of(read_steps(steps.into())?),
            (_, Some(inline)) => Macro::read(inline.into())?,
            _ => Macro::load(context.database(), &self.name.unwrap_or_default(), |site| is_visible(context, site))?,
        };
        let inputs = workflow.bind(input_values(self.inputs.unwrap_or_default())?)?;
        let takes_screenshots =
            self.output_file.as_ref().is_some_and(|name| matches!(name.format(), Format::Html | Format::Gif));
        let options = RunOptions { takes_screenshots, checks_every_step };
        let history = History::of(context);
        let mut run = Box::pin(Run::execute(context, history.clone(), workflow, inputs, options)).await?;
        // The file is written for a failed run too. A failure to write it must not hide what the steps did.
        let saved = match &self.output_file {
            Some(file) if file.format() == Format::Playwright => {
                let recording = Recording::from(&run);
                let saving =
                    async { save_test(context, &recording, build_macro(context, &recording, None, None)?, file).await };
                saving.await
            }
            Some(file) => save_run(&run, context, file).await,
            None => Ok(Reply::default()),
        };
        let saved = saved.unwrap_or_else(|error| Reply::saying(error.to_string()));
        let reply = run.reply(context, saved).await;
        history.add_run(&context.agent, run);
        reply
    }

    /// The steps that the call is about: a macro's, a run's, or else the agent's recent actions.
    async fn recording(&mut self, context: &ToolContext, saved: Option<Macro>) -> Result<Recording> {
        let history = History::of(context);
        let recording = match (self.r#macro.take(), &self.run_id, saved) {
            (Some(inline), ..) => Recording::from(Macro::read(inline.into())?),
            (None, Some(id), _) => Recording::from(&*history.run(&context.agent, id)?),
            (None, None, Some(saved)) => Recording::from(saved),
            (None, None, None) => {
                let mut recent = history.recent(&context.agent, context.shared.tab_id.map(TabId))?;
                Box::pin(recent.read_last_messages(context)).await;
                recent
            }
        };
        Ok(match &self.keep {
            Some(list) => recording.keep(list)?,
            None => recording,
        })
    }

    fn load(&self, context: &ToolContext) -> Option<std::result::Result<Macro, MacroError>> {
        self.name.as_ref().map(|name| Macro::load(context.database(), name, |site| is_visible(context, site)))
    }

    async fn list_steps(mut self, context: &ToolContext) -> Result<Reply> {
        let saved = self.load(context).transpose()?;
        let recording = self.recording(context, saved).await?;
        let lines = recording.describe_steps(context.steps().registry(), &context.secrets.strict_masker());
        let advice = "export and save take keep, such as \"1,2?,4-6\"; ? marks an optional step";
        Ok(recording.warning.into_iter().fold(Reply::saying(advice), Reply::note).fenced("steps", lines.join("\n")))
    }

    async fn export(mut self, context: &ToolContext) -> Result<Reply> {
        if let (Some(file), Some(id)) = (&self.output_file, &self.run_id)
            && RUN_FORMATS.contains(&file.format())
        {
            let run = History::of(context).run(&context.agent, id)?;
            return save_run(&run, context, file).await;
        }
        let is_test = self.output_file.as_ref().is_some_and(|file| file.format() == Format::Playwright);
        // For a test, the name of a saved macro means that macro.
        let saved = if is_test { self.load(context).and_then(std::result::Result::ok) } else { None };
        let recording = self.recording(context, saved).await?;
        let (workflow, reply) = build_macro(context, &recording, self.name, self.inputs)?;
        if let Some(file) = self.output_file.as_ref().filter(|_| is_test) {
            return save_test(context, &recording, (workflow, reply), file).await;
        }
        let json = serde_json::json!(workflow);
        if let Some(file) = &self.output_file {
            let reply = reply.data(Data::Bytes(format!("{json:#}\n").into_bytes()));
            return context.save_output(reply, file, None).await;
        }
        let text = json.to_string();
        if reply.chars() + text.chars().count() > context.budget() {
            // A truncated macro would be useless, so fail instead of letting the reply be cut.
            return Err(MacroError::TooLongToShow(text.chars().count()).into());
        }
        Ok(reply.fenced("macro", text))
    }

    async fn save(mut self, context: &ToolContext) -> Result<Reply> {
        let recording = self.recording(context, None).await?;
        let (workflow, reply) = build_macro(context, &recording, self.name.clone(), self.inputs)?;
        let start = workflow.first_url(context.steps().registry()).and_then(|url| parse_url("startUrl", url).ok());
        let Some((site, start)) = start.and_then(|url| Some((Site::to_remember(url.as_str())?, url))) else {
            return Err(invalid(
                "startUrl",
                "a macro is saved under its start URL's site, and this one has none; export it to a file",
            ));
        };
        context.gate.require_grant(start.as_str(), Effect::Acts).await?;
        let name = self.name.unwrap_or_default();
        workflow.save(context.steps().registry(), context.database(), &site, &name)?;
        Ok(Reply::saying(format!("saved {} for {site}", quoted(&name, 60))).then(reply))
    }
}

/// Builds the macro to export or save, and a reply that summarizes its steps and inputs.
fn build_macro(
    context: &ToolContext,
    recording: &Recording,
    name: Option<String>,
    inputs: Option<Arguments>,
) -> Result<(Macro, Reply)> {
    let (tools, masker) = (context.steps().registry(), context.secrets.strict_masker());
    let mut workflow = recording.export(tools, input_values(inputs.unwrap_or_default())?, &masker)?;
    workflow.name = name.or(workflow.name);
    workflow.check_step_count()?;
    let headline = Reply::saying(summary(&workflow));
    Ok((workflow, recording.warnings(tools, &masker).into_iter().fold(headline, Reply::note)))
}

async fn save_test(
    context: &ToolContext,
    recording: &Recording,
    (workflow, mut reply): (Macro, Reply),
    file: &OutputName,
) -> Result<Reply> {
    if !playwright::has_assertions(&workflow) {
        reply =
            reply.note("warning: no outcome was recorded, so the test asserts nothing; end the steps with a wait_for");
    }
    reply = playwright::warnings(&workflow).into_iter().fold(reply, Reply::note);
    let test = playwright::render(&workflow, &recording.values)?;
    context.save_output(reply.data(Data::Bytes(test.into_bytes())), file, None).await
}

fn is_visible(context: &ToolContext, site: &Site) -> bool {
    context.gate.may_list(&format!("https://{site}/"))
}

fn summary(workflow: &Macro) -> String {
    let describe = |(name, input): (String, Input)| match (input.secret, input.default) {
        (true, _) => format!("{} (secret)", quoted(&name, 60)),
        (false, Some(_)) => format!("{} (optional)", quoted(&name, 60)),
        (false, None) => quoted(&name, 60),
    };
    let inputs: Vec<_> = workflow.all_inputs().into_iter().map(describe).collect();
    let inputs = if inputs.is_empty() { "no inputs".to_owned() } else { format!("inputs {}", inputs.join(", ")) };
    let optional = match workflow.optional_step_count() {
        0 => String::new(),
        count => format!(" ({count} optional)"),
    };
    format!("{} step{}{optional}, {inputs}", workflow.steps.len(), if workflow.steps.len() == 1 { "" } else { "s" })
}

fn list(context: &ToolContext) -> Result<Reply> {
    let database = context.database();
    let mut lines = Vec::new();
    for saved in database.saved_names(SavedKind::Macro, None).map_err(MacroError::from)? {
        if is_visible(context, &saved.site) {
            let loaded = database.load::<Macro>(&saved.site, &saved.name).ok().flatten();
            let about = loaded.map_or("not readable by this version".to_owned(), |workflow| summary(&workflow));
            lines.push(format!("{}/{}: {about}", saved.site, saved.name));
        }
    }
    Ok(Reply::saying(format!("saved macros: {}", lines.len())).fenced("macros", lines.join("\n")))
}
