//! Sliders and spin buttons that pages draw themselves. They are stepped with the arrow keys.

use tabwright_protocol::page::input::AwaitFrames;

use super::{FillOptions, FillResult, ReadyField};
use crate::{
    error::Result,
    input::{
        Input,
        keyboard::{self, KeyAction},
        keys::Chord,
        target::ActionTarget,
    },
};

const MAX_PRESSES: f64 = 1_000.0;

pub(super) async fn fill(
    input: &Input<'_>,
    ready: &ReadyField,
    range: (Option<f64>, Option<f64>),
    entry: &FillOptions,
) -> Result<FillResult> {
    let (min, max) = (range.0.unwrap_or(f64::MIN), range.1.unwrap_or(f64::MAX));
    let given = ready.single_value(&entry.values)?.trim().parse::<f64>().ok();
    let wanted = given.filter(|wanted| (min..=max).contains(wanted)).ok_or_else(|| match range {
        (Some(min), Some(max)) => ready.format_error(&format!("a number from {min} to {max}")),
        _ => ready.format_error("a number"),
    })?;
    keyboard::focus(input, &mut ActionTarget::from(ready.element.clone())).await?;

    let mut now = ready.field.value.shown.parse().unwrap_or(range.0.unwrap_or_default());
    for (more, less) in [("PageUp", "PageDown"), ("ArrowUp", "ArrowDown"), ("ArrowRight", "ArrowLeft")] {
        // Page keys are worth trying only over a long way; elsewhere they would scroll the page.
        if more == "PageUp" && (wanted - now).abs() < 100.0 {
            continue;
        }
        let toward = |now: f64| Chord::from_name(if wanted > now { more } else { less });
        let Some(after) = press_repeatedly(input, ready, &toward(now), u32::from(now != wanted)).await? else { break };
        let step = (after - std::mem::replace(&mut now, after)).abs();
        if step > 0.0 {
            let presses = ((wanted - now).abs() / step).round().min(MAX_PRESSES) as u32;
            now = press_repeatedly(input, ready, &toward(now), presses).await?.unwrap_or(now);
            if more != "PageUp" {
                break;
            }
        }
    }
    super::read_back(input, &ready.element, ready.read_request(Some(&wanted.to_string()))).await
}

async fn press_repeatedly(input: &Input<'_>, ready: &ReadyField, key: &Chord, presses: u32) -> Result<Option<f64>> {
    let document = &ready.element.document;
    for _ in 0..presses {
        if !keyboard::send_keys(input, document, keyboard::key_events(input.page, key, KeyAction::Press)).await? {
            return Ok(None);
        }
    }
    input.page.call(document, &AwaitFrames { count: presses.min(1) }).await?;
    Ok(super::read_field(input, &ready.element, &ready.read_request(None))
        .await?
        .and_then(|value| value.shown.parse().ok()))
}
