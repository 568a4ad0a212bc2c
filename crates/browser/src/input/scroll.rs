//! Scrolling, and saying what moved.

use tabwright_protocol::page::{
    Point,
    input::{BeginScroll, EndScroll, PointerAction, ScrollIntoView, ScrollPosition},
};

use super::{
    Input, actionability, keyboard,
    keys::Modifiers,
    mouse::{self, move_event},
    target::{ActionTarget, PointerTarget},
};
use crate::{
    cdp::input::DispatchMouseEvent,
    dom::{self, Element},
    error::Result,
    tab::Document,
};

#[derive(Debug, Clone, Copy)]
pub struct ScrollOptions {
    pub vertical: bool,
    /// In CSS pixels, down or right. Infinite for "to the end".
    pub distance: f64,
    pub modifiers: Modifiers,
}

#[derive(Debug)]
pub struct ScrollResult {
    /// Absent for the page itself.
    pub scroller: Option<Element>,
    pub position: ScrollPosition,
}

const MAX_DISTANCE: f64 = 1e9;

/// At a place this turns the wheel. With none it moves the page's main scroller, whatever lies under the pointer.
pub async fn by(
    input: &Input<'_>,
    place: Option<PointerTarget>,
    scroll: ScrollOptions,
) -> Result<Option<ScrollResult>> {
    let ScrollOptions { vertical, distance, modifiers } = scroll;
    let by = Some(distance.clamp(-MAX_DISTANCE, MAX_DISTANCE));
    let top = input.page.top()?;
    let mut place = match place {
        Some(place) => place,
        None if modifiers == Modifiers::NONE
            && input.page.call(&top, &BeginScroll { node: None, vertical, by }).await? =>
        {
            return read_result(input, &top).await;
        }
        None => {
            let viewport = dom::viewport(input.page).await?.viewport;
            PointerTarget::Point(Point { x: viewport.width / 2.0, y: viewport.height / 2.0 })
        }
    };
    let aimed = actionability::resolve_point(input, &mut place, PointerAction::Hover, false).await?;
    input.policy.before_action(&aimed.element, Some((aimed.top_point, aimed.bounds))).await;
    let (document, node) = (&aimed.document, Some(aimed.element.node));
    input.page.call(document, &BeginScroll { node, vertical, by: by.filter(|_| distance.is_infinite()) }).await?;
    if distance.is_finite() {
        mouse::move_to(input, &aimed).await?;
        let (delta_x, delta_y) = if vertical { (0.0, distance) } else { (distance, 0.0) };
        let at = move_event(aimed.session_point, modifiers | keyboard::held_modifiers(input.page), false);
        let wheel = DispatchMouseEvent { r#type: "mouseWheel", delta_x, delta_y, ..at };
        input.unless_interrupted(document, input.page.send(document, &wheel)).await?;
    }
    read_result(input, document).await
}

async fn read_result(input: &Input<'_>, document: &Document) -> Result<Option<ScrollResult>> {
    let position = input.unless_interrupted(document, input.page.call(document, &EndScroll {})).await?.flatten();
    Ok(position.map(|mut position| ScrollResult {
        scroller: position.scroller.take().map(|scroller| dom::register(input.page, document, scroller)),
        position,
    }))
}

pub async fn into_view(input: &Input<'_>, subject: &mut ActionTarget) -> Result<()> {
    actionability::call_when_actionable(input, subject, |element| ScrollIntoView { node: element.node }).await?;
    // A cross-site frame's parents scroll a moment after it.
    actionability::wait_for_input_routing(input.page).await?;
    input.policy.before_action(&subject.element, None).await;
    Ok(())
}
