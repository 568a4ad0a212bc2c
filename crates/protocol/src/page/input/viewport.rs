//! Calls that scroll and measure a document, and wait for it to be drawn.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::page::{NodeId, Rect, outline::ElementDescription};

/// Answers once the document has mutated, or after a short timeout, since not every change can be observed.
#[derive(Debug, Serialize, TS)]
pub struct AwaitMutation {}

#[derive(Debug, Serialize, TS)]
pub struct AwaitFrames {
    pub count: u32,
}

/// Scrolls the element to the middle of the viewport.
#[derive(Debug, Serialize, TS)]
pub struct ScrollIntoView {
    pub node: NodeId,
}

/// Records the offsets of the scrollers around `node`, or of the page's main scroller, for `EndScroll`. With `by`, it
/// also scrolls the nearest of them. Replies whether there is a scroller.
#[derive(Debug, Serialize, TS)]
pub struct BeginScroll {
    pub node: Option<NodeId>,
    pub vertical: bool,
    pub by: Option<f64>,
}

#[derive(Debug, Serialize, TS)]
pub struct EndScroll {}

#[derive(Debug, Deserialize, TS)]
pub struct ScrollPosition {
    /// `None` for the page itself.
    pub scroller: Option<ElementDescription>,
    pub moved: f64,
    pub at: f64,
    pub max: f64,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReadViewport {
    pub with_secrets: bool,
}

/// All lengths are in CSS pixels.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ViewportInfo {
    /// The visible part of the page, including scrollbars.
    pub viewport: Rect,
    pub page_width: f64,
    pub page_height: f64,
    pub scrollbar: f64,
    pub pixel_ratio: f64,
    /// Less than 1 when a phone zooms out to fit a wide page.
    pub page_scale: f64,
    pub dark: bool,
    /// The boxes of the fields that display a secret, in viewport coordinates.
    pub secrets: Vec<Rect>,
}

#[derive(Debug, Serialize, TS)]
pub struct ReadFramePlacement {
    pub frame: NodeId,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct FramePlacement {
    /// Maps the frame's viewport to this document's. The values are in the order of CSS's `matrix()`.
    pub matrix: [f64; 6],
    pub bounds: Rect,
    pub drawn: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct MeasureElement {
    pub node: NodeId,
}
