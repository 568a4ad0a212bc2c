//! Finds the tasks that blocked the page, and the code that they ran.

use std::collections::HashMap;

use indexmap::IndexMap;
use tabwright_protocol::page::performance::{TimeSpan, Timeline};

use super::{
    profile::{Function, LineAndColumn, Stack},
    trace::Trace,
};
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

/// A trace that is read by a document's clock.
pub(super) struct TracedDocument {
    pub trace: Trace,
    /// When the document's navigation began, in microseconds on the trace's clock.
    pub origin: f64,
}

impl TracedDocument {
    fn tasks(&self) -> impl Iterator<Item = TimeSpan> {
        let convert = |time: f64| (time - self.origin) / 1000.0;
        self.trace.tasks.iter().map(move |task| TimeSpan { start: convert(task.start), end: convert(task.end) })
    }

    pub fn stacks(&self, span: TimeSpan) -> Vec<Stack<'_>> {
        let convert = |time: f64| self.origin + time * 1000.0;
        self.trace.stacks(TimeSpan { start: convert(span.start), end: convert(span.end) })
    }
}

/// The time in milliseconds that these stacks spent in the page's own scripts.
fn script_time(stacks: &[Stack]) -> f64 {
    let in_scripts = stacks.iter().filter(|stack| stack.functions.iter().any(|function| is_page_script(&function.url)));
    in_scripts.map(|stack| stack.microseconds).sum::<f64>() / 1000.0
}

/// The longest first.
pub(super) fn long_spans(timeline: &Timeline, traced: Option<&TracedDocument>, window: TimeSpan) -> Vec<TimeSpan> {
    // Chrome's list lacks a task that only continues a promise, and often the one in which a document begins.
    let is_long = |span: &TimeSpan| span.duration() >= LONG_TASK_MS;
    let in_trace = traced.into_iter().flat_map(|traced| {
        traced.tasks().filter(is_long).filter(|span| script_time(&traced.stacks(*span)) > span.duration() / 3.0)
    });
    let mut spans = timeline.long_tasks.clone();
    for span in in_trace.chain(timeline.scripts.iter().map(|script| script.span).filter(is_long)) {
        if spans.iter().all(|listed| listed.overlap(&span) < span.duration().min(listed.duration()) / 2.0) {
            spans.push(span);
        }
    }
    spans.retain(|span| span.overlap(&window) > span.duration() / 2.0);
    spans.sort_by(|a, b| b.duration().total_cmp(&a.duration()));
    spans
}

/// `stacks` is empty if the task was not traced.
pub(super) async fn explain(maps: &SourceMaps<'_>, timeline: &Timeline, span: TimeSpan, stacks: &[Stack<'_>]) -> Work {
    let rendering: f64 = timeline.layouts.iter().map(|layout| layout.overlap(&span)).sum();
    if rendering > span.duration() / 2.0 {
        return Work::Rendering;
    }
    if script_time(stacks) > span.duration() / 3.0
        && let Some(work) = busiest_function(maps, stacks).await
    {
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
    let mut charged: IndexMap<&'a Function, (f64, Option<LineAndColumn>)> = IndexMap::new();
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
