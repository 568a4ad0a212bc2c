//! Where a frame's content is drawn in the top document's viewport.

use tabwright_protocol::page::{Point, Rect, input::ReadFramePlacement};

use crate::{Document, Page, Result};

#[derive(Debug, Clone)]
pub(crate) struct Placement {
    /// From the innermost frame outwards.
    matrices: Vec<[f64; 6]>,
    /// The frame's own box. Absent for the top document.
    pub bounds: Option<Rect>,
    pub drawn: bool,
}

fn transformed([a, b, c, d, e, f]: &[f64; 6], Point { x, y }: Point) -> Point {
    Point { x: a * x + c * y + e, y: b * x + d * y + f }
}

fn transformed_rect(matrix: &[f64; 6], Rect { x, y, width, height }: Rect) -> Rect {
    let corners = [(x, y), (x + width, y), (x, y + height), (x + width, y + height)];
    let corners = corners.map(|(x, y)| transformed(matrix, Point { x, y }));
    let span = |of: fn(&Point) -> f64| {
        corners.iter().map(of).fold((f64::MAX, f64::MIN), |(least, most), n| (least.min(n), most.max(n)))
    };
    let ((left, right), (top, bottom)) = (span(|corner| corner.x), span(|corner| corner.y));
    Rect { x: left, y: top, width: right - left, height: bottom - top }
}

pub(super) fn overlap(one: Rect, other: Rect) -> Option<Rect> {
    let (x, y) = (one.x.max(other.x), one.y.max(other.y));
    let width = (one.x + one.width).min(other.x + other.width) - x;
    let height = (one.y + one.height).min(other.y + other.height) - y;
    (width > 0.0 && height > 0.0).then_some(Rect { x, y, width, height })
}

impl Placement {
    pub fn point(&self, point: Point) -> Point {
        self.matrices.iter().fold(point, |point, matrix| transformed(matrix, point))
    }

    /// The part of `rect` that the frame shows.
    pub fn rect(&self, rect: Rect) -> Option<Rect> {
        let rect = self.matrices.iter().fold(rect, |rect, matrix| transformed_rect(matrix, rect));
        overlap(rect, self.bounds.unwrap_or(rect)).filter(|_| self.drawn)
    }
}

impl Page {
    /// It asks only the documents around `document`, so the gate need not admit that one.
    pub(crate) async fn placement(&self, document: &Document) -> Result<Placement> {
        let mut placement = Placement { matrices: Vec::new(), bounds: None, drawn: true };
        let mut inner = document.clone();
        while let Some((parent, frame)) = self.owner_of(&inner).await? {
            let placed = self.call(&parent, &ReadFramePlacement { frame }).await?;
            let bounds = placement.bounds.map_or(placed.bounds, |bounds| transformed_rect(&placed.matrix, bounds));
            placement.bounds = Some(overlap(bounds, placed.bounds).unwrap_or_default());
            placement.drawn &= placed.drawn;
            placement.matrices.push(placed.matrix);
            inner = parent;
        }
        Ok(placement)
    }
}
