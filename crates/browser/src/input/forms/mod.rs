//! Fills any kind of form control, and reads its value back.

mod clear;
mod color;
mod combobox;
mod date;
mod error;
mod lists;
mod range;
mod select;
mod slider;
mod text;
mod widget;

use std::time::Duration;

use tabwright_protocol::page::input::{
    Actionability, Blur, Caveat, Commit, Field, FieldKind, FieldValue, InspectField, NameOption, ReadField, ReadWidget,
    SetField, ValueMatch, ValueRefusal, Widget,
};
use tabwright_protocol::page::outline::ElementDescription;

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
    settle,
    tab::{self, Document},
    text::quoted,
};
use error::FormError;

/// How long a fill waits for what its own input caused, such as a request for options.
const SETTLE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, Default)]
pub struct FillOptions {
    /// There may be more than one only if the control accepts several.
    pub values: Vec<String>,
    /// The values were given as a list, even if there is only one.
    pub is_list: bool,
    pub append: bool,
    /// The suggestion to choose once the value has been typed.
    pub pick: Option<String>,
    /// No other field follows, so this one has to be left, and the idle check can be sent with its input.
    pub is_last: bool,
}

pub struct FillResult {
    pub field: Element,
    /// `None` if the page opened a dialog, navigated or removed the field.
    pub value: Option<FieldValue>,
    /// The labels of the options that were chosen.
    pub chosen: Vec<String>,
    pub caveat: Option<Caveat>,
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
            blur: Blur::No,
            reveal: self.reveal,
        }
    }

    async fn read(&self, input: &Input<'_>, request: &ReadField) -> Result<Option<FieldValue>> {
        input.call_after_input(&self.element.document, request).await
    }

    /// A text input in the field's popup, which is filled on the field's behalf.
    fn inner_input(&self, input: &Input<'_>, inner: ElementDescription) -> Self {
        let element = dom::register(input.page, &self.element.document, inner.clone());
        let field = Field { element: inner, kind: FieldKind::Line, widget: None, ..self.field.clone() };
        Self { element, field, reveal: self.reveal }
    }

    fn format_error(&self, expected: &str) -> Failure {
        FormError::Format { field: self.element.to_string(), expected: expected.to_owned() }.into()
    }

    /// The error for values that are not written like `example`.
    fn example_error(&self, example: &str, values: &[String]) -> Failure {
        let given = if self.field.secret.is_some() { "that".to_owned() } else { quoted(&values.join(", "), 80) };
        self.format_error(&format!("a value such as {example}, not {given}"))
    }

    fn single_value<'a>(&self, values: &'a [String]) -> Result<&'a str> {
        if let [only] = values { Ok(only) } else { Err(self.format_error("one value")) }
    }
}

/// Returns one result, or one for each end of a range.
pub async fn fill(input: &Input<'_>, target: &mut ActionTarget, options: &FillOptions) -> Result<Vec<FillResult>> {
    let ready = inspect(input, target).await?;
    let listed = lists::from_json(&ready, options);
    let options = listed.as_ref().unwrap_or(options);
    match Box::pin(range::fill(input, &ready, options)).await? {
        Some(ends) => Ok(ends),
        None => Ok(vec![fill_or_twin(input, ready, options).await?]),
    }
}

/// If the page has swapped the field for another as it took the focus, that one is filled instead.
async fn fill_or_twin(input: &Input<'_>, ready: ReadyField, options: &FillOptions) -> Result<FillResult> {
    let (element, reveal) = (ready.element.clone(), ready.reveal);
    let filled = fill_ready(input, ready, options).await;
    let lost_focus = |failure: &Failure| {
        use InputError::{FocusTaken, Hidden, Unfocusable};
        matches!(failure.downcast_ref(), Some(FocusTaken { .. } | Hidden(_) | Unfocusable(_)))
    };
    if !filled.as_ref().is_err_and(lost_focus) {
        return filled;
    }
    match input.page.call(&element.document, &InspectField { node: element.node, reveal }).await {
        Ok(Actionability::Ready(field)) if field.element.node != element.node => {
            Box::pin(fill_ready(input, announce(input, &element.document, field).await, options)).await
        }
        _ => filled,
    }
}

async fn fill_element(input: &Input<'_>, element: Element, value: String) -> Result<FillResult> {
    let options = FillOptions { values: vec![value], ..FillOptions::default() };
    Box::pin(fill_ready(input, inspect(input, &mut element.into()).await?, &options)).await
}

async fn inspect(input: &Input<'_>, target: &mut ActionTarget) -> Result<ReadyField> {
    input.page.gate().check_input(&target.element.document.site)?;
    tab::check_rendered(input.page.tab()).await?;
    let inspect =
        |element: &Element| InspectField { node: element.node, reveal: input.page.reveals_secrets(&element.document) };
    let field = match target::take_precheck(input, target.element.node) {
        Some(Precheck::Fill(field)) => field,
        _ => actionability::call_when_actionable(input, target, inspect).await?,
    };
    Ok(announce(input, &target.element.document, field).await)
}

/// Gives the field its ref, and tells the policy that it is about to be filled.
async fn announce(input: &Input<'_>, document: &Document, field: Field) -> ReadyField {
    let element = dom::register(input.page, document, field.element.clone());
    let is_top = document.parent.is_none();
    input.policy.before_action(&element, is_top.then(|| (field.bounds.centre(), field.bounds))).await;
    ReadyField { reveal: input.page.reveals_secrets(document), element, field }
}

async fn fill_ready(input: &Input<'_>, ready: ReadyField, options: &FillOptions) -> Result<FillResult> {
    if let Some(filled) = Box::pin(widget::fill(input, &ready, options)).await? {
        return Ok(filled);
    }
    if ready.field.read_only {
        return Err(InputError::ReadOnly(ready.element.to_string()).into());
    }
    match &ready.field.kind {
        FieldKind::Line | FieldKind::Number | FieldKind::Lines | FieldKind::Editor | FieldKind::Boxes { .. } => {
            // A spreadsheet's formula bar shows any text, but keeps it only if a click began the edit. A field with a
            // label is not clicked, since its listener more likely opens a calendar.
            if ready.field.kind == FieldKind::Line && ready.field.listens_for_press && ready.element.guessed {
                click_element(input, &ready.element).await?;
            }
            let mut filled = text::fill(input, ready, options).await?;
            if !options.is_last && filled.check.is_some() {
                filled.caveat.get_or_insert(Caveat::BlurDue);
            }
            Ok(filled)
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
    Ok(Some(Box::pin(fill_element(input, option.clone(), name)).await?.field))
}

async fn set_native(input: &Input<'_>, ready: ReadyField, options: &FillOptions) -> Result<FillResult> {
    let Element { document, node, .. } = &ready.element;
    input.before_send(document)?;
    let set = SetField { node: *node, values: options.values.clone(), append: options.append };
    if let Some(Some(refusal)) = input.unless_interrupted(document, input.page.call(document, &set)).await? {
        let field = ready.element.to_string();
        return Err(match refusal {
            ValueRefusal::Format { example } => ready.example_error(&example, &options.values),
            ValueRefusal::OneValueOnly => ready.format_error("one value"),
            ValueRefusal::NoSuchOption { wanted, options } => FormError::NoSuchOption { field, wanted, options }.into(),
            ValueRefusal::SeveralOptions { wanted, options } => {
                FormError::SeveralOptions { field, wanted, options }.into()
            }
            ValueRefusal::OptionDisabled { wanted } => FormError::OptionDisabled { field, wanted }.into(),
        });
    }
    let filled = read_back(input, &ready.element, ready.read_request(None)).await?;
    let is_menu = filled.caveat == Some(Caveat::Menu);
    Ok(if is_menu { FillResult { chosen: options.values.clone(), check: None, ..filled } } else { filled })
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

/// Waits for what the input so far has caused.
pub async fn settle(input: &Input<'_>) {
    Box::pin(settle::settle_so_far(input.page, SETTLE_TIMEOUT)).await;
}

/// Leaves the last text field, if that had to wait. Each earlier one lost the focus to the field after it.
pub async fn leave_last(input: &Input<'_>, filled: &mut [FillResult]) -> Result<()> {
    let mut last = None;
    for result in filled.iter_mut().filter(|result| result.caveat == Some(Caveat::BlurDue)) {
        result.caveat = None;
        last = Some(result);
    }
    let Some(FillResult { field, check: Some(check), value, caveat, is_final, .. }) = last else { return Ok(()) };
    settle(input).await;
    *is_final = false;
    let leave = async {
        input.before_send(&field.document)?;
        input.call_script(&field.document, &ReadField { blur: Blur::Now, ..check.clone() }).await
    };
    if let Some(mut now) = input.unless_interrupted(&field.document, leave).await? {
        *caveat = now.caveat.take();
        *value = Some(now);
    }
    Ok(())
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
    if now.as_ref().is_some_and(|now| now.caveat == Some(Caveat::Menu)) {
        return Ok(false);
    }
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
    if let (Some(first), Some(opposite)) = (&focused.submitter, focused.opposite) {
        let [first, opposite] =
            [first.clone(), opposite].map(|it| dom::register(input.page, &document, it).to_string());
        return Err(FormError::AsksForDecision { first, opposite }.into());
    }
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
        Self {
            field: field.clone(),
            value: None,
            chosen: Vec::new(),
            caveat: None,
            check: None,
            widget_check: None,
            is_final: false,
        }
    }

    fn checked(field: &Element, mut value: Option<FieldValue>, read: ReadField) -> Result<Self> {
        let caveat = value.as_mut().and_then(|value| value.caveat.take());
        let result = Self {
            value,
            caveat,
            check: Some(ReadField { commit: Commit::No, blur: Blur::No, ..read }),
            ..Self::new(field)
        };
        result.refusal().map_or(Ok(result), |refusal| Err(refusal.into()))
    }

    fn refusal(&self) -> Option<FormError> {
        let value = self.value.as_ref().filter(|_| self.check.is_some())?;
        let refused = match value.value_match {
            ValueMatch::Same | ValueMatch::Reformatted | ValueMatch::Cut | ValueMatch::Chips => false,
            ValueMatch::Contains | ValueMatch::Different => !value.changed || value.length == 0,
        };
        refused.then(|| FormError::refused(&self.field, value))
    }
}
