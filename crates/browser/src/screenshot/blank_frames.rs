//! For a picture beyond the viewport every process draws anew, and Chrome leaves the frame of a late one blank.

use image::{GenericImageView, Rgb};
use tabwright_protocol::page::Rect;

use super::{ScreenshotError, encoding::EncodedImage};
use crate::{
    dom::{self, intersection},
    error::Result,
    page::Page,
};

/// A frame's border and JPEG's noise around it reach this many pixels into it.
const EDGE: f64 = 10.0;
const MAX_COLOR_DIFFERENCE: u8 = 8;

/// Whether `picture` of `area` has one colour all over a frame that another process draws.
pub(super) async fn has_blank_frame(page: &Page, picture: &EncodedImage, area: Rect) -> Result<bool> {
    let mut frames = Vec::new();
    for document in page.documents().iter().filter(|it| it.session.is_some() && page.allows(it)) {
        let placement = page.with_frame_timeout(document, dom::frame_transform(page, document)).await.ok();
        frames.extend(placement.filter(|it| it.drawn).and_then(|it| intersection(it.bounds?, area)));
    }
    if frames.is_empty() {
        return Ok(false);
    }
    let (bytes, scale) = (picture.bytes()?, f64::from(picture.width) / area.width);
    let looking = tokio::task::spawn_blocking(move || {
        let pixels = image::load_from_memory(&bytes)?.into_rgb8();
        Ok::<_, ScreenshotError>(frames.iter().any(|frame| {
            let [x, y] = [frame.x - area.x, frame.y - area.y].map(|start| (start * scale + EDGE) as u32);
            let [width, height] = [frame.width, frame.height].map(|side| (side * scale - 2.0 * EDGE) as u32);
            is_uniform(image::imageops::crop_imm(&pixels, x, y, width, height).pixels().map(|(.., pixel)| pixel))
        }))
    });
    Ok(looking.await.expect("cropping stays within the picture")?)
}

fn is_uniform(mut pixels: impl Iterator<Item = Rgb<u8>>) -> bool {
    let Some(Rgb(first)) = pixels.next() else { return false };
    pixels.all(|Rgb(pixel)| pixel.iter().zip(first).all(|(one, other)| one.abs_diff(other) <= MAX_COLOR_DIFFERENCE))
}
