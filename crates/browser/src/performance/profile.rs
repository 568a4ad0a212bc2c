//! The CPU profile in a trace: a tree of calls, and samples that each say which call was running.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tabwright_protocol::page::performance::TimeSpan;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Function {
    pub function_name: String,
    pub url: String,
    /// Where the function is defined, counted from 0.
    pub line_number: i64,
    pub column_number: i64,
    script_id: Value,
    code_type: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    id: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<u64>,
    call_frame: Function,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Chunk {
    cpu_profile: Calls,
    time_deltas: Vec<f64>,
    lines: Vec<u32>,
    columns: Vec<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Calls {
    nodes: Vec<Node>,
    samples: Vec<u64>,
}

/// Where in a script a sample was taken. Both count from 0.
pub(super) type LineAndColumn = (u32, u32);

struct Sample {
    time: f64,
    /// `None` while the thread did none of this tab's work.
    node: Option<u64>,
    position: Option<LineAndColumn>,
}

/// The time that was spent at one position, with the functions that led there, innermost first.
pub(super) struct Stack<'a> {
    pub functions: Vec<&'a Function>,
    pub position: Option<LineAndColumn>,
    pub microseconds: f64,
}

/// Its times are microseconds on the trace's clock.
pub(super) struct Profile {
    pub thread: (i64, i64),
    start: f64,
    nodes: BTreeMap<u64, Node>,
    samples: Vec<Sample>,
}

impl Profile {
    pub fn new(thread: (i64, i64), start: f64) -> Self {
        Self { thread, start, nodes: BTreeMap::new(), samples: Vec::new() }
    }

    pub fn add_chunk(&mut self, data: &Value) {
        let Ok(Chunk { cpu_profile, time_deltas, lines, columns }) = Chunk::deserialize(data) else { return };
        self.nodes.extend(cpu_profile.nodes.into_iter().map(|node| (node.id, node)));
        let mut time = self.samples.last().map_or(self.start, |sample| sample.time);
        for (index, (node, delta)) in cpu_profile.samples.into_iter().zip(time_deltas).enumerate() {
            time += delta;
            let from_zero = |numbers: &[u32]| numbers.get(index)?.checked_sub(1);
            self.samples.push(Sample { time, node: Some(node), position: from_zero(&lines).zip(from_zero(&columns)) });
        }
    }

    /// Blanks the samples at all other times, and forgets the functions that only they were in.
    pub fn retain(&mut self, is_kept: impl Fn(f64) -> bool) {
        self.samples.sort_by(|a, b| a.time.total_cmp(&b.time));
        for sample in self.samples.iter_mut().filter(|sample| !is_kept(sample.time)) {
            (sample.node, sample.position) = (None, None);
        }
        self.samples.dedup_by(|next, previous| next.node.is_none() && previous.node.is_none());
        let mut all = std::mem::take(&mut self.nodes);
        for sample in &self.samples {
            let mut next = sample.node;
            while let Some(node) = next.and_then(|id| all.remove(&id)) {
                next = node.parent;
                self.nodes.insert(node.id, node);
            }
        }
    }

    /// The longest first.
    pub fn stacks(&self, span: TimeSpan) -> Vec<Stack<'_>> {
        let mut times = HashMap::new();
        for pair in self.samples.windows(2).filter(|pair| span.contains(pair[0].time)) {
            let Some(node) = pair[0].node else { continue };
            *times.entry((node, pair[0].position)).or_insert(0.0) += pair[1].time.min(span.end) - pair[0].time;
        }
        let stack = |((node, position), microseconds)| {
            let nodes = std::iter::successors(self.nodes.get(&node), |node| self.nodes.get(&node.parent?));
            Stack { functions: nodes.map(|node| &node.call_frame).collect(), position, microseconds }
        };
        let mut stacks: Vec<_> = times.into_iter().map(stack).collect();
        stacks.sort_by(|a, b| b.microseconds.total_cmp(&a.microseconds));
        stacks
    }

    /// The trace events that hold this profile. There are none if it has no samples left.
    pub fn to_events(&self, id: usize) -> Vec<Value> {
        let (Some(root), Some(last)) = (self.nodes.keys().next(), self.nodes.keys().next_back()) else {
            return Vec::new();
        };
        let call_frame = Function { function_name: "(idle)".into(), script_id: 0.into(), ..Function::default() };
        let idle = Node { id: last + 1, parent: Some(*root), call_frame };
        let nodes: Vec<_> = self.nodes.values().chain([&idle]).collect();
        let samples: Vec<_> = self.samples.iter().map(|sample| sample.node.unwrap_or(idle.id)).collect();
        let mut previous = self.start;
        let deltas: Vec<_> =
            self.samples.iter().map(|it| (it.time - std::mem::replace(&mut previous, it.time)) as i64).collect();
        let event = |name: &str, data: Value| {
            json!({
                "name": name, "cat": "disabled-by-default-v8.cpu_profiler", "ph": "P", "id": format!("{id:#x}"),
                "pid": self.thread.0, "tid": self.thread.1, "ts": self.start, "args": { "data": data },
            })
        };
        let chunk = json!({ "cpuProfile": { "nodes": nodes, "samples": samples }, "timeDeltas": deltas });
        vec![event("Profile", json!({ "startTime": self.start })), event("ProfileChunk", chunk)]
    }
}
