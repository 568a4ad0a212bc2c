//! The pictures of a run.

use std::sync::Arc;

use tabwright_browser::{
    Page,
    screenshot::{self, EncodedImage, ScreenshotArea, ScreenshotOptions},
};

/// The viewport at one moment.
pub struct Still {
    pub picture: EncodedImage,
    /// In CSS pixels.
    pub width: f64,
    pub height: f64,
}

impl Still {
    /// A report is meant to be passed on, so secret fields are masked even where the agent may see them.
    pub async fn of(page: &Page) -> Option<Arc<Self>> {
        let mut shot =
            screenshot::capture(&page.always_masking(), &ScreenshotArea::Viewport, ScreenshotOptions::default())
                .await
                .ok()?;
        Some(Arc::new(Self { picture: shot.images.pop()?, width: shot.area.width, height: shot.area.height }))
    }
}
