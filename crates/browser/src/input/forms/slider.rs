//! Sets sliders and spin buttons by stepping them with the keyboard.

use std::time::Duration;

use tabwright_protocol::page::input::{ApproachValue, AwaitFrames, Expected, Widget};
use tokio::time::Instant;

use super::{
    FillOptions, FillResult, ReadyField,
    error::FormError,
    widget::{self, Leave},
};
use crate::{
    error::Result,
    input::{Input, keyboard, keys::Chord, target::ActionTarget},
};

const MAX_PRESSES: f64 = 1_000.0;
/// React takes a long run of updates with no frame between them for an endless loop, and removes the whole app.
const PRESSES_PER_FRAME: u32 = 8;
/// How many runs of presses may bring a slider no nearer before it is given up.
const MAX_STALLS: u32 = 2;
/// A slider is at rest once its value has stayed the same for this long.
const REST_TIME: Duration = Duration::from_millis(150);
const MAX_MOVING_TIME: Duration = Duration::from_secs(2);
const MAX_HANDLE_ROUNDS: usize = 6;
/// A slider without ARIA may write its value on a timer, some time after the key.
const HANDLE_TIMEOUT: Duration = Duration::from_millis(700);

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
    if ready.field.widget == Some(Widget::Handle) {
        step_handle_to(input, ready, wanted).await?;
    } else {
        step_to(input, ready, wanted).await?;
    }
    let filled = widget::confirm(input, ready, Expected::Number { number: wanted }).await?;
    if filled.value.is_some() {
        Ok(filled)
    } else {
        Err(FormError::LostWhileStepping(ready.element.to_string()).into())
    }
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
    let mut current = read_number(input, ready).await?.unwrap_or_default();
    for (increase, decrease) in [("PageUp", "PageDown"), ("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft")] {
        // Page Up and Page Down scroll the page if the widget ignores them, so try them only for a large change.
        if increase == "PageUp" && (wanted - current).abs() < 100.0 {
            continue;
        }
        let key_at = |current: f64| Chord::from_name(if wanted > current { increase } else { decrease });
        if current == wanted {
            break;
        }
        // Press once to measure the step, then as often as the remaining distance needs.
        let mut after = press_repeatedly(input, ready, &key_at(current), 1).await?;
        if after == Some(current) {
            after = read_at_rest(input, ready).await?;
        }
        let Some(after) = after else { break };
        let step = (after - std::mem::replace(&mut current, after)).abs();
        if step == 0.0 {
            continue;
        }
        // A server's late echo of one press undoes those after it, so go on for as long as the slider gets nearer.
        let (mut presses_left, mut nearest, mut stalls) = (MAX_PRESSES, (wanted - current).abs(), 0);
        while stalls < MAX_STALLS {
            let presses = ((wanted - current).abs() / step).round().min(presses_left);
            if presses == 0.0 {
                break;
            }
            presses_left -= presses;
            let mut after = press_repeatedly(input, ready, &key_at(current), presses as u32).await?;
            if after.is_some_and(|after| after != wanted) {
                after = read_at_rest(input, ready).await?;
            }
            let Some(after) = after else { return Ok(()) };
            current = after;
            let distance = (wanted - current).abs();
            stalls += u32::from(distance >= nearest);
            nearest = nearest.min(distance);
        }
        if increase != "PageUp" {
            break;
        }
    }
    Ok(())
}

/// The value once the page has answered the keys so far, and the slider has stopped moving.
async fn read_at_rest(input: &Input<'_>, ready: &ReadyField) -> Result<Option<f64>> {
    super::settle(input).await;
    let deadline = Instant::now() + MAX_MOVING_TIME;
    let (mut value, mut since) = (read_number(input, ready).await?, Instant::now());
    while value.is_some() && since.elapsed() < REST_TIME && Instant::now() < deadline {
        input.unless_interrupted(&ready.element.document, input.page.wait_for_mutation()).await?;
        let now = read_number(input, ready).await?;
        if now != value {
            (value, since) = (now, Instant::now());
        }
    }
    Ok(value)
}

/// The handles share one element that takes the keys, and a click chooses which of them the keys move.
async fn step_handle_to(input: &Input<'_>, ready: &ReadyField, wanted: f64) -> Result<()> {
    super::click_element(input, &ready.element).await?;
    keyboard::move_focus(input, &mut ready.element.clone().into()).await?;
    let (mut current, mut step) = (ready.field.value.shown.parse::<f64>().unwrap_or_default(), None::<f64>);
    for _ in 0..MAX_HANDLE_ROUNDS {
        let presses = step.map_or(1.0, |step| ((wanted - current).abs() / step).round().min(MAX_PRESSES));
        if current == wanted || presses == 0.0 {
            break;
        }
        let key = Chord::from_name(if wanted > current { "ArrowRight" } else { "ArrowLeft" });
        let mut after = press_repeatedly(input, ready, &key, presses as u32).await?;
        let deadline = Instant::now() + HANDLE_TIMEOUT;
        let is_due = |after: f64| if presses == 1.0 { after == current } else { after != wanted };
        while after.is_some_and(is_due) && Instant::now() < deadline {
            input.page.wait_for_mutation().await?;
            after = press_repeatedly(input, ready, &key, 0).await?;
        }
        let Some(after) = after else { break };
        if after != current {
            step = Some((after - current).abs() / presses);
        }
        current = after;
    }
    widget::leave(input, ready, Leave::ForGood).await
}

async fn press_repeatedly(input: &Input<'_>, ready: &ReadyField, key: &Chord, presses: u32) -> Result<Option<f64>> {
    let document = &ready.element.document;
    for press in 1..=presses {
        if !keyboard::send_chord(input, document, key).await? {
            return Ok(None);
        }
        if press % PRESSES_PER_FRAME == 0 {
            input.page.call(document, &AwaitFrames { count: 1 }).await?;
        }
    }
    input.page.call(document, &AwaitFrames { count: presses.min(1) }).await?;
    read_number(input, ready).await
}

async fn read_number(input: &Input<'_>, ready: &ReadyField) -> Result<Option<f64>> {
    let value = ready.read(input, &ready.read_request(None)).await?;
    Ok(value.and_then(|value| value.shown.parse().ok()))
}
