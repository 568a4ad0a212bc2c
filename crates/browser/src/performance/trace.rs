//! Reduces a trace to the work of one tab. Chrome traces whole processes, which other tabs may share.
//!
//! An event is kept only on evidence that it is the tab's: it names one of the tab's frames or requests, or it is a
//! timeline event or a profile sample inside a task that is known to be the tab's. All else is dropped.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use tabwright_protocol::page::performance::TimeSpan;
use url::Url;

use super::{
    profile::{Profile, Stack},
    recorder::{
        RawTrace,
        TraceError::{self, Lost},
    },
};
use crate::{gate::Gate, tab::Document};

/// The response headers that DevTools' insights read. Any other may hold a credential.
const KEPT_HEADERS: [&str; 5] = ["cache-control", "content-encoding", "content-length", "content-type", "expires"];

type Thread = (i64, i64);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TraceFile<'a> {
    #[serde(borrow)]
    trace_events: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    name: String,
    cat: String,
    ph: String,
    pid: i64,
    tid: i64,
    ts: f64,
    dur: f64,
    id: Value,
    args: Value,
}

/// What decides whose an event is.
struct Event<'a> {
    raw: &'a RawValue,
    name: String,
    phase: String,
    is_timeline: bool,
    thread: Thread,
    span: TimeSpan,
    /// Pairs the beginning of an asynchronous event with its end.
    id: Value,
    frame: Option<String>,
    request: Option<String>,
}

struct Task {
    span: TimeSpan,
    is_ours: bool,
    runs_other_script: bool,
}

impl Task {
    fn is_only_ours(&self) -> bool {
        self.is_ours && !self.runs_other_script
    }
}

/// Each thread's tasks, in order.
#[derive(Default)]
struct Tasks(HashMap<Thread, Vec<Task>>);

impl Tasks {
    fn index_at(&self, thread: Thread, time: f64) -> Option<usize> {
        let tasks = self.0.get(&thread)?;
        let index = tasks.partition_point(|task| task.span.start <= time).checked_sub(1)?;
        tasks[index].span.contains(time).then_some(index)
    }

    fn at(&mut self, thread: Thread, time: f64) -> Option<&mut Task> {
        let index = self.index_at(thread, time)?;
        self.0.get_mut(&thread)?.get_mut(index)
    }

    fn is_only_ours(&self, thread: Thread, time: f64) -> bool {
        let task = self.index_at(thread, time).map(|index| &self.0[&thread][index]);
        task.is_some_and(Task::is_only_ours)
    }
}

/// One tab's part of a trace. Its times are microseconds on Chrome's monotonic clock.
pub struct Trace {
    events: Vec<Box<RawValue>>,
    profiles: Vec<Profile>,
    /// The thread of the top document.
    main_thread: Thread,
    /// The tasks of that thread which are only this tab's.
    pub(super) tasks: Vec<TimeSpan>,
    /// Chrome leaves this event out of an extension's trace, and DevTools needs it to find the page.
    opening: Value,
    /// It reached a limit, and lacks its end.
    pub is_cut: bool,
}

impl Trace {
    /// `documents` are the tab's present ones. `script_times` are times at which the top document is known to have run
    /// a script, which is the only evidence for a task that just continues a promise.
    pub(super) fn new(
        raw: &RawTrace,
        documents: &[Document],
        script_times: &[f64],
        gate: &dyn Gate,
    ) -> Result<Self, TraceError> {
        let top = raw.documents.iter().find(|document| document.parent.is_none()).ok_or(Lost)?;
        let known = || raw.documents.iter().chain(documents);
        let mut frames: HashSet<&str> = known().map(|document| &*document.frame).collect();
        for document in known().filter(|document| gate.check(&document.site).is_err()) {
            frames.remove(&*document.frame);
        }
        let is_unreadable = |url: &str| url.starts_with("http") && !Url::parse(url).is_ok_and(|url| gate.permits(&url));

        let (mut events, mut profiles, mut hidden_requests) = (Vec::new(), IndexMap::new(), HashSet::new());
        for raw in serde_json::from_str::<TraceFile>(&raw.json).map_err(|_| Lost)?.trace_events {
            let Ok(Fields { name, cat, ph, pid, tid, ts, dur, id, args }) = serde_json::from_str(raw.get()) else {
                continue;
            };
            let data = &args["data"];
            let frame = [&args["frame"], &data["frame"], &data["frameID"], &args["beginData"]["frame"]];
            let frame = frame.into_iter().find_map(Value::as_str).map(str::to_owned);
            let (request, url) =
                (data["requestId"].as_str().map(str::to_owned), data["url"].as_str().unwrap_or_default());
            match name.as_str() {
                "Profile" => {
                    let profile = Profile::new((pid, tid), data["startTime"].as_f64().unwrap_or(ts));
                    profiles.insert((pid, id.clone()), profile);
                }
                "ProfileChunk" => profiles.get_mut(&(pid, id.clone())).into_iter().for_each(|it| it.add_chunk(data)),
                "CommitLoad" if is_unreadable(url) => drop(frames.remove(frame.as_deref().unwrap_or_default())),
                "ResourceSendRequest"
                    if gate.denies(url) || (data["resourceType"] == "Document" && is_unreadable(url)) =>
                {
                    hidden_requests.extend(request.clone());
                }
                _ => {}
            }
            let (is_timeline, span) = (cat.contains("devtools.timeline"), TimeSpan { start: ts, end: ts + dur });
            events.push(Event { raw, name, phase: ph, is_timeline, thread: (pid, tid), span, id, frame, request });
        }

        let is_in_our_frame = |event: &Event| event.frame.as_deref().is_some_and(|frame| frames.contains(frame));
        let in_top = || events.iter().filter(|it| it.phase == "X" && it.frame.as_deref() == Some(&*top.frame));
        let (first_thread, main_thread) =
            (in_top().next().ok_or(Lost)?.thread, in_top().next_back().ok_or(Lost)?.thread);
        if !frames.contains(&*top.frame) {
            return Err(TraceError::NotGranted);
        }
        let tasks = find_tasks(&events, is_in_our_frame, main_thread, script_times);
        let ours = || events.iter().filter(|event| is_in_our_frame(event));
        let threads: HashSet<_> = ours().filter(|event| event.phase == "X").map(|event| event.thread).collect();
        let requests: HashSet<_> =
            ours().filter_map(|event| event.request.as_ref()).filter(|id| !hidden_requests.contains(*id)).collect();
        let begun: HashSet<_> = ours().filter(|it| it.phase == "b").map(|it| (it.thread, &it.name, &it.id)).collect();
        let is_kept = |event: &&Event| match (&event.request, &event.frame, event.phase.as_str()) {
            // Another site's frame, in its own process, also writes a few events about the top frame.
            _ if !threads.contains(&event.thread) => false,
            (Some(request), ..) => requests.contains(request),
            (_, Some(_), _) => is_in_our_frame(event),
            (.., "M") => event.name == "thread_name",
            (.., "e") => begun.contains(&(event.thread, &event.name, &event.id)),
            (.., "X") if event.is_timeline || event.name == "RunMicrotasks" => {
                tasks.is_only_ours(event.thread, event.span.start)
            }
            _ => false,
        };
        let kept: Vec<_> = events.iter().filter(is_kept).collect();

        let mut profiles: Vec<_> = profiles.into_values().collect();
        for profile in &mut profiles {
            let thread = profile.thread;
            profile.retain(|time| tasks.is_only_ours(thread, time));
        }
        let start = kept.iter().filter(|it| it.phase != "M").map(|it| it.span.start).reduce(f64::min).ok_or(Lost)?;
        let opening = json!({
            "name": "TracingStartedInBrowser", "cat": "disabled-by-default-devtools.timeline", "ph": "I", "s": "t",
            "pid": first_thread.0, "tid": first_thread.1, "ts": start,
            "args": { "data": { "persistentIds": true, "frames": [{
                "frame": &*top.frame, "url": top.url, "name": "", "processId": first_thread.0,
                "isInPrimaryMainFrame": true, "isOutermostMainFrame": true,
            }] } },
        });
        let events = kept.into_iter().map(|event| event.raw.to_owned()).collect();
        let on_main = tasks.0.get(&main_thread).into_iter().flatten();
        let tasks = on_main.filter(|task| task.is_only_ours()).map(|task| task.span).collect();
        Ok(Self { events, profiles, main_thread, tasks, opening, is_cut: raw.is_cut })
    }

    /// What the top document's thread ran in this time, the longest first.
    pub(super) fn stacks(&self, span: TimeSpan) -> Vec<Stack<'_>> {
        self.profiles.iter().filter(|it| it.thread == self.main_thread).flat_map(|it| it.stacks(span)).collect()
    }

    /// The file that DevTools opens. Each distinct text from the page is replaced with what `clean` makes of it.
    pub fn to_json(&self, clean: impl Fn(&str) -> String) -> Vec<u8> {
        let recorded = self.events.iter().filter_map(|event| serde_json::from_str(event.get()).ok());
        let profiles = self.profiles.iter().enumerate().flat_map(|(index, profile)| profile.to_events(index + 1));
        let (mut file, mut cleaned) = (String::from("{\"traceEvents\":["), HashMap::new());
        for (index, mut event) in std::iter::once(self.opening.clone()).chain(recorded).chain(profiles).enumerate() {
            if let Some(Value::Array(headers)) = event.pointer_mut("/args/data/headers") {
                let is_kept = |name: &str| KEPT_HEADERS.iter().any(|kept| kept.eq_ignore_ascii_case(name));
                headers.retain(|header| header["name"].as_str().is_some_and(is_kept));
            }
            replace_texts(&mut event["args"], &mut |text| {
                cleaned.entry(text).or_insert_with_key(|text: &String| clean(text)).clone()
            });
            file.extend([if index == 0 { "\n" } else { ",\n" }, &event.to_string()]);
        }
        (file + "\n]}\n").into_bytes()
    }
}

fn find_tasks(events: &[Event], is_ours: impl Fn(&Event) -> bool, main_thread: Thread, script_times: &[f64]) -> Tasks {
    let mut tasks = Tasks::default();
    for event in events.iter().filter(|event| event.name == "RunTask" && event.phase == "X") {
        let task = Task { span: event.span, is_ours: false, runs_other_script: false };
        tasks.0.entry(event.thread).or_default().push(task);
    }
    tasks.0.values_mut().for_each(|tasks| tasks.sort_by(|a, b| a.span.start.total_cmp(&b.span.start)));
    // Other kinds of event may be dated back to a time at which another task ran.
    for event in events.iter().filter(|it| it.frame.is_some() && (it.phase == "X" || it.request.is_some())) {
        let Some(task) = tasks.at(event.thread, event.span.start) else { continue };
        task.is_ours |= is_ours(event);
        task.runs_other_script |= !is_ours(event) && matches!(event.name.as_str(), "FunctionCall" | "EvaluateScript");
    }
    for &time in script_times {
        tasks.at(main_thread, time).into_iter().for_each(|task| task.is_ours = true);
    }
    tasks
}

fn replace_texts(value: &mut Value, replace: &mut impl FnMut(String) -> String) {
    match value {
        Value::String(text) => *text = replace(std::mem::take(text)),
        Value::Array(items) => items.iter_mut().for_each(|item| replace_texts(item, replace)),
        Value::Object(fields) => fields.values_mut().for_each(|field| replace_texts(field, replace)),
        _ => {}
    }
}
