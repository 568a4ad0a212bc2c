//! Turns the wheel over a pane that has no scrollbar, so that the page scrolls it in its own way.

use tabwright_protocol::page::{
    input::{AwaitFrames, ScrollIntoView},
    outline::ElementDescription,
    wheel::{Clipping, FindClipping},
};

use super::{
    Input, actionability,
    keys::Modifiers,
    mouse,
    scroll::{ScrollOptions, wheel_event},
};
use crate::{
    dom::{self, Element},
    error::Result,
    tab::Document,
};

/// Some pages move by one row for each turn, however far the wheel went.
const MAX_TURNS: u32 = 200;
/// A page gets the event with one frame, and often draws with the next.
const RESPONSE_FRAMES: u32 = 3;

/// `distance` is positive for down. Does nothing if the pointer cannot reach the pane.
pub async fn turn(input: &Input<'_>, document: &Document, pane: ElementDescription, distance: f64) -> Result<()> {
    let pane = dom::register(input.page, document, pane);
    let Some(resolved) = actionability::hover_point(input, &pane).await? else { return Ok(()) };
    mouse::move_to(input, &resolved).await?;
    let options = ScrollOptions { vertical: true, distance, modifiers: Modifiers::NONE };
    let event = wheel_event(resolved.session_point, Modifiers::NONE, options);
    input.unless_interrupted(document, input.page.send(document, &event)).await?;
    input.page.call(document, &AwaitFrames { count: RESPONSE_FRAMES }).await
}

/// Brings out an element that such a pane hides, and returns whether there was one. Only a pane that ignores the wheel
/// is scrolled by script.
pub(super) async fn reveal(input: &Input<'_>, element: &Element) -> Result<bool> {
    let Element { document, node, .. } = element;
    let mut before = f64::INFINITY;
    for turns in 0..MAX_TURNS {
        let Some(Clipping { pane, distance }) = input.page.call(document, &FindClipping { node: *node }).await? else {
            return Ok(turns > 0);
        };
        if distance.abs() >= before {
            break;
        }
        before = distance.abs();
        turn(input, document, pane, distance).await?;
    }
    input.page.call(document, &ScrollIntoView { node: *node }).await?;
    Ok(true)
}
