//! From what was done to a macro: locators for targets, inputs for secrets, and nothing that lasts only one visit.

mod gif;
mod named_inputs;
mod report;

use std::collections::HashMap;

use indexmap::IndexMap;
use named_inputs::{input_name, name_inputs};
use serde_json::Value;
use tabwright_browser::{Fault, Result, Target};
use tabwright_policy::{Masker, is_credential_name};
use tabwright_protocol::{
    ErrorCode,
    page::locators::{Locator, RecordedLocator},
};

use super::{
    Run,
    format::{
        Action, Input, Macro, NAVIGATE, Step, TARGETS, WAIT_FOR,
        inputs::{names_in, placeholder},
        roles::Roles,
    },
    record::Notes,
    sign_in::is_sign_in_address,
};
use crate::dispatch::{ArgumentRole, Arguments, Registry};

#[derive(Debug, thiserror::Error)]
#[error("`{path}` cannot go into a macro: {reason}")]
struct Unportable {
    path: String,
    reason: &'static str,
}

impl Fault for Unportable {
    fn code(&self) -> ErrorCode {
        ErrorCode::BadArguments
    }
}

/// Steps as they were given, and what was noted as they ran.
pub struct Recording {
    pub workflow: Macro,
    /// By path.
    pub notes: HashMap<String, Notes>,
    pub refs: Vec<(Target, RecordedLocator)>,
    /// What the agent should know of the macro.
    pub caveat: Option<String>,
}

impl From<&Run> for Recording {
    fn from(run: &Run) -> Self {
        let mut workflow = run.workflow.clone();
        workflow.inputs = workflow.all_inputs();
        let caveat =
            run.failure.as_ref().map(|(at, _)| format!("the run failed at step {}, so the rest is untried", at.number));
        Self { workflow, notes: run.notes(), refs: run.refs.clone(), caveat }
    }
}

impl From<Macro> for Recording {
    fn from(workflow: Macro) -> Self {
        Self { workflow, notes: HashMap::new(), refs: Vec::new(), caveat: None }
    }
}

impl Recording {
    /// `named` gives typed values the names of inputs.
    pub fn export(&self, tools: &Registry, named: IndexMap<String, String>, masker: &Masker) -> Result<Macro> {
        let mut made = self.workflow.clone();
        let mut exporter = Exporter { recording: self, tools, masker, inputs: std::mem::take(&mut made.inputs) };
        made.steps = exporter.steps(&self.workflow.steps, "steps", false)?;
        if let (None, [first, _, ..]) = (&made.start_url, &made.steps[..])
            && let Some(url) = plain_visit(tools, first)
        {
            made.start_url = Some(url.to_owned());
            made.steps.remove(0);
        }
        let began_at = self.notes.get("steps[0]").map(|notes| &notes.url_before).filter(|url| url.starts_with("http"));
        let began_at = began_at.filter(|_| made.first_url(tools).is_none());
        made.start_url = made.start_url.or(began_at.cloned()).map(|url| exporter.unless_secret(url, "start_url"));
        made.expects_sign_in |= self.notes.values().any(|notes| {
            notes.typed_password || is_sign_in_address(&notes.url_before) || is_sign_in_address(&notes.url_after)
        });
        made.inputs = exporter.inputs;
        for input in made.inputs.values_mut() {
            input.secret |= input.default.as_ref().is_some_and(|value| masker.mask(value).count > 0);
            input.default.take_if(|_| input.secret);
        }
        name_inputs(tools, &mut made, named)?;
        Ok(made)
    }
}

/// The URL of a step that does nothing but navigate there.
fn plain_visit<'a>(tools: &Registry, step: &'a Step) -> Option<&'a str> {
    let Step::Do(action) = step else { return None };
    action.url(tools).filter(|_| action.tool == NAVIGATE && action.arguments.len() == 1)
}

struct Exporter<'a> {
    recording: &'a Recording,
    tools: &'a Registry,
    masker: &'a Masker,
    inputs: IndexMap<String, Input>,
}

/// The step that is being exported.
struct Context<'a> {
    path: &'a str,
    notes: &'a Notes,
    /// A selector in a loop finds another element each round, so it stays as it was written.
    in_loop: bool,
}

impl Context<'_> {
    fn refuse(&self, reason: &'static str) -> tabwright_browser::Failure {
        Unportable { path: self.path.to_owned(), reason }.into()
    }
}

impl Exporter<'_> {
    fn steps(&mut self, steps: &[Step], list: &str, in_loop: bool) -> Result<Vec<Step>> {
        let (mut exported, untried, recording) = (Vec::new(), Notes::default(), self.recording);
        for (index, step) in steps.iter().enumerate() {
            let path = &format!("{list}[{index}]");
            let at = &Context { path, notes: recording.notes.get(path).unwrap_or(&untried), in_loop };
            match step {
                Step::Do(Action { tool, arguments }) => {
                    let split = self.tools.get(tool).map(|tool| (tool.split_into_steps)(arguments));
                    for arguments in split.unwrap_or_else(|| vec![arguments.clone()]) {
                        exported
                            .push(Step::Do(Action { arguments: self.call(tool, arguments, at)?, tool: tool.clone() }));
                    }
                }
                Step::WaitFor(condition) => exported.push(Step::WaitFor(self.call(WAIT_FOR, condition.clone(), at)?)),
                Step::If { when, then, r#else } => exported.push(Step::If {
                    when: self.call(WAIT_FOR, when.clone(), at)?,
                    then: self.steps(then, &format!("{path}.if.then"), in_loop)?,
                    r#else: self.steps(r#else, &format!("{path}.if.else"), in_loop)?,
                }),
                Step::While { when, max_iterations, steps } => exported.push(Step::While {
                    when: self.call(WAIT_FOR, when.clone(), at)?,
                    max_iterations: *max_iterations,
                    steps: self.steps(steps, &format!("{path}.while.steps"), true)?,
                }),
            }
        }
        Ok(exported)
    }

    fn call(&mut self, tool: &str, mut arguments: Arguments, at: &Context) -> Result<Arguments> {
        arguments.retain(|_, value| !value.is_null());
        let roles = Roles::of(self.tools, tool, &arguments);
        arguments.retain(|name, _| name != "tabId" && roles.of_argument(name) != Some(ArgumentRole::CallOnly));
        if arguments.keys().any(|name| roles.of_argument(name) == Some(ArgumentRole::VisitOnly)) {
            return Err(at.refuse("its region, id or cursor holds for one visit only. Run the steps without it."));
        }
        let mut field = None;
        for key in TARGETS.into_iter().filter(|key| roles.of_argument(key) == Some(ArgumentRole::Target)) {
            if let Some(portrait) = self.portrait_for(&roles, key, &mut arguments, at)? {
                let selector = arguments.get(key).and_then(Value::as_str).map(Target::new);
                let repeats = at.in_loop || arguments.get("repeat").and_then(Value::as_u64) > Some(1);
                let stays = selector
                    .is_some_and(|it| it.reference().is_none() && (repeats || names_in(&it.selector).count() > 0));
                if !stays {
                    arguments.retain(|other, _| other != "nth" || key != "ref");
                    arguments.insert(key.into(), serde_json::json!(self.without_secrets(portrait.locator.clone())));
                }
                field = Some(portrait);
            }
        }

        let label = field.as_ref().and_then(|field| field.locator.fingerprint.as_ref()).map_or("secret", |it| &it.name);
        // Of a step that never ran, only its selector tells what field it fills.
        let is_secret_field = match &field {
            Some(field) => field.sensitive,
            None => arguments.get("ref").is_some_and(sounds_secret),
        };
        let typed_secrets = &at.notes.secrets;
        for (name, value) in
            arguments.iter_mut().filter(|(name, value)| !(TARGETS.contains(&name.as_str()) && value.is_object()))
        {
            use ArgumentRole::{FieldValue, Keys, Script, SecretValue, TypedText};
            let is_entered = |role| matches!(role, Some(FieldValue | TypedText | Keys | SecretValue));
            if is_entered(roles.of_argument(name)) && value.is_number() {
                *value = value.to_string().into();
            }
            roles.try_each_text(name, value, |role, key, text| {
                let went_into_secret = match role {
                    Some(SecretValue) => true,
                    Some(FieldValue) => is_secret_field || typed_secrets.contains(text),
                    Some(TypedText) => is_secret_field || !typed_secrets.is_empty(),
                    Some(Keys) => !typed_secrets.is_empty(),
                    _ => false,
                };
                let is_selector = role.is_some_and(ArgumentRole::is_selector);
                if is_selector && Target::new(&*text).reference().is_some() {
                    *text = self.selector_for(key, text, at)?;
                } else if went_into_secret {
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

    /// What the target under `key`, or the coordinate that stands in for it, turned out to be.
    fn portrait_for(
        &self,
        roles: &Roles,
        key: &str,
        arguments: &mut Arguments,
        at: &Context,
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
        match at.notes.pointed.get(nth).filter(|portrait| portrait.is_one_target || any_element) {
            Some(portrait) => Ok(Some(portrait.clone())),
            None => Err(at.refuse("its coordinate is on no one control, and a macro holds none. Do the step by ref.")),
        }
    }

    fn found<'a>(&'a self, selector: &str, at: &Context<'a>) -> Option<&'a RecordedLocator> {
        let mut known = at.notes.found.iter().chain(&self.recording.refs);
        known.find(|(target, _)| target.selector == selector).map(|(_, portrait)| portrait)
    }

    /// For arguments that take one selector and no locator.
    fn selector_for(&self, key: &str, reference: &str, at: &Context) -> Result<String> {
        let locator = self.found(reference, at).map(|portrait| self.without_secrets(portrait.locator.clone()));
        let selector = locator.and_then(|locator| match locator.fingerprint {
            // A pager's links change places from page to page, and it may stand both above and below its list.
            Some(was) if key == "next" && !was.name.is_empty() && matches!(&*was.role, "link" | "button") => {
                Some(Target::by_role(&was.role, &was.name).selector)
            }
            _ => locator.locators.into_iter().next(),
        });
        selector.ok_or_else(|| at.refuse("its ref's element could not be described. Use a selector there."))
    }

    fn holds_secret(&self, text: &str) -> bool {
        let literal = names_in(text).fold(text.to_owned(), |text, name| text.replace(&placeholder(name), ""));
        !is_stored_secret(text) && self.masker.mask(&literal).count > 0
    }

    fn unless_secret(&mut self, text: String, label: &str) -> String {
        if self.holds_secret(&text) { self.as_secret(text, label) } else { text }
    }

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

fn sounds_secret(target: &Value) -> bool {
    let wording = target.as_str().or(target["fingerprint"]["name"].as_str()).unwrap_or_default();
    let mut endings = wording.match_indices(|c: char| !c.is_alphanumeric()).map(|(at, _)| &wording[..at]);
    is_credential_name(wording) || endings.any(is_credential_name)
}

fn is_stored_secret(text: &str) -> bool {
    text.strip_prefix("{{secret:").and_then(|rest| rest.strip_suffix("}}")).is_some_and(|name| !name.contains('}'))
}
