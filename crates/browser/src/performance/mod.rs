//! Measures what made a load or an action slow.
//!
//! The figures come from the entries that Chrome keeps for every document, so they can be read afterwards at no cost to
//! the page. Those entries name only the function that the browser called, which in most apps is a framework's. To find
//! the function that spent the time, the load or action is repeated under a trace, which holds a CPU profile.

mod actions;
mod profile;
mod recorder;
mod reload;
mod requests;
mod tasks;
mod trace;
mod vitals;

use std::time::Duration;

use tabwright_protocol::page::{
    outline::ElementDescription,
    performance::{DescribeEntries, EntryKind, ReadTimeline, ShiftEntry, TimeSpan, Timeline},
};
use tokio::time::Instant;

use crate::{
    cdp::performance::GetMetrics,
    dom::{self, Element},
    error::Result,
    page::Page,
    source_maps::SourceMaps,
    tab::Document,
};
use actions::PastAction;
pub use actions::{ActionTimer, trace_next};
use recorder::Subject;
pub use recorder::TraceError;
pub use reload::reload;
pub use requests::{Transfer, Transfers};
use tasks::TracedDocument;
pub use tasks::{LongTask, Work};
pub use trace::Trace;
pub use vitals::{Interaction, Lcp};

const MIN_EXPLAINED_SHIFT: f64 = 0.001;
const MAX_EXPLAINED_SHIFTS: usize = 2;
const MAX_EXPLAINED_TASKS: usize = 3;
const SOURCE_MAP_TIMEOUT: Duration = Duration::from_secs(5);

pub enum LargestPaint {
    Measured(Lcp, Option<Box<Element>>),
    /// The page was hidden before it painted, and a hidden page is not laid out or painted.
    Hidden,
    NotYet,
}

pub struct Shift {
    pub time: f64,
    pub score: f64,
    /// It closely followed input or a resize, so CLS leaves it out.
    pub is_expected: bool,
    pub movement: Option<Movement>,
}

pub struct Movement {
    pub element: Element,
    /// What moved is something inside the element.
    pub is_inside: bool,
    pub right: f64,
    pub down: f64,
    /// Inferred from its size.
    pub pusher: Option<Element>,
}

/// Times are in milliseconds since the load or the action began.
pub struct Report {
    /// `None` for an action that loaded no page.
    pub largest_paint: Option<LargestPaint>,
    pub cls: f64,
    /// The largest of the shifts that make up `cls`, and then the largest that does not count.
    pub shifts: Vec<Shift>,
    pub inp: Option<(Interaction, Option<Element>)>,
    pub interaction_count: Option<usize>,
    pub long_task_count: usize,
    pub long_task_time: f64,
    pub longest_tasks: Vec<LongTask>,
    pub transfers: Transfers,
    /// The kinds of entry of which Chrome keeps no more.
    pub full: Vec<EntryKind>,
    /// `None` if none was asked for, or it is no longer kept.
    pub trace: Option<std::result::Result<Trace, TraceError>>,
}

/// Measures the top document from the start of its load until now.
pub async fn measure_load(page: &Page) -> Result<Report> {
    measure(page, &page.top()?, None).await
}

/// `None` if no action with this opid has run on the tab's present page. Chrome keeps no timings of earlier pages.
pub async fn measure_action(page: &Page, opid: &str) -> Result<Option<Report>> {
    let top = page.top()?;
    let Some(action) = actions::find(page, opid).filter(|action| action.documents.1 == top.id) else { return Ok(None) };
    measure(page, &top, Some(action)).await.map(Some)
}

async fn measure(page: &Page, top: &Document, action: Option<PastAction>) -> Result<Report> {
    let timeline = page.call(top, &ReadTimeline {}).await?;
    let read_at = Instant::now();
    let page_time = |instant: Instant| timeline.now - (read_at - instant).as_secs_f64() * 1000.0;
    let in_page = action.as_ref().filter(|action| action.documents.0 == Some(top.id));
    let window = TimeSpan {
        start: in_page.map_or(0.0, |action| page_time(action.began)),
        end: in_page.map_or(timeline.now, |action| page_time(action.ended)),
    };

    let paint = vitals::largest_paint(&timeline).filter(|_| in_page.is_none());
    let mut shifts = vitals::worst_burst(&timeline.shifts, window);
    let cls = vitals::total_score(&shifts);
    shifts.retain(|shift| shift.score >= MIN_EXPLAINED_SHIFT);
    shifts.sort_by(|a, b| b.score.total_cmp(&a.score));
    shifts.extend(vitals::largest_expected_shift(&timeline.shifts, window));
    shifts.truncate(MAX_EXPLAINED_SHIFTS);
    let interaction_count = timeline.interaction_count.filter(|_| in_page.is_none());
    let inp = vitals::inp(&timeline.events, window, interaction_count.unwrap_or(0));
    let entries = DescribeEntries {
        paint: paint.map(|paint| paint.time),
        shifts: shifts.iter().map(|shift| shift.time).collect(),
        interaction: inp.as_ref().map(|interaction| interaction.id),
    };
    let elements = page.call(top, &entries).await?;
    let register = |element: ElementDescription| dom::register(page, top, element);

    let subject = Subject::new(page, action.as_ref().map(|action| action.opid.clone()), top.id);
    let traced = read_trace(page, top, &subject, &timeline).await?;
    let profiled = traced.as_ref().and_then(|traced| traced.as_ref().ok());
    let spans = tasks::long_spans(&timeline, profiled, window);
    let (maps, mut longest_tasks) = (SourceMaps::new(page, SOURCE_MAP_TIMEOUT), Vec::new());
    for &span in spans.iter().take(MAX_EXPLAINED_TASKS) {
        let stacks = profiled.map(|traced| traced.stacks(span)).unwrap_or_default();
        let work = Box::pin(tasks::explain(&maps, &timeline, span, &stacks)).await;
        longest_tasks
            .push(LongTask { span: TimeSpan { start: span.start - window.start, end: span.end - window.start }, work });
    }

    let shifts =
        shifts.into_iter().zip(elements.movements).map(|(ShiftEntry { time, score, is_expected }, movement)| Shift {
            time: time - window.start,
            score,
            is_expected,
            movement: movement.map(|moved| Movement {
                element: register(moved.element),
                is_inside: moved.is_inside,
                right: moved.right,
                down: moved.down,
                pusher: moved.pusher.map(register),
            }),
        });
    Ok(Report {
        largest_paint: in_page.is_none().then(|| match paint {
            Some(paint) => {
                LargestPaint::Measured(vitals::lcp(&timeline, paint), elements.painted.map(register).map(Box::new))
            }
            None if timeline.first_hidden.is_some() => LargestPaint::Hidden,
            None => LargestPaint::NotYet,
        }),
        cls,
        shifts: shifts.collect(),
        inp: inp.map(|interaction| (interaction, elements.target.map(register))),
        interaction_count,
        long_task_count: spans.len(),
        long_task_time: spans.iter().map(TimeSpan::duration).sum(),
        longest_tasks,
        transfers: match in_page {
            Some(action) => requests::of_action(page, &action.opid, action.began),
            None => requests::of_load(page, &timeline),
        },
        full: timeline.full.clone(),
        trace: traced.map(|traced| traced.map(|traced| traced.trace)),
    })
}

async fn read_trace(
    page: &Page,
    top: &Document,
    subject: &Subject,
    timeline: &Timeline,
) -> Result<Option<std::result::Result<TracedDocument, TraceError>>> {
    let Some(pending) = recorder::kept_trace(page, subject) else { return Ok(None) };
    let metrics = page.send(top, &GetMetrics {}).await?.metrics;
    let origin = metrics.iter().find(|metric| metric.name == "NavigationStart").map_or(0.0, |start| start.value * 1e6);
    let times: Vec<_> = timeline.scripts.iter().map(|it| origin + it.span.start.midpoint(it.span.end) * 1e3).collect();
    let (documents, gate) = (page.documents(), page.gate.clone());
    let reducing = async {
        let raw = pending.await?;
        let trace = tokio::task::spawn_blocking(move || Trace::new(&raw, &documents, &times, &*gate)).await;
        trace.unwrap_or(Err(TraceError::Lost)).map(|trace| TracedDocument { trace, origin })
    };
    Ok(Some(reducing.await))
}
