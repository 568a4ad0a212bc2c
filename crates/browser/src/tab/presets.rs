//! The devices and networks that a tab can emulate.

use crate::cdp::emulation::{EmulateNetworkConditions, SetUserAgentOverride, UserAgentMetadata};

#[derive(Debug, Clone, Copy, PartialEq)]
enum System {
    IPhone,
    IPad,
    Android,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Device {
    pub name: &'static str,
    /// The screen in CSS pixels, held upright.
    pub width: u32,
    pub height: u32,
    pub pixel_ratio: f64,
    system: System,
}

impl Device {
    pub const ALL: &[Self] = &[
        Self::new("iPhone 15", 393, 852, 3.0, System::IPhone),
        Self::new("iPhone 15 Pro Max", 430, 932, 3.0, System::IPhone),
        Self::new("iPhone 14", 390, 844, 3.0, System::IPhone),
        Self::new("iPhone SE", 375, 667, 2.0, System::IPhone),
        Self::new("Pixel 8", 412, 915, 2.625, System::Android),
        Self::new("Pixel 7", 412, 915, 2.625, System::Android),
        Self::new("Galaxy S24", 360, 780, 3.0, System::Android),
        Self::new("iPad", 820, 1180, 2.0, System::IPad),
        Self::new("iPad Mini", 768, 1024, 2.0, System::IPad),
        Self::new("iPad Pro", 1024, 1366, 2.0, System::IPad),
    ];

    const fn new(name: &'static str, width: u32, height: u32, pixel_ratio: f64, system: System) -> Self {
        Self { name, width, height, pixel_ratio, system }
    }

    pub(super) fn user_agent(&self, chrome_version: u32) -> SetUserAgentOverride {
        let safari = |system| {
            format!(
                "Mozilla/5.0 ({system} 18_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.5 \
                 Mobile/15E148 Safari/604.1"
            )
        };
        let (user_agent, platform) = match self.system {
            System::IPhone => (safari("iPhone; CPU iPhone OS"), "iPhone"),
            System::IPad => (safari("iPad; CPU OS"), "iPad"),
            System::Android => (
                format!(
                    "Mozilla/5.0 (Linux; Android 14; {}) AppleWebKit/537.36 (KHTML, like Gecko) \
                     Chrome/{chrome_version}.0.0.0 Mobile Safari/537.36",
                    self.name
                ),
                "Linux armv81",
            ),
        };
        // Safari sends no client hints.
        let user_agent_metadata = (self.system == System::Android).then_some(UserAgentMetadata {
            platform: "Android",
            platform_version: "14.0.0",
            architecture: "",
            model: self.name,
            mobile: true,
        });
        SetUserAgentOverride { user_agent, accept_language: None, platform: Some(platform), user_agent_metadata }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NetworkProfile {
    pub name: &'static str,
    /// The latency in milliseconds, and the kilobits a second down and up. `None` is offline.
    speed: Option<(f64, f64, f64)>,
}

impl NetworkProfile {
    /// The speeds are those of DevTools' presets, in which Fast 3G is the earlier name of Slow 4G.
    pub const ALL: &[Self] = &[
        Self { name: "offline", speed: None },
        Self { name: "slow-3g", speed: Some((2000.0, 400.0, 400.0)) },
        Self { name: "fast-3g", speed: Some((562.5, 1440.0, 675.0)) },
        Self { name: "slow-4g", speed: Some((562.5, 1440.0, 675.0)) },
        Self { name: "fast-4g", speed: Some((165.0, 8100.0, 1350.0)) },
    ];

    pub fn is_offline(&self) -> bool {
        self.speed.is_none()
    }

    pub(super) fn conditions(profile: Option<Self>) -> EmulateNetworkConditions {
        let in_bytes = |(latency, down, up): (f64, f64, f64)| (latency, down * 125.0, up * 125.0);
        let (latency, download_throughput, upload_throughput) =
            profile.and_then(|profile| profile.speed).map_or((0.0, -1.0, -1.0), in_bytes);
        let offline = profile.is_some_and(|profile| profile.is_offline());
        EmulateNetworkConditions { offline, latency, download_throughput, upload_throughput }
    }
}
