use schemars::JsonSchema;
use serde::Deserialize;
use tabwright_browser::{
    Result, dom,
    tab::{ColorScheme, Emulation},
};
use tabwright_state::Effect;

use crate::{
    action::IfUnchanged,
    arguments::{Shared, check_range},
    dispatch::{PanelWording, RecordAs, Scope, Tool, ToolContext},
    response::Reply,
};

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Viewport {
    /// In CSS pixels, from 100 to 4,000.
    width: Option<u32>,
    /// In CSS pixels, from 100 to 4,000.
    height: Option<u32>,
    /// Device pixels per CSS pixel, from 0.5 to 4.
    device_scale_factor: Option<f64>,
    /// Lay the page out as on a phone, with a touch screen. The user agent stays the same.
    mobile: Option<bool>,
    color_scheme: Option<ColorScheme>,
    /// Restore the browser's own settings before applying the other arguments.
    #[serde(default)]
    clear: bool,
}

impl Tool for Viewport {
    const NAME: &str = "viewport";
    const DESTRUCTIVE: bool = false;
    const OPEN_WORLD: bool = false;
    const DESCRIPTION: &str = "Emulate a screen size or colour scheme in this tab. With no arguments, reports.";
    const SHARED: &[Shared] = &[Shared::TabId];
    const PANEL_WORDING: PanelWording = &[("", "Set the page's size or appearance")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        check_range("width", self.width, 100..=4_000)?;
        check_range("height", self.height, 100..=4_000)?;
        check_range("deviceScaleFactor", self.device_scale_factor, 0.5..=4.0)?;
        Ok(Scope::Page(if *self == Self::default() { Effect::Reads } else { Effect::Acts }))
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        if self == Self::default() {
            return report(context).await;
        }
        let page = context.page()?;
        let earlier = if self.clear { Emulation::default() } else { page.tab().emulation() };
        let emulation = Emulation {
            width: self.width.or(earlier.width),
            height: self.height.or(earlier.height),
            pixel_ratio: self.device_scale_factor.or(earlier.pixel_ratio),
            mobile: self.mobile.unwrap_or(earlier.mobile),
            color_scheme: self.color_scheme.or(earlier.color_scheme),
        };
        let change = async {
            page.emulate(emulation).await?;
            report(context).await
        };
        context.actions()?.run_simple(IfUnchanged::KeepSilent, change).await
    }

    fn record_as(&self) -> RecordAs {
        RecordAs::step_unless(*self == Self::default())
    }
}

async fn report(context: &ToolContext) -> Result<Reply> {
    let page = context.page()?;
    let (view, emulation) = (dom::viewport(page).await?, page.tab().emulation());
    Ok(Reply::saying(format!(
        "viewport {:.0}×{:.0}, pixel ratio {}, {}{}{}; page {:.0}×{:.0}",
        view.viewport.width,
        view.viewport.height,
        view.pixel_ratio as f32,
        if view.dark { "dark" } else { "light" },
        if emulation.mobile { ", mobile" } else { "" },
        if emulation == Emulation::default() { "" } else { ", emulated" },
        view.page_width,
        view.page_height,
    )))
}
