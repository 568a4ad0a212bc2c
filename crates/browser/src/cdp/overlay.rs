use serde::Serialize;

use super::{Done, commands};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Rgba {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: f32,
}

commands! {
    "DOM.enable" EnableDom {} => Done;
    "Overlay.enable" EnableOverlay {} => Done;
    "Overlay.highlightQuad" HighlightQuad { quad: Vec<f64>, color: Rgba, outline_color: Rgba } => Done;
    "Overlay.disable" DisableOverlay {} => Done;
    "DOM.disable" DisableDom {} => Done;
}
