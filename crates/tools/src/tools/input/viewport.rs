use futures_util::future::try_join;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use tabwright_browser::{
    Environment, Page, Result, dom,
    tab::{ColorScheme, Device, Emulation, Geolocation, NetworkProfile},
};
use tabwright_state::Effect;

use crate::{
    action::IfUnchanged,
    arguments::{Shared, check_range, invalid},
    dispatch::{PanelWording, RecordAs, Scope, Tool, ToolContext},
    response::Reply,
};

const MAX_NAME_BYTES: usize = 40;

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
    /// A phone or tablet such as `iPhone 15`, `Pixel 8` or `iPad`, or `none`. It sets the size, pixel ratio, touch screen
    /// and user agent. The arguments above override its values.
    device: Option<String>,
    /// `offline`, `slow-3g`, `fast-3g`, `slow-4g`, `fast-4g` or `none`.
    network: Option<String>,
    /// How many times slower the page's scripts and layout run, from 1 to 20.
    cpu: Option<f64>,
    /// Latitude and longitude, such as `48.86,2.35`, or `none`.
    #[schemars(with = "Option<String>")]
    geolocation: Option<Value>,
    /// A language tag such as `de-DE`, or `none`.
    locale: Option<String>,
    /// An IANA time zone such as `Asia/Tokyo`, or `none`.
    timezone: Option<String>,
    /// Ask the page for reduced motion. `false` restores the browser's own setting.
    reduced_motion: Option<bool>,
    /// Restore the browser's own settings before applying the other arguments.
    #[serde(default)]
    clear: bool,
}

impl Tool for Viewport {
    const NAME: &str = "viewport";
    const DESTRUCTIVE: bool = false;
    const OPEN_WORLD: bool = false;
    const DESCRIPTION: &str = "Emulate in this tab: a size, device (iPhone 15), network (offline, slow-3g), cpu slowdown, \
        geolocation (lat,lon) and more. With no arguments, reports.";
    const SHARED: &[Shared] = &[Shared::TabId];
    const PANEL_WORDING: PanelWording = &[("", "Set the page's size, device, network or place")];
    const IS_STEP: bool = true;

    fn scope(&self) -> Result<Scope> {
        check_range("width", self.width, 100..=4_000)?;
        check_range("height", self.height, 100..=4_000)?;
        check_range("deviceScaleFactor", self.device_scale_factor, 0.5..=4.0)?;
        check_range("cpu", self.cpu, 1.0..=20.0)?;
        self.applied_to(Emulation::default())?;
        // The page need not work, so that an agent can go online again from Chrome's error page.
        Ok(Scope::Tab(if *self == Self::default() { Effect::Reads } else { Effect::Acts }))
    }

    async fn run(self, context: &ToolContext) -> Result<Reply> {
        let page = context.page()?;
        if self == Self::default() {
            return report(page, true).await;
        }
        let before = page.tab().emulation();
        let emulation = self.applied_to(if self.clear { Emulation::default() } else { before.clone() })?;
        let needs_reload = (before.device, &before.locale) != (emulation.device, &emulation.locale)
            && page.top().is_ok_and(|top| top.site.has_host());
        let has_receipt = emulation.looks_different_from(&before) && !page.shows_error_page();
        let change = async {
            page.emulate(emulation).await?;
            let reply = report(page, self.concerns_screen()).await?;
            Ok(if needs_reload { reply.note("reload if the page adapts only on loading") } else { reply })
        };
        if has_receipt { context.actions()?.run_simple(IfUnchanged::KeepSilent, change).await } else { change.await }
    }

    fn record_as(&self) -> RecordAs {
        RecordAs::step_unless(*self == Self::default())
    }
}

impl Viewport {
    fn concerns_screen(&self) -> bool {
        (self.width, self.height, self.device_scale_factor, self.mobile) != (None, None, None, None)
            || self.color_scheme.is_some()
            || self.device.is_some()
            || self.clear
    }

    fn applied_to(&self, earlier: Emulation) -> Result<Emulation> {
        let find_device = |name: &str| preset("device", name, Device::ALL, |device| device.name);
        let find_network = |name: &str| preset("network", name, NetworkProfile::ALL, |network| network.name);
        let device = setting(self.device.as_deref(), earlier.device, find_device)?;
        let (width, height, pixel_ratio, mobile) = match (&self.device, device) {
            (None, _) => (earlier.width, earlier.height, earlier.pixel_ratio, earlier.mobile),
            (Some(_), None) => (None, None, None, false),
            (Some(_), Some(device)) => (Some(device.width), Some(device.height), Some(device.pixel_ratio), true),
        };
        let place = self.geolocation.as_ref().map(|given| given.as_str().map_or(given.to_string(), str::to_owned));
        Ok(Emulation {
            width: self.width.or(width),
            height: self.height.or(height),
            pixel_ratio: self.device_scale_factor.or(pixel_ratio),
            mobile: self.mobile.unwrap_or(mobile),
            color_scheme: self.color_scheme.or(earlier.color_scheme),
            reduced_motion: self.reduced_motion.unwrap_or(earlier.reduced_motion),
            device,
            network: setting(self.network.as_deref(), earlier.network, find_network)?,
            cpu_slowdown: self.cpu.or(earlier.cpu_slowdown).filter(|slowdown| *slowdown > 1.0),
            geolocation: setting(place.as_deref(), earlier.geolocation, parse_geolocation)?,
            locale: setting(self.locale.as_deref(), earlier.locale, parse_locale)?,
            timezone: setting(self.timezone.as_deref(), earlier.timezone, parse_timezone)?,
        })
    }
}

/// An argument that is left out keeps the earlier value, and `none` restores the browser's own.
fn setting<T>(given: Option<&str>, earlier: Option<T>, parse: impl Fn(&str) -> Result<T>) -> Result<Option<T>> {
    match given.map(str::trim) {
        None => Ok(earlier),
        Some(text) if text.is_empty() || text.eq_ignore_ascii_case("none") => Ok(None),
        Some(text) => parse(text).map(Some),
    }
}

/// Letter case, spaces and hyphens do not matter.
fn preset<T: Copy>(argument: &str, wanted: &str, all: &[T], name: fn(&T) -> &'static str) -> Result<T> {
    let plain = |text: &str| text.to_lowercase().replace([' ', '-', '_'], "");
    all.iter().find(|preset| plain(name(preset)) == plain(wanted)).copied().ok_or_else(|| {
        invalid(argument, format!("give one of {}, or none", all.iter().map(name).collect::<Vec<_>>().join(", ")))
    })
}

/// Also reads a JSON list of the two numbers, or an object that names them.
fn parse_geolocation(text: &str) -> Result<Geolocation> {
    let place = serde_json::from_str::<Geolocation>(text).or_else(|_| serde_json::from_str(&format!("[{text}]")));
    place.ok().filter(|place| place.latitude.abs() <= 90.0 && place.longitude.abs() <= 180.0).ok_or_else(|| {
        invalid("geolocation", "give a latitude from -90 to 90 and a longitude from -180 to 180, such as 48.86,2.35")
    })
}

fn parse_locale(text: &str) -> Result<String> {
    let parts: Vec<_> = text.split(['-', '_']).collect();
    let is_subtag = |part: &&str| (1..=8).contains(&part.len()) && part.bytes().all(|it| it.is_ascii_alphanumeric());
    let is_language = (2..=3).contains(&parts[0].len()) && parts[0].bytes().all(|it| it.is_ascii_alphabetic());
    match is_language && parts.iter().all(is_subtag) && text.len() <= MAX_NAME_BYTES {
        true => Ok(parts.join("-")),
        false => Err(invalid("locale", "give one language tag, such as de or pt-BR")),
    }
}

/// Only Chrome knows which names it has.
fn parse_timezone(text: &str) -> Result<String> {
    match text.len() <= MAX_NAME_BYTES && text.bytes().all(|byte| byte.is_ascii_graphic()) {
        true => Ok(text.to_owned()),
        false => Err(invalid("timezone", "give an IANA time zone, such as America/New_York")),
    }
}

/// Without `with_screen`, the screen is described only if there is nothing else to say.
async fn report(page: &Page, with_screen: bool) -> Result<Reply> {
    let emulation = page.tab().emulation();
    if page.shows_error_page() {
        let reply = Reply::saying("the tab shows an error page; the settings apply to its next load");
        return Ok(reply.then(overrides(&emulation, None)));
    }
    let has_overrides = !overrides(&emulation, None).is_empty();
    let describe = async {
        let seen = if has_overrides { Some(page.environment(&page.top()?).await?) } else { None };
        Ok(overrides(&emulation, seen.as_ref()))
    };
    if has_overrides && !with_screen {
        return describe.await;
    }
    let (others, view) = try_join(describe, dom::viewport(page)).await?;
    let screen = Reply::saying(format!(
        "viewport {:.0}×{:.0}, pixel ratio {}, {}{}{}; page {:.0}×{:.0}",
        view.viewport.width,
        view.viewport.height,
        view.pixel_ratio as f32,
        if view.dark { "dark" } else { "light" },
        if emulation.mobile { ", mobile" } else { "" },
        if emulation == Emulation::default() { "" } else { ", emulated" },
        view.page_width,
        view.page_height,
    ));
    Ok(screen.then(others))
}

/// Names the overrides other than the screen's, and says where the page has `seen` something else.
fn overrides(emulation: &Emulation, seen: Option<&Environment>) -> Reply {
    let unless = |holds: &dyn Fn(&Environment) -> bool, remark: &'static str| {
        if seen.is_none_or(holds) { "" } else { remark }
    };
    let unseen = " (not seen by the page)";
    let as_seen = |wanted: &str, got: Option<&String>| match got {
        Some(got) if !got.eq_ignore_ascii_case(wanted) => format!("{wanted} (the page reads {got})"),
        _ => wanted.to_owned(),
    };
    let parts = [
        emulation.device.map(|it| format!("{}{}", it.name, unless(&|seen| seen.user_agent.contains("Mobile"), unseen))),
        emulation
            .network
            .map(|it| format!("network {}{}", it.name, unless(&|seen| !(it.is_offline() && seen.is_online), unseen))),
        emulation.cpu_slowdown.map(|slowdown| format!("CPU {slowdown}× slower")),
        emulation.geolocation.map(|Geolocation { latitude, longitude }| {
            let remark = unless(&|seen| seen.is_secure_context, " (this page gets none, because it is not https)");
            format!("location {latitude},{longitude}{remark}")
        }),
        emulation.locale.as_ref().map(|it| format!("locale {}", as_seen(it, seen.map(|seen| &seen.language)))),
        emulation.timezone.as_ref().map(|it| format!("time zone {}", as_seen(it, seen.map(|seen| &seen.time_zone)))),
        emulation.reduced_motion.then(|| format!("reduced motion{}", unless(&|seen| seen.reduces_motion, unseen))),
    ];
    match parts.into_iter().flatten().collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => Reply::default(),
        parts => Reply::saying(format!("emulating {parts}")),
    }
}
