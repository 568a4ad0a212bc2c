//! Calls that read the performance entries which Chrome keeps for every document. Times are in milliseconds since the
//! document's navigation began.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{PageScript, outline::ElementDescription};
use crate::calls::calls;

calls!(PerformanceCalls for PageScript {
    ReadTimeline => Timeline,
    DescribeEntries => EntryElements,
    CollectGarbage => (),
});

/// Answers once V8 has made a full garbage collection, or has not been brought to one in time.
#[derive(Debug, Serialize, TS)]
pub struct CollectGarbage {}

#[derive(Debug, Serialize, TS)]
pub struct ReadTimeline {}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    pub now: f64,
    /// The URL that the document was loaded from.
    pub url: String,
    pub first_byte: f64,
    /// When a prerendered page was shown. Otherwise 0.
    pub activation: f64,
    pub first_hidden: Option<f64>,
    pub largest_paints: Vec<PaintEntry>,
    pub shifts: Vec<ShiftEntry>,
    pub events: Vec<EventEntry>,
    pub interaction_count: Option<usize>,
    pub long_tasks: Vec<TimeSpan>,
    /// The scripts that ran in long animation frames.
    pub scripts: Vec<ScriptEntry>,
    /// The style, layout and paint phase of each long animation frame.
    pub layouts: Vec<TimeSpan>,
    pub resources: Vec<ResourceEntry>,
    /// The kinds of entry of which Chrome keeps no more.
    pub full: Vec<EntryKind>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum EntryKind {
    LayoutShift,
    Event,
    Longtask,
    Resource,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, TS)]
pub struct TimeSpan {
    pub start: f64,
    pub end: f64,
}

impl TimeSpan {
    pub fn duration(&self) -> f64 {
        self.end - self.start
    }

    pub fn contains(&self, time: f64) -> bool {
        (self.start..=self.end).contains(&time)
    }

    pub fn overlap(&self, other: &Self) -> f64 {
        (self.end.min(other.end) - self.start.max(other.start)).max(0.0)
    }
}

#[derive(Debug, Deserialize, TS)]
pub struct PaintEntry {
    pub time: f64,
    /// Empty for text.
    pub url: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ShiftEntry {
    pub time: f64,
    pub score: f64,
    /// It closely followed input or a resize of the viewport, so CLS leaves it out.
    pub is_expected: bool,
}

#[derive(Debug, Default, Deserialize, TS)]
pub struct EventEntry {
    pub name: String,
    /// 0 for an event that is not part of a click or a key press.
    pub interaction: u32,
    pub start: f64,
    /// Until the next paint.
    pub duration: f64,
    pub processing: TimeSpan,
}

/// A script's entry point, which says nothing of the functions that it called.
#[derive(Debug, Deserialize, TS)]
pub struct ScriptEntry {
    pub span: TimeSpan,
    pub function: String,
    pub url: String,
    /// In UTF-16 code units from the start of the script.
    pub offset: Option<u32>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ResourceEntry {
    pub url: String,
    pub span: TimeSpan,
    pub requested: f64,
    /// Both sizes are 0 for another origin's resource, unless that origin allows them to be read.
    pub bytes: f64,
    pub transferred: f64,
    pub blocks_rendering: bool,
}

/// Finds the elements of some entries of the timeline, which are named by their times.
#[derive(Debug, Serialize, TS)]
pub struct DescribeEntries {
    pub paint: Option<f64>,
    pub shifts: Vec<f64>,
    pub interaction: Option<u32>,
}

/// An element that has left the document is `None`.
#[derive(Debug, Deserialize, TS)]
pub struct EntryElements {
    pub painted: Option<ElementDescription>,
    pub movements: Vec<Option<ShiftMovement>>,
    pub target: Option<ElementDescription>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ShiftMovement {
    pub element: ElementDescription,
    /// What moved is something inside the element.
    pub is_inside: bool,
    pub right: f64,
    pub down: f64,
    /// The one element before it whose size is the distance that it moved.
    pub pusher: Option<ElementDescription>,
}
