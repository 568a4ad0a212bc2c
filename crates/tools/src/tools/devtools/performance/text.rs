//! Words a performance report. Each list is cut to its worst entries, so that the reply stays short on any page.

use tabwright_browser::{
    Element, Gate,
    dom::escape_refs,
    performance::{Interaction, LargestPaint, Lcp, LongTask, Movement, Report, Shift, Transfer, Work},
    source_maps::Place,
};
use tabwright_protocol::page::performance::EntryKind;

use crate::dispatch::ToolContext;

const MAX_NAME_BYTES: usize = 30;
const MAX_PATH_CHARS: usize = 44;
/// Even with hashes in every name, this is under 450 tokens.
const MAX_BYTES: usize = 950;
const SLOW_REQUEST_MS: f64 = 200.0;
const HEAVY_REQUEST_BYTES: f64 = 250e3;
/// Chrome keeps no record of a faster interaction.
const MIN_KEPT_INTERACTION_MS: u32 = 104;

/// The highest values that count as good, and as not poor.
const LCP_LIMITS: (f64, f64) = (2500.0, 4000.0);
const CLS_LIMITS: (f64, f64) = (0.1, 0.25);
const INP_LIMITS: (f64, f64) = (200.0, 500.0);

pub fn describe(context: &ToolContext, origin: &str, report: &Report) -> String {
    let listing = |list_length| write(&Writer { context, origin, list_length }, report);
    [3, 2].into_iter().map(listing).find(|text| text.len() <= MAX_BYTES).unwrap_or_else(|| listing(1))
}

fn write(writer: &Writer, report: &Report) -> String {
    let mut lines = Vec::new();
    match &report.largest_paint {
        Some(LargestPaint::Measured(lcp, element)) => lines.push(writer.lcp(lcp, element.as_deref())),
        Some(LargestPaint::NotYet) => lines.push("LCP: none, since no text or image was painted before input".into()),
        Some(LargestPaint::Hidden) | None => {}
    }
    if !matches!(report.largest_paint, Some(LargestPaint::Hidden)) {
        lines.push(format!("CLS {}{}", score(report.cls), rating(report.cls, CLS_LIMITS)));
        lines.extend(report.shifts.iter().take(writer.list_length).map(|shift| writer.shift(shift)));
    }
    lines.push(match &report.inp {
        Some((interaction, target)) => writer.interaction(interaction, target.as_ref()),
        None if report.interaction_count == Some(0) => "INP: no input yet".into(),
        None if report.full.contains(&EntryKind::Event) => "INP: not known".into(),
        None => format!("INP under {MIN_KEPT_INTERACTION_MS} ms"),
    });
    lines.push(match report.long_task_count {
        0 => "long tasks: 0".into(),
        count => format!("long tasks: {count}, {:.0} ms", report.long_task_time),
    });
    lines.extend(report.longest_tasks.iter().map(|task| writer.task(task)));
    lines.extend(writer.requests(&report.transfers.list));
    lines.join("\n")
}

/// What the report could not measure.
pub fn caveats(report: &Report) -> Vec<String> {
    let mut notes = Vec::new();
    if matches!(report.largest_paint, Some(LargestPaint::Hidden)) {
        notes.push("LCP and CLS were not measured, since the page loaded in a hidden tab; pass reload".to_owned());
    }
    let missing = report.full.iter().filter_map(|kind| match kind {
        EntryKind::LayoutShift => Some("layout shifts"),
        EntryKind::Event => Some("slow inputs"),
        EntryKind::Longtask => Some("long tasks"),
        EntryKind::Resource => report.transfers.is_partial.then_some("requests"),
    });
    let missing: Vec<_> = missing.collect();
    if !missing.is_empty() {
        notes.push(format!("Chrome keeps only a page's first {}, so later ones are missing", missing.join(" and ")));
    }
    if report.trace.as_ref().is_some_and(|trace| trace.as_ref().is_ok_and(|trace| trace.is_cut)) {
        notes.push("the trace reached its limit, and lacks its end".to_owned());
    }
    notes
}

fn rating(value: f64, (good, fair): (f64, f64)) -> &'static str {
    match value {
        _ if value > fair => " (poor)",
        _ if value > good => " (needs improvement)",
        _ => "",
    }
}

fn score(value: f64) -> String {
    if value == 0.0 { "0".into() } else { format!("{value:.3}") }
}

fn size(bytes: f64) -> String {
    if bytes >= 1e6 { format!("{:.1} MB", bytes / 1e6) } else { format!("{:.0} kB", (bytes / 1e3).ceil()) }
}

/// A path's end says more than its start.
fn path_end(path: &str) -> String {
    match path.char_indices().nth_back(MAX_PATH_CHARS) {
        Some((start, _)) => format!("…{}", &path[start..]),
        None => path.to_owned(),
    }
}

struct Writer<'a> {
    context: &'a ToolContext,
    origin: &'a str,
    list_length: usize,
}

impl Writer<'_> {
    /// Cuts by bytes, which follow the cost in tokens more closely than characters do.
    fn name(&self, text: &str) -> String {
        let masked = self.context.secrets.mask(text).replace(char::is_control, " ");
        let end = masked.floor_char_boundary(MAX_NAME_BYTES);
        if end < masked.len() { format!("{}…", &masked[..end]) } else { masked }
    }

    fn element(&self, element: Option<&Element>) -> String {
        element.map_or("an element that is gone".into(), |element| self.present(element))
    }

    fn present(&self, element: &Element) -> String {
        Element { name: self.name(&element.name), ..element.clone() }.to_string()
    }

    /// Without its query, and without its origin if that is the page's.
    fn url(&self, url: &str) -> String {
        if self.context.gate.denies(url) {
            return "a denied site".into();
        }
        self.context.gate.record_host(url);
        let masked = self.context.secrets.mask(url);
        let address = masked.split(['?', '#']).next().unwrap_or_default();
        let text = match address.strip_prefix(self.origin).filter(|path| path.starts_with('/')) {
            Some(path) => path_end(path),
            None => path_end(address.split_once("://").map_or(address, |(_, rest)| rest)),
        };
        escape_refs(&text).into_owned()
    }

    fn lcp(&self, lcp: &Lcp, element: Option<&Element>) -> String {
        let Lcp { value, first_byte, .. } = *lcp;
        let rest = value - first_byte;
        let phases = match (lcp.load, &lcp.url) {
            (Some((delay, load)), _) => {
                format!("load delay {delay:.0}, load {load:.0}, render delay {:.0}", (rest - delay - load).max(0.0))
            }
            (None, Some(_)) => format!("load and render delay {rest:.0}"),
            (None, None) => format!("render delay {rest:.0}"),
        };
        let url = lcp.url.as_ref().map(|url| format!(" {}", self.url(url))).unwrap_or_default();
        let (rating, element) = (rating(value, LCP_LIMITS), self.element(element));
        format!("LCP {value:.0} ms{rating}: {element}{url}\n first byte {first_byte:.0}, {phases}")
    }

    fn shift(&self, shift: &Shift) -> String {
        let what = match &shift.movement {
            None => "an element that is gone moved".to_owned(),
            Some(Movement { element, is_inside, right, down, pusher }) => {
                let (pixels, directions) =
                    if down.abs() >= right.abs() { (*down, ["up", "down"]) } else { (*right, ["left", "right"]) };
                let distance = match pixels.abs() >= 1.0 {
                    true => format!(" {:.0} px {}", pixels.abs(), directions[usize::from(pixels > 0.0)]),
                    false => String::new(),
                };
                let cause = pusher.as_ref().map(|pusher| format!(", likely pushed by {}", self.present(pusher)));
                let part = if *is_inside { "content in " } else { "" };
                format!("{part}{} moved{distance}{}", self.present(element), cause.unwrap_or_default())
            }
        };
        let remark = if shift.is_expected { " (after input or a resize, so not counted)" } else { "" };
        format!(" {} at {:.0} ms{remark}: {what}", score(shift.score), shift.time)
    }

    fn interaction(&self, interaction: &Interaction, target: Option<&Element>) -> String {
        let Interaction { event, value, input_delay, processing, .. } = interaction;
        let (rating, target) = (rating(*value, INP_LIMITS), self.element(target));
        let presentation = (value - input_delay - processing).max(0.0);
        format!(
            "INP {value:.0} ms{rating}: {event} on {target}\n input delay {input_delay:.0}, processing {processing:.0}, \
            presentation {presentation:.0}"
        )
    }

    fn function(&self, name: &str, place: &Place) -> String {
        if place.file.contains("://") && self.context.gate.denies(&place.file) {
            return "a script from a denied site".into();
        }
        let file = path_end(&self.context.secrets.mask(&place.file));
        let text = match place.is_library {
            true => format!("{} (library {})", self.name(name), file.rsplit('/').next().unwrap_or_default()),
            // In a minified file, only the column tells functions apart.
            false if place.unmapped.is_some() => format!("{} {}", self.name(name), Place { file, ..place.clone() }),
            // A source map does not give back the name that a minifier has shortened.
            false => {
                let name = if name.len() > 2 { self.name(name) } else { String::new() };
                format!("{name} {}", Place { file, ..place.clone() }.without_column())
            }
        };
        escape_refs(text.trim_start()).into_owned()
    }

    fn task(&self, LongTask { span, work }: &LongTask) -> String {
        let work = match work {
            Work::Function { name, place, milliseconds } => {
                let spread = if *milliseconds < span.duration() / 4.0 { "many functions, at most " } else { "" };
                format!("{spread}{:.0} ms in {}", milliseconds.min(span.duration()), self.function(name, place))
            }
            Work::EntryPoint { name, place } => format!("began in {}", self.function(name, place)),
            Work::Script => "a script".into(),
            Work::Rendering => "style, layout and paint".into(),
            Work::Unknown => "not a script of this document; parsing, a frame or an extension".into(),
        };
        format!(" {:.0} ms at {:.0} ms: {work}", span.duration(), span.start.max(0.0))
    }

    fn requests(&self, all: &[Transfer]) -> Vec<String> {
        if all.is_empty() {
            return vec!["requests: 0".into()];
        }
        let transferred = size(all.iter().map(|it| it.transferred).sum());
        let time = |it: &Transfer| format!("{:.0} ms{}", it.milliseconds, if it.is_pending { " so far" } else { "" });
        let blocking = all.iter().filter(|it| it.blocks_rendering);
        let slow = all.iter().filter(|it| !it.blocks_rendering && it.milliseconds >= SLOW_REQUEST_MS);
        let heavy = all.iter().filter(|it| it.bytes >= HEAVY_REQUEST_BYTES);
        let lines = [
            Some(format!("requests: {}, {transferred} transferred", all.len())),
            self.worst("render-blocking", blocking.collect(), |it| it.milliseconds, time),
            self.worst("slow", slow.collect(), |it| it.milliseconds, time),
            self.worst("heavy (uncompressed)", heavy.collect(), |it| it.bytes, |it| size(it.bytes)),
        ];
        lines.into_iter().flatten().collect()
    }

    fn worst(
        &self,
        label: &str,
        mut transfers: Vec<&Transfer>,
        cost: impl Fn(&Transfer) -> f64,
        word: impl Fn(&Transfer) -> String,
    ) -> Option<String> {
        transfers.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        let listed = transfers.iter().take(self.list_length).map(|it| format!("{} {}", self.url(&it.url), word(it)));
        let more = transfers.len().checked_sub(self.list_length + 1).map(|more| format!("{} more", more + 1));
        (!transfers.is_empty()).then(|| format!(" {label}: {}", listed.chain(more).collect::<Vec<_>>().join(", ")))
    }
}
