//! Waits until an element can take input, and finds a point that reaches it through every frame around it.
//!
//! A click starts at `resolve_permitted_point`, and the functions follow in the order in which it calls them.

use tabwright_protocol::{
    Call,
    page::{
        PageScript, Point, Rect,
        input::{
            ActionPoint, Actionability, AwaitFrames, CheckActionability, CheckFrameActionability, HitTest,
            HitTestResult, Obstruction, PointerAction,
        },
    },
};
use tokio::time::Instant;

use super::{
    Input,
    error::InputError,
    mouse,
    target::{self, ActionTarget, PointerTarget, Precheck},
    wheel,
};
use crate::{
    dom::{self, Element},
    error::{Failure, Result},
    page::Page,
    tab::{self, Document},
};

/// Where to send pointer input so that it reaches `element`.
pub(super) struct ResolvedPoint {
    pub element: Element,
    /// The document that gets the input. Unless the action is a hover, the interceptor is installed there.
    pub document: Document,
    pub action_point: ActionPoint,
    /// The point to put in events. It is in the viewport of the topmost document of `document`'s DevTools session.
    pub session_point: Point,
    /// The same point in the top document's viewport, which `bounds` is also relative to.
    pub top_point: Point,
    pub bounds: Rect,
}

enum Attempt {
    Ready(Box<ResolvedPoint>),
    /// The document is the one that found the obstruction.
    Blocked(Box<Document>, Obstruction),
}

/// Like `resolve_point`, but also asks the input policy whether the control there may be pressed.
pub(super) async fn resolve_permitted_point(
    input: &Input<'_>,
    target: &mut PointerTarget,
    pointer_action: PointerAction,
    check_stability: bool,
) -> Result<ResolvedPoint> {
    let mut approved = None;
    loop {
        let resolved = resolve_point(input, target, pointer_action, check_stability).await?;
        let control = Some((resolved.document.id, resolved.action_point.control.element.clone()));
        if control == approved || !input.check_press(&resolved.document, &resolved.action_point.control).await? {
            input.policy.before_action(&resolved.element, Some((resolved.top_point, resolved.bounds))).await;
            return Ok(resolved);
        }
        // The page may have changed while the policy waited. Resolve again, and ask again if the control differs.
        approved = control;
    }
}

/// Finds where to send pointer input for `target`. Unless the action is a hover, this installs the interceptor.
pub(super) async fn resolve_point(
    input: &Input<'_>,
    target: &mut PointerTarget,
    pointer_action: PointerAction,
    check_stability: bool,
) -> Result<ResolvedPoint> {
    tab::check_rendered(input.page.tab()).await?;
    if pointer_action != PointerAction::Hover {
        input.mark_interceptor_armed();
    }
    match target {
        PointerTarget::Element(target) => wait_for_point(input, target, pointer_action, check_stability).await,
        PointerTarget::Point(point) => hit_test(input.page, *point, pointer_action).await,
    }
}

/// Repeats `try_point` until the element is actionable or its time limit has passed.
async fn wait_for_point(
    input: &Input<'_>,
    target: &mut ActionTarget,
    pointer_action: PointerAction,
    mut check_stability: bool,
) -> Result<ResolvedPoint> {
    let deadline = Instant::now() + target.time_limit;
    let mut hovered = Vec::new();
    let mut revealed = None;
    loop {
        let element = &target.element;
        let failure = match try_point(input, element, pointer_action, check_stability).await {
            // The target is a frame, so the input goes to whichever element is at that point inside it.
            Ok(Attempt::Ready(resolved)) if resolved.action_point.in_frame => {
                return hit_test(input.page, resolved.top_point, pointer_action).await;
            }
            Ok(Attempt::Ready(resolved)) => return Ok(*resolved),
            // The element appears only while another one is hovered, as in a menu. Hover over that one and try again.
            Ok(Attempt::Blocked(_, Obstruction::NeedsHover { over })) if !hovered.contains(&over) => {
                hovered.push(over);
                if let Some(resolved) = hover_point(input, &Element { node: over, ..element.clone() }).await? {
                    mouse::move_to(input, &resolved).await?;
                }
                continue;
            }
            Ok(Attempt::Blocked(document, Obstruction::OutsideViewport)) if revealed != Some(element.node) => {
                revealed = Some(element.node);
                match wheel::reveal(input, element).await {
                    Ok(true) => {
                        check_stability = true;
                        continue;
                    }
                    Ok(false) => obstruction_error(input.page, element, &document, Obstruction::OutsideViewport),
                    Err(failure) => failure,
                }
            }
            Ok(Attempt::Blocked(document, obstruction)) => {
                obstruction_error(input.page, element, &document, obstruction)
            }
            Err(failure) => failure,
        };
        input.disarm_interceptor();
        wait_to_retry(input, failure, target, deadline).await?;
        input.mark_interceptor_armed();
        check_stability = true;
    }
}

/// Where to hover over the element, if that is possible at present.
pub(super) async fn hover_point(input: &Input<'_>, element: &Element) -> Result<Option<Box<ResolvedPoint>>> {
    Ok(match try_point(input, element, PointerAction::Hover, false).await? {
        Attempt::Ready(resolved) => Some(resolved),
        Attempt::Blocked(..) => None,
    })
}

/// Makes one attempt to find a point that hits the element.
async fn try_point(
    input: &Input<'_>,
    element: &Element,
    pointer_action: PointerAction,
    check_stability: bool,
) -> Result<Attempt> {
    let (own_document, node) = (&element.document, element.node);
    crate::pdf::refuse_input(own_document)?;
    let actionability = match target::take_precheck(input, node) {
        Some(Precheck::Click(action_point)) if pointer_action == PointerAction::Press => {
            Actionability::Ready(action_point)
        }
        _ => input.page.call(own_document, &CheckActionability { node, pointer_action, check_stability }).await?,
    };
    let action_point = match actionability {
        Actionability::Ready(action_point) => action_point,
        Actionability::Blocked(obstruction) => return Ok(Attempt::Blocked(own_document.clone().into(), obstruction)),
    };

    // Convert the point outwards one frame at a time. Each parent checks that nothing covers the frame there.
    let (mut document, mut position) = (own_document.clone(), action_point.position);
    let mut session_point = position.point;
    let (mut scrolled, mut same_session) = (position.scrolled, true);
    while let Some((parent, frame)) = input.page.owner_of(&document).await? {
        let check_frame = CheckFrameActionability { frame, point: position.point, bounds: position.bounds };
        position = match input.page.call(&parent, &check_frame).await? {
            Actionability::Ready(position) => position,
            Actionability::Blocked(obstruction) => return Ok(Attempt::Blocked(parent.into(), obstruction)),
        };
        scrolled |= position.scrolled;
        same_session &= parent.session == own_document.session;
        if same_session {
            session_point = position.point;
        }
        document = parent;
    }
    if scrolled {
        wait_for_input_routing(input.page).await?;
    }
    let (top_point, bounds) = (position.point, position.bounds);
    let (element, document) = (element.clone(), own_document.clone());
    Ok(Attempt::Ready(Box::new(ResolvedPoint { element, document, action_point, session_point, top_point, bounds })))
}

/// Waits for out-of-process frames to be redrawn, because Chrome routes input by where they were last drawn.
pub(super) async fn wait_for_input_routing(page: &Page) -> Result<()> {
    if page.has_out_of_process_frames() {
        page.call(&page.top()?, &AwaitFrames { count: 3 }).await?;
    }
    Ok(())
}

/// Finds the element at a point, descending into frames. Fails at a frame where the gate does not allow input.
pub(super) async fn hit_test(page: &Page, top_point: Point, pointer_action: PointerAction) -> Result<ResolvedPoint> {
    let (mut document, mut point, mut session_point) = (page.top()?, top_point, top_point);
    loop {
        crate::pdf::refuse_input(&document)?;
        match page.call(&document, &HitTest { point, pointer_action }).await? {
            HitTestResult::Nothing => return Err(InputError::OutsideViewport.into()),
            HitTestResult::Frame { frame, point: inner } => {
                let child = page.child_document(&document, frame).await?.ok_or(InputError::OpaqueFrame)?;
                page.gate().check_input(&child.site)?;
                if child.session != document.session {
                    session_point = inner;
                }
                (document, point) = (child, inner);
            }
            HitTestResult::Element { action_point, disabled } => {
                let element = dom::register(page, &document, action_point.control.element.clone());
                if disabled && pointer_action != PointerAction::Hover {
                    return Err(InputError::Disabled(element.to_string()).into());
                }
                let local = action_point.position.bounds;
                let bounds = Rect { x: local.x + top_point.x - point.x, y: local.y + top_point.y - point.y, ..local };
                return Ok(ResolvedPoint { element, document, action_point, session_point, top_point, bounds });
            }
        }
    }
}

/// Repeats `call` in the target's document until the page reports no obstruction or the time limit has passed.
pub(super) async fn call_when_actionable<T, C>(
    input: &Input<'_>,
    target: &mut ActionTarget,
    call: impl Fn(&Element) -> C,
) -> Result<T>
where
    C: Call<PageScript, Reply = Actionability<T>>,
{
    let deadline = Instant::now() + target.time_limit;
    loop {
        let element = &target.element;
        let failure = match input.page.call(&element.document, &call(element)).await {
            Ok(Actionability::Ready(ready)) => return Ok(ready),
            Ok(Actionability::Blocked(obstruction)) => {
                obstruction_error(input.page, element, &element.document, obstruction)
            }
            Err(failure) => failure,
        };
        wait_to_retry(input, failure, target, deadline).await?;
    }
}

/// Waits for the page to change if another attempt could succeed, and otherwise returns the failure. A target that was
/// given by a selector is looked up again, because the page may have replaced the element.
async fn wait_to_retry(
    input: &Input<'_>,
    failure: Failure,
    target: &mut ActionTarget,
    deadline: Instant,
) -> Result<()> {
    let in_time = Instant::now() < deadline;
    let is_retryable = failure.downcast_ref().is_some_and(InputError::is_retryable);
    match &target.selector {
        Some(selector) if in_time && (is_retryable || failure.is_gone()) => {
            input.page.wait_for_mutation().await?;
            target.element = target::resolve_until(input, selector, deadline).await?;
            Ok(())
        }
        _ if failure.is_gone() => Err(dom::stale_element_error(input.page, &target.element).await),
        _ if in_time && is_retryable => input.page.wait_for_mutation().await,
        _ if in_time && input.reattach().await => Ok(()),
        _ => Err(failure),
    }
}

/// `document` is the one that found the obstruction, which is the element's own or an ancestor.
pub(super) fn obstruction_error(
    page: &Page,
    element: &Element,
    document: &Document,
    obstruction: Obstruction,
) -> Failure {
    let target = element.to_string();
    let describe = |by| dom::register(page, document, by).to_string();
    match obstruction {
        Obstruction::Hidden | Obstruction::NeedsHover { .. } => InputError::Hidden(target),
        Obstruction::Disabled => InputError::Disabled(target),
        Obstruction::Moving => InputError::Moving(target),
        Obstruction::OutsideViewport => InputError::OutOfReach(target),
        Obstruction::IgnoresPointer => InputError::IgnoresPointer(target),
        Obstruction::Covered { by } => InputError::Covered { target, by: describe(by) },
        Obstruction::OnlyChildControls => InputError::Crowded(target),
        Obstruction::Unfocusable => InputError::Unfocusable(target),
        Obstruction::OwnSelection => InputError::OwnSelection,
        Obstruction::FocusTaken { by } => {
            let has_typed = page.sent_input.lock().characters > 0;
            InputError::FocusTaken { target, by: describe(by), has_typed }
        }
    }
    .into()
}
