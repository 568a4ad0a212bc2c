//! What a rule can name, read from what a person types.

use std::{fmt, net::Ipv6Addr, str::FromStr};

use serde::{Deserialize, Serialize};
use url::Url;

use super::{Host, Site, address::with_port};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum SitePattern {
    /// `*`
    Any,
    /// `example.com`, with its subdomains. It keeps to one port if it names one.
    Site(Site),
    /// `mail.example.com` alone. It keeps to one port if it names one.
    Host(Host),
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a site. Give a domain (example.com, which includes its subdomains), one host (mail.example.com), \
     an IP address, localhost or *. Any but * can end in a port (localhost:3000)."
)]
pub struct BadPattern(String);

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

    /// A host that this pattern covers and no narrower rule can, by which to compare two sets of rules.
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

impl FromStr for Host {
    type Err = BadPattern;

    /// Reads a bare host or a pasted URL. The path is dropped, and a port is kept only if it is written out.
    fn from_str(typed: &str) -> Result<Self, BadPattern> {
        let text = typed.trim();
        let url = match text.parse::<Ipv6Addr>() {
            Ok(ip) => format!("http://[{ip}]"),
            Err(_) if text.contains("://") => text.into(),
            Err(_) if text.contains('@') || text.starts_with('/') => String::new(),
            Err(_) => format!("http://{text}"),
        };
        // URLs allow `*` and `,` in a host, but a rule that holds one would silently match nothing.
        let is_label = |label: &str| {
            !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_[]:".contains(&byte))
        };
        let host = Self::of_url(&url).filter(|host| host.name().split('.').all(is_label));
        Ok(host.ok_or_else(|| BadPattern(typed.into()))?.on_port(written_port(&url)))
    }
}

/// `Url` drops a port that is its scheme's default, so the address is read under both schemes.
fn written_port(url: &str) -> Option<u16> {
    let (_, address) = url.split_once("://")?;
    ["http", "https"].iter().find_map(|scheme| Url::parse(&format!("{scheme}://{address}")).ok()?.port())
}

impl FromStr for Site {
    type Err = BadPattern;

    /// The site that a host or URL belongs to, on the port that it names.
    fn from_str(typed: &str) -> Result<Self, BadPattern> {
        typed.parse().map(|host: Host| host.site().on_port(host.port()))
    }
}

impl FromStr for SitePattern {
    type Err = BadPattern;

    fn from_str(typed: &str) -> Result<Self, BadPattern> {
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
    type Error = BadPattern;

    fn try_from(typed: String) -> Result<Self, BadPattern> {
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
