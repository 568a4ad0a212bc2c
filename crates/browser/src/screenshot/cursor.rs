//! An arrow that shows the person where an agent acts. The DevTools overlay draws it outside the page, so it intercepts
//! no clicks and is invisible to scripts and outlines.

use std::time::Duration;

use tabwright_protocol::page::Point;

use crate::{
    cdp::overlay::{DisableDom, DisableOverlay, EnableDom, EnableOverlay, HighlightQuad, Rgba},
    dom,
    error::Result,
    page::Page,
    tab::Tab,
};

const HIDE_DELAY: Duration = Duration::from_secs(2);
/// Tip, right wing, notch and tail, in CSS pixels from the tip.
pub const CURSOR_SHAPE: [(f64, f64); 4] = [(0.0, 0.0), (17.0, 16.0), (7.0, 16.5), (0.0, 23.5)];

#[derive(Default)]
struct CursorState {
    /// Where the agent last acted, in the top document's viewport.
    at: Option<Point>,
    is_drawn: bool,
    /// Incremented on each change, so that a background task can tell that it is out of date.
    generation: u64,
}

/// Records where the agent acts. If the person is watching, the arrow is drawn in the background, without delaying the
/// action.
pub fn move_to(page: &Page, at: Point, is_watched: bool) {
    let cursor = page.tab().slot::<CursorState>();
    let generation = {
        let mut cursor = cursor.lock();
        (cursor.at, cursor.generation) = (Some(at), cursor.generation + 1);
        cursor.generation
    };
    if !is_watched {
        return hide(page.tab());
    }
    let page = page.clone();
    tokio::spawn(async move {
        let Ok(view) = dom::viewport(&page).await else { return };
        let is_latest = cursor.lock().generation == generation;
        if is_latest {
            hide_later(&page);
            drop(draw(&page, at, view.pixel_ratio).await);
        }
    });
}

/// Draws the arrow if it is `wanted` in the next screenshot, and otherwise hides it.
pub(super) async fn prepare_for_capture(page: &Page, wanted: bool, pixel_ratio: f64) -> Result<()> {
    let at = {
        let cursor = page.tab().slot::<CursorState>();
        let mut cursor = cursor.lock();
        cursor.generation += 1;
        cursor.at
    };
    match at.filter(|_| wanted) {
        Some(at) => {
            hide_later(page);
            draw(page, at, pixel_ratio).await
        }
        None => {
            hide(page.tab());
            Ok(())
        }
    }
}

/// Hides the arrow after `HIDE_DELAY`, unless it has moved by then.
fn hide_later(page: &Page) {
    let (tab, cursor) = (page.tab().clone(), page.tab().slot::<CursorState>());
    let generation = cursor.lock().generation;
    tokio::spawn(async move {
        tokio::time::sleep(HIDE_DELAY).await;
        if cursor.lock().generation == generation {
            hide(&tab);
        }
    });
}

async fn draw(page: &Page, at: Point, pixel_ratio: f64) -> Result<()> {
    let top = page.top()?;
    page.tab().slot::<CursorState>().lock().is_drawn = true;
    page.tab().send_and_forget(&None, &EnableDom {});
    page.tab().send_and_forget(&None, &EnableOverlay {});
    // The overlay takes device pixels.
    let quad = CURSOR_SHAPE.iter().flat_map(|(x, y)| [at.x + x, at.y + y]).map(|css| css * pixel_ratio).collect();
    let (color, outline_color) = (Rgba { r: 234, g: 88, b: 12, a: 0.9 }, Rgba { r: 255, g: 255, b: 255, a: 1.0 });
    page.send(&top, &HighlightQuad { quad, color, outline_color }).await.map(drop)
}

pub(crate) fn hide(tab: &Tab) {
    if std::mem::take(&mut tab.slot::<CursorState>().lock().is_drawn) {
        tab.send_and_forget(&None, &DisableOverlay {});
        tab.send_and_forget(&None, &DisableDom {});
    }
}
