//! Sets a range whose ends are fields of their own: two handles of a slider, or two date inputs.

use tabwright_protocol::page::input::{FieldKind, FindRangeEnds, RangeEnd, Widget};

use super::{FillOptions, FillResult, ReadyField, lists};
use crate::{
    dom,
    error::{PartialFailure, Result},
    input::Input,
};

/// Returns `None`, having sent no input, unless there are two values and the field is such a range.
pub(super) async fn fill(
    input: &Input<'_>,
    ready: &ReadyField,
    options: &FillOptions,
) -> Result<Option<Vec<FillResult>>> {
    if !matches!(ready.field.kind, FieldKind::Slider { .. } | FieldKind::Other)
        && !matches!(ready.field.widget, Some(Widget::Range | Widget::DrawnSlider))
    {
        return Ok(None);
    }
    // For one handle, `1,000` is not two values.
    let split = lists::split_at_commas(&options.values, &[]).filter(|_| ready.field.kind == FieldKind::Other);
    let Ok(values) = split.unwrap_or_else(|| options.values.clone()).try_into() else { return Ok(None) };
    let document = &ready.element.document;
    let ends = input.page.call(document, &FindRangeEnds { node: ready.element.node, values }).await?;
    let mut filled: Vec<FillResult> = Vec::new();
    for RangeEnd { element, value } in ends {
        let done = filled.first().map(|first| format!("set {}", first.field));
        let end = super::fill_element(input, dom::register(input.page, document, element), value).await;
        filled.push(end.map_err(|cause| PartialFailure::after(done, cause))?);
    }
    Ok((!filled.is_empty()).then_some(filled))
}
