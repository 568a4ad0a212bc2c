//! The calls that the hub makes to the page script, of which each document has its own copy.

pub mod demonstration;
pub mod editors;
pub mod extract;
pub mod files;
pub mod input;
pub mod inspect;
pub mod locators;
pub mod notices;
pub mod outline;
pub mod pdf;
pub mod performance;
pub mod screenshot;
pub mod secrets;
pub mod settle;
pub mod wheel;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use extract::ExtractCalls;
use files::FileCalls;
use input::InputCalls;
use outline::OutlineCalls;
use settle::SettleCalls;

/// Marks the calls that the page script answers.
pub struct PageScript;

#[derive(TS)]
pub struct PageCalls {
    #[ts(flatten)]
    pub input: InputCalls,
    #[ts(flatten)]
    pub editors: editors::EditorCalls,
    #[ts(flatten)]
    pub inspect: inspect::ElementCalls,
    #[ts(flatten)]
    pub locators: locators::LocatorCalls,
    #[ts(flatten)]
    pub demonstration: demonstration::DemonstrationCalls,
    #[ts(flatten)]
    pub notices: notices::NoticeCalls,
    #[ts(flatten)]
    pub extract: ExtractCalls,
    #[ts(flatten)]
    pub files: FileCalls,
    #[ts(flatten)]
    pub outline: OutlineCalls,
    #[ts(flatten)]
    pub settle: SettleCalls,
    #[ts(flatten)]
    pub secrets: secrets::SecretCalls,
    #[ts(flatten)]
    pub pdf: pdf::PdfCalls,
    #[ts(flatten)]
    pub performance: performance::PerformanceCalls,
    #[ts(flatten)]
    pub screenshot: screenshot::ScreenshotCalls,
    #[ts(flatten)]
    pub wheel: wheel::WheelCalls,
}

/// Identifies an element within one document's page script. Agents never see these ids; the hub maps them to refs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct NodeId(pub u32);

/// The page script's answer to any call.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum PageAnswer<Reply> {
    Reply(Reply),
    /// The call named an element that has left the document.
    Gone(NodeId),
    /// The handler threw this error.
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
