//! The `run_script` tool: runs JavaScript that calls the other tools, and saves such scripts in site memory.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use tabwright_browser::{Result, text::quoted};
use tabwright_policy::Site;
use tabwright_state::{Effect, TabId};

use crate::{
    arguments::{Format, OutputName, Shared, bad_combination, check_bytes, check_label, milliseconds},
    dispatch::{Arguments, PanelWording, Scope, Tool, ToolContext, argument_words},
    response::Reply,
    script::{self, Script, ScriptError},
};

const DEFAULT_TIMEOUT: Duration = Duration::from_mins(10);
const MAX_CODE_BYTES: usize = 200_000;
const MAX_DESCRIPTION_BYTES: usize = 1000;

#[derive(Deserialize, JsonSchema)]
pub struct RunScript {
    /// JavaScript of up to 200,000 bytes. Its value is what it returns, or else that of its last statement.
    code: Option<String>,
    /// The script's `inputs` object. With `save`, a few words on each input.
    inputs: Option<Map<String, Value>>,
    /// The saved script to run, as `NAME` or `SITE/NAME`.
    name: Option<String>,
    /// Save `code` under this name for the current tab's site, and do not run it.
    save: Option<String>,
    /// With `save`, what the script does, for later agents.
    description: Option<String>,
    /// How many milliseconds the script may take, 600,000 by default.
    #[serde(rename = "timeoutMs")]
    timeout_ms: Option<u64>,
    /// A file for the returned value. A list of objects can become a table (`.csv`, `.xlsx`).
    #[schemars(with = "Option<String>")]
    output_file: Option<OutputName>,
}

impl Tool for RunScript {
    const NAME: &str = "run_script";
    const DESCRIPTION: &str = "Run JavaScript (code) outside the page, for loops and decisions. Each tool is an async \
        function giving {text}, plus rows (extract), matches (find), value (javascript_tool), or url, tabId, changed. \
        Failures throw. save (a name) with description stores it for the site; name runs that, with inputs.";
    const SHARED: &[Shared] = &[Shared::TabId, Shared::MaxChars];
    const HANDLES_CANCELLATION: bool = true;
    const SCRIPT_RESULT: Option<&str> = None;
    const PANEL_WORDING: PanelWording = &[("save", "Save a script {}"), ("run", "Run a script {}")];

    fn scope(&self) -> Result<Scope> {
        let runs_only = self.name.is_some() || self.output_file.is_some() || self.timeout_ms.is_some();
        let has_description = self.description.as_ref().is_some_and(|text| !text.trim().is_empty());
        match self.save {
            Some(_) if self.code.is_none() || !has_description || runs_only => {
                return Err(bad_combination(
                    "`save` takes `code`, a `description` and any `inputs`, and runs nothing.",
                ));
            }
            None if self.code.is_some() == self.name.is_some() => {
                return Err(bad_combination("Give either `code` or the `name` of a saved script. `save` stores one."));
            }
            _ => {}
        }
        check_bytes("code", self.code.as_ref().map_or(0, String::len), MAX_CODE_BYTES)?;
        check_bytes("description", self.description.as_ref().map_or(0, String::len), MAX_DESCRIPTION_BYTES)?;
        check_label("save", self.save.as_deref())?;
        milliseconds("timeoutMs", self.timeout_ms, DEFAULT_TIMEOUT)?;
        self.output_file.iter().try_for_each(|name| name.check_format(Format::VALUE)).map(|()| Scope::Hub)
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let inputs = self.inputs.unwrap_or_default();
        let code = match (self.code, self.save) {
            (Some(code), Some(name)) => {
                return save(context, &name, code, &self.description.unwrap_or_default(), inputs).await;
            }
            (Some(code), None) => code,
            (None, _) => {
                let is_visible = |site: &Site| context.gate.may_list(&format!("https://{site}/"));
                let saved = Script::load(context.database(), &self.name.unwrap_or_default(), is_visible)?;
                saved.check_inputs(inputs.keys())?;
                saved.code
            }
        };
        let timeout = milliseconds("timeoutMs", self.timeout_ms, DEFAULT_TIMEOUT)?;
        self.output_file.iter().try_for_each(|name| context.check_writable(name))?;
        let report = Box::pin(script::run(context, code, inputs, timeout)).await?;
        report.into_reply(context, self.output_file.as_ref()).await
    }

    fn audit_detail(arguments: &Arguments) -> String {
        let verb = if arguments.contains_key("save") { "save" } else { "run" };
        format!("{verb} {}", argument_words(arguments, &["save", "name"]))
    }
}

async fn save(
    context: &ToolContext,
    name: &str,
    code: String,
    description: &str,
    inputs: Map<String, Value>,
) -> Result<Reply> {
    let url = context.tabs().get(context.shared.tab_id.map(TabId)).await?.info().url.clone();
    let site = Site::to_remember(&url)
        .ok_or_else(|| bad_combination("A script is saved for the current tab's site. Open that site first."))?;
    context.gate.require_grant(&url, Effect::Acts).await?;

    let masker = context.secrets.strict_masker();
    let about = |(name, value): (String, Value)| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let masked = masker.mask_named(&name, &text).text.into_owned();
        (name, masked)
    };
    let description = masker.mask(description.trim()).text.into_owned();
    let script = Script { code, description, inputs: inputs.into_iter().map(about).collect() };
    script.check_for_secrets(&masker)?;
    context.database().save(&site, name, &script).map_err(ScriptError::Store)?;
    Ok(Reply::saying(format!(
        "saved {} for {site}, without running it; inputs: {}",
        quoted(name, 60),
        script.input_list()
    )))
}
