//! From an element or a coordinate to a point that reaches it, through every frame.

use tabwright_protocol::page::{
    NodeId, Point, Rect,
    input::{
        ActionPoint, Actionability, AwaitFrames, CheckActionability, CheckFrameActionability, HitTest, HitTestResult,
        Obstruction, PointerAction,
    },
};
use tokio::time::Instant;

use super::{Hands, InputError, Place, Sight, Subject};
use crate::{Document, Element, Result};

pub(super) struct Aimed {
    pub element: Element,
    /// The document that gets the input, and whose guard is armed.
    pub document: Document,
    pub spot: ActionPoint,
    /// In the viewport of the topmost document of `document`'s session, which is where its input is sent.
    pub in_session: Point,
    pub on_top: Point,
    pub bounds: Rect,
}

type Attempt = std::result::Result<Aimed, (Document, Obstruction)>;

impl Hands<'_> {
    pub(super) async fn aim(&self, place: &mut Place, purpose: PointerAction, check_stability: bool) -> Result<Aimed> {
        self.page.check_drawn().await?;
        if purpose != PointerAction::Hover {
            self.note_armed();
        }
        match place {
            Place::On(subject) => self.aim_when_ready(subject, purpose, check_stability).await,
            Place::At(point) => self.aim_at_point(*point, purpose).await,
        }
    }

    async fn aim_when_ready(
        &self,
        subject: &mut Subject,
        purpose: PointerAction,
        mut check_stability: bool,
    ) -> Result<Aimed> {
        let deadline = Instant::now() + subject.patience;
        let mut hovered = Vec::new();
        loop {
            let element = &subject.element;
            let failure = match self.try_aim(element, element.node, purpose, check_stability).await {
                Ok(Ok(aimed)) if aimed.spot.in_frame => return self.aim_at_point(aimed.on_top, purpose).await,
                Ok(Ok(aimed)) => return Ok(aimed),
                Ok(Err((_, Obstruction::NeedsHover { over }))) if !hovered.contains(&over) => {
                    hovered.push(over);
                    if let Ok(near) = self.try_aim(element, over, PointerAction::Hover, false).await? {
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
            check_stability = true;
        }
    }

    async fn try_aim(
        &self,
        element: &Element,
        node: NodeId,
        purpose: PointerAction,
        check_stability: bool,
    ) -> Result<Attempt> {
        let home = &element.document;
        let readiness = match self.early_sight_of(node) {
            Some(Sight::ToPress(spot)) if purpose == PointerAction::Press => Actionability::Ready(spot),
            _ => self.page.call(home, &CheckActionability { node, purpose, check_stability }).await?,
        };
        let spot = match readiness {
            Actionability::Ready(spot) => spot,
            Actionability::Blocked(obstruction) => return Ok(Err((home.clone(), obstruction))),
        };
        let (mut document, mut position, mut in_session) = (home.clone(), spot.position, spot.position.point);
        let (mut scrolled, mut same_session) = (position.scrolled, true);
        while let Some((parent, frame)) = self.page.owner_of(&document).await? {
            let through = CheckFrameActionability { frame, point: position.point, bounds: position.bounds };
            position = match self.page.call(&parent, &through).await? {
                Actionability::Ready(position) => position,
                Actionability::Blocked(obstruction) => return Ok(Err((parent, obstruction))),
            };
            scrolled |= position.scrolled;
            same_session &= parent.session == home.session;
            if same_session {
                in_session = position.point;
            }
            document = parent;
        }
        if scrolled {
            self.let_routing_catch_up().await?;
        }
        let (on_top, bounds) = (position.point, position.bounds);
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
    pub(super) async fn aim_at_point(&self, on_top: Point, purpose: PointerAction) -> Result<Aimed> {
        let (mut document, mut point, mut in_session) = (self.page.top()?, on_top, on_top);
        loop {
            match self.page.call(&document, &HitTest { point, purpose }).await? {
                HitTestResult::Nothing => return Err(InputError::OutsideViewport.into()),
                HitTestResult::Frame { frame, point: inner } => {
                    let child = self.page.child_document(&document, frame).await?.ok_or(InputError::OpaqueFrame)?;
                    self.page.gate().check_input(&child.site)?;
                    if child.session != document.session {
                        in_session = inner;
                    }
                    (document, point) = (child, inner);
                }
                HitTestResult::Element { spot, disabled } => {
                    let element = self.page.element(&document, spot.control.element.clone());
                    if disabled && purpose != PointerAction::Hover {
                        return Err(InputError::Disabled(element.to_string()).into());
                    }
                    let own = spot.position.bounds;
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
