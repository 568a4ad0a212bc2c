//! Sets sliders and spin buttons by stepping them with the keyboard.

use tabwright_protocol::page::input::{ApproachValue, AwaitFrames, Expected, Widget};

use super::{FillOptions, FillResult, ReadyField, widget};
use crate::{
    error::Result,
    input::{Input, keyboard, keys::Chord, target::ActionTarget},
};

const MAX_PRESSES: f64 = 1_000.0;

pub(super) async fn fill(
    input: &Input<'_>,
    ready: &ReadyField,
    range: (Option<f64>, Option<f64>),
    options: &FillOptions,
) -> Result<FillResult> {
    let (min, max) = (range.0.unwrap_or(f64::MIN), range.1.unwrap_or(f64::MAX));
    let given = ready.single_value(&options.values)?.trim().parse::<f64>().ok();
    let wanted = given.filter(|wanted| (min..=max).contains(wanted)).ok_or_else(|| match range {
        (Some(min), Some(max)) => ready.format_error(&format!("a number from {min} to {max}")),
        _ => ready.format_error("a number"),
    })?;
    step_to(input, ready, wanted).await?;
    widget::confirm(input, ready, Expected::Number { number: wanted }).await
}

/// Sets a range input. A slider that the page draws around one often tells the app only when a key or a drag ends, so
/// there the last step is a key press.
pub(super) async fn fill_range(input: &Input<'_>, ready: &ReadyField, options: &FillOptions) -> Result<FillResult> {
    let given = ready.single_value(&options.values)?.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let number = given.ok_or_else(|| ready.format_error("a number"))?;
    if ready.field.widget == Some(Widget::DrawnSlider) {
        let document = &ready.element.document;
        keyboard::focus(input, &mut ActionTarget::from(ready.element.clone())).await?;
        input.before_send(document)?;
        let direction = input.page.call(document, &ApproachValue { node: ready.element.node, number }).await?;
        let direction =
            direction.ok_or_else(|| ready.format_error("only numbers within its range and on its steps"))?;
        let key = Chord::from_name(if direction > 0 { "ArrowUp" } else { "ArrowDown" });
        press_repeatedly(input, ready, &key, direction.unsigned_abs()).await?;
    } else {
        super::set_native(input, ready.clone(), options).await?;
    }
    widget::confirm(input, ready, Expected::Number { number }).await
}

pub(super) async fn step_to(input: &Input<'_>, ready: &ReadyField, wanted: f64) -> Result<()> {
    keyboard::focus(input, &mut ActionTarget::from(ready.element.clone())).await?;
    let value = ready.read(input, &ready.read_request(None)).await?;
    let mut current: f64 = value.and_then(|value| value.shown.parse().ok()).unwrap_or_default();
    for (increase, decrease) in [("PageUp", "PageDown"), ("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft")] {
        // Page Up and Page Down scroll the page if the widget ignores them, so try them only for a large change.
        if increase == "PageUp" && (wanted - current).abs() < 100.0 {
            continue;
        }
        let key_at = |current: f64| Chord::from_name(if wanted > current { increase } else { decrease });
        // Press once to measure the step, then as often as the remaining distance needs.
        let Some(after) = press_repeatedly(input, ready, &key_at(current), u32::from(current != wanted)).await? else {
            break;
        };
        let step = (after - std::mem::replace(&mut current, after)).abs();
        if step > 0.0 {
            let presses = ((wanted - current).abs() / step).round().min(MAX_PRESSES) as u32;
            current = press_repeatedly(input, ready, &key_at(current), presses).await?.unwrap_or(current);
            if increase != "PageUp" {
                break;
            }
        }
    }
    Ok(())
}

async fn press_repeatedly(input: &Input<'_>, ready: &ReadyField, key: &Chord, presses: u32) -> Result<Option<f64>> {
    let document = &ready.element.document;
    for _ in 0..presses {
        if !keyboard::send_chord(input, document, key).await? {
            return Ok(None);
        }
    }
    input.page.call(document, &AwaitFrames { count: presses.min(1) }).await?;
    let value = ready.read(input, &ready.read_request(None)).await?;
    Ok(value.and_then(|value| value.shown.parse().ok()))
}
