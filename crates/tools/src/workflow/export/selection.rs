//! Lists a recording's steps, leaves out those that were not chosen, and marks those that a replay may do without.

use std::collections::{BTreeMap, HashMap};

use serde_json::Value;
use tabwright_browser::{dom::locators, text::quoted};
use tabwright_policy::Masker;

use super::Recording;
use crate::{
    dispatch::Registry,
    workflow::{
        format::{Macro, MacroError, Step, TARGET_KEYS},
        record::StepRecord,
    },
};

const MAX_VALUE_CHARS: usize = 100;

/// Reads a list such as `1,2?,4-6` into the index of each step, and whether it is to be optional.
fn parse_choice(list: &str, count: usize) -> Result<BTreeMap<usize, bool>, MacroError> {
    let mut chosen = BTreeMap::new();
    for part in list.split([',', ' ']).filter(|part| !part.is_empty()) {
        let range = part.trim_end_matches('?');
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let number = |text: &str| text.parse().ok().filter(|number| (1..=count).contains(number));
        let last = if last.is_empty() { Some(count) } else { number(last) };
        let Some((first, last)) = number(first).zip(last).filter(|(first, last)| first <= last) else {
            let problem =
                format!("write it like \"1,2?,4-6\", with numbers from 1 to {count}; ? makes a step optional");
            return Err(MacroError::at("keep", problem));
        };
        for index in first - 1..last {
            *chosen.entry(index).or_default() |= part.ends_with('?');
        }
    }
    Ok(chosen)
}

impl Recording {
    pub(super) fn record_of(&self, index: usize) -> Option<&StepRecord> {
        self.records.get(&format!("steps[{index}]"))
    }

    /// Keeps the steps that `list` names by their numbers in `describe_steps`. Only those with a `?` are optional.
    pub fn keep(&self, list: &str) -> Result<Self, MacroError> {
        let (mut workflow, mut records) = (self.workflow.clone(), HashMap::new());
        let chosen = parse_choice(list, self.workflow.steps.len())?;
        workflow.steps.clear();
        for (new, (&old, &is_optional)) in chosen.iter().enumerate() {
            let mut step = self.workflow.steps[old].clone();
            match &mut step {
                Step::Do(action) if action.has_target() || !is_optional || self.has_coordinate(old) => {
                    action.optional = is_optional;
                }
                _ if is_optional => {
                    return Err(MacroError::at(
                        "keep",
                        format!("step {} has no target, so it cannot be optional", old + 1),
                    ));
                }
                _ => {}
            }
            workflow.steps.push(step);
            let moved = self.records.iter().filter_map(|(path, record)| {
                Some((format!("steps[{new}]{}", path.strip_prefix(&format!("steps[{old}]"))?), record.clone()))
            });
            records.extend(moved);
        }
        // If the steps that led to the first one's page are left out, the macro starts on that page.
        let url_before = |index| self.record_of(index).map(|record| &record.url_before).filter(|url| !url.is_empty());
        if chosen.keys().next().and_then(|&first| url_before(first)).is_some_and(|url| Some(url) != url_before(0)) {
            workflow.start_url = None;
        }
        Ok(Self {
            workflow,
            records,
            refs: self.refs.clone(),
            values: self.values.clone(),
            warning: self.warning.clone(),
        })
    }

    fn has_coordinate(&self, index: usize) -> bool {
        self.record_of(index).is_some_and(|record| !record.at_coordinates.is_empty())
    }

    /// Makes optional the clicks that dismiss a dialog which came with the page, such as a welcome or a consent
    /// banner. A dialog that an earlier step opened, or in which the task's own work is done, is not one of those.
    pub(super) fn mark_one_time_steps(mut self) -> Self {
        let wrote = |record: &StepRecord| record.observed.as_ref().is_some_and(|observed| observed.wrote());
        let in_dialog = StepRecord::is_in_dialog;
        let records: Vec<_> =
            (0..self.workflow.steps.len()).map(|index| self.record_of(index).cloned().unwrap_or_default()).collect();
        let mut has_just_arrived = true;
        for (index, record) in records.iter().enumerate() {
            let later = &records[index + 1..];
            let mut rest_of_dialog = records[index..].iter().take_while(|record| in_dialog(record));
            let is_one_time = has_just_arrived
                && in_dialog(record)
                && !rest_of_dialog.any(|record| record.enters_value)
                && later.iter().any(|record| record.observed.is_some() && !in_dialog(record))
                && (!wrote(record) || later.iter().any(wrote));
            if let (Step::Do(action), true) = (&mut self.workflow.steps[index], is_one_time) {
                action.optional = true;
            }
            has_just_arrived = record.loaded_a_page || is_one_time || (has_just_arrived && record.observed.is_none());
        }
        self
    }

    /// A numbered line for each step. It holds no secret, since it describes the step as a macro would have it.
    pub fn describe_steps(&self, tools: &Registry, masker: &Masker) -> Vec<String> {
        let last_action = self.last_action();
        let line = |(index, step): (usize, &Step)| {
            // By itself each step is the last, and has an outcome that it would not have in the whole macro.
            let has_outcome = last_action == Some(format!("steps[{index}]"))
                || self.record_of(index).and_then(|record| record.observed.as_ref()).is_none_or(|it| it.wrote());
            let exported = self.keep(&(index + 1).to_string()).map_err(Into::into);
            let what = match exported.and_then(|one| one.export(tools, Default::default(), masker)) {
                Ok(Macro { steps, .. }) => {
                    steps.iter().map(|step| describe(step, has_outcome)).collect::<Vec<_>>().join("; ")
                }
                Err(failure) => format!("{}: {}", step.tool(), failure.to_string().replace("`steps[0]`", "it")),
            };
            let mark = if matches!(step, Step::Do(action) if action.optional) { "?" } else { "" };
            format!("{}{mark} {what}", index + 1)
        };
        self.workflow.steps.iter().enumerate().map(line).collect()
    }
}

/// The step on one line, as in `computer left_click button "Save" → POST /save 200`.
pub fn describe(step: &Step, with_outcome: bool) -> String {
    let (keyword, arguments) = step.arguments();
    let argument = |(name, value): (&String, &Value)| match (serde_json::from_value(value.clone()), value) {
        (Ok(locator), _) if TARGET_KEYS.contains(&name.as_str()) => locators::describe(&locator),
        (_, Value::String(text)) if name == "action" => text.escape_debug().to_string(),
        (_, Value::String(text)) => format!("{name} {}", quoted(text, MAX_VALUE_CHARS)),
        _ => format!("{name} {}", tabwright_browser::text::shortened(&value.to_string(), MAX_VALUE_CHARS)),
    };
    let (name, outcome) = match step {
        Step::Do(action) => {
            (&*action.tool, action.expect.as_ref().filter(|expect| with_outcome && expect.has_outcome()))
        }
        _ => (keyword.trim_end_matches(".when"), None),
    };
    let words = std::iter::once(name.to_owned()).chain(arguments.iter().map(argument));
    words.chain(outcome.map(|expect| format!("→ {}", expect.describe()))).collect::<Vec<_>>().join(" ")
}
