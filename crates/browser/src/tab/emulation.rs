//! Overrides of a tab's screen, network, processor and place. They end when the agent leaves the tab.

use std::{collections::HashMap, sync::Arc};

use futures_util::future::{BoxFuture, try_join_all};
use tabwright_protocol::{ErrorCode, extension::debugger::ReadDiscardedTabSize};

use super::{
    COMMAND_TIMEOUT, Tab,
    presets::{Device, NetworkProfile},
};
use crate::{
    cdp::{
        Done, Session,
        emulation::{AddRemovableScript, RemoveScript, SetCpuThrottlingRate, SetLocaleOverride, SetTimezoneOverride},
        screen::{
            ClearDeviceMetricsOverride, MediaFeature, SetDeviceMetricsOverride, SetEmulatedMedia,
            SetTouchEmulationEnabled,
        },
    },
    error::{BrowserError, Fault, Result},
    text::quoted,
};

const GEOLOCATION: &str = include_str!("../../../../web/main-world/dist/geolocation.js");
/// For a device that is chosen before any page could tell the browser's own version.
const OLDEST_CHROME_VERSION: u32 = 140;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize, schemars::JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ColorScheme {
    Light,
    Dark,
}

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Geolocation {
    pub latitude: f64,
    pub longitude: f64,
}

/// A value of `None` leaves the browser's own setting in place.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Emulation {
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub pixel_ratio: Option<f64>,
    pub mobile: bool,
    pub color_scheme: Option<ColorScheme>,
    pub reduced_motion: bool,
    /// Decides only the user agent. The screen is in the fields above.
    pub device: Option<Device>,
    pub network: Option<NetworkProfile>,
    pub cpu_slowdown: Option<f64>,
    pub geolocation: Option<Geolocation>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
}

impl Emulation {
    /// Whether the page looks or reads different under `other`, as opposed to only running at another speed.
    pub fn looks_different_from(&self, other: &Self) -> bool {
        let without_speed = |emulation: &Self| Self {
            network: emulation.network.filter(NetworkProfile::is_offline),
            cpu_slowdown: None,
            ..emulation.clone()
        };
        without_speed(self) != without_speed(other)
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "Chrome refused the time zone or locale, so nothing was changed: {}. Give a time zone such as Europe/Berlin, and \
     the same one to all tabs of a site.",
    quoted(.0, 200)
)]
struct Refused(String);

impl Refused {
    /// Chrome wraps its reason in JSON, with a code that says nothing more.
    fn new(answer: &str) -> Self {
        let json: serde_json::Value = serde_json::from_str(answer).unwrap_or_default();
        Self(json["message"].as_str().unwrap_or(answer).to_owned())
    }
}

impl Fault for Refused {
    fn code(&self) -> ErrorCode {
        ErrorCode::BadArguments
    }
}

#[derive(Default)]
struct Overrides {
    emulation: Emulation,
    /// The agent that last changed them.
    agent_id: Option<String>,
    chrome_version: Option<u32>,
    /// The script that gives each session's documents their location, and the attach count at which it was added.
    location_scripts: HashMap<Session, (u32, String)>,
}

/// The size that is emulated for a discarded tab, which has none of its own until it is shown.
#[derive(Default)]
struct FallbackSize(Option<(u32, u32)>);

impl Tab {
    pub fn emulation(&self) -> Emulation {
        self.slot::<Overrides>().lock().emulation.clone()
    }

    /// Changes nothing if it fails.
    pub(crate) async fn set_emulation(self: &Arc<Self>, agent_id: Option<&str>, new: Emulation) -> Result<()> {
        let before = self.emulation();
        let answers = try_join_all(change(self, new));
        if let Err(failure) = self.await_reply(answers, COMMAND_TIMEOUT).await {
            change(self, before);
            return Err(match failure.browser() {
                Some(BrowserError::Refused { message, .. }) => Refused::new(message).into(),
                _ => failure,
            });
        }
        self.slot::<Overrides>().lock().agent_id = agent_id.map(str::to_owned);
        Ok(())
    }

    /// Takes Chrome's version from the user agent that it has of its own.
    pub(crate) fn learn_chrome_version(&self, user_agent: &str) {
        let version = user_agent.split_once("Chrome/").and_then(|(_, rest)| rest.split('.').next()?.parse().ok());
        self.slot::<Overrides>().lock().chrome_version = version;
    }
}

/// Applies the screen's overrides again, because a new DevTools session starts with none.
pub(super) fn restore(tab: &Tab, fallback_size: Option<(u32, u32)>) {
    tab.slot::<FallbackSize>().lock().0 = fallback_size;
    if fallback_size.is_some() || tab.emulation() != Emulation::default() {
        apply_to_screen(tab);
    }
}

/// The same for the overrides that each cross-site frame and worker needs of its own.
pub(super) fn restore_in(tab: &Arc<Tab>, session: &Session) {
    apply_changes(tab, session, &Emulation::default(), &tab.emulation());
}

/// The location's stand-in lives in the document, so Chrome does not end it with the session, as it does the rest.
pub(super) fn withdraw_location(tab: &Arc<Tab>) {
    if tab.emulation().geolocation.is_some() {
        let sessions = tab.state().frames.sessions();
        sessions.iter().for_each(|session| replace_location_script(tab, session, None));
    }
}

/// A document gives the stand-in up when it enters the back-forward cache, where nothing could end it later.
pub(super) fn restore_location(tab: &Arc<Tab>, session: &Session) {
    if let Some(place) = tab.emulation().geolocation {
        replace_location_script(tab, session, Some(place));
    }
}

pub(super) fn forget(tab: &Arc<Tab>) {
    if tab.emulation() != Emulation::default() {
        change(tab, Emulation::default());
    }
}

/// Ends the overrides of an agent that leaves, even if another agent keeps the debugger attached.
pub(super) fn end_for(tab: &Arc<Tab>, agent_id: &str) {
    if tab.slot::<Overrides>().lock().agent_id.take_if(|id| id == agent_id).is_some() {
        forget(tab);
    }
}

/// Fails for a tab that has no size of its own. Chrome ignores mouse presses in such a tab, and never finishes a
/// screenshot.
pub(crate) async fn check_rendered(tab: &Tab) -> Result<()> {
    if tab.slot::<FallbackSize>().lock().0.is_none() {
        return Ok(());
    }
    if tab.call_extension(&ReadDiscardedTabSize { tab_id: tab.id() }).await?.is_some() {
        return Err(BrowserError::NotRendered.into());
    }
    tab.slot::<FallbackSize>().lock().0 = None;
    apply_to_screen(tab);
    Ok(())
}

/// The answers to the commands that Chrome may refuse. The commands have been sent already.
type Answers = Vec<BoxFuture<'static, Result<Done>>>;

fn change(tab: &Arc<Tab>, new: Emulation) -> Answers {
    let before = std::mem::replace(&mut tab.slot::<Overrides>().lock().emulation, new.clone());
    if !tab.is_attached() {
        return Answers::new();
    }
    apply_to_screen(tab);
    let answers = apply_changes(tab, &None, &before, &new);
    let sessions = tab.state().frames.sessions();
    for session in sessions.iter().filter(|session| session.is_some()) {
        apply_changes(tab, session, &before, &new);
    }
    answers
}

fn apply_to_screen(tab: &Tab) {
    let Emulation { width, height, pixel_ratio, mobile, .. } = tab.emulation();
    let fallback = tab.slot::<FallbackSize>().lock().0.unzip();
    let (width, height) = (width.or(fallback.0), height.or(fallback.1));
    if (width, height, pixel_ratio, mobile) == (None, None, None, false) {
        tab.send_and_forget(&None, &ClearDeviceMetricsOverride {});
    } else {
        let (width, height) = (width.unwrap_or_default(), height.unwrap_or_default());
        let device_scale_factor = pixel_ratio.unwrap_or_default();
        tab.send_and_forget(&None, &SetDeviceMetricsOverride { width, height, device_scale_factor, mobile });
    }
}

fn apply_changes(tab: &Arc<Tab>, session: &Session, before: &Emulation, new: &Emulation) -> Answers {
    let mut answers = Answers::new();
    if before.mobile != new.mobile {
        tab.send_and_forget(session, &SetTouchEmulationEnabled { enabled: new.mobile });
    }
    if (before.color_scheme, before.reduced_motion) != (new.color_scheme, new.reduced_motion) {
        let scheme = new.color_scheme.map(|scheme| MediaFeature { name: "prefers-color-scheme", value: scheme.into() });
        let motion = new.reduced_motion.then_some(MediaFeature { name: "prefers-reduced-motion", value: "reduce" });
        tab.send_and_forget(session, &SetEmulatedMedia { features: scheme.into_iter().chain(motion).collect() });
    }
    if (before.device, &before.locale) != (new.device, &new.locale) {
        let version = tab.slot::<Overrides>().lock().chrome_version.unwrap_or(OLDEST_CHROME_VERSION);
        let mut command = new.device.map(|device| device.user_agent(version)).unwrap_or_default();
        command.accept_language.clone_from(&new.locale);
        tab.send_and_forget(session, &command);
    }
    if before.network != new.network {
        tab.send_and_forget(session, &NetworkProfile::conditions(new.network));
    }
    if before.cpu_slowdown != new.cpu_slowdown {
        tab.send_and_forget(session, &SetCpuThrottlingRate { rate: new.cpu_slowdown.unwrap_or(1.0) });
    }
    if before.geolocation != new.geolocation {
        replace_location_script(tab, session, new.geolocation);
    }
    // These two hold for a whole process, and so for its workers already.
    if tab.state().frames.is_worker(session) {
        return answers;
    }
    if before.locale != new.locale {
        let locale = new.locale.clone().unwrap_or_default();
        answers.push(Box::pin(tab.send_unchecked(session, &SetLocaleOverride { locale })));
    }
    if before.timezone != new.timezone {
        // Chrome checks a time zone only if none is emulated yet.
        tab.send_and_forget(session, &SetTimezoneOverride::default());
        let timezone_id = new.timezone.clone().unwrap_or_default();
        answers.push(Box::pin(tab.send_unchecked(session, &SetTimezoneOverride { timezone_id })));
    }
    answers
}

fn replace_location_script(tab: &Arc<Tab>, session: &Session, place: Option<Geolocation>) {
    let (overrides, sessions) = (tab.slot::<Overrides>(), tab.state().frames.sessions());
    let attach_count = tab.state().attachment.count;
    let scripts = &mut overrides.lock().location_scripts;
    scripts.retain(|session, (count, _)| *count == attach_count && sessions.contains(session));
    if let Some((_, identifier)) = scripts.remove(session) {
        tab.send_and_forget(session, &RemoveScript { identifier });
    }
    let source = format!("{GEOLOCATION}(\"{}-location\", {})", tab.editor_channel(), serde_json::json!(place));
    let (overrides, owner) = (overrides.clone(), session.clone());
    tab.send_and_apply(session, &AddRemovableScript { source, run_immediately: true }, move |_, added| {
        overrides.lock().location_scripts.insert(owner, (attach_count, added.identifier));
    });
}
