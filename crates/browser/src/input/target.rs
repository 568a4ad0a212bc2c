//! Finds the element that an action is for.
//!
//! To save a round trip, the first actionability check can be sent along with the action's preparations. That is a
//! precheck.

use std::time::Duration;

use futures_util::future::join;
use tabwright_protocol::{
    ErrorCode,
    page::{
        NodeId, Point,
        input::{ActionPoint, Actionability, AwaitFrames, CheckActionability, Field, InspectField, PointerAction},
    },
};
use tokio::time::Instant;

use super::{ACTIONABILITY_TIMEOUT, Input};
use crate::{
    dom::{self, Element, Target},
    error::Result,
};

/// Preparations can take long, and the page may change meanwhile.
const PRECHECK_MAX_AGE: Duration = Duration::from_millis(50);

/// An element, and how to find it again should the page replace it.
#[derive(Debug, Clone)]
pub struct ActionTarget {
    pub element: Element,
    pub(super) target: Option<Target>,
    /// What is left of the wait after finding it.
    pub(super) time_limit: Duration,
}

impl From<Element> for ActionTarget {
    fn from(element: Element) -> Self {
        Self { element, target: None, time_limit: ACTIONABILITY_TIMEOUT }
    }
}

#[derive(Debug, Clone)]
pub enum PointerTarget {
    Element(Box<ActionTarget>),
    /// In CSS pixels of the top document's viewport.
    Point(Point),
}

impl From<ActionTarget> for PointerTarget {
    fn from(subject: ActionTarget) -> Self {
        Self::Element(Box::new(subject))
    }
}

pub(crate) enum Precheck {
    Click(ActionPoint),
    Fill(Field),
}

pub(super) struct CachedPrecheck {
    node: NodeId,
    asked: Instant,
    result: Precheck,
}

/// Waits for `target` to match.
pub async fn find(input: &Input<'_>, target: Target) -> Result<ActionTarget> {
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    let element = resolve_until(input, &target, deadline).await?;
    input.policy.target_resolved(&target, &element).await;
    let time_limit = deadline.saturating_duration_since(Instant::now()).max(ACTIONABILITY_TIMEOUT / 3);
    Ok(ActionTarget { element, target: target.reference().is_none().then_some(target), time_limit })
}

/// Like `find`, once the page has drawn its answer to an earlier action, which may have replaced the subject.
pub async fn find_again(input: &Input<'_>, place: &mut PointerTarget) -> Result<()> {
    input.page.call(&input.page.top()?, &AwaitFrames { count: 1 }).await?;
    let PointerTarget::Element(subject) = place else { return Ok(()) };
    let target = subject.target.clone().unwrap_or_else(|| Target::new(subject.element.reference.to_string()));
    **subject = find(input, target).await?;
    Ok(())
}

pub(super) async fn resolve_until(input: &Input<'_>, target: &Target, deadline: Instant) -> Result<Element> {
    loop {
        match dom::resolve(input.page, target).await {
            Err(failure)
                if (failure.code() == ErrorCode::NotFound || failure.is_gone())
                    && target.reference().is_none()
                    && Instant::now() < deadline =>
            {
                input.page.wait_for_mutation().await?;
            }
            Err(_) if Instant::now() < deadline && input.reattach().await => {}
            outcome => return outcome,
        }
    }
}

/// Like `find`, except that a ref is only checked by the `precheck_click` or `precheck_fill` that must follow.
pub async fn find_unchecked(input: &Input<'_>, target: Target) -> Result<ActionTarget> {
    let Some(element) = dom::resolve_cached(input.page, &target) else { return find(input, target).await };
    input.policy.target_resolved(&target, &element).await;
    *input.unchecked.lock() = Some(target);
    Ok(element.into())
}

/// For a `click` that follows at once. Gives the subject as it is now.
pub async fn precheck_click(input: &Input<'_>, subject: ActionTarget) -> Result<ActionTarget> {
    let Element { document, node, .. } = subject.element.clone();
    let aim = async {
        input.mark_interceptor_armed();
        input
            .page
            .call(&document, &CheckActionability { node, pointer_action: PointerAction::Press, check_stability: false })
            .await
    };
    join(check_ref(input, subject.clone()), run_precheck(input, &subject.element, aim, Precheck::Click)).await.0
}

/// For a `fill` that follows at once. Gives the subject as it is now.
pub async fn precheck_fill(input: &Input<'_>, subject: ActionTarget) -> Result<ActionTarget> {
    let element = &subject.element;
    let open = InspectField { node: element.node, reveal: input.page.reveals_secrets(&element.document) };
    let look = run_precheck(input, element, input.page.call(&element.document, &open), Precheck::Fill);
    join(check_ref(input, subject.clone()), look).await.0
}

async fn check_ref(input: &Input<'_>, subject: ActionTarget) -> Result<ActionTarget> {
    let Some(target) = input.unchecked.lock().take() else { return Ok(subject) };
    Ok(resolve_until(input, &target, Instant::now() + ACTIONABILITY_TIMEOUT).await?.into())
}

/// Whatever is in the way is left for the action itself to meet.
async fn run_precheck<T>(
    input: &Input<'_>,
    Element { document, node, .. }: &Element,
    look: impl Future<Output = Result<Actionability<T>>>,
    result: fn(T) -> Precheck,
) {
    let asked = Instant::now();
    if input.page.gate().check_input(&document.site).is_ok()
        && let Ok(Actionability::Ready(seen)) = look.await
    {
        *input.precheck.lock() = Some(CachedPrecheck { node: *node, asked, result: result(seen) });
    }
}

/// It is given once.
pub(super) fn take_precheck(input: &Input<'_>, node: NodeId) -> Option<Precheck> {
    let early = input.precheck.lock().take()?;
    (early.node == node && early.asked.elapsed() < PRECHECK_MAX_AGE).then_some(early.result)
}
