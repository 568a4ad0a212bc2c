//! Fills any kind of form control, and reads its value back.

mod combobox;
mod date;
mod error;
mod select;
mod slider;
mod text;
mod widget;

use tabwright_protocol::page::input::{
    Commit, Field, FieldKind, FieldValue, InspectField, NameOption, ReadField, ReadWidget, SetField, ValueMatch, Widget,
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
    /// There may be more than one only if the control accepts several.
    pub values: Vec<String>,
    pub append: bool,
    /// The suggestion to choose once the value has been typed.
    pub pick: Option<String>,
    /// This is the action's last input, so the idle check can be sent with it.
    pub is_last: bool,
}

pub struct FillResult {
    pub field: Element,
    /// `None` if the page opened a dialog, navigated or removed the field.
    pub value: Option<FieldValue>,
    /// The labels of the options that were chosen.
    pub chosen: Vec<String>,
    /// The request that reads the value again. `None` if the value cannot be compared with the wanted one.
    check: Option<ReadField>,
    /// Takes the place of `check` for a field that the page builds itself.
    widget_check: Option<ReadWidget>,
    /// The value was read together with the idle check, so it is final if that check passed.
    is_final: bool,
}

/// A field that is ready to be filled.
#[derive(Clone)]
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

    async fn read(&self, input: &Input<'_>, request: &ReadField) -> Result<Option<FieldValue>> {
        input.call_after_input(&self.element.document, request).await
    }

    fn format_error(&self, expected: &str) -> Failure {
        FormError::Format { field: self.element.to_string(), expected: expected.to_owned() }.into()
    }

    fn single_value<'a>(&self, values: &'a [String]) -> Result<&'a str> {
        if let [only] = values { Ok(only) } else { Err(self.format_error("one value")) }
    }
}

pub async fn fill(input: &Input<'_>, target: &mut ActionTarget, options: &FillOptions) -> Result<FillResult> {
    input.page.gate().check_input(&target.element.document.site)?;
    tab::check_rendered(input.page.tab()).await?;
    let reveals = |element: &Element| input.page.reveals_secrets(&element.document);
    let inspect = |element: &Element| InspectField { node: element.node, reveal: reveals(element) };
    let field = match target::take_precheck(input, target.element.node) {
        Some(Precheck::Fill(field)) => field,
        _ => actionability::call_when_actionable(input, target, inspect).await?,
    };
    let element = dom::register(input.page, &target.element.document, field.element.clone());
    let is_top = element.document.parent.is_none();
    input.policy.before_action(&element, is_top.then(|| (field.bounds.centre(), field.bounds))).await;
    let ready = ReadyField { reveal: reveals(&element), element, field };
    if let Some(filled) = Box::pin(widget::fill(input, &ready, options)).await? {
        return Ok(filled);
    }
    if ready.field.read_only {
        return Err(InputError::ReadOnly(ready.element.to_string()).into());
    }
    match &ready.field.kind {
        FieldKind::Line | FieldKind::Number | FieldKind::Lines | FieldKind::Editor | FieldKind::Boxes { .. } => {
            text::fill(input, ready, options).await
        }
        FieldKind::Native => set_native(input, ready, options).await,
        FieldKind::Toggle { radio } => toggle(input, *radio, &ready, options).await,
        FieldKind::List { multiple } => select::choose_in_list(input, *multiple, &ready, options).await,
        FieldKind::Dropdown => Box::pin(select::choose(input, &ready, options)).await,
        FieldKind::Slider { min, max } => slider::fill(input, &ready, (*min, *max), options).await,
        FieldKind::File => Err(FormError::TakesFiles(ready.element.to_string()).into()),
        FieldKind::Pressable | FieldKind::Other => Err(FormError::NotAField(ready.element.to_string()).into()),
    }
}

/// Chooses an `<option>` of a select whose list is Chrome's own, where no click can reach it. Returns the select, or
/// `None` for any other element.
pub async fn choose_native_option(input: &Input<'_>, option: &Element) -> Result<Option<Element>> {
    if option.role != "option" {
        return Ok(None);
    }
    let Some(name) = input.page.call(&option.document, &NameOption { node: option.node }).await? else {
        return Ok(None);
    };
    let options = FillOptions { values: vec![name], ..FillOptions::default() };
    Ok(Some(Box::pin(fill(input, &mut option.clone().into(), &options)).await?.field))
}

async fn set_native(input: &Input<'_>, ready: ReadyField, options: &FillOptions) -> Result<FillResult> {
    let Element { document, node, .. } = &ready.element;
    input.before_send(document)?;
    let set = SetField { node: *node, values: options.values.clone(), append: options.append };
    if let Some(Some(refusal)) = input.unless_interrupted(document, input.page.call(document, &set)).await? {
        return Err(FormError::from_refusal(ready.element.to_string(), refusal).into());
    }
    read_back(input, &ready.element, ready.read_request(None)).await
}

async fn toggle(input: &Input<'_>, radio: bool, ready: &ReadyField, options: &FillOptions) -> Result<FillResult> {
    let value = ready.single_value(&options.values)?.trim().to_lowercase();
    let on = match value.as_str() {
        "true" | "on" | "yes" | "1" | "checked" => true,
        "false" | "off" | "no" | "0" | "unchecked" => false,
        _ if radio && value == ready.element.name.to_lowercase() => true,
        _ => return Err(ready.format_error("true or false")),
    };
    let mut current = Some(ready.field.value.clone());
    if ready.field.widget == Some(Widget::MixedCheckbox) {
        // Pages differ in which state follows the mixed one.
        click_element(input, &ready.element).await?;
        current = ready.read(input, &ready.read_request(Some(&on.to_string()))).await?;
    }
    if current.is_some_and(|current| current.shown != on.to_string()) {
        if radio && !on {
            return Err(FormError::RadioOff(ready.element.to_string()).into());
        }
        click_element(input, &ready.element).await?;
    }
    // Some switches wait for the server, so the value is not judged until `verify`, after the page has settled.
    let check = ready.read_request(Some(&on.to_string()));
    let value = ready.read(input, &check).await?;
    Ok(FillResult { value, check: Some(check), ..FillResult::new(&ready.element) })
}

async fn click_element(input: &Input<'_>, element: &Element) -> Result<()> {
    mouse::click(input, &mut ActionTarget::from(element.clone()).into(), ClickOptions::default()).await.map(drop)
}

async fn read_back(input: &Input<'_>, field: &Element, read: ReadField) -> Result<FillResult> {
    let value = input.call_after_input(&field.document, &read).await?;
    FillResult::checked(field, value, read)
}

/// Reads the value again after the page has settled. Returns whether it has changed, and fails if the page refused it.
pub async fn verify(input: &Input<'_>, filled: &mut FillResult) -> Result<bool> {
    if let Some(check) = &filled.widget_check {
        let Ok(Some(now)) = input.call_after_input(&filled.field.document, check).await else { return Ok(false) };
        return widget::judge(&filled.field, &now).map(|()| false);
    }
    let Some(check) = &filled.check else { return Ok(false) };
    if filled.is_final && input.page.tab().state().causes.is_idle_confirmed() {
        return Ok(false);
    }
    let now = input.call_after_input(&filled.field.document, check).await.ok().flatten();
    let differs = now.is_some() && now != filled.value;
    if differs {
        filled.value = now;
    }
    filled.refusal().map_or(Ok(differs), |refusal| Err(refusal.into()))
}

/// Presses Enter in the field. Where Enter would not submit the form, clicks the submit button instead and returns it.
pub async fn submit(input: &Input<'_>, filled: &FillResult) -> Result<Option<Element>> {
    let mut target = ActionTarget::from(filled.field.clone());
    if let Some(button) = widget::submitter(input, filled).await? {
        click_element(input, &button).await?;
        return input.take_form_error().map_or(Ok(Some(button)), |refusal| Err(refusal.into()));
    }
    keyboard::focus(input, &mut target).await?;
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
    fn new(field: &Element) -> Self {
        Self { field: field.clone(), value: None, chosen: Vec::new(), check: None, widget_check: None, is_final: false }
    }

    fn checked(field: &Element, value: Option<FieldValue>, read: ReadField) -> Result<Self> {
        let result = Self { value, check: Some(ReadField { commit: Commit::No, ..read }), ..Self::new(field) };
        result.refusal().map_or(Ok(result), |refusal| Err(refusal.into()))
    }

    fn refusal(&self) -> Option<FormError> {
        let value = self.value.as_ref().filter(|_| self.check.is_some())?;
        let refused = match value.value_match {
            ValueMatch::Same | ValueMatch::Reformatted | ValueMatch::Cut => false,
            ValueMatch::Contains | ValueMatch::Different => !value.changed || value.length == 0,
        };
        refused.then(|| FormError::refused(&self.field, value))
    }
}
