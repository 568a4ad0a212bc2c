//! Calls that say what a screenshot shows, and what it lacks.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{
    NodeId, PageScript, Rect,
    outline::{ElementDescription, LineElement, ReadResult, ReadSettings},
};
use crate::calls::calls;

calls!(ScreenshotCalls for PageScript {
    LocateControls => ReadResult<ControlsInView>,
    FindUncaptured => Uncaptured,
});

/// Finds the links and controls that can be seen in the viewport. The outline's baseline stays as it is.
#[derive(Debug, Serialize, TS)]
pub struct LocateControls {
    pub settings: ReadSettings,
}

#[derive(Debug, Deserialize, TS)]
pub struct ControlsInView {
    pub controls: Vec<(LineElement, Rect)>,
    pub frames: Vec<NodeId>,
}

/// Finds the content that a screenshot of the full page cannot show.
#[derive(Debug, Serialize, TS)]
pub struct FindUncaptured {}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Uncaptured {
    pub panes: Vec<ScrollingPane>,
    /// Images and frames that load only when they are scrolled to.
    pub unloaded: usize,
    pub frames: Vec<NodeId>,
}

#[derive(Debug, Deserialize, TS)]
pub struct ScrollingPane {
    /// `None` for the document of a frame.
    pub element: Option<ElementDescription>,
    pub vertical: bool,
    /// In CSS pixels, along the axis that scrolls.
    pub shown: f64,
    pub total: f64,
}
