//! Scrolling, and saying what moved.

use tabwright_protocol::page::{
    Point,
    input::{BeginScroll, EndScroll, PointerAction, ScrollIntoView, ScrollPosition},
};

use super::{Hands, Modifiers, Place, Subject, mouse::moved};
use crate::{Element, Result, cdp::input::DispatchMouseEvent};

#[derive(Debug, Clone, Copy)]
pub struct Scroll {
    pub vertical: bool,
    /// In CSS pixels, down or right. Infinite for "to the end".
    pub distance: f64,
    pub modifiers: Modifiers,
}

#[derive(Debug)]
pub struct Scrolled {
    /// Absent for the page itself.
    pub scroller: Option<Element>,
    pub position: ScrollPosition,
}

const FURTHEST: f64 = 1e9;

impl Hands<'_> {
    /// At a place this turns the wheel. With none it moves the page's main scroller, whatever lies under the pointer.
    pub async fn scroll(&self, place: Option<Place>, scroll: Scroll) -> Result<Option<Scrolled>> {
        let Scroll { vertical, distance, modifiers } = scroll;
        let by = Some(distance.clamp(-FURTHEST, FURTHEST));
        let top = self.page.top()?;
        let mut place = match place {
            Some(place) => place,
            None if modifiers == Modifiers::NONE
                && self.page.call(&top, &BeginScroll { node: None, vertical, by }).await? =>
            {
                return self.scrolled(&top).await;
            }
            None => {
                let viewport = self.page.view().await?.viewport;
                Place::At(Point { x: viewport.width / 2.0, y: viewport.height / 2.0 })
            }
        };
        let aimed = self.aim(&mut place, PointerAction::Hover, false).await?;
        self.overseer.aimed(&aimed.element, Some((aimed.on_top, aimed.bounds))).await;
        let (document, node) = (&aimed.document, Some(aimed.element.node));
        self.page.call(document, &BeginScroll { node, vertical, by: by.filter(|_| distance.is_infinite()) }).await?;
        if distance.is_finite() {
            self.point_at(&aimed).await?;
            let (delta_x, delta_y) = if vertical { (0.0, distance) } else { (distance, 0.0) };
            let at = moved(aimed.in_session, modifiers | self.held_modifiers(), false);
            let wheel = DispatchMouseEvent { r#type: "mouseWheel", delta_x, delta_y, ..at };
            self.unless_interrupted(document, self.page.send(document, &wheel)).await?;
        }
        self.scrolled(document).await
    }

    async fn scrolled(&self, document: &crate::Document) -> Result<Option<Scrolled>> {
        let position = self.unless_interrupted(document, self.page.call(document, &EndScroll {})).await?.flatten();
        Ok(position.map(|mut position| Scrolled {
            scroller: position.scroller.take().map(|scroller| self.page.element(document, scroller)),
            position,
        }))
    }

    pub async fn scroll_to(&self, subject: &mut Subject) -> Result<()> {
        self.when_ready(subject, |element| ScrollIntoView { node: element.node }).await?;
        // A cross-site frame's parents scroll a moment after it.
        self.let_routing_catch_up().await?;
        self.overseer.aimed(&subject.element, None).await;
        Ok(())
    }
}
