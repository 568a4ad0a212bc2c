//! Giving any control a value, and reading it back.

mod error;
mod select;
mod slider;
mod text;

use tabwright_protocol::page::input::{
    Commit, Field, FieldKind, FieldValue, InspectField, ReadField, SetField, ValueMatch,
};

use super::{
    Input, actionability,
    error::InputError,
    keyboard::{self, KeyAction},
    keys::Chord,
    mouse::{self, ClickOptions},
    target::{self, ActionTarget, Precheck},
};
use crate::{
    dom::{self, Element},
    error::{Failure, Result},
    tab,
};
use error::FormError;

#[derive(Debug, Clone, Default)]
pub struct FillOptions {
    /// Several only for a control that takes several.
    pub values: Vec<String>,
    pub append: bool,
    /// The suggestion to choose once the value has been typed.
    pub pick: Option<String>,
    /// The action ends with it.
    pub is_last: bool,
}

pub struct FillResult {
    pub field: Element,
    /// Absent if the page answered with a dialog, by leaving, or by removing the field.
    pub value: Option<FieldValue>,
    /// The labels of the options that were chosen.
    pub chosen: Vec<String>,
    /// How to read the value back, if it can be compared with what was wanted.
    check: Option<ReadField>,
    /// A proof of quiet covers this reading, since it travelled with it.
    is_final: bool,
}

/// A field that is ready to be filled.
struct ReadyField {
    element: Element,
    field: Field,
    reveal: bool,
}

impl ReadyField {
    fn read_request(&self, wanted: Option<&str>) -> ReadField {
        ReadField {
            node: self.element.node,
            wanted: wanted.map(str::to_owned),
            commit: Commit::No,
            reveal: self.reveal,
        }
    }

    fn format_error(&self, expected: &str) -> Failure {
        FormError::Format { field: self.element.to_string(), expected: expected.to_owned() }.into()
    }

    fn single_value<'a>(&self, values: &'a [String]) -> Result<&'a str> {
        if let [only] = values { Ok(only) } else { Err(self.format_error("one value")) }
    }
}

pub async fn fill(input: &Input<'_>, subject: &mut ActionTarget, entry: &FillOptions) -> Result<FillResult> {
    input.page.gate().check_input(&subject.element.document.site)?;
    tab::check_rendered(input.page.tab()).await?;
    let reveals = |element: &Element| input.page.reveals_secrets(&element.document);
    let field = match target::take_precheck(input, subject.element.node) {
        Some(Precheck::Fill(field)) => field,
        _ => {
            actionability::call_when_actionable(input, subject, |it| InspectField {
                node: it.node,
                reveal: reveals(it),
            })
            .await?
        }
    };
    let element = dom::register(input.page, &subject.element.document, field.element.clone());
    if field.read_only {
        return Err(InputError::ReadOnly(element.to_string()).into());
    }
    let is_top = element.document.parent.is_none();
    input.policy.before_action(&element, is_top.then(|| (field.bounds.centre(), field.bounds))).await;
    let ready = ReadyField { reveal: reveals(&element), element, field };
    match &ready.field.kind {
        FieldKind::Line | FieldKind::Number | FieldKind::Lines | FieldKind::Editor | FieldKind::Boxes { .. } => {
            text::fill(input, ready, entry).await
        }
        FieldKind::Native => set_native(input, ready, entry).await,
        FieldKind::Toggle { radio } => toggle(input, *radio, &ready, entry).await,
        FieldKind::List { multiple } => select::choose_in_list(input, *multiple, &ready, entry).await,
        FieldKind::Dropdown => select::choose_in_dropdown(input, &ready, entry).await,
        FieldKind::Slider { min, max } => slider::fill(input, &ready, (*min, *max), entry).await,
        FieldKind::File => Err(FormError::TakesFiles(ready.element.to_string()).into()),
        FieldKind::Pressable | FieldKind::Other => Err(FormError::NotAField(ready.element.to_string()).into()),
    }
}

async fn set_native(input: &Input<'_>, ready: ReadyField, entry: &FillOptions) -> Result<FillResult> {
    let Element { document, node, .. } = &ready.element;
    input.before_send(document)?;
    let set = SetField { node: *node, values: entry.values.clone(), append: entry.append };
    if let Some(Some(refusal)) = input.unless_interrupted(document, input.page.call(document, &set)).await? {
        return Err(FormError::from_refusal(ready.element.to_string(), refusal).into());
    }
    read_back(input, &ready.element, ready.read_request(None)).await
}

async fn toggle(input: &Input<'_>, radio: bool, ready: &ReadyField, entry: &FillOptions) -> Result<FillResult> {
    let value = ready.single_value(&entry.values)?.trim().to_lowercase();
    let on = match value.as_str() {
        "true" | "on" | "yes" | "1" | "checked" => true,
        "false" | "off" | "no" | "0" | "unchecked" => false,
        _ if radio && value == ready.element.name.to_lowercase() => true,
        _ => return Err(ready.format_error("true or false")),
    };
    if ready.field.value.shown != on.to_string() {
        if radio && !on {
            return Err(FormError::RadioOff(ready.element.to_string()).into());
        }
        click_element(input, &ready.element).await?;
    }
    // Some switches wait for the server, so a refusal shows only once the page has settled.
    let check = ready.read_request(Some(&on.to_string()));
    Ok(FillResult {
        value: read_field(input, &ready.element, &check).await?,
        check: Some(check),
        ..FillResult::of(&ready.element)
    })
}

async fn click_element(input: &Input<'_>, element: &Element) -> Result<()> {
    mouse::click(input, &mut ActionTarget::from(element.clone()).into(), ClickOptions::default()).await.map(drop)
}

async fn read_field(input: &Input<'_>, field: &Element, read: &ReadField) -> Result<Option<FieldValue>> {
    input.call_after_input(&field.document, read).await
}

async fn read_back(input: &Input<'_>, field: &Element, read: ReadField) -> Result<FillResult> {
    let value = read_field(input, field, &read).await?;
    FillResult::checked(field, value, read)
}

/// Reads the value once more, now that the page has had time to answer it. Returns whether it has changed since.
pub async fn verify(input: &Input<'_>, filled: &mut FillResult) -> Result<bool> {
    let Some(check) = &filled.check else { return Ok(false) };
    if filled.is_final && input.page.tab().state().causes.is_idle_confirmed() {
        return Ok(false);
    }
    let now = read_field(input, &filled.field, check).await.ok().flatten();
    let differs = now.is_some() && now != filled.value;
    if differs {
        filled.value = now;
    }
    filled.refusal().map_or(Ok(differs), |refusal| Err(refusal.into()))
}

/// Presses Enter in the field. Where that would not submit, it clicks the form's submit button, and returns it.
pub async fn submit(input: &Input<'_>, filled: &FillResult) -> Result<Option<Element>> {
    let mut subject = ActionTarget::from(filled.field.clone());
    keyboard::focus(input, &mut subject).await?;
    let (document, focused) = keyboard::read_focus(input).await?;
    let is_line = |field: &Field| matches!(field.kind, FieldKind::Line | FieldKind::Number | FieldKind::Boxes { .. });
    let button = focused.submitter.filter(|_| !focused.field.as_ref().is_some_and(is_line));
    let button = button.map(|button| dom::register(input.page, &document, button));
    match &button {
        Some(button) => click_element(input, button).await?,
        None => _ = keyboard::press(input, &Chord::from_name("Enter"), KeyAction::Press).await?,
    }
    input.take_form_error().map_or(Ok(button), |refusal| Err(refusal.into()))
}

impl FillResult {
    fn of(field: &Element) -> Self {
        Self { field: field.clone(), value: None, chosen: Vec::new(), check: None, is_final: false }
    }

    fn checked(field: &Element, value: Option<FieldValue>, read: ReadField) -> Result<Self> {
        Self { value, check: Some(ReadField { commit: Commit::No, ..read }), ..Self::of(field) }.unless_refused()
    }

    fn refusal(&self) -> Option<FormError> {
        let value = self.value.as_ref().filter(|_| self.check.is_some())?;
        let refused = match value.value_match {
            ValueMatch::Same | ValueMatch::Reformatted | ValueMatch::Cut => false,
            ValueMatch::Contains | ValueMatch::Different => !value.changed || value.length == 0,
        };
        refused.then(|| FormError::refused(&self.field, value))
    }

    fn unless_refused(self) -> Result<Self> {
        self.refusal().map_or(Ok(self), |refusal| Err(refusal.into()))
    }
}
