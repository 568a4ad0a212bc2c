//! Clicks and hovers.

use futures_util::future::try_join_all;
use tabwright_protocol::page::{
    Point,
    input::{Obstruction, PointerAction, ReadInterceptor, ReadTargetShift},
};
use tokio::time::Instant;

use super::{
    ACTIONABILITY_TIMEOUT, Input,
    actionability::{self, ResolvedPoint},
    drag,
    error::InputError,
    keyboard,
    keys::Modifiers,
    target::PointerTarget,
};
use crate::{
    cdp::input::DispatchMouseEvent,
    dom::Element,
    error::Result,
    page::Page,
    tab::{Document, MouseState, TabEvent},
};

#[derive(Debug, Clone, Copy)]
pub struct ClickOptions {
    pub button: Button,
    /// 2 for a double click.
    pub count: u8,
    pub modifiers: Modifiers,
    /// This is the action's last input, so the idle check can be sent with it.
    pub is_last: bool,
}

impl Default for ClickOptions {
    fn default() -> Self {
        Self { button: Button::Left, count: 1, modifiers: Modifiers::NONE, is_last: false }
    }
}

/// The values are the bits of DevTools' `buttons` field.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Button {
    #[default]
    Left = 1,
    Right = 2,
    Middle = 4,
}

/// Waits until the target is actionable, sends the click, and asks the hit-target interceptor whether it arrived.
pub async fn click(input: &Input<'_>, target: &mut PointerTarget, options: ClickOptions) -> Result<Element> {
    drag::cancel(input.page);
    if let PointerTarget::Point(point) = target {
        // Hover first, because hovering may show a different element at that point.
        move_to(input, &actionability::hit_test(input.page, *point, PointerAction::Hover).await?).await?;
    }
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    let mut check_stability = false;
    loop {
        let resolved =
            actionability::resolve_permitted_point(input, target, PointerAction::Press, check_stability).await?;
        let release = send_click(input, &resolved, options).await?;

        let ResolvedPoint { element, document, .. } = resolved;
        let result = input.with_idle_check(&document, options.is_last, input.read_interceptor(&document)).await?;
        let Some(result) = result else {
            // The click opened a dialog or started a navigation, so the page cannot be asked what arrived.
            release_after_dialog(input, document, release);
            return Ok(element);
        };
        input.page.sent_input.lock().presses += result.presses;
        if result.button_down {
            input.unless_interrupted(&document, input.page.send(&document, &release)).await?;
        }

        if result.presses > 0 {
            if result.missed_click {
                return Err(InputError::MovedDuringClick(element.to_string()).into());
            }
            if result.presses < options.count.into() {
                let line =
                    format!("only {} of the {} presses reached it; then it moved", result.presses, options.count);
                input.page.tab().report(TabEvent::Line(line));
            }
            return Ok(element);
        }

        // No press arrived. It is safe to click again only if the page cannot have seen this one: the interceptor
        // swallowed it, or Chrome dropped it, as it does until a newly shown page has been drawn.
        if result.intercepted.is_none() && !result.dropped {
            return Err(InputError::NotObserved(element.to_string()).into());
        }
        if Instant::now() >= deadline {
            let Some(by) = result.intercepted else { return Err(InputError::Dropped.into()) };
            return Err(actionability::obstruction_error(input.page, &element, &document, Obstruction::Covered { by }));
        }
        check_stability = true;
    }
}

/// Sends the move, the presses and the releases. Returns the last release event, which has to be sent again if the page
/// is left with the button down.
async fn send_click(input: &Input<'_>, resolved: &ResolvedPoint, options: ClickOptions) -> Result<DispatchMouseEvent> {
    let ResolvedPoint { document, session_point, .. } = resolved;
    let ClickOptions { button, count, .. } = options;
    let modifiers = options.modifiers | keyboard::held_modifiers(input.page);
    input.before_send(document)?;
    with_state(input.page, |mouse| mouse.position = Some(resolved.top_point));

    // The events are sent without waiting for replies. They stay in order, and do not each wait for a rendered frame.
    let send = |event: DispatchMouseEvent| input.page.send(document, &event);
    let mut point = *session_point;
    let mut sent = vec![send(move_event(point, modifiers, false)), send(press_event(point, modifiers, button, 1))];
    // Leaving a text field often shows a validation message that shifts the layout, so the release follows the target.
    if resolved.action_point.leaves_field {
        let shift = async {
            try_join_all(sent.drain(..)).await?;
            input.page.call(document, &ReadTargetShift {}).await
        };
        let shift = input.unless_interrupted(document, shift).await?.unwrap_or_default();
        point = Point { x: point.x + shift.x, y: point.y + shift.y };
    }
    sent.push(send(release_event(point, modifiers, button, 1)));
    for nth in 2..=count {
        sent.push(send(press_event(point, modifiers, button, nth)));
        sent.push(send(release_event(point, modifiers, button, nth)));
    }
    input.unless_interrupted(document, try_join_all(sent)).await?;
    Ok(release_event(point, modifiers, button, count))
}

/// Releases the button once an open dialog has been answered. Chrome drops input while a dialog is open, so one that
/// opens on the press would otherwise leave the button held.
fn release_after_dialog(input: &Input<'_>, document: Document, release: DispatchMouseEvent) {
    if input.page.dialog().is_none() {
        return;
    }
    *input.is_interceptor_armed.lock() = false;
    let page = input.page.clone();
    tokio::spawn(async move {
        page.tab().wait_until(|state| state.dialogs.unanswered().is_none().then_some(())).await;
        let result = page.call(&document, &ReadInterceptor { remove_interceptor: true }).await;
        if result.is_ok_and(|result| result.button_down) {
            drop(page.send(&document, &release).await);
        }
    });
}

/// Moves the pointer to the target. If `mouse_down` has left the button held, this drags.
pub async fn hover(input: &Input<'_>, target: &mut PointerTarget) -> Result<Element> {
    if with_state(input.page, |mouse| mouse.held.is_some()) {
        return drag::drag_to(input, target, None, None, Default::default()).await;
    }
    let resolved = actionability::resolve_point(input, target, PointerAction::Hover, false).await?;
    input.policy.before_action(&resolved.element, Some((resolved.top_point, resolved.bounds))).await;
    move_to(input, &resolved).await?;
    Ok(resolved.element)
}

pub(super) fn move_event(Point { x, y }: Point, modifiers: Modifiers, held: bool) -> DispatchMouseEvent {
    DispatchMouseEvent {
        r#type: "mouseMoved",
        x,
        y,
        modifiers: modifiers.bits(),
        button: held.then_some(Button::Left.into()),
        buttons: held.into(),
        force: if held { 0.5 } else { 0.0 },
        ..Default::default()
    }
}

pub(super) fn press_event(point: Point, modifiers: Modifiers, button: Button, click_count: u8) -> DispatchMouseEvent {
    let (r#type, buttons) = ("mousePressed", button as u8);
    DispatchMouseEvent {
        r#type,
        button: Some(button.into()),
        buttons,
        click_count,
        ..move_event(point, modifiers, true)
    }
}

pub(super) fn release_event(point: Point, modifiers: Modifiers, button: Button, click_count: u8) -> DispatchMouseEvent {
    let r#type = "mouseReleased";
    DispatchMouseEvent { r#type, button: Some(button.into()), click_count, ..move_event(point, modifiers, false) }
}

pub(super) fn with_state<T>(page: &Page, with: impl FnOnce(&mut MouseState) -> T) -> T {
    with(&mut page.tab().slot::<MouseState>().lock())
}

/// Moves the pointer with no button held, and waits until the page has received the event.
pub(super) async fn move_to(input: &Input<'_>, resolved: &ResolvedPoint) -> Result<()> {
    input.before_send(&resolved.document)?;
    with_state(input.page, |mouse| mouse.position = Some(resolved.top_point));
    let event = move_event(resolved.session_point, keyboard::held_modifiers(input.page), false);
    input.unless_interrupted(&resolved.document, input.page.send(&resolved.document, &event)).await.map(drop)
}
