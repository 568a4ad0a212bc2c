//! Drags with the mouse, both for HTML drag and drop and for pages that follow the pointer themselves.

use std::time::Duration;

use tabwright_protocol::page::{
    Point,
    input::{AwaitFrames, FindDropPoint, Obstruction, PointerAction, Side},
};
use tokio::time::Instant;

use super::{
    Input,
    actionability::{self, ResolvedPoint},
    error::InputError,
    keyboard,
    keys::Modifiers,
    mouse::{self, Button, move_event, press_event, release_event},
    target::PointerTarget,
};
use crate::{
    cdp::input::{DispatchDragEvent, SetInterceptDrags},
    dom::{self, Element},
    error::{PartialFailure, Result},
    page::Page,
    settle,
    tab::HeldButton,
};

const MIN_STEPS: u32 = 8;
const FRAME_INTERVAL: Duration = Duration::from_millis(16);
/// The first moves of a drag, in CSS pixels. They pass the thresholds at which Chrome and drag libraries start one.
const DRAG_START_DISTANCES: [f64; 2] = [6.0, 12.0];
/// How often to move again when a sortable list has put the dragged item on the wrong side of the destination.
const MAX_CORRECTIONS: usize = 3;
/// How long to wait for the page to handle the last move. Resting longer on a folder or a tab may open it.
const THROTTLE_TIMEOUT: Duration = Duration::from_millis(300);

#[derive(Debug, Clone, Copy, Default)]
pub struct DragOptions {
    pub duration: Duration,
    pub modifiers: Modifiers,
}

/// Returns what was dragged, and what it was dropped on.
pub async fn drag_and_drop(
    input: &Input<'_>,
    from: &mut PointerTarget,
    to: &mut PointerTarget,
    side: Option<Side>,
    options: DragOptions,
) -> Result<[Element; 2]> {
    // Check the destination first, so that nothing is picked up that cannot be dropped. The exception is a drag from a
    // point to an element, where scrolling to the element would change what is at the point.
    if matches!(to, PointerTarget::Point(_)) || matches!(from, PointerTarget::Element(_)) {
        actionability::resolve_point(input, to, PointerAction::Hover, false).await?;
    }
    let source = press_button(input, from, options.modifiers, false).await?;
    let progress = || Some(format!("pressed the button on {source} and moved, then let go without dropping it"));
    let destination = drag_to(input, to, side, Some(&source), options)
        .await
        .map_err(|cause| PartialFailure::after(progress(), cause))?;
    release_button(input, options.modifiers).await?;
    Ok([source, destination])
}

/// Presses the left button, which stays down until `mouse_up` or the next click.
pub async fn mouse_down(input: &Input<'_>, target: Option<PointerTarget>, modifiers: Modifiers) -> Result<Element> {
    let position = mouse::with_state(input.page, |mouse| mouse.position).map(PointerTarget::Point);
    press_button(input, &mut target.or(position).ok_or(InputError::OutsideViewport)?, modifiers, true).await
}

pub async fn mouse_up(
    input: &Input<'_>,
    target: Option<PointerTarget>,
    side: Option<Side>,
    options: DragOptions,
) -> Result<Element> {
    let position = mouse::with_state(input.page, |mouse| mouse.held.as_ref().and(mouse.position))
        .ok_or(InputError::NothingHeld)?;
    let element = match target {
        Some(mut target) => drag_to(input, &mut target, side, None, options).await?,
        None => actionability::hit_test(input.page, position, PointerAction::Hover).await?.element,
    };
    release_button(input, options.modifiers).await?;
    Ok(element)
}

async fn press_button(
    input: &Input<'_>,
    target: &mut PointerTarget,
    modifiers: Modifiers,
    is_persistent: bool,
) -> Result<Element> {
    cancel(input.page);
    let resolved = actionability::resolve_permitted_point(input, target, PointerAction::StartDrag, false).await?;
    // A drag may cross frames, so all of it goes through the top document.
    actionability::wait_for_input_routing(input.page).await?;
    let (top, modifiers) = (input.page.top()?, modifiers | keyboard::held_modifiers(input.page));
    input.before_send(&resolved.document)?;
    set_intercepted(input.page, true);
    let ResolvedPoint { element, document, top_point, .. } = resolved;
    mouse::with_state(input.page, |mouse| {
        (mouse.position, mouse.held) = (Some(top_point), Some(HeldButton::default()))
    });
    drop(input.page.send(&top, &move_event(top_point, modifiers, false)));
    input.unless_interrupted(&top, input.page.send(&top, &press_event(top_point, modifiers, Button::Left, 1))).await?;

    if let Some(result) = input.read_interceptor(&document).await?.filter(|result| result.presses == 0) {
        let Some(by) = result.intercepted else { return Err(InputError::NotObserved(element.to_string()).into()) };
        return Err(actionability::obstruction_error(input.page, &element, &document, Obstruction::Covered { by }));
    }
    input.page.sent_input.lock().presses += 1;
    mouse::with_state(input.page, |mouse| mouse.held.iter_mut().for_each(|held| held.is_persistent = is_persistent));
    Ok(element)
}

/// Moves the pointer to `target` with the button held.
pub(super) async fn drag_to(
    input: &Input<'_>,
    target: &mut PointerTarget,
    side: Option<Side>,
    dragged: Option<&Element>,
    options: DragOptions,
) -> Result<Element> {
    let element = match target {
        PointerTarget::Point(point) => {
            let element = actionability::hit_test(input.page, *point, PointerAction::Hover).await?.element;
            move_in_steps(input, *point, options).await?;
            return Ok(element);
        }
        PointerTarget::Element(target) => target.element.clone(),
    };
    // Sortable lists rearrange their items when a drag starts, so start it before measuring the destination.
    let start = mouse::with_state(input.page, |mouse| mouse.position).unwrap_or_default();
    for distance in DRAG_START_DISTANCES {
        move_once(input, Point { x: start.x + distance, ..start }, options.modifiers).await?;
    }
    let dragged = dragged.filter(|it| it.document.id == element.document.id).map(|it| it.node);
    let request = FindDropPoint { node: element.node, side, dragged };
    for attempt in 0..=MAX_CORRECTIONS {
        let mut drop_point = input.page.call(&element.document, &request).await;
        if attempt > 0 && drop_point.as_ref().is_ok_and(|drop_point| !drop_point.misplaced) {
            // A list ignores moves while it animates, and may still swap the items on the next one, which would be
            // the drop. The animation has now ended, so move once more and look again.
            let position = mouse::with_state(input.page, |mouse| mouse.position).unwrap_or_default();
            move_once(input, position, options.modifiers).await?;
            drop_point = input.page.call(&element.document, &request).await;
        }
        let drop_point = match drop_point {
            Ok(drop_point) if attempt == 0 || drop_point.misplaced => drop_point,
            Err(_) if attempt == 0 => return Err(dom::stale_element_error(input.page, &element).await),
            _ => break,
        };
        let transform = dom::frame_transform(input.page, &element.document).await?;
        let point = transform.point(drop_point.point);
        actionability::wait_for_input_routing(input.page).await?;
        actionability::hit_test(input.page, point, PointerAction::Hover).await?;
        if let Some(approach) = drop_point.approach.filter(|_| drop_point.misplaced) {
            move_once(input, transform.point(approach), options.modifiers).await?;
        }
        let duration = if attempt == 0 { options.duration } else { Duration::ZERO };
        move_in_steps(input, point, DragOptions { duration, ..options }).await?;
        if side.is_none() {
            break;
        }
    }
    Ok(element)
}

async fn move_in_steps(input: &Input<'_>, to: Point, options: DragOptions) -> Result<()> {
    let from = mouse::with_state(input.page, |mouse| mouse.position).unwrap_or(to);
    let steps = MIN_STEPS.max(options.duration.div_duration_f64(FRAME_INTERVAL * 2) as u32);
    let started = Instant::now();
    for step in 1..=steps {
        let fraction = f64::from(step) / f64::from(steps);
        tokio::time::sleep_until(started + options.duration.mul_f64(fraction)).await;
        let point = Point { x: from.x + (to.x - from.x) * fraction, y: from.y + (to.y - from.y) * fraction };
        move_once(input, point, options.modifiers).await?;
    }
    // Repeat the last move, because pages decide whether to accept a drop on the move that follows `dragenter`.
    move_once(input, to, options.modifiers).await
}

/// Sends one move and waits a frame. A point over a frame where the gate does not allow input is skipped.
async fn move_once(input: &Input<'_>, point: Point, modifiers: Modifiers) -> Result<()> {
    if input.page.has_frames_denying_input()
        && actionability::hit_test(input.page, point, PointerAction::Hover).await.is_err()
    {
        return Ok(());
    }
    let (top, modifiers) = (input.page.top()?, modifiers | keyboard::held_modifiers(input.page));
    let dragging = mouse::with_state(input.page, |mouse| {
        mouse.position = Some(point);
        let held = mouse.held.as_mut()?;
        Some((held.dragged.clone()?, std::mem::replace(&mut held.entered, true)))
    });
    match dragging {
        Some((data, entered)) => {
            let r#type = if entered { "dragOver" } else { "dragEnter" };
            let event = DispatchDragEvent { r#type, x: point.x, y: point.y, modifiers: modifiers.bits(), data };
            input.page.send(&top, &event).await?
        }
        None => input.page.send(&top, &move_event(point, modifiers, true)).await?,
    };
    input.page.call(&top, &AwaitFrames { count: 1 }).await
}

async fn release_button(input: &Input<'_>, modifiers: Modifiers) -> Result<()> {
    if mouse::with_state(input.page, |mouse| mouse.held.as_ref().is_some_and(|held| held.dragged.is_some())) {
        // A page that throttles `dragover` would otherwise drop the item where the pointer was a moment ago.
        Box::pin(settle::settle_so_far(input.page, THROTTLE_TIMEOUT)).await;
    }
    let (top, modifiers) = (input.page.top()?, modifiers | keyboard::held_modifiers(input.page));
    input.before_send(&top)?;
    let (point, held) =
        mouse::with_state(input.page, |mouse| mouse.position.zip(mouse.held.take())).ok_or(InputError::NothingHeld)?;
    let sent = async {
        let Point { x, y } = point;
        match held.dragged {
            Some(data) => {
                let event = DispatchDragEvent { r#type: "drop", x, y, modifiers: modifiers.bits(), data };
                input.page.send(&top, &event).await
            }
            None => input.page.send(&top, &release_event(point, modifiers, Button::Left, 1)).await,
        }
    };
    let outcome = input.unless_interrupted(&top, sent).await;
    set_intercepted(input.page, false);
    outcome.map(drop)
}

/// Unless drags are intercepted, Chrome hands them to the operating system, which follows the person's own mouse.
fn set_intercepted(page: &Page, enabled: bool) {
    let sessions: std::collections::HashSet<_> = page.documents().into_iter().map(|it| it.session).collect();
    sessions.iter().for_each(|session| page.tab().send_and_forget(session, &SetInterceptDrags { enabled }));
}

/// Releases a button that a failed or cancelled drag has left down.
pub(super) fn cancel_if_unfinished(page: &Page) {
    if mouse::with_state(page, |mouse| mouse.held.as_ref().is_some_and(|held| !held.is_persistent)) {
        cancel(page);
    }
}

/// Releases the button without dropping anything.
pub(super) fn cancel(page: &Page) {
    let Some(held) = mouse::with_state(page, |mouse| mouse.held.take()) else { return };
    // Release outside the viewport, where it cannot click anything.
    let (x, y) = (-1.0, -1.0);
    match held.dragged {
        Some(data) => {
            page.tab().send_and_forget(&None, &DispatchDragEvent { r#type: "dragCancel", x, y, modifiers: 0, data });
        }
        None => page.tab().send_and_forget(&None, &release_event(Point { x, y }, Modifiers::NONE, Button::Left, 0)),
    }
    set_intercepted(page, false);
}
