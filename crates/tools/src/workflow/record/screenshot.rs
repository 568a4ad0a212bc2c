//! The pictures of a run.

use std::sync::Arc;

use tabwright_browser::{
    Gate, Page, Result,
    screenshot::{Framing, Picture, ShotOptions},
};
use url::Url;

use crate::{access::gate::CallGate, dispatch::context::Call};

/// The viewport at one moment.
pub struct Still {
    pub picture: Picture,
    /// In CSS pixels.
    pub width: f64,
    pub height: f64,
}

/// A report is made to be passed on, so it masks secret fields even where the person lets the agent see them.
struct Masking(Arc<CallGate>);

#[async_trait::async_trait]
impl Gate for Masking {
    fn check(&self, site: &Url) -> Result<()> {
        self.0.check(site)
    }

    async fn request(&self, sites: &[Url]) -> Result<()> {
        self.0.request(sites).await
    }

    fn reveals_secrets(&self, _: &Url) -> bool {
        false
    }
}

impl Still {
    pub async fn of(call: &Call) -> Option<Arc<Self>> {
        let page = Page::unattached(call.page().ok()?.tab().clone(), Arc::new(Masking(call.gate.clone())));
        let mut shot = page.screenshot(&Framing::Viewport, ShotOptions::default()).await.ok()?;
        Some(Arc::new(Self { picture: shot.pictures.pop()?, width: shot.area.width, height: shot.area.height }))
    }
}
