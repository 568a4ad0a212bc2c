//! Clicks and hovers.

use futures_util::future::try_join_all;
use tabwright_protocol::page::{
    Point,
    input::{PointerAction, ReadInterceptor, ReadTargetShift},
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
    dom::{self, Element},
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
    /// The action ends with it.
    pub is_last: bool,
}

impl Default for ClickOptions {
    fn default() -> Self {
        Self { button: Button::Left, count: 1, modifiers: Modifiers::NONE, is_last: false }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Button {
    #[default]
    Left = 1,
    Right = 2,
    Middle = 4,
}

/// Clicks once the place is ready. A press that the guard swallowed never reached the page, and is tried again.
pub async fn click(input: &Input<'_>, place: &mut PointerTarget, click: ClickOptions) -> Result<Element> {
    drag::cancel(input.page);
    if let PointerTarget::Point(point) = place {
        // The pointer's arrival may bring up something else at that point.
        move_to(input, &actionability::hit_test(input.page, *point, PointerAction::Hover).await?).await?;
    }
    let deadline = Instant::now() + ACTIONABILITY_TIMEOUT;
    let mut check_stability = false;
    loop {
        let aimed = actionability::resolve_permitted_point(input, place, PointerAction::Press, check_stability).await?;
        let release = send_click(input, &aimed, click).await?;
        let ResolvedPoint { element, document, .. } = aimed;
        let Some(seen) = input.with_idle_check(&document, click.is_last, input.read_interceptor(&document)).await?
        else {
            release_after_dialog(input, document, release);
            return Ok(element);
        };
        input.page.sent_input.lock().presses += seen.presses;
        if seen.button_down {
            input.unless_interrupted(&document, input.page.send(&document, &release)).await?;
        }
        match (seen.presses, seen.intercepted) {
            // A page that has only just been shown takes no input until it has been drawn.
            (0, None) if seen.dropped && Instant::now() < deadline => check_stability = true,
            (0, None) if seen.dropped => return Err(InputError::Dropped.into()),
            (0, None) => return Err(InputError::NotObserved(element.to_string()).into()),
            (0, Some(_)) if Instant::now() < deadline => check_stability = true,
            (0, Some(by)) => {
                let by = dom::register(input.page, &document, by).to_string();
                return Err(InputError::Covered { target: element.to_string(), by }.into());
            }
            _ if seen.missed_click => return Err(InputError::MovedDuringClick(element.to_string()).into()),
            (presses, _) => {
                if presses < click.count.into() {
                    let line = format!("only {presses} of the {} presses reached it; then it moved", click.count);
                    input.page.tab().report(TabEvent::Line(line));
                }
                return Ok(element);
            }
        }
    }
}

/// Returns the last release, in case a dialog made Chrome drop it.
async fn send_click(input: &Input<'_>, aimed: &ResolvedPoint, click: ClickOptions) -> Result<DispatchMouseEvent> {
    let ResolvedPoint { document, session_point, .. } = aimed;
    let ClickOptions { button, count, .. } = click;
    let modifiers = click.modifiers | keyboard::held_modifiers(input.page);
    input.before_send(document)?;
    with_state(input.page, |mouse| mouse.position = Some(aimed.top_point));

    // Sent together, the events stay in order and do not each wait for a frame.
    let send = |event: DispatchMouseEvent| input.page.send(document, &event);
    let mut point = *session_point;
    let mut sent = vec![send(move_event(point, modifiers, false)), send(press_event(point, modifiers, button, 1))];
    if aimed.action_point.leaves_field {
        let drift = async {
            try_join_all(sent.drain(..)).await?;
            input.page.call(document, &ReadTargetShift {}).await
        };
        let drift = input.unless_interrupted(document, drift).await?.unwrap_or_default();
        point = Point { x: point.x + drift.x, y: point.y + drift.y };
    }
    sent.push(send(release_event(point, modifiers, button, 1)));
    for nth in 2..=count {
        sent.extend([
            send(press_event(point, modifiers, button, nth)),
            send(release_event(point, modifiers, button, nth)),
        ]);
    }
    input.unless_interrupted(document, try_join_all(sent)).await?;
    Ok(release_event(point, modifiers, button, count))
}

/// Chrome drops input while a dialog is open, so one that opens on the press would leave the button held.
fn release_after_dialog(input: &Input<'_>, document: Document, release: DispatchMouseEvent) {
    if input.page.dialog().is_none() {
        return;
    }
    *input.armed.lock() = false;
    let page = input.page.clone();
    tokio::spawn(async move {
        page.tab().wait_until(|state| state.dialogs.unanswered().is_none().then_some(())).await;
        if page.call(&document, &ReadInterceptor { remove_interceptor: true }).await.is_ok_and(|seen| seen.button_down)
        {
            drop(page.send(&document, &release).await);
        }
    });
}

/// With a button held by `mouse_down`, this drags.
pub async fn hover(input: &Input<'_>, place: &mut PointerTarget) -> Result<Element> {
    if with_state(input.page, |mouse| mouse.held.is_some()) {
        return drag::drag_to(input, place, None, None, Default::default()).await;
    }
    let aimed = actionability::resolve_point(input, place, PointerAction::Hover, false).await?;
    input.policy.before_action(&aimed.element, Some((aimed.top_point, aimed.bounds))).await;
    move_to(input, &aimed).await?;
    Ok(aimed.element)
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

/// Moves the pointer there with no button held, and waits for the page to have heard of it.
pub(super) async fn move_to(input: &Input<'_>, aimed: &ResolvedPoint) -> Result<()> {
    input.before_send(&aimed.document)?;
    with_state(input.page, |mouse| mouse.position = Some(aimed.top_point));
    let sent =
        input.page.send(&aimed.document, &move_event(aimed.session_point, keyboard::held_modifiers(input.page), false));
    input.unless_interrupted(&aimed.document, sent).await.map(drop)
}
