use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Result, Target,
    error::PartialFailure,
    input::{
        forms::{self, FillOptions, FillResult},
        target,
    },
    text::quoted,
};
use tabwright_protocol::{
    agent::ToolSet,
    page::input::{Caveat, ValueMatch},
};
use tabwright_state::Effect;

use crate::{
    action::{IfUnchanged, action_options},
    arguments::{Shared, bad_combination, check_bytes, invalid},
    dispatch::{ArgumentRole, Arguments, PanelWording, Scope, Tool, ToolContext},
    response::Reply,
};

const MAX_FIELDS: usize = 100;
const MAX_VALUE_BYTES: usize = 1_000_000;

#[derive(Deserialize, JsonSchema)]
pub struct FormInput {
    /// The control, its label, or an element that contains no other control. Give a ref, CSS, XPath, or its exact text
    /// or name.
    r#ref: Option<String>,
    /// Which match of `ref` to use, counting from 0.
    #[schemars(extend("emptyCountsWith" = ["ref"], "fillerWith" = []))]
    nth: Option<usize>,
    /// Text, a number, `true` or `false`, an option's label or value, or a list of those for a multiple choice or a range.
    /// Dates and times are ISO 8601.
    #[schemars(with = "Option<String>")]
    #[schemars(extend("emptyCountsWith" = ["ref"]))]
    value: Option<Value>,
    /// Several controls, filled in order, instead of `ref` and `value`. At most 100.
    fields: Option<Vec<FieldEntry>>,
    /// Add to the existing text or choices instead of replacing them.
    #[serde(default)]
    append: bool,
    /// The suggestion to choose once `value` has been typed; `true` chooses the result that matches `value`.
    pick: Option<String>,
    /// After filling, press Enter in the last field, or click its form's submit button if Enter would not submit.
    #[serde(default)]
    submit: bool,
    /// The answer to a confirm or prompt dialog that the action opens: `accept`, `dismiss`, or the text to enter.
    dialog: Option<String>,
    /// Your own name for the action, instead of `op_N`.
    opid: Option<String>,
}

#[derive(Clone, Deserialize, JsonSchema)]
struct FieldEntry {
    r#ref: String,
    #[schemars(with = "String")]
    value: Value,
    pick: Option<String>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "it must be text or a list of texts")]
enum Value {
    One(String),
    Several(Vec<Item>),
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum Item {
    Text(String),
    Number(serde_json::Number),
}

impl From<Item> for String {
    fn from(item: Item) -> Self {
        match item {
            Item::Text(text) => text,
            Item::Number(number) => number.to_string(),
        }
    }
}

impl FormInput {
    fn entries(&self) -> Result<Vec<(Target, FillOptions)>> {
        let fields = match (&self.r#ref, &self.value, &self.fields) {
            (Some(r#ref), Some(value), None) => {
                vec![FieldEntry { r#ref: r#ref.clone(), value: value.clone(), pick: self.pick.clone() }]
            }
            (None, None, Some(fields)) if self.pick.is_none() && self.nth.is_none() => fields.clone(),
            _ => {
                return Err(bad_combination(
                    "Give either ref and value, or fields, each with its own ref, value and pick.",
                ));
            }
        };
        if !(1..=MAX_FIELDS).contains(&fields.len()) {
            return Err(invalid("fields", format!("it must hold from 1 to {MAX_FIELDS} entries")));
        }
        let count = fields.len();
        let entry = |(index, FieldEntry { r#ref, value, pick })| {
            let is_list = matches!(value, Value::Several(_));
            let values = match value {
                Value::One(value) => vec![value],
                Value::Several(items) => items.into_iter().map(String::from).collect(),
            };
            check_bytes("value", values.iter().map(String::len).sum(), MAX_VALUE_BYTES)?;
            let pick = pick.filter(|pick| !matches!(pick.as_str(), "" | "false"));
            let pick = pick.map(|pick| if pick == "true" { values.concat() } else { pick });
            let is_last = index + 1 == count;
            Ok((
                Target { selector: r#ref, nth: self.nth },
                FillOptions { values, is_list, append: self.append, pick, is_last },
            ))
        };
        fields.into_iter().enumerate().map(entry).collect()
    }
}

impl Tool for FormInput {
    const NAME: &str = "form_input";
    const DESCRIPTION: &str = "\
        Set any field, editor, select, checkbox (\"true\" or \"false\") or slider, and read it back. fields sets several in \
        one call, and submit then sends the form. Options go by label, several by commas; dates are ISO. pick \
        chooses a suggestion after typing. {{secret:NAME}} enters a password that the person has stored.";
    const SETS: &[ToolSet] = &[ToolSet::Core];
    const SHARED: &[Shared] = &[Shared::TabId];
    const SCRIPT_RESULT: Option<&str> = Some("Receipt");
    const PANEL_WORDING: PanelWording = &[("", "Fill in {}")];
    const IS_STEP: bool = true;
    const REPORTS_TARGETS: bool = true;

    fn scope(&self) -> Result<Scope> {
        self.entries().map(|_| Scope::Page(Effect::Acts))
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let (input, entries) = (&context.actions()?.input(), self.entries()?);
        // The first field is found before the action begins, so that the action also watches its frame. The other
        // fields may not exist until this one is filled.
        let found = match target::find_unchecked(input, entries[0].0.clone()).await {
            Err(failure) => Box::pin(target::pick_field(input, &entries[0].0, failure)).await?,
            Ok(found) => found,
        };
        let mut filled: Vec<FillResult> = Vec::new();
        let act = async |found| {
            let mut first = Some(found);
            let count = entries.len();
            for (index, (target, entry)) in entries.into_iter().enumerate() {
                let fill = async {
                    let mut element = match first.take() {
                        Some(element) => element,
                        None => Box::pin(target::find_later_field(input, &target)).await?,
                    };
                    forms::fill(input, &mut element, &entry).await
                };
                let stopped = |cause| PartialFailure::stopping(filled_so_far(&filled), cause, count - index - 1);
                let result = fill.await.map_err(stopped)?;
                filled.extend(result);
            }
            let left = forms::leave_last(input, &mut filled).await;
            left.map_err(|cause| PartialFailure::after(filled_so_far(&filled), cause))?;
            let mut submission = None;
            if self.submit {
                let submit = async {
                    // Do not submit the form if the page has reverted one of the values.
                    forms::settle(input).await;
                    for result in &mut filled {
                        forms::verify(input, result).await?;
                    }
                    forms::submit(input, &filled[filled.len() - 1]).await
                };
                let button = submit.await.map_err(|cause| PartialFailure::after(filled_so_far(&filled), cause))?;
                submission = Some(button.map_or("pressed Enter".to_owned(), |button| format!("clicked {button}")));
            }
            let lines = filled.iter().map(|result| describe(result, self.append, self.submit)).chain(submission);
            Ok(lines.fold(Reply::default(), Reply::note))
        };
        let if_unchanged = if self.submit { IfUnchanged::Watch } else { IfUnchanged::KeepSilent };
        let options = action_options(self.opid.clone(), self.dialog.clone());
        let mut reply = context
            .actions()?
            .run(options, if_unchanged, target::precheck_fill(input, found), |found| Box::pin(act(found)))
            .await?;

        let count = filled.len();
        let others = (count > 1).then(|| "entered every field".to_owned());
        for (index, result) in filled.iter_mut().enumerate().filter(|_| !self.submit) {
            let unread_line = result.value.is_none().then(|| describe(result, self.append, false));
            let changed = match forms::verify(input, result).await {
                Ok(changed) => changed,
                Err(cause) => {
                    // The reply begins with a line for each field, which says that it was set.
                    reply.parts.drain(..count);
                    context.actions()?.keep_for_failure(reply);
                    return Err(PartialFailure::after(others, cause));
                }
            };
            if let Some(unread_line) = unread_line.filter(|_| changed) {
                let line = reply.parts[index].text_mut();
                *line = line.replacen(&unread_line, &describe(result, self.append, false), 1);
            } else if let (true, Some(value)) = (changed, &result.value) {
                reply = reply.note(format!("{} now holds {}", result.field, quoted(&value.shown, 200)));
            }
        }
        Ok(reply)
    }

    fn argument_role(path: &[&str], _: &Arguments) -> Option<ArgumentRole> {
        match path {
            ["ref"] => Some(ArgumentRole::Target),
            ["fields", "ref"] => Some(ArgumentRole::Selector),
            [.., "value" | "pick"] => Some(ArgumentRole::FieldValue),
            ["dialog"] => Some(ArgumentRole::DialogAnswer),
            ["opid"] => Some(ArgumentRole::CallOnly),
            _ => None,
        }
    }

    /// A later field may exist only once an earlier one is filled, so a macro must locate each in a step of its own.
    fn split_into_steps(arguments: &Arguments) -> Vec<Arguments> {
        let mut common = arguments.clone();
        let fields: Option<Vec<Arguments>> = match common.shift_remove("fields") {
            Some(serde_json::Value::String(json)) => serde_json::from_str(&json).ok(),
            fields => fields.and_then(|fields| serde_json::from_value(fields).ok()),
        };
        let Some(mut steps) = fields else { return vec![arguments.clone()] };
        let count = steps.len();
        for (index, step) in steps.iter_mut().enumerate() {
            step.extend(common.clone().into_iter().filter(|(key, _)| key != "submit" || index + 1 == count));
        }
        steps
    }
}

fn filled_so_far(filled: &[FillResult]) -> Option<String> {
    let names: Vec<_> = filled.iter().map(|result| result.field.to_string()).collect();
    (!names.is_empty()).then(|| format!("filled {}", names.join(", ")))
}

fn describe(FillResult { field, value, chosen, caveat, .. }: &FillResult, appended: bool, submitted: bool) -> String {
    if !chosen.is_empty() {
        let labels: Vec<_> = chosen.iter().map(|label| quoted(label, 80)).collect();
        if value.is_none() {
            return format!("chose {} in {field}, which could not be read back", labels.join(", "));
        }
        let shown = value.as_ref().filter(|value| value.value_match == ValueMatch::Different && value.length > 0);
        let shown = shown.map(|value| format!("; it shows {}", quoted(&value.shown, 200))).unwrap_or_default();
        return format!("chose {} in {field}{shown}", labels.join(", "));
    }
    let Some(value) = value else { return format!("filled {field}, which could not be read back") };
    let holds = if value.masked { value.shown.clone() } else { quoted(&value.shown, 200) };
    let short = if value.masked { holds.clone() } else { quoted(&value.shown, 60) };
    let doubt = match caveat {
        Some(Caveat::NoOption) => "; no option was chosen",
        Some(Caveat::OnlyShown) => "; it shows the text, but the app's own copy cannot be checked",
        Some(Caveat::NotBlurred) if !submitted => "; it has not been left",
        _ => "",
    };
    let line = match value.value_match {
        ValueMatch::Same if matches!(caveat, Some(Caveat::NoOption | Caveat::OnlyShown)) => {
            format!("typed {short} into {field}")
        }
        ValueMatch::Same => format!("set {field} to {short}"),
        ValueMatch::Contains if appended => format!("added to {field}"),
        ValueMatch::Chips => format!("added to {field}, which shows {holds}"),
        ValueMatch::Cut => format!("filled {field}, but it takes only {} characters and holds {holds}", value.length),
        _ => format!("filled {field}; the page made it {holds}"),
    } + doubt;
    match &value.validation_message {
        Some(validation_message) => format!("{line}; invalid: {}", quoted(validation_message, 200)),
        None => line,
    }
}
