//! Turns recorded steps into a macro that can be replayed later. Refs and coordinates become locators, secrets become
//! inputs, and arguments that are valid for only one visit are refused.

mod gif;
mod named_inputs;
mod outcomes;
pub mod playwright;
mod report;
mod run_file;
mod selection;

use std::collections::HashMap;

use indexmap::IndexMap;
pub use named_inputs::input_name;
use named_inputs::name_inputs;
use outcomes::{Outcomes, Place};
use serde_json::Value;
use tabwright_browser::{Fault, Result, Target};
use tabwright_policy::{Masker, is_credential_name};
use tabwright_protocol::{
    ErrorCode,
    page::locators::{Locator, RecordedLocator},
};

use super::{
    format::{
        Action, Expect, Input, Macro, NAVIGATE, Step, TARGET_KEYS, WAIT_FOR, all_steps,
        inputs::{names_in, placeholder},
        roles::Roles,
    },
    outcome::{messages::Entered, observed::Observed},
    record::StepRecord,
    run::{Run, try_enter_tab},
    sign_in::is_sign_in_url,
};
use crate::dispatch::{ArgumentRole, Arguments, Registry, ToolContext};

pub use run_file::save_run;

#[derive(Debug, thiserror::Error)]
#[error("`{path}` cannot go into a macro: {reason}")]
struct NotExportable {
    path: String,
    reason: &'static str,
}

impl Fault for NotExportable {
    fn code(&self) -> ErrorCode {
        ErrorCode::BadArguments
    }
}

/// Steps as they were written, with what was observed while they ran.
pub struct Recording {
    pub workflow: Macro,
    /// The record of each step that ran, by the step's JSON path.
    pub records: HashMap<String, StepRecord>,
    /// Locators for the steps' refs, recorded before the first step. They also cover branches that were not taken.
    pub refs: Vec<(Target, RecordedLocator)>,
    /// The values that the macro's inputs had, if the steps are those of a run.
    pub values: IndexMap<String, String>,
    /// Why the macro may be incomplete, to tell the agent.
    pub warning: Option<String>,
}

impl From<&Run> for Recording {
    fn from(run: &Run) -> Self {
        let mut workflow = run.workflow.clone();
        workflow.inputs = workflow.all_inputs();
        let warning =
            run.failure.as_ref().map(|(at, _)| format!("the run failed at step {}, so the rest is untried", at.number));
        // A step in a loop has a record for each round. Collecting in reverse keeps the first.
        let records = run.trace.iter().rev().map(|step| (step.at.path.clone(), step.record.clone())).collect();
        Self { workflow, records, refs: run.refs.clone(), values: run.inputs.values().clone(), warning }
            .mark_one_time_steps()
    }
}

impl From<Macro> for Recording {
    fn from(workflow: Macro) -> Self {
        Self { workflow, records: HashMap::new(), refs: Vec::new(), values: IndexMap::new(), warning: None }
    }
}

impl Recording {
    /// The recording of single actions, each with what was observed of it.
    pub fn of_actions(actions: impl IntoIterator<Item = (Action, StepRecord)>) -> Self {
        let mut recording = Self::from(Macro::of(Vec::new()));
        for (index, (action, record)) in actions.into_iter().enumerate() {
            let step = if action.tool == WAIT_FOR { Step::WaitFor(action.arguments) } else { Step::Do(action) };
            recording.workflow.steps.push(step);
            recording.records.insert(format!("steps[{index}]"), record);
        }
        recording.mark_one_time_steps()
    }

    /// The path of the last step that acted on the page.
    fn last_action(&self) -> Option<String> {
        let mut paths = all_steps(&self.workflow.steps, "steps", 0).into_iter().map(|(path, ..)| path);
        paths.rfind(|path| self.records.get(path).is_some_and(|record| record.observed.is_some()))
    }

    /// Reads what the page says about the last action, if the tab is still where that left it. This was not done at
    /// the time unless the action sent something, because most actions never become a macro.
    pub async fn read_last_messages(&mut self, context: &ToolContext) -> Option<()> {
        let path = self.last_action()?;
        let StepRecord { tab, watch, observed, .. } = self.records.get_mut(&path)?;
        let (watch, observed) = (watch.as_ref()?, observed.as_mut()?);
        let (context, _permit) = try_enter_tab(context, (*tab)?).await?;
        let page = context.page().ok()?;
        let mut now = watch.observe(page);
        // The action's answer may have come after its receipt.
        let was_unanswered = observed.writes().any(|request| request.is_pending);
        if was_unanswered || (now.url == observed.url && !observed.wrote()) {
            now.notices = watch.read_notices(page).await;
            *observed = if was_unanswered { now } else { Observed { notices: now.notices, ..observed.clone() } };
        }
        Some(())
    }

    fn outcomes<'a>(&self, tools: &Registry, named: &IndexMap<String, String>, masker: &'a Masker) -> Outcomes<'a> {
        let given = named.values().chain(self.values.values()).cloned();
        let entered = Entered::new(self.workflow.entered_values(tools).into_iter().chain(given));
        Outcomes { entered, masker, varies: !named.is_empty() || !self.workflow.all_inputs().is_empty() }
    }

    /// Masks whatever the steps typed into credential fields, or were given as a secret.
    fn secrets(&self) -> Masker {
        let inputs = self.workflow.all_inputs();
        let given = self.values.iter().filter(|(name, _)| inputs.get(*name).is_some_and(|input| input.secret));
        Masker::knowing(given.map(|(_, value)| value).chain(self.records.values().flat_map(|record| &record.secrets)))
    }

    /// What the agent or the person should know before relying on the macro.
    pub fn warnings(&self, tools: &Registry, masker: &Masker) -> Vec<String> {
        let last = self.last_action().and_then(|path| self.records[&path].observed.as_ref());
        let doubt = last.and_then(|observed| self.outcomes(tools, &IndexMap::new(), masker).doubt(observed));
        self.warning
            .clone()
            .into_iter()
            .chain(doubt.map(|doubt| self.secrets().mask(&doubt).text.into_owned()))
            .collect()
    }

    /// Builds the macro. `named` maps the name of each new input to the typed value that it replaces.
    pub fn export(&self, tools: &Registry, named: IndexMap<String, String>, masker: &Masker) -> Result<Macro> {
        let mut workflow = self.workflow.clone();
        workflow.upgrade();
        let mut exporter = Exporter {
            recording: self,
            tools,
            masker,
            inputs: std::mem::take(&mut workflow.inputs),
            outcomes: self.outcomes(tools, &named, masker),
            last_action: self.last_action(),
        };
        workflow.steps = exporter.steps(&self.workflow.steps, "steps", false)?;
        if let (None, [first, _, ..]) = (&workflow.start_url, &workflow.steps[..])
            && let Some(url) = navigation_url(tools, first)
        {
            workflow.start_url = Some(url.to_owned());
            workflow.steps.remove(0);
        }
        if workflow.first_url(tools).is_none() {
            let initial_url = self.records.get("steps[0]").map(|record| record.url_before.clone());
            workflow.start_url = initial_url.filter(|url| url.starts_with("http"));
        }
        workflow.start_url = workflow.start_url.map(|url| match exporter.holds_secret(&url) {
            true => exporter.as_secret(url, "start_url"),
            false => url,
        });
        workflow.expects_sign_in |= self.records.values().any(|record| {
            record.typed_password || is_sign_in_url(&record.url_before) || is_sign_in_url(&record.url_after)
        });
        workflow.inputs = exporter.inputs;
        for input in workflow.inputs.values_mut() {
            input.secret |= input.default.as_ref().is_some_and(|value| masker.mask(value).count > 0);
            input.default.take_if(|_| input.secret);
        }
        name_inputs(tools, &mut workflow, named)?;
        Ok(workflow)
    }
}

/// The URL of a step that does nothing but navigate there.
fn navigation_url<'a>(tools: &Registry, step: &'a Step) -> Option<&'a str> {
    let Step::Do(action) = step else { return None };
    action.url(tools).filter(|_| action.tool == NAVIGATE && action.arguments.len() == 1)
}

struct Exporter<'a> {
    recording: &'a Recording,
    tools: &'a Registry,
    masker: &'a Masker,
    inputs: IndexMap<String, Input>,
    outcomes: Outcomes<'a>,
    last_action: Option<String>,
}

/// The step that is being exported.
struct StepContext<'a> {
    path: &'a str,
    record: &'a StepRecord,
    /// A selector in a loop may match a different element in each round, so it is not replaced by a locator.
    in_loop: bool,
}

impl StepContext<'_> {
    fn refuse(&self, reason: &'static str) -> tabwright_browser::Failure {
        NotExportable { path: self.path.to_owned(), reason }.into()
    }
}

impl Exporter<'_> {
    fn steps(&mut self, steps: &[Step], list: &str, in_loop: bool) -> Result<Vec<Step>> {
        let (mut exported, no_record, recording) = (Vec::new(), StepRecord::default(), self.recording);
        for (index, step) in steps.iter().enumerate() {
            let path = &format!("{list}[{index}]");
            let at = &StepContext { path, record: recording.records.get(path).unwrap_or(&no_record), in_loop };
            match step {
                Step::Do(action @ Action { tool, arguments, optional, .. }) => {
                    let split = self.tools.get(tool).map(|tool| (tool.split_into_steps)(arguments));
                    for arguments in split.unwrap_or_else(|| vec![arguments.clone()]) {
                        let mut arguments = self.arguments(tool, arguments, at)?;
                        if *optional {
                            confine_to_dialog(&mut arguments, at.record);
                        }
                        exported.push(Step::Do(Action { optional: *optional, ..Action::new(tool, arguments) }));
                    }
                    if let Some(Step::Do(last)) = exported.last_mut() {
                        last.expect = action.expect.clone().or_else(|| self.expect(at));
                    }
                }
                Step::WaitFor(when) => exported.push(Step::WaitFor(self.arguments(WAIT_FOR, when.clone(), at)?)),
                Step::If { when, then, r#else } => exported.push(Step::If {
                    when: self.arguments(WAIT_FOR, when.clone(), at)?,
                    then: self.steps(then, &format!("{path}.if.then"), in_loop)?,
                    r#else: self.steps(r#else, &format!("{path}.if.else"), in_loop)?,
                }),
                Step::While { when, max_iterations, steps } => exported.push(Step::While {
                    when: self.arguments(WAIT_FOR, when.clone(), at)?,
                    max_iterations: *max_iterations,
                    steps: self.steps(steps, &format!("{path}.while.steps"), true)?,
                }),
            }
        }
        Ok(exported)
    }

    fn expect(&self, at: &StepContext) -> Option<Box<Expect>> {
        let is_last = self.last_action.as_deref() == Some(at.path);
        let place = Place { is_last, in_loop: at.in_loop, only_fills: at.record.only_fills };
        let mut expect = self.outcomes.expect(at.record.observed.as_ref()?, place)?;
        let secrets = self.recording.secrets();
        expect.message.take_if(|words| secrets.mask(words).count > 0);
        expect.ignore.retain(|words| secrets.mask(words).count == 0);
        Some(Box::new(expect))
    }

    /// Rewrites one call's arguments so that they hold no ref, coordinate or secret.
    fn arguments(&mut self, tool: &str, mut given: Arguments, at: &StepContext) -> Result<Arguments> {
        given.retain(|_, value| !value.is_null());
        let (roles, mut arguments) = (Roles::of(self.tools, tool, &given), given.clone());
        arguments.retain(|name, _| name != "tabId" && roles.of_argument(name) != Some(ArgumentRole::CallOnly));
        if arguments.keys().any(|name| roles.of_argument(name) == Some(ArgumentRole::VisitOnly)) {
            return Err(at.refuse("its region, id or cursor holds for one visit only. Run the steps without it."));
        }
        let mut field = None;
        for key in TARGET_KEYS.into_iter().filter(|key| roles.of_argument(key) == Some(ArgumentRole::Target)) {
            if let Some(recorded) = self.recorded_target(&roles, key, &mut arguments, at)? {
                let selector = arguments.get(key).and_then(Value::as_str).map(Target::new);
                let repeats = at.in_loop || arguments.get("repeat").and_then(Value::as_u64) > Some(1);
                let keeps_selector = selector
                    .is_some_and(|it| it.reference().is_none() && (repeats || names_in(&it.selector).count() > 0));
                // A selector that is used repeatedly, or that holds an input, may match another element each time.
                if !keeps_selector {
                    arguments.retain(|other, _| other != "nth" || key != "ref");
                    arguments.insert(key.into(), serde_json::json!(self.without_secrets(recorded.locator.clone())));
                }
                field = Some(recorded);
            }
        }

        let label = field.as_ref().and_then(|field| field.locator.fingerprint.as_ref()).map_or("secret", |it| &it.name);
        // If the step never ran, its selector is the only hint of what kind of field it fills.
        let is_secret_field = match &field {
            Some(field) => field.sensitive,
            None => arguments.get("ref").is_some_and(names_credential_field),
        };
        let typed_secrets = &at.record.secrets;
        for (name, value) in
            arguments.iter_mut().filter(|(name, value)| !(TARGET_KEYS.contains(&name.as_str()) && value.is_object()))
        {
            use ArgumentRole::{FieldValue, Keys, Script, SecretValue, TypedText};
            let is_entered = |role| matches!(role, Some(FieldValue | TypedText | Keys | SecretValue));
            if is_entered(roles.of_argument(name)) && value.is_number() {
                *value = value.to_string().into();
            }
            roles.try_each_text(name, value, |role, key, text| {
                let is_secret = match role {
                    Some(SecretValue) => true,
                    Some(FieldValue) => is_secret_field || typed_secrets.contains(text),
                    Some(TypedText) => is_secret_field || !typed_secrets.is_empty(),
                    Some(Keys) => !typed_secrets.is_empty(),
                    _ => false,
                };
                let is_selector = role.is_some_and(ArgumentRole::is_selector);
                if is_selector && Target::new(&*text).reference().is_some() {
                    *text = self.selector_for(key, text, at)?;
                } else if is_secret {
                    *text = self.as_secret(std::mem::take(text), label);
                } else if self.holds_secret(text) {
                    if is_selector || role == Some(Script) {
                        return Err(at.refuse("it holds a credential. Pass that as {{input:NAME}} instead."));
                    }
                    *text = self.as_secret(std::mem::take(text), if is_entered(role) { label } else { key });
                }
                Ok(())
            })?;
        }
        Ok(arguments)
    }

    /// Returns what was recorded of the target argument `key`. If the call gave a coordinate instead, this removes the
    /// coordinate from `arguments` and returns the element that was there.
    fn recorded_target(
        &self,
        roles: &Roles,
        key: &str,
        arguments: &mut Arguments,
        at: &StepContext,
    ) -> Result<Option<RecordedLocator>> {
        if let Some(selector) = arguments.get(key).and_then(Value::as_str) {
            return Ok(self.found(selector, at).cloned());
        }
        let coordinate = arguments.keys().find_map(|name| match roles.of_argument(name)? {
            ArgumentRole::Coordinate { target, nth, any_element } if target == key => {
                Some((name.clone(), nth, any_element))
            }
            _ => None,
        });
        let Some((name, nth, any_element)) = coordinate else { return Ok(None) };
        arguments.shift_remove(&name);
        match at.record.at_coordinates.get(nth).filter(|recorded| recorded.is_one_target || any_element) {
            Some(recorded) => Ok(Some(recorded.clone())),
            None => Err(at.refuse("its coordinate is on no one control, and a macro holds none. Do the step by ref.")),
        }
    }

    fn found<'a>(&'a self, selector: &str, at: &StepContext<'a>) -> Option<&'a RecordedLocator> {
        let mut known = at.record.found.iter().chain(&self.recording.refs);
        known.find(|(target, _)| target.selector == selector).map(|(_, recorded)| recorded)
    }

    /// Turns a ref into a selector, for an argument that cannot take a locator.
    fn selector_for(&self, key: &str, reference: &str, at: &StepContext) -> Result<String> {
        let locator = self.found(reference, at).map(|recorded| self.without_secrets(recorded.locator.clone()));
        let selector = locator.and_then(|locator| match locator.fingerprint {
            // A pager's links move from page to page, and a pager may appear both above and below its list. So role and
            // name identify its link better than a recorded selector does.
            Some(link) if key == "next" && !link.name.is_empty() && matches!(&*link.role, "link" | "button") => {
                Some(Target::by_role(&link.role, &link.name).selector)
            }
            _ => locator.locators.into_iter().next(),
        });
        selector.ok_or_else(|| at.refuse("its ref's element could not be described. Use a selector there."))
    }

    fn holds_secret(&self, text: &str) -> bool {
        let literal = names_in(text).fold(text.to_owned(), |text, name| text.replace(&placeholder(name), ""));
        !is_stored_secret(text) && self.masker.mask(&literal).count > 0
    }

    /// Declares a secret input for `text`, named after `label`, and returns its placeholder.
    fn as_secret(&mut self, text: String, label: &str) -> String {
        if text.is_empty() || is_stored_secret(&text) {
            return text;
        }
        let whole = names_in(&text).next().filter(|name| placeholder(name) == text).map(str::to_owned);
        let name = whole.unwrap_or_else(|| input_name(label, |name| !self.inputs.contains_key(name)));
        self.inputs.insert(name.clone(), Input { default: None, secret: true });
        placeholder(&name)
    }

    fn without_secrets(&self, mut locator: Locator) -> Locator {
        locator.locators.retain(|selector| !self.holds_secret(selector));
        if let Some(fingerprint) = &mut locator.fingerprint {
            fingerprint.near.retain(|text| !self.holds_secret(text));
            fingerprint.attributes.retain(|_, value| !self.holds_secret(value));
            for text in [&mut fingerprint.name, &mut fingerprint.section] {
                *text = self.masker.mask(text).text.into_owned();
            }
        }
        locator
    }
}

/// Makes the dialog's heading a condition of the step's target. Otherwise, once the dialog is gone, an optional step
/// could press some other "OK" or "Close".
fn confine_to_dialog(arguments: &mut Arguments, record: &StepRecord) {
    if let Some(fingerprint) = arguments.get_mut("ref").and_then(|target| target.get_mut("fingerprint"))
        && let (Some(section), None) = (fingerprint.get("section").cloned(), fingerprint.get("near"))
        && record.is_in_dialog()
    {
        fingerprint["near"] = Value::Array(vec![section]);
    }
}

fn names_credential_field(target: &Value) -> bool {
    let wording = target.as_str().or(target["fingerprint"]["name"].as_str()).unwrap_or_default();
    let mut endings = wording.match_indices(|c: char| !c.is_alphanumeric()).map(|(at, _)| &wording[..at]);
    is_credential_name(wording) || endings.any(is_credential_name)
}

/// Whether the text is exactly `{{secret:NAME}}`, which names a secret without revealing it.
fn is_stored_secret(text: &str) -> bool {
    text.strip_prefix("{{secret:").and_then(|rest| rest.strip_suffix("}}")).is_some_and(|name| !name.contains('}'))
}
