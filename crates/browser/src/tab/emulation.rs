//! A viewport and colour scheme of the agent's choosing. They end when the agent leaves the tab.

use tabwright_protocol::{extension::debugger::ReadDiscardedTabSize, page::input::AwaitFrames};

use crate::{
    BrowserError, Page, Result, Tab,
    cdp::screen::{
        ClearDeviceMetricsOverride, MediaFeature, SetDeviceMetricsOverride, SetEmulatedMedia, SetTouchEmulationEnabled,
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ColorScheme {
    Light,
    Dark,
}

/// What is absent stays as the browser has it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Emulation {
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub pixel_ratio: Option<f64>,
    pub mobile: bool,
    pub color_scheme: Option<ColorScheme>,
}

/// The size given to a tab that has none of its own.
#[derive(Default)]
struct StandInSize(Option<(u32, u32)>);

impl Tab {
    /// A new DevTools session starts with none.
    pub(crate) fn restore_emulation(&self, missing_size: Option<(u32, u32)>) {
        self.state::<StandInSize>().lock().0 = missing_size;
        if missing_size.is_some() || self.emulation() != Emulation::default() {
            self.apply_emulation();
        }
    }

    pub(crate) fn forget_emulation(&self) {
        *self.state::<Emulation>().lock() = Emulation::default();
    }

    pub fn emulation(&self) -> Emulation {
        *self.state::<Emulation>().lock()
    }

    fn apply_emulation(&self) {
        let Emulation { width, height, pixel_ratio, mobile, color_scheme } = self.emulation();
        let stand_in = self.state::<StandInSize>().lock().0.unzip();
        let (width, height) = (width.or(stand_in.0), height.or(stand_in.1));
        if (width, height, pixel_ratio, mobile) == (None, None, None, false) {
            self.post(&None, &ClearDeviceMetricsOverride {});
        } else {
            let (width, height) = (width.unwrap_or_default(), height.unwrap_or_default());
            let device_scale_factor = pixel_ratio.unwrap_or_default();
            self.post(&None, &SetDeviceMetricsOverride { width, height, device_scale_factor, mobile });
        }
        self.post(&None, &SetTouchEmulationEnabled { enabled: mobile });
        let scheme = color_scheme.map(|scheme| MediaFeature { name: "prefers-color-scheme", value: scheme.into() });
        self.post(&None, &SetEmulatedMedia { features: Vec::from_iter(scheme) });
    }
}

impl Page {
    /// Fails for a tab that has no size of its own, in which Chrome drops presses and never finishes a picture.
    pub(crate) async fn check_drawn(&self) -> Result<()> {
        let tab = self.tab();
        if tab.state::<StandInSize>().lock().0.is_none() {
            return Ok(());
        }
        if tab.ask_extension(&ReadDiscardedTabSize { tab_id: tab.id() }).await?.is_some() {
            return Err(BrowserError::Undrawn.into());
        }
        tab.state::<StandInSize>().lock().0 = None;
        tab.apply_emulation();
        Ok(())
    }

    /// Returns once the page has been drawn that way.
    pub async fn emulate(&self, emulation: Emulation) -> Result<()> {
        let top = self.top()?;
        self.check(&top)?;
        *self.tab().state::<Emulation>().lock() = emulation;
        self.tab().apply_emulation();
        self.call(&top, &AwaitFrames { count: 3 }).await
    }
}
