//! Enters ISO dates and times in fields that the page builds itself.

use tabwright_protocol::page::input::{AwaitFrames, CalendarStep, Expected, FindDay, Segment, Verdict};
use tokio::time::Instant;

use super::{
    FillResult, ReadyField,
    error::FormError,
    select, slider,
    widget::{self, Leave},
};
use crate::{
    dom,
    error::Result,
    input::{ACTIONABILITY_TIMEOUT, Input, error::InputError, keyboard},
};

const MAX_CALENDAR_TURNS: u32 = 240;

/// A cheap first test. The page script does the parsing.
pub(super) fn looks_like_iso(text: &str) -> bool {
    let shape: String = text.trim().chars().take(7).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    text.len() <= "2031-12-24T18:30:00".len() && (shape == "0000-00" || shape.starts_with("00:00"))
}

pub(super) async fn fill_segments(
    input: &Input<'_>,
    ready: &ReadyField,
    segments: Vec<Segment>,
    dates: &[String],
) -> Result<FillResult> {
    let document = &ready.element.document;
    input.policy.before_typing(document, &ready.field, &dates.join(" ")).await?;
    let expected = Expected::Dates { dates: dates.to_vec() };
    type_segments(input, ready, &segments).await?;
    if widget::read(input, ready, &expected).await?.is_some_and(|now| now.verdict == Verdict::Lacks) {
        // An app that echoes each partial date can overwrite a later key with its answer to an earlier one.
        super::settle(input).await;
        type_segments(input, ready, &segments).await?;
    }
    widget::confirm(input, ready, expected).await
}

/// Sets one part of a date or time, which takes only real keys. Returns `None` if the text is not a number.
pub(super) async fn fill_segment(input: &Input<'_>, ready: &ReadyField, text: &str) -> Result<Option<FillResult>> {
    let Ok(number) = text.parse::<u32>().map(f64::from) else { return Ok(None) };
    input.policy.before_typing(&ready.element.document, &ready.field, text).await?;
    let segment = Segment { element: ready.field.element.clone(), keys: Some(text.to_owned()), number };
    type_segments(input, ready, &[segment]).await?;
    widget::confirm(input, ready, Expected::Number { number }).await.map(Some)
}

async fn type_segments(input: &Input<'_>, ready: &ReadyField, segments: &[Segment]) -> Result<()> {
    let document = &ready.element.document;
    for Segment { element, keys, number } in segments {
        let element = dom::register(input.page, document, element.clone());
        let Some(keys) = keys else {
            slider::step_to(input, &ReadyField { element, ..ready.clone() }, *number).await?;
            continue;
        };
        keyboard::move_focus(input, &mut element.into()).await?;
        // A key is applied to the date that was last drawn, so one that comes sooner undoes the key before it.
        for key in keys.chars() {
            keyboard::type_keys(input, document, &key.to_string()).await?;
            input.call_after_input(document, &AwaitFrames { count: 1 }).await?;
        }
    }
    widget::leave(input, ready, Leave::AndReturn).await
}

pub(super) async fn fill_text(
    input: &Input<'_>,
    ready: &ReadyField,
    text: &str,
    dates: &[String],
) -> Result<FillResult> {
    let expected = Expected::Dates { dates: dates.to_vec() };
    widget::type_text(input, ready, text).await?;
    input.call_after_input(&ready.element.document, &AwaitFrames { count: 2 }).await?;
    let find = FindDay { node: ready.element.node, date: dates.concat(), may_enter_year: false };
    let step = input.call_after_input(&ready.element.document, &find).await?;
    let has_calendar = step.is_some_and(|step| !matches!(step, CalendarStep::NoCalendar));
    let has_time = find.date.contains(':');
    // Coming back to the field would open its picker again, over the fields below it.
    widget::leave(input, ready, if has_calendar || has_time { Leave::ForGood } else { Leave::AndReturn }).await?;
    let is_dropped = widget::read(input, ready, &expected).await?.is_some_and(|now| now.verdict != Verdict::Holds);
    if is_dropped && has_time {
        // Pickers drop a time that was not confirmed.
        widget::type_text(input, ready, text).await?;
        widget::leave(input, ready, Leave::AfterEnter).await?;
    } else if is_dropped && has_calendar {
        // The field wants a format that it does not name.
        return pick_day(input, ready, &find.date).await;
    }
    widget::confirm(input, ready, expected).await
}

/// Opens the field's calendar, turns it to the month, and clicks the day.
pub(super) async fn pick_day(input: &Input<'_>, ready: &ReadyField, date: &str) -> Result<FillResult> {
    let (document, field) = (&ready.element.document, ready.element.to_string());
    let click = async |element| super::click_element(input, &dom::register(input.page, document, element)).await;
    select::click_opener(input, ready).await?;
    let mut find = FindDay { node: ready.element.node, date: date.to_owned(), may_enter_year: true };
    let (mut turns, mut last_distance, mut deadline) = (0, None, Instant::now() + ACTIONABILITY_TIMEOUT);
    loop {
        let in_time = Instant::now() < deadline;
        match input.page.call(document, &find).await? {
            CalendarStep::Day { element } => break click(element).await?,
            CalendarStep::EnteredYear => find.may_enter_year = false,
            CalendarStep::Turn { element, distance }
                if last_distance != Some(distance) && turns < MAX_CALENDAR_TURNS =>
            {
                click(element).await?;
                (turns, last_distance, deadline) = (turns + 1, Some(distance), Instant::now() + ACTIONABILITY_TIMEOUT);
            }
            CalendarStep::NoCalendar | CalendarStep::Turn { .. } if in_time => input.page.wait_for_mutation().await?,
            CalendarStep::NoCalendar if turns == 0 => return Err(InputError::ReadOnly(field).into()),
            _ => return Err(FormError::NoSuchDay { field, date: date.to_owned() }.into()),
        }
    }
    input.call_after_input(document, &AwaitFrames { count: 1 }).await?;
    widget::leave(input, ready, Leave::ForGood).await?;
    widget::confirm(input, ready, Expected::Dates { dates: vec![date.to_owned()] }).await
}
