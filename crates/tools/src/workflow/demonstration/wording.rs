//! A macro as the side panel shows it, in words that need no knowledge of the tools.

use serde_json::Value;
use tabwright_browser::{Result, text::shortened};
use tabwright_policy::Masker;
use tabwright_protocol::extension::macros::{MacroInput, MacroName, MacroOverview, MacroStep, StepEdit};

use super::act::{ASK_USER, GAP_PREFIX};
use crate::workflow::format::{
    Action, Input, Macro, Step,
    inputs::{names_in, placeholder},
};

const MAX_QUOTED_CHARS: usize = 60;

pub fn is_gap(action: &Action) -> bool {
    let message = action.arguments.get("message").and_then(Value::as_str);
    action.tool == ASK_USER && message.is_some_and(|message| message.starts_with(GAP_PREFIX))
}

/// Masks the text before it cuts it, and shows each input by its name.
pub fn shown(text: &str, masker: &Masker) -> String {
    let named = names_in(text).fold(text.to_owned(), |all, name| all.replace(&placeholder(name), &format!("‹{name}›")));
    shortened(&masker.mask(&named).text.split_whitespace().collect::<Vec<_>>().join(" "), MAX_QUOTED_CHARS)
}

pub fn describe(Action { tool, arguments, .. }: &Action, masker: &Masker) -> String {
    let text = |key: &str| arguments.get(key).and_then(Value::as_str).unwrap_or_default();
    let quote = |text: &str| match shown(text, masker) {
        input if input.starts_with('‹') && input.ends_with('›') => input,
        literal => format!("“{literal}”"),
    };
    let role = arguments.get("ref").and_then(|target| target["fingerprint"]["role"].as_str()).unwrap_or_default();
    let element = |key: &str| {
        let Some(fingerprint) = arguments.get(key).and_then(|target| target.get("fingerprint")) else {
            return arguments.get(key).and_then(Value::as_str).map_or("the page".into(), quote);
        };
        let names = [&fingerprint["name"], &fingerprint["attributes"]["name"]];
        let name = names.into_iter().filter_map(Value::as_str).find(|name| !name.is_empty());
        let name =
            name.map_or_else(|| format!("an unnamed {}", fingerprint["role"].as_str().unwrap_or("element")), quote);
        fingerprint["near"][0].as_str().map_or(name.clone(), |near| format!("{name} near {}", quote(near)))
    };
    let target = element("ref");
    let value = match arguments.get("value") {
        Some(Value::Array(values)) => values.iter().filter_map(Value::as_str).map(quote).collect::<Vec<_>>().join(", "),
        Some(Value::String(value)) => quote(value),
        other => other.map(Value::to_string).unwrap_or_default(),
    };
    let is_set = |key: &str| arguments.get(key) == Some(&Value::Bool(true));
    let is_toggle = matches!(role, "checkbox" | "switch" | "radio");
    let mut line = match (&**tool, text("action")) {
        ("computer", "left_click") => format!("Click {target}"),
        ("computer", "double_click") => format!("Double-click {target}"),
        ("computer", "right_click") => format!("Right-click {target}"),
        ("computer", "hover") => format!("Point at {target}"),
        ("computer", "left_click_drag") => format!("Drag {} onto {target}", element("start_ref")),
        ("computer", "key") => format!("Press {} in {target}", shown(text("text"), masker)),
        ("computer", "type") => format!("Type {} in {target}", quote(text("text"))),
        ("form_input", _) if is_toggle && text("value") == "true" => format!("Check {target}"),
        ("form_input", _) if is_toggle && text("value") == "false" => format!("Uncheck {target}"),
        ("form_input", _) if is_set("append") => format!("Add {value} to the end of {target}"),
        ("form_input", _) if value == "“”" => format!("Empty {target}"),
        ("form_input", _) => format!("Set {target} to {value}"),
        ("upload_file", _) => format!("Upload a file through {target}"),
        ("navigate", _) if text("url") == "back" => "Go back".into(),
        ("navigate", _) if text("url") == "reload" => "Reload the page".into(),
        ("navigate", _) => format!("Open {}", shown(text("url"), masker)),
        ("dialog", "accept") if !text("text").is_empty() => format!("Answer the dialog with {}", quote(text("text"))),
        ("dialog", "accept") => "Accept the dialog".into(),
        ("dialog", "dismiss") => "Dismiss the dialog".into(),
        (ASK_USER, _) if text("message").starts_with(GAP_PREFIX) => text("message").into(),
        (ASK_USER, _) => format!("Ask you: {}", quote(text("message"))),
        (tool, action) => format!("Use the tool “{tool}” {action}").trim_end().into(),
    };
    if !text("modifiers").is_empty() {
        line += &format!(" with {}", text("modifiers"));
    }
    if !text("pick").is_empty() {
        line += &format!(", and choose {}", quote(text("pick")));
    }
    if is_set("submit") {
        line += ", and press Enter";
    }
    match text("dialog") {
        "" => line,
        verb @ ("accept" | "dismiss") => format!("{line}, and {verb} the dialog"),
        answer => format!("{line}, and answer {}", quote(answer)),
    }
}

impl Macro {
    pub fn overview(&self, saved: MacroName) -> MacroOverview {
        let masker = Masker::default();
        let step = |(id, step): (usize, &Step)| {
            let what = match step {
                Step::Do(action) => describe(action, &masker),
                Step::WaitFor(_) => "Wait for the page".into(),
                Step::If { then, r#else, .. } => {
                    format!("Depending on the page, do {} or {} steps", then.len(), r#else.len())
                }
                Step::While { steps, .. } => format!("Repeat {} steps", steps.len()),
            };
            let action = if let Step::Do(action) = step { Some(action) } else { None };
            let is_optional = action.filter(|action| action.has_target()).map(|action| action.optional);
            MacroStep { id, what, is_gap: action.is_some_and(is_gap), is_optional }
        };
        let input = |(name, Input { default, secret })| MacroInput { name, default, is_secret: secret };
        MacroOverview {
            saved,
            steps: self.steps.iter().enumerate().map(step).collect(),
            inputs: self.all_inputs().into_iter().map(input).collect(),
            checks: self.checks(),
        }
    }

    /// The last outcome that a run checks, as clauses that complete "A run succeeds only if".
    pub(super) fn checks(&self) -> Vec<String> {
        let expect = self.steps.iter().rev().find_map(|step| match step {
            Step::Do(action) => action.expect.as_ref().filter(|expect| expect.has_outcome()),
            _ => None,
        });
        let Some(expect) = expect else { return Vec::new() };
        let shown = |text: &str| shown(text, &Masker::default());
        let requests: Vec<_> = expect.requests.iter().map(|it| format!("{} {}", it.method, shown(&it.path))).collect();
        let clauses = [
            (!requests.is_empty()).then(|| format!("the site accepts {}", requests.join(" or "))),
            expect.url.as_ref().map(|url| format!("the tab goes to {}", shown(url))),
            expect.message.as_ref().map(|words| format!("the page says “{}”", shown(words))),
        ];
        clauses.into_iter().flatten().collect()
    }

    /// `index` must be that of a step.
    pub fn edit_step(&mut self, index: usize, edit: StepEdit) -> Result<()> {
        match (&mut self.steps[index], edit) {
            (_, StepEdit::Drop) => drop(self.steps.remove(index)),
            (Step::Do(action), _) => action.optional = edit == StepEdit::MakeOptional && action.has_target(),
            _ => {}
        }
        let whole = serde_json::json!([self.start_url, self.steps]).to_string();
        self.inputs.retain(|name, _| whole.contains(&placeholder(name)));
        self.upgrade();
        Ok(self.check_step_count()?)
    }
}
