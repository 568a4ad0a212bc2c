//! Writes a macro as a test for Playwright Test. What its steps expect becomes the test's assertions.

mod expressions;

use expressions::{chord, from_environment, in_any_frame, is_in_frame, literal, locator, regex, text, text_with, url};
use indexmap::IndexMap;
use serde_json::Value;
use tabwright_browser::{Fault, Result};
use tabwright_protocol::ErrorCode;

use crate::{
    dispatch::Arguments,
    workflow::{
        format::{Action, Expect, Macro, Step, all_steps},
        outcome::urls::regex_source,
        run::DEFAULT_ITERATIONS,
    },
};

/// Functions that tests may need, separated by blank lines.
const HELPERS: &str = include_str!("helpers.ts.txt");

#[derive(Debug, thiserror::Error)]
#[error("Step {number} cannot go into a Playwright test: {reason}. Leave it out with keep.")]
struct NoEquivalent {
    number: usize,
    reason: String,
}

impl Fault for NoEquivalent {
    fn code(&self) -> ErrorCode {
        ErrorCode::BadArguments
    }
}

/// Statements, or why there can be none.
type Lines = std::result::Result<Vec<String>, String>;

/// Whether the test will check anything besides finding its targets.
pub fn has_assertions(workflow: &Macro) -> bool {
    all_steps(&workflow.steps, "", 0).into_iter().any(|(_, _, step)| match step {
        Step::Do(action) => action.expect.as_ref().is_some_and(|expect| expect.has_outcome()),
        step => matches!(step, Step::WaitFor(_)),
    })
}

/// The roles of the fields that the test can set. An element without a role is known by its tag.
const SETTABLE_ROLES: &str = "checkbox combobox input listbox menuitemcheckbox menuitemradio radio radiogroup \
    searchbox select slider spinbutton switch textarea textbox";
const NEEDS_HAND: &str = "sets a custom control, which Playwright may not be able to fill; check that step by hand";

fn sets_custom_control(call: &Call) -> bool {
    let role = call.fingerprint()["role"].as_str();
    role.is_some_and(|role| !SETTABLE_ROLES.split_whitespace().any(|known| known == role)) && !call.is_input_element()
}

/// A warning for each step whose code may not work as it is.
pub fn warnings(workflow: &Macro) -> Vec<String> {
    let needs_hand = |step: &Step| {
        all_steps(std::slice::from_ref(step), "", 0).into_iter().any(|(_, _, step)| {
            matches!(step, Step::Do(action) if action.tool == "form_input" && sets_custom_control(&Call(&action.arguments)))
        })
    };
    let numbered = (1_usize..).zip(&workflow.steps).filter(|(_, step)| needs_hand(step));
    numbered.map(|(number, _)| format!("warning: step {number} {NEEDS_HAND}")).collect()
}

/// `values` are those with which the macro ran. An input that is secret, or has no value, comes from the environment.
pub fn render(workflow: &Macro, values: &IndexMap<String, String>) -> Result<String> {
    let inputs = workflow.all_inputs().into_iter().map(|(name, input)| {
        let value = values.get(&name).or(input.default.as_ref()).filter(|_| !input.secret);
        let value = value.map_or_else(|| from_environment(&name), |value| literal(value));
        format!("  {}: {value},", literal(&name))
    });
    let mut body: Vec<_> = inputs.collect();
    if !body.is_empty() {
        body.insert(0, "const inputs = {".into());
        body.push("};".into());
    }
    body.extend(workflow.start_url.iter().map(|start| format!("await page.goto({});", url(start))));
    let mut arguments =
        all_steps(&workflow.steps, "", 0).into_iter().flat_map(|(.., step)| step.arguments().1.values());
    let mut writer = Writer { variables: 0, uses_frames: arguments.any(is_in_frame) };
    for index in 0..workflow.steps.len() {
        let lines = writer.step(&workflow.steps[index..]);
        body.extend(lines.map_err(|reason| NoEquivalent { number: index + 1, reason })?);
    }
    let title = literal(workflow.name.as_deref().unwrap_or("recorded task"));
    let test = block(format!("test({title}, async ({{ page }}) => {{"), body, "});").join("\n");
    // A helper may call those that come after it.
    let mut helpers = String::new();
    for helper in HELPERS.split("\n\n") {
        let name = helper.split("function ").nth(1).and_then(|rest| rest.split('(').next());
        if name.map(|name| format!("{name}(")).is_some_and(|call| test.contains(&call) || helpers.contains(&call)) {
            helpers += &format!("\n{}\n", helper.trim_end());
        }
    }
    let types: String = ["Frame", "Locator", "Page"]
        .iter()
        .filter(|name| helpers.contains(&format!(" {name}")))
        .map(|name| format!(", type {name}"))
        .collect();
    Ok(format!("import {{ expect, test{types} }} from '@playwright/test';\n\n{test}\n{helpers}"))
}

fn block(opening: String, inner: Vec<String>, closing: &str) -> Vec<String> {
    [opening].into_iter().chain(inner.into_iter().map(|line| format!("  {line}"))).chain([closing.to_owned()]).collect()
}

struct Writer {
    /// How many variables have been declared, to give each a name of its own.
    variables: usize,
    /// Some target is in a frame, so the texts that the test waits for may be there too.
    uses_frames: bool,
}

impl Writer {
    fn steps(&mut self, steps: &[Step]) -> Lines {
        (0..steps.len())
            .map(|index| self.step(&steps[index..]))
            .collect::<std::result::Result<Vec<_>, _>>()
            .map(|it| it.concat())
    }

    /// Writes the first of `steps`.
    fn step(&mut self, steps: &[Step]) -> Lines {
        Ok(match &steps[0] {
            Step::Do(action) if action.tool == "dialog" => Vec::new(),
            Step::Do(action) => {
                // Playwright must know a dialog's answer before the dialog opens.
                let answer = steps.get(1).and_then(|next| if let Step::Do(next) = next { Some(next) } else { None });
                self.action(action, answer.filter(|next| next.tool == "dialog"))?
            }
            Step::WaitFor(when) => wait(&Call(when), self.uses_frames)?,
            Step::If { when, then, r#else } => {
                let mut lines =
                    block(format!("if ({}) {{", condition(&Call(when), self.uses_frames)?), self.steps(then)?, "}");
                if !r#else.is_empty() {
                    lines.pop();
                    lines.extend(block("} else {".into(), self.steps(r#else)?, "}"));
                }
                lines
            }
            Step::While { when, max_iterations, steps } => {
                let limit = format!("expect(round).toBeLessThan({});", max_iterations.unwrap_or(DEFAULT_ITERATIONS));
                let opening = format!("for (let round = 0; {}; round++) {{", condition(&Call(when), self.uses_frames)?);
                block(opening, [vec![limit], self.steps(steps)?].concat(), "}")
            }
        })
    }

    fn variable(&mut self, stem: &str) -> String {
        self.variables += 1;
        format!("{stem}{}", self.variables)
    }

    fn action(&mut self, action: &Action, dialog: Option<&Action>) -> Lines {
        let call = Call(&action.arguments);
        let answer = dialog.map(|it| Call(&it.arguments)).and_then(|it| it.get("text").or(it.get("action")));
        let mut lines = Vec::from_iter(answer.or(call.get("dialog")).map(|answer| match answer {
            "accept" | "dismiss" => format!("page.once('dialog', (dialog) => dialog.{answer}());"),
            _ => format!("page.once('dialog', (dialog) => dialog.accept({}));", text(answer)),
        }));
        let expect = dialog.and_then(|it| it.expect.as_deref()).or(action.expect.as_deref());
        let (before, after) = expect.map(|expect| self.assertions(expect)).unwrap_or_default();
        lines.extend([before, statements(&action.tool, &call)?, after].concat());
        Ok(if action.optional {
            block(format!("if (await appears({})) {{", call.target("ref")?), lines, "}")
        } else {
            lines
        })
    }

    /// The statements to put before and after a step.
    fn assertions(&mut self, Expect { requests, url, message, .. }: &Expect) -> (Vec<String>, Vec<String>) {
        let (mut before, mut after) = (Vec::new(), Vec::new());
        if let Some(first) = requests.first() {
            let class = first.status.map(|status| status / 100);
            let alike = requests.iter().filter(|request| request.status.map(|status| status / 100) == class);
            let patterns: Vec<_> =
                alike.map(|it| format!("[{}, {}]", literal(&it.method), regex(&regex_source(&it.path)))).collect();
            let response = self.variable("response");
            before.push(format!("const {response} = responseTo(page, {});", patterns.join(", ")));
            let digit = class.map_or("[23]".to_owned(), |class| class.to_string());
            after.push(format!("expect(String((await {response}).status())).toMatch(/^{digit}/);"));
        }
        if let Some(pattern) = url {
            let previous = self.variable("url");
            before.push(format!("const {previous} = page.url();"));
            after.push(format!("await expect(page).not.toHaveURL({previous});"));
            after.push(format!("await expect(page).toHaveURL({});", regex(&regex_source(pattern))));
        }
        if let Some(words) = message {
            // Given a string, Playwright ignores case and would take "Not saved" for "Saved".
            let is_plain = words.chars().all(|c| c.is_ascii_alphabetic() || c == ' ');
            let wanted = if is_plain {
                // The name of an icon may come right before a capital, as in "checkSaved".
                let in_word = if words.starts_with(char::is_lowercase) { "|[a-z]" } else { "" };
                format!(r"/(?<![Nn]ot |[Nn]ot be {in_word}){}/", words.replace(' ', r"\s+"))
            } else {
                text(words)
            };
            let shown = framed_if(self.uses_frames, format!("page.getByText({wanted}).filter({{ visible: true }})"));
            after.push(format!("await expect({shown}.first()).toBeVisible();"));
        }
        (before, after)
    }
}

fn framed_if(may_be_in_frame: bool, locator: String) -> String {
    if may_be_in_frame { in_any_frame(&locator) } else { locator }
}

/// A step's arguments.
struct Call<'a>(&'a Arguments);

impl<'a> Call<'a> {
    fn get(&self, name: &str) -> Option<&'a str> {
        self.0.get(name)?.as_str()
    }

    fn number(&self, name: &str) -> Option<f64> {
        self.0.get(name).and_then(|value| value.as_f64().or_else(|| value.as_str()?.parse().ok()))
    }

    fn is_set(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|value| value == true || value == "true")
    }

    fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Null if the target is only a selector.
    fn fingerprint(&self) -> &'a Value {
        self.0.get("ref").map_or(&Value::Null, |target| &target["fingerprint"])
    }

    fn is_input_element(&self) -> bool {
        let Some(kind) = self.fingerprint()["attributes"]["type"].as_str() else { return false };
        !matches!(kind, "button" | "submit")
    }

    fn is_in_frame(&self, key: &str) -> bool {
        self.0.get(key).is_some_and(is_in_frame)
    }

    fn target(&self, key: &str) -> std::result::Result<String, String> {
        Ok(framed_if(self.is_in_frame(key), self.locator(key)?))
    }

    fn locator(&self, key: &str) -> std::result::Result<String, String> {
        let nth = self.number("nth").filter(|_| key == "ref").map(|nth| nth as u64);
        self.0
            .get(key)
            .and_then(|target| locator(target, nth))
            .ok_or_else(|| "its target has no name or selector".into())
    }
}

fn statements(tool: &str, call: &Call) -> Lines {
    let statement = match tool {
        "computer" => return computer(call),
        "form_input" => return form_input(call),
        "navigate" => match call.get("url").unwrap_or_default() {
            "back" => "page.goBack()".into(),
            "forward" => "page.goForward()".into(),
            "reload" => "page.reload()".into(),
            address => format!("page.goto({})", url(address)),
        },
        "javascript_tool" => {
            let script = format!("(async () => {{\n{}\n}})()", call.get("text").unwrap_or_default());
            format!("page.evaluate({})", text_with(&script, |value| format!("JSON.stringify({value})")))
        }
        "upload_file" => {
            let paths = call.0.get("paths").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
            let files = format!("[{}]", paths.map(text).collect::<Vec<_>>().join(", "));
            if call.0.get("ref").is_some_and(|target| {
                target["fingerprint"]["role"] == "button" && target["fingerprint"]["attributes"]["type"] != "file"
            }) {
                let choosing = format!("page.once('filechooser', (chooser) => chooser.setFiles({files}));");
                return Ok(vec![choosing, format!("await {}.click();", call.target("ref")?)]);
            }
            format!("{}.setInputFiles({files})", call.target("ref")?)
        }
        "viewport"
            if let (Some(width), Some(height), 2) = (call.number("width"), call.number("height"), call.0.len()) =>
        {
            format!("page.setViewportSize({{ width: {width}, height: {height} }})")
        }
        "read_page" | "get_page_text" | "find" | "extract" | "read_console_messages" | "read_network_requests" => {
            return Ok(vec![format!("// The {tool} step only reads, and is left out.")]);
        }
        _ => return Err(format!("Playwright has nothing like this use of {tool}")),
    };
    Ok(vec![format!("await {statement};")])
}

fn form_input(call: &Call) -> Lines {
    let field = call.target("ref")?;
    let value = match call.0.get("value") {
        Some(Value::String(value)) => text(value),
        Some(Value::Array(values)) => text(&values.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")),
        other => literal(&other.map(Value::to_string).unwrap_or_default()),
    };
    // An editor has the role of a text field too, but neither a `type` nor a `name`.
    let is_plain = matches!(call.fingerprint()["role"].as_str(), Some("textbox" | "searchbox" | "spinbutton"))
        && (call.is_input_element() || call.fingerprint()["attributes"]["name"].is_string());
    let pick = call.get("pick").or(call.is_set("pick").then_some("true")).filter(|pick| !matches!(*pick, "" | "false"));
    let mut lines = match pick {
        Some(pick) => {
            let option = if pick == "true" { value.clone() } else { text(pick) };
            let option = framed_if(call.is_in_frame("ref"), format!("page.getByRole('option', {{ name: {option} }})"));
            vec![format!("{field}.fill({value})"), format!("{option}.first().click()")]
        }
        None if call.is_set("append") => {
            vec![format!("{field}.press('ControlOrMeta+End')"), format!("page.keyboard.insertText({value})")]
        }
        None if is_plain => vec![format!("{field}.fill({value})")],
        None => vec![format!("setField({field}, {value})")],
    };
    if call.is_set("submit") {
        lines.push(format!("submitFrom({field})"));
    }
    let warning = sets_custom_control(call).then(|| format!("// The next line {NEEDS_HAND}."));
    Ok(warning.into_iter().chain(lines.into_iter().map(|line| format!("await {line};"))).collect())
}

fn computer(call: &Call) -> Lines {
    let (action, keys) = (call.get("action").unwrap_or_default(), call.get("text").unwrap_or_default());
    let held = chord(call.get("modifiers").unwrap_or_default());
    let click = |method: &str, option: &str| -> std::result::Result<_, String> {
        let modifiers = (!held.is_empty()).then(|| format!("modifiers: {}", Value::from_iter(held.split('+'))));
        let options: Vec<_> = (!option.is_empty()).then(|| option.to_owned()).into_iter().chain(modifiers).collect();
        let options = if options.is_empty() { String::new() } else { format!("{{ {} }}", options.join(", ")) };
        Ok(vec![format!("{}.{method}({options})", call.target("ref")?)])
    };
    // Keys go to the focused element, and the pointer stays where it is, unless the step has a target.
    let first = |method: &str| {
        if call.has("ref") { call.target("ref").map(|it| vec![format!("{it}.{method}()")]) } else { Ok(Vec::new()) }
    };
    let each_key = |method: &str| {
        let with_held = |keys: &str| if held.is_empty() { chord(keys) } else { format!("{held}+{}", chord(keys)) };
        keys.split_whitespace().map(|keys| format!("page.keyboard.{method}({})", text(&with_held(keys)))).collect()
    };
    let lines = match action {
        "left_click" | "click" => click("click", "")?,
        "right_click" => click("click", "button: 'right'")?,
        "middle_click" => click("click", "button: 'middle'")?,
        "double_click" => click("dblclick", "")?,
        "triple_click" => click("click", "clickCount: 3")?,
        "hover" | "mouse_move" => click("hover", "")?,
        "scroll_to" => first("scrollIntoViewIfNeeded")?,
        "left_click_drag" => vec![format!("{}.dragTo({})", call.target("start_ref")?, call.target("ref")?)],
        "mouse_down" | "left_mouse_down" => [first("hover")?, vec!["page.mouse.down()".into()]].concat(),
        "mouse_up" | "left_mouse_up" => [first("hover")?, vec!["page.mouse.up()".into()]].concat(),
        "type" => [first("focus")?, vec![format!("page.keyboard.type({})", text(keys))]].concat(),
        "key" => [first("focus")?, each_key("press")].concat(),
        "key_down" => [first("focus")?, each_key("down")].concat(),
        "key_up" => [first("focus")?, each_key("up")].concat(),
        "select_text" if keys.is_empty() => first("selectText")?,
        "wait" => vec![format!("page.waitForTimeout({})", call.number("duration").unwrap_or_default() * 1000.0)],
        "scroll" => {
            let pixels = call.number("scroll_amount").unwrap_or(3.0) * 100.0;
            let (x, y) = match call.get("scroll_direction") {
                Some("up") => (0.0, -pixels),
                Some("left") => (-pixels, 0.0),
                Some("right") => (pixels, 0.0),
                Some("top") => (0.0, -1e6),
                Some("bottom") => (0.0, 1e6),
                _ => (0.0, pixels),
            };
            [first("hover")?, vec![format!("page.mouse.wheel({x}, {y})")]].concat()
        }
        "screenshot" | "zoom" => return Ok(vec!["// The screenshot is left out.".into()]),
        _ => return Err(format!("Playwright has nothing like this use of {}", literal(action))),
    };
    let lines = lines.into_iter().map(|line| format!("await {line};")).collect();
    Ok(match call.number("repeat").filter(|times| *times > 1.0) {
        Some(times) => block(format!("for (let times = 0; times < {times}; times++) {{"), lines, "}"),
        None => lines,
    })
}

/// The locators for a condition's element and text, and whether they must match something or nothing.
fn awaited(call: &Call, uses_frames: bool) -> std::result::Result<(Vec<String>, bool), String> {
    let state = call.get("state").unwrap_or("visible");
    let visible = if matches!(state, "present" | "absent") { "" } else { ".filter({ visible: true })" };
    let element = call.has("ref").then(|| call.locator("ref")).transpose()?.map(|it| format!("{it}{visible}"));
    let words = call.get("text").map(|words| format!("page.getByText({}).filter({{ visible: true }})", text(words)));
    let locators = element.into_iter().chain(words).map(|locator| framed_if(uses_frames, locator));
    Ok((locators.collect(), !matches!(state, "hidden" | "absent")))
}

fn wait(call: &Call, uses_frames: bool) -> Lines {
    let timeout = format!("{{ timeout: {} }}", call.number("timeoutMs").unwrap_or(10_000.0));
    let (locators, is_shown) = awaited(call, uses_frames)?;
    let state = match call.get("state") {
        Some("popup") => return Err("a test works in one tab".into()),
        Some("stable" | "network_idle") => Some("await page.waitForLoadState('networkidle');".to_owned()),
        _ => None,
    };
    let url = call
        .get("url")
        .map(|part| format!("await expect.poll(() => page.url(), {timeout}).toContain({});", text(part)));
    let not = if is_shown { ".not" } else { "" };
    let elements = locators.iter().map(|locator| match uses_frames {
        // The frame itself may come or go during the wait, so it is looked for each time.
        true => format!("await expect.poll(async () => {locator}.count(), {timeout}){not}.toBe(0);"),
        false => format!("await expect({locator}){not}.toHaveCount(0, {timeout});"),
    });
    Ok(state.into_iter().chain(url).chain(elements).collect())
}

fn condition(call: &Call, uses_frames: bool) -> std::result::Result<String, String> {
    let (locators, is_shown) = awaited(call, uses_frames)?;
    let url = call.get("url").map(|part| format!("page.url().includes({})", text(part)));
    let not = if is_shown { "" } else { "!" };
    let tests: Vec<_> =
        url.into_iter().chain(locators.iter().map(|it| format!("{not}(await appears({it}))"))).collect();
    if tests.is_empty() { Err("its condition is about no element, text or URL".into()) } else { Ok(tests.join(" && ")) }
}
