//! What is run for one row. The rest of the command knows nothing of macros or scripts.

use indexmap::IndexMap;
use serde_json::{Value, json};
use tabwright_policy::is_credential_name;
use tabwright_tools::{Input, Macro, Script};

use super::rows::Values;

const MAX_SUMMARY_CHARS: usize = 500;
const MAX_LISTED_CHARS: usize = 200;
/// The most that the tool allows. A person at a terminal can interrupt a script.
const SCRIPT_TIMEOUT_MS: u64 = 3_600_000;

pub struct Task {
    /// Names the results file and the agent.
    pub name: String,
    pub inputs: IndexMap<String, Input>,
    /// The tool that is called for each row, with `arguments`, `inputs` and perhaps `output_file`.
    pub tool: &'static str,
    pub arguments: Value,
    /// Picks out of a successful reply what the results file says about the row.
    pub summarize: fn(&str) -> String,
}

impl Task {
    pub fn of_macro(workflow: Macro, fallback_name: &str) -> Self {
        Self {
            name: workflow.name.clone().unwrap_or_else(|| fallback_name.into()),
            inputs: workflow.all_inputs(),
            tool: "workflow",
            arguments: json!({"macro": workflow}),
            summarize: summarize_steps,
        }
    }

    /// `given` are the values from the command line, which a script that passes its inputs on takes whatever their names.
    pub fn of_script(script: Script, name: &str, given: &Values) -> Self {
        let mut names = script.all_inputs();
        names.extend(given.keys().filter(|_| script.takes_any_input()).map(|name| (name.clone(), false)));
        let input = |(name, is_optional): (String, bool)| {
            let input = Input { default: is_optional.then(String::new), secret: is_credential_name(&name) };
            (name, input)
        };
        Self {
            name: name.into(),
            inputs: names.into_iter().map(input).collect(),
            tool: "run_script",
            arguments: json!({"code": script.code, "timeoutMs": SCRIPT_TIMEOUT_MS}),
            summarize: summarize_value,
        }
    }

    pub fn is_script(&self) -> bool {
        self.arguments.get("code").is_some()
    }

    /// The inputs that need no column. A script has its own fallback for them, whereas a macro's default is only what
    /// happened to be recorded.
    pub fn optional_inputs(&self) -> Vec<&String> {
        self.inputs.iter().filter(|(_, it)| self.is_script() && it.default.is_some()).map(|(name, _)| name).collect()
    }

    /// Fails on a value for no input, and on an input that has neither a value nor a default.
    pub fn check_values(&self, values: &Values) -> anyhow::Result<()> {
        if let Some(name) = values.keys().find(|name| !self.inputs.contains_key(*name)) {
            anyhow::bail!("there is no input {name:?}. The inputs are {:?}", self.inputs.keys().collect::<Vec<_>>());
        }
        match self.inputs.iter().find(|(name, input)| input.default.is_none() && !values.contains_key(*name)) {
            Some((name, _)) => anyhow::bail!("the input {name:?} has no value. Pass --input {name}=VALUE"),
            None => Ok(()),
        }
    }

    pub fn arguments_for(&self, values: &Values, file: Option<&str>) -> Value {
        let mut arguments = self.arguments.clone();
        (arguments["inputs"], arguments["output_file"]) = (json!(values), json!(file));
        arguments
    }

    /// One short line about a row's result. Summarizing a summary leaves it as it is.
    pub fn summary(&self, text: &str, is_error: bool) -> String {
        let summary = match is_error {
            _ if !text.contains('\n') => text.into(),
            true => summarize_error(text),
            false => (self.summarize)(text),
        };
        shortened(summary, MAX_SUMMARY_CHARS)
    }
}

fn shortened(text: String, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// An error's first line, with the options or matches that it speaks of. Those are the start of its page text.
fn summarize_error(reply: &str) -> String {
    let first = reply.lines().next().unwrap_or_default();
    let page_text = reply.lines().skip_while(|line| !line.starts_with("<page ")).skip(1);
    let listed: Vec<_> = page_text.take_while(|line| !line.is_empty() && !line.starts_with("</page ")).collect();
    let with_list = |lines: &[&str]| shortened(lines.join("; ").replace(char::is_control, " "), MAX_LISTED_CHARS);
    match first.rsplit_once("one of these.") {
        _ if listed.is_empty() => first.into(),
        Some((before, after)) => format!("{before}one of these: {}.{after}", with_list(&listed[..1])),
        None if first.starts_with("[ambiguous]") => format!("{first} Matches: {}", with_list(&listed)),
        None => first.into(),
    }
}

/// The lines of the steps that saved a file, healed or were checked, and of the last step.
fn summarize_steps(reply: &str) -> String {
    let mut closing_mark = None;
    let is_own = |line: &&str| match (&closing_mark, line.strip_prefix("<page ")) {
        (Some(mark), _) => {
            closing_mark = (line != mark).then(|| String::clone(mark));
            false
        }
        (None, Some(rest)) => {
            closing_mark = rest.split([' ', '>']).next().map(|nonce| format!("</page {nonce}>"));
            false
        }
        (None, None) => line.starts_with(|c: char| c.is_ascii_digit()),
    };
    let mut steps: Vec<_> = reply.lines().filter(is_own).collect();
    let last = steps.pop();
    steps.retain(|line| [" bytes to ", "; healed: ", "; as recorded"].iter().any(|sign| line.contains(sign)));
    steps.into_iter().chain(last).collect::<Vec<_>>().join(" | ")
}

/// What the script returned, on one line.
fn summarize_value(reply: &str) -> String {
    let mut lines = reply.lines();
    let first = lines.next().unwrap_or_default();
    let nonce = lines.next().and_then(|mark| mark.strip_prefix("<page ")?.split(' ').next());
    match nonce.filter(|_| first == "returned").map(|nonce| format!("</page {nonce}>")) {
        Some(closing) => lines.take_while(|line| *line != closing).collect::<Vec<_>>().join(" "),
        None => first.to_owned(),
    }
}
