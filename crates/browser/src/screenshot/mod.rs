//! Captures a tab that may be hidden, and converts the coordinates that are read off its screenshots.

mod blank_frames;
pub mod cursor;
mod encoding;
mod masks;

use std::time::Duration;

use tabwright_protocol::{
    ErrorCode,
    page::{
        Rect,
        input::{MeasureElement, ViewportInfo},
    },
};

use crate::{
    cdp::screen::{CaptureScreenshot, Clip, GetLayoutMetrics},
    dom::{self, Element, intersection},
    error::{Fault, Result},
    page::Page,
    tab,
};
pub use encoding::{EncodedImage, Format};

// Clients scale larger images, which would move coordinates, or refuse them.
const MAX_SIDE: f64 = 1_568.0;
const MAX_PIXELS: f64 = 1_150_000.0;
const MAX_BASE64: usize = 700_000;
const QUALITIES: [u8; 5] = [80, 55, 30, 12, 3];
const MAX_TILES: usize = 4;
/// Text is hard to read below this scale, so a taller page is tiled.
const MIN_SCALE: f64 = 0.6;
const MAX_ZOOM: f64 = 4.0;

const MAX_FILE_PIXELS: f64 = 40_000_000.0;
/// JPEG allows 65,535.
const MAX_FILE_SIDE: f64 = 65_000.0;
/// Graphics cards draw no more than 16,384 rows at once.
const MAX_STRIP_HEIGHT: f64 = 16_000.0;
/// A frame may really be blank.
const MAX_RETAKES: usize = 3;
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
    Element(Element),
    /// In CSS pixels of the viewport. It is magnified.
    Region(Rect),
    FullPage,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct ScreenshotOptions {
    pub device_pixels: bool,
    /// With an arrow where the agent last acted.
    pub cursor: bool,
    /// One picture in this format, at full size, instead of pictures that fit a reply.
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
    pub view: ViewportInfo,
}

/// The scale of the last picture of the viewport, with the width that the viewport had.
#[derive(Default)]
struct LastViewportScale(Option<(f64, f64)>);

fn fitting(width: f64, height: f64) -> f64 {
    // Chrome rounds each side.
    ((MAX_SIDE - 0.5) / width.max(height)).min((MAX_PIXELS * 0.997 / (width * height)).sqrt())
}

/// One pixel for each CSS pixel, unless the page is drawn smaller than that.
fn natural_scale(view: &ViewportInfo) -> f64 {
    (view.pixel_ratio * view.page_scale).min(1.0)
}

/// How many pixels of a coordinate make a CSS pixel: as in the last picture of the viewport, or else the next.
pub async fn coordinate_scale(page: &Page) -> Result<f64> {
    let view = dom::viewport(page).await?;
    let Rect { width, height, .. } = view.viewport;
    let last = page.tab().slot::<LastViewportScale>().lock().0.filter(|(_, then)| *then == width);
    Ok(last.map_or(natural_scale(&view).min(fitting(width, height)), |(scale, _)| scale))
}

pub async fn capture(page: &Page, framing: &ScreenshotArea, options: ScreenshotOptions) -> Result<Screenshot> {
    page.retry_if_detached(|| capture_once(page, framing, options)).await
}

async fn capture_once(page: &Page, framing: &ScreenshotArea, options: ScreenshotOptions) -> Result<Screenshot> {
    tab::check_rendered(page.tab()).await?;
    let view = dom::viewport(page).await?;
    cursor::prepare_for_capture(page, options.cursor, view.pixel_ratio).await?;
    let whole = area_of(page, framing, &view).await?;
    let mut scale = match framing {
        ScreenshotArea::Region(_) => MAX_ZOOM,
        _ if options.device_pixels => view.pixel_ratio * view.page_scale,
        _ => natural_scale(&view),
    };
    let fit = fitting(whole.width, whole.height);
    let (tile_height, most_height) = match (options.for_file, framing) {
        (Some(_), _) => {
            scale = scale.min(MAX_STRIP_HEIGHT / whole.width);
            let most = (MAX_FILE_PIXELS / (whole.width * scale)).min(MAX_FILE_SIDE) / scale;
            (most, most)
        }
        (None, ScreenshotArea::FullPage | ScreenshotArea::Element(_)) if fit < scale.min(MIN_SCALE) => {
            scale = scale.min(fitting(whole.width, whole.width)).max(fit);
            let tile = ((MAX_PIXELS * 0.99 / (whole.width * scale)).min(MAX_SIDE - 2.0) / scale).floor();
            (tile, tile * MAX_TILES as f64)
        }
        (None, _) => {
            scale = scale.min(fit);
            (whole.height, whole.height)
        }
    };
    let area = Rect { height: whole.height.min(most_height), ..whole };

    let tiles = sliced(area, tile_height);
    let room = if options.for_file.is_some() { usize::MAX } else { MAX_BASE64 / tiles.len() };
    let format = options.for_file.unwrap_or(Format::Jpeg);
    let (mut images, mut masks) = (Vec::new(), 0);
    for tile in tiles {
        for quality in QUALITIES {
            let (picture, painted) = capture_masked(page, &view, tile, scale, (format, quality)).await?;
            if picture.base64.len() <= room || Some(&quality) == QUALITIES.last() {
                images.push(picture);
                masks += painted;
                break;
            }
        }
    }
    if let (ScreenshotArea::Viewport, [picture], None) = (framing, &images[..], options.for_file) {
        page.tab().slot::<LastViewportScale>().lock().0 = Some((f64::from(picture.width) / area.width, area.width));
    }

    Ok(Screenshot { images, area, omitted_height: whole.height - area.height, masks, view })
}

async fn area_of(page: &Page, framing: &ScreenshotArea, view: &ViewportInfo) -> Result<Rect> {
    let viewport = Rect { x: 0.0, y: 0.0, ..view.viewport };
    let whole_page =
        Rect { x: -view.viewport.x, y: -view.viewport.y, width: view.page_width, height: view.page_height };
    let area = match framing {
        ScreenshotArea::Viewport => Some(viewport),
        ScreenshotArea::FullPage => Some(whole_page),
        ScreenshotArea::Region(region) => intersection(*region, viewport),
        ScreenshotArea::Element(Element { document, node, .. }) => {
            let own = page.call(document, &MeasureElement { node: *node }).await?;
            dom::frame_transform(page, document).await?.rect(own).and_then(|bounds| intersection(bounds, whole_page))
        }
    };
    Ok(area.filter(|area| area.width >= 1.0 && area.height >= 1.0).ok_or(ScreenshotError::EmptyArea)?)
}

/// Also says how many places it has painted over.
async fn capture_masked(
    page: &Page,
    view: &ViewportInfo,
    area: Rect,
    scale: f64,
    encoding: (Format, u8),
) -> Result<(EncodedImage, usize)> {
    let capturing = async {
        let mut strips = Vec::new();
        for strip in sliced(area, (MAX_STRIP_HEIGHT / scale).floor()) {
            let mut picture = capture_clip(page, view, strip, scale, encoding).await?;
            for _ in 0..MAX_RETAKES {
                if is_within_viewport(strip, view) || !blank_frames::has_blank_frame(page, &picture, strip).await? {
                    break;
                }
                picture = capture_clip(page, view, strip, scale, encoding).await?;
            }
            strips.push(picture);
        }
        Ok(strips)
    };
    // The page is surveyed while Chrome draws it, unless the capture itself will lay it out anew.
    let (mut strips, mut masks) = if is_plain(area, view, scale) {
        tokio::try_join!(capturing, masks::collect(page))?
    } else {
        let masks = masks::collect(page).await?;
        (capturing.await?, masks)
    };
    let painted = masks.iter().filter(|mask| intersection(**mask, area).is_some()).count();
    // Whatever moved or arrived during the capture is masked in both places.
    if !masks.is_empty() || page.documents().len() > 1 {
        masks.extend(masks::collect(page).await?);
    }
    // Beyond the viewport Chrome draws no scrollbar, and the page spreads into its room.
    let slack = if is_within_viewport(area, view) { 0.0 } else { view.scrollbar };
    masks.iter_mut().for_each(|mask| mask.width += slack);
    masks.retain(|mask| intersection(*mask, area).is_some());
    if masks.is_empty() && strips.len() == 1 {
        return Ok((strips.remove(0), 0));
    }
    let composing = tokio::task::spawn_blocking(move || EncodedImage::compose(strips, area, &masks, encoding));
    Ok((composing.await.expect("painting stays within the canvas")?, painted))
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
    if !is_plain(area, view, scale) {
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
    // Chrome pictures whatever the tab shows by then, which may be another site.
    page.check(&page.top()?)?;
    Ok(EncodedImage::from_capture(format, captured.data)?)
}

/// A clip makes Chrome draw the page anew, which the plain viewport does not need.
fn is_plain(area: Rect, view: &ViewportInfo, scale: f64) -> bool {
    area == Rect { x: 0.0, y: 0.0, ..view.viewport } && scale == view.pixel_ratio * view.page_scale
}

fn is_within_viewport(area: Rect, view: &ViewportInfo) -> bool {
    let Rect { width, height, .. } = view.viewport;
    area.x >= 0.0 && area.y >= 0.0 && area.x + area.width <= width + 0.5 && area.y + area.height <= height + 0.5
}

/// A remainder of under two pixels is dropped, since Chrome cannot capture it.
fn sliced(area: Rect, height: f64) -> Vec<Rect> {
    let tops = (0..).map(|n| f64::from(n) * height).take_while(|top| *top == 0.0 || area.height - top >= 2.0);
    tops.map(|top| Rect { y: area.y + top, height: height.min(area.height - top), ..area }).collect()
}
