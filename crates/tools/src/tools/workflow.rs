use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabwright_browser::{Result, text::quoted};
use tabwright_policy::Site;
use tabwright_state::{Effect, TabId};
use tabwright_store::SavedKind;

use crate::{
    arguments::{Format, OutputName, Shared, check_label, invalid, mismatched, web_address},
    dispatch::{Arguments, PanelWording, Scope, Tool, ToolContext, argument_words},
    response::{Data, Reply},
    workflow::{History, Macro, MacroError, Recording, Run, read_steps, texts_of},
};

const OF_A_RUN: &[Format] = &[Format::Html, Format::Gif, Format::Jsonl];

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Action {
    #[default]
    Run,
    Export,
    Save,
    List,
}

#[derive(Deserialize, JsonSchema)]
pub struct Workflow {
    /// `run` by default.
    action: Option<Action>,
    /// Up to 200 of `{"do": {"tool": NAME, …}}`, `{"waitFor": {…}}`, `{"if": {when, then, else}}` and
    /// `{"while": {when, maxIterations, steps}}`. `waitFor` and `when` take the arguments of `wait_for`.
    steps: Option<Vec<Map<String, Value>>>,
    /// A macro as `export` gives it, or one of BrowserTrace's, to run or to save.
    r#macro: Option<Map<String, Value>>,
    /// The saved macro to run, as `NAME` or `SITE/NAME`; or the name to export or save under.
    name: Option<String>,
    /// The run to export or save, or `last`. Without it, this agent's recent actions in one tab.
    #[serde(rename = "runId")]
    run_id: Option<String>,
    /// For `run`, the value of each `{{input:NAME}}`. For `export` and `save`, a name for each typed value that
    /// should become an input, as `{NAME: value}`.
    inputs: Option<Map<String, Value>>,
    /// A run as a report (`.html`), a film (`.gif`) or its trace (`.jsonl`); for `export`, also the macro (`.json`).
    #[schemars(with = "Option<String>")]
    output_file: Option<OutputName>,
}

impl Tool for Workflow {
    const NAME: &str = "workflow";
    const DESCRIPTION: &str = "Run steps in one call: {do:{tool,…arguments}}, {waitFor:{…}}, {if:{when,then,else}}, \
        {while:{when,maxIterations,steps}}; when is like wait_for. export or save turns a runId, or your recent \
        actions, into a macro; inputs {name:typed value} makes parameters. Replay by name or macro, with inputs. \
        output_file .html or .gif films a run.";
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars];
    const HANDLES_CANCELLATION: bool = true;
    const PANEL_WORDING: PanelWording = &[
        ("export", "Export a macro {}"),
        ("save", "Save a macro {}"),
        ("list", "List saved macros"),
        ("run", "Run a series of steps {}"),
        ("", "Run a series of steps {}"),
    ];

    fn scope(&self) -> Result<Scope> {
        let action = self.action.unwrap_or_default();
        let given = [self.steps.is_some(), self.r#macro.is_some(), self.name.is_some(), self.run_id.is_some()];
        let (fits, takes, formats): (_, _, &[Format]) = match (action, given) {
            (Action::Run, [steps, inline, name, run]) => (
                !run && [steps, inline, name].iter().filter(|is| **is).count() == 1,
                "one of steps, macro and name",
                OF_A_RUN,
            ),
            (Action::Export, [steps, inline, _, run]) => {
                let formats: &[Format] =
                    if run { &[Format::Json, Format::Html, Format::Gif, Format::Jsonl] } else { &[Format::Json] };
                (!steps && !inline, "no steps or macro; run them first, and give the runId", formats)
            }
            (Action::Save, [steps, inline, name, run]) => (
                name && !steps && !(inline && (run || self.inputs.is_some())),
                "a name, and a runId or a macro or neither",
                &[],
            ),
            (Action::List, _) => (given == [false; 4], "nothing else", &[]),
        };
        if !fits {
            return Err(mismatched(format!("{action} takes {takes}.")));
        }
        if action != Action::Run {
            check_label("name", self.name.as_deref())?;
        }
        self.output_file.iter().try_for_each(|name| name.check_among(formats)).map(|()| Scope::Hub)
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        match self.action.unwrap_or_default() {
            Action::Run => self.perform(context).await,
            Action::Export => self.export(context).await,
            Action::Save => self.save(context).await,
            Action::List => list(context),
        }
    }

    fn audit_detail(arguments: &Arguments) -> String {
        argument_words(arguments, &["action", "name"])
    }
}

impl Workflow {
    async fn perform(self, context: &ToolContext) -> Result<Reply> {
        let workflow = match (self.steps, self.r#macro) {
            (Some(steps), _) => Macro::of(read_steps(steps.into())?),
            (_, Some(inline)) => Macro::read(inline.into())?,
            _ => Macro::saved(context.database(), &self.name.unwrap_or_default(), |site| is_open(context, site))?,
        };
        let inputs = workflow.bind(texts_of(self.inputs.unwrap_or_default())?)?;
        let is_filmed = self.output_file.as_ref().is_some_and(|name| name.format() != Format::Jsonl);
        let mut run = Box::pin(Run::perform(context, workflow, inputs, is_filmed)).await?;
        let answer = run.answer(context, self.output_file.as_ref()).await;
        History::of(context).note_run(&context.agent, run);
        answer
    }

    /// The macro, and a note on what it takes.
    fn recorded(&mut self, context: &ToolContext) -> Result<(Macro, Reply)> {
        let history = History::of(context);
        let recording = match (self.r#macro.take(), &self.run_id) {
            (Some(inline), _) => Recording::from(Macro::read(inline.into())?),
            (None, Some(id)) => Recording::from(&*history.run(&context.agent, id)?),
            (None, None) => history.recent(&context.agent, context.shared.tab_id.map(TabId))?,
        };
        let mut made = recording.export(
            context.steps().registry(),
            texts_of(self.inputs.take().unwrap_or_default())?,
            &context.secrets.strict_masker(),
        )?;
        made.name = self.name.clone().or(made.name);
        made.check()?;
        let headline = Reply::saying(summary(&made));
        Ok((made, recording.caveat.into_iter().fold(headline, Reply::note)))
    }

    async fn export(mut self, context: &ToolContext) -> Result<Reply> {
        if let (Some(file), Some(id)) = (&self.output_file, &self.run_id)
            && OF_A_RUN.contains(&file.format())
        {
            return History::of(context).run(&context.agent, id)?.save(context, file).await;
        }
        let (made, reply) = self.recorded(context)?;
        let json = serde_json::json!(made);
        if let Some(file) = &self.output_file {
            let reply = reply.data(Data::Bytes(format!("{json:#}\n").into_bytes()));
            return context.save_output(reply, file, None).await;
        }
        let text = json.to_string();
        if reply.chars() + text.chars().count() > context.budget() {
            // Half a macro is of no use.
            return Err(MacroError::TooLongToShow(text.chars().count()).into());
        }
        Ok(reply.fenced("macro", text))
    }

    async fn save(mut self, context: &ToolContext) -> Result<Reply> {
        let (made, reply) = self.recorded(context)?;
        let start = made.first_url(context.steps().registry()).and_then(|url| web_address("startUrl", url).ok());
        let Some((site, start)) = start.and_then(|url| Some((Site::to_remember(url.as_str())?, url))) else {
            return Err(invalid(
                "startUrl",
                "a macro is saved under its start URL's site, and this one has none; export it to a file",
            ));
        };
        context.gate.require_grant(start.as_str(), Effect::Acts).await?;
        let name = self.name.unwrap_or_default();
        made.save(context.steps().registry(), context.database(), &site, &name)?;
        Ok(Reply::saying(format!("saved {} for {site}", quoted(&name, 60))).then(reply))
    }
}

fn is_open(context: &ToolContext, site: &Site) -> bool {
    context.gate.may_list(&format!("https://{site}/"))
}

fn summary(made: &Macro) -> String {
    let describe = |(name, input): (String, crate::workflow::Input)| match (input.secret, input.default) {
        (true, _) => format!("{} (secret)", quoted(&name, 60)),
        (false, Some(_)) => format!("{} (optional)", quoted(&name, 60)),
        (false, None) => quoted(&name, 60),
    };
    let inputs: Vec<_> = made.all_inputs().into_iter().map(describe).collect();
    let inputs = if inputs.is_empty() { "no inputs".to_owned() } else { format!("inputs {}", inputs.join(", ")) };
    format!("{} step{}, {inputs}", made.steps.len(), if made.steps.len() == 1 { "" } else { "s" })
}

fn list(context: &ToolContext) -> Result<Reply> {
    let database = context.database();
    let mut lines = Vec::new();
    for saved in database.saved_names(SavedKind::Macro, None).map_err(MacroError::from)? {
        if is_open(context, &saved.site) {
            let loaded = database.load::<Macro>(&saved.site, &saved.name).ok().flatten();
            let about = loaded.map_or("not readable by this version".to_owned(), |made| summary(&made));
            lines.push(format!("{}/{}: {about}", saved.site, saved.name));
        }
    }
    Ok(Reply::saying(format!("saved macros: {}", lines.len())).fenced("macros", lines.join("\n")))
}
