//! Converts BrowserTrace's macro files. A step that has no equivalent here is an error, and is never silently skipped.

use serde::Deserialize;
use serde_json::{Value, json};
use tabwright_protocol::page::locators::Locator;

use super::{Action, Macro, MacroError, Step, deserialize_at};
use crate::dispatch::Arguments;

const DEFAULT_WAIT_MS: f64 = 250.0;
const PIXELS_PER_TICK: f64 = 100.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    schema_version: u32,
    name: Option<String>,
    start_url: Option<String>,
    workflow: Workflow,
}

#[derive(Deserialize)]
struct Workflow {
    steps: Vec<SourceStep>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum SourceStep {
    Do(Box<Fields>),
    WaitFor(Box<Fields>),
    If {
        when: Box<Fields>,
        #[serde(default)]
        then: Vec<SourceStep>,
        #[serde(default)]
        r#else: Vec<SourceStep>,
    },
    While {
        when: Box<Fields>,
        max_iterations: Option<u32>,
        steps: Vec<SourceStep>,
    },
}

/// The fields of all of BrowserTrace's actions and conditions. `type` decides which of them apply.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Fields {
    r#type: String,
    #[serde(alias = "locator", alias = "toLocator", alias = "toTarget")]
    target: Option<SourceLocator>,
    #[serde(alias = "fromLocator")]
    from_target: Option<SourceLocator>,
    #[serde(alias = "fromUid", alias = "toUid")]
    uid: Option<String>,
    #[serde(alias = "toX")]
    x: Option<f64>,
    #[serde(alias = "toY")]
    y: Option<f64>,
    from_x: Option<f64>,
    from_y: Option<f64>,
    text: Option<String>,
    append: bool,
    key: Option<String>,
    modifiers: Vec<String>,
    button: Option<String>,
    delta_x: f64,
    delta_y: f64,
    duration_ms: Option<f64>,
    state: Option<String>,
    timeout_ms: Option<u64>,
    idle_ms: Option<u64>,
    full_page: bool,
    output: Option<String>,
    name: Option<String>,
}

#[derive(Deserialize)]
struct SourceLocator {
    strategies: Vec<Strategy>,
    nth: Option<usize>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", content = "value", rename_all = "lowercase")]
enum Strategy {
    Css(String),
    Xpath(String),
}

impl SourceLocator {
    fn converted(&self) -> Locator {
        let selector = |strategy: &Strategy| match strategy {
            Strategy::Css(value) => format!("css={value}"),
            Strategy::Xpath(value) => format!("xpath={value}"),
        };
        Locator { locators: self.strategies.iter().map(selector).collect(), nth: self.nth, fingerprint: None }
    }
}

pub fn convert(file: Value) -> Result<Macro, MacroError> {
    let File { schema_version, name, start_url, workflow } = deserialize_at(file, "")?;
    if schema_version != 1 {
        return Err(MacroError::Version(schema_version.into()));
    }
    let mut converted = Macro::of(steps(&workflow.steps, "workflow.steps")?);
    // BrowserTrace's files do not say whether they sign in, so that is guessed.
    converted.expects_sign_in = start_url.as_deref().is_some_and(crate::workflow::sign_in::is_sign_in_url)
        || json!(converted.steps).to_string().to_lowercase().contains("password");
    (converted.name, converted.start_url) = (name, start_url.filter(|url| !url.is_empty()));
    Ok(converted)
}

fn steps(source: &[SourceStep], list: &str) -> Result<Vec<Step>, MacroError> {
    let mut converted_steps = Vec::new();
    for (index, step) in source.iter().enumerate() {
        let path = format!("{list}[{index}]");
        let invalid = |problem| MacroError::at(&path, problem);
        match step {
            SourceStep::Do(fields) if fields.r#type != "wait_for" => {
                converted_steps.extend(fields.actions().map_err(invalid)?)
            }
            SourceStep::Do(fields) | SourceStep::WaitFor(fields) => {
                converted_steps.push(Step::WaitFor(fields.condition().map_err(invalid)?))
            }
            SourceStep::If { when, then, r#else } => converted_steps.push(Step::If {
                when: when.condition().map_err(invalid)?,
                then: steps(then, &format!("{path}.if.then"))?,
                r#else: steps(r#else, &format!("{path}.if.else"))?,
            }),
            SourceStep::While { when, max_iterations, steps: inner } => converted_steps.push(Step::While {
                when: when.condition().map_err(invalid)?,
                max_iterations: *max_iterations,
                steps: steps(inner, &format!("{path}.while.steps"))?,
            }),
        }
    }
    Ok(converted_steps)
}

fn without_nulls(object: Value) -> Arguments {
    let Value::Object(mut arguments) = object else { unreachable!("callers write an object") };
    arguments.retain(|_, value| !value.is_null());
    arguments
}

impl Fields {
    fn locator(&self) -> Result<Option<Locator>, String> {
        match (&self.target, &self.uid) {
            (None, Some(_)) => Err("a uid holds for one visit only; export the macro with locators".into()),
            (target, _) => Ok(target.as_ref().map(SourceLocator::converted)),
        }
    }

    /// Our conditions take a single selector, so all strategies of the same kind as the first are joined into one.
    fn condition(&self) -> Result<Arguments, String> {
        let locator = self.locator()?;
        if locator.as_ref().is_some_and(|locator| locator.nth.is_some_and(|nth| nth > 0)) {
            return Err("a condition cannot have an nth; put the position into its selector".into());
        }
        let selector = locator.and_then(|locator| {
            let (kind, _) = locator.locators.first()?.split_once('=')?;
            let of_kind: Vec<_> =
                locator.locators.iter().filter_map(|it| it.strip_prefix(kind)?.strip_prefix('=')).collect();
            Some(format!("{kind}={}", of_kind.join(if kind == "css" { ", " } else { " | " })))
        });
        Ok(without_nulls(
            json!({"state": self.state, "ref": selector, "timeoutMs": self.timeout_ms, "idleMs": self.idle_ms}),
        ))
    }

    fn actions(&self) -> Result<Vec<Step>, String> {
        let target = self.locator()?;
        let step = |tool: &str, arguments| Step::Do(Action::new(tool, arguments));
        let computer = |action: &str, more: Value| {
            let coordinate = self.x.zip(self.y).filter(|_| target.is_none());
            let modifiers = Some(self.modifiers.join("+").to_lowercase()).filter(|held| !held.is_empty());
            let mut arguments = without_nulls(
                json!({"action": action, "ref": target, "coordinate": coordinate, "modifiers": modifiers}),
            );
            arguments.extend(without_nulls(more));
            step("computer", arguments)
        };
        let key = |action, keys: Option<&str>| {
            computer(action, json!({"text": keys.map(|keys| if keys == " " { "Space" } else { keys })}))
        };
        let seconds = self.duration_ms.map(|milliseconds| milliseconds / 1000.0);
        Ok(vec![match (&*self.r#type, self.button.as_deref().unwrap_or("left")) {
            ("click", button) => computer(&format!("{button}_click"), json!({})),
            ("right_click", _) => computer("right_click", json!({})),
            (action @ ("double_click" | "mouse_down" | "mouse_up"), "left") => computer(action, json!({})),
            ("move" | "hover", _) => computer("hover", json!({})),
            ("drag", "left") => {
                let from = self.from_target.as_ref().map(SourceLocator::converted);
                let coordinate = self.from_x.zip(self.from_y).filter(|_| from.is_none());
                computer(
                    "left_click_drag",
                    json!({"start_ref": from, "start_coordinate": coordinate, "duration": seconds}),
                )
            }
            ("type", _) if target.is_some() => step(
                "form_input",
                without_nulls(json!({"ref": target, "value": self.text, "append": self.append.then_some(true)})),
            ),
            ("type", _) => computer("type", json!({"text": self.text})),
            ("key_press", _) => key("key", self.key.as_deref()),
            (action @ ("key_down" | "key_up"), _) => key(action, self.key.as_deref()),
            ("select_all", _) => key("key", Some("cmd+a")),
            ("clear", _) => key("key", Some("cmd+a Backspace")),
            ("wait", _) => computer("wait", json!({"duration": seconds.unwrap_or(DEFAULT_WAIT_MS / 1000.0)})),
            ("scroll", _) => {
                let axes = [(self.delta_x, "left", "right"), (self.delta_y, "up", "down")];
                let scroll = |(pixels, back, forward): (f64, &str, &str)| {
                    let direction = if pixels < 0.0 { back } else { forward };
                    computer(
                        "scroll",
                        json!({"scroll_direction": direction, "scroll_amount": pixels.abs() / PIXELS_PER_TICK}),
                    )
                };
                return Ok(axes.into_iter().filter(|(pixels, ..)| *pixels != 0.0).map(scroll).collect());
            }
            ("screenshot", _) => {
                let stem = self.name.as_deref().unwrap_or("screenshot").trim_end_matches(".png");
                let file = (self.output.as_deref() != Some("base64")).then(|| format!("{stem}.png"));
                computer("screenshot", json!({"full_page": self.full_page.then_some(true), "output_file": file}))
            }
            ("snapshot", _) => step("read_page", without_nulls(json!({"ref_id": target}))),
            (action, button) => {
                return Err(format!("Tabwright has no action like {action:?} with the {button} button"));
            }
        }])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn converted(steps: Value) -> Result<Value, MacroError> {
        let file = json!({"kind": "browser-macro", "schemaVersion": 1, "workflow": {"steps": steps}});
        Macro::read(file).map(|converted| json!(converted.steps))
    }

    #[test]
    fn actions_and_control_flow_are_converted() {
        let target = json!({"strategies": [{"kind": "css", "value": "#a"}, {"kind": "xpath", "value": "//a"}, {"kind": "css", "value": ".b"}]});
        let converted_steps = json!({"locators": ["css=#a", "xpath=//a", "css=.b"]});
        let source = json!([
            {"do": {"type": "type", "locator": target, "text": "hi"}},
            {"do": {"type": "scroll", "deltaY": -250}},
            {"while": {"when": {"state": "visible", "target": target}, "steps": [{"do": {"type": "click", "x": 3, "y": 4}}]}},
        ]);
        let expected = json!([
            {"do": {"tool": "form_input", "ref": converted_steps, "value": "hi"}},
            {"do": {"tool": "computer", "action": "scroll", "scroll_direction": "up", "scroll_amount": 2.5}},
            {"while": {
                "when": {"state": "visible", "ref": "css=#a, .b"},
                "steps": [{"do": {"tool": "computer", "action": "left_click", "coordinate": [3.0, 4.0]}}],
            }},
        ]);
        assert_eq!(converted(source).unwrap(), expected);
    }

    #[test]
    fn what_cannot_be_replayed_is_named() {
        for action in [json!({"type": "click", "uid": "m_1"}), json!({"type": "teleport"})] {
            let error = converted(json!([{"do": {"type": "wait"}}, {"do": action}])).unwrap_err();
            assert!(error.to_string().starts_with("`workflow.steps[1]`"), "{error}");
        }
    }
}
