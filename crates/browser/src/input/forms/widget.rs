//! Fields that the page builds itself. Their text proves nothing until they are left, so each is committed and judged.

use std::time::Duration;

use tabwright_protocol::ErrorCode;
use tabwright_protocol::page::input::{
    Caret, CommitField, Expected, Field, FieldKind, FindSubmitter, FocusElement, PlanWidget, ReadWidget, Verdict,
    Widget, WidgetPlan, WidgetValue,
};
use tokio::time::Instant;

use super::{FillOptions, FillResult, ReadyField, color, date, error::FormError, select, slider, text};
use crate::{
    dom::{self, Element},
    error::Result,
    input::{
        Input, keyboard,
        mouse::{self, ClickOptions},
        target::ActionTarget,
    },
};

/// How long a field may take to show a value, for example because it asks its server first.
const SHOW_TIMEOUT: Duration = Duration::from_millis(1500);

/// How a field is left.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Leave {
    ForGood,
    /// The field gets the focus back, so that keys still go to it.
    AndReturn,
    AfterEnter,
}

/// Returns `None`, having entered nothing, if the value can be entered as the field's kind says.
pub(super) async fn fill(input: &Input<'_>, ready: &ReadyField, options: &FillOptions) -> Result<Option<FillResult>> {
    let field = &ready.field;
    let adds_text = options.append && field.kind == FieldKind::Line && field.value.length > 0;
    // A stored secret is only ever typed, so that no option or error can repeat it.
    if adds_text || options.values.iter().any(|value| value.contains("{{secret:")) {
        return Ok(None);
    }
    if let Some(plan) = plan(input, ready, options).await? {
        return follow(input, ready, plan, options).await.map(Some);
    }
    if field.kind == FieldKind::Editor && ready.element.role == "spinbutton" {
        return Box::pin(date::fill_segment(input, ready, ready.single_value(&options.values)?)).await;
    }
    let is_text = matches!(field.kind, FieldKind::Line | FieldKind::Number) && options.pick.is_none();
    Ok(Some(match field.widget {
        _ if field.read_only => return Ok(None),
        Some(Widget::Range | Widget::DrawnSlider) => slider::fill_range(input, ready, options).await?,
        Some(Widget::Combobox | Widget::SearchBox) if is_text => select::choose(input, ready, options).await?,
        Some(Widget::ClickToEdit) if is_text => {
            return match super::click_element(input, &ready.element).await {
                // Typing needs only the focus, which a covered field can still take.
                Err(failure) if failure.code() != ErrorCode::Covered => Err(failure),
                _ => Ok(None),
            };
        }
        Some(Widget::EditableCell) => return Box::pin(fill_cell(input, ready, options)).await,
        Some(Widget::Number) if is_text && !options.append => {
            let text = ready.single_value(&options.values)?;
            let Some(number) = text.trim().parse::<f64>().ok().filter(|number| number.is_finite()) else {
                return type_and_leave(input, ready, text).await.map(Some);
            };
            type_text(input, ready, text).await?;
            leave(input, ready, Leave::AndReturn).await?;
            confirm(input, ready, Expected::Number { number }).await?
        }
        _ => return Ok(None),
    }))
}

/// Fills the editor that a double click on the cell opens. Returns `None` if the cell takes the text itself.
async fn fill_cell(input: &Input<'_>, cell: &ReadyField, options: &FillOptions) -> Result<Option<FillResult>> {
    let text = cell.single_value(&options.values)?;
    let double = ClickOptions { count: 2, ..ClickOptions::default() };
    mouse::click(input, &mut ActionTarget::from(cell.element.clone()).into(), double).await?;
    let (document, focused) = keyboard::read_focus(input).await?;
    let is_editor = |field: &Field| matches!(field.kind, FieldKind::Line | FieldKind::Lines);
    let Some(field) = focused.field.filter(is_editor) else { return Ok(None) };
    let element = dom::register(input.page, &document, field.element.clone());
    let editor = ReadyField { element, field, reveal: cell.reveal };
    text::fill(input, editor.clone(), &FillOptions { is_last: false, ..options.clone() }).await?;
    leave(input, &editor, Leave::AfterEnter).await?;
    super::read_back(input, &cell.element, cell.read_request(Some(text))).await.map(Some)
}

/// Asks the page only if the field or the value is unusual, so that plain text costs no round trip.
async fn plan(input: &Input<'_>, ready: &ReadyField, options: &FillOptions) -> Result<Option<WidgetPlan>> {
    let is_date = options.values.iter().all(|value| date::looks_like_iso(value));
    let needs_plan = match ready.field.kind {
        _ if options.values.is_empty() || options.pick.is_some() => false,
        FieldKind::Pressable | FieldKind::Other => true,
        FieldKind::Line => {
            ready.field.read_only || matches!(&options.values[..], [only] if is_date || color::is_hex(only))
        }
        FieldKind::Editor => is_date && ready.element.role == "spinbutton",
        FieldKind::Slider { .. } => is_date,
        FieldKind::Dropdown => is_date || options.values.iter().all(|value| color::is_hex(value)),
        _ => false,
    };
    if !needs_plan {
        return Ok(None);
    }
    let request = PlanWidget { node: ready.element.node, values: options.values.clone() };
    input.page.call(&ready.element.document, &request).await
}

async fn follow(input: &Input<'_>, ready: &ReadyField, plan: WidgetPlan, options: &FillOptions) -> Result<FillResult> {
    match plan {
        WidgetPlan::Format { example } => Err(ready.example_error(&example, &options.values)),
        WidgetPlan::Segments { segments } => date::fill_segments(input, ready, segments, &options.values).await,
        WidgetPlan::ParsedText { text, is_date: true } => date::fill_text(input, ready, &text, &options.values).await,
        WidgetPlan::ParsedText { text, .. } => type_and_leave(input, ready, &text).await,
        WidgetPlan::Calendar => date::pick_day(input, ready, ready.single_value(&options.values)?).await,
        WidgetPlan::ColorPicker => color::fill(input, ready, ready.single_value(&options.values)?).await,
        WidgetPlan::Dropdown => select::choose(input, ready, options).await,
    }
}

pub(super) async fn type_text(input: &Input<'_>, ready: &ReadyField, text: &str) -> Result<FillResult> {
    let options = FillOptions { values: vec![text.to_owned()], ..FillOptions::default() };
    Box::pin(text::fill(input, ready.clone(), &options)).await
}

async fn type_and_leave(input: &Input<'_>, ready: &ReadyField, text: &str) -> Result<FillResult> {
    let mut filled = type_text(input, ready, text).await?;
    leave(input, ready, Leave::AndReturn).await?;
    super::verify(input, &mut filled).await?;
    Ok(filled)
}

pub(super) async fn leave(input: &Input<'_>, ready: &ReadyField, how: Leave) -> Result<()> {
    let Element { document, node, .. } = &ready.element;
    let commit = CommitField { node: *node, confirm: how == Leave::AfterEnter, refocus: how == Leave::AndReturn };
    let send = async {
        input.before_send(document)?;
        input.page.call(document, &commit).await
    };
    input.unless_interrupted(document, send).await.map(drop)
}

/// Gives the focus back to a field that was left, so that keys still go to it. The page is free to refuse.
pub(super) async fn return_to(input: &Input<'_>, ready: &ReadyField) -> Result<()> {
    let focus = FocusElement { node: ready.element.node, caret: Caret::Kept, exclusive: false };
    input.call_after_input(&ready.element.document, &focus).await.map(drop)
}

fn read_request(ready: &ReadyField, expected: &Expected) -> ReadWidget {
    ReadWidget { node: ready.element.node, expected: expected.clone(), reveal: ready.reveal }
}

/// `None` if the page opened a dialog, navigated or removed the field.
pub(super) async fn read(input: &Input<'_>, ready: &ReadyField, expected: &Expected) -> Result<Option<WidgetValue>> {
    input.call_after_input(&ready.element.document, &read_request(ready, expected)).await
}

/// Reads the field until it shows the value, or the time is up.
pub(super) async fn wait_for(
    input: &Input<'_>,
    ready: &ReadyField,
    expected: &Expected,
) -> Result<Option<WidgetValue>> {
    let deadline = Instant::now() + SHOW_TIMEOUT;
    loop {
        let now = read(input, ready, expected).await?;
        let is_missing = now.as_ref().is_some_and(|now| matches!(now.verdict, Verdict::Lacks | Verdict::Unknown));
        if !is_missing || Instant::now() >= deadline {
            return Ok(now);
        }
        input.unless_interrupted(&ready.element.document, input.page.wait_for_mutation()).await?;
    }
}

/// Fails unless the field comes to hold the value.
pub(super) async fn confirm(input: &Input<'_>, ready: &ReadyField, expected: Expected) -> Result<FillResult> {
    conclude(ready, &expected, wait_for(input, ready, &expected).await?)
}

pub(super) fn conclude(ready: &ReadyField, expected: &Expected, now: Option<WidgetValue>) -> Result<FillResult> {
    now.as_ref().map_or(Ok(()), |now| judge(&ready.element, now))?;
    let widget_check = Some(read_request(ready, expected));
    Ok(FillResult { value: now.map(|now| now.value), widget_check, ..FillResult::new(&ready.element) })
}

pub(super) fn judge(field: &Element, now: &WidgetValue) -> Result<()> {
    match now.verdict {
        Verdict::Holds => Ok(()),
        Verdict::Unknown => Err(FormError::Unconfirmed(field.to_string()).into()),
        Verdict::Lacks | Verdict::HoldsMore => {
            Err(FormError::NotTaken { field: field.to_string(), shows: now.value.shown.clone() }.into())
        }
    }
}

/// The button that submits a widget's form. Enter in the widget might open its list, or choose another option.
pub(super) async fn submitter(input: &Input<'_>, filled: &FillResult) -> Result<Option<Element>> {
    let Element { document, node, .. } = &filled.field;
    let is_number = |check: &ReadWidget| matches!(check.expected, Expected::Number { .. });
    if filled.widget_check.as_ref().is_none_or(is_number) {
        return Ok(None);
    }
    let button = input.page.call(document, &FindSubmitter { node: *node }).await?;
    Ok(button.map(|button| dom::register(input.page, document, button)))
}
