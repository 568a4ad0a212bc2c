//! An arrow that shows the person where an agent acts. DevTools' overlay draws it, so it is no part of the page:
//! it takes no click, and no script or outline sees it.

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
    /// Counts changes, so that a task can tell that it is out of date.
    changes: u64,
}

/// Notes where the agent acts. If the person is watching, the arrow follows without holding up the action.
pub fn move_to(page: &Page, at: Point, is_watched: bool) {
    let cursor = page.tab().slot::<CursorState>();
    let change = {
        let mut cursor = cursor.lock();
        (cursor.at, cursor.changes) = (Some(at), cursor.changes + 1);
        cursor.changes
    };
    if !is_watched {
        return hide(page.tab());
    }
    let page = page.clone();
    tokio::spawn(async move {
        let Ok(view) = dom::viewport(&page).await else { return };
        let is_latest = cursor.lock().changes == change;
        if is_latest {
            hide_later(&page);
            drop(draw(&page, at, view.pixel_ratio).await);
        }
    });
}

/// Call before a screenshot, which holds the arrow only if it is `wanted`.
pub(super) async fn prepare_for_capture(page: &Page, wanted: bool, pixel_ratio: f64) -> Result<()> {
    let at = {
        let cursor = page.tab().slot::<CursorState>();
        let mut cursor = cursor.lock();
        cursor.changes += 1;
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

/// Unless it moves meanwhile.
fn hide_later(page: &Page) {
    let (tab, cursor) = (page.tab().clone(), page.tab().slot::<CursorState>());
    let change = cursor.lock().changes;
    tokio::spawn(async move {
        tokio::time::sleep(HIDE_DELAY).await;
        if cursor.lock().changes == change {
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

fn hide(tab: &Tab) {
    if std::mem::take(&mut tab.slot::<CursorState>().lock().is_drawn) {
        tab.send_and_forget(&None, &DisableOverlay {});
        tab.send_and_forget(&None, &DisableDom {});
    }
}
