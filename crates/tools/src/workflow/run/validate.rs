//! Checks a whole workflow before its first step, so that a mistake in a late step does not leave the work half done.

use serde_json::Value;
use tabwright_browser::{Failure, Fault, Result};
use tabwright_protocol::{ErrorCode, agent::ToolSet, page::locators::Locator};

use crate::{
    dispatch::{ArgumentRole, Arguments, ToolContext},
    workflow::format::{Macro, MacroError, Step, TARGET_KEYS, all_steps, deserialize_at, inputs::Inputs, roles::Roles},
};

const MAX_DEPTH: usize = 5;
const MAX_ITERATIONS: u32 = 500;
const MAX_LOCATORS: usize = 20;

#[derive(Debug, thiserror::Error)]
#[error("No step was run, because of `{path}`: {cause}")]
struct BadStep {
    path: String,
    cause: Failure,
}

impl Fault for BadStep {
    fn code(&self) -> ErrorCode {
        self.cause.code()
    }
}

/// Returns the argument `key` if it is a locator, and `None` if it is a selector or absent.
pub fn locator_in(arguments: &Arguments, key: &str, path: &str) -> std::result::Result<Option<Locator>, MacroError> {
    let Some(target @ Value::Object(_)) = arguments.get(key) else { return Ok(None) };
    let path = format!("{path}.{key}");
    let locator: Locator = deserialize_at(target.clone(), &path)?;
    match (locator.locators.len(), &locator.fingerprint, locator.nth) {
        (0, None, _) => Err(MacroError::at(&path, "it needs a selector or a fingerprint")),
        (count, ..) if count > MAX_LOCATORS => {
            Err(MacroError::at(&path, format!("it can have {MAX_LOCATORS} selectors at most")))
        }
        (_, Some(_), Some(_)) => Err(MacroError::at(&path, "nth does not go with a fingerprint")),
        _ => Ok(Some(locator)),
    }
}

pub fn validate(context: &ToolContext, workflow: &Macro, inputs: &Inputs) -> Result<()> {
    workflow.check_step_count()?;
    for (path, depth, step) in all_steps(&workflow.steps, "steps", 0) {
        if depth > MAX_DEPTH {
            return Err(MacroError::TooLarge(format!("{MAX_DEPTH} levels of `if` and `while`, at `{path}`")).into());
        }
        if let Step::While { max_iterations: Some(rounds), .. } = step
            && !(1..=MAX_ITERATIONS).contains(rounds)
        {
            let problem = format!("it must be from 1 to {MAX_ITERATIONS}");
            return Err(MacroError::at(&format!("{path}.while.maxIterations"), problem).into());
        }
        if matches!(step, Step::Do(action) if action.optional && !action.has_target()) {
            let problem = "only a step with a ref can be optional; put any other in an `if`";
            return Err(MacroError::at(&format!("{path}.do.optional"), problem).into());
        }
        validate_call(context, step, inputs, format!("{path}.{}", step.arguments().0))?;
    }
    Ok(())
}

fn validate_call(context: &ToolContext, step: &Step, inputs: &Inputs, path: String) -> Result<()> {
    let (tools, tool) = (context.steps().registry(), step.tool());
    if !tools.get(tool).is_some_and(|tool| tool.is_step) {
        let valid: Vec<_> = tools.in_set(ToolSet::All).filter(|tool| tool.is_step).map(|tool| tool.name).collect();
        return Err(
            MacroError::at(&format!("{path}.tool"), format!("a step's tool is one of {}", valid.join(", "))).into()
        );
    }
    let mut arguments = inputs.fill(tools, tool, step.arguments().1, &path)?;
    if let Some(key) = ["tabId", "job"].into_iter().find(|key| arguments.contains_key(*key)) {
        return Err(MacroError::at(&format!("{path}.{key}"), "a step works in the workflow's own tab and call").into());
    }
    for key in TARGET_KEYS {
        match (locator_in(&arguments, key, &path)?, Roles::of(tools, tool, &arguments).of_argument(key)) {
            (Some(_), Some(ArgumentRole::Selector)) => {
                return Err(MacroError::at(&format!("{path}.{key}"), "a condition takes one selector").into());
            }
            // The tool knows nothing of locators. The runner will pass it a ref, so any ref will do for this check.
            (Some(_), _) => arguments[key] = "ref_1".into(),
            (None, _) => {}
        }
    }
    context.steps().parse(tool, arguments).map(drop).map_err(|cause| BadStep { path, cause }.into())
}
