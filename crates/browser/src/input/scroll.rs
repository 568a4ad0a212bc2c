//! Scrolls, and reports what moved.

use tabwright_protocol::page::{
    Point, Rect,
    input::{BeginScroll, EndScroll, PointerAction, ScrollIntoView, ScrollPosition},
};

use super::{
    Input, actionability, keyboard,
    keys::Modifiers,
    mouse::{self, move_event},
    target::{ActionTarget, PointerTarget},
    wheel,
};
use crate::{
    cdp::input::DispatchMouseEvent,
    dom::{self, Element},
    error::Result,
    pdf::PdfError,
    tab::{self, Document},
};

#[derive(Debug, Clone, Copy)]
pub struct ScrollOptions {
    pub vertical: bool,
    /// In CSS pixels, positive for down or right. An infinite distance scrolls to the end.
    pub distance: f64,
    pub modifiers: Modifiers,
}

#[derive(Debug)]
pub struct ScrollResult {
    /// `None` if the page itself scrolled.
    pub scroller: Option<Element>,
    pub position: ScrollPosition,
}

/// One notch of a mouse wheel.
pub const TICK_PIXELS: f64 = 100.0;
const MAX_TICKS: f64 = 100.0;
const MAX_DISTANCE: f64 = 1e9;
/// Longer than any PDF, and within the range of Chrome's layout.
const MAX_WHEEL_DISTANCE: f64 = 1e7;

/// Turns the mouse wheel over `target`. Without a target it scrolls the page's main scroller, wherever the pointer is.
/// If there is none, or modifiers are given, it turns the wheel at the centre of the viewport.
pub async fn by(
    input: &Input<'_>,
    target: Option<PointerTarget>,
    options: ScrollOptions,
) -> Result<Option<ScrollResult>> {
    let ScrollOptions { vertical, distance, modifiers } = options;
    let by = Some(distance.clamp(-MAX_DISTANCE, MAX_DISTANCE));
    let top = input.page.top()?;
    let mut target = match target {
        Some(target) => target,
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
    let resolved = actionability::resolve_point(input, &mut target, PointerAction::Hover, false).await?;
    input.policy.before_action(&resolved.element, Some((resolved.top_point, resolved.bounds))).await;
    let (document, node) = (&resolved.document, Some(resolved.element.node));
    let begin = BeginScroll { node, vertical, by: by.filter(|_| distance.is_infinite()) };
    let has_scroller = input.page.call(document, &begin).await?;
    if distance.is_finite() {
        mouse::move_to(input, &resolved).await?;
        // A page that scrolls by its own script may count the events and ignore their distance.
        let ticks = if has_scroller { 1.0 } else { (distance.abs() / TICK_PIXELS).ceil().clamp(1.0, MAX_TICKS) };
        let options = ScrollOptions { distance: distance / ticks, ..options };
        let event = wheel_event(resolved.session_point, modifiers | keyboard::held_modifiers(input.page), options);
        for _ in 0..ticks as u32 {
            if input.unless_interrupted(document, input.page.send(document, &event)).await?.is_none() {
                break;
            }
        }
    }
    read_result(input, document).await
}

/// Turns the wheel if a PDF is under `target`, and returns whether one is. Its viewer does not say how far it moved.
pub async fn over_pdf(input: &Input<'_>, target: Option<&PointerTarget>, options: ScrollOptions) -> Result<bool> {
    let page = input.page;
    if !page.documents().iter().any(|document| document.is_pdf) {
        return Ok(false);
    }
    let top = page.top()?;
    let viewport = Rect { x: 0.0, y: 0.0, ..dom::viewport(page).await?.viewport };
    let point = match target {
        Some(PointerTarget::Point(point)) => Some(*point),
        Some(PointerTarget::Element(target)) => {
            let bounds = dom::bounding_box(page, &target.element).await?;
            bounds.and_then(|bounds| dom::intersection(bounds, viewport)).map(|bounds| bounds.centre())
        }
        None => top.is_pdf.then(|| viewport.centre()),
    };
    let Some(point) = point else { return Ok(false) };
    let hit = actionability::hit_test(page, point, PointerAction::Hover).await;
    if !hit.is_err_and(|failure| matches!(failure.downcast_ref(), Some(PdfError::TakesNoInput))) {
        return Ok(false);
    }
    tab::check_rendered(page.tab()).await?;
    let distance = options.distance.clamp(-MAX_WHEEL_DISTANCE, MAX_WHEEL_DISTANCE);
    page.send(&top, &wheel_event(point, options.modifiers, ScrollOptions { distance, ..options })).await?;
    actionability::wait_for_input_routing(page).await?;
    Ok(true)
}

pub(super) fn wheel_event(at: Point, modifiers: Modifiers, options: ScrollOptions) -> DispatchMouseEvent {
    let (delta_x, delta_y) = if options.vertical { (0.0, options.distance) } else { (options.distance, 0.0) };
    DispatchMouseEvent { r#type: "mouseWheel", delta_x, delta_y, ..move_event(at, modifiers, false) }
}

async fn read_result(input: &Input<'_>, document: &Document) -> Result<Option<ScrollResult>> {
    let position = input.unless_interrupted(document, input.page.call(document, &EndScroll {})).await?.flatten();
    Ok(position.map(|mut position| ScrollResult {
        scroller: position.scroller.take().map(|scroller| dom::register(input.page, document, scroller)),
        position,
    }))
}

pub async fn into_view(input: &Input<'_>, target: &mut ActionTarget) -> Result<()> {
    // If the element has left the page, the next call looks it up again or says so.
    if let Err(failure) = wheel::reveal(input, &target.element).await
        && !failure.is_gone()
    {
        return Err(failure);
    }
    actionability::call_when_actionable(input, target, |element| ScrollIntoView { node: element.node }).await?;
    // The ancestors of a cross-site frame scroll a moment later than the frame does.
    actionability::wait_for_input_routing(input.page).await?;
    input.policy.before_action(&target.element, None).await;
    Ok(())
}
