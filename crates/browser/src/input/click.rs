//! Clicking and hovering.

use futures_util::future::try_join_all;
use tabwright_protocol::page::{
    Point,
    input::{PointerAction, ReadInterceptor, ReadTargetShift},
};
use tokio::time::Instant;

use super::{
    Button, Hands, InputError, Modifiers, Place, READY_WITHIN,
    aim::Aimed,
    mouse::{moved, pressed, released},
};
use crate::{Element, Result, cdp::input::DispatchMouseEvent};

#[derive(Debug, Clone, Copy)]
pub struct Click {
    pub button: Button,
    /// 2 for a double click.
    pub count: u8,
    pub modifiers: Modifiers,
    /// The action ends with it.
    pub is_last: bool,
}

impl Default for Click {
    fn default() -> Self {
        Self { button: Button::Left, count: 1, modifiers: Modifiers::NONE, is_last: false }
    }
}

impl Hands<'_> {
    /// Clicks once the place is ready. A press that the guard swallowed never reached the page, and is tried again.
    pub async fn click(&self, place: &mut Place, click: Click) -> Result<Element> {
        self.let_go();
        if let Place::At(point) = place {
            // The pointer's arrival may bring up something else at that point.
            self.point_at(&self.aim_at_point(*point, PointerAction::Hover).await?).await?;
        }
        let deadline = Instant::now() + READY_WITHIN;
        let mut check_stability = false;
        loop {
            let aimed = self.aim_with_consent(place, PointerAction::Press, check_stability).await?;
            let release = self.send_click(&aimed, click).await?;
            let Aimed { element, document, .. } = aimed;
            let Some(seen) = self.checking(&document, click.is_last, self.witnessed(&document)).await? else {
                self.release_after_dialog(document, release);
                return Ok(element);
            };
            self.page.delivered.lock().presses += seen.presses;
            if seen.button_down {
                self.unless_interrupted(&document, self.page.send(&document, &release)).await?;
            }
            match (seen.presses, seen.intercepted) {
                // A page that has only just been shown takes no input until it has been drawn.
                (0, None) if seen.dropped && Instant::now() < deadline => check_stability = true,
                (0, None) if seen.dropped => return Err(InputError::Dropped.into()),
                (0, None) => return Err(InputError::Unseen(element.to_string()).into()),
                (0, Some(_)) if Instant::now() < deadline => check_stability = true,
                (0, Some(by)) => {
                    let by = self.page.element(&document, by).to_string();
                    return Err(InputError::Covered { target: element.to_string(), by }.into());
                }
                _ if seen.missed_click => return Err(InputError::Slipped(element.to_string()).into()),
                (presses, _) => {
                    if presses < click.count.into() {
                        let line = format!("only {presses} of the {} presses reached it; then it moved", click.count);
                        self.page.tab().report(crate::News::Line(line));
                    }
                    return Ok(element);
                }
            }
        }
    }

    pub(super) async fn aim_with_consent(
        &self,
        place: &mut Place,
        purpose: PointerAction,
        check_stability: bool,
    ) -> Result<Aimed> {
        let mut allowed = None;
        loop {
            let aimed = self.aim(place, purpose, check_stability).await?;
            let control = Some((aimed.document.id, aimed.spot.control.element.clone()));
            if control == allowed || !self.oversee_press(&aimed.document, &aimed.spot.control).await? {
                self.overseer.aimed(&aimed.element, Some((aimed.on_top, aimed.bounds))).await;
                return Ok(aimed);
            }
            allowed = control;
        }
    }

    /// Returns the last release, in case a dialog made Chrome drop it.
    async fn send_click(&self, aimed: &Aimed, click: Click) -> Result<DispatchMouseEvent> {
        let Aimed { document, in_session, .. } = aimed;
        let Click { button, count, .. } = click;
        let modifiers = click.modifiers | self.held_modifiers();
        self.about_to_send(document)?;
        self.mouse(|mouse| mouse.at = Some(aimed.on_top));

        // Sent together, the events stay in order and do not each wait for a frame.
        let send = |event: DispatchMouseEvent| self.page.send(document, &event);
        let mut point = *in_session;
        let mut sent = vec![send(moved(point, modifiers, false)), send(pressed(point, modifiers, button, 1))];
        if aimed.spot.leaves_field {
            let drift = async {
                try_join_all(sent.drain(..)).await?;
                self.page.call(document, &ReadTargetShift {}).await
            };
            let drift = self.unless_interrupted(document, drift).await?.unwrap_or_default();
            point = Point { x: point.x + drift.x, y: point.y + drift.y };
        }
        sent.push(send(released(point, modifiers, button, 1)));
        for nth in 2..=count {
            sent.extend([send(pressed(point, modifiers, button, nth)), send(released(point, modifiers, button, nth))]);
        }
        self.unless_interrupted(document, try_join_all(sent)).await?;
        Ok(released(point, modifiers, button, count))
    }

    /// Chrome drops input while a dialog is open, so one that opens on the press would leave the button held.
    fn release_after_dialog(&self, document: crate::Document, release: DispatchMouseEvent) {
        if self.page.dialog().is_none() {
            return;
        }
        *self.armed.lock() = false;
        let page = self.page.clone();
        tokio::spawn(async move {
            page.tab().until(|live| live.dialogs.unanswered().is_none().then_some(())).await;
            if page.call(&document, &ReadInterceptor { disarm: true }).await.is_ok_and(|seen| seen.button_down) {
                drop(page.send(&document, &release).await);
            }
        });
    }

    /// With a button held by `mouse_down`, this drags.
    pub async fn hover(&self, place: &mut Place) -> Result<Element> {
        if self.mouse(|mouse| mouse.held.is_some()) {
            return self.carry(place, None, None, Default::default()).await;
        }
        let aimed = self.aim(place, PointerAction::Hover, false).await?;
        self.overseer.aimed(&aimed.element, Some((aimed.on_top, aimed.bounds))).await;
        self.point_at(&aimed).await?;
        Ok(aimed.element)
    }
}
