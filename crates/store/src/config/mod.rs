//! `config.toml`: its settings, and what they decide together.

mod edit;
mod file;
mod loosening;
mod migration;
mod uploads;

use std::{
    collections::BTreeMap,
    fmt,
    num::{NonZeroU16, NonZeroUsize},
    path::PathBuf,
    str::FromStr,
    time::Duration,
};

pub use file::{ConfigError, ConfigFile};
pub use loosening::Loosening;
use migration::Version;
use serde::{Deserialize, Deserializer, de};
use tabwright_policy::{Access, Host, ListedWord, RuleSet, Sensitive, SitePattern, SiteRules, Verdict};
pub use uploads::{Upload, UploadError};
use url::Url;

/// Unknown keys are refused everywhere: a misspelt `deny` must not pass for nothing.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    version: Version,
    /// When set, the hub takes this port or fails. `TABWRIGHT_PORT` overrides it.
    pub port: Option<NonZeroU16>,
    /// The browser that `tabwright browser` and `tabwright demo` start.
    pub browser: Option<PathBuf>,
    pub limits: Limits,
    pub sites: SiteRules,
    pub sensitive: Sensitive,
    pub confirm: Confirm,
    pub uploads: Uploads,
    pub http: HttpDoor,
    pub mcp_center: McpCenterDoor,
    /// The other extensions that may call. Listing one opens the door to it.
    pub extensions: BTreeMap<ExtensionId, ExtensionDoor>,
    #[serde(skip)]
    rules_with_ignored_port: Vec<SitePattern>,
}

impl Config {
    /// A site denied to agents is denied through every door.
    pub fn decide(&self, set: &RuleSet, host: &Host) -> Verdict {
        match (set, self.sites.decide(host, &self.sensitive)) {
            (RuleSet::Agents, verdict) | (_, verdict @ Verdict::Denied) => verdict,
            _ => self.rules(set).map_or(Verdict::Denied, |rules| rules.decide(host, &self.sensitive)),
        }
    }

    /// `None` for an extension that is not listed.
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

    /// These settings with every site, folder and door shut.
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
    /// Agents connected at once.
    #[serde(deserialize_with = "at_least_one")]
    pub agents: usize,
    /// Calls running at once, over all agents.
    #[serde(deserialize_with = "at_least_one")]
    pub concurrent_calls: usize,
    /// Calls waiting, over all agents.
    #[serde(deserialize_with = "at_least_one")]
    pub queued_calls: usize,
    #[serde(deserialize_with = "at_least_one")]
    pub queued_calls_per_agent: usize,
    /// The longest that an action waits for what it caused.
    #[serde(rename = "settle_ms", deserialize_with = "settle_cap")]
    pub settle: Duration,
    /// How long after its last call an agent counts as active, and holds its tabs.
    #[serde(rename = "active_ms", deserialize_with = "active_span")]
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

fn settle_cap<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    match u64::deserialize(deserializer)? {
        milliseconds @ 100..=45_000 => Ok(Duration::from_millis(milliseconds)),
        _ => Err(de::Error::custom("settle_ms must be from 100 to 45000")),
    }
}

fn active_span<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    match u64::deserialize(deserializer)? {
        milliseconds @ 1000..=3_600_000 => Ok(Duration::from_millis(milliseconds)),
        _ => Err(de::Error::custom("active_ms must be from 1000 to 3600000")),
    }
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Confirm {
    /// A control whose name holds one of these waits for the person, as a payment does.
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
    /// `ws://HOST:3000/ws/NAME`. The door is shut without it.
    pub url: Option<Url>,
    pub upload_screenshots: bool,
    /// The bearer token of the Center's upload route.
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
