//! Detects frames that were captured blank. A capture beyond the viewport makes every renderer process redraw, and
//! Chrome leaves a frame blank if its process is late.

use image::{GenericImageView, Rgb};
use tabwright_protocol::page::Rect;

use super::{ScreenshotError, encoding::EncodedImage};
use crate::{
    dom::{self, intersection},
    error::Result,
    page::Page,
};

/// This margin of a frame is ignored, because it holds the border and the JPEG artefacts around it.
const EDGE_PIXELS: f64 = 10.0;
const MAX_COLOR_DIFFERENCE: u8 = 8;

/// Whether any out-of-process frame is a single flat colour in this `capture` of `area`.
pub(super) async fn has_blank_frame(page: &Page, capture: &EncodedImage, area: Rect) -> Result<bool> {
    let mut frames = Vec::new();
    for document in page.documents().iter().filter(|it| it.session.is_some() && page.allows(it)) {
        let transform = page.with_frame_timeout(document, dom::frame_transform(page, document)).await.ok();
        frames.extend(transform.filter(|it| it.drawn).and_then(|it| intersection(it.bounds?, area)));
    }
    if frames.is_empty() {
        return Ok(false);
    }
    let (bytes, scale) = (capture.bytes()?, f64::from(capture.width) / area.width);
    let check = tokio::task::spawn_blocking(move || {
        let pixels = image::load_from_memory(&bytes)?.into_rgb8();
        Ok::<_, ScreenshotError>(frames.iter().any(|frame| {
            let [x, y] = [frame.x - area.x, frame.y - area.y].map(|start| (start * scale + EDGE_PIXELS) as u32);
            let [width, height] = [frame.width, frame.height].map(|side| (side * scale - 2.0 * EDGE_PIXELS) as u32);
            is_uniform(image::imageops::crop_imm(&pixels, x, y, width, height).pixels().map(|(.., pixel)| pixel))
        }))
    });
    Ok(check.await.expect("cropping stays within the image")?)
}

fn is_uniform(mut pixels: impl Iterator<Item = Rgb<u8>>) -> bool {
    let Some(Rgb(first)) = pixels.next() else { return false };
    pixels.all(|Rgb(pixel)| pixel.iter().zip(first).all(|(one, other)| one.abs_diff(other) <= MAX_COLOR_DIFFERENCE))
}
