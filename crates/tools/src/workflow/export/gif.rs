//! Renders a run as an animated GIF, in which a cursor moves from target to target.

use std::sync::Arc;

use image::{Rgb, RgbImage, imageops, imageops::Triangle};
use tabwright_browser::{Fault, Result, screenshot::cursor::CURSOR_SHAPE};
use tabwright_protocol::{ErrorCode, page::Point};

use crate::workflow::{
    record::{StepTarget, screenshot::Screenshot},
    run::Run,
};

const MAX_WIDTH: u32 = 800;
const MOVE_FRAMES: u32 = 6;
/// This delay and the next two are in hundredths of a second, as in the GIF format.
const MOVE_DELAY: u16 = 4;
const STEP_DELAY: u16 = 70;
const FINAL_DELAY: u16 = 250;
/// The speed of choosing a palette, from 1 (best quality) to 30 (fastest).
const QUANTISING_SPEED: i32 = 10;
/// A colour channel that changes by no more than this counts as unchanged, since JPEG compression adds such noise.
const JPEG_NOISE: u8 = 2;
const ACCENT: Rgb<u8> = Rgb([234, 88, 12]);

#[derive(Debug, thiserror::Error)]
enum GifError {
    #[error("The run has no pictures. They are taken only if the run itself is given an .html or .gif output_file.")]
    NoScreenshots,
    #[error("The GIF could not be made: {0}. Save the run as .html instead.")]
    Encoding(Box<dyn std::error::Error + Send + Sync>),
}

impl Fault for GifError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NoScreenshots => ErrorCode::NotFound,
            Self::Encoding(_) => ErrorCode::StorageError,
        }
    }
}

type Keyframe = (Arc<Screenshot>, Option<StepTarget>);
type EncodeResult<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub async fn render(run: &Run) -> Result<Vec<u8>> {
    let steps = run.trace.iter().filter_map(|step| Some((step.record.screenshot.clone()?, step.record.target)));
    let keyframes: Vec<Keyframe> =
        steps.chain(run.final_screenshot.clone().map(|screenshot| (screenshot, None))).collect();
    if keyframes.is_empty() {
        return Err(GifError::NoScreenshots.into());
    }
    let encoding = tokio::task::spawn_blocking(move || encode(&keyframes)).await;
    Ok(encoding.unwrap_or_else(|panic| Err(panic.into())).map_err(GifError::Encoding)?)
}

fn encode(keyframes: &[Keyframe]) -> EncodeResult<Vec<u8>> {
    let first = &keyframes[0].0;
    let width = first.image.width.min(MAX_WIDTH);
    let height = ((f64::from(width) * first.height / first.width) as u32).max(1);
    let mut inner = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[])?;
    inner.set_repeat(gif::Repeat::Infinite)?;
    let mut encoder = DeltaEncoder { inner, shown: None };

    let mut cursor = None;
    for (index, (screenshot, target)) in keyframes.iter().enumerate() {
        let image = image::load_from_memory(&screenshot.image.bytes()?)?.into_rgb8();
        // The viewport may have been resized since the first screenshot.
        let scale = (f64::from(width) / screenshot.width).min(f64::from(height) / screenshot.height);
        let size = |css: f64| ((css * scale).round() as u32).max(1);
        let mut page = RgbImage::from_pixel(width, height, Rgb([255; 3]));
        let fitted = imageops::resize(&image, size(screenshot.width), size(screenshot.height), Triangle);
        imageops::replace(&mut page, &fitted, 0, 0);
        // A progress bar along the bottom edge.
        let progress = f64::from(width) * (index + 1) as f64 / keyframes.len() as f64;
        paint(&mut page, [0.0, f64::from(height) - 4.0, progress, f64::from(height)], ACCENT, |_, _| true);

        if let Some(StepTarget { point, bounds }) = target {
            let to = Point { x: point.x * scale, y: point.y * scale };
            let from = cursor.replace(to).unwrap_or(Point { x: f64::from(width) / 2.0, y: f64::from(height) / 2.0 });
            for frame in 0..MOVE_FRAMES {
                let eased = (1.0 - (f64::from(frame) / f64::from(MOVE_FRAMES) * std::f64::consts::PI).cos()) / 2.0;
                let at = Point { x: from.x + (to.x - from.x) * eased, y: from.y + (to.y - from.y) * eased };
                encoder.add_frame(with_cursor(page.clone(), Some(at)), MOVE_DELAY)?;
            }
            let [left, top, right, bottom] =
                [bounds.x, bounds.y, bounds.x + bounds.width, bounds.y + bounds.height].map(|css| css * scale);
            let is_outside = |x: f64, y: f64| x < left - 1.0 || x > right + 1.0 || y < top - 1.0 || y > bottom + 1.0;
            paint(&mut page, [left - 3.0, top - 3.0, right + 3.0, bottom + 3.0], ACCENT, is_outside);
        }
        let delay = if index + 1 == keyframes.len() { FINAL_DELAY } else { STEP_DELAY };
        encoder.add_frame(with_cursor(page, cursor), delay)?;
    }
    Ok(encoder.inner.into_inner()?)
}

/// Colours the pixels of `[left, top, right, bottom]` whose centres `covers` accepts.
fn paint(canvas: &mut RgbImage, area: [f64; 4], colour: Rgb<u8>, covers: impl Fn(f64, f64) -> bool) {
    let [left, top, right, bottom] = area.map(|edge| edge.round() as u32);
    for y in top..bottom.min(canvas.height()) {
        for x in (left..right.min(canvas.width())).filter(|&x| covers(f64::from(x) + 0.5, f64::from(y) + 0.5)) {
            canvas.put_pixel(x, y, colour);
        }
    }
}

fn with_cursor(mut canvas: RgbImage, tip: Option<Point>) -> RgbImage {
    let Some(tip) = tip else { return canvas };
    // A point is inside a polygon if a ray from it crosses an odd number of edges.
    let is_inside = |x: f64, y: f64| {
        let (x, y) = (x - tip.x, y - tip.y);
        let edges = CURSOR_SHAPE.iter().zip(CURSOR_SHAPE.iter().cycle().skip(1));
        let crossed =
            edges.filter(|((x0, y0), (x1, y1))| (*y0 > y) != (*y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0));
        crossed.count() % 2 == 1
    };
    let is_outline = |x: f64, y: f64| {
        [(-1.5, 0.0), (1.5, 0.0), (0.0, -1.5), (0.0, 1.5)].iter().any(|(dx, dy)| is_inside(x + dx, y + dy))
    };
    let area = [tip.x - 3.0, tip.y - 3.0, tip.x + 28.0, tip.y + 28.0];
    paint(&mut canvas, area, Rgb([255; 3]), is_outline);
    paint(&mut canvas, area, ACCENT, is_inside);
    canvas
}

/// Writes each frame as only the pixels that differ from the previous one, which keeps the file small.
struct DeltaEncoder {
    inner: gif::Encoder<Vec<u8>>,
    /// What a viewer shows after the frames written so far.
    shown: Option<RgbImage>,
}

impl DeltaEncoder {
    fn add_frame(&mut self, next: RgbImage, delay: u16) -> EncodeResult<()> {
        let is_first = self.shown.is_none();
        let shown = self.shown.get_or_insert_with(|| next.clone());
        let differs =
            |one: &[u8], other: &[u8]| is_first || one.iter().zip(other).any(|(a, b)| a.abs_diff(*b) > JPEG_NOISE);
        let (width, mut changed) = (next.width(), Vec::new());
        let row_bytes = width as usize * 3;
        for (y, (new, old)) in (0..)
            .zip(next.chunks(row_bytes).zip(shown.chunks(row_bytes)))
            .filter(|(_, (new, old))| is_first || new != old)
        {
            let pixels = (0..).zip(new.chunks(3).zip(old.chunks(3)));
            changed.extend(pixels.filter(|(_, (new, old))| differs(new, old)).map(|(x, _)| (x, y)));
        }
        let span = |axis: fn(&(u32, u32)) -> u32| {
            let (low, high) =
                (changed.iter().map(axis).min().unwrap_or(0), changed.iter().map(axis).max().unwrap_or(0));
            (low, high - low + 1)
        };
        let ((left, patch_width), (top, patch_height)) = (span(|at| at.0), span(|at| at.1));
        let mut patch = image::RgbaImage::new(patch_width, patch_height);
        for (x, y) in changed {
            let Rgb([red, green, blue]) = next[(x, y)];
            patch[(x - left, y - top)] = image::Rgba([red, green, blue, 255]);
            shown[(x, y)] = next[(x, y)];
        }
        let frame = gif::Frame::from_rgba_speed(patch_width as u16, patch_height as u16, &mut patch, QUANTISING_SPEED);
        let (left, top, dispose) = (left as u16, top as u16, gif::DisposalMethod::Keep);
        Ok(self.inner.write_frame(&gif::Frame { left, top, delay, dispose, ..frame })?)
    }
}
