//! A run as an animated GIF, in which an arrow moves from target to target.

use std::sync::Arc;

use image::{Rgb, RgbImage, imageops};
use tabwright_browser::{Fault, Result, screenshot::cursor::CURSOR_SHAPE};
use tabwright_protocol::{ErrorCode, page::Point};

use crate::workflow::{
    Run,
    record::{StepTarget, screenshot::Still},
};

const WIDEST: u32 = 800;
const GLIDE_FRAMES: u32 = 6;
/// In hundredths of a second.
const GLIDE: u16 = 4;
const PAUSE: u16 = 70;
const LAST_PAUSE: u16 = 250;
/// From 1, the best, to 30, the fastest.
const QUANTISING_SPEED: i32 = 10;
/// A smaller difference between two pictures is JPEG's noise.
const NOISE: u8 = 2;
const ACCENT: Rgb<u8> = Rgb([234, 88, 12]);

#[derive(Debug, thiserror::Error)]
enum FilmError {
    #[error("The run has no pictures. They are taken only if the run itself is given an .html or .gif output_file.")]
    NoPictures,
    #[error("The GIF could not be made: {0}. Save the run as .html instead.")]
    Encoding(Box<dyn std::error::Error + Send + Sync>),
}

impl Fault for FilmError {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NoPictures => ErrorCode::NotFound,
            Self::Encoding(_) => ErrorCode::StorageError,
        }
    }
}

type Scene = (Arc<Still>, Option<StepTarget>);
type Encoded<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

impl Run {
    pub async fn gif(&self) -> Result<Vec<u8>> {
        let steps = self.trace.iter().filter_map(|step| Some((step.notes.still.clone()?, step.notes.spot)));
        let scenes: Vec<Scene> = steps.chain(self.last_still.clone().map(|still| (still, None))).collect();
        if scenes.is_empty() {
            return Err(FilmError::NoPictures.into());
        }
        let encoding = tokio::task::spawn_blocking(move || encode(&scenes)).await;
        Ok(encoding.unwrap_or_else(|panic| Err(panic.into())).map_err(FilmError::Encoding)?)
    }
}

fn encode(scenes: &[Scene]) -> Encoded<Vec<u8>> {
    let first = &scenes[0].0;
    let width = first.picture.width.min(WIDEST);
    let height = ((f64::from(width) * first.height / first.width) as u32).max(1);
    let mut reel = Reel { encoder: gif::Encoder::new(Vec::new(), width as u16, height as u16, &[])?, shown: None };
    reel.encoder.set_repeat(gif::Repeat::Infinite)?;

    let mut arrow = None;
    for (index, (still, spot)) in scenes.iter().enumerate() {
        let picture = image::load_from_memory(&still.picture.bytes()?)?.into_rgb8();
        // The viewport may have changed its size since the first picture.
        let scale = (f64::from(width) / still.width).min(f64::from(height) / still.height);
        let size = |css: f64| ((css * scale).round() as u32).max(1);
        let mut page = RgbImage::from_pixel(width, height, Rgb([255; 3]));
        let fitted = imageops::resize(&picture, size(still.width), size(still.height), imageops::FilterType::Triangle);
        imageops::replace(&mut page, &fitted, 0, 0);
        let progress = f64::from(width) * (index + 1) as f64 / scenes.len() as f64;
        paint(&mut page, [0.0, f64::from(height) - 4.0, progress, f64::from(height)], ACCENT, |_, _| true);

        if let Some(StepTarget { point, bounds }) = spot {
            let to = Point { x: point.x * scale, y: point.y * scale };
            let from = arrow.replace(to).unwrap_or(Point { x: f64::from(width) / 2.0, y: f64::from(height) / 2.0 });
            for frame in 0..GLIDE_FRAMES {
                let share = (1.0 - (f64::from(frame) / f64::from(GLIDE_FRAMES) * std::f64::consts::PI).cos()) / 2.0;
                let at = Point { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
                reel.show(with_arrow(page.clone(), Some(at)), GLIDE)?;
            }
            let [left, top, right, bottom] =
                [bounds.x, bounds.y, bounds.x + bounds.width, bounds.y + bounds.height].map(|css| css * scale);
            let is_outside = |x: f64, y: f64| x < left - 1.0 || x > right + 1.0 || y < top - 1.0 || y > bottom + 1.0;
            paint(&mut page, [left - 3.0, top - 3.0, right + 3.0, bottom + 3.0], ACCENT, is_outside);
        }
        reel.show(with_arrow(page, arrow), if index + 1 == scenes.len() { LAST_PAUSE } else { PAUSE })?;
    }
    Ok(reel.encoder.into_inner()?)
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

fn with_arrow(mut canvas: RgbImage, tip: Option<Point>) -> RgbImage {
    let Some(tip) = tip else { return canvas };
    let is_inside = |x: f64, y: f64| {
        let (x, y) = (x - tip.x, y - tip.y);
        let edges = CURSOR_SHAPE.iter().zip(CURSOR_SHAPE.iter().cycle().skip(1));
        let crossed =
            edges.filter(|((x0, y0), (x1, y1))| (*y0 > y) != (*y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0));
        crossed.count() % 2 == 1
    };
    let is_beside = |x: f64, y: f64| {
        [(-1.5, 0.0), (1.5, 0.0), (0.0, -1.5), (0.0, 1.5)].iter().any(|(dx, dy)| is_inside(x + dx, y + dy))
    };
    let area = [tip.x - 3.0, tip.y - 3.0, tip.x + 28.0, tip.y + 28.0];
    paint(&mut canvas, area, Rgb([255; 3]), is_beside);
    paint(&mut canvas, area, ACCENT, is_inside);
    canvas
}

/// Writes only the pixels that differ from those on show, which keeps the file small.
struct Reel {
    encoder: gif::Encoder<Vec<u8>>,
    shown: Option<RgbImage>,
}

impl Reel {
    fn show(&mut self, next: RgbImage, delay: u16) -> Encoded<()> {
        let is_first = self.shown.is_none();
        let shown = self.shown.get_or_insert_with(|| next.clone());
        let differs = |one: &[u8], other: &[u8]| is_first || one.iter().zip(other).any(|(a, b)| a.abs_diff(*b) > NOISE);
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
            let (least, most) =
                (changed.iter().map(axis).min().unwrap_or(0), changed.iter().map(axis).max().unwrap_or(0));
            (least, most - least + 1)
        };
        let ((left, across), (top, down)) = (span(|at| at.0), span(|at| at.1));
        let mut patch = image::RgbaImage::new(across, down);
        for (x, y) in changed {
            let Rgb([red, green, blue]) = next[(x, y)];
            patch[(x - left, y - top)] = image::Rgba([red, green, blue, 255]);
            shown[(x, y)] = next[(x, y)];
        }
        let frame = gif::Frame::from_rgba_speed(across as u16, down as u16, &mut patch, QUANTISING_SPEED);
        let (left, top, dispose) = (left as u16, top as u16, gif::DisposalMethod::Keep);
        Ok(self.encoder.write_frame(&gif::Frame { left, top, delay, dispose, ..frame })?)
    }
}
