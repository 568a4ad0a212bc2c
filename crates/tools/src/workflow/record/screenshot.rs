//! The screenshots that a run takes for its report or animation.

use std::sync::Arc;

use tabwright_browser::{
    Page,
    screenshot::{self, EncodedImage, ScreenshotArea, ScreenshotOptions},
};

pub struct Screenshot {
    pub image: EncodedImage,
    /// The viewport's size in CSS pixels, which can differ from the image's size.
    pub width: f64,
    pub height: f64,
}

impl Screenshot {
    /// A report is meant to be shared, so secret fields are masked even where the agent may see them.
    pub async fn of(page: &Page) -> Option<Arc<Self>> {
        let mut shot =
            screenshot::capture(&page.always_masking(), &ScreenshotArea::Viewport, ScreenshotOptions::default())
                .await
                .ok()?;
        Some(Arc::new(Self { image: shot.images.pop()?, width: shot.area.width, height: shot.area.height }))
    }
}
