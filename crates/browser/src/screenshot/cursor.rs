//! An arrow that shows the person where an agent acts. DevTools' overlay draws it, so it is no part of the page:
//! it takes no click, and no script or outline sees it.

use std::time::Duration;

use serde::Serialize;
use tabwright_protocol::page::Point;

use crate::{
    Page, Result,
    cdp::{Done, commands},
};

const STAYS_FOR: Duration = Duration::from_secs(2);
/// Tip, right wing, notch and tail, in CSS pixels from the tip.
pub const CURSOR_SHAPE: [(f64, f64); 4] = [(0.0, 0.0), (17.0, 16.0), (7.0, 16.5), (0.0, 23.5)];

#[derive(Debug, Clone, Default, Serialize)]
pub struct Rgba {
    r: u8,
    g: u8,
    b: u8,
    a: f32,
}

commands! {
    "DOM.enable" EnableDom {} => Done;
    "Overlay.enable" EnableOverlay {} => Done;
    "Overlay.highlightQuad" HighlightQuad { quad: Vec<f64>, color: Rgba, outline_color: Rgba } => Done;
    "Overlay.disable" DisableOverlay {} => Done;
    "DOM.disable" DisableDom {} => Done;
}

#[derive(Default)]
struct Cursor {
    /// Where the agent last acted, in the top document's viewport.
    at: Option<Point>,
    is_drawn: bool,
    /// Counts changes, so that a task can tell that it is out of date.
    changes: u64,
}

impl Page {
    /// Notes where the agent acts. If the person is watching, the arrow follows without holding up the action.
    pub fn move_cursor(&self, at: Point, is_watched: bool) {
        let cursor = self.tab().state::<Cursor>();
        let change = {
            let mut cursor = cursor.lock();
            (cursor.at, cursor.changes) = (Some(at), cursor.changes + 1);
            cursor.changes
        };
        if !is_watched {
            return self.tab().erase_cursor();
        }
        let page = self.clone();
        tokio::spawn(async move {
            let Ok(view) = page.view().await else { return };
            let is_latest = cursor.lock().changes == change;
            if is_latest {
                page.erase_cursor_later();
                drop(page.draw_cursor(at, view.pixel_ratio).await);
            }
        });
    }

    /// Call before a screenshot, which holds the arrow only if it is `wanted`.
    pub(crate) async fn pose_cursor(&self, wanted: bool, pixel_ratio: f64) -> Result<()> {
        let at = {
            let cursor = self.tab().state::<Cursor>();
            let mut cursor = cursor.lock();
            cursor.changes += 1;
            cursor.at
        };
        match at.filter(|_| wanted) {
            Some(at) => {
                self.erase_cursor_later();
                self.draw_cursor(at, pixel_ratio).await
            }
            None => {
                self.tab().erase_cursor();
                Ok(())
            }
        }
    }

    /// Unless it moves meanwhile.
    fn erase_cursor_later(&self) {
        let (tab, cursor) = (self.tab().clone(), self.tab().state::<Cursor>());
        let change = cursor.lock().changes;
        tokio::spawn(async move {
            tokio::time::sleep(STAYS_FOR).await;
            if cursor.lock().changes == change {
                tab.erase_cursor();
            }
        });
    }

    async fn draw_cursor(&self, at: Point, pixel_ratio: f64) -> Result<()> {
        let top = self.top()?;
        self.tab().state::<Cursor>().lock().is_drawn = true;
        self.tab().post(&None, &EnableDom {});
        self.tab().post(&None, &EnableOverlay {});
        // The overlay takes device pixels.
        let quad = CURSOR_SHAPE.iter().flat_map(|(x, y)| [at.x + x, at.y + y]).map(|css| css * pixel_ratio).collect();
        let (color, outline_color) = (Rgba { r: 234, g: 88, b: 12, a: 0.9 }, Rgba { r: 255, g: 255, b: 255, a: 1.0 });
        self.send(&top, &HighlightQuad { quad, color, outline_color }).await.map(drop)
    }
}

impl crate::Tab {
    pub(crate) fn erase_cursor(&self) {
        if std::mem::take(&mut self.state::<Cursor>().lock().is_drawn) {
            self.post(&None, &DisableOverlay {});
            self.post(&None, &DisableDom {});
        }
    }
}
