//! Joins, masks and encodes the images that Chrome captured.

use base64::{Engine, engine::general_purpose::STANDARD};
use image::{ImageEncoder, Rgb, RgbImage, codecs};
use tabwright_protocol::page::Rect;

use super::{ScreenshotError, marks};
use crate::dom::{Ref, intersection};

const MASK_COLOR: Rgb<u8> = Rgb([96, 96, 96]);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Jpeg,
    Png,
}

#[derive(Debug)]
pub struct EncodedImage {
    pub format: Format,
    pub base64: String,
    pub width: u32,
    pub height: u32,
}

impl EncodedImage {
    pub fn bytes(&self) -> Result<Vec<u8>, ScreenshotError> {
        Ok(STANDARD.decode(&self.base64)?)
    }

    pub(super) fn from_capture(format: Format, base64: String) -> Result<Self, ScreenshotError> {
        let bytes = std::io::Cursor::new(STANDARD.decode(&base64)?);
        let kind = if format == Format::Png { image::ImageFormat::Png } else { image::ImageFormat::Jpeg };
        let (width, height) = image::ImageReader::with_format(bytes, kind).into_dimensions()?;
        Ok(Self { format, base64, width, height })
    }

    /// Stacks `strips`, which together show `area`, paints over `masks`, and marks `controls`.
    pub(super) fn compose(
        strips: Vec<Self>,
        area: Rect,
        masks: &[Rect],
        controls: &[(Ref, Rect)],
        (format, quality): (Format, u8),
    ) -> Result<Self, ScreenshotError> {
        let width = strips.iter().map(|strip| strip.width).max().unwrap_or_default();
        let height = strips.iter().map(|strip| strip.height).sum();
        let mut canvas = RgbImage::new(width, height);
        let mut top = 0;
        for strip in strips {
            image::imageops::replace(&mut canvas, &image::load_from_memory(&strip.bytes()?)?.into_rgb8(), 0, top);
            top += i64::from(strip.height);
        }
        let (scale_x, scale_y) = (f64::from(width) / area.width, f64::from(height) / area.height);
        let span = |start: f64, length: f64, scale: f64, max: u32| {
            (start * scale).floor() as u32..(((start + length) * scale).ceil() as u32).min(max)
        };
        for mask in masks.iter().filter_map(|mask| intersection(*mask, area)) {
            for y in span(mask.y - area.y, mask.height, scale_y, height) {
                span(mask.x - area.x, mask.width, scale_x, width).for_each(|x| canvas.put_pixel(x, y, MASK_COLOR));
            }
        }
        marks::draw(&mut canvas, area, controls);
        let (mut bytes, color_type) = (Vec::new(), image::ExtendedColorType::Rgb8);
        match format {
            Format::Png => codecs::png::PngEncoder::new(&mut bytes).write_image(&canvas, width, height, color_type)?,
            Format::Jpeg => codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(&canvas)?,
        }
        Ok(Self { format, base64: STANDARD.encode(bytes), width, height })
    }
}
