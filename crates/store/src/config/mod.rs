//! The settings in `config.toml`, and the access to sites that follows from them.

mod document;
mod edit;
mod file;
mod loosening;
mod migration;
mod mistakes;
mod uploads;

use std::{
    collections::BTreeMap,
    fmt,
    num::{NonZeroU16, NonZeroUsize},
    ops::RangeInclusive,
    path::PathBuf,
    str::FromStr,
    time::Duration,
};

pub use file::ConfigFile;
pub use loosening::Loosening;
use migration::Version;
use serde::{Deserialize, Deserializer, de};
use tabwright_policy::{Access, Host, ListedWord, RuleSet, SensitiveSites, SitePattern, SiteRules, Verdict};
pub use uploads::{Upload, UploadError};
use url::Url;

/// Every table rejects unknown keys, so that a misspelt restriction is an error and is not silently ignored.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    version: Version,
    /// If this is set, the hub uses this port or fails to start. `TABWRIGHT_PORT` overrides it.
    pub port: Option<NonZeroU16>,
    /// The browser that `tabwright browser` and `tabwright demo` start.
    pub browser: Option<PathBuf>,
    pub limits: Limits,
    pub sites: SiteRules,
    pub sensitive: SensitiveSites,
    pub confirm: Confirm,
    pub uploads: Uploads,
    pub http: HttpDoor,
    pub mcp_center: McpCenterDoor,
    /// The other extensions that may call. Listing one here is what lets it connect.
    pub extensions: BTreeMap<ExtensionId, ExtensionDoor>,
    /// The rules of a version 1 file that name a port. They apply to every port, and the person is warned of that.
    #[serde(skip)]
    rules_with_ignored_port: Vec<SitePattern>,
}

impl Config {
    /// Decides access to a host under one rule set. A denial in the agents' rules also applies to every other set.
    pub fn decide(&self, set: &RuleSet, host: &Host) -> Verdict {
        match (set, self.sites.decide(host, &self.sensitive)) {
            (RuleSet::Agents, verdict) | (_, verdict @ Verdict::Denied) => verdict,
            _ => self.rules(set).map_or(Verdict::Denied, |rules| rules.decide(host, &self.sensitive)),
        }
    }

    /// Returns `None` for an extension that is not listed.
    pub fn rules(&self, set: &RuleSet) -> Option<&SiteRules> {
        match set {
            RuleSet::Agents => Some(&self.sites),
            RuleSet::McpCenter => Some(&self.mcp_center.sites),
            RuleSet::Extension(id) => self.extensions.get(&ExtensionId(id.clone())).map(|door| &door.sites),
        }
    }

    pub fn rule_sets(&self) -> impl Iterator<Item = RuleSet> {
        let extensions = self.extensions.keys().map(|id| RuleSet::Extension(id.0.clone()));
        [RuleSet::Agents, RuleSet::McpCenter].into_iter().chain(extensions)
    }

    /// Keeps the settings that grant nothing, and denies or closes everything else.
    fn closed(&self) -> Self {
        Self {
            port: self.port,
            browser: self.browser.clone(),
            limits: self.limits.clone(),
            sites: [(SitePattern::Any, Access::Deny.into())].into_iter().collect(),
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// How many agents may be connected at once.
    #[serde(deserialize_with = "at_least_one")]
    pub agents: usize,
    /// How many calls may run at once, across all agents.
    #[serde(deserialize_with = "at_least_one")]
    pub concurrent_calls: usize,
    /// How many calls may be queued, across all agents.
    #[serde(deserialize_with = "at_least_one")]
    pub queued_calls: usize,
    #[serde(deserialize_with = "at_least_one")]
    pub queued_calls_per_agent: usize,
    /// The longest time that an action waits for the page to settle.
    #[serde(rename = "settle_ms", deserialize_with = "settle_ms")]
    pub settle: Duration,
    /// How long after its last call an agent still counts as active and keeps its hold on its tabs.
    #[serde(rename = "active_ms", deserialize_with = "active_ms")]
    pub active: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            agents: 100,
            concurrent_calls: 16,
            queued_calls: 512,
            queued_calls_per_agent: 32,
            settle: Duration::from_secs(5),
            active: Duration::from_secs(30),
        }
    }
}

fn at_least_one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<usize, D::Error> {
    NonZeroUsize::deserialize(deserializer).map(NonZeroUsize::get)
}

fn settle_ms<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    duration_in(100..=45_000, "settle_ms", u64::deserialize(deserializer)?)
}

fn active_ms<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    duration_in(1000..=3_600_000, "active_ms", u64::deserialize(deserializer)?)
}

fn duration_in<E: de::Error>(range: RangeInclusive<u64>, key: &str, milliseconds: u64) -> Result<Duration, E> {
    let error = || E::custom(format!("{key} must be from {} to {}", range.start(), range.end()));
    range.contains(&milliseconds).then(|| Duration::from_millis(milliseconds)).ok_or_else(error)
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Confirm {
    /// Pressing a control whose name contains one of these words needs the person's confirmation, as a payment does.
    pub words: Vec<ListedWord>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Uploads {
    #[serde(deserialize_with = "absolute_paths")]
    pub folders: Vec<PathBuf>,
}

fn absolute_paths<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PathBuf>, D::Error> {
    let paths = Vec::<PathBuf>::deserialize(deserializer)?;
    match paths.iter().find(|path| !path.is_absolute()) {
        Some(path) => Err(de::Error::custom(format!("write the folder {path:?} as a full path"))),
        None => Ok(paths),
    }
}

/// MCP over Streamable HTTP, on the hub's port.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct HttpDoor {
    pub enabled: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct McpCenterDoor {
    /// For example `ws://HOST:3000/ws/NAME`. The door is closed if this is not set.
    pub url: Option<Url>,
    pub upload_screenshots: bool,
    /// The bearer token for uploading screenshots to the Center.
    pub upload_token: Option<String>,
    pub sites: SiteRules,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExtensionDoor {
    pub sites: SiteRules,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct ExtensionId(String);

impl ExtensionId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for ExtensionId {
    type Err = String;

    fn from_str(id: &str) -> Result<Self, String> {
        if id.len() == 32 && id.bytes().all(|byte| (b'a'..=b'p').contains(&byte)) {
            Ok(Self(id.into()))
        } else {
            Err(format!("{id:?} is not an extension id, which is 32 letters from a to p"))
        }
    }
}

impl TryFrom<String> for ExtensionId {
    type Error = String;

    fn try_from(id: String) -> Result<Self, String> {
        id.parse()
    }
}

impl fmt::Display for ExtensionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
