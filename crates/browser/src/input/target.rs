//! Finds the element that an action is for.
//!
//! To save a round trip, the first actionability check can be sent together with the commands that prepare the action.
//! This is called a precheck.

use std::time::Duration;

use futures_util::future::join;
use tabwright_protocol::{
    ErrorCode,
    page::{
        NodeId, Point,
        input::{
            ActionPoint, Actionability, AwaitFrames, CheckActionability, Field, InspectField, PickField, PointerAction,
        },
        outline::FindRedrawnField,
    },
};
use tokio::time::Instant;

use super::{ACTIONABILITY_TIMEOUT, Input};
use crate::{
    dom::{self, Element, Target},
    error::{Failure, Result},
};

/// An older precheck is discarded, because the page may have changed since.
const PRECHECK_MAX_AGE: Duration = Duration::from_millis(50);

/// The element that an action is for, and how to find it again if the page replaces it.
#[derive(Debug, Clone)]
pub struct ActionTarget {
    pub element: Element,
    /// `None` if the element was given directly or by ref, since only that very element will do then.
    pub(super) selector: Option<Target>,
    /// How long to wait for the element to become actionable.
    pub(super) time_limit: Duration,
}

impl From<Element> for ActionTarget {
    fn from(element: Element) -> Self {
        Self { element, selector: None, time_limit: ACTIONABILITY_TIMEOUT }
    }
}

#[derive(Debug, Clone)]
pub enum PointerTarget {
    Element(Box<ActionTarget>),
    /// In CSS pixels of the top document's viewport.
    Point(Point),
}

impl From<ActionTarget> for PointerTarget {
    fn from(target: ActionTarget) -> Self {
        Self::Element(Box::new(target))
    }
}

pub(crate) enum Precheck {
    Click(ActionPoint),
    Fill(Field),
}

pub(super) struct CachedPrecheck {
    node: NodeId,
    started: Instant,
    result: Precheck,
}

/// Waits until `selector` matches an element.
pub async fn find(input: &Input<'_>, selector: Target) -> Result<ActionTarget> {
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    let element = resolve_until(input, &selector, deadline).await?;
    input.policy.target_resolved(&selector, &element).await;
    let time_limit = deadline.saturating_duration_since(Instant::now()).max(ACTIONABILITY_TIMEOUT / 3);
    Ok(ActionTarget { element, selector: selector.reference().is_none().then_some(selector), time_limit })
}

/// Recovers from a `failure` to find a field, if its name is shared only with captions or with its own parts.
pub async fn pick_field(input: &Input<'_>, selector: &Target, failure: Failure) -> Result<ActionTarget> {
    if failure.code() != ErrorCode::Ambiguous {
        return Err(failure);
    }
    let matches = dom::resolve_all(input.page, selector).await?;
    let document = matches.first().map(|first| &first.document);
    let Some(document) = document.filter(|first| matches.iter().all(|it| it.document.id == first.id)) else {
        return Err(failure);
    };
    let name = selector.selector.strip_prefix("text=").unwrap_or(&selector.selector).to_owned();
    let pick = PickField { nodes: matches.iter().map(|it| it.node).collect(), name };
    let element = dom::register(input.page, document, input.page.call(document, &pick).await?.ok_or(failure)?);
    input.policy.target_resolved(selector, &element).await;
    Ok(element.into())
}

/// Finds a field that is to be filled after others. Filling those may have redrawn the form that its ref was in.
pub async fn find_later_field(input: &Input<'_>, selector: &Target) -> Result<ActionTarget> {
    let old = dom::resolve_cached(input.page, selector);
    match (find(input, selector.clone()).await, old) {
        (Ok(found), _) => Ok(found),
        (Err(failure), Some(Element { document, node, .. })) if failure.code() == ErrorCode::StaleRef => {
            let redrawn = input.page.call(&document, &FindRedrawnField { node }).await.ok().flatten();
            let element = dom::register(input.page, &document, redrawn.ok_or(failure)?);
            input.policy.target_resolved(selector, &element).await;
            Ok(element.into())
        }
        (Err(failure), _) => pick_field(input, selector, failure).await,
    }
}

/// Waits one frame and finds the target again, because the page's reaction to an earlier action may have replaced it.
pub async fn find_again(input: &Input<'_>, target: &mut PointerTarget) -> Result<()> {
    input.page.call(&input.page.top()?, &AwaitFrames { count: 1 }).await?;
    let PointerTarget::Element(target) = target else { return Ok(()) };
    let selector = target.selector.clone().unwrap_or_else(|| Target::new(target.element.reference.to_string()));
    **target = find(input, selector).await?;
    Ok(())
}

pub(super) async fn resolve_until(input: &Input<'_>, selector: &Target, deadline: Instant) -> Result<Element> {
    loop {
        match dom::resolve(input.page, selector).await {
            Err(failure)
                if (failure.code() == ErrorCode::NotFound || failure.is_gone())
                    && selector.reference().is_none()
                    && Instant::now() < deadline =>
            {
                input.page.wait_for_mutation().await?;
            }
            Err(_) if Instant::now() < deadline && input.reattach().await => {}
            outcome => return outcome,
        }
    }
}

/// Like `find`, but resolves a ref without asking the page. The caller must follow it with `precheck_click` or
/// `precheck_fill`, which check that the element is still there.
pub async fn find_unchecked(input: &Input<'_>, selector: Target) -> Result<ActionTarget> {
    let Some(element) = dom::resolve_cached(input.page, &selector) else { return find(input, selector).await };
    input.policy.target_resolved(&selector, &element).await;
    *input.unchecked_ref.lock() = Some(selector);
    Ok(element.into())
}

/// Runs the precheck for a `click` that follows at once. Returns the target with its current role and name.
pub async fn precheck_click(input: &Input<'_>, target: ActionTarget) -> Result<ActionTarget> {
    let Element { document, node, .. } = target.element.clone();
    let request = CheckActionability { node, pointer_action: PointerAction::Press, check_stability: false };
    let check = async {
        input.mark_interceptor_armed();
        input.page.call(&document, &request).await
    };
    join(check_ref(input, target.clone()), run_precheck(input, &target.element, check, Precheck::Click)).await.0
}

/// Runs the precheck for a `fill` that follows at once. Returns the target with its current role and name.
pub async fn precheck_fill(input: &Input<'_>, target: ActionTarget) -> Result<ActionTarget> {
    let element = &target.element;
    let inspect = InspectField { node: element.node, reveal: input.page.reveals_secrets(&element.document) };
    let check = run_precheck(input, element, input.page.call(&element.document, &inspect), Precheck::Fill);
    join(check_ref(input, target.clone()), check).await.0
}

async fn check_ref(input: &Input<'_>, target: ActionTarget) -> Result<ActionTarget> {
    let Some(selector) = input.unchecked_ref.lock().take() else { return Ok(target) };
    Ok(resolve_until(input, &selector, Instant::now() + ACTIONABILITY_TIMEOUT).await?.into())
}

/// Caches the result of `check` if the element is ready. Failures are ignored, because the action then checks again.
async fn run_precheck<T>(
    input: &Input<'_>,
    Element { document, node, .. }: &Element,
    check: impl Future<Output = Result<Actionability<T>>>,
    to_precheck: fn(T) -> Precheck,
) {
    let started = Instant::now();
    if input.page.gate().check_input(&document.site).is_ok()
        && let Ok(Actionability::Ready(ready)) = check.await
    {
        *input.precheck.lock() = Some(CachedPrecheck { node: *node, started, result: to_precheck(ready) });
    }
}

/// Takes the cached precheck if it is for `node` and still fresh.
pub(super) fn take_precheck(input: &Input<'_>, node: NodeId) -> Option<Precheck> {
    let cached = input.precheck.lock().take()?;
    (cached.node == node && cached.started.elapsed() < PRECHECK_MAX_AGE).then_some(cached.result)
}
