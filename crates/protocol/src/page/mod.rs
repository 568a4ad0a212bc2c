//! What the hub asks of the page script, which runs once in each document.

pub mod acting;
pub mod extraction;
pub mod files;
pub mod guarding;
pub mod locating;
pub mod seeing;
pub mod settling;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use acting::ActingCalls;
use extraction::ExtractionCalls;
use files::FileCalls;
use seeing::SeeingCalls;
use settling::SettlingCalls;

/// Marks the calls that the page script answers.
pub struct PageScript;

#[derive(TS)]
pub struct PageCalls {
    #[ts(flatten)]
    pub acting: ActingCalls,
    #[ts(flatten)]
    pub locating: locating::LocatingCalls,
    #[ts(flatten)]
    pub extraction: ExtractionCalls,
    #[ts(flatten)]
    pub files: FileCalls,
    #[ts(flatten)]
    pub seeing: SeeingCalls,
    #[ts(flatten)]
    pub settling: SettlingCalls,
    #[ts(flatten)]
    pub guarding: guarding::GuardingCalls,
}

/// An element, as one document's page script knows it. Agents never see these; the hub maps them to refs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct NodeId(pub u32);

/// The page script's answer to any call.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PageAnswer<Reply> {
    Reply(Reply),
    /// The call named an element that has left the document.
    Gone(NodeId),
    /// With what it threw.
    Failed(String),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    pub fn centre(&self) -> Point {
        Point { x: self.x + self.width / 2.0, y: self.y + self.height / 2.0 }
    }
}
