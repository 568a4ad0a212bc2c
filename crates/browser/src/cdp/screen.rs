use super::{Done, commands, received};

commands! {
    "Page.captureScreenshot" CaptureScreenshot {
        format: &'static str,
        quality: Option<u8>,
        clip: Option<Clip>,
        capture_beyond_viewport: bool,
        optimize_for_speed: bool,
    } => Captured;
    "Page.getLayoutMetrics" GetLayoutMetrics {} => LayoutMetrics;
    "Emulation.setDeviceMetricsOverride" SetDeviceMetricsOverride {
        width: u32, height: u32, device_scale_factor: f64, mobile: bool,
    } => Done;
    "Emulation.clearDeviceMetricsOverride" ClearDeviceMetricsOverride {} => Done;
    "Emulation.setTouchEmulationEnabled" SetTouchEmulationEnabled { enabled: bool } => Done;
    "Emulation.setEmulatedMedia" SetEmulatedMedia { features: Vec<MediaFeature> } => Done;
}

/// In device-independent pixels from the page's corner.
#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct Clip {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub scale: f64,
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct MediaFeature {
    pub name: &'static str,
    pub value: &'static str,
}

received! {
    Captured { data: String }
    LayoutMetrics { css_visual_viewport: VisualViewport }
    VisualViewport { zoom: Option<f64> }
}
