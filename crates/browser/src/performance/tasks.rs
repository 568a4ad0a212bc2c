//! Finds the tasks that blocked the page, and the code that they ran.

use std::collections::HashMap;

use indexmap::IndexMap;
use tabwright_protocol::page::performance::{TimeSpan, Timeline};

use super::profile::{Function, Stack};
use crate::{
    causes::TRACKER_URL,
    source_maps::{Place, Position, SourceMaps},
};

const LONG_TASK_MS: f64 = 50.0;
/// The rest are too short to change which function took longest.
const MAX_STACKS: usize = 500;

pub struct LongTask {
    pub span: TimeSpan,
    pub work: Work,
}

/// What took most of a task's time.
pub enum Work {
    /// From a profile. The time includes the libraries and built-in functions that it called.
    Function {
        name: String,
        place: Place,
        milliseconds: f64,
    },
    /// Without a profile, only the function that the browser called is known.
    EntryPoint {
        name: String,
        place: Place,
    },
    /// A script whose entry point is not known either.
    Script,
    Rendering,
    Unknown,
}

/// The longest first.
pub(super) fn long_spans(timeline: &Timeline, window: TimeSpan) -> Vec<TimeSpan> {
    // Chrome lists a task that only continues a promise among the scripts, and not among the long tasks.
    let is_unlisted = |span: &TimeSpan| {
        span.duration() >= LONG_TASK_MS
            && timeline.long_tasks.iter().all(|task| task.overlap(span) < span.duration() / 2.0)
    };
    let unlisted = timeline.scripts.iter().map(|script| script.span).filter(is_unlisted);
    let all = timeline.long_tasks.iter().copied().chain(unlisted);
    let mut spans: Vec<_> = all.filter(|span| span.overlap(&window) > span.duration() / 2.0).collect();
    spans.sort_by(|a, b| b.duration().total_cmp(&a.duration()));
    spans
}

/// `stacks` is empty if the task was not traced.
pub(super) async fn explain(maps: &SourceMaps<'_>, timeline: &Timeline, span: TimeSpan, stacks: &[Stack<'_>]) -> Work {
    let rendering: f64 = timeline.layouts.iter().map(|layout| layout.overlap(&span)).sum();
    if rendering > span.duration() / 2.0 {
        return Work::Rendering;
    }
    if let Some(work) = busiest_function(maps, stacks).await {
        return work;
    }
    let scripts = || timeline.scripts.iter().filter(|script| script.span.overlap(&span) > 0.0);
    if scripts().map(|script| script.span.overlap(&span)).sum::<f64>() < span.duration() / 3.0 {
        return Work::Unknown;
    }
    let longest = scripts().max_by(|a, b| a.span.duration().total_cmp(&b.span.duration()));
    let Some(script) = longest.filter(|script| is_page_script(&script.url)) else { return Work::Script };
    // A library's file is large, and its line would not help, so it is not read.
    let file = Place { line: 0, column: 0, ..maps.locate(&Position::new(&script.url, 0, 0)).await };
    // The offset in an inline script counts from that script's start, which is not known.
    let is_own_file = script.url.split('#').next() != timeline.url.split('#').next();
    let place = match script.offset.filter(|offset| *offset > 0 && is_own_file && !file.is_library) {
        Some(offset) => maps.locate_offset(&script.url, offset).await,
        None => file,
    };
    Work::EntryPoint { name: script.function.clone(), place }
}

/// Built-in functions and Tabwright's page script have no URL.
fn is_page_script(url: &str) -> bool {
    !url.is_empty() && url != TRACKER_URL && !url.starts_with("chrome-extension:")
}

/// Charges each sample to the innermost function of the app's own code, or of a library if the app has none there.
async fn busiest_function<'a>(maps: &SourceMaps<'_>, stacks: &[Stack<'a>]) -> Option<Work> {
    let mut places: HashMap<&Function, Place> = HashMap::new();
    // Each function's time, and the position in it at which most of that was spent.
    let mut charged: IndexMap<&'a Function, (f64, Option<(u32, u32)>)> = IndexMap::new();
    for stack in stacks.iter().take(MAX_STACKS) {
        let mut culprit = None;
        for &function in &stack.functions {
            if !is_page_script(&function.url) {
                continue;
            }
            if !places.contains_key(function) {
                let [line, column] = [function.line_number, function.column_number].map(|it| it.max(0) as u32);
                places.insert(function, maps.locate(&Position::new(&function.url, line, column)).await);
            }
            if !places[function].is_library {
                culprit = Some(function);
                break;
            }
            culprit = culprit.or(Some(function));
        }
        let Some(function) = culprit else { continue };
        let (time, position) = charged.entry(function).or_default();
        *time += stack.microseconds;
        *position = position.or(stack.position.filter(|_| stack.functions.first() == Some(&function)));
    }
    let (function, (time, position)) = charged.into_iter().max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
    let place = match position {
        // A function with no name may be a whole file, whose first line says nothing.
        Some((line, column)) if function.function_name.is_empty() => {
            maps.locate(&Position::new(&function.url, line, column)).await
        }
        _ => places.remove(function)?,
    };
    Some(Work::Function { name: function.function_name.clone(), place, milliseconds: time / 1000.0 })
}
