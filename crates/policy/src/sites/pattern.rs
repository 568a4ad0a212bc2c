//! The left side of a site rule: `*`, a site or one host.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Host, InvalidSitePattern, Site, address::with_port};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum SitePattern {
    /// `*`
    Any,
    /// `example.com`, with its subdomains. If it names a port, it covers only that port.
    Site(Site),
    /// `mail.example.com` alone. If it names a port, it covers only that port.
    Host(Host),
}

impl SitePattern {
    /// Every pattern that covers the host, narrowest first.
    pub(crate) fn covering(host: &Host) -> [Self; 5] {
        let site = host.site();
        [
            Self::Host(host.clone()),
            Self::Host(host.on_port(None)),
            Self::Site(site.on_port(host.port())),
            Self::Site(site),
            Self::Any,
        ]
    }

    pub fn covers(&self, host: &Host) -> bool {
        Self::covering(host).contains(self)
    }

    /// `None` if it covers every port.
    pub fn port(&self) -> Option<u16> {
        self.example_host().port()
    }

    pub fn on_every_port(&self) -> Self {
        match self {
            Self::Any => Self::Any,
            Self::Site(site) => Self::Site(site.on_port(None)),
            Self::Host(host) => Self::Host(host.on_port(None)),
        }
    }

    /// A host that this pattern covers and no narrower pattern does. Two sets of rules are compared by what they
    /// decide for such hosts.
    pub fn example_host(&self) -> Host {
        match self {
            Self::Any => Host::from_canonical("*"),
            Self::Site(site) => {
                let (name, port) = site.name_and_port();
                Host::from_canonical(name).on_port(port)
            }
            Self::Host(host) => host.clone(),
        }
    }
}

impl FromStr for SitePattern {
    type Err = InvalidSitePattern;

    fn from_str(typed: &str) -> Result<Self, InvalidSitePattern> {
        if typed.trim() == "*" {
            return Ok(Self::Any);
        }
        typed.parse::<Host>().map(Self::from)
    }
}

impl From<Host> for SitePattern {
    fn from(host: Host) -> Self {
        let site = host.site();
        if site.as_str() == host.name() { Self::Site(site.on_port(host.port())) } else { Self::Host(host) }
    }
}

impl From<Site> for SitePattern {
    fn from(site: Site) -> Self {
        Self::Site(site)
    }
}

impl TryFrom<String> for SitePattern {
    type Error = InvalidSitePattern;

    fn try_from(typed: String) -> Result<Self, InvalidSitePattern> {
        typed.parse()
    }
}

impl From<SitePattern> for String {
    fn from(pattern: SitePattern) -> Self {
        pattern.to_string()
    }
}

impl fmt::Display for SitePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = self.example_host();
        f.pad(&with_port(host.name(), host.port()))
    }
}
