//! Finds the outline's links and controls that are in view, in every frame.

use tabwright_protocol::page::{Rect, screenshot::LocateControls};

use super::probe;
use crate::{
    dom::{self, Ref},
    error::Result,
    page::Page,
};

/// The ref and box of each one that overlaps `area`. Boxes are in the top document's viewport, as `area` is.
pub(crate) async fn locate_controls(page: &Page, area: Rect) -> Result<Vec<(Ref, Rect)>> {
    let frames = dom::visit_frames(page, &page.top()?, &|document| {
        Box::pin(async move {
            let found = probe::call_for_document(page, &document, |settings| LocateControls { settings }).await?;
            Ok(((found.controls, dom::frame_transform(page, &document).await?), found.frames))
        })
    })
    .await?;
    let mut located = Vec::new();
    for (document, (controls, transform)) in frames.into_values().0 {
        for (control, bounds) in controls {
            if let Some(bounds) = transform.rect(bounds).and_then(|bounds| dom::intersection(bounds, area)) {
                located.push((dom::assign_ref(page, &document, &control), bounds));
            }
        }
    }
    Ok(located)
}
