//! From an element or a coordinate to a point that reaches it, through every frame.

use tabwright_protocol::page::{
    NodeId, Point, Rect,
    input::{Aim, AimAtPoint, AimThroughFrame, AtPoint, AwaitFrames, Obstruction, Purpose, Readiness, Spot},
};
use tokio::time::Instant;

use super::{Hands, InputError, Place, Sight, Subject};
use crate::{Document, Element, Result};

pub(super) struct Aimed {
    pub element: Element,
    /// The document that gets the input, and whose guard is armed.
    pub document: Document,
    pub spot: Spot,
    /// In the viewport of the topmost document of `document`'s session, which is where its input is sent.
    pub in_session: Point,
    pub on_top: Point,
    pub bounds: Rect,
}

type Attempt = std::result::Result<Aimed, (Document, Obstruction)>;

impl Hands<'_> {
    pub(super) async fn aim(&self, place: &mut Place, purpose: Purpose, wary: bool) -> Result<Aimed> {
        self.page.check_drawn().await?;
        if purpose != Purpose::Hover {
            self.note_armed();
        }
        match place {
            Place::On(subject) => self.aim_when_ready(subject, purpose, wary).await,
            Place::At(point) => self.aim_at_point(*point, purpose).await,
        }
    }

    async fn aim_when_ready(&self, subject: &mut Subject, purpose: Purpose, mut wary: bool) -> Result<Aimed> {
        let deadline = Instant::now() + subject.patience;
        let mut hovered = Vec::new();
        loop {
            let element = &subject.element;
            let failure = match self.try_aim(element, element.node, purpose, wary).await {
                Ok(Ok(aimed)) if aimed.spot.in_frame => return self.aim_at_point(aimed.on_top, purpose).await,
                Ok(Ok(aimed)) => return Ok(aimed),
                Ok(Err((_, Obstruction::NeedsHover { over }))) if !hovered.contains(&over) => {
                    hovered.push(over);
                    if let Ok(near) = self.try_aim(element, over, Purpose::Hover, false).await? {
                        self.point_at(&near).await?;
                    }
                    continue;
                }
                Ok(Err((document, obstruction))) => self.blocked(element, &document, obstruction),
                Err(failure) => failure,
            };
            self.disarm();
            self.bear_with(failure, subject, deadline).await?;
            self.note_armed();
            wary = true;
        }
    }

    async fn try_aim(&self, element: &Element, node: NodeId, purpose: Purpose, wary: bool) -> Result<Attempt> {
        let home = &element.document;
        let readiness = match self.early_sight_of(node) {
            Some(Sight::ToPress(spot)) if purpose == Purpose::Press => Readiness::Ready(spot),
            _ => self.page.call(home, &Aim { node, purpose, wary }).await?,
        };
        let spot = match readiness {
            Readiness::Ready(spot) => spot,
            Readiness::Blocked(obstruction) => return Ok(Err((home.clone(), obstruction))),
        };
        let (mut document, mut sighting, mut in_session) = (home.clone(), spot.sighting, spot.sighting.point);
        let (mut scrolled, mut same_session) = (sighting.scrolled, true);
        while let Some((parent, frame)) = self.page.owner_of(&document).await? {
            let through = AimThroughFrame { frame, point: sighting.point, bounds: sighting.bounds };
            sighting = match self.page.call(&parent, &through).await? {
                Readiness::Ready(sighting) => sighting,
                Readiness::Blocked(obstruction) => return Ok(Err((parent, obstruction))),
            };
            scrolled |= sighting.scrolled;
            same_session &= parent.session == home.session;
            if same_session {
                in_session = sighting.point;
            }
            document = parent;
        }
        if scrolled {
            self.let_routing_catch_up().await?;
        }
        let (on_top, bounds) = (sighting.point, sighting.bounds);
        Ok(Ok(Aimed { element: element.clone(), document: home.clone(), spot, in_session, on_top, bounds }))
    }

    /// Chrome routes input among processes by where they were last drawn.
    pub(super) async fn let_routing_catch_up(&self) -> Result<()> {
        if self.spans_processes() {
            self.page.call(&self.page.top()?, &AwaitFrames { count: 3 }).await?;
        }
        Ok(())
    }

    /// Fails at a frame that the gate keeps closed.
    pub(super) async fn aim_at_point(&self, on_top: Point, purpose: Purpose) -> Result<Aimed> {
        let (mut document, mut point, mut in_session) = (self.page.top()?, on_top, on_top);
        loop {
            match self.page.call(&document, &AimAtPoint { point, purpose }).await? {
                AtPoint::Nothing => return Err(InputError::OutsideViewport.into()),
                AtPoint::Frame { frame, point: inner } => {
                    let child = self.page.child_document(&document, frame).await?.ok_or(InputError::OpaqueFrame)?;
                    self.page.gate().check_input(&child.site)?;
                    if child.session != document.session {
                        in_session = inner;
                    }
                    (document, point) = (child, inner);
                }
                AtPoint::Element { spot, disabled } => {
                    let element = self.page.element(&document, spot.control.element.clone());
                    if disabled && purpose != Purpose::Hover {
                        return Err(InputError::Disabled(element.to_string()).into());
                    }
                    let own = spot.sighting.bounds;
                    let bounds = Rect { x: own.x + on_top.x - point.x, y: own.y + on_top.y - point.y, ..own };
                    return Ok(Aimed { element, document, spot, in_session, on_top, bounds });
                }
            }
        }
    }

    pub(crate) fn spans_processes(&self) -> bool {
        self.page.documents().iter().any(|document| document.session.is_some())
    }

    pub(super) fn has_closed_frames(&self) -> bool {
        self.page.documents().iter().any(|document| self.page.gate().check_input(&document.site).is_err())
    }
}
