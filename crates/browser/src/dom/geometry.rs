//! Maps coordinates in a frame to the top document's viewport.

use tabwright_protocol::page::{
    Point, Rect,
    input::{MeasureElement, ReadFramePlacement, ReadViewport, ViewportInfo},
};

use super::refs::Element;
use crate::{error::Result, page::Page, tab::Document};

#[derive(Debug, Clone)]
pub(crate) struct FrameTransform {
    /// One matrix for each frame, from the innermost outwards.
    matrices: Vec<[f64; 6]>,
    /// The frame's visible box in the top document's viewport. `None` for the top document.
    pub bounds: Option<Rect>,
    pub drawn: bool,
}

impl FrameTransform {
    pub fn point(&self, point: Point) -> Point {
        self.matrices.iter().fold(point, |point, matrix| transformed(matrix, point))
    }

    /// Converts `rect` and clips it to the frame. `None` if none of it is visible.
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
    let span = |coordinate: fn(&Point) -> f64| {
        corners.iter().map(coordinate).fold((f64::MAX, f64::MIN), |(min, max), n| (min.min(n), max.max(n)))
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

/// Only the ancestors of `document` are asked, so its own site need not be granted.
pub(crate) async fn frame_transform(page: &Page, document: &Document) -> Result<FrameTransform> {
    let mut transform = FrameTransform { matrices: Vec::new(), bounds: None, drawn: true };
    let mut inner = document.clone();
    while let Some((parent, frame)) = page.owner_of(&inner).await? {
        let placement = page.call(&parent, &ReadFramePlacement { frame }).await?;
        let bounds = transform.bounds.map_or(placement.bounds, |bounds| transformed_rect(&placement.matrix, bounds));
        transform.bounds = Some(intersection(bounds, placement.bounds).unwrap_or_default());
        transform.drawn &= placement.drawn;
        transform.matrices.push(placement.matrix);
        inner = parent;
    }
    Ok(transform)
}

/// The element's box in the top document's viewport. `None` if its frames clip all of it.
pub async fn bounding_box(page: &Page, element: &Element) -> Result<Option<Rect>> {
    let local = page.call(&element.document, &MeasureElement { node: element.node }).await?;
    Ok(frame_transform(page, &element.document).await?.rect(local))
}

pub async fn viewport(page: &Page) -> Result<ViewportInfo> {
    page.call(&page.top()?, &ReadViewport { with_secrets: false }).await
}
