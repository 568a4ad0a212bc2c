//! Maps coordinates in a frame to the top document's viewport.

use tabwright_protocol::page::{
    Point, Rect,
    input::{MeasureElement, ReadFramePlacement, ReadViewport, ViewportInfo},
};

use super::refs::Element;
use crate::{error::Result, page::Page, tab::Document};

#[derive(Debug, Clone)]
pub(crate) struct FrameTransform {
    /// From the innermost frame outwards.
    matrices: Vec<[f64; 6]>,
    /// The frame's own box. Absent for the top document.
    pub bounds: Option<Rect>,
    pub drawn: bool,
}

impl FrameTransform {
    pub fn point(&self, point: Point) -> Point {
        self.matrices.iter().fold(point, |point, matrix| transformed(matrix, point))
    }

    /// The part of `rect` that the frame shows.
    pub fn rect(&self, rect: Rect) -> Option<Rect> {
        let rect = self.matrices.iter().fold(rect, |rect, matrix| transformed_rect(matrix, rect));
        intersection(rect, self.bounds.unwrap_or(rect)).filter(|_| self.drawn)
    }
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

pub(crate) fn intersection(one: Rect, other: Rect) -> Option<Rect> {
    let (x, y) = (one.x.max(other.x), one.y.max(other.y));
    let width = (one.x + one.width).min(other.x + other.width) - x;
    let height = (one.y + one.height).min(other.y + other.height) - y;
    (width > 0.0 && height > 0.0).then_some(Rect { x, y, width, height })
}

/// It asks only the documents around `document`, so the gate need not admit that one.
pub(crate) async fn frame_transform(page: &Page, document: &Document) -> Result<FrameTransform> {
    let mut placement = FrameTransform { matrices: Vec::new(), bounds: None, drawn: true };
    let mut inner = document.clone();
    while let Some((parent, frame)) = page.owner_of(&inner).await? {
        let placed = page.call(&parent, &ReadFramePlacement { frame }).await?;
        let bounds = placement.bounds.map_or(placed.bounds, |bounds| transformed_rect(&placed.matrix, bounds));
        placement.bounds = Some(intersection(bounds, placed.bounds).unwrap_or_default());
        placement.drawn &= placed.drawn;
        placement.matrices.push(placed.matrix);
        inner = parent;
    }
    Ok(placement)
}

/// In the top document's viewport. `None` if its frames clip it away.
pub async fn bounding_box(page: &Page, element: &Element) -> Result<Option<Rect>> {
    let own = page.call(&element.document, &MeasureElement { node: element.node }).await?;
    Ok(frame_transform(page, &element.document).await?.rect(own))
}

pub async fn viewport(page: &Page) -> Result<ViewportInfo> {
    page.call(&page.top()?, &ReadViewport { with_secrets: false }).await
}
