//! Drags with the mouse, both for HTML drag and drop and for pages that follow the pointer themselves.

use std::time::Duration;

use tabwright_protocol::page::{
    Point,
    input::{AwaitFrames, FindDropPoint, PointerAction, Side},
};
use tokio::time::Instant;

use super::{
    Input, actionability,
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
    tab::HeldButton,
};

const STEPS: u32 = 8;
const FRAME: Duration = Duration::from_millis(16);
/// Past the thresholds at which Chrome and drag libraries begin a drag.
const FIRST_MOVES: [f64; 2] = [6.0, 12.0];
const MAX_CORRECTIONS: usize = 3;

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
    drag: DragOptions,
) -> Result<[Element; 2]> {
    // Nothing is picked up unless there is somewhere to put it.
    if matches!(to, PointerTarget::Point(_)) || matches!(from, PointerTarget::Element(_)) {
        actionability::resolve_point(input, to, PointerAction::Hover, false).await?;
    }
    let source = press_button(input, from, drag.modifiers, false).await?;
    let given_up = || Some(format!("pressed the button on {source} and moved, then let go without dropping it"));
    let destination = drag_to(input, to, side, Some(&source), drag)
        .await
        .map_err(|cause| PartialFailure::after(given_up(), cause))?;
    release_button(input, drag.modifiers).await?;
    Ok([source, destination])
}

/// The button stays down until `mouse_up`, or the next click.
pub async fn mouse_down(input: &Input<'_>, place: Option<PointerTarget>, modifiers: Modifiers) -> Result<Element> {
    let here = mouse::with_state(input.page, |mouse| mouse.position).map(PointerTarget::Point);
    press_button(input, &mut place.or(here).ok_or(InputError::OutsideViewport)?, modifiers, true).await
}

pub async fn mouse_up(
    input: &Input<'_>,
    place: Option<PointerTarget>,
    side: Option<Side>,
    drag: DragOptions,
) -> Result<Element> {
    let here = mouse::with_state(input.page, |mouse| mouse.held.as_ref().and(mouse.position))
        .ok_or(InputError::NothingHeld)?;
    let touched = match place {
        Some(mut place) => drag_to(input, &mut place, side, None, drag).await?,
        None => actionability::hit_test(input.page, here, PointerAction::Hover).await?.element,
    };
    release_button(input, drag.modifiers).await?;
    Ok(touched)
}

async fn press_button(
    input: &Input<'_>,
    place: &mut PointerTarget,
    modifiers: Modifiers,
    is_persistent: bool,
) -> Result<Element> {
    cancel(input.page);
    let aimed = actionability::resolve_permitted_point(input, place, PointerAction::StartDrag, false).await?;
    // A drag may cross frames, so all of it goes through the top document.
    actionability::wait_for_input_routing(input.page).await?;
    let (top, modifiers) = (input.page.top()?, modifiers | keyboard::held_modifiers(input.page));
    input.before_send(&aimed.document)?;
    set_intercepted(input.page, true);
    mouse::with_state(input.page, |mouse| {
        (mouse.position, mouse.held) = (Some(aimed.top_point), Some(HeldButton::default()))
    });
    drop(input.page.send(&top, &move_event(aimed.top_point, modifiers, false)));
    input
        .unless_interrupted(&top, input.page.send(&top, &press_event(aimed.top_point, modifiers, Button::Left, 1)))
        .await?;

    let target = aimed.element.to_string();
    match input.read_interceptor(&aimed.document).await?.map(|seen| (seen.presses, seen.intercepted)) {
        Some((0, None)) => Err(InputError::NotObserved(target).into()),
        Some((0, Some(by))) => {
            Err(InputError::Covered { target, by: dom::register(input.page, &aimed.document, by).to_string() }.into())
        }
        _ => {
            input.page.sent_input.lock().presses += 1;
            mouse::with_state(input.page, |mouse| {
                mouse.held.iter_mut().for_each(|hold| hold.is_persistent = is_persistent)
            });
            Ok(aimed.element)
        }
    }
}

/// Moves there with the button held.
pub(super) async fn drag_to(
    input: &Input<'_>,
    place: &mut PointerTarget,
    side: Option<Side>,
    dragged: Option<&Element>,
    drag: DragOptions,
) -> Result<Element> {
    let element = match place {
        PointerTarget::Point(point) => {
            let element = actionability::hit_test(input.page, *point, PointerAction::Hover).await?.element;
            move_in_steps(input, *point, drag).await?;
            return Ok(element);
        }
        PointerTarget::Element(subject) => subject.element.clone(),
    };
    // Lists make room once a drag has begun, so the destination is measured after that.
    let start = mouse::with_state(input.page, |mouse| mouse.position).unwrap_or_default();
    for distance in FIRST_MOVES {
        move_once(input, Point { x: start.x + distance, ..start }, drag.modifiers).await?;
    }
    let dragged = dragged.filter(|it| it.document.id == element.document.id).map(|it| it.node);
    for round in 0..=MAX_CORRECTIONS {
        let action_point =
            input.page.call(&element.document, &FindDropPoint { node: element.node, side, dragged }).await;
        let action_point = match action_point {
            Ok(action_point) if round == 0 || action_point.misplaced => action_point,
            Err(_) if round == 0 => return Err(dom::stale_element_error(input.page, &element).await),
            _ => break,
        };
        let point = dom::frame_transform(input.page, &element.document).await?.point(action_point.point);
        actionability::wait_for_input_routing(input.page).await?;
        actionability::hit_test(input.page, point, PointerAction::Hover).await?;
        move_in_steps(input, point, if round == 0 { drag } else { DragOptions { duration: Duration::ZERO, ..drag } })
            .await?;
        if side.is_none() {
            break;
        }
    }
    Ok(element)
}

async fn move_in_steps(input: &Input<'_>, to: Point, drag: DragOptions) -> Result<()> {
    let from = mouse::with_state(input.page, |mouse| mouse.position).unwrap_or(to);
    let steps = STEPS.max(drag.duration.div_duration_f64(FRAME * 2) as u32);
    let began = Instant::now();
    for step in 1..=steps {
        let part = f64::from(step) / f64::from(steps);
        tokio::time::sleep_until(began + drag.duration.mul_f64(part)).await;
        let point = Point { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
        move_once(input, point, drag.modifiers).await?;
    }
    // Pages decide on a drop from the move after the one that entered.
    move_once(input, to, drag.modifiers).await
}

/// Skips a point that is over a closed frame.
async fn move_once(input: &Input<'_>, point: Point, modifiers: Modifiers) -> Result<()> {
    if input.page.has_frames_denying_input()
        && actionability::hit_test(input.page, point, PointerAction::Hover).await.is_err()
    {
        return Ok(());
    }
    let (top, modifiers) = (input.page.top()?, modifiers | keyboard::held_modifiers(input.page));
    let dragging = mouse::with_state(input.page, |mouse| {
        mouse.position = Some(point);
        let hold = mouse.held.as_mut()?;
        Some((hold.dragged.clone()?, std::mem::replace(&mut hold.entered, true)))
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
    let (top, modifiers) = (input.page.top()?, modifiers | keyboard::held_modifiers(input.page));
    input.before_send(&top)?;
    let (point, hold) =
        mouse::with_state(input.page, |mouse| mouse.position.zip(mouse.held.take())).ok_or(InputError::NothingHeld)?;
    let sent = async {
        let Point { x, y } = point;
        match hold.dragged {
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

/// Otherwise a drag would be handed to the operating system, which follows the person's own mouse.
fn set_intercepted(page: &Page, enabled: bool) {
    let sessions: std::collections::HashSet<_> = page.documents().into_iter().map(|it| it.session).collect();
    sessions.iter().for_each(|session| page.tab().send_and_forget(session, &SetInterceptDrags { enabled }));
}

/// Lets go of a button that a failed or cancelled drag has left down.
pub(super) fn cancel_if_unfinished(page: &Page) {
    if mouse::with_state(page, |mouse| mouse.held.as_ref().is_some_and(|hold| !hold.is_persistent)) {
        cancel(page);
    }
}

/// Releases the button without dropping anything.
pub(super) fn cancel(page: &Page) {
    let Some(hold) = mouse::with_state(page, |mouse| mouse.held.take()) else { return };
    // Outside the viewport, the release clicks nothing.
    let (x, y) = (-1.0, -1.0);
    match hold.dragged {
        Some(data) => {
            page.tab().send_and_forget(&None, &DispatchDragEvent { r#type: "dragCancel", x, y, modifiers: 0, data });
        }
        None => page.tab().send_and_forget(&None, &release_event(Point { x, y }, Modifiers::NONE, Button::Left, 0)),
    }
    set_intercepted(page, false);
}
