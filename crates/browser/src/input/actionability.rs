//! Waits until an element can take input, and finds a point that reaches it through every frame around it.

use tabwright_protocol::{
    Call,
    page::{
        NodeId, PageScript, Point, Rect,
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
};
use crate::{
    dom::{self, Element},
    error::{Failure, Result},
    page::Page,
    tab::{self, Document},
};

pub(super) struct ResolvedPoint {
    pub element: Element,
    /// The document that gets the input, and whose guard is armed.
    pub document: Document,
    pub action_point: ActionPoint,
    /// In the viewport of the topmost document of `document`'s session, which is where its input is sent.
    pub session_point: Point,
    pub top_point: Point,
    pub bounds: Rect,
}

type Attempt = std::result::Result<ResolvedPoint, (Document, Obstruction)>;

/// Makes `call` of the subject's document until nothing is in its way.
pub(super) async fn call_when_actionable<T, C>(
    input: &Input<'_>,
    subject: &mut ActionTarget,
    call: impl Fn(&Element) -> C,
) -> Result<T>
where
    C: Call<PageScript, Reply = Actionability<T>>,
{
    let deadline = Instant::now() + subject.time_limit;
    loop {
        let element = &subject.element;
        let failure = match input.page.call(&element.document, &call(element)).await {
            Ok(Actionability::Ready(ready)) => return Ok(ready),
            Ok(Actionability::Blocked(obstruction)) => {
                obstruction_error(input.page, element, &element.document, obstruction)
            }
            Err(failure) => failure,
        };
        wait_to_retry(input, failure, subject, deadline).await?;
    }
}

/// Waits out a failure that time may cure, and gives back any other.
async fn wait_to_retry(
    input: &Input<'_>,
    failure: Failure,
    subject: &mut ActionTarget,
    deadline: Instant,
) -> Result<()> {
    let in_time = Instant::now() < deadline;
    let may_pass = failure.downcast_ref().is_some_and(InputError::is_retryable);
    match &subject.target {
        Some(target) if in_time && (may_pass || failure.is_gone()) => {
            input.page.wait_for_mutation().await?;
            subject.element = target::resolve_until(input, target, deadline).await?;
            Ok(())
        }
        _ if failure.is_gone() => Err(dom::stale_element_error(input.page, &subject.element).await),
        _ if in_time && may_pass => input.page.wait_for_mutation().await,
        _ if in_time && input.reattach().await => Ok(()),
        _ => Err(failure),
    }
}

pub(super) async fn resolve_permitted_point(
    input: &Input<'_>,
    place: &mut PointerTarget,
    pointer_action: PointerAction,
    check_stability: bool,
) -> Result<ResolvedPoint> {
    let mut allowed = None;
    loop {
        let aimed = resolve_point(input, place, pointer_action, check_stability).await?;
        let control = Some((aimed.document.id, aimed.action_point.control.element.clone()));
        if control == allowed || !input.check_press(&aimed.document, &aimed.action_point.control).await? {
            input.policy.before_action(&aimed.element, Some((aimed.top_point, aimed.bounds))).await;
            return Ok(aimed);
        }
        allowed = control;
    }
}

pub(super) async fn resolve_point(
    input: &Input<'_>,
    place: &mut PointerTarget,
    pointer_action: PointerAction,
    check_stability: bool,
) -> Result<ResolvedPoint> {
    tab::check_rendered(input.page.tab()).await?;
    if pointer_action != PointerAction::Hover {
        input.mark_interceptor_armed();
    }
    match place {
        PointerTarget::Element(subject) => wait_for_point(input, subject, pointer_action, check_stability).await,
        PointerTarget::Point(point) => hit_test(input.page, *point, pointer_action).await,
    }
}

async fn wait_for_point(
    input: &Input<'_>,
    subject: &mut ActionTarget,
    pointer_action: PointerAction,
    mut check_stability: bool,
) -> Result<ResolvedPoint> {
    let deadline = Instant::now() + subject.time_limit;
    let mut hovered = Vec::new();
    loop {
        let element = &subject.element;
        let failure = match try_point(input, element, element.node, pointer_action, check_stability).await {
            Ok(Ok(aimed)) if aimed.action_point.in_frame => {
                return hit_test(input.page, aimed.top_point, pointer_action).await;
            }
            Ok(Ok(aimed)) => return Ok(aimed),
            Ok(Err((_, Obstruction::NeedsHover { over }))) if !hovered.contains(&over) => {
                hovered.push(over);
                if let Ok(near) = try_point(input, element, over, PointerAction::Hover, false).await? {
                    mouse::move_to(input, &near).await?;
                }
                continue;
            }
            Ok(Err((document, obstruction))) => obstruction_error(input.page, element, &document, obstruction),
            Err(failure) => failure,
        };
        input.disarm_interceptor();
        wait_to_retry(input, failure, subject, deadline).await?;
        input.mark_interceptor_armed();
        check_stability = true;
    }
}

async fn try_point(
    input: &Input<'_>,
    element: &Element,
    node: NodeId,
    pointer_action: PointerAction,
    check_stability: bool,
) -> Result<Attempt> {
    let home = &element.document;
    let readiness = match target::take_precheck(input, node) {
        Some(Precheck::Click(action_point)) if pointer_action == PointerAction::Press => {
            Actionability::Ready(action_point)
        }
        _ => input.page.call(home, &CheckActionability { node, pointer_action, check_stability }).await?,
    };
    let action_point = match readiness {
        Actionability::Ready(action_point) => action_point,
        Actionability::Blocked(obstruction) => return Ok(Err((home.clone(), obstruction))),
    };
    let (mut document, mut position, mut session_point) =
        (home.clone(), action_point.position, action_point.position.point);
    let (mut scrolled, mut same_session) = (position.scrolled, true);
    while let Some((parent, frame)) = input.page.owner_of(&document).await? {
        let through = CheckFrameActionability { frame, point: position.point, bounds: position.bounds };
        position = match input.page.call(&parent, &through).await? {
            Actionability::Ready(position) => position,
            Actionability::Blocked(obstruction) => return Ok(Err((parent, obstruction))),
        };
        scrolled |= position.scrolled;
        same_session &= parent.session == home.session;
        if same_session {
            session_point = position.point;
        }
        document = parent;
    }
    if scrolled {
        wait_for_input_routing(input.page).await?;
    }
    let (top_point, bounds) = (position.point, position.bounds);
    Ok(Ok(ResolvedPoint {
        element: element.clone(),
        document: home.clone(),
        action_point,
        session_point,
        top_point,
        bounds,
    }))
}

/// Chrome routes input among processes by where they were last drawn.
pub(super) async fn wait_for_input_routing(page: &Page) -> Result<()> {
    if page.has_out_of_process_frames() {
        page.call(&page.top()?, &AwaitFrames { count: 3 }).await?;
    }
    Ok(())
}

/// Fails at a frame that the gate keeps closed.
pub(super) async fn hit_test(page: &Page, top_point: Point, pointer_action: PointerAction) -> Result<ResolvedPoint> {
    let (mut document, mut point, mut session_point) = (page.top()?, top_point, top_point);
    loop {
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
                let own = action_point.position.bounds;
                let bounds = Rect { x: own.x + top_point.x - point.x, y: own.y + top_point.y - point.y, ..own };
                return Ok(ResolvedPoint { element, document, action_point, session_point, top_point, bounds });
            }
        }
    }
}

/// `document` is the one that found the obstruction: the element's own, or one around it.
pub(super) fn obstruction_error(
    page: &Page,
    element: &Element,
    document: &Document,
    obstruction: Obstruction,
) -> Failure {
    let target = element.to_string();
    let named = |by| dom::register(page, document, by).to_string();
    match obstruction {
        Obstruction::Hidden | Obstruction::NeedsHover { .. } => InputError::Hidden(target),
        Obstruction::Disabled => InputError::Disabled(target),
        Obstruction::Moving => InputError::Moving(target),
        Obstruction::OutsideViewport => InputError::OutOfReach(target),
        Obstruction::IgnoresPointer => InputError::IgnoresPointer(target),
        Obstruction::Covered { by } => InputError::Covered { target, by: named(by) },
        Obstruction::OnlyChildControls => InputError::Crowded(target),
        Obstruction::Unfocusable => InputError::Unfocusable(target),
        Obstruction::FocusTaken { by } => InputError::FocusTaken { target, by: named(by) },
    }
    .into()
}
