//! Captures a tab that may be hidden, and converts the coordinates that are read off its screenshots.

mod blank_frames;
pub mod cursor;
mod encoding;
mod marks;
mod masks;
mod uncaptured;

use std::time::Duration;

use tabwright_protocol::{
    ErrorCode,
    page::{Rect, input::ViewportInfo},
};

use crate::{
    cdp::screen::{CaptureScreenshot, Clip, GetLayoutMetrics},
    dom::{self, Element, Ref, intersection},
    error::{Fault, Result},
    outline,
    page::Page,
    tab,
};
pub use encoding::{EncodedImage, Format};
pub use uncaptured::{MissingContent, find_missing_content};

// MCP clients reject larger images or scale them down, which would make their coordinates wrong.
const MAX_SIDE: f64 = 1_568.0;
const MAX_PIXELS: f64 = 1_150_000.0;
const MAX_BASE64_BYTES: usize = 700_000;
/// These are tried in order until the image is small enough.
const JPEG_QUALITIES: [u8; 5] = [80, 55, 30, 12, 3];
const MAX_TILES: usize = 4;
/// Text is hard to read below this scale, so a taller page is split into tiles instead.
const MIN_SCALE: f64 = 0.6;
const MAX_ZOOM: f64 = 4.0;
/// More labels than this would hide the page, and each other.
const MAX_MARKS: usize = 500;

const MAX_FILE_PIXELS: f64 = 40_000_000.0;
/// Just under JPEG's limit of 65,535 pixels.
const MAX_FILE_SIDE: f64 = 65_000.0;
/// GPUs render at most 16,384 rows at once, so a taller image is captured in strips.
const MAX_STRIP_HEIGHT: f64 = 16_000.0;
/// How often to capture again when a frame looks blank. It is limited because the frame may really be blank.
const MAX_RECAPTURES: usize = 3;
const CAPTURE_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub enum ScreenshotError {
    #[error("That area is empty or outside the viewport. Take a screenshot, and read the region off it.")]
    EmptyArea,
    #[error("Chrome's picture was unreadable ({0}). Try again.")]
    Unreadable(#[from] image::ImageError),
    #[error("Chrome's picture was garbled ({0}). Try again.")]
    Garbled(#[from] base64::DecodeError),
}

impl Fault for ScreenshotError {
    fn code(&self) -> ErrorCode {
        if matches!(self, Self::EmptyArea) { ErrorCode::NotVisible } else { ErrorCode::BrowserError }
    }
}

#[derive(Debug, Clone)]
pub enum ScreenshotArea {
    Viewport,
    Element(Box<Element>),
    /// An area to magnify, in CSS pixels of the viewport.
    Region(Rect),
    FullPage,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct ScreenshotOptions {
    pub device_pixels: bool,
    /// Draw an arrow where the agent last acted.
    pub cursor: bool,
    /// Draw the ref of each control that is in the viewport.
    pub marks: bool,
    /// Produce one full-size image in this format, instead of images that fit in a reply.
    pub for_file: Option<Format>,
}

#[derive(Debug)]
pub struct Screenshot {
    /// From top to bottom.
    pub images: Vec<EncodedImage>,
    /// In CSS pixels of the viewport.
    pub area: Rect,
    /// How many CSS pixels of height did not fit.
    pub omitted_height: f64,
    pub masks: usize,
    /// How many controls were marked, and how many more were in view.
    pub marked: usize,
    pub unmarked: usize,
    pub view: ViewportInfo,
}

/// The scale of the last viewport screenshot, and the viewport's width at that time.
#[derive(Default)]
struct LastViewportScale(Option<(f64, f64)>);

/// The largest scale at which an area of this size stays within the clients' limits.
fn max_scale(width: f64, height: f64) -> f64 {
    // Leave a margin, because Chrome rounds each side.
    ((MAX_SIDE - 0.5) / width.max(height)).min((MAX_PIXELS * 0.997 / (width * height)).sqrt())
}

/// One image pixel per CSS pixel, or fewer if the page is zoomed out.
fn natural_scale(view: &ViewportInfo) -> f64 {
    (view.pixel_ratio * view.page_scale).min(1.0)
}

/// The number of screenshot pixels per CSS pixel, for converting an agent's coordinates. It is the scale of the last
/// viewport screenshot if the width is unchanged, and otherwise the scale that the next one would have.
pub async fn coordinate_scale(page: &Page) -> Result<f64> {
    let view = dom::viewport(page).await?;
    let Rect { width, height, .. } = view.viewport;
    let last = page.tab().slot::<LastViewportScale>().lock().0.filter(|(_, last_width)| *last_width == width);
    Ok(last.map_or(natural_scale(&view).min(max_scale(width, height)), |(scale, _)| scale))
}

pub async fn capture(page: &Page, requested: &ScreenshotArea, options: ScreenshotOptions) -> Result<Screenshot> {
    page.retry_if_detached(|| capture_once(page, requested, options)).await
}

async fn capture_once(page: &Page, requested: &ScreenshotArea, options: ScreenshotOptions) -> Result<Screenshot> {
    tab::check_rendered(page.tab()).await?;
    let view = dom::viewport(page).await?;
    cursor::prepare_for_capture(page, options.cursor, view.pixel_ratio).await?;
    let full_area = area_of(page, requested, &view).await?;
    let mut scale = match requested {
        ScreenshotArea::Region(_) => MAX_ZOOM,
        _ if options.device_pixels => view.pixel_ratio * view.page_scale,
        _ => natural_scale(&view),
    };
    let fit = max_scale(full_area.width, full_area.height);
    let (tile_height, max_height) = match (options.for_file, requested) {
        (Some(_), _) => {
            scale = scale.min(MAX_STRIP_HEIGHT / full_area.width);
            let max_height = (MAX_FILE_PIXELS / (full_area.width * scale)).min(MAX_FILE_SIDE) / scale;
            (max_height, max_height)
        }
        (None, ScreenshotArea::FullPage | ScreenshotArea::Element(_)) if fit < scale.min(MIN_SCALE) => {
            scale = scale.min(max_scale(full_area.width, full_area.width)).max(fit);
            let tile = ((MAX_PIXELS * 0.99 / (full_area.width * scale)).min(MAX_SIDE - 2.0) / scale).floor();
            (tile, tile * MAX_TILES as f64)
        }
        (None, _) => {
            scale = scale.min(fit);
            (full_area.height, full_area.height)
        }
    };
    let area = Rect { height: full_area.height.min(max_height), ..full_area };

    let mut controls = if options.marks { outline::locate_controls(page, area).await? } else { Vec::new() };
    let unmarked = controls.len().saturating_sub(MAX_MARKS);
    controls.truncate(MAX_MARKS);

    let tiles = slice_rows(area, tile_height);
    let max_base64 = if options.for_file.is_some() { usize::MAX } else { MAX_BASE64_BYTES / tiles.len() };
    let format = options.for_file.unwrap_or(Format::Jpeg);
    let (mut images, mut masks) = (Vec::new(), 0);
    for tile in tiles {
        for quality in JPEG_QUALITIES {
            let (image, mask_count) = capture_masked(page, &view, tile, scale, (format, quality), &controls).await?;
            if image.base64.len() <= max_base64 || Some(&quality) == JPEG_QUALITIES.last() {
                images.push(image);
                masks += mask_count;
                break;
            }
        }
    }
    if let (ScreenshotArea::Viewport, [image], None) = (requested, &images[..], options.for_file) {
        page.tab().slot::<LastViewportScale>().lock().0 = Some((f64::from(image.width) / area.width, area.width));
    }

    let omitted_height = full_area.height - area.height;
    Ok(Screenshot { images, area, omitted_height, masks, marked: controls.len(), unmarked, view })
}

async fn area_of(page: &Page, requested: &ScreenshotArea, view: &ViewportInfo) -> Result<Rect> {
    let viewport = Rect { x: 0.0, y: 0.0, ..view.viewport };
    let whole_page =
        Rect { x: -view.viewport.x, y: -view.viewport.y, width: view.page_width, height: view.page_height };
    let area = match requested {
        ScreenshotArea::Viewport => Some(viewport),
        ScreenshotArea::FullPage => Some(whole_page),
        ScreenshotArea::Region(region) => intersection(*region, viewport),
        ScreenshotArea::Element(element) => {
            dom::bounding_box(page, element).await?.and_then(|bounds| intersection(bounds, whole_page))
        }
    };
    Ok(area.filter(|area| area.width >= 1.0 && area.height >= 1.0).ok_or(ScreenshotError::EmptyArea)?)
}

/// Returns the image and the number of areas that were masked in it.
async fn capture_masked(
    page: &Page,
    view: &ViewportInfo,
    area: Rect,
    scale: f64,
    encoding: (Format, u8),
    controls: &[(Ref, Rect)],
) -> Result<(EncodedImage, usize)> {
    let capturing = async {
        let mut strips = Vec::new();
        for strip in slice_rows(area, (MAX_STRIP_HEIGHT / scale).floor()) {
            let mut image = capture_clip(page, view, strip, scale, encoding).await?;
            for _ in 0..MAX_RECAPTURES {
                if is_within_viewport(strip, view) || !blank_frames::has_blank_frame(page, &image, strip).await? {
                    break;
                }
                image = capture_clip(page, view, strip, scale, encoding).await?;
            }
            strips.push(image);
        }
        Ok(strips)
    };
    // Find the masks during the capture to save time, unless the capture will change the page's layout.
    let (mut strips, mut masks) = if is_plain_viewport(area, view, scale) {
        tokio::try_join!(capturing, masks::collect(page))?
    } else {
        let masks = masks::collect(page).await?;
        (capturing.await?, masks)
    };
    let mask_count = masks.iter().filter(|mask| intersection(**mask, area).is_some()).count();
    // Look again, so that anything that moved or appeared during the capture is masked at both positions.
    if !masks.is_empty() || page.documents().len() > 1 {
        masks.extend(masks::collect(page).await?);
    }
    // A capture beyond the viewport has no scrollbar, so content can shift right by the scrollbar's width.
    let extra_width = if is_within_viewport(area, view) { 0.0 } else { view.scrollbar };
    masks.iter_mut().for_each(|mask| mask.width += extra_width);
    masks.retain(|mask| intersection(*mask, area).is_some());
    let controls: Vec<_> =
        controls.iter().filter(|(_, bounds)| intersection(*bounds, area).is_some()).copied().collect();
    if masks.is_empty() && controls.is_empty() && strips.len() == 1 {
        return Ok((strips.remove(0), 0));
    }
    let composing =
        tokio::task::spawn_blocking(move || EncodedImage::compose(strips, area, &masks, &controls, encoding));
    Ok((composing.await.expect("painting stays within the canvas")?, mask_count))
}

async fn capture_clip(
    page: &Page,
    view: &ViewportInfo,
    area: Rect,
    scale: f64,
    (format, quality): (Format, u8),
) -> Result<EncodedImage> {
    let top = page.top()?;
    let mut clip = None;
    if !is_plain_viewport(area, view, scale) {
        let zoom = page.send(&top, &GetLayoutMetrics {}).await?.css_visual_viewport.zoom.unwrap_or(1.0);
        clip = Some(Clip {
            x: (view.viewport.x + area.x) * zoom,
            y: (view.viewport.y + area.y) * zoom,
            width: area.width * zoom,
            height: area.height * zoom,
            scale: scale / view.pixel_ratio,
        });
    }
    let capture = CaptureScreenshot {
        format: if format == Format::Png { "png" } else { "jpeg" },
        quality: (format == Format::Jpeg).then_some(quality),
        clip,
        capture_beyond_viewport: !is_within_viewport(area, view),
        optimize_for_speed: format == Format::Jpeg,
    };
    let captured = page.send_with_timeout(&top, &capture, CAPTURE_TIMEOUT).await?;
    // Chrome captures whatever the tab shows by then, so check that it has not moved to a site that is not granted.
    page.check(&page.top()?)?;
    Ok(EncodedImage::from_capture(format, captured.data)?)
}

/// Whether the capture needs no clip. That is worth knowing because a clip makes Chrome redraw the page.
fn is_plain_viewport(area: Rect, view: &ViewportInfo, scale: f64) -> bool {
    area == Rect { x: 0.0, y: 0.0, ..view.viewport } && scale == view.pixel_ratio * view.page_scale
}

fn is_within_viewport(area: Rect, view: &ViewportInfo) -> bool {
    let Rect { width, height, .. } = view.viewport;
    area.x >= 0.0 && area.y >= 0.0 && area.x + area.width <= width + 0.5 && area.y + area.height <= height + 0.5
}

/// A remainder of under two pixels is dropped, since Chrome cannot capture it.
fn slice_rows(area: Rect, height: f64) -> Vec<Rect> {
    let tops = (0..).map(|n| f64::from(n) * height).take_while(|top| *top == 0.0 || area.height - top >= 2.0);
    tops.map(|top| Rect { y: area.y + top, height: height.min(area.height - top), ..area }).collect()
}
