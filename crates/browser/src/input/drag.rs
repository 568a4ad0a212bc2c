//! Pressing, carrying and releasing, for HTML drags and for pages that follow the pointer themselves.

use std::time::Duration;

use tabwright_protocol::page::{
    Point,
    input::{AwaitFrames, FindDropPoint, PointerAction, Side},
};
use tokio::time::Instant;

use super::{
    Button, Hands, InputError, Modifiers, Partway, Place,
    mouse::{Hold, moved, pressed, released},
};
use crate::{Element, Result, cdp::input::DispatchDragEvent};

const STEPS: u32 = 8;
const FRAME: Duration = Duration::from_millis(16);
/// Past the thresholds at which Chrome and drag libraries begin a drag.
const FIRST_MOVES: [f64; 2] = [6.0, 12.0];
const MOST_CORRECTIONS: usize = 3;

#[derive(Debug, Clone, Copy, Default)]
pub struct Drag {
    pub duration: Duration,
    pub modifiers: Modifiers,
}

impl Hands<'_> {
    /// Returns what was dragged, and what it was dropped on.
    pub async fn drag(&self, from: &mut Place, to: &mut Place, side: Option<Side>, drag: Drag) -> Result<[Element; 2]> {
        // Nothing is picked up unless there is somewhere to put it.
        if matches!(to, Place::At(_)) || matches!(from, Place::On(_)) {
            self.aim(to, PointerAction::Hover, false).await?;
        }
        let source = self.grab(from, drag.modifiers, false).await?;
        let given_up = || Some(format!("pressed the button on {source} and moved, then let go without dropping it"));
        let destination =
            self.carry(to, side, Some(&source), drag).await.map_err(|cause| Partway::after(given_up(), cause))?;
        self.release(drag.modifiers).await?;
        Ok([source, destination])
    }

    /// The button stays down until `mouse_up`, or the next click.
    pub async fn mouse_down(&self, place: Option<Place>, modifiers: Modifiers) -> Result<Element> {
        let here = self.mouse(|mouse| mouse.at).map(Place::At);
        self.grab(&mut place.or(here).ok_or(InputError::OutsideViewport)?, modifiers, true).await
    }

    pub async fn mouse_up(&self, place: Option<Place>, side: Option<Side>, drag: Drag) -> Result<Element> {
        let here = self.mouse(|mouse| mouse.held.as_ref().and(mouse.at)).ok_or(InputError::NothingHeld)?;
        let touched = match place {
            Some(mut place) => self.carry(&mut place, side, None, drag).await?,
            None => self.aim_at_point(here, PointerAction::Hover).await?.element,
        };
        self.release(drag.modifiers).await?;
        Ok(touched)
    }

    async fn grab(&self, place: &mut Place, modifiers: Modifiers, lasting: bool) -> Result<Element> {
        self.let_go();
        let aimed = self.aim_with_consent(place, PointerAction::Grab, false).await?;
        // A drag may cross frames, so all of it goes through the top document.
        self.let_routing_catch_up().await?;
        let (top, modifiers) = (self.page.top()?, modifiers | self.held_modifiers());
        self.about_to_send(&aimed.document)?;
        self.intercept_drags(true);
        self.mouse(|mouse| (mouse.at, mouse.held) = (Some(aimed.on_top), Some(Hold::default())));
        drop(self.page.send(&top, &moved(aimed.on_top, modifiers, false)));
        self.unless_interrupted(&top, self.page.send(&top, &pressed(aimed.on_top, modifiers, Button::Left, 1))).await?;

        let target = aimed.element.to_string();
        match self.witnessed(&aimed.document).await?.map(|seen| (seen.presses, seen.intercepted)) {
            Some((0, None)) => Err(InputError::Unseen(target).into()),
            Some((0, Some(by))) => {
                Err(InputError::Covered { target, by: self.page.element(&aimed.document, by).to_string() }.into())
            }
            _ => {
                self.page.delivered.lock().presses += 1;
                self.mouse(|mouse| mouse.held.iter_mut().for_each(|hold| hold.lasting = lasting));
                Ok(aimed.element)
            }
        }
    }

    /// Moves there with the button held.
    pub(super) async fn carry(
        &self,
        place: &mut Place,
        side: Option<Side>,
        dragged: Option<&Element>,
        drag: Drag,
    ) -> Result<Element> {
        let element = match place {
            Place::At(point) => {
                let element = self.aim_at_point(*point, PointerAction::Hover).await?.element;
                self.glide(*point, drag).await?;
                return Ok(element);
            }
            Place::On(subject) => subject.element.clone(),
        };
        // Lists make room once a drag has begun, so the destination is measured after that.
        let start = self.mouse(|mouse| mouse.at).unwrap_or_default();
        for distance in FIRST_MOVES {
            self.step(Point { x: start.x + distance, ..start }, drag.modifiers).await?;
        }
        let dragged = dragged.filter(|it| it.document.id == element.document.id).map(|it| it.node);
        for round in 0..=MOST_CORRECTIONS {
            let spot = self.page.call(&element.document, &FindDropPoint { node: element.node, side, dragged }).await;
            let spot = match spot {
                Ok(spot) if round == 0 || spot.misplaced => spot,
                Err(_) if round == 0 => return Err(self.page.stale(&element).await),
                _ => break,
            };
            let point = self.page.placement(&element.document).await?.point(spot.point);
            self.let_routing_catch_up().await?;
            self.aim_at_point(point, PointerAction::Hover).await?;
            self.glide(point, if round == 0 { drag } else { Drag { duration: Duration::ZERO, ..drag } }).await?;
            if side.is_none() {
                break;
            }
        }
        Ok(element)
    }

    async fn glide(&self, to: Point, drag: Drag) -> Result<()> {
        let from = self.mouse(|mouse| mouse.at).unwrap_or(to);
        let steps = STEPS.max(drag.duration.div_duration_f64(FRAME * 2) as u32);
        let began = Instant::now();
        for step in 1..=steps {
            let part = f64::from(step) / f64::from(steps);
            tokio::time::sleep_until(began + drag.duration.mul_f64(part)).await;
            let point = Point { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
            self.step(point, drag.modifiers).await?;
        }
        // Pages decide on a drop from the move after the one that entered.
        self.step(to, drag.modifiers).await
    }

    /// Skips a point that is over a closed frame.
    async fn step(&self, point: Point, modifiers: Modifiers) -> Result<()> {
        if self.has_closed_frames() && self.aim_at_point(point, PointerAction::Hover).await.is_err() {
            return Ok(());
        }
        let (top, modifiers) = (self.page.top()?, modifiers | self.held_modifiers());
        let dragging = self.mouse(|mouse| {
            mouse.at = Some(point);
            let hold = mouse.held.as_mut()?;
            Some((hold.dragged.clone()?, std::mem::replace(&mut hold.entered, true)))
        });
        match dragging {
            Some((data, entered)) => {
                let r#type = if entered { "dragOver" } else { "dragEnter" };
                let event = DispatchDragEvent { r#type, x: point.x, y: point.y, modifiers: modifiers.bits(), data };
                self.page.send(&top, &event).await?
            }
            None => self.page.send(&top, &moved(point, modifiers, true)).await?,
        };
        self.page.call(&top, &AwaitFrames { count: 1 }).await
    }

    async fn release(&self, modifiers: Modifiers) -> Result<()> {
        let (top, modifiers) = (self.page.top()?, modifiers | self.held_modifiers());
        self.about_to_send(&top)?;
        let (point, hold) = self.mouse(|mouse| mouse.at.zip(mouse.held.take())).ok_or(InputError::NothingHeld)?;
        let sent = async {
            let Point { x, y } = point;
            match hold.dragged {
                Some(data) => {
                    let event = DispatchDragEvent { r#type: "drop", x, y, modifiers: modifiers.bits(), data };
                    self.page.send(&top, &event).await
                }
                None => self.page.send(&top, &released(point, modifiers, Button::Left, 1)).await,
            }
        };
        let outcome = self.unless_interrupted(&top, sent).await;
        self.intercept_drags(false);
        outcome.map(drop)
    }
}
