//! Computes the Core Web Vitals from a timeline, by the definitions at https://web.dev/articles/vitals.

use std::collections::HashSet;

use tabwright_protocol::page::performance::{EventEntry, PaintEntry, ShiftEntry, TimeSpan, Timeline};

/// Shifts belong to one burst while they are less than this far apart, and the burst is shorter than `MAX_BURST_MS`.
const MAX_SHIFT_GAP_MS: f64 = 1000.0;
const MAX_BURST_MS: f64 = 5000.0;
/// A smaller shift is not worth mentioning if it does not count.
const MIN_EXPECTED_SHIFT: f64 = 0.01;
/// INP ignores the slowest one of every this many interactions.
const INTERACTIONS_PER_OUTLIER: usize = 50;
/// Chrome rounds an event's duration to this.
const DURATION_STEP_MS: f64 = 8.0;

/// Largest Contentful Paint, in milliseconds.
#[derive(Debug, PartialEq)]
pub struct Lcp {
    pub value: f64,
    pub first_byte: f64,
    /// The image's URL, unless it is text or inline.
    pub url: Option<String>,
    /// The wait before the image was requested, and the time that it took to load, if Chrome has kept them.
    pub load: Option<(f64, f64)>,
}

/// One click, tap or key press, with its phases in milliseconds.
#[derive(Debug, PartialEq)]
pub struct Interaction {
    pub(super) id: u32,
    pub event: String,
    pub value: f64,
    pub input_delay: f64,
    pub processing: f64,
}

/// A paint after the page has been hidden only shows when it was next looked at.
pub(super) fn largest_paint(timeline: &Timeline) -> Option<&PaintEntry> {
    timeline.largest_paints.iter().rfind(|paint| timeline.first_hidden.is_none_or(|hidden| paint.time < hidden))
}

pub(super) fn lcp(timeline: &Timeline, paint: &PaintEntry) -> Lcp {
    let since_shown = |time: f64| (time - timeline.activation).max(0.0);
    let (value, first_byte) = (since_shown(paint.time), since_shown(timeline.first_byte));
    let resource = timeline.resources.iter().rfind(|it| it.url == paint.url && it.requested <= paint.time);
    let load = resource.map(|resource| {
        let requested = since_shown(resource.requested).max(first_byte);
        (requested - first_byte, since_shown(resource.span.end).min(value).max(requested) - requested)
    });
    Lcp { value, first_byte, url: Some(paint.url.clone()).filter(|url| url.starts_with("http")), load }
}

pub(super) fn total_score(shifts: &[ShiftEntry]) -> f64 {
    shifts.iter().fold(0.0, |sum, shift| sum + shift.score)
}

/// The shifts whose scores add up to CLS.
pub(super) fn worst_burst(shifts: &[ShiftEntry], window: TimeSpan) -> Vec<ShiftEntry> {
    let mut bursts: Vec<Vec<ShiftEntry>> = Vec::new();
    for &shift in shifts.iter().filter(|shift| !shift.is_expected && window.contains(shift.time)) {
        let continues = |burst: &[ShiftEntry]| {
            shift.time - burst[0].time < MAX_BURST_MS && shift.time - burst[burst.len() - 1].time < MAX_SHIFT_GAP_MS
        };
        match bursts.last_mut() {
            Some(burst) if continues(burst) => burst.push(shift),
            _ => bursts.push(vec![shift]),
        }
    }
    bursts.into_iter().max_by(|a, b| total_score(a).total_cmp(&total_score(b))).unwrap_or_default()
}

/// Chrome also excuses the first shifts of a load if the viewport was resized as it began, so these can matter too.
pub(super) fn largest_expected_shift(shifts: &[ShiftEntry], window: TimeSpan) -> Option<ShiftEntry> {
    let expected =
        shifts.iter().filter(|it| it.is_expected && it.score >= MIN_EXPECTED_SHIFT && window.contains(it.time));
    expected.max_by(|a, b| a.score.total_cmp(&b.score)).copied()
}

/// The interaction that gives INP, if it is among those that were slow enough for Chrome to keep. `count` is the number
/// of all interactions.
pub(super) fn inp(events: &[EventEntry], window: TimeSpan, count: usize) -> Option<Interaction> {
    let mut slowest: Vec<_> = events.iter().filter(|it| it.interaction != 0 && window.contains(it.start)).collect();
    slowest.sort_by(|a, b| b.duration.total_cmp(&a.duration));
    let mut seen = HashSet::new();
    let event = slowest.into_iter().filter(|it| seen.insert(it.interaction)).nth(count / INTERACTIONS_PER_OUTLIER)?;

    // The handlers of every event in the same frame delayed its paint.
    let painted = event.start + event.duration;
    let in_frame = || events.iter().filter(|it| (it.start + it.duration - painted).abs() <= DURATION_STEP_MS);
    let began = in_frame().map(|it| it.processing.start).fold(painted, f64::min).max(event.start);
    let ended = in_frame().map(|it| it.processing.end).fold(began, f64::max).min(painted);
    let busiest = in_frame()
        .filter(|it| it.interaction == event.interaction)
        .max_by(|a, b| a.processing.duration().total_cmp(&b.processing.duration()));
    Some(Interaction {
        id: event.interaction,
        event: busiest.unwrap_or(event).name.clone(),
        value: event.duration,
        input_delay: began - event.start,
        processing: ended - began,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALWAYS: TimeSpan = TimeSpan { start: 0.0, end: f64::INFINITY };

    #[test]
    fn a_burst_of_shifts_ends_after_a_gap_or_five_seconds() {
        let score = |times: &[f64]| {
            let shifts: Vec<_> =
                times.iter().map(|&time| ShiftEntry { time, score: 1.0, is_expected: false }).collect();
            total_score(&worst_burst(&shifts, ALWAYS))
        };
        assert_eq!(score(&[0.0, 1000.0, 1900.0]), 2.0);
        assert_eq!(score(&[0.0, 900.0, 1800.0, 2700.0, 3600.0, 4500.0, 5400.0]), 6.0);
    }

    #[test]
    fn one_interaction_in_fifty_is_an_outlier() {
        let events = [(1, 400.0), (1, 392.0), (2, 200.0)].map(|(interaction, duration)| EventEntry {
            interaction,
            duration,
            ..EventEntry::default()
        });
        let value = |count| inp(&events, ALWAYS, count).map(|interaction| interaction.value);
        assert_eq!([value(49), value(50), value(100)], [Some(400.0), Some(200.0), None]);
    }
}
