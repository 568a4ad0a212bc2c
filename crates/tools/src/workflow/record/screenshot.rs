//! The pictures of a run.

use std::sync::Arc;

use tabwright_browser::{Page, screenshot::{Framing, Picture, ShotOptions}};

/// The viewport at one moment.
pub struct Still {
    pub picture: Picture,
    /// In CSS pixels.
    pub width: f64,
    pub height: f64,
}

impl Still {
    /// A report is meant to be passed on, so secret fields are masked even where the agent may see them.
    pub async fn of(page: &Page) -> Option<Arc<Self>> {
        let options = ShotOptions { always_mask: true, ..ShotOptions::default() };
        let mut shot = page.screenshot(&Framing::Viewport, options).await.ok()?;
        Some(Arc::new(Self { picture: shot.pictures.pop()?, width: shot.area.width, height: shot.area.height }))
    }
}
