//! Calls about panes that hide their overflow, which a page scrolls by its own script when the wheel is turned.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{NodeId, PageScript, outline::ElementDescription};
use crate::calls::calls;

calls!(WheelCalls for PageScript {
    FindClipping => Option<Clipping>,
});

/// Finds the pane without a scrollbar that hides the element.
#[derive(Debug, Serialize, TS)]
pub struct FindClipping {
    pub node: NodeId,
}

#[derive(Debug, Deserialize, TS)]
pub struct Clipping {
    pub pane: ElementDescription,
    /// How far the pane must scroll to show the element, positive for down.
    pub distance: f64,
}
