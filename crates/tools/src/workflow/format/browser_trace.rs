//! Converts BrowserTrace's macro files. A step that has no equivalent here is an error, and is never silently skipped.

use serde::Deserialize;
use serde_json::{Value, json};
use tabwright_protocol::page::locators::Locator;

use super::{Action, Macro, MacroError, Step, deserialize_at};
use crate::dispatch::Arguments;

const DEFAULT_WAIT_MS: f64 = 250.0;
const PIXELS_PER_TICK: f64 = 100.0;
/// The modifier keys of the DevTools protocol, from the lowest bit.
const MODIFIER_BITS: [&str; 4] = ["alt", "ctrl", "meta", "shift"];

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
    modifiers: Option<Modifiers>,
    /// BrowserTrace reads this only for `mouse_down` and `mouse_up`.
    button: Option<String>,
    delay_after_ms: f64,
    condition: Option<String>,
    pattern: Option<String>,
    url: Option<String>,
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
#[serde(untagged, expecting = "it must be a number from 0 to 15, or a list of keys")]
enum Modifiers {
    Bits(u8),
    Names(Vec<String>),
}

#[derive(PartialEq, Deserialize)]
struct SourceLocator {
    strategies: Vec<Strategy>,
    nth: Option<usize>,
}

#[derive(PartialEq, Deserialize)]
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
    let mut source = source.iter().enumerate().peekable();
    while let Some((index, step)) = source.next() {
        let path = format!("{list}[{index}]");
        let invalid = |problem| MacroError::at(&path, problem);
        match step {
            SourceStep::Do(fields) if fields.r#type != "wait_for" => {
                let release = source.next_if(|(_, next)| matches!(next, SourceStep::Do(up) if fields.clicks_with(up)));
                converted_steps.extend(fields.actions(release.is_some()).map_err(invalid)?);
                converted_steps.extend(match release {
                    Some((_, SourceStep::Do(up))) => up.pause(),
                    _ => fields.pause(),
                });
            }
            SourceStep::Do(fields) | SourceStep::WaitFor(fields) => {
                converted_steps.push(Step::WaitFor(fields.condition().map_err(invalid)?));
                converted_steps.extend(fields.pause());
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

/// BrowserTrace takes a pattern as part of the URL or as a regular expression. We wait only for a part.
fn url_part(pattern: &str) -> Result<String, String> {
    let part = pattern.trim_start_matches(".*").trim_end_matches(".*");
    let part = part.replace(r"\.", ".").replace(r"\/", "/").replace(r"\?", "?");
    if part.is_empty() || part.contains(['\\', '^', '$', '*', '|', '(', '[', '{']) || part.contains(".+") {
        return Err("Tabwright waits for a part of a URL, and not for a regular expression; give such a part".into());
    }
    Ok(part)
}

impl Fields {
    /// Whether this presses another button than the left one, and `next` releases it in the same place. Tabwright can
    /// click those buttons, but not hold them.
    fn clicks_with(&self, next: &Self) -> bool {
        (&*self.r#type, &*next.r#type) == ("mouse_down", "mouse_up")
            && matches!(self.button.as_deref(), Some("right" | "middle"))
            && (&self.button, &self.target, self.x, self.y) == (&next.button, &next.target, next.x, next.y)
    }

    fn pause(&self) -> Option<Step> {
        let arguments = without_nulls(json!({"action": "wait", "duration": self.delay_after_ms / 1000.0}));
        (self.delay_after_ms > 0.0).then(|| Step::Do(Action::new("computer", arguments)))
    }

    fn held_keys(&self) -> Option<String> {
        let keys = match self.modifiers.as_ref()? {
            Modifiers::Names(names) => names.join("+").to_lowercase(),
            // BrowserTrace holds these only while it presses a key.
            Modifiers::Bits(_) if !self.r#type.starts_with("key_") => return None,
            Modifiers::Bits(bits) => {
                let held = MODIFIER_BITS.into_iter().enumerate().filter(|(bit, _)| (bits >> bit) & 1 == 1);
                held.map(|(_, key)| key).collect::<Vec<_>>().join("+")
            }
        };
        Some(keys).filter(|keys| !keys.is_empty())
    }

    fn locator(&self) -> Result<Option<Locator>, String> {
        match (&self.target, &self.uid) {
            (None, Some(_)) => Err("a uid holds for one visit only; export the macro with locators".into()),
            (target, _) => Ok(target.as_ref().map(SourceLocator::converted)),
        }
    }

    /// Our conditions take a single selector, so all strategies of the same kind as the first are joined into one.
    fn condition(&self) -> Result<Arguments, String> {
        if self.condition.as_deref() == Some("url") {
            let part = url_part(self.pattern.as_deref().or(self.url.as_deref()).unwrap_or_default())?;
            return Ok(without_nulls(json!({"url": part, "timeoutMs": self.timeout_ms})));
        }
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

    fn actions(&self, is_released: bool) -> Result<Vec<Step>, String> {
        let target = self.locator()?;
        let step = |tool: &str, arguments| Step::Do(Action::new(tool, arguments));
        let computer = |action: &str, more: Value| {
            let coordinate = self.x.zip(self.y).filter(|_| target.is_none());
            let modifiers = self.held_keys();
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
            ("navigate", _) => Step::Do(Action::visit(self.url.as_deref().ok_or("navigate needs a url")?)),
            ("click", _) => computer("left_click", json!({})),
            (action @ ("right_click" | "double_click"), _) => computer(action, json!({})),
            ("mouse_down", button) if is_released => computer(&format!("{button}_click"), json!({})),
            (action @ ("mouse_down" | "mouse_up"), "left") => computer(action, json!({})),
            ("move" | "hover", _) => computer("hover", json!({})),
            ("drag", _) => {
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
    fn modifiers_buttons_delays_and_urls_mean_what_they_do_in_browser_trace() {
        let source = json!([
            {"do": {"type": "navigate", "url": "https://shop.test/"}},
            {"do": {"type": "key_press", "key": "k", "modifiers": 10, "delayAfterMs": 250}},
            {"do": {"type": "click", "x": 3, "y": 4, "button": "right", "modifiers": 2}},
            {"do": {"type": "mouse_down", "x": 3, "y": 4, "button": "middle"}},
            {"do": {"type": "mouse_up", "x": 3, "y": 4, "button": "middle"}},
            {"waitFor": {"condition": "url", "pattern": r".*shop\.test/done", "timeoutMs": 900}},
        ]);
        let expected = json!([
            {"do": {"tool": "navigate", "url": "https://shop.test/"}},
            {"do": {"tool": "computer", "action": "key", "modifiers": "ctrl+shift", "text": "k"}},
            {"do": {"tool": "computer", "action": "wait", "duration": 0.25}},
            {"do": {"tool": "computer", "action": "left_click", "coordinate": [3.0, 4.0]}},
            {"do": {"tool": "computer", "action": "middle_click", "coordinate": [3.0, 4.0]}},
            {"waitFor": {"url": "shop.test/done", "timeoutMs": 900}},
        ]);
        assert_eq!(converted(source).unwrap(), expected);
    }

    #[test]
    fn what_cannot_be_replayed_is_named() {
        for action in [
            json!({"type": "click", "uid": "m_1"}),
            json!({"type": "teleport"}),
            json!({"type": "mouse_down", "x": 1, "y": 1, "button": "right"}),
            json!({"type": "wait_for", "condition": "url", "pattern": r"/orders/\d+$"}),
        ] {
            let error = converted(json!([{"do": {"type": "wait"}}, {"do": action}])).unwrap_err();
            assert!(error.to_string().starts_with("`workflow.steps[1]`"), "{error}");
        }
    }
}
