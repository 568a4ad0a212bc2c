//! Viewport and colour scheme overrides. They end when the agent leaves the tab.

use tabwright_protocol::extension::debugger::ReadDiscardedTabSize;

use super::Tab;
use crate::{
    cdp::screen::{
        ClearDeviceMetricsOverride, MediaFeature, SetDeviceMetricsOverride, SetEmulatedMedia, SetTouchEmulationEnabled,
    },
    error::{BrowserError, Result},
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
struct FallbackSize(Option<(u32, u32)>);

/// A new DevTools session starts with none.
pub(super) fn restore(tab: &Tab, missing_size: Option<(u32, u32)>) {
    tab.slot::<FallbackSize>().lock().0 = missing_size;
    if missing_size.is_some() || tab.emulation() != Emulation::default() {
        apply(tab);
    }
}

pub(super) fn forget(tab: &Tab) {
    *tab.slot::<Emulation>().lock() = Emulation::default();
}

/// Fails for a tab that has no size of its own, in which Chrome drops presses and never finishes a picture.
pub(crate) async fn check_rendered(tab: &Tab) -> Result<()> {
    if tab.slot::<FallbackSize>().lock().0.is_none() {
        return Ok(());
    }
    if tab.call_extension(&ReadDiscardedTabSize { tab_id: tab.id() }).await?.is_some() {
        return Err(BrowserError::NotRendered.into());
    }
    tab.slot::<FallbackSize>().lock().0 = None;
    apply(tab);
    Ok(())
}

pub(super) fn apply(tab: &Tab) {
    let Emulation { width, height, pixel_ratio, mobile, color_scheme } = tab.emulation();
    let stand_in = tab.slot::<FallbackSize>().lock().0.unzip();
    let (width, height) = (width.or(stand_in.0), height.or(stand_in.1));
    if (width, height, pixel_ratio, mobile) == (None, None, None, false) {
        tab.send_and_forget(&None, &ClearDeviceMetricsOverride {});
    } else {
        let (width, height) = (width.unwrap_or_default(), height.unwrap_or_default());
        let device_scale_factor = pixel_ratio.unwrap_or_default();
        tab.send_and_forget(&None, &SetDeviceMetricsOverride { width, height, device_scale_factor, mobile });
    }
    tab.send_and_forget(&None, &SetTouchEmulationEnabled { enabled: mobile });
    let scheme = color_scheme.map(|scheme| MediaFeature { name: "prefers-color-scheme", value: scheme.into() });
    tab.send_and_forget(&None, &SetEmulatedMedia { features: Vec::from_iter(scheme) });
}
